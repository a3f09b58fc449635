//! A set of cells, one bit each.

use super::grid::{Cell, Grid, Rect, Ways, distance};
use crate::ground::Position;

#[derive(Clone, Debug)]
pub(crate) struct Board {
    grid: Grid,
    words: Vec<u64>,
}

impl Board {
    pub fn new(grid: Grid) -> Self {
        Self { grid, words: vec![0; grid.words()] }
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
        self.words[cell.word()] |= cell.bit();
    }

    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        self.words[cell.word()] &= !cell.bit();
    }

    pub fn insert_all(&mut self, rect: Rect) {
        for (index, mask) in words_of(self.grid, rect) {
            self.words[index] |= mask;
        }
    }

    /// The neighbours of `cell` that are in the set.
    #[inline]
    pub fn around(&self, cell: Cell) -> Ways {
        self.grid.around(cell, |index| self.words[index])
    }

    /// The set's cells that lie in `rect`.
    pub fn cells_in(&self, rect: Rect) -> impl Iterator<Item = Cell> {
        words_of(self.grid, rect).flat_map(|(index, mask)| {
            let mut bits = self.words[index] & mask;
            std::iter::from_fn(move || {
                let cell = (bits != 0).then(|| Cell(index as u32 * 64 + bits.trailing_zeros()));
                bits &= bits.wrapping_sub(1);
                cell
            })
        })
    }

    pub fn has_any_within(&self, range: i32, centre: Position) -> bool {
        words_of(self.grid, Rect::at(centre).grown(range)).any(|(index, mask)| self.words[index] & mask != 0)
    }

    /// Fills `found` with the set's cells nearest to `centre`, no farther than `range`.
    pub fn find_nearest(&self, centre: Position, range: i32, found: &mut Vec<Cell>) {
        found.clear();
        if let Some(nearest) = self.distance_from(centre, range) {
            self.cells_in(Rect::at(centre).grown(nearest)).for_each(|cell| found.push(cell));
        }
    }

    /// Like [`Self::find_nearest`] for the cells that `allow` lets through, but slower.
    pub fn find_nearest_where(
        &self,
        centre: Position,
        range: i32,
        allow: impl Fn(Cell) -> bool,
        found: &mut Vec<Cell>,
    ) {
        let away = |cell: &Cell| distance(centre, self.grid.position(*cell));
        found.clear();
        found.extend(self.cells_in(Rect::at(centre).grown(range)).filter(|&cell| allow(cell)));
        let nearest = found.iter().map(away).min();
        found.retain(|cell| Some(away(cell)) == nearest);
    }

    /// The smallest rectangle that holds this set and `other`.
    pub fn bounds_with(&self, other: &Self) -> Rect {
        let either = |index: usize| self.words[index] | other.words[index];
        let mut indices = 0..self.words.len();
        let Some(first) = indices.find(|&index| either(index) != 0) else { return Rect::EMPTY };
        let last = indices.rfind(|&index| either(index) != 0).unwrap_or(first);
        let row_words = self.grid.row_words();
        let (first_row, last_row) = (first / row_words, last / row_words);
        let mut bounds = Rect { south: first_row as i32 - 1, north: last_row as i32 - 1, ..Rect::EMPTY };
        for column in 0..row_words {
            let bits = (first_row..last_row + 1).fold(0, |bits, row| bits | either(row * row_words + column));
            if bits != 0 {
                let first_x = column as i32 * 64 - 1;
                bounds.west = bounds.west.min(first_x + bits.trailing_zeros() as i32);
                bounds.east = first_x + bits.ilog2() as i32;
            }
        }
        bounds
    }

    /// Looks at rows outward from the centre, until no nearer cell can turn up.
    fn distance_from(&self, centre: Position, range: i32) -> Option<i32> {
        let grid = self.grid;
        let square = Rect::at(centre).grown(range).within(grid.whole());
        let mut nearest = range + 1;
        for column in word_columns(square) {
            let first_x = column as i32 * 64 - 1;
            let to_west = Rect { east: centre.x, ..square }.mask(column);
            let to_east = Rect { west: centre.x, ..square }.mask(column);
            // The border rows are empty, so rows off the field may be read as those.
            let row = |y: i32| self.words[(y.clamp(-1, grid.length) + 1) as usize * grid.row_words() + column];
            let mut dy = 0;
            while dy < nearest {
                let bits = row(centre.y - dy) | row(centre.y + dy);
                let west = (bits & to_west).checked_ilog2().map_or(nearest, |bit| centre.x - first_x - bit as i32);
                let east = if bits & to_east == 0 {
                    nearest
                } else {
                    first_x + (bits & to_east).trailing_zeros() as i32 - centre.x
                };
                nearest = nearest.min(west.min(east).max(dy));
                dy += 1;
            }
        }
        (nearest <= range).then_some(nearest)
    }
}

fn word_columns(rect: Rect) -> std::ops::Range<usize> {
    (rect.west + 1) as usize / 64..(rect.east + 1).max(0) as usize / 64 + 1
}

/// Each word that `rect` touches, with the mask of its cells there.
fn words_of(grid: Grid, rect: Rect) -> impl Iterator<Item = (usize, u64)> {
    let rect = rect.within(grid.whole());
    word_columns(rect).flat_map(move |column| {
        let mask = rect.mask(column);
        (rect.south + 1..rect.north + 2).map(move |row| (row as usize * grid.row_words() + column, mask))
    })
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
            spots.iter().for_each(|&spot| board.insert(grid.cell(spot)));

            let nearest = spots.iter().map(|&spot| distance(centre, spot)).min().filter(|&least| least <= range);
            let is_nearest = |spot: &Position| spots.contains(spot) && Some(distance(centre, *spot)) == nearest;
            let expected: Vec<_> = grid.whole().positions().filter(is_nearest).map(|spot| grid.cell(spot)).collect();
            let mut found = Vec::new();
            board.find_nearest(centre, range, &mut found);
            found.sort_by_key(|cell| cell.0);
            prop_assert_eq!(found, expected);
            prop_assert_eq!(board.has_any_within(range, centre), nearest.is_some());

            let bounds = spots.iter().fold(Rect::EMPTY, |bounds, &spot| bounds.union(Rect::at(spot)));
            prop_assert_eq!(board.bounds_with(&Board::new(grid)), bounds);
        }
    }
}
