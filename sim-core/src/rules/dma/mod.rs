//! `dma`: the grid battle of The Dark Middle Ages. The manual page is `docs/rules-dma.md`.
//!
//! Each layer imports only those before it: `space`, `constants` and `keys`; `mechanics`; `command`; `setup`; `battle`.

mod battle;
mod campaign;
mod command;
mod constants;
mod field;
mod keys;
mod march;
mod mechanics;
mod multiplier;
mod odds;
mod rating;
mod ration;
mod setup;
mod space;

use std::sync::Arc;

use self::command::appraisal::Appraisal;
use self::command::commands::Commands;
use self::command::deployment::{Groundwork, Places};
use self::command::options::Options;
use self::constants::Constants;
use self::field::Field;
use self::keys::mechanics::Mechanics;
use self::keys::stats::Stats;
use self::keys::{Algorithm, FieldKeys, GroupKeys, SideKeys};
use self::march::March;
use self::setup::troops::Troops;
use self::space::grid::{Cell, Rect, Way};
use crate::document::constant::ConstantReader;
use crate::document::problem::{Problem, Problems};
use crate::document::reader::Table;
use crate::engine::dice::Dice;
use crate::engine::event::{Observer, SideIndex};
use crate::engine::ground::{Ground, Position};
use crate::engine::odds::{Odds, Situation};
use crate::engine::outcome::Outcome;
use crate::engine::rules::{Muster, Rules};
use crate::scenario::plan::Plans;
use crate::scenario::sides::{self, Edge};
use crate::scenario::unit_types::UnitType;

type Side = sides::Side<SideKeys, GroupKeys>;
type Group = sides::Group<GroupKeys>;

/// A compiled scenario.
pub(crate) struct Dma {
    constants: Arc<Constants>,
    mechanics: Arc<Mechanics>,
    max_steps: u32,
    field_keys: Arc<FieldKeys>,
    field: Field,
    unit_types: Arc<[UnitType<Stats>]>,
    sides: [Side; 2],
    marches: [March; 2],
    commands: Commands,
    appraisal: Appraisal,
    options: [Options; 2],
    groundwork: Groundwork,
    /// Where the groups stand under a typical plan, at their largest.
    typical_places: Places,
    /// For each side and each of its groups, the cells on which it arrives.
    entrances: [Vec<Vec<Cell>>; 2],
    troops: Troops,
    /// Whether it can matter that a blow ends a move.
    has_charges: bool,
    /// Whether any unit can run by the house's rules.
    has_morale: bool,
    /// Whether a replay is told of each unit's hits and models.
    tells_health: bool,
    plans: Plans<Algorithm>,
}

impl Dma {
    /// The way from a side's own edge toward the enemy's.
    #[inline]
    fn forward(&self, side: SideIndex) -> Way {
        Way::toward(0, self.sides[side].edge.forward())
    }

    /// How far forward `at` is for a side. Only differences of depths mean anything.
    #[inline]
    fn depth(&self, side: SideIndex, at: Position) -> i32 {
        at.y * self.sides[side].edge.forward()
    }

    /// The row at a side's own edge, where its reserves come on and its runners leave.
    fn edge_row(&self, side: SideIndex) -> Rect {
        let open = self.field.open;
        let y = if self.sides[side].edge == Edge::South { open.south } else { open.north };
        Rect { south: y, north: y, ..open }
    }
}

impl Rules for Dma {
    const NAME: &str = "dma";
    const TITLE: &str = "the grid battle of The Dark Middle Ages, version 2.1, by Dmitry Tagiev";
    const REVISION: u32 = 2;
    const DEFAULT_MAX_STEPS: u32 = 1000;
    const ENDS: &[&str] = &["destroyed", "broken", "stalemate", "timeout", "routed", "withdrew", "points"];
    const SAMPLE: &str = r#"
        rules = "dma"
        melee = "skirmish"
        field = { width = 1, length = 2 }
        units.u = { defence = 1, speed = 1 }
        sides.a.groups.g = { unit = "u", count = 1 }
        sides.b.groups.g = { unit = "u", count = 1 }
    "#;
    type Constants = Constants;

    fn read_constants(reader: &mut ConstantReader<'_>, root: &mut Table<'_>) -> Constants {
        Constants::read(reader, root)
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
        self.field.ground()
    }

    fn odds(&self, unit_types: [usize; 2], situation: &Situation) -> Result<Odds, Problem> {
        odds::odds(self, unit_types, situation)
    }
}
