//! The order of battle of a concerted army: the line in the centre, fast troops on its wings, and the rest behind.
//! It follows from what the groups are, and not from the order in which they were written.

use std::cmp::Reverse;

use crate::engine::ground::Position;
use crate::rules::dma::field::Field;
use crate::rules::dma::setup::roles::Role;
use crate::rules::dma::{Group, Side};
use crate::scenario::ranks::Ranks;
use crate::scenario::sides::Edge;

/// A group as a rectangle.
#[derive(Clone, Copy)]
struct Block {
    group: usize,
    count: i32,
    front: i32,
    is_front_written: bool,
}

impl Block {
    fn ranks(self) -> i32 {
        (self.count + self.front - 1) / self.front
    }

    fn within(self, width: i32) -> Self {
        if self.is_front_written { self } else { Self { front: self.count.min(width).max(1), ..self } }
    }
}

/// Blocks side by side, from west to east.
type Row = Vec<Block>;

fn width_of(row: &[Block]) -> i32 {
    row.iter().map(|block| block.front).sum()
}

fn depth_of(row: &[Block]) -> i32 {
    row.iter().map(|block| block.ranks()).max().unwrap_or(0)
}

fn count_of(blocks: &[Block]) -> i64 {
    blocks.iter().map(|block| i64::from(block.count)).sum()
}

/// Where each of the `unplaced` groups would like to stand, the foremost first.
pub(super) fn lay_out(side: &Side, roles: &[Role], unplaced: &[usize], field: &Field) -> Vec<(usize, Ranks)> {
    let width = field.open.columns().count() as i32;
    let mut strongest_first = unplaced.to_vec();
    strongest_first.sort_by_key(|&index| (Reverse(strength(&side.groups[index])), &side.groups[index].name));
    let with_role = |role: Role| -> Vec<Block> {
        let of_role = strongest_first.iter().filter(|&&index| roles[index] == role);
        of_role.map(|&index| block(index, &side.groups[index], width)).collect()
    };
    let wings = with_role(Role::Wing);
    let mut centre = with_role(Role::Line);
    let mut behind = vec![with_role(Role::Leader), with_role(Role::Shooter), with_role(Role::Train)];
    if centre.is_empty() {
        centre = behind.remove(1);
    }
    let share_of_wings = i64::from(width) * count_of(&wings) / (count_of(&wings) + count_of(&centre)).max(1);
    let room_for_wings = width_of(&fit_wings(&wings, share_of_wings as i32));
    let mut rows = pack(&with_role(Role::Tower), width);
    let first_of_line = rows.len();
    rows.extend(pack(&centre, (width - room_for_wings).max(1)));
    let centre_width = rows[first_of_line..].iter().map(|row| width_of(row)).max().unwrap_or(0);
    let wings = fit_wings(&wings, width - centre_width);
    // The wings may be deeper than the line. Those behind then keep between them.
    let is_line_shallow = rows[first_of_line..].iter().map(|row| depth_of(row)).sum::<i32>() < depth_of(&wings);
    let rear_width = if is_line_shallow && centre_width > 0 { centre_width } else { width };
    rows.extend(behind.iter().flat_map(|blocks| pack(blocks, rear_width)));
    place(side.edge, field, &rows, Wings { blocks: &wings, beside_row: first_of_line, centre_width })
}

/// Its morale, and then a rough measure of it hand to hand. The shooter with the shortest range stands foremost.
fn strength(group: &Group) -> (Reverse<u32>, u32, u128, u64) {
    let stats = &group.keys.stats;
    let range = if stats.shoots() { stats.range } else { 0 };
    let staying_power = u128::from(stats.defence + stats.melee_attack) * u128::from(stats.hits);
    (
        Reverse(range),
        stats.traits.morale.unwrap_or(u32::MAX),
        u128::from(stats.melee_attack) * staying_power,
        stats.defence,
    )
}

fn block(index: usize, group: &Group, width: i32) -> Block {
    let count = group.size.most().max(1) as i32;
    let front = group.keys.front.map_or(width, |front| front as i32).min(count);
    Block { group: index, count, front, is_front_written: group.keys.front.is_some() }
}

/// The wings share `width` in proportion to their numbers.
fn fit_wings(wings: &[Block], width: i32) -> Row {
    let total = count_of(wings);
    wings.iter().map(|block| block.within((i64::from(width) * i64::from(block.count) / total) as i32)).collect()
}

/// Rows of at most `width`, the first foremost. In each, the first block is in the middle and the others to either hand.
fn pack(blocks: &[Block], width: i32) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for block in blocks.iter().map(|block| block.within(width)) {
        match rows.last_mut().filter(|row| width_of(row) + block.front <= width) {
            Some(row) if row.len() % 2 == 1 => row.push(block),
            Some(row) => row.insert(0, block),
            None => rows.push(vec![block]),
        }
    }
    rows
}

struct Wings<'a> {
    blocks: &'a [Block],
    /// Their front is level with that of this row.
    beside_row: usize,
    centre_width: i32,
}

fn place(edge: Edge, field: &Field, rows: &[Row], wings: Wings<'_>) -> Vec<(usize, Ranks)> {
    let depth_from = |first: usize| rows[first..].iter().map(|row| depth_of(row)).sum::<i32>();
    let line_depth = depth_from(wings.beside_row).max(depth_of(wings.blocks));
    let army_depth = depth_from(0) - depth_from(wings.beside_row) + line_depth;
    let spare_row = i32::from(army_depth + 1 < field.grid.length / 2);
    let ranks = |block: &Block, x: i32, depth: i32| {
        let from_edge = depth - 1 + spare_row;
        let y = if edge == Edge::South { from_edge } else { field.grid.length - 1 - from_edge };
        (block.group, Ranks { corner: Position { x, y }, front: block.front, spacing: 1, backward: -edge.forward() })
    };
    let (mut west_wing, mut east_wing) = (Row::new(), Row::new());
    for &block in wings.blocks {
        if width_of(&east_wing) <= width_of(&west_wing) { east_wing.push(block) } else { west_wing.insert(0, block) }
    }
    let centre_west = (field.grid.width - wings.centre_width - width_of(wings.blocks)) / 2 + width_of(&west_wing);
    let mut placed = Vec::new();
    let mut place_row = |row: &[Block], mut x: i32, depth: i32| {
        for block in row {
            placed.push(ranks(block, x, depth));
            x += block.front;
        }
    };
    place_row(&west_wing, centre_west - width_of(&west_wing), line_depth);
    place_row(&east_wing, centre_west + wings.centre_width, line_depth);
    let mut depth = army_depth;
    for row in rows {
        let centred = centre_west + (wings.centre_width - width_of(row)).div_euclid(2);
        place_row(row, centred.min(field.open.east + 1 - width_of(row)).max(field.open.west), depth);
        depth -= depth_of(row);
    }
    placed
}
