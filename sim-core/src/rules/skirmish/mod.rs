//! `skirmish`: man-to-man miniatures. The manual page is `docs/rules-skirmish.md`.

mod battle;
mod campaign;
mod command;
mod constants;
mod field;
mod odds;
mod setup;
mod stats;

use std::sync::Arc;

use self::command::kinds::Kind;
use self::constants::Constants;
use self::field::Field;
use self::setup::deployment::footing::Footing;
use self::setup::keys::{Engagement, GroupKeys};
use self::stats::Stats;
use crate::document::advice::Setting;
use crate::document::constant::ConstantReader;
use crate::document::problem::{Problem, Problems};
use crate::document::reader::Table;
use crate::engine::dice::Dice;
use crate::engine::event::{Observer, SideIndex};
use crate::engine::ground::Ground;
use crate::engine::odds::{Odds, Situation};
use crate::engine::outcome::Outcome;
use crate::engine::point::Point;
use crate::engine::rules::{Muster, Rules};
use crate::scenario::algorithm::Algorithm;
use crate::scenario::plan::Plans;
use crate::scenario::sides;
use crate::scenario::unit_types::UnitType;

/// More figures than this would not fit on the widest table.
const MOST_FIGURES_A_SIDE: u32 = 2000;

type Side = sides::Side<(), GroupKeys>;
type Group = sides::Group<GroupKeys>;

/// A compiled scenario.
pub(crate) struct Skirmish {
    constants: Arc<Constants>,
    engagement: Option<Engagement>,
    /// The scenario's `max_steps`, or fewer if the engagement's clock runs out first.
    turns: u32,
    /// The raiders or the besiegers.
    attacker: SideIndex,
    moves_first: Option<SideIndex>,
    field: Field,
    /// The rulebook's table, if the scenario has that and lets it be widened.
    least_table: Option<Point>,
    unit_types: Arc<[UnitType<Stats>]>,
    /// The longest move of any unit type, which bounds a search for threats.
    longest_move_mm: i32,
    sides: [Side; 2],
    /// Each side's unit types, in the order of its ledger.
    kinds: [Vec<Kind>; 2],
    footing: [Footing; 2],
    /// A typical deployment. For each side and each of its groups: the place of each figure that it may have.
    places: [Vec<Vec<Point>>; 2],
    is_concerted: [bool; 2],
    plans: Plans<Algorithm>,
}

impl Skirmish {
    fn kind_of(&self, side: SideIndex, group: &Group) -> usize {
        self.sides[side].ledger.line_of(group.unit_type)
    }

    fn stats_of(&self, side: SideIndex, group: usize) -> &Stats {
        &self.unit_types[self.sides[side].groups[group].unit_type].stats
    }
}

impl Rules for Skirmish {
    const NAME: &str = "skirmish";
    const TITLE: &str = "man-to-man miniatures on a table, measured in steps and fingers";
    const REVISION: u32 = 3;
    const DEFAULT_MAX_STEPS: u32 = 1000;
    const ENDS: &[&str] = &[
        "destroyed",
        "broken",
        "stalemate",
        "timeout",
        "commander_killed",
        "king_killed",
        "withdrew",
        "held",
        "outfought",
    ];
    const SAMPLE: &str = r#"
        rules = "skirmish"
        units.u = {}
        sides.a.groups.g = { unit = "u", count = 1 }
        sides.b.groups.g = { unit = "u", count = 1 }
    "#;
    type Constants = Constants;

    fn read_constants(reader: &mut ConstantReader<'_>, _: &mut Table<'_>) -> Constants {
        Constants::read(reader)
    }

    fn compile(root: Table<'_>, constants: Constants, max_steps: u32) -> Result<Self, Problems> {
        setup::compile(root, constants, max_steps)
    }

    fn muster(&self) -> Result<Muster, Problems> {
        Muster::new(&self.unit_types, &self.sides, battle::columns::COLUMNS)
    }

    fn play(&self, dice: Dice, observer: impl Observer) -> Outcome {
        battle::play(self, dice, observer)
    }

    fn ground(&self) -> Ground {
        self.field.ground(self.constants.melee.measures.step_mm)
    }

    fn odds(&self, unit_types: [usize; 2], situation: &Situation) -> Result<Odds, Problem> {
        if let Some(word) = situation.when.first() {
            return Err(Problem::about(Setting::Situation, word, "only the grid's odds take it").fix("leave it out"));
        }
        odds::odds(&self.constants.melee, unit_types.map(|index| &self.unit_types[index]), situation.range)
    }
}
