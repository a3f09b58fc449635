//! Where each group stands at the start.

mod by_role;
mod room;

use super::roles::roles;
use crate::document::problem::Problem;
use crate::document::reader::Report;
use crate::engine::ground::Position;
use crate::rules::dma::field::Field;
use crate::rules::dma::keys::{Algorithm, GroupKeys};
use crate::rules::dma::space::board::Board;
use crate::rules::dma::space::grid::Cell;
use crate::rules::dma::{Group, Side};
use crate::scenario::plan::GroupId;
use crate::scenario::ranks::Ranks;
use crate::scenario::sides::Edge;

/// The cells of a group.
#[derive(Clone, Debug)]
pub(crate) enum GroupRanks {
    /// In reserve, or yet to arrive.
    OffField,
    /// Whole ranks on free ground, with a short last rank centred.
    Ranks(Ranks),
    /// The cells of a group that may have had to make room. If it is smaller in some battle, the last stay empty.
    Cells(Vec<Position>),
}

impl GroupRanks {
    /// The place of unit `index` out of `count`, filled from the front.
    pub fn position(&self, index: u32, count: u32) -> Option<Position> {
        match self {
            Self::OffField => None,
            Self::Ranks(ranks) => Some(ranks.position(index, count)),
            Self::Cells(cells) => cells.get(index as usize).copied(),
        }
    }

    pub fn positions(&self, count: u32) -> impl Iterator<Item = Position> {
        (0..count).filter_map(move |index| self.position(index, count))
    }
}

/// Every cell that the group may take, whichever way its budget is rounded.
fn footprint(ranks: Ranks, group: &Group) -> impl Iterator<Item = Position> {
    ranks.positions(group.size.most()).chain(ranks.positions(group.size.fewest))
}

/// The field while groups are being put on it.
struct Occupancy<'a> {
    field: &'a Field,
    sides: &'a [Side; 2],
    taken: Board,
}

/// Places the groups that say where they stand, then the others round them.
pub(crate) fn deploy(
    sides: &[Side; 2],
    are_concerted: [bool; 2],
    field: &Field,
    report: &Report,
) -> [Vec<GroupRanks>; 2] {
    let mut occupancy = Occupancy { field, sides, taken: Board::new(field.grid) };
    let on_field = |side: usize, is_written: bool| -> Vec<usize> {
        let is_chosen = |keys: &GroupKeys| !keys.reserve && keys.arrival.is_none() && keys.at.is_some() == is_written;
        (0..sides[side].groups.len()).filter(|&group| is_chosen(&sides[side].groups[group].keys)).collect()
    };
    let written = (0..2).flat_map(|side| on_field(side, true).into_iter().map(move |group| GroupId { side, group }));
    let mut placed = occupancy.place_written(written, report);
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
            Err(problem) => report.error(problem.of_room()),
        }
    }
    group_ranks
}

/// For each of some groups, its cells or why it has none.
type Deployed = Vec<(GroupId, Result<GroupRanks, Problem>)>;

fn no_room(group: &Group) -> Problem {
    let cause = format!("there is no room on the field for the {} units of group `{}`", group.size.most(), group.name);
    group.place.problem(cause).fix("enlarge the field, make the group smaller, or hold it in reserve")
}

/// Further ranks give way as a group grows, but a front rank that cannot stand as written is more likely a slip.
fn warn_if_front_moved(group: &Group, wanted: Ranks, cells: &[Position], report: &Report) {
    let mut front_rank = wanted.positions(group.size.most()).take(wanted.front as usize);
    let is_written_front_moved = group.keys.front.is_some() && front_rank.any(|at| !cells.contains(&at));
    if is_written_front_moved || !cells.contains(&wanted.corner) {
        let cause = format!(
            "the front rank of group `{}` is partly on cells that are taken, in the water or off the field",
            group.name
        );
        let fix = "those units stand nearby; change its `at` or `front` if that is not meant";
        report.warn(group.place.problem(cause).fix(fix));
    }
}

impl<'a> Occupancy<'a> {
    fn group(&self, id: GroupId) -> &'a Group {
        &self.sides[id.side].groups[id.group]
    }

    fn is_free(&self, cell: Cell) -> bool {
        !self.taken.contains(cell) && !self.field.is_water(cell)
    }

    fn place_written(&mut self, groups: impl Iterator<Item = GroupId>, report: &Report) -> Deployed {
        let mut placed = Deployed::new();
        let mut wishes = Vec::new();
        for id in groups {
            match self.ranks_as_written(id) {
                Ok(ranks) => wishes.push((id, ranks)),
                Err(problem) => placed.push((id, Err(problem))),
            }
        }
        for ((id, found), &(_, wanted)) in self.place_making_room(&wishes).into_iter().zip(&wishes) {
            if let Ok(GroupRanks::Cells(cells)) = &found {
                warn_if_front_moved(self.group(id), wanted, cells, report);
            }
            placed.push((id, found));
        }
        placed
    }

    fn ranks_as_written(&self, id: GroupId) -> Result<Ranks, Problem> {
        let group = self.group(id);
        let field = self.field.grid.whole();
        let (corner, place) = group.keys.at.as_ref().expect("only groups with `at` are placed as written");
        if !field.contains(*corner) {
            let cause = format!("group `{}` starts at [{}, {}], off the field", group.name, corner.x, corner.y);
            let fix = format!("x runs from 0 to {} and y from 0 to {}", field.east, field.north);
            return Err(place.problem(cause).fix(fix));
        }
        let front = group.keys.front.map_or(self.field.grid.width - corner.x, |front| front as i32);
        Ok(Ranks { corner: *corner, front, spacing: 1, backward: -self.sides[id.side].edge.forward() })
    }

    fn place_by_role(&mut self, side: usize, unplaced: &[usize]) -> Deployed {
        let ids = unplaced.iter().map(|&group| GroupId { side, group });
        let too_wide = |id| self.check_front(self.group(id)).err().map(|problem| (id, Err(problem)));
        let errors: Deployed = ids.filter_map(too_wide).collect();
        if !errors.is_empty() {
            return errors;
        }
        let layout = by_role::lay_out(&self.sides[side], &roles(self.sides, side), unplaced, self.field);
        let wishes: Vec<_> = layout.into_iter().map(|(group, ranks)| (GroupId { side, group }, ranks)).collect();
        self.place_making_room(&wishes)
    }

    /// Deploys a side that is not concerted. From its own edge forward stand shooters, the rest, and siege towers;
    /// within each, the first written is foremost.
    fn place_in_order(&mut self, side: usize, mut unplaced: Vec<usize>) -> Deployed {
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
        let group = self.group(id);
        let grid = self.field.grid;
        self.check_front(group)?;
        let (front, ranks) = self.shape_near_edge(group);
        let ranks_at = |front_depth: i32| {
            let y = if edge == Edge::South { front_depth } else { grid.length - 1 - front_depth };
            Ranks { corner: Position { x: (grid.width - front) / 2, y }, front, spacing: 1, backward: -edge.forward() }
        };
        let cells_at = |front_depth| footprint(ranks_at(front_depth), group).map(move |at| grid.cell(at));
        let front_depth = (*depth + ranks - 1..grid.length)
            .find(|&front_depth| cells_at(front_depth).all(|cell| self.is_free(cell)))
            .ok_or_else(|| no_room(group))?;
        *depth = front_depth + 1;
        cells_at(front_depth).for_each(|cell| self.taken.insert(cell));
        Ok(GroupRanks::Ranks(ranks_at(front_depth)))
    }

    /// The front and the number of ranks of a group that has no `at`.
    fn shape_near_edge(&self, group: &Group) -> (i32, i32) {
        let open_width = self.field.open.columns().count() as u32;
        let front = group.keys.front.unwrap_or(open_width).min(group.size.most()).max(1);
        (front as i32, group.size.most().div_ceil(front) as i32)
    }
}
