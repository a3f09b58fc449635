//! The order of battle of a concerted army: the line in the centre, fast troops on its wings, and the rest behind.
//! It follows from what the groups are, and not from the order in which they were written.

use std::cmp::Reverse;

use crate::engine::ground::Position;
use crate::rules::dma::command::roles::ArmyRole;
use crate::rules::dma::field::Field;
use crate::rules::dma::mechanics::estimates::melee_strength;
use crate::rules::dma::{Group, Side};
use crate::scenario::ranks::Ranks;
use crate::scenario::sides::Edge;

/// A group as a rectangle, before it has a place.
#[derive(Clone, Copy)]
struct GroupShape {
    group: usize,
    count: i32,
    front: i32,
    is_front_written: bool,
}

impl GroupShape {
    fn ranks(self) -> i32 {
        (self.count + self.front - 1) / self.front
    }

    fn within(self, width: i32) -> Self {
        if self.is_front_written { self } else { Self { front: self.count.min(width).max(1), ..self } }
    }
}

/// Groups side by side, from west to east.
type Tier = Vec<GroupShape>;

fn width_of(tier: &[GroupShape]) -> i32 {
    tier.iter().map(|shape| shape.front).sum()
}

fn depth_of(tier: &[GroupShape]) -> i32 {
    tier.iter().map(|shape| shape.ranks()).max().unwrap_or(0)
}

fn count_of(shapes: &[GroupShape]) -> i64 {
    shapes.iter().map(|shape| i64::from(shape.count)).sum()
}

/// Where each of the `unplaced` groups would like to stand, the foremost first.
pub(super) fn lay_out(side: &Side, roles: &[ArmyRole], unplaced: &[usize], field: &Field) -> Vec<(usize, Ranks)> {
    let width = field.open.columns().count() as i32;
    let mut strongest_first = unplaced.to_vec();
    strongest_first.sort_by_key(|&index| (Reverse(strength(&side.groups[index])), &side.groups[index].name));
    let with_role = |role: ArmyRole| -> Vec<GroupShape> {
        let of_role = strongest_first.iter().filter(|&&index| roles[index] == role);
        of_role.map(|&index| shape(index, &side.groups[index], width)).collect()
    };
    let wings = with_role(ArmyRole::Wing);
    let mut centre = with_role(ArmyRole::Line);
    let mut behind = vec![with_role(ArmyRole::Leader), with_role(ArmyRole::Shooter), with_role(ArmyRole::Train)];
    if centre.is_empty() {
        centre = behind.remove(1);
    }
    let share_of_wings = i64::from(width) * count_of(&wings) / (count_of(&wings) + count_of(&centre)).max(1);
    let room_for_wings = width_of(&fit_wings(&wings, share_of_wings as i32));
    let mut tiers = pack(&with_role(ArmyRole::Tower), width);
    let first_of_line = tiers.len();
    tiers.extend(pack(&centre, (width - room_for_wings).max(1)));
    let centre_width = tiers[first_of_line..].iter().map(|tier| width_of(tier)).max().unwrap_or(0);
    let wings = fit_wings(&wings, width - centre_width);
    // The wings may be deeper than the line. Those behind then keep between them.
    let is_line_shallow = tiers[first_of_line..].iter().map(|tier| depth_of(tier)).sum::<i32>() < depth_of(&wings);
    let rear_width = if is_line_shallow && centre_width > 0 { centre_width } else { width };
    tiers.extend(behind.iter().flat_map(|shapes| pack(shapes, rear_width)));
    place(side.edge, field, &tiers, Wings { shapes: &wings, beside_tier: first_of_line, centre_width })
}

/// Within a role, the greatest key stands foremost: the shortest range, the best morale, the strongest blow.
fn strength(group: &Group) -> (Reverse<u32>, u32, u128, u64) {
    let stats = &group.keys.stats;
    let range = if stats.shoots() { stats.range } else { 0 };
    (Reverse(range), stats.traits.morale.unwrap_or(u32::MAX), melee_strength(stats), stats.defence)
}

fn shape(index: usize, group: &Group, width: i32) -> GroupShape {
    let count = group.size.most().max(1) as i32;
    let front = group.keys.front.map_or(width, |front| front as i32).min(count);
    GroupShape { group: index, count, front, is_front_written: group.keys.front.is_some() }
}

/// The wings share `width` in proportion to their numbers.
fn fit_wings(wings: &[GroupShape], width: i32) -> Tier {
    let total = count_of(wings);
    wings.iter().map(|shape| shape.within((i64::from(width) * i64::from(shape.count) / total) as i32)).collect()
}

/// Tiers no wider than `width`, the first foremost. Each has its first group in the middle, and the rest on both sides.
fn pack(shapes: &[GroupShape], width: i32) -> Vec<Tier> {
    let mut tiers: Vec<Tier> = Vec::new();
    for shape in shapes.iter().map(|shape| shape.within(width)) {
        match tiers.last_mut().filter(|tier| width_of(tier) + shape.front <= width) {
            Some(tier) if tier.len() % 2 == 1 => tier.push(shape),
            Some(tier) => tier.insert(0, shape),
            None => tiers.push(vec![shape]),
        }
    }
    tiers
}

struct Wings<'a> {
    shapes: &'a [GroupShape],
    /// The index of the tier with which their front is level.
    beside_tier: usize,
    centre_width: i32,
}

fn place(edge: Edge, field: &Field, tiers: &[Tier], wings: Wings<'_>) -> Vec<(usize, Ranks)> {
    let depth_from = |first: usize| tiers[first..].iter().map(|tier| depth_of(tier)).sum::<i32>();
    let line_depth = depth_from(wings.beside_tier).max(depth_of(wings.shapes));
    let army_depth = depth_from(0) - depth_from(wings.beside_tier) + line_depth;
    let spare_row = i32::from(army_depth + 1 < field.grid.length / 2);
    let ranks = |shape: &GroupShape, x: i32, depth: i32| {
        let from_edge = depth - 1 + spare_row;
        let y = if edge == Edge::South { from_edge } else { field.grid.length - 1 - from_edge };
        (shape.group, Ranks { corner: Position { x, y }, front: shape.front, spacing: 1, backward: -edge.forward() })
    };
    let (mut west_wing, mut east_wing) = (Tier::new(), Tier::new());
    for &shape in wings.shapes {
        if width_of(&east_wing) <= width_of(&west_wing) { east_wing.push(shape) } else { west_wing.insert(0, shape) }
    }
    let centre_west = (field.grid.width - wings.centre_width - width_of(wings.shapes)) / 2 + width_of(&west_wing);
    let mut placed = Vec::new();
    let mut place_tier = |tier: &[GroupShape], mut x: i32, depth: i32| {
        for shape in tier {
            placed.push(ranks(shape, x, depth));
            x += shape.front;
        }
    };
    place_tier(&west_wing, centre_west - width_of(&west_wing), line_depth);
    place_tier(&east_wing, centre_west + wings.centre_width, line_depth);
    let mut depth = army_depth;
    for tier in tiers {
        let centred = centre_west + (wings.centre_width - width_of(tier)).div_euclid(2);
        place_tier(tier, centred.min(field.open.east + 1 - width_of(tier)).max(field.open.west), depth);
        depth -= depth_of(tier);
    }
    placed
}
