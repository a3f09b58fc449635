//! Where each group stands at the start.

use super::keys::Algorithm;
use crate::document::problem::Problem;
use crate::document::reader::Report;
use crate::engine::ground::Position;
use crate::rules::dma::field::Field;
use crate::rules::dma::{Group, Side};
use crate::scenario::ranks::Ranks;
use crate::scenario::sides::Edge;

/// A block of ranks. A reserve has none, and takes no ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GroupRanks(Option<Ranks>);

impl GroupRanks {
    /// The place of unit `index` out of `count`, filled from the front; `None` in reserve.
    pub fn position(self, index: u32, count: u32) -> Option<Position> {
        Some(self.0?.position(index, count))
    }

    pub fn positions(self, count: u32) -> impl Iterator<Item = Position> {
        (0..count).filter_map(move |index| self.position(index, count))
    }

    /// Every cell that the group may take, whichever way its budget is rounded.
    fn footprint(self, group: &Group) -> impl Iterator<Item = Position> {
        self.positions(group.size.most()).chain(self.positions(group.size.fewest))
    }
}

/// Which side's which group stands on each cell.
struct Occupancy<'a> {
    field: &'a Field,
    sides: &'a [Side; 2],
    owners: Vec<Option<(u8, u16)>>,
}

/// Places the groups that say where they stand, then the others round them.
pub(super) fn deploy(sides: &[Side; 2], field: &Field, report: &Report) -> [Vec<GroupRanks>; 2] {
    let mut occupancy = Occupancy { field, sides, owners: vec![None; field.grid.cells()] };
    let mut group_ranks = sides.each_ref().map(|side| vec![GroupRanks(None); side.groups.len()]);
    let mut keep = |side: usize, index: usize, placed: Result<GroupRanks, Problem>| match placed {
        Ok(block) => group_ranks[side][index] = block,
        Err(problem) => report.error(problem),
    };
    let on_field = |side: usize| {
        sides[side].groups.iter().enumerate().filter(|(_, group)| !group.keys.reserve && group.keys.arrival.is_none())
    };
    for side in 0..2 {
        for (index, _) in on_field(side).filter(|(_, group)| group.keys.at.is_some()) {
            keep(side, index, occupancy.place_as_written(side, index));
        }
    }
    for side in 0..2 {
        // From the side's own edge forward: shooters, the rest, siege towers; the first written foremost.
        let mut unplaced: Vec<_> = on_field(side).filter(|(_, group)| group.keys.at.is_none()).rev().collect();
        unplaced.sort_by_key(|(_, group)| {
            (group.keys.orders.algorithm == Algorithm::SiegeTower, !group.keys.stats.shoots())
        });
        let ranks: i32 = unplaced.iter().map(|(_, group)| occupancy.shape_near_edge(group).1).sum();
        let mut depth = i32::from(ranks + 1 < field.grid.length / 2);
        for (index, _) in unplaced {
            keep(side, index, occupancy.place_near_edge(side, index, &mut depth));
        }
    }
    group_ranks
}

impl Occupancy<'_> {
    fn place_as_written(&mut self, side: usize, index: usize) -> Result<GroupRanks, Problem> {
        let edge = self.sides[side].edge;
        let group = &self.sides[side].groups[index];
        let grid = self.field.grid;
        let (corner, place) = group.keys.at.as_ref().expect("only groups with `at` are placed as written");
        let extent = format!("x runs from 0 to {} and y from 0 to {}", grid.width - 1, grid.length - 1);
        if !grid.whole().contains(*corner) {
            let cause = format!("group `{}` starts at [{}, {}], off the field", group.name, corner.x, corner.y);
            return Err(place.problem(cause).fix(extent));
        }
        let front = group.keys.front.map_or(grid.width - corner.x, |front| front as i32);
        let block = GroupRanks(Some(Ranks { corner: *corner, front, spacing: 1, backward: -edge.forward() }));
        if let Some(Position { x, y }) = block.footprint(group).find(|&at| !grid.whole().contains(at)) {
            let cause = format!("group `{}` does not fit on the field: it would reach [{x}, {y}]", group.name);
            let fix = if x >= grid.width {
                format!("{extent}; narrow its `front` or move it west")
            } else {
                format!("further ranks stand toward the {} edge; widen its `front` or move it forward", edge.name())
            };
            return Err(place.problem(cause).fix(fix));
        }
        if let Some(Position { x, y }) = self.first_in_water(block, group) {
            let cause = format!("group `{}` would stand in the water at [{x}, {y}]", group.name);
            return Err(place.problem(cause).fix("move it, or change its `front`"));
        }
        if let Some((Position { x, y }, (other_side, other))) = self.first_taken(block, group) {
            let other_side = &self.sides[other_side];
            let name = &group.name;
            let cause = format!(
                "group `{name}` of `{}` overlaps group `{}` of `{}` at [{x}, {y}]",
                self.sides[side].name, other_side.groups[other].name, other_side.name
            );
            return Err(place.problem(cause).fix("move one of them; further ranks stand toward a side's own edge"));
        }
        Ok(self.take(block, side, index))
    }

    /// Centres a group on the first free rows at least `depth` from its edge, and moves `depth` past it.
    fn place_near_edge(&mut self, side: usize, index: usize, depth: &mut i32) -> Result<GroupRanks, Problem> {
        let edge = self.sides[side].edge;
        let group = &self.sides[side].groups[index];
        let grid = self.field.grid;
        let (front, ranks) = self.shape_near_edge(group);
        if front > grid.width {
            let cause = format!("group `{}` has a front of {front} on a field {} wide", group.name, grid.width);
            return Err(group.place.problem(cause).fix("narrow its `front`, or leave it out"));
        }
        let block_at = |front_depth: i32| {
            let y = if edge == Edge::South { front_depth } else { grid.length - 1 - front_depth };
            GroupRanks(Some(Ranks {
                corner: Position { x: (grid.width - front) / 2, y },
                front,
                spacing: 1,
                backward: -edge.forward(),
            }))
        };
        let front_depth = (*depth + ranks - 1..grid.length)
            .find(|&front_depth| self.is_free(block_at(front_depth), group))
            .ok_or_else(|| {
                let cause = format!(
                    "there is no room on the field for the {} units of group `{}`",
                    group.size.most(),
                    group.name
                );
                group.place.problem(cause).fix("enlarge the field, make the group smaller, or hold it in reserve")
            })?;
        *depth = front_depth + 1;
        Ok(self.take(block_at(front_depth), side, index))
    }

    /// The front and the number of ranks of a group that has no `at`.
    fn shape_near_edge(&self, group: &Group) -> (i32, i32) {
        let open_width = self.field.open.columns().count() as u32;
        let front = group.keys.front.unwrap_or(open_width).min(group.size.most()).max(1);
        (front as i32, group.size.most().div_ceil(front) as i32)
    }

    fn is_free(&self, block: GroupRanks, group: &Group) -> bool {
        self.first_taken(block, group).is_none() && self.first_in_water(block, group).is_none()
    }

    fn first_in_water(&self, block: GroupRanks, group: &Group) -> Option<Position> {
        block.footprint(group).find(|&at| self.field.is_water(self.field.grid.cell(at)))
    }

    fn first_taken(&self, block: GroupRanks, group: &Group) -> Option<(Position, (usize, usize))> {
        block.footprint(group).find_map(|at| {
            let (side, index) = self.owners[self.field.grid.cell(at).index()]?;
            Some((at, (side.into(), index.into())))
        })
    }

    fn take(&mut self, block: GroupRanks, side: usize, index: usize) -> GroupRanks {
        for at in block.footprint(&self.sides[side].groups[index]) {
            self.owners[self.field.grid.cell(at).index()] = Some((side as u8, index as u16));
        }
        block
    }
}
