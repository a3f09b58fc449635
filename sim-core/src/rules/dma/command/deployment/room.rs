//! Making room: a unit whose cell is taken, in the water or off the field stands on the nearest that is free.

use super::{Deployed, GroupRanks, Occupancy};
use crate::document::problem::Problem;
use crate::engine::ground::Position;
use crate::rules::dma::space::board::Board;
use crate::rules::dma::space::grid::Cell;
use crate::scenario::plan::GroupId;
use crate::scenario::ranks::Ranks;

/// A group with the cells that it has got so far.
struct Claim {
    id: GroupId,
    wanted: Ranks,
    count: u32,
    cells: Vec<Position>,
}

impl Occupancy<'_> {
    /// Every group takes its first rank before any takes its second, so a growing group leaves others their ground.
    pub(super) fn place_making_room(&mut self, wishes: &[(GroupId, Ranks)]) -> Deployed {
        let claim = |&(id, wanted)| Claim { id, wanted, count: self.group(id).size.most(), cells: Vec::new() };
        let mut claims: Vec<_> = wishes.iter().map(claim).collect();
        let mut requests = Vec::new();
        for (number, claim) in claims.iter().enumerate() {
            let places = claim.wanted.positions(claim.count).enumerate();
            requests.extend(places.map(|(index, at)| (index as i32 / claim.wanted.front, number, at)));
        }
        requests.sort_by_key(|&(rank, ..)| rank);
        for (_, number, at) in requests {
            if self.field.grid.whole().contains(at) && self.is_free(self.field.grid.cell(at)) {
                self.give(at, &mut claims[number]);
            }
        }
        claims.into_iter().map(|claim| (claim.id, self.complete(claim))).collect()
    }

    fn complete(&mut self, mut claim: Claim) -> Result<GroupRanks, Problem> {
        if claim.cells.len() < claim.count as usize {
            self.spill(&mut claim);
        }
        if claim.cells.len() < claim.count as usize {
            return Err(super::no_room(self.group(claim.id)));
        }
        Ok(GroupRanks::Cells(claim.cells))
    }

    /// Finds cells for the rest of a group, outward from those that it wanted and over ground that it could walk. It
    /// goes ahead of its front rank only if it must.
    fn spill(&mut self, claim: &mut Claim) {
        for may_go_forward in [false, true] {
            let grid = self.field.grid;
            let open = self.field.open;
            let Ranks { corner, front, backward, .. } = claim.wanted;
            let on_field =
                |at: Position| Position { x: at.x.clamp(open.west, open.east), y: at.y.clamp(open.south, open.north) };
            let mut ring: Vec<_> = claim.wanted.positions(claim.count).map(|at| grid.cell(on_field(at))).collect();
            let mut seen = Board::new(grid);
            ring.retain(|&cell| try_visit(&mut seen, cell));
            while !ring.is_empty() && claim.cells.len() < claim.count as usize {
                let off_centre = |at: Position| (2 * (at.x - corner.x) + 1 - front).abs();
                ring.sort_by_key(|&cell| {
                    let at = grid.position(cell);
                    ((at.y - corner.y).abs(), off_centre(at), at.x, (corner.y - at.y) * backward)
                });
                for &cell in &ring {
                    if claim.cells.len() < claim.count as usize && self.is_free(cell) {
                        self.give(grid.position(cell), claim);
                    }
                }
                let ways = |cell: Cell| {
                    if self.field.is_water(cell) { self.field.neighbours(cell) } else { self.field.links(cell) }
                };
                let next = ring.iter().flat_map(|&cell| ways(cell).map(move |way| grid.step(cell, way)));
                let is_allowed = |cell: &Cell| may_go_forward || (grid.position(*cell).y - corner.y) * backward >= 0;
                ring = next.filter(is_allowed).filter(|&cell| try_visit(&mut seen, cell)).collect();
            }
        }
    }

    fn give(&mut self, at: Position, claim: &mut Claim) {
        self.taken.insert(self.field.grid.cell(at));
        claim.cells.push(at);
    }
}

/// Marks a cell as seen, unless it has been already.
fn try_visit(seen: &mut Board, cell: Cell) -> bool {
    let is_new = !seen.contains(cell);
    seen.insert(cell);
    is_new
}
