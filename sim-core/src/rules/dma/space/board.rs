//! A set of cells, one bit each.

use super::grid::{Cell, Grid, Rect, Ways, distance};
use crate::engine::ground::Position;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    grid: Grid,
    words: Vec<u64>,
    /// Every word outside these is empty, which spares searches the empty rows.
    first_word: usize,
    last_word: usize,
}

impl Board {
    pub fn new(grid: Grid) -> Self {
        Self { grid, words: vec![0; grid.words()], first_word: grid.words(), last_word: 0 }
    }

    pub fn of(grid: Grid, rect: Rect) -> Self {
        let mut board = Self::new(grid);
        board.insert_all(rect);
        board
    }

    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.words[index]
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.words[cell.word()] & cell.bit() != 0
    }

    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        self.insert_bits(cell.word(), cell.bit());
    }

    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        self.words[cell.word()] &= !cell.bit();
    }

    /// Removes the cell `from`, and inserts the cell `to`.
    #[inline(always)]
    pub fn shift(&mut self, from: Cell, to: Cell) {
        let words = &mut self.words[..];
        words[from.word()] &= !from.bit();
        words[to.word()] |= to.bit();
        if !(self.first_word..=self.last_word).contains(&to.word()) {
            self.insert(to);
        }
    }

    pub fn insert_all(&mut self, rect: Rect) {
        let rect = rect.within(self.grid.whole());
        for column in word_columns(rect) {
            let mask = rect.mask(column);
            word_rows(self.grid, rect, column).for_each(|index| self.insert_bits(index, mask));
        }
    }

    /// Notes which of the outer rows are now empty, so that later searches skip them.
    pub fn tighten(&mut self) {
        while self.first_word <= self.last_word && self.words[self.first_word] == 0 {
            self.first_word += 1;
        }
        while self.first_word < self.last_word && self.words[self.last_word] == 0 {
            self.last_word -= 1;
        }
    }

    /// The neighbours of `cell` that are in the set.
    #[inline(always)]
    pub fn around(&self, cell: Cell) -> Ways {
        self.grid.around(cell, &self.words, |&bits| bits)
    }

    /// Calls `visit` for each of the set's cells that lies in `rect`.
    #[inline]
    pub fn for_each_in(&self, rect: Rect, mut visit: impl FnMut(Cell)) {
        let rect = self.clip(rect);
        for column in word_columns(rect) {
            let mask = rect.mask(column);
            for index in word_rows(self.grid, rect, column) {
                let mut bits = self.words[index] & mask;
                while bits != 0 {
                    visit(Cell(index as u32 * 64 + bits.trailing_zeros()));
                    bits &= bits - 1;
                }
            }
        }
    }

    /// Whether any of the set's cells that lie in `rect` is wanted.
    #[inline]
    pub fn has_any_in(&self, rect: Rect, is_wanted: impl Fn(Cell) -> bool) -> bool {
        let mut is_found = false;
        self.for_each_in(rect, |cell| is_found = is_found || is_wanted(cell));
        is_found
    }

    pub fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.for_each_in(self.grid.whole(), |cell| cells.push(cell));
        cells
    }

    pub fn has_any_within(&self, range: i32, centre: Position) -> bool {
        self.meets(Rect::at(centre).grown(range))
    }

    /// Whether any of the set lies in `rect`.
    #[inline]
    pub fn meets(&self, rect: Rect) -> bool {
        let rect = self.clip(rect);
        word_columns(rect).any(|column| self.union_of_rows(rect, column) & rect.mask(column) != 0)
    }

    /// Fills `found` with the set's cells nearest to `centre`, no farther than `range`.
    fn find_nearest(&self, centre: Position, range: i32, found: &mut Vec<Cell>) {
        found.clear();
        if let Some(nearest) = self.distance_from(centre, range) {
            self.for_each_in(Rect::at(centre).grown(nearest), |cell| found.push(cell));
        }
    }

    /// Fills `found` with the cells nearest to `centre`, no farther than `range`, of those that `allow` lets through.
    pub fn find_nearest_where(
        &self,
        centre: Position,
        range: i32,
        allow: impl Fn(Cell) -> bool,
        found: &mut Vec<Cell>,
    ) {
        let away = |cell: &Cell| distance(centre, self.grid.position(*cell));
        self.find_nearest(centre, range, found);
        let Some(too_near) = found.first().map(away) else { return };
        found.retain(|&cell| allow(cell));
        if !found.is_empty() {
            return;
        }
        let mut nearest = range;
        self.for_each_in(Rect::at(centre).grown(range), |cell| {
            if (too_near + 1..=nearest).contains(&away(&cell)) && allow(cell) {
                nearest = away(&cell);
                found.push(cell);
            }
        });
        found.retain(|cell| away(cell) == nearest);
    }

    /// A rectangle that holds the set; the smallest, just after [`Self::tighten`].
    pub fn bounds(&self) -> Rect {
        let rows = self.clip(self.grid.whole());
        word_columns(rows).fold(Rect::EMPTY, |bounds, column| match self.union_of_rows(rows, column) {
            0 => bounds,
            bits => {
                let [west, east] =
                    [bits.trailing_zeros(), bits.ilog2()].map(|bit| (column as u32 * 64 + bit) as i32 - 1);
                bounds.union(Rect { west, east, ..rows })
            }
        })
    }

    /// The distance from `centre` to the set's nearest cell, if that is within `range`. A square is grown round the
    /// centre, with its rows gathered into one word, until it holds a cell.
    fn distance_from(&self, centre: Position, range: i32) -> Option<i32> {
        let grid = self.grid;
        let square = self.clip(Rect::at(centre).grown(range));
        let first_dy = (square.south - centre.y).max(centre.y - square.north).max(0);
        let mut nearest = range + 1;
        for column in word_columns(square) {
            // The border rows are empty, so rows off the field may be read as those.
            let row = |y: i32| self.words[(y.clamp(-1, grid.length) + 1) as usize * grid.row_words() + column];
            let (mut gathered, mut columns) = (0, 0);
            for radius in first_dy..nearest {
                gathered |= row(centre.y - radius) | row(centre.y + radius);
                columns = if columns == 0 {
                    Rect::at(centre).grown(radius).mask(column)
                } else {
                    columns << 1 | columns | columns >> 1
                };
                if gathered & columns != 0 {
                    nearest = radius;
                    break;
                }
            }
        }
        (nearest <= range).then_some(nearest)
    }

    #[inline]
    fn insert_bits(&mut self, index: usize, bits: u64) {
        self.words[index] |= bits;
        (self.first_word, self.last_word) = (self.first_word.min(index), self.last_word.max(index));
    }

    /// The part of `rect` that may hold some of the set.
    #[inline]
    fn clip(&self, rect: Rect) -> Rect {
        let [south, north] =
            [self.first_word, self.last_word].map(|index| self.grid.position(Cell(index as u32 * 64)).y);
        rect.within(Rect { south, north, ..self.grid.whole() })
    }

    #[inline]
    fn union_of_rows(&self, rect: Rect, column: usize) -> u64 {
        word_rows(self.grid, rect, column).fold(0, |bits, index| bits | self.words[index])
    }
}

/// Which of a row's words `rect` touches. `rect` must lie on the field.
#[inline]
fn word_columns(rect: Rect) -> std::ops::Range<usize> {
    if rect.south > rect.north { 0..0 } else { (rect.west + 1) as usize / 64..(rect.east + 1) as usize / 64 + 1 }
}

#[inline]
fn word_rows(grid: Grid, rect: Rect, column: usize) -> impl Iterator<Item = usize> {
    (rect.south + 1..rect.north + 2).map(move |row| row as usize * grid.row_words() + column)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(super::super::seeded_cases())]

        #[test]
        fn searches_agree_with_looking_at_every_cell(
            spots in prop::collection::vec((0..200, 0..12), 0..30),
            (x, y) in (0..200, 0..12),
            range in 0..150,
        ) {
            let grid = Grid::new(200, 12);
            let centre = Position { x, y };
            let spots: Vec<_> = spots.into_iter().map(|(x, y)| Position { x, y }).collect();
            let mut board = Board::new(grid);
            let corners = [(0, 0), (199, 11)].map(|(x, y)| grid.cell(Position { x, y }));
            corners.into_iter().for_each(|corner| board.insert(corner));
            corners.into_iter().for_each(|corner| board.remove(corner));
            spots.iter().for_each(|&spot| board.insert(grid.cell(spot)));
            board.tighten();

            let nearest = spots.iter().map(|&spot| distance(centre, spot)).min().filter(|&least| least <= range);
            let is_nearest = |spot: &Position| spots.contains(spot) && Some(distance(centre, *spot)) == nearest;
            let expected: Vec<_> = grid.whole().positions().filter(is_nearest).map(|spot| grid.cell(spot)).collect();
            let mut found = Vec::new();
            board.find_nearest(centre, range, &mut found);
            found.sort_by_key(|cell| cell.0);
            prop_assert_eq!(found, expected);
            prop_assert_eq!(board.has_any_within(range, centre), nearest.is_some());

            let bounds = spots.iter().fold(Rect::EMPTY, |bounds, &spot| bounds.union(Rect::at(spot)));
            prop_assert_eq!(board.bounds(), bounds);
        }
    }
}
