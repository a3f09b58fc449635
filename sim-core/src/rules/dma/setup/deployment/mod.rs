//! Where each group stands at the start.

mod by_role;
mod room;

use super::keys::{Algorithm, GroupKeys};
use super::roles::roles;
use crate::document::problem::Problem;
use crate::document::reader::Report;
use crate::engine::ground::Position;
use crate::rules::dma::field::Field;
use crate::rules::dma::{Group, Side};
use crate::scenario::plan::GroupId;
use crate::scenario::ranks::Ranks;
use crate::scenario::sides::Edge;

/// The cells of a group.
#[derive(Clone, Debug)]
pub(crate) enum GroupRanks {
    /// In reserve, or yet to arrive.
    OffField,
    Block(Ranks),
    /// A block that may have had to make room. One that is smaller in some battle leaves the last cells empty.
    Cells(Vec<Position>),
}

impl GroupRanks {
    /// The place of unit `index` out of `count`, filled from the front.
    pub fn position(&self, index: u32, count: u32) -> Option<Position> {
        match self {
            Self::OffField => None,
            Self::Block(ranks) => Some(ranks.position(index, count)),
            Self::Cells(cells) => cells.get(index as usize).copied(),
        }
    }

    pub fn positions(&self, count: u32) -> impl Iterator<Item = Position> {
        (0..count).filter_map(move |index| self.position(index, count))
    }
}

/// Every cell that the group may take, whichever way its budget is rounded.
fn footprint(block: Ranks, group: &Group) -> impl Iterator<Item = Position> {
    block.positions(group.size.most()).chain(block.positions(group.size.fewest))
}

/// Which side's which group stands on each cell.
struct Occupancy<'a> {
    field: &'a Field,
    sides: &'a [Side; 2],
    owners: Vec<Option<(u8, u16)>>,
}

/// Places the groups that say where they stand, then the others round them.
pub(super) fn deploy(
    sides: &[Side; 2],
    are_concerted: [bool; 2],
    makes_room: bool,
    field: &Field,
    report: &Report,
) -> [Vec<GroupRanks>; 2] {
    let mut occupancy = Occupancy { field, sides, owners: vec![None; field.grid.cells()] };
    let on_field = |side: usize, is_written: bool| -> Vec<usize> {
        let is_chosen = |keys: &GroupKeys| !keys.reserve && keys.arrival.is_none() && keys.at.is_some() == is_written;
        (0..sides[side].groups.len()).filter(|&group| is_chosen(&sides[side].groups[group].keys)).collect()
    };
    let written = (0..2).flat_map(|side| on_field(side, true).into_iter().map(move |group| GroupId { side, group }));
    let mut placed = occupancy.place_written(written, makes_room, report);
    for (side, is_concerted) in are_concerted.iter().enumerate() {
        let unplaced = on_field(side, false);
        placed.extend(if *is_concerted {
            occupancy.place_by_role(side, &unplaced)
        } else {
            occupancy.place_in_order(side, unplaced)
        });
    }
    let mut group_ranks = sides.each_ref().map(|side| vec![GroupRanks::OffField; side.groups.len()]);
    for (id, placed) in placed {
        match placed {
            Ok(ranks) => group_ranks[id.side][id.group] = ranks,
            Err(problem) => report.error(problem),
        }
    }
    group_ranks
}

type Placed = Vec<(GroupId, Result<GroupRanks, Problem>)>;

fn no_room(group: &Group) -> Problem {
    let cause = format!("there is no room on the field for the {} units of group `{}`", group.size.most(), group.name);
    group.place.problem(cause).fix("enlarge the field, make the group smaller, or hold it in reserve")
}

impl Occupancy<'_> {
    fn place_written(&mut self, groups: impl Iterator<Item = GroupId>, makes_room: bool, report: &Report) -> Placed {
        let mut placed = Placed::new();
        let mut wishes = Vec::new();
        for id in groups {
            match self.block_as_written(id) {
                Err(problem) => placed.push((id, Err(problem))),
                Ok(block) if makes_room => wishes.push((id, block)),
                Ok(block) => placed.push((id, self.check_fit(id, block).map(|()| self.take(block, id)))),
            }
        }
        placed.extend(self.place_making_room(&wishes));
        for ((id, block), (_, ranks)) in wishes.iter().zip(&placed[placed.len() - wishes.len()..]) {
            let group = &self.sides[id.side].groups[id.group];
            // Further ranks give way as a group grows. A front rank that cannot stand as written is more likely a slip.
            let front_rank = || block.positions(group.size.most()).take(block.front as usize);
            let is_moved = |cells: &[Position]| {
                group.keys.front.is_some() && front_rank().any(|at| !cells.contains(&at))
                    || !cells.contains(&block.corner)
            };
            if matches!(ranks, Ok(GroupRanks::Cells(cells)) if is_moved(cells)) {
                let cause = format!(
                    "the front rank of group `{}` is partly on cells that are taken, in the water or off the field",
                    group.name
                );
                report.warn(
                    group
                        .place
                        .problem(cause)
                        .fix("those units stand nearby; change its `at` or `front` if that is not meant"),
                );
            }
        }
        placed
    }

    fn extent(&self) -> String {
        format!("x runs from 0 to {} and y from 0 to {}", self.field.grid.width - 1, self.field.grid.length - 1)
    }

    fn block_as_written(&self, id: GroupId) -> Result<Ranks, Problem> {
        let group = &self.sides[id.side].groups[id.group];
        let (corner, place) = group.keys.at.as_ref().expect("only groups with `at` are placed as written");
        if !self.field.grid.whole().contains(*corner) {
            let cause = format!("group `{}` starts at [{}, {}], off the field", group.name, corner.x, corner.y);
            return Err(place.problem(cause).fix(self.extent()));
        }
        let front = group.keys.front.map_or(self.field.grid.width - corner.x, |front| front as i32);
        Ok(Ranks { corner: *corner, front, spacing: 1, backward: -self.sides[id.side].edge.forward() })
    }

    fn check_fit(&self, id: GroupId, block: Ranks) -> Result<(), Problem> {
        let side = &self.sides[id.side];
        let group = &side.groups[id.group];
        let grid = self.field.grid;
        let (_, place) = group.keys.at.as_ref().expect("only groups with `at` are placed as written");
        if let Some(Position { x, y }) = footprint(block, group).find(|&at| !grid.whole().contains(at)) {
            let cause = format!("group `{}` does not fit on the field: it would reach [{x}, {y}]", group.name);
            let fix = if x >= grid.width {
                format!("{}; narrow its `front` or move it west", self.extent())
            } else {
                format!(
                    "further ranks stand toward the {} edge; widen its `front` or move it forward",
                    side.edge.name()
                )
            };
            return Err(place.problem(cause).fix(fix));
        }
        if let Some(Position { x, y }) = self.first_in_water(block, group) {
            let cause = format!("group `{}` would stand in the water at [{x}, {y}]", group.name);
            return Err(place.problem(cause).fix("move it, or change its `front`"));
        }
        if let Some((Position { x, y }, (other_side, other))) = self.first_taken(block, group) {
            let other_side = &self.sides[other_side];
            let cause = format!(
                "group `{}` of `{}` overlaps group `{}` of `{}` at [{x}, {y}]",
                group.name, side.name, other_side.groups[other].name, other_side.name
            );
            return Err(place.problem(cause).fix("move one of them; further ranks stand toward a side's own edge"));
        }
        Ok(())
    }

    fn place_by_role(&mut self, side: usize, unplaced: &[usize]) -> Placed {
        let too_wide = |&group: &usize| {
            Some((GroupId { side, group }, Err(self.check_front(&self.sides[side].groups[group]).err()?)))
        };
        let errors: Placed = unplaced.iter().filter_map(too_wide).collect();
        if !errors.is_empty() {
            return errors;
        }
        let layout = by_role::lay_out(&self.sides[side], &roles(self.sides, side), unplaced, self.field);
        let wishes: Vec<_> = layout.into_iter().map(|(group, block)| (GroupId { side, group }, block)).collect();
        self.place_making_room(&wishes)
    }

    /// From the side's own edge forward: shooters, the rest, siege towers; the first written foremost.
    fn place_in_order(&mut self, side: usize, mut unplaced: Vec<usize>) -> Placed {
        let groups = &self.sides[side].groups;
        unplaced.reverse();
        unplaced.sort_by_key(|&group| {
            let keys = &groups[group].keys;
            (keys.orders.algorithm == Algorithm::SiegeTower, !keys.stats.shoots())
        });
        let ranks: i32 = unplaced.iter().map(|&group| self.shape_near_edge(&groups[group]).1).sum();
        let mut depth = i32::from(ranks + 1 < self.field.grid.length / 2);
        let place = |group| (GroupId { side, group }, self.place_near_edge(GroupId { side, group }, &mut depth));
        unplaced.into_iter().map(place).collect()
    }

    fn check_front(&self, group: &Group) -> Result<(), Problem> {
        let (front, _) = self.shape_near_edge(group);
        let width = self.field.grid.width;
        if front > width {
            let cause = format!("group `{}` has a front of {front} on a field {width} wide", group.name);
            return Err(group.place.problem(cause).fix("narrow its `front`, or leave it out"));
        }
        Ok(())
    }

    /// Centres a group on the first free rows at least `depth` from its edge, and moves `depth` past it.
    fn place_near_edge(&mut self, id: GroupId, depth: &mut i32) -> Result<GroupRanks, Problem> {
        let edge = self.sides[id.side].edge;
        let group = &self.sides[id.side].groups[id.group];
        let grid = self.field.grid;
        self.check_front(group)?;
        let (front, ranks) = self.shape_near_edge(group);
        let block_at = |front_depth: i32| {
            let y = if edge == Edge::South { front_depth } else { grid.length - 1 - front_depth };
            Ranks { corner: Position { x: (grid.width - front) / 2, y }, front, spacing: 1, backward: -edge.forward() }
        };
        let front_depth = (*depth + ranks - 1..grid.length)
            .find(|&front_depth| self.is_free(block_at(front_depth), group))
            .ok_or_else(|| no_room(group))?;
        *depth = front_depth + 1;
        Ok(self.take(block_at(front_depth), id))
    }

    /// The front and the number of ranks of a group that has no `at`.
    fn shape_near_edge(&self, group: &Group) -> (i32, i32) {
        let open_width = self.field.open.columns().count() as u32;
        let front = group.keys.front.unwrap_or(open_width).min(group.size.most()).max(1);
        (front as i32, group.size.most().div_ceil(front) as i32)
    }

    fn is_free(&self, block: Ranks, group: &Group) -> bool {
        self.first_taken(block, group).is_none() && self.first_in_water(block, group).is_none()
    }

    fn first_in_water(&self, block: Ranks, group: &Group) -> Option<Position> {
        footprint(block, group).find(|&at| self.field.is_water(self.field.grid.cell(at)))
    }

    fn first_taken(&self, block: Ranks, group: &Group) -> Option<(Position, (usize, usize))> {
        footprint(block, group).find_map(|at| {
            let (side, index) = self.owners[self.field.grid.cell(at).index()]?;
            Some((at, (side.into(), index.into())))
        })
    }

    fn take(&mut self, block: Ranks, id: GroupId) -> GroupRanks {
        for at in footprint(block, &self.sides[id.side].groups[id.group]) {
            self.owners[self.field.grid.cell(at).index()] = Some((id.side as u8, id.group as u16));
        }
        GroupRanks::Block(block)
    }
}
