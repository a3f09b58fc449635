//! Who stands beside whom, among the groups that have no place of their own.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::{INTERVAL, room};
use crate::engine::point::Point;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::constants::Constants;
use crate::rules::napoleonic::{Group, Side};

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
pub(super) fn as_written(side: &Side, groups: &[usize], width_mm: i32, constants: &Constants) -> Vec<UnitRow> {
    let mut lines = Vec::new();
    for echelon in Echelon::ALL {
        let mut line = Vec::new();
        for &index in groups.iter().filter(|&&index| Echelon::of(&side.groups[index]) == echelon) {
            let group = &side.groups[index];
            for unit in 0..group.size.most() {
                let room = room(group, constants);
                let is_full = group.keys.front.is_some_and(|front| unit > 0 && unit % front == 0);
                if !line.is_empty() && (is_full || width_of(&line) + INTERVAL.x + room.x > width_mm) {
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

/// Infantry has the centre, with the guns spaced along it, and cavalry the wings. Where the table is too narrow, the
/// guns and the best infantry have the first line.
pub(super) fn by_role(side: &Side, groups: &[usize], width_mm: i32, constants: &Constants) -> Vec<UnitRow> {
    let mut groups = groups.to_vec();
    groups.sort_by_key(|&index| {
        let Group { keys, name, .. } = &side.groups[index];
        (!keys.stats.arm.is_artillery(), keys.stats.arm as usize, Reverse(keys.stats.morale()), name)
    });
    let mut lines = Vec::new();
    for echelon in Echelon::ALL {
        let members = groups.iter().filter(|&&index| Echelon::of(&side.groups[index]) == echelon);
        let mut waiting: Vec<_> = members.map(|&index| (index, side.groups[index].size.most())).collect();
        while waiting.iter().any(|&(_, count)| count > 0) {
            let mut line = UnitRow::new();
            for (index, count) in &mut waiting {
                let group = &side.groups[*index];
                let room = room(group, constants);
                let fitting = (width_mm - width_of(&line)) / (room.x + INTERVAL.x);
                let taken = (fitting.max(line.is_empty().into()) as u32).min(group.keys.front.unwrap_or(*count));
                line.extend((0..taken.min(*count)).map(|_| (*index, room)));
                *count = count.saturating_sub(taken);
            }
            lines.push(arranged(side, line));
        }
    }
    lines
}

/// Orders one line: the guns spaced among the infantry, and the cavalry on both wings.
fn arranged(side: &Side, line: UnitRow) -> UnitRow {
    let arm = |&(index, _): &(usize, Point)| side.groups[index].keys.stats.arm;
    let (guns, others): (UnitRow, UnitRow) = line.into_iter().partition(|unit| arm(unit).is_artillery());
    let (horse, foot): (UnitRow, UnitRow) = others.into_iter().partition(|unit| arm(unit).is_cavalry());
    let mut line = VecDeque::from(foot);
    let battalions = line.len();
    for (number, &battery) in guns.iter().enumerate().rev() {
        line.insert(((2 * number + 1) * battalions + guns.len()) / (2 * guns.len()), battery);
    }
    for (number, squadron) in horse.into_iter().enumerate() {
        if number % 2 == 0 { line.push_front(squadron) } else { line.push_back(squadron) }
    }
    line.into()
}
