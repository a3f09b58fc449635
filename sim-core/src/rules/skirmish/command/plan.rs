//! What a commander settles before the battle: each kind's arm and place in the line, and how bold he will be.

use std::ops::RangeInclusive;

use super::arm::Arm;
use super::kinds::{Harm, mean_harm};
use crate::engine::dice::Chance;
use crate::engine::event::SideIndex;
use crate::engine::lots::Lots;
use crate::rules::miniature::kit::Role;
use crate::rules::skirmish::Skirmish;

/// Shares and ratios are in thousandths.
pub(crate) const WHOLE: i64 = 1000;
/// A figure whom nobody can hurt is taken to lose this much of himself in a turn, so that his worth has a bound.
const LEAST_HARM_SUFFERED: i64 = Chance::WHOLE / 40;
/// A shot at an enemy who cannot shoot back counts for this much more than one at an enemy who shoots as well as he
/// strikes.
const SAFE_SHOT_BONUS: i64 = 1500;

// What each battle draws by lot. Self-play found little to choose within each range.
const SHOOTING_SHARE: RangeInclusive<i64> = 350..=550;
const PRIDE_OF_PLACE: RangeInclusive<i64> = 700..=1300;
const FIRST_STRIDE: RangeInclusive<i64> = 50..=WHOLE;
const STRAGGLERS: RangeInclusive<i64> = 100..=300;
const STANDS_FROM: RangeInclusive<i64> = 100..=500;
const RUSHES_FROM: RangeInclusive<i64> = 0..=300;
const COMMANDERS_RESERVE: RangeInclusive<i64> = 0..=200;

/// How a plan uses one kind.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub arm: Arm,
    /// What one figure counts for: the root of the harm that he does over the harm that he suffers, and at least 1.
    pub worth: i64,
    /// What one figure does to an average enemy.
    pub harm: Harm,
    /// The kind with the least stands in the centre.
    pub precedence: i64,
    /// The kind are shooters while their shots do this share of what their blows would.
    shooting_share: i64,
}

/// One side's plan for one battle.
pub(crate) struct BattlePlan {
    /// One for each of the side's kinds.
    pub parts: Vec<Part>,
    /// 1 or -1: which wing is filled first.
    pub hand: i32,
    /// The share of its move that the line makes in its first turn, so that the exact gap decides nothing.
    pub first_stride: i64,
    /// The share of the army that the line does not wait for, when it is not outshot.
    pub stragglers: i64,
    /// The lead in fire from which the army stands to shoot, and the enemy's from which it will not halt.
    pub stands_from: i64,
    pub rushes_from: i64,
    /// By how much the army's losses must pass the enemy's before the commander fights.
    pub commanders_reserve: i64,
}

/// The number of figures of each kind, for each side.
pub(crate) type Numbers = [Vec<i64>; 2];

/// Chooses both sides' plans, neither knowing the other's. `counts` are the figures of each group.
pub(crate) fn choose_plans(game: &Skirmish, counts: &[Vec<u32>; 2], lots: &mut Lots<'_>) -> [BattlePlan; 2] {
    let numbers = [0, 1].map(|side| numbers_in_view(game, side, &counts[side]));
    [0, 1].map(|side| {
        let mut plan = BattlePlan {
            parts: (0..game.kinds[side].len()).map(|kind| part(game, side, kind, &numbers[1 - side], lots)).collect(),
            hand: if lots.is_heads() { 1 } else { -1 },
            first_stride: lots.between(FIRST_STRIDE),
            stragglers: lots.between(STRAGGLERS),
            stands_from: lots.between(STANDS_FROM),
            rushes_from: lots.between(RUSHES_FROM),
            commanders_reserve: lots.between(COMMANDERS_RESERVE),
        };
        plan.review(game, side, &numbers[1 - side]);
        plan
    })
}

/// A side's figures of each kind that start on the field; or all of them, if none does.
fn numbers_in_view(game: &Skirmish, side: SideIndex, counts: &[u32]) -> Vec<i64> {
    let groups = || game.sides[side].groups.iter().zip(counts);
    let are_all_late = groups().all(|(group, &count)| count == 0 || group.keys.arrival.is_some());
    let mut numbers = vec![0; game.kinds[side].len()];
    for (group, &count) in groups().filter(|(group, _)| are_all_late || group.keys.arrival.is_none()) {
        numbers[game.kind_of(side, group)] += i64::from(count);
    }
    numbers
}

fn part(game: &Skirmish, side: SideIndex, kind: usize, enemies: &[i64], lots: &mut Lots<'_>) -> Part {
    let done = mean_harm(enemies, game.kinds[side][kind].harms.iter().copied()).best();
    let suffered = mean_harm(enemies, game.kinds[1 - side].iter().map(|enemy| enemy.harms[kind])).best();
    let worth = (done * WHOLE * WHOLE / suffered.max(LEAST_HARM_SUFFERED)).isqrt().max(1);
    Part {
        arm: Arm::Followers,
        worth,
        harm: Harm::default(),
        precedence: -worth * lots.between(PRIDE_OF_PLACE),
        shooting_share: lots.between(SHOOTING_SHARE),
    }
}

impl BattlePlan {
    /// Gives each kind the arm that suits the `enemies` who are now on the field.
    pub fn review(&mut self, game: &Skirmish, side: SideIndex, enemies: &[i64]) {
        for (index, (part, kind)) in self.parts.iter_mut().zip(&game.kinds[side]).enumerate() {
            let stats = &game.unit_types[kind.unit_type].stats;
            part.harm = mean_harm(enemies, kind.harms.iter().copied());
            let suffered = mean_harm(enemies, game.kinds[1 - side].iter().map(|enemy| enemy.harms[index]));
            let safety = WHOLE - WHOLE * suffered.shot / suffered.best().max(1);
            let weight = WHOLE + safety * SAFE_SHOT_BONUS / WHOLE;
            let shoots =
                kind.shooting_slot.is_some() && part.harm.shot * weight >= part.harm.blow * part.shooting_share;
            part.arm = match stats.role {
                Role::Warrior if shoots || stats.kit.machine().is_some() => Arm::Shooters,
                Role::Warrior if !stats.kit.weapons.is_empty() => Arm::Fighters,
                _ => Arm::Followers,
            };
        }
    }
}
