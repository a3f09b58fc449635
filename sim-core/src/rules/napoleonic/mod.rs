//! `napoleonic`: battalions, squadrons and batteries. The manual page is `docs/rules-napoleonic.md`.

mod arm;
mod battle;
mod campaign;
mod cards;
mod command;
mod constants;
mod field;
mod geometry;
mod setup;

use std::sync::Arc;

use self::command::Survey;
use self::constants::Constants;
use self::field::Field;
use self::setup::keys::{GroupKeys, SideKeys};
use self::setup::stats::Stats;
use crate::document::advice::Remedy;
use crate::document::constant::ConstantReader;
use crate::document::exact::Exact;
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

/// Shares, and times as shares of a turn, are in thousandths.
const WHOLE: i32 = 1000;
/// Positions are in millimetres on the table.
const CM: i32 = 10;

type Side = sides::Side<SideKeys, GroupKeys>;
type Group = sides::Group<GroupKeys>;

/// A compiled scenario.
pub(crate) struct Napoleonic {
    constants: Arc<Constants>,
    max_steps: u32,
    field: Arc<Field>,
    unit_types: Arc<[UnitType<Stats>]>,
    sides: [Side; 2],
    /// For each side and each of its groups: the centre of each unit in the typical deployment.
    places: [Vec<Vec<Point>>; 2],
    /// For each side and each of its groups: the group of generals that commands it.
    commands: [Vec<Option<usize>>; 2],
    plans: Plans<Algorithm>,
}

impl Napoleonic {
    fn survey(&self, side: SideIndex) -> Survey<'_> {
        let Self { sides, field, constants, max_steps, .. } = self;
        Survey { own: &sides[side], enemy: &sides[1 - side], field, constants, max_steps: *max_steps }
    }
}

impl Rules for Napoleonic {
    const NAME: &str = "napoleonic";
    const TITLE: &str = "battalions, squadrons and batteries on a table, measured in centimetres and figures";
    const REVISION: u32 = 3;
    const DEFAULT_MAX_STEPS: u32 = 300;
    const ENDS: &[&str] = &["destroyed", "broken", "stalemate", "timeout", "withdrew", "held"];
    const SAMPLE: &str = r#"
        rules = "napoleonic"
        units.u = { arm = "infantry" }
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
        self.field.ground()
    }

    fn odds(&self, _: [usize; 2], _: &Situation) -> Result<Odds, Problem> {
        let cause = "a Napoleonic fight turns on formations and orders, so two unit types have no exact odds";
        Err(Problem::new("odds", cause).remedy(Remedy::PlayMatchups))
    }
}

fn to_mm(cm: Exact) -> i32 {
    (cm.0 * i64::from(CM)).to_integer() as i32
}

fn to_cm(mm: i32) -> Exact {
    Exact::new(mm.into(), CM.into())
}

/// Whether a side acts as one army.
fn is_concerted(side: &Side, constants: &Constants) -> bool {
    side.is_concerted.unwrap_or(constants.doctrine.concerted)
}

/// `share` thousandths of `amount`.
fn part(amount: i32, share: i32) -> i32 {
    (i64::from(amount) * i64::from(share) / i64::from(WHOLE)) as i32
}
