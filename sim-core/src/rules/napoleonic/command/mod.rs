//! An army's plan for one battle. All of it is house rules.
//!
//! A plan is made from the scenario alone, so neither side sees the other's. Where choices are about as good, each
//! battle draws between them. A result is then an average over sensible play, and does not hang on one exact gap or
//! on who happens to face whom.

pub(super) mod deployment;

use std::ops::RangeInclusive;

use self::deployment::Layout;
use super::constants::Constants;
use super::field::Field;
use super::{Side, WHOLE, is_concerted, part};
use crate::engine::lots::Lots;

/// When an army sets off, in thousandths of a turn. Two armies close by two strides in a turn, so a spread of two
/// turns makes every gap alike.
const SETTING_OFF: RangeInclusive<i32> = 0..=2 * WHOLE;
/// The share of `longest_bombardment` that a commander gives his guns.
const PATIENCE: RangeInclusive<i32> = WHOLE / 2..=WHOLE;
/// A bombardment lasts no longer than `max_steps` divided by this.
const BOMBARDMENT_PARTS: u32 = 4;
/// How far toward his breaking point the guns are to bring the enemy before the infantry goes in.
const SHAKEN_ENOUGH: RangeInclusive<i32> = 500..=900;
/// What an attack must be expected to gain, in thousandths of an infantry figure.
const LEAST_GAIN: RangeInclusive<i32> = 0..=2 * WHOLE;
/// The chance of being broken by a charge at which a battalion forms square.
const FEARED_CHANCE: RangeInclusive<i32> = 300..=500;
/// How many times the enemy's worth cavalry must have to charge his steady squares, in thousandths.
const ODDS_AGAINST_SQUARES: RangeInclusive<i32> = WHOLE..=3 * WHOLE;

pub(super) struct BattlePlan {
    pub layout: Layout,
    pub conduct: Conduct,
}

/// How an army times its attack, and what risks its units take.
#[derive(Clone, Copy)]
pub(super) struct Conduct {
    /// In thousandths of a turn from the start.
    pub sets_off_at: i32,
    /// How long the infantry waits for guns that can stand up to the enemy's.
    pub bombardment_turns: i32,
    pub shaken_enough: i32,
    pub least_gain: i32,
    pub feared_chance: i32,
    pub odds_against_squares: i32,
}

/// What a commander knows before the battle.
#[derive(Clone, Copy)]
pub(crate) struct Survey<'a> {
    pub own: &'a Side,
    pub enemy: &'a Side,
    pub field: &'a Field,
    pub constants: &'a Constants,
    pub max_steps: u32,
}

impl BattlePlan {
    /// A side that is not concerted has no commander to choose, and always has the typical plan.
    pub fn choose(survey: Survey<'_>, lots: Lots<'_>) -> Self {
        let lots = &mut if is_concerted(survey.own, survey.constants) { lots } else { Lots::Typical };
        Self { layout: Layout::choose(survey, lots), conduct: Conduct::choose(survey, lots) }
    }
}

impl Conduct {
    fn choose(survey: Survey<'_>, lots: &mut Lots<'_>) -> Self {
        // An enemy who wins by holding out leaves no time to spare.
        let has_time = survey.enemy.keys.holds_until.is_none();
        let most_turns = survey.constants.doctrine.longest_bombardment.min(survey.max_steps / BOMBARDMENT_PARTS);
        Self {
            sets_off_at: if has_time { lots.between(SETTING_OFF) } else { 0 },
            bombardment_turns: if has_time { part(most_turns as i32, lots.between(PATIENCE)) } else { 0 },
            shaken_enough: lots.between(SHAKEN_ENOUGH),
            least_gain: lots.between(LEAST_GAIN),
            feared_chance: lots.between(FEARED_CHANCE),
            odds_against_squares: lots.between(ODDS_AGAINST_SQUARES),
        }
    }
}
