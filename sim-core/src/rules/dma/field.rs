//! The ground: heights, walls, and what siege towers make of them.

use std::sync::Arc;

use super::constants::{Constants, Terrain};
use super::setup::keys::FieldKeys;
use super::space::grid::{Cell, Grid, Rect, Way, Ways};
use super::space::wave::Exits;
use crate::engine::ground::{Ground, Position, Surface, Tile};

/// One cell of the field.
#[derive(Clone, Copy, Debug)]
struct Spot {
    height: i16,
    /// The ways to adjacent cells.
    links: Ways,
    surface: Surface,
}

impl Spot {
    fn at_height(height: i32) -> Self {
        Self { height: height as i16, links: Ways::NONE, surface: Surface::Open }
    }
}

/// A clone shares its cells until a siege tower changes them.
#[derive(Clone, Debug)]
pub(super) struct Field {
    pub grid: Grid,
    /// The cells that take part: all of them, except on a wide pass.
    pub open: Rect,
    /// Holds every cell that has a wall beside it.
    pub walled: Rect,
    max_climb: i32,
    spots: Arc<[Spot]>,
    /// The links again, word by word, for waves.
    exits: Arc<[Exits]>,
}

impl Field {
    pub fn new(keys: &FieldKeys, constants: &Constants) -> Self {
        let grid = Grid::new(keys.width, keys.length);
        let base = keys.base_height(constants);
        let mut spots = vec![Spot::at_height(base); grid.cells()];
        for patch in &keys.relief {
            for y in patch.area.rows() {
                let [first, last] = [patch.area.west, patch.area.east].map(|x| grid.cell(Position { x, y }).index());
                spots[first..=last].fill(Spot::at_height(patch.height));
            }
        }
        let mut field = Self {
            grid,
            open: open_cells(keys, constants),
            walled: Rect::EMPTY,
            max_climb: constants.max_climb,
            spots: spots.into(),
            exits: vec![Exits::default(); grid.words()].into(),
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

    pub fn is_ramp(&self, cell: Cell) -> bool {
        self.spots[cell.index()].surface == Surface::Ramp
    }

    /// The ways that stay on the field, walls or no walls.
    pub fn neighbours(&self, cell: Cell) -> Ways {
        let at = self.grid.position(cell);
        if self.open.grown(-1).contains(at) {
            return Ways::ALL;
        }
        Ways::ALL.keeping(|way| self.open.contains(Position { x: at.x + way.dx(), y: at.y + way.dy() }))
    }

    /// What a wave must keep to, if there are any walls.
    #[inline]
    pub fn walls(&self) -> Option<&[Exits]> {
        (self.walled.west <= self.walled.east).then_some(&self.exits)
    }

    /// Makes a bridge of a cell, or either end of a ramp.
    pub fn reshape(&mut self, cell: Cell, Tile { height, surface }: Tile) {
        Arc::make_mut(&mut self.spots)[cell.index()] = Spot { surface, ..Spot::at_height(height) };
        self.link(Rect::at(self.grid.position(cell)).grown(1));
    }

    pub fn ground(&self) -> Ground {
        let grid = self.grid;
        let tile = |at| {
            let Spot { height, surface, .. } = self.spots[grid.cell(at).index()];
            Tile { height: height.into(), surface: if self.open.contains(at) { surface } else { Surface::Outside } }
        };
        let tiles = grid.whole().positions().map(tile).collect();
        Ground { width: grid.width as usize, length: grid.length as usize, tile_size: 1, measure: 1, tiles }
    }

    fn link(&mut self, area: Rect) {
        let grid = self.grid;
        let area = area.within(self.open);
        let mut all_links = Vec::new();
        for at in area.positions() {
            let neighbours = self.neighbours(grid.cell(at));
            let links = neighbours.keeping(|way| self.is_adjacent(grid.cell(at), way));
            all_links.push(links);
            if links != neighbours {
                self.walled = self.walled.union(Rect::at(at));
            }
        }
        let spots = Arc::make_mut(&mut self.spots);
        let exits = Arc::make_mut(&mut self.exits);
        for (cell, links) in area.positions().map(|at| grid.cell(at)).zip(all_links) {
            spots[cell.index()].links = links;
            for way in Ways::ALL {
                let cells = &mut exits[cell.word()][way.index()];
                *cells = if links.contains(way) { *cells | cell.bit() } else { *cells & !cell.bit() };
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
        !(is_wall(from, to) || corners.into_iter().all(is_barred)) || self.is_ramp(from) || self.is_ramp(to)
    }
}

/// Rulebook: on a pass the field is at most 31 cells wide. Reading: the middle ones, rounding west.
fn open_cells(keys: &FieldKeys, constants: &Constants) -> Rect {
    let width = if keys.terrain == Terrain::Pass { keys.width.min(constants.pass_width) } else { keys.width };
    let west = (keys.width - width) / 2;
    Rect { west, east: west + width - 1, south: 0, north: keys.length - 1 }
}
