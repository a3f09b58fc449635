//! The cells that lie within a few steps of one cell.

use super::grid::{Cell, Grid, Ways};

/// A breadth-first search whose lists are kept from one use to the next.
pub(crate) struct Walk {
    grid: Grid,
    cells: Vec<Cell>,
    /// For each cell of a square round the start, whether the one west of it, itself and the one east of it are listed.
    trios: Vec<u8>,
    /// Where each of `cells` is in that square.
    spots: Vec<usize>,
}

impl Walk {
    pub fn new(grid: Grid) -> Self {
        Self { grid, cells: Vec::new(), trios: Vec::new(), spots: Vec::new() }
    }

    /// The cells within `steps` of `start`, nearest first, leaving each by the ways that `onward` allows.
    #[inline]
    pub fn take(&mut self, start: Cell, steps: i32, onward: impl Fn(Cell) -> Ways) -> &[Cell] {
        let across = 2 * steps as usize + 3;
        self.cells.clear();
        self.spots.clear();
        self.trios.clear();
        self.trios.resize(across * across, 0);
        self.list(start, across * across / 2);
        let mut ring = 0..1;
        for _ in 0..steps {
            for index in ring.clone() {
                let (from, spot) = (self.cells[index], self.spots[index]);
                let trio = |spot: usize| u32::from(self.trios[spot]);
                let listed = Ways::of_block(trio(spot - across) + (trio(spot) << 3) + (trio(spot + across) << 6));
                for way in onward(from) & !listed {
                    let offset = way.dy() as isize * across as isize + way.dx() as isize;
                    self.list(self.grid.step(from, way), spot.wrapping_add_signed(offset));
                }
            }
            ring = ring.end..self.cells.len();
        }
        &self.cells
    }

    /// What [`Self::take`] last found.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    #[inline(always)]
    fn list(&mut self, cell: Cell, spot: usize) {
        self.cells.push(cell);
        self.spots.push(spot);
        self.trios[spot + 1] |= 1;
        self.trios[spot] |= 2;
        self.trios[spot - 1] |= 4;
    }
}
