//! Walking distances to a set of goals: a breadth-first search, 64 cells at a time.
//!
//! One wave serves every unit that makes for the same goals, and spreads only as
//! far as somebody asks. Neighbouring cells differ in distance by at most one, so
//! the distance modulo 3 is enough to tell which of them are nearer.

use super::grid::{Cell, Grid, Rect, Ways};

/// For each way, which of a word's cells can be left by it.
pub(crate) type Exits = [u64; 9];

const NO_WALLS: Exits = [u64::MAX; 9];
const NO_RIPPLE: u32 = u32::MAX;
const WORD_ENDS: u64 = 1 | 1 << 63;

#[derive(Clone, Copy, Debug, Default)]
struct Word {
    unreached: u64,
    /// The wave reaches these cells but does not pass through them.
    obstacles: u64,
    /// The cells that it has passed through, by distance modulo 3.
    phases: [u64; 3],
    latest_ripple: u32,
}

/// The cells of one word that lie at one distance.
#[derive(Clone, Copy, Debug)]
struct Ripple {
    cells: u64,
    word: u32,
    distance: u32,
    /// The word's ripple before this one.
    earlier: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Wave {
    grid: Grid,
    words: Vec<Word>,
    ripples: Vec<Ripple>,
    /// The ripples from here on are the outermost, at `distance`.
    front: usize,
    distance: u32,
    /// For this many cells from a goal the wave flies over walls and obstacles, like an arrow.
    flight: u32,
}

/// The ways out of a cell, as a wave sees them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slope {
    pub nearer: Ways,
    /// `None` on an obstacle.
    phase_below: Option<u8>,
}

impl Wave {
    pub fn new(grid: Grid, flight: u32) -> Self {
        Self { grid, words: Vec::new(), ripples: Vec::new(), front: 0, distance: 0, flight }
    }

    /// Starts afresh, confined to `region`. Goals and obstacles are read by word.
    pub fn restart(&mut self, region: Rect, goals: impl Fn(usize) -> u64, obstacles: impl Fn(usize) -> u64) {
        self.words.resize(self.grid.words(), Word::default());
        self.ripples.clear();
        (self.front, self.distance) = (0, 0);
        let row_words = self.grid.row_words();
        for column in 0..row_words {
            let columns = region.mask(column);
            // The rows just outside are cleared too, since the wave looks at them.
            for y in region.south - 1..region.north + 2 {
                let index = (y + 1) as usize * row_words + column;
                let inside = if region.rows().contains(&y) { columns } else { 0 };
                let cells = goals(index) & inside;
                let mut word = Word {
                    unreached: inside & !cells,
                    obstacles: obstacles(index) & !cells,
                    phases: [cells, 0, 0],
                    latest_ripple: NO_RIPPLE,
                };
                if cells != 0 {
                    word.latest_ripple = self.ripples.len() as u32;
                    self.ripples.push(Ripple { cells, word: index as u32, distance: 0, earlier: NO_RIPPLE });
                }
                self.words[index] = word;
            }
        }
    }

    #[inline]
    pub fn has_reached(&self, cell: Cell) -> bool {
        self.words[cell.word()].unreached & cell.bit() == 0
    }

    /// Spreads as far as `cell`, which lies in the region; false if it cannot get there.
    /// `walls` gives each word's exits, unless there are no walls to heed.
    pub fn reach(&mut self, cell: Cell, walls: Option<&[Exits]>) -> bool {
        while !self.has_reached(cell) {
            if self.front == self.ripples.len() {
                return false;
            }
            match walls.filter(|_| self.distance >= self.flight) {
                Some(exits) => self.spread_one_cell(|word| &exits[word]),
                None => self.spread_one_cell(|_| &NO_WALLS),
            }
        }
        true
    }

    /// The distance of a cell that has been reached.
    #[inline]
    pub fn distance(&self, cell: Cell) -> u32 {
        let mut index = self.words[cell.word()].latest_ripple;
        while let Some(ripple) = self.ripples.get(index as usize) {
            if ripple.cells & cell.bit() != 0 {
                return ripple.distance;
            }
            index = ripple.earlier;
        }
        u32::MAX
    }

    /// Which of the `open` ways out of a reached cell lead nearer to a goal.
    #[inline(always)]
    pub fn slope(&self, cell: Cell, open: Ways) -> Slope {
        let [zero, one, two] = self.words[cell.word()].phases;
        if (zero | one | two) & cell.bit() == 0 {
            return self.slope_from_obstacle(cell, open);
        }
        let has = |cells: u64| cells & cell.bit() != 0;
        let below = if has(zero) { 2 } else { usize::from(has(two)) };
        Slope { nearer: self.in_phase(cell, below) & open, phase_below: Some(below as u8) }
    }

    /// An obstacle's neighbours may lie at any greater distance, so the phase alone does not do.
    #[inline(never)]
    fn slope_from_obstacle(&self, cell: Cell, open: Ways) -> Slope {
        let below = self.distance(cell) - 1;
        let nearer = self.in_phase(cell, below as usize % 3) & open;
        Slope { nearer: nearer.keeping(|way| self.distance(self.grid.step(cell, way)) == below), phase_below: None }
    }

    /// The ways that lead neither nearer nor farther.
    pub fn level(&self, cell: Cell, slope: Slope) -> Ways {
        slope.phase_below.map_or(Ways::NONE, |below| self.in_phase(cell, (usize::from(below) + 1) % 3))
    }

    #[inline(always)]
    fn in_phase(&self, cell: Cell, phase: usize) -> Ways {
        self.grid.around(cell, &self.words, |word| word.phases[phase])
    }

    /// Ripples mostly come in runs of rows, one above the other. What reaches a row from its own
    /// ripple and from those on either side is gathered first, so that it arrives once.
    #[inline(always)]
    fn spread_one_cell<'a>(&mut self, exits: impl Fn(usize) -> &'a Exits) {
        let (mut index, end) = (self.front, self.ripples.len());
        let phase = self.distance as usize % 3;
        let row_words = self.grid.row_words();
        self.front = end;
        self.distance += 1;
        let mut ring = Ring {
            words: &mut self.words,
            ripples: &mut self.ripples,
            first_ripple: end as u32,
            distance: self.distance,
            phase: self.distance as usize % 3,
            stopping: if self.distance < self.flight { 0 } else { u64::MAX },
        };
        while index < end {
            let mut word = ring.ripples[index].word as usize;
            let (mut for_row_below, mut for_row) = (0, 0);
            while index < end && ring.ripples[index].word as usize == word {
                let cells = ring.ripples[index].cells & ring.words[word].phases[phase];
                let exits = exits(word);
                let toward = |row: usize| {
                    (cells & exits[3 * row]) >> 1 | cells & exits[3 * row + 1] | (cells & exits[3 * row + 2]) << 1
                };
                ring.arrive(word - row_words, for_row_below | toward(0));
                (for_row_below, for_row) = (for_row | toward(1), toward(2));
                if cells & WORD_ENDS != 0 {
                    ring.cross_word_ends([word - row_words, word, word + row_words], cells, exits);
                }
                (index, word) = (index + 1, word + row_words);
            }
            ring.arrive(word - row_words, for_row_below);
            ring.arrive(word, for_row);
        }
    }
}

/// The outermost ripples of a wave while they are being made.
struct Ring<'a> {
    words: &'a mut [Word],
    ripples: &'a mut Vec<Ripple>,
    first_ripple: u32,
    distance: u32,
    phase: usize,
    /// All bits if obstacles stop the wave here, and none if it flies over them.
    stopping: u64,
}

impl Ring<'_> {
    #[inline(always)]
    fn arrive(&mut self, index: usize, cells: u64) {
        let word = &mut self.words[index];
        let cells = cells & word.unreached;
        if cells != 0 {
            word.unreached ^= cells;
            word.phases[self.phase] |= cells & !(word.obstacles & self.stopping);
            let earlier = word.latest_ripple;
            if earlier.wrapping_add(1) > self.first_ripple {
                self.ripples[earlier as usize].cells |= cells;
            } else {
                word.latest_ripple = self.ripples.len() as u32;
                self.ripples.push(Ripple { cells, word: index as u32, distance: self.distance, earlier });
            }
        }
    }

    #[inline(always)]
    fn cross_word_ends(&mut self, rows: [usize; 3], cells: u64, exits: &Exits) {
        for (row, word) in rows.into_iter().enumerate() {
            self.arrive(word.saturating_sub(1), (cells & exits[3 * row]) << 63);
            self.arrive(word + 1, (cells & exits[3 * row + 2]) >> 63);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use proptest::prelude::*;

    use super::super::board::Board;
    use super::*;
    use crate::engine::ground::Position;

    /// A wave's distances, found one cell at a time.
    fn plain_search(grid: Grid, goals: &Board, obstacles: &Board, flight: u32) -> Vec<Option<u32>> {
        let mut distances = vec![None; grid.cells()];
        let mut queue: VecDeque<_> = goals.cells().into_iter().map(|cell| (cell, 0)).collect();
        while let Some((cell, distance)) = queue.pop_front() {
            if grid.whole().contains(grid.position(cell)) && distances[cell.index()].is_none() {
                distances[cell.index()] = Some(distance);
                if distance == 0 || distance < flight || !obstacles.contains(cell) {
                    queue.extend(Ways::ALL.map(|way| (grid.step(cell, way), distance + 1)));
                }
            }
        }
        distances
    }

    proptest! {
        #![proptest_config(super::super::seeded_cases())]

        #[test]
        fn a_wave_agrees_with_a_plain_search(
            goals in prop::collection::vec((0..140, 0..6), 0..4),
            obstacles in prop::collection::vec((0..140, 0..6), 0..400),
            flight in 0..5_u32,
        ) {
            let grid = Grid::new(140, 6);
            let [goals, obstacles] = [goals, obstacles].map(|spots| {
                let mut board = Board::new(grid);
                spots.into_iter().for_each(|(x, y)| board.insert(grid.cell(Position { x, y })));
                board
            });
            let expected = plain_search(grid, &goals, &obstacles, flight);
            let is_passed = |cell: Cell, distance| distance == 0 || distance < flight || !obstacles.contains(cell);
            let mut wave = Wave::new(grid, flight);
            wave.restart(grid.whole(), |word| goals.word(word), |word| obstacles.word(word));
            for cell in grid.whole().positions().map(|at| grid.cell(at)) {
                prop_assert_eq!(wave.reach(cell, None).then(|| wave.distance(cell)), expected[cell.index()]);
                let Some(distance @ 1..) = expected[cell.index()] else { continue };
                let nearer = Ways::ALL.keeping(|way| {
                    let next = grid.step(cell, way);
                    expected[next.index()] == Some(distance - 1) && is_passed(next, distance - 1)
                });
                prop_assert_eq!(wave.slope(cell, Ways::ALL).nearer, nearer);
            }
        }
    }
}
