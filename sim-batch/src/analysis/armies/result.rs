//! What `armies` found.

use indexmap::IndexMap;
use serde::Serialize;

use super::uses::Use;
use crate::analysis::market::NamedArmy;
use crate::analysis::table::{TableBuilder, Tabular};
use crate::files::cells::Cell;
use crate::stats::score::Score;
use crate::stats::undecided::Undecided;

/// The best armies for a budget. Every score is from battles that the search did not use.
#[derive(Clone, Debug, Serialize)]
pub struct Armies {
    /// What each army may cost.
    pub budget: f64,
    /// The side that they answer; `None` if they play against each other.
    pub against: Option<String>,
    /// The mix that no army found does much better than even against, the commonest first.
    /// Against a side, the best answer and then that of each other faction.
    pub armies: Vec<FieldedArmy>,
    /// What those armies make of each unit type.
    pub units: IndexMap<String, UnitUse>,
    /// The score of the first faction's best armies against the second's.
    pub factions: IndexMap<String, IndexMap<String, Score>>,
    /// The armies that the first faction fields against the second.
    pub faction_armies: IndexMap<String, IndexMap<String, Vec<FieldedArmy>>>,
    /// The score of `reply`.
    pub best_reply: Score,
    /// The best army found against the mix, or against the side.
    pub reply: NamedArmy,
    /// How many times a reply to the mix was sought.
    pub rounds: usize,
    /// The draws among the battles of `reply`.
    pub undecided: Undecided,
}

/// One of the best armies.
#[derive(Clone, Debug, Serialize)]
pub struct FieldedArmy {
    /// The army.
    #[serde(flatten)]
    pub army: NamedArmy,
    /// How often to field it.
    pub share: f64,
    /// Against a side, its score.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
}

/// What the best armies make of one unit type.
#[derive(Clone, Debug, Serialize)]
pub struct UnitUse {
    /// What the scenario asks for it.
    pub cost: f64,
    /// Those that may buy it.
    pub factions: Vec<String>,
    /// In a word.
    pub status: Use,
    /// Its share of the money that they spend.
    pub share: f64,
    /// The score of `best_army`.
    pub best: Option<Score>,
    /// The best army found that uses it.
    pub best_army: Option<NamedArmy>,
    /// The score of `army_without`.
    pub without: Option<Score>,
    /// The best army of its faction without it, if nearly all of that faction's best armies have it.
    pub army_without: Option<NamedArmy>,
}

/// A row of the table.
#[derive(Default)]
struct Line<'a> {
    kind: &'static str,
    name: String,
    faction: String,
    opponent: &'a str,
    share: Option<f64>,
    score: Option<Score>,
    status: &'static str,
    army: Option<&'a NamedArmy>,
}

impl<'a> Line<'a> {
    fn of_army(kind: &'static str, army: &'a NamedArmy, score: Option<Score>) -> Self {
        let faction = army.faction.clone().unwrap_or_default();
        Self { kind, name: army.to_string(), faction, score, army: Some(army), ..Self::default() }
    }
}

impl Tabular for Armies {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        let mut lines = Vec::new();
        for FieldedArmy { army, share, score } in &self.armies {
            lines.push(Line { share: Some(*share), ..Line::of_army("army", army, *score) });
        }
        lines.push(Line::of_army("reply", &self.reply, Some(self.best_reply)));
        for (name, unit) in &self.units {
            lines.push(Line {
                kind: "unit",
                name: name.clone(),
                faction: unit.factions.join(", "),
                share: Some(unit.share),
                score: unit.best,
                status: unit.status.name(),
                army: unit.best_army.as_ref(),
                ..Line::default()
            });
        }
        for (name, row) in &self.factions {
            lines.extend(row.iter().filter(|(other, _)| *other != name).map(|(opponent, score)| Line {
                kind: "faction",
                name: name.clone(),
                faction: name.clone(),
                opponent,
                score: Some(*score),
                ..Line::default()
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
