//! Who stands beside whom, among the groups that have no place of their own.

use std::collections::VecDeque;

use super::layout::{Layout, Wing};
use super::{INTERVAL, is_unplaced, room};
use crate::engine::point::Point;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::command::Survey;
use crate::rules::napoleonic::{Group, Side, WHOLE};

/// So many batteries stand together, to fire on one target.
const MASSED_BATTERIES: usize = 3;

/// A line of units from west to east, each as its group and the room that it needs.
pub(super) type UnitRow = Vec<(usize, Point)>;

/// The parts of an army, from the front to the rear.
#[derive(Clone, Copy, PartialEq)]
enum Echelon {
    First,
    Reserve,
    Generals,
}

impl Echelon {
    const ALL: [Self; 3] = [Self::First, Self::Reserve, Self::Generals];

    fn of(group: &Group) -> Self {
        match group.keys.stats.arm {
            Arm::General => Self::Generals,
            _ if group.keys.is_reserve => Self::Reserve,
            _ => Self::First,
        }
    }
}

pub(super) fn width_of(line: &[(usize, Point)]) -> i32 {
    line.iter().map(|(_, extent)| extent.x + INTERVAL.x).sum::<i32>() - INTERVAL.x
}

/// Each echelon runs from west to east in the order of the file.
pub(super) fn as_written(Survey { own: side, field, constants, .. }: Survey<'_>, groups: &[usize]) -> Vec<UnitRow> {
    let mut lines = Vec::new();
    for echelon in Echelon::ALL {
        let mut line = Vec::new();
        for &index in groups.iter().filter(|&&index| Echelon::of(&side.groups[index]) == echelon) {
            let group = &side.groups[index];
            for unit in 0..group.size.most() {
                let room = room(group, constants);
                let is_full = group.keys.front.is_some_and(|front| unit > 0 && unit % front == 0);
                if !line.is_empty() && (is_full || width_of(&line) + INTERVAL.x + room.x > field.size.x) {
                    lines.push(std::mem::take(&mut line));
                }
                line.push((index, room));
            }
        }
        if !line.is_empty() {
            lines.push(line);
        }
    }
    lines
}

/// Fills each line by the precedence of `layout`, so that where the table is too narrow the poorest troops stand behind.
pub(super) fn by_role(Survey { own: side, field, constants, .. }: Survey<'_>, layout: &Layout) -> Vec<UnitRow> {
    let mut lines = Vec::new();
    for echelon in Echelon::ALL {
        let groups = layout.precedence.iter().map(|&(index, wing)| (index, wing, &side.groups[index]));
        let members = groups.filter(|(.., group)| is_unplaced(group) && Echelon::of(group) == echelon);
        let mut waiting: Vec<_> = members.map(|(index, wing, group)| (index, wing, group.size.most())).collect();
        while waiting.iter().any(|&(.., count)| count > 0) {
            let mut line = Vec::new();
            let mut free_mm = field.size.x + INTERVAL.x;
            for (index, wing, count) in &mut waiting {
                let group = &side.groups[*index];
                let room = room(group, constants);
                let fitting = (free_mm / (room.x + INTERVAL.x)).max(line.is_empty().into()) as u32;
                let taken = fitting.min(*count).min(group.keys.front.unwrap_or(*count));
                line.extend((0..taken).map(|_| ((*index, room), *wing)));
                free_mm -= taken as i32 * (room.x + INTERVAL.x);
                *count -= taken;
            }
            lines.push(arranged(side, &line, layout));
        }
    }
    lines
}

/// Orders one line: the infantry outward from the middle, the guns massed among it, and the cavalry on the wings.
fn arranged(side: &Side, units: &[((usize, Point), Wing)], layout: &Layout) -> UnitRow {
    let of_arm = |is_wanted: fn(Arm) -> bool| {
        units.iter().copied().filter(move |&((index, _), _)| is_wanted(side.groups[index].keys.stats.arm))
    };
    let join = |line: &mut VecDeque<_>, unit, wing| match wing {
        Wing::West => line.push_front(unit),
        Wing::East => line.push_back(unit),
    };
    let mut line = VecDeque::new();
    for (unit, wing) in of_arm(|arm| !arm.is_artillery() && !arm.is_cavalry()) {
        join(&mut line, unit, wing);
    }
    let [battalions, whole] = [line.len(), WHOLE as usize];
    let masses = of_arm(Arm::is_artillery).count().div_ceil(MASSED_BATTERIES);
    for (number, (battery, _)) in of_arm(Arm::is_artillery).enumerate() {
        let along = (number / MASSED_BATTERIES * whole + layout.guns_along as usize) * battalions / masses;
        line.insert(number + (along + whole / 2) / whole, battery);
    }
    let mut wing = layout.cavalry_wing;
    for (squadron, _) in of_arm(Arm::is_cavalry) {
        join(&mut line, squadron, wing);
        wing = if layout.is_cavalry_massed { wing } else { wing.other() };
    }
    line.into()
}
