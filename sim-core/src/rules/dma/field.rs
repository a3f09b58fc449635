//! The ground: heights, walls, mud and its other kinds, and what siege towers make of them.

use std::ops::Range;
use std::sync::Arc;

use super::constants::{Constants, Terrain};
use super::keys::stats::Stats;
use super::keys::{FieldKeys, ReliefPatch};
use super::rating::{POINT, Rating, rating, whole_if_both};
use super::space::grid::{Cell, Grid, Rect, Way, Ways};
use super::space::wave::Exits;
use crate::document::exact::Exact;
use crate::engine::ground::{Ground, Position, Surface, Tile};

/// One cell of the field.
#[derive(Clone, Copy, Debug)]
struct Spot {
    height: i16,
    /// The ways to adjacent cells.
    links: Ways,
    surface: Surface,
    /// A unit on it may be stuck.
    is_soft: bool,
}

impl Spot {
    fn new(height: i32, surface: Surface) -> Self {
        Self { height: height as i16, links: Ways::NONE, surface, is_soft: height < 0 }
    }
}

/// The cells of a battlefield. A clone shares them until a siege tower changes one.
#[derive(Clone, Debug)]
pub(super) struct Field {
    pub grid: Grid,
    /// The cells that take part: all of them, except on a wide pass.
    pub open: Rect,
    /// Holds every cell that has a wall or water beside it.
    pub walled: Rect,
    /// Holds every cell whose height may differ from a neighbour's.
    pub uneven: Rect,
    /// Holds every cell that is soft, wood, rough or stakes.
    pub bad: Rect,
    /// The rows that have any bad ground between them, from the south, each cut into runs of like going from the west.
    pub stretches: Arc<[Rect]>,
    /// Whether any cell is wood, rough or stakes.
    pub has_hindrances: bool,
    /// The greatest difference in height that there can be between two cells.
    pub levels: i32,
    max_climb: i32,
    spots: Arc<[Spot]>,
    /// The `mud` of each cell that is given any; empty if none is.
    mud: Arc<[Option<u32>]>,
    /// The cells' links, word by word, in the form that a wave reads.
    exits: Arc<[Exits]>,
}

/// House: wood, rough going and stakes slow or stop a move, and there is no charge into them or across them.
fn is_hindrance(surface: Surface) -> bool {
    matches!(surface, Surface::Forest | Surface::Rough | Surface::Stakes)
}

/// Rulebook: a unit is stuck with a chance of `defence × depth` in `defence × depth + speed × 10`.
pub(super) fn stuck_chance(stats: &Stats, depth: Rating, constants: &Constants) -> (u64, u64) {
    let pull = u64::from(stats.speed) * constants.stuck_speed_weight as u64 * POINT;
    let (drag, pull) = whole_if_both(stats.defence * depth / POINT, pull);
    (drag, drag + pull)
}

impl Field {
    pub fn new(keys: &FieldKeys, constants: &Constants) -> Self {
        let grid = Grid::new(keys.width, keys.length);
        let base_surface = keys.base_surface();
        let mut spots = vec![Spot::new(keys.base_height(constants), base_surface); grid.cells()];
        for patch in &keys.relief {
            for row in rows(grid, patch.area) {
                for spot in &mut spots[row] {
                    let height = patch.ground.height.unwrap_or(spot.height.into());
                    *spot = Spot::new(height, patch.ground.surface.unwrap_or(spot.surface));
                }
            }
        }
        let raised = keys.relief.iter().filter(|patch| patch.ground.height.is_some());
        let surfaces = keys.relief.iter().filter_map(|patch| patch.ground.surface);
        let heights = keys.relief.iter().filter_map(|patch| patch.ground.height);
        let heights =
            heights.chain([keys.base_height(constants)]).chain(keys.assault.then_some(constants.bridge_height));
        let mut field = Self {
            levels: heights.clone().max().unwrap_or(0) - heights.min().unwrap_or(0),
            grid,
            open: open_cells(keys, constants),
            walled: Rect::EMPTY,
            uneven: raised.fold(Rect::EMPTY, |all, patch| all.union(patch.area.grown(1))),
            bad: Rect::EMPTY,
            stretches: Arc::default(),
            has_hindrances: surfaces.chain([base_surface]).any(is_hindrance),
            max_climb: constants.max_climb,
            spots: spots.into(),
            mud: Arc::default(),
            exits: vec![Exits::default(); grid.words()].into(),
        };
        field.link(field.open);
        field.lay_mud(keys, |patch| patch.ground.mud);
        field
    }

    /// Lays the mud that each patch has by `depth_of`, in place of any that lay there, and finds the bad ground.
    pub fn lay_mud(&mut self, keys: &FieldKeys, depth_of: impl Fn(&ReliefPatch) -> Option<Exact>) {
        let mut mud = Vec::new();
        for (patch, depth) in keys.relief.iter().filter_map(|patch| Some((patch, rating(depth_of(patch)?) as u32))) {
            mud.resize(self.grid.cells(), None);
            for row in rows(self.grid, patch.area) {
                mud[row.clone()].fill(Some(depth));
                Arc::make_mut(&mut self.spots)[row].iter_mut().for_each(|spot| spot.is_soft = depth > 0);
            }
        }
        self.mud = mud.into();
        self.find_bad_ground();
    }

    fn find_bad_ground(&mut self) {
        self.bad = Rect::EMPTY;
        for (y, row) in self.open.rows().zip(rows(self.grid, self.open)) {
            let is_bad = |spot: &Spot| spot.is_soft || is_hindrance(spot.surface);
            let spots = &self.spots[row];
            if let Some(ends) = spots.iter().position(is_bad).zip(spots.iter().rposition(is_bad)) {
                let [west, east] = <[_; 2]>::from(ends).map(|index| self.open.west + index as i32);
                self.bad = self.bad.union(Rect { west, east, south: y, north: y });
            }
        }
        let going = |at: Position| (self.depth(self.grid.cell(at)), self.surface(self.grid.cell(at)));
        let mut stretches = Vec::<Rect>::new();
        let mut last = None;
        for at in (Rect { west: self.open.west, east: self.open.east, ..self.bad }).positions() {
            let is_new = last.replace((at.y, going(at))) != last;
            match stretches.last_mut().filter(|_| !is_new) {
                Some(stretch) => stretch.east = at.x,
                None => stretches.push(Rect::at(at)),
            }
        }
        self.stretches = stretches.into();
    }

    #[inline]
    pub fn height(&self, cell: Cell) -> i32 {
        self.spots[cell.index()].height.into()
    }

    #[inline]
    pub fn surface(&self, cell: Cell) -> Surface {
        self.spots[cell.index()].surface
    }

    #[inline]
    pub fn is_soft(&self, cell: Cell) -> bool {
        self.spots[cell.index()].is_soft
    }

    /// Rulebook: the stuck roll uses the depth below height 0. House: or the cell's `mud`, where that is given.
    pub fn depth(&self, cell: Cell) -> Rating {
        match self.mud.get(cell.index()).copied().flatten() {
            _ if !self.is_soft(cell) => 0,
            Some(mud) => mud.into(),
            None => u64::from(self.height(cell).unsigned_abs()) * POINT,
        }
    }

    #[inline]
    pub fn hinders(&self, cell: Cell) -> bool {
        is_hindrance(self.surface(cell))
    }

    pub fn is_slow(&self, cell: Cell) -> bool {
        matches!(self.surface(cell), Surface::Forest | Surface::Rough)
    }

    pub fn is_water(&self, cell: Cell) -> bool {
        self.surface(cell) == Surface::Water
    }

    /// The ways to the cells that are adjacent to this one.
    #[inline]
    pub fn links(&self, cell: Cell) -> Ways {
        self.spots[cell.index()].links
    }

    pub fn is_ramp(&self, cell: Cell) -> bool {
        self.surface(cell) == Surface::Ramp
    }

    /// The ways that stay on the field, walls or no walls.
    pub fn neighbours(&self, cell: Cell) -> Ways {
        let at = self.grid.position(cell);
        if self.open.grown(-1).contains(at) {
            return Ways::ALL;
        }
        Ways::ALL.keeping(|way| self.open.contains(Position { x: at.x + way.dx(), y: at.y + way.dy() }))
    }

    /// The exits that a wave must keep to. `None` on a field with no walls or water.
    #[inline]
    pub fn walls(&self) -> Option<&[Exits]> {
        (self.walled.west <= self.walled.east).then_some(&self.exits)
    }

    /// Makes a cell into a bridge, or into one end of a ramp.
    pub fn reshape(&mut self, cell: Cell, Tile { height, surface }: Tile) {
        Arc::make_mut(&mut self.spots)[cell.index()] = Spot::new(height, surface);
        self.uneven = self.uneven.union(self.grid.square(cell, 1));
        self.link(self.grid.square(cell, 1));
    }

    pub fn ground(&self) -> Ground {
        let grid = self.grid;
        let tile = |at| {
            let cell = grid.cell(at);
            let is_mud = self.is_soft(cell) && self.mud.get(cell.index()).is_some_and(Option::is_some);
            let surface = match self.surface(cell) {
                _ if !self.open.contains(at) => Surface::Outside,
                Surface::Open if is_mud => Surface::Mud,
                surface => surface,
            };
            Tile { height: self.height(cell), surface }
        };
        let tiles = grid.whole().positions().map(tile).collect();
        Ground { width: grid.width as usize, length: grid.length as usize, tile_size: 1, measure: 1, tiles }
    }

    /// Works out afresh which cells of `area` are adjacent.
    fn link(&mut self, area: Rect) {
        let grid = self.grid;
        let area = area.within(self.open);
        let is_all_open = !self.may_have_walls(area.grown(1).within(self.open));
        let mut all_links = Vec::new();
        for at in area.positions() {
            let neighbours = self.neighbours(grid.cell(at));
            let links =
                if is_all_open { neighbours } else { neighbours.keeping(|way| self.is_adjacent(grid.cell(at), way)) };
            all_links.push(links);
            if links != neighbours {
                self.walled = self.walled.union(Rect::at(at));
            }
        }
        let spots = Arc::make_mut(&mut self.spots);
        let exits = Arc::make_mut(&mut self.exits);
        for (cell, links) in area.positions().map(|at| grid.cell(at)).zip(all_links) {
            spots[cell.index()].links = links;
            let exits = &mut exits[cell.word()];
            exits.iter_mut().for_each(|cells| *cells |= cell.bit());
            for way in Ways::ALL & !links {
                exits[way.index()] &= !cell.bit();
            }
        }
    }

    fn may_have_walls(&self, area: Rect) -> bool {
        let cells = || area.positions().map(|at| self.grid.cell(at));
        let heights = || cells().map(|cell| self.height(cell));
        heights().max() > heights().min().map(|lowest| lowest + self.max_climb)
            || cells().any(|cell| self.is_water(cell))
    }

    /// House: cells across a wall, or diagonally between two wall cells, are not
    /// adjacent; but either end of a ramp joins all its neighbours. Water is like a wall, and joins nothing.
    fn is_adjacent(&self, from: Cell, way: Way) -> bool {
        let to = self.grid.step(from, way);
        let is_wall = |a: Cell, b: Cell| (self.height(a) - self.height(b)).abs() > self.max_climb;
        if self.is_water(from) || self.is_water(to) {
            return false;
        }
        let is_barred = |corner: Cell| is_wall(from, corner) || is_wall(corner, to) || self.is_water(corner);
        // For a straight step the two corners are its own ends.
        let corners = [Cell(from.0.wrapping_add_signed(way.dx())), Cell(to.0.wrapping_add_signed(-way.dx()))];
        !(is_wall(from, to) || corners.into_iter().all(is_barred)) || self.is_ramp(from) || self.is_ramp(to)
    }
}

/// The indices of the cells in each row of `area`.
fn rows(grid: Grid, area: Rect) -> impl Iterator<Item = Range<usize>> {
    let index = move |x, y| grid.cell(Position { x, y }).index();
    area.rows().map(move |y| index(area.west, y)..index(area.east, y) + 1)
}

/// Rulebook: on a pass the field is at most 31 cells wide. Reading: the middle ones, rounding west.
fn open_cells(keys: &FieldKeys, constants: &Constants) -> Rect {
    let width = if keys.terrain == Terrain::Pass { keys.width.min(constants.pass_width) } else { keys.width };
    let west = (keys.width - width) / 2;
    Rect { west, east: west + width - 1, south: 0, north: keys.length - 1 }
}
