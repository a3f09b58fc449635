//! What `armies` found.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::analysis::lab::{TableBuilder, Tabular};
use crate::analysis::market::NamedArmy;
use crate::files::cells::Cell;
use crate::stats::score::Score;
use crate::stats::undecided::Undecided;

/// The best armies for a budget. Every score is from battles that the search did not use.
#[derive(Clone, Debug, Serialize)]
pub struct Armies {
    /// What each army may cost.
    pub budget: f64,
    /// The side that the armies answer; `None` if they play against each other.
    pub against: Option<String>,
    /// The mix that no army found does much better than even against, the commonest first.
    /// Against a side, the best answer and then that of each other faction.
    pub armies: Vec<FieldedArmy>,
    /// What the best armies make of each unit type.
    pub units: IndexMap<String, UnitUse>,
    /// For each faction and each opposing faction, the score of the first one's best armies against the second's.
    pub factions: IndexMap<String, IndexMap<String, Score>>,
    /// For each faction and each opposing faction, the armies that the first fields against the second.
    pub faction_armies: IndexMap<String, IndexMap<String, Vec<FieldedArmy>>>,
    /// The score of `reply`.
    pub best_reply: Score,
    /// The best army found against the mix, or against the side.
    pub reply: NamedArmy,
    /// How many times a reply to the mix was sought.
    pub rounds: usize,
    /// The draws among the battles of the reply that the search chose.
    pub undecided: Undecided,
}

/// One of the best armies.
#[derive(Clone, Debug, Serialize)]
pub struct FieldedArmy {
    /// The army.
    #[serde(flatten)]
    pub army: NamedArmy,
    /// How often to field the army.
    pub share: f64,
    /// The army's score, if it answers a side of the scenario.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
}

/// What the best armies make of one unit type.
#[derive(Clone, Debug, Serialize)]
pub struct UnitUse {
    /// The unit type's cost in the scenario.
    pub cost: f64,
    /// The factions that may buy the unit type.
    pub factions: Vec<String>,
    /// How much the good armies want the unit type.
    pub status: Use,
    /// The unit type's share of the money that the best armies spend.
    pub share: f64,
    /// The score of `best_army`.
    pub best: Option<Score>,
    /// The best army found that has the unit type.
    pub best_army: Option<NamedArmy>,
    /// The faction whose best armies `best_army` played, if it is a good army only against that one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_against: Option<String>,
    /// The score of `army_without`.
    pub without: Option<Score>,
    /// The best army of the unit type's faction that lacks it. It is played only if it seems to do worse.
    pub army_without: Option<NamedArmy>,
}

/// What the good armies make of a unit type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Use {
    /// A good army has the unit type, and the best of its faction that was found without it is clearly not good.
    MustTake,
    /// One of the best armies has the unit type.
    Used,
    /// None of the best armies has the unit type, but an army that is built on it may be good.
    Viable,
    /// The best army found that is built on the unit type is clearly not good.
    Unwanted,
    /// No legal army that fits the budget and the field has the unit type.
    Unavailable,
}

impl Use {
    /// The status as a report words it.
    pub fn name(self) -> &'static str {
        match self {
            Self::MustTake => "must-take",
            Self::Used => "used",
            Self::Viable => "viable",
            Self::Unwanted => "unwanted",
            Self::Unavailable => "unavailable",
        }
    }
}

/// A row of the table.
#[derive(Default)]
struct ArmiesRow<'a> {
    kind: &'static str,
    name: String,
    faction: String,
    opponent: &'a str,
    share: Option<f64>,
    score: Option<Score>,
    status: &'static str,
    army: Option<&'a NamedArmy>,
}

impl<'a> ArmiesRow<'a> {
    fn of_army(kind: &'static str, army: &'a NamedArmy, score: Option<Score>) -> Self {
        let faction = army.faction.clone().unwrap_or_default();
        Self { kind, name: army.to_string(), faction, score, army: Some(army), ..Self::default() }
    }
}

impl Tabular for Armies {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        let mut lines = Vec::new();
        for FieldedArmy { army, share, score } in &self.armies {
            lines.push(ArmiesRow { share: Some(*share), ..ArmiesRow::of_army("army", army, *score) });
        }
        lines.push(ArmiesRow::of_army("reply", &self.reply, Some(self.best_reply)));
        for (name, unit) in &self.units {
            lines.push(ArmiesRow {
                kind: "unit",
                name: name.clone(),
                faction: unit.factions.join(", "),
                share: Some(unit.share),
                score: unit.best,
                status: unit.status.name(),
                army: unit.best_army.as_ref(),
                ..ArmiesRow::default()
            });
        }
        for (name, row) in &self.factions {
            lines.extend(row.iter().filter(|(other, _)| *other != name).map(|(opponent, score)| ArmiesRow {
                kind: "faction",
                name: name.clone(),
                faction: name.clone(),
                opponent,
                score: Some(*score),
                ..ArmiesRow::default()
            }));
        }
        TableBuilder::new(&lines)
            .column("kind", |line| line.kind)
            .column("name", |line| line.name.as_str())
            .column("faction", |line| line.faction.as_str())
            .column("opponent", |line| line.opponent)
            .column("share", |line| line.share)
            .column("score", |line| line.score.map(|score| score.score))
            .column("low", |line| line.score.map(|score| score.low))
            .column("high", |line| line.score.map(|score| score.high))
            .column("runs", |line| line.score.map_or_else(Cell::empty, |score| Cell::count(score.runs)))
            .column("status", |line| line.status)
            .column("replay", |line| line.army.map_or("", |army| &army.replay))
            .finish()
    }
}
