//! Making room: a unit whose cell is taken or unfit stands on the nearest that is free.

use crate::engine::ground::Position;
use crate::rules::dma::field::Field;
use crate::rules::dma::space::board::Board;
use crate::rules::dma::space::grid::Cell;

/// Some units, the cells that they want, and those that they have got so far.
pub(super) struct Claim {
    /// The foremost first.
    wanted: Vec<Position>,
    /// 1 or -1: the way along y from one rank to the next behind it.
    backward: i32,
    pub cells: Vec<Position>,
}

impl Claim {
    pub fn new(wanted: Vec<Position>, backward: i32) -> Self {
        Self { cells: Vec::with_capacity(wanted.len()), wanted, backward }
    }

    pub fn is_met(&self) -> bool {
        self.cells.len() == self.wanted.len()
    }

    /// How many ranks `at` is behind the front.
    fn rank_of(&self, at: Position) -> i32 {
        (at.y - self.wanted[0].y) * self.backward
    }
}

/// The field while units are being put on it.
pub(super) struct Room<'a> {
    pub field: &'a Field,
    pub taken: &'a mut Board,
    /// The cells from which the fight can be reached. `None` where the scenario says where to stand.
    pub mainland: Option<&'a Board>,
}

impl Room<'_> {
    /// Every claim gets its first rank before any gets its second, so a growing group leaves others their ground.
    pub fn settle(&mut self, claims: &mut [Claim]) {
        let mut requests = Vec::with_capacity(claims.iter().map(|claim| claim.wanted.len()).sum());
        for (number, claim) in claims.iter().enumerate() {
            requests.extend(claim.wanted.iter().map(|&at| (claim.rank_of(at), number, at)));
        }
        requests.sort_by_key(|&(rank, ..)| rank);
        for (_, number, at) in requests {
            let is_fit = |cell| !self.field.open.contains(at) || self.is_mainland(cell);
            let cell = self.field.grid.whole().contains(at).then(|| self.field.grid.cell(at));
            if cell.is_some_and(|cell| self.is_free(cell) && is_fit(cell)) {
                self.give(at, &mut claims[number]);
            }
        }
        for claim in claims {
            // A unit goes ahead of its front rank, or off the mainland, only if it must.
            for (may_go_forward, may_be_stranded) in [(false, false), (true, false), (true, true)] {
                if !claim.is_met() {
                    self.spill(claim, may_go_forward, may_be_stranded);
                }
            }
        }
    }

    /// Finds cells for the rest of a claim, outward from those that it wanted. A group that the scenario has placed
    /// spreads only over ground that it could walk.
    fn spill(&mut self, claim: &mut Claim, may_go_forward: bool, may_be_stranded: bool) {
        let Field { grid, open, .. } = *self.field;
        let on_field =
            |at: &Position| Position { x: at.x.clamp(open.west, open.east), y: at.y.clamp(open.south, open.north) };
        let mut ring: Vec<_> = claim.wanted.iter().map(|at| grid.cell(on_field(at))).collect();
        let mut seen = Board::new(grid);
        ring.retain(|&cell| try_visit(&mut seen, cell));
        let front_rank = || claim.wanted.iter().filter(|&&at| claim.rank_of(at) == 0).map(|at| at.x);
        let doubled_centre = front_rank().min().unwrap_or(0) + front_rank().max().unwrap_or(0);
        while !ring.is_empty() && !claim.is_met() {
            ring.sort_by_key(|&cell| {
                let at = grid.position(cell);
                (claim.rank_of(at).abs(), (2 * at.x - doubled_centre).abs(), at.x, -claim.rank_of(at))
            });
            for &cell in &ring {
                if !claim.is_met() && self.is_free(cell) && (may_be_stranded || self.is_mainland(cell)) {
                    self.give(grid.position(cell), claim);
                }
            }
            let ways = |cell: Cell| match self.mainland.is_some() || self.field.is_water(cell) {
                true => self.field.neighbours(cell),
                false => self.field.links(cell),
            };
            let next = ring.iter().flat_map(|&cell| ways(cell).map(move |way| grid.step(cell, way)));
            let is_allowed = |cell: &Cell| may_go_forward || claim.rank_of(grid.position(*cell)) >= 0;
            ring = next.filter(is_allowed).filter(|&cell| try_visit(&mut seen, cell)).collect();
        }
    }

    fn is_free(&self, cell: Cell) -> bool {
        !self.taken.contains(cell) && !self.field.is_water(cell)
    }

    fn is_mainland(&self, cell: Cell) -> bool {
        self.mainland.is_none_or(|mainland| mainland.contains(cell))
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
