//! The ground on which a side may be deployed, where walls or water cut the field into parts.

use crate::rules::dma::field::Field;
use crate::rules::dma::space::board::Board;
use crate::rules::dma::space::grid::{Cell, Rect};
use crate::scenario::sides::Edge;

/// The largest part of a side's half of the field from which a unit can walk into the other half; failing any, the
/// largest part of all. It holds every cell that can be walked to from there.
pub(super) fn mainland(field: &Field, edge: Edge) -> Board {
    let Field { grid, open, .. } = *field;
    if field.walls().is_none() {
        return Board::of(grid, open);
    }
    let half = match edge {
        Edge::South => Rect { north: (grid.length - 1) / 2, ..open },
        Edge::North => Rect { south: grid.length / 2, ..open },
    };
    let mut seen = Board::new(grid);
    let mut best = (Default::default(), Vec::new());
    for start in half.positions().map(|at| grid.cell(at)).filter(|&cell| !field.is_water(cell)) {
        let part = flood(field, start, &mut seen);
        let own = part.iter().filter(|&&cell| half.contains(grid.position(cell))).count();
        // A wall that runs the length of the field leads into the other half too, but holds no army.
        let rank = (own < part.len() && own >= open.columns().count(), own);
        if rank > best.0 {
            best = (rank, part);
        }
    }
    let mut board = Board::new(grid);
    best.1.into_iter().for_each(|cell| board.insert(cell));
    board
}

/// The cells that can be walked to from `start`, and have not been `seen` before.
fn flood(field: &Field, start: Cell, seen: &mut Board) -> Vec<Cell> {
    let mut cells = Vec::from_iter((!seen.contains(start)).then_some(start));
    seen.insert(start);
    let mut explored = 0;
    while let Some(&cell) = cells.get(explored) {
        for way in field.links(cell) & !seen.around(cell) {
            seen.insert(field.grid.step(cell, way));
            cells.push(field.grid.step(cell, way));
        }
        explored += 1;
    }
    cells
}
