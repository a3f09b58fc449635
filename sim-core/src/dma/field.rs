//! The ground: heights, walls, and what siege towers make of them.

use super::constants::{Constants, Terrain};
use super::setup::keys::FieldKeys;
use super::space::board::Board;
use super::space::grid::{Cell, Grid, Rect, Way, Ways};
use super::space::wave::Exits;
use crate::ground::{Ground, Position, Surface, Tile};

/// One cell of the field.
#[derive(Clone, Copy, Debug, Default)]
struct Spot {
    height: i16,
    /// The ways to adjacent cells.
    links: Ways,
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub grid: Grid,
    /// The cells that take part: all of them, except on a wide pass.
    pub open: Rect,
    /// Holds every cell that has a wall beside it.
    pub walled: Rect,
    max_climb: i32,
    spots: Vec<Spot>,
    /// The links again, word by word, for waves.
    exits: Vec<Exits>,
    ramps: Board,
    bridges: Board,
}

impl Field {
    pub fn new(keys: &FieldKeys, constants: &Constants) -> Self {
        let grid = Grid::new(keys.width, keys.length);
        // Rulebook: a battle in swamp is fought at height -1.
        let base = if keys.terrain == Terrain::Swamp { constants.swamp_height } else { 0 };
        let mut spots = vec![Spot { height: base as i16, links: Ways::NONE }; grid.cells()];
        for patch in &keys.relief {
            for y in patch.area.rows() {
                let [first, last] = [patch.area.west, patch.area.east].map(|x| grid.cell(Position { x, y }).index());
                spots[first..=last].fill(Spot { height: patch.height as i16, links: Ways::NONE });
            }
        }
        let mut field = Self {
            grid,
            open: open_cells(keys, constants),
            walled: Rect::EMPTY,
            max_climb: constants.max_climb,
            spots,
            exits: vec![[0; 9]; grid.words()],
            ramps: Board::new(grid),
            bridges: Board::new(grid),
        };
        field.link(field.open);
        field
    }

    #[inline]
    pub fn height(&self, cell: Cell) -> i32 {
        self.spots[cell.index()].height.into()
    }

    /// The ways to the cells that are adjacent to this one.
    #[inline]
    pub fn links(&self, cell: Cell) -> Ways {
        self.spots[cell.index()].links
    }

    /// The ways that stay on the field, walls or no walls.
    pub fn neighbours(&self, cell: Cell) -> Ways {
        let at = self.grid.position(cell);
        if self.open.grown(-1).contains(at) {
            return Ways::ALL;
        }
        Ways::ALL.keeping(|way| self.open.contains(Position { x: at.x + way.dx(), y: at.y + way.dy() }))
    }

    /// What a wave must heed, if there are any walls.
    #[inline]
    pub fn walls(&self) -> Option<&[Exits]> {
        (self.walled.west <= self.walled.east).then_some(&self.exits)
    }

    pub fn build_bridge(&mut self, cell: Cell, height: i32) {
        self.spots[cell.index()].height = height as i16;
        self.bridges.insert(cell);
        self.link(Rect::at(self.grid.position(cell)).grown(1));
    }

    pub fn build_ramp_end(&mut self, cell: Cell) {
        self.ramps.insert(cell);
        self.link(Rect::at(self.grid.position(cell)).grown(1));
    }

    pub fn tile(&self, cell: Cell) -> Tile {
        let surface = match () {
            () if !self.open.contains(self.grid.position(cell)) => Surface::Outside,
            () if self.ramps.contains(cell) => Surface::Ramp,
            () if self.bridges.contains(cell) => Surface::Bridge,
            () => Surface::Open,
        };
        Tile { height: self.height(cell), surface }
    }

    pub fn ground(&self) -> Ground {
        let grid = self.grid;
        let tiles = grid.whole().positions().map(|at| self.tile(grid.cell(at))).collect();
        Ground { width: grid.width as usize, length: grid.length as usize, tile_size: 1, tiles }
    }

    fn link(&mut self, area: Rect) {
        for at in area.within(self.open).positions() {
            let cell = self.grid.cell(at);
            let neighbours = self.neighbours(cell);
            let links = neighbours.keeping(|way| self.is_adjacent(cell, way));
            self.spots[cell.index()].links = links;
            for way in Ways::ALL {
                let exits = &mut self.exits[cell.word()][way.index()];
                *exits = if links.contains(way) { *exits | cell.bit() } else { *exits & !cell.bit() };
            }
            if links != neighbours {
                self.walled = self.walled.union(Rect::at(at));
            }
        }
    }

    /// House: cells across a wall, or diagonally between two wall cells, are not
    /// adjacent; but either end of a ramp joins all its neighbours.
    fn is_adjacent(&self, from: Cell, way: Way) -> bool {
        let to = self.grid.step(from, way);
        let is_wall = |a: Cell, b: Cell| (self.height(a) - self.height(b)).abs() > self.max_climb;
        let is_barred = |corner: Cell| is_wall(from, corner) || is_wall(corner, to);
        // For a straight step the two corners are its own ends.
        let corners = [Cell(from.0.wrapping_add_signed(way.dx())), Cell(to.0.wrapping_add_signed(-way.dx()))];
        !(is_wall(from, to) || corners.into_iter().all(is_barred))
            || self.ramps.contains(from)
            || self.ramps.contains(to)
    }
}

/// Rulebook: on a pass the field is at most 31 cells wide. Reading: the middle ones, rounding west.
fn open_cells(keys: &FieldKeys, constants: &Constants) -> Rect {
    let width = if keys.terrain == Terrain::Pass { keys.width.min(constants.pass_width) } else { keys.width };
    let west = (keys.width - width) / 2;
    Rect { west, east: west + width - 1, south: 0, north: keys.length - 1 }
}
