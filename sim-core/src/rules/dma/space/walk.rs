//! The cells that lie within a few steps of one cell.

use super::grid::{Cell, Grid, Ways};

/// A breadth-first search whose lists are kept from one use to the next.
pub(crate) struct Walk {
    grid: Grid,
    /// For each cell of a square round the start, whether the one west of it, itself and the one east of it are listed.
    trios: Vec<u8>,
    /// For each listed cell, its index in `trios`.
    spots: Vec<usize>,
}

impl Walk {
    pub fn new(grid: Grid) -> Self {
        Self { grid, trios: Vec::new(), spots: Vec::new() }
    }

    /// Fills `cells` with those within `steps` of `start`, nearest first. `onward` gives the ways out of a cell.
    #[inline]
    pub fn take(&mut self, start: Cell, steps: i32, onward: impl Fn(Cell) -> Ways, cells: &mut Vec<Cell>) {
        let across = 2 * steps as usize + 3;
        cells.clear();
        cells.push(start);
        self.spots.clear();
        self.trios.clear();
        self.trios.resize(across * across, 0);
        self.mark(across * across / 2);
        let mut ring = 0..1;
        for _ in 0..steps {
            for index in ring.clone() {
                let (from, spot) = (cells[index], self.spots[index]);
                let trio = |spot: usize| u32::from(self.trios[spot]);
                let listed = Ways::of_block(trio(spot - across) + (trio(spot) << 3) + (trio(spot + across) << 6));
                for way in onward(from) & !listed {
                    cells.push(self.grid.step(from, way));
                    self.mark(spot.wrapping_add_signed(way.dy() as isize * across as isize + way.dx() as isize));
                }
            }
            ring = ring.end..cells.len();
        }
    }

    #[inline(always)]
    fn mark(&mut self, spot: usize) {
        self.spots.push(spot);
        self.trios[spot + 1] |= 1;
        self.trios[spot] |= 2;
        self.trios[spot - 1] |= 4;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::ground::Position;

    #[test]
    fn a_walk_lists_each_cell_once_and_heeds_the_ways_out() {
        let grid = Grid::new(20, 20);
        let (mut walk, mut cells, start) = (Walk::new(grid), Vec::new(), grid.cell(Position { x: 10, y: 10 }));
        for (ways, steps, count) in [(Ways::ALL, 4, 9 * 9), (Ways::STRAIGHT, 3, 1 + 4 + 8 + 12), (Ways::NONE, 2, 1)] {
            walk.take(start, steps, |_| ways, &mut cells);
            assert_eq!(cells.len(), count);
            cells.sort_by_key(|cell| cell.0);
            assert!(cells.windows(2).all(|pair| pair[0] != pair[1]));
        }
    }
}
