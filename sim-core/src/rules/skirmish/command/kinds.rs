//! A side's unit types, each with what it can do to the enemy's. Groups play no part, so splitting one changes nothing.

use std::cmp::Reverse;

use super::estimate::{blow_harm, shot_harm};
use crate::rules::miniature::Melee;
use crate::rules::miniature::gear::{Missile, Weapon};
use crate::rules::skirmish::stats::Stats;
use crate::scenario::unit_types::UnitType;

/// What a figure does to another in a turn, hand to hand and from a telling range, in millionths of him.
#[derive(Clone, Copy, Default)]
pub(crate) struct Harm {
    pub blow: i64,
    pub shot: i64,
}

impl Harm {
    pub fn best(self) -> i64 {
        self.blow.max(self.shot)
    }
}

/// One unit type on one side.
pub(crate) struct Kind {
    pub unit_type: usize,
    /// The slot of the weapon that it strikes best with, and so never throws.
    pub striking_slot: Option<usize>,
    /// The slot of the best weapon with which it can fight from a distance.
    pub shooting_slot: Option<usize>,
    /// What it does to each of the enemy's kinds.
    pub harms: Vec<Harm>,
}

/// The range that a shooter closes to, if he closes at all.
pub(crate) fn telling_range_mm(missile: &Missile) -> i32 {
    missile.range_mm * 2 / 5
}

/// The kinds of a side. `ours` and `theirs` give the unit type of each.
pub(crate) fn appraise(melee: &Melee, types: &[UnitType<Stats>], ours: &[usize], theirs: &[usize]) -> Vec<Kind> {
    let kind = |&unit_type: &usize| {
        let stats = &types[unit_type].stats;
        let harm = |weapon: &Weapon, target: &Stats| Harm {
            blow: blow_harm(melee, stats, weapon, target),
            shot: weapon.missile.as_ref().filter(|_| stats.shoots_from_afar(weapon)).map_or(0, |missile| {
                shot_harm(melee, stats, weapon, (target, target.kit.mount.is_some()), telling_range_mm(missile))
            }),
        };
        let of_weapon = |weapon| theirs.iter().map(|&target| harm(weapon, &types[target].stats)).collect();
        let by_weapon: Vec<Vec<Harm>> = stats.kit.weapons.iter().map(of_weapon).collect();
        let best_slot = |part: fn(&Harm) -> i64| {
            let totals = by_weapon.iter().map(|harms| harms.iter().map(part).sum::<i64>()).enumerate();
            totals.filter(|&(_, total)| total > 0).min_by_key(|&(_, total)| Reverse(total)).map(|(slot, _)| slot)
        };
        let best_against = |target: usize| {
            let harms = by_weapon.iter().map(|harms| harms[target]);
            harms.fold(Harm::default(), |a, b| Harm { blow: a.blow.max(b.blow), shot: a.shot.max(b.shot) })
        };
        Kind {
            unit_type,
            striking_slot: best_slot(|harm| harm.blow),
            shooting_slot: best_slot(|harm| harm.shot),
            harms: (0..theirs.len()).map(best_against).collect(),
        }
    };
    ours.iter().map(kind).collect()
}

/// The mean of `harms`, of which there are so many as `numbers` says.
pub(super) fn mean_harm(numbers: &[i64], harms: impl Iterator<Item = Harm>) -> Harm {
    let (mut blows, mut shots, mut all) = (0, 0, 0);
    for (Harm { blow, shot }, number) in harms.zip(numbers) {
        (blows, shots, all) = (blows + blow * number, shots + shot * number, all + number);
    }
    Harm { blow: blows / all.max(1), shot: shots / all.max(1) }
}
