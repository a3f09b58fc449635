//! The part of a plan that says how the units with no place of their own are drawn up.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::written_places;
use crate::engine::lots::Lots;
use crate::engine::point::Point;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::command::Survey;
use crate::rules::napoleonic::{CM, Group, WHOLE};

/// The room that is left to rally in, behind the last line.
const REAR_MM: RangeInclusive<i32> = 15 * CM..=40 * CM;
/// How far to the east of the enemy's middle the army's own may be.
const OFFSET_MM: RangeInclusive<i32> = -10 * CM..=10 * CM;
/// What is added to the morale of a kind of troops when they are ranked, in thousandths. Troops who are a grade apart
/// sometimes change places.
const FAVOUR: RangeInclusive<i32> = 0..=2 * WHOLE;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wing {
    West,
    East,
}

impl Wing {
    fn draw(lots: &mut Lots<'_>) -> Self {
        if lots.is_heads() { Self::East } else { Self::West }
    }

    pub fn other(self) -> Self {
        if self == Self::West { Self::East } else { Self::West }
    }
}

pub(crate) struct Layout {
    /// The groups that start on the field, in the order of their claim to the first line and to its middle. Each has
    /// the side on which its infantry joins those before it.
    pub(super) precedence: Vec<(usize, Wing)>,
    /// Where the first squadron stands.
    pub(super) cavalry_wing: Wing,
    pub(super) is_cavalry_massed: bool,
    /// Where each mass of guns stands within its own stretch of the line, in thousandths from the west.
    pub(super) guns_along: i32,
    /// Where the fight is expected: the middle of the enemy's troops.
    pub(super) objective: Point,
    pub(super) offset_mm: i32,
    pub(super) rear_mm: i32,
}

impl Layout {
    pub fn choose(survey: Survey<'_>, lots: &mut Lots<'_>) -> Self {
        Self {
            precedence: precedence(&survey.own.groups, lots),
            cavalry_wing: Wing::draw(lots),
            is_cavalry_massed: lots.is_heads(),
            guns_along: lots.between(0..=WHOLE),
            objective: enemy_middle(survey),
            offset_mm: lots.between(OFFSET_MM),
            rear_mm: lots.between(REAR_MM),
        }
    }
}

/// The guns come first, and then the best troops. Groups of like units share one lot, so that it does not matter how
/// they are divided.
fn precedence(groups: &[Group], lots: &mut Lots<'_>) -> Vec<(usize, Wing)> {
    let mut kinds: Vec<(_, i32, Wing)> = Vec::new();
    let mut ranked = Vec::new();
    for (index, group) in groups.iter().enumerate().filter(|(_, group)| is_present(group)) {
        let stats = group.keys.stats;
        let kind = kinds.iter().position(|&(known, ..)| known == stats).unwrap_or_else(|| {
            kinds.push((stats, stats.morale() * WHOLE + lots.between(FAVOUR), Wing::draw(lots)));
            kinds.len() - 1
        });
        let (_, merit, wing) = kinds[kind];
        ranked.push(((!stats.arm.is_artillery(), Reverse(merit), kind), index, wing));
    }
    ranked.sort_by_key(|&(rank, ..)| rank);
    ranked.into_iter().map(|(_, index, wing)| (index, wing)).collect()
}

fn is_present(group: &Group) -> bool {
    group.keys.arrives() == 0 && group.size.most() > 0
}

/// The mean place of the enemy's units. Those that the scenario has not placed are expected in the middle of his half.
fn enemy_middle(Survey { enemy, field, constants, .. }: Survey<'_>) -> Point {
    let middle = field.size.scaled(1, 2);
    let expected = Point { x: 0, y: -enemy.edge.forward() * field.size.y / 4 };
    let [mut x, mut y, mut count] = [0_i64; 3];
    for group in enemy.groups.iter().filter(|group| is_present(group) && group.keys.stats.arm != Arm::General) {
        let places = written_places(group, enemy.edge.forward(), field, constants);
        for unit in 0..group.size.most() as usize {
            let offset = places.get(unit).map_or(expected, |&at| field.clamp(at) - middle);
            [x, y, count] = [x + i64::from(offset.x), y + i64::from(offset.y), count + 1];
        }
    }
    middle + Point { x: (x / count.max(1)) as i32, y: (y / count.max(1)) as i32 }
}
