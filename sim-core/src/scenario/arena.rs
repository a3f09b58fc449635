//! A compiled field and unit types, on which any two armies are set up without reading the scenario again.
//!
//! An arena is a scenario in which a bought side has an empty group of every unit type. An army is some of those
//! groups with numbers in them, so it plays the same battles as [`army.SIDE`](super::enlist) does.

use super::enlist::ARMY;
use super::revision::Revision;
use super::rule_set::Game;
use super::{Draft, Scenario};
use crate::document::exact::{Exact, MILLION};
use crate::document::node::{Node, Value};
use crate::document::overrides::Override;
use crate::document::path::Path;
use crate::document::problem::{Place, Problems};
use crate::document::reader::Report;
use crate::engine::dice::{Dice, Purpose};
use crate::engine::event::SideIndex;
use crate::engine::outcome::{Column, Outcome};
use crate::engine::rules::{BoughtArmies, Muster};

/// What messages call the sides that are put in.
pub(super) const STAND_INS: &str = "the armies of this analysis";
const USUAL_SIDE_NAMES: [&str; 2] = ["red", "blue"];

/// Ground, rules and unit types, ready for armies.
pub struct Arena {
    scenario: Scenario,
    /// The draft, if it has uncertain values. Nothing can be reused then, since each battle compiles its own scenario.
    uncertain: Option<Draft>,
}

/// Two armies, drawn up in an [`Arena`].
pub struct Lineup(Ready);

enum Ready {
    Fixed(Box<dyn Game>, Muster),
    Uncertain(Box<Scenario>),
}

/// The override that gives `side` these numbers of these unit types.
fn army_of<'a>(side: &str, units: impl Iterator<Item = (&'a String, u32)>) -> Override {
    let place = Place::named(STAND_INS);
    let count = |count: u32| Node { value: Value::Number(count.to_string()), place: place.clone() };
    let value = Value::Table(units.map(|(unit, number)| (unit.clone(), count(number))).collect());
    Override { path: Path::of(&[ARMY, side]), node: Node { value, place } }
}

/// The names of a document's sides if it has two, and otherwise the usual ones.
pub(super) fn side_names(document: &Node) -> [String; 2] {
    let sides = document.get("sides").and_then(Node::entries);
    let names = sides.and_then(|sides| Vec::from_iter(sides.keys().cloned()).try_into().ok());
    names.unwrap_or_else(|| USUAL_SIDE_NAMES.map(str::to_owned))
}

impl Draft {
    /// Compiles an arena, once `changes` are made. The `kept` side stays as it is written, and any other is bought.
    pub fn arena(&self, kept: Option<SideIndex>, changes: &[Override]) -> Result<Arena, Problems> {
        let document = self.resolve(changes)?;
        let units = document.get("units").and_then(Node::entries);
        let Some(units) = units.filter(|units| !units.is_empty()) else {
            self.check(document, Report::default())?;
            return Err(Place::named(STAND_INS).problem("there are no unit types to buy").into());
        };
        let mut draft = self.clone();
        draft.overrides.extend_from_slice(changes);
        for (_, side) in side_names(&document).iter().enumerate().filter(|&(side, _)| Some(side) != kept) {
            draft.set(army_of(side, units.keys().map(|unit| (unit, 0))));
        }
        let scenario = draft.compile()?;
        Ok(Arena { uncertain: (!scenario.uncertain().is_empty()).then_some(draft), scenario })
    }

    /// The overrides that make the field of `arena` `factor` times as long, with the ground stretched to match.
    pub fn stretched_field(&self, arena: &Arena, factor: Exact) -> Result<Vec<Override>, Problems> {
        let ground = arena.scenario.ground();
        let is_grid = ground.measure == 1;
        let stretched =
            |y: Exact| Exact::from_millionths((y.millionths() * factor.millionths() / i128::from(MILLION)) as i64);
        let whole = |y: Exact| if is_grid { Exact(y.0.round()) } else { y };
        let field = Path::of(&["field"]);
        let values = arena.scenario.values();
        let length = values.get("field.length").and_then(|length| Exact::parse(length)).map(|(length, _)| length);
        let length =
            length.unwrap_or(Exact::new(ground.length as i64 * i64::from(ground.tile_size), ground.measure.into()));
        let mut changes = vec![Override::new(field.key("length"), whole(stretched(length)))?];
        let document = self.resolve(&[])?;
        for (key, index, [south, north]) in patches(&document) {
            // On a grid a span includes its last cell, so it ends one cell further on.
            let end = Exact::whole(is_grid.into());
            let south = whole(stretched(south));
            let north = Exact(whole(stretched(Exact(north.0 + end.0))).0 - end.0).max(south);
            changes.push(Override::new(field.key(key).index(index).key("y"), vec![south, north])?);
        }
        Ok(changes)
    }
}

/// Each rectangle of the ground: the key of its list, its index in that list, and its `y`.
fn patches(document: &Node) -> Vec<(&str, usize, [Exact; 2])> {
    let number = |node: &Node| match &node.value {
        Value::Number(text) => Exact::parse(text).map(|(number, _)| number),
        _ => None,
    };
    let span = |patch: &Node| match &patch.get("y")?.value {
        Value::List(ends) => Some([number(ends.first()?)?, number(ends.last()?)?]),
        _ => None,
    };
    let mut found = Vec::new();
    for (key, node) in document.get("field").and_then(Node::entries).into_iter().flatten() {
        if let Value::List(patches) = &node.value {
            found.extend(
                patches.iter().enumerate().filter_map(|(index, patch)| Some((key.as_str(), index, span(patch)?))),
            );
        }
    }
    found
}

impl Arena {
    /// The arena's scenario, in which the bought sides have no units.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// Draws up two armies. Each is unit types, in the roster's order, with their numbers; `None` is the kept side.
    pub fn line_up(&self, armies: BoughtArmies<'_>) -> Result<Lineup, Problems> {
        let Some(draft) = &self.uncertain else {
            let game =
                self.scenario.compiled.game.revised(Revision { armies, ..Revision::default() }, &Report::default())?;
            let muster = game.muster()?;
            return Ok(Lineup(Ready::Fixed(game, muster)));
        };
        let offers = self.scenario.offers();
        let mut changes = Vec::new();
        for (side, army) in self.scenario.side_names().iter().zip(armies) {
            changes
                .extend(army.map(|army| army_of(side, army.iter().map(|&(unit, count)| (&offers[unit].name, count)))));
        }
        Ok(Lineup(Ready::Uncertain(draft.compile_variant(&changes)?.into())))
    }
}

impl Lineup {
    /// Plays battle `run` of `seed`, with the dice that are kept for `purpose`.
    pub fn play(&self, purpose: Purpose, seed: u64, run: u64) -> Outcome {
        match &self.0 {
            Ready::Fixed(game, _) => game.play(Dice::new(seed, purpose, run)),
            Ready::Uncertain(scenario) => scenario.play_for(purpose, seed, run),
        }
    }

    /// What [`Outcome::figures`] holds.
    pub fn columns(&self) -> &[Column] {
        match &self.0 {
            Ready::Fixed(_, muster) => &muster.columns,
            Ready::Uncertain(scenario) => scenario.columns(),
        }
    }
}
