//! Where one side's figures stand, indexed so that a search looks only at those in a rectangle.
//!
//! The table is cut into bands along each axis. For every band, one bit a figure says whether it
//! stands before that band, so four words tell which of 64 figures are in any rectangle.

use crate::engine::event::UnitId;
use crate::engine::point::Point;

const BANDS: usize = 1 << u8::BITS;
/// A search for the nearest looks this far first. In a fight that finds him, and spares measuring to everybody.
const NEARBY_MM: i32 = 64;
/// A search wider than this is slower by bands than by measuring to everybody.
const LOCAL_MM: i32 = 400;
/// How many figures are measured to at once.
const RUN: usize = 16;

/// Each figure has a slot, which is one bit of a word.
const WORD_SLOTS: usize = u64::BITS as usize;

/// One word for each axis and band, whose bits are the slots that stand in an earlier band.
type BandMasks = [[u64; BANDS]; 2];

pub(crate) struct PlaceIndex {
    /// A band is 2 to this power wide.
    band_shift: u32,
    /// On each axis, the band after the table's last. It stays empty, so that everybody is before it.
    beyond: [u8; 2],
    /// Each slot's place. The largest field fits 16 bits, and in that form the compiler measures several at once.
    spots: Vec<[i16; 2]>,
    /// The figure in each slot.
    owners: Vec<UnitId>,
    /// Each figure's slot, by its id.
    slots: Vec<usize>,
    masks: Vec<BandMasks>,
}

impl PlaceIndex {
    /// An empty index for a table whose north-east corner is `size`.
    pub fn new(size: Point) -> Self {
        let band_shift = (size.x.max(size.y) as u32 / (BANDS as u32 - 1) + 1).next_power_of_two().ilog2();
        let beyond = [size.x, size.y].map(|mm| (mm >> band_shift) as u8 + 1);
        Self { band_shift, beyond, spots: Vec::new(), owners: Vec::new(), slots: Vec::new(), masks: Vec::new() }
    }

    pub fn add(&mut self, id: UnitId, at: Point) {
        let slot = self.spots.len();
        self.slots.resize(self.slots.len().max(id.index() + 1), 0);
        self.slots[id.index()] = slot;
        self.owners.push(id);
        self.spots.push(narrow(at));
        self.masks.resize(slot / WORD_SLOTS + 1, [[0; BANDS]; 2]);
        self.flip(slot, self.bands(at), self.beyond);
    }

    /// Removes a figure, whose slot is then taken by the figure in the last one.
    pub fn remove(&mut self, id: UnitId) {
        let last = self.spots.len() - 1;
        let moved = self.owners[last];
        let slot = self.slots[id.index()];
        let at = widen(self.spots[last]);
        self.relocate(id, at);
        self.owners[slot] = moved;
        self.slots[moved.index()] = slot;
        self.flip(last, self.bands(at), self.beyond);
        self.spots.pop();
        self.owners.pop();
        self.masks.truncate(last.div_ceil(WORD_SLOTS));
    }

    pub fn relocate(&mut self, id: UnitId, to: Point) {
        let slot = self.slots[id.index()];
        let from = widen(std::mem::replace(&mut self.spots[slot], narrow(to)));
        self.flip(slot, self.bands(from), self.bands(to));
    }

    /// Everybody within `margin` of the rectangle between two corners, and some who are a little farther.
    #[inline(always)]
    pub fn around(&self, [a, b]: [Point; 2], margin: i32) -> impl Iterator<Item = (UnitId, Point)> {
        let margin = margin.min(i16::MAX.into());
        let [west, south] = self.bands(Point { x: a.x.min(b.x) - margin, y: a.y.min(b.y) - margin });
        let [east, north] = self.bands(Point { x: a.x.max(b.x) + margin, y: a.y.max(b.y) + margin });
        let [east, north] = [east, north].map(|band| band.wrapping_add(1));
        FiguresInBands { places: self, bands: [[west, east], [south, north]], next_word: 0, found: 0 }
    }

    #[inline(always)]
    pub fn within(&self, distance: i32, at: Point) -> impl Iterator<Item = (UnitId, Point)> {
        self.around([at; 2], distance).filter(move |&(_, place)| at.is_within(distance, place))
    }

    #[inline(always)]
    pub fn has_any_within(&self, distance: i32, at: Point) -> bool {
        self.within(distance, at).next().is_some()
    }

    /// The figure nearest to `at` and within `distance`. A tie goes to the least `rank`.
    #[inline]
    pub fn nearest(&self, at: Point, distance: i32, rank: impl Fn(UnitId) -> u32) -> Option<UnitId> {
        let key = |(id, place): (UnitId, Point)| ((place - at).dot(place - at), rank(id), id.0);
        let radius = if distance <= LOCAL_MM { distance } else { NEARBY_MM };
        let nearby = self.within(radius, at).map(key).min();
        if nearby.is_some() || radius == distance {
            return nearby.map(|(.., id)| UnitId(id));
        }
        let at = narrow(at);
        let least_of = |spots: &[[i16; 2]]| spots.iter().map(|&spot| square_between(spot, at)).fold(i32::MAX, i32::min);
        let least = Some(least_of(&self.spots)).filter(|&least| least <= distance.saturating_mul(distance))?;
        let runs = self.spots.chunks(RUN).zip(self.owners.chunks(RUN)).filter(|(spots, _)| least_of(spots) == least);
        let equals = runs.flat_map(|(spots, owners)| spots.iter().zip(owners));
        equals.filter(|&(&spot, _)| square_between(spot, at) == least).map(|(_, &id)| id).min_by_key(|&id| rank(id))
    }

    #[inline(always)]
    fn bands(&self, at: Point) -> [u8; 2] {
        let band = |mm: i32, beyond: u8| (mm >> self.band_shift).max(0).min(i32::from(beyond) - 1) as u8;
        [band(at.x, self.beyond[0]), band(at.y, self.beyond[1])]
    }

    /// Moves a slot from one pair of bands to another. An empty slot is beyond the table, and so before none.
    fn flip(&mut self, slot: usize, from: [u8; 2], to: [u8; 2]) {
        for (axis, bands) in self.masks[slot / WORD_SLOTS].iter_mut().enumerate() {
            let low = usize::from(from[axis].min(to[axis]));
            let high = usize::from(from[axis].max(to[axis]));
            for band in &mut bands[low + 1..high + 1] {
                *band ^= 1 << (slot % WORD_SLOTS);
            }
        }
    }
}

/// The figures between two bands on each axis.
struct FiguresInBands<'a> {
    places: &'a PlaceIndex,
    bands: [[u8; 2]; 2],
    next_word: usize,
    /// The slots of the word before `next_word` that are yet to be given out.
    found: u64,
}

impl Iterator for FiguresInBands<'_> {
    type Item = (UnitId, Point);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.found == 0 {
            let masks = self.places.masks.get(self.next_word)?;
            let between = |axis: usize| {
                masks[axis][usize::from(self.bands[axis][0])] ^ masks[axis][usize::from(self.bands[axis][1])]
            };
            self.found = between(0) & between(1);
            self.next_word += 1;
        }
        let slot = (self.next_word - 1) * WORD_SLOTS + self.found.trailing_zeros() as usize;
        self.found &= self.found - 1;
        Some((self.places.owners[slot], widen(self.places.spots[slot])))
    }
}

fn narrow(at: Point) -> [i16; 2] {
    [at.x as i16, at.y as i16]
}

#[inline(always)]
fn square_between(a: [i16; 2], b: [i16; 2]) -> i32 {
    let [dx, dy] = [a[0].wrapping_sub(b[0]), a[1].wrapping_sub(b[1])].map(i32::from);
    (dx * dx).wrapping_add(dy * dy)
}

fn widen([x, y]: [i16; 2]) -> Point {
    Point { x: x.into(), y: y.into() }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::engine::dice::{Dice, Purpose};

    #[test]
    fn searches_agree_with_measuring_to_everybody() {
        let mut dice = Dice::new(1, Purpose::Battle, 0);
        for side_mm in [20, 255, 256, 3_000, 28_000] {
            let mut places = PlaceIndex::new(Point { x: side_mm, y: side_mm });
            let mut everybody = BTreeMap::new();
            for _ in 0..3_000 {
                let [x, y, distance, id] =
                    [side_mm + 1, side_mm + 1, side_mm / 4, 200].map(|n| dice.below(n as u64) as i32);
                let id = id as u32;
                let at = Point { x, y };
                let square = |place: Point| (place - at).dot(place - at);
                let near = everybody.iter().filter(|&(_, &place)| square(place) <= i64::from(distance).pow(2));
                let mut found: Vec<_> = places.within(distance, at).map(|(id, place)| (id.0, place)).collect();
                found.sort_by_key(|&(id, _)| id);
                assert_eq!(found, near.clone().map(|(&id, &place)| (id, place)).collect::<Vec<_>>());
                let nearest = near.min_by_key(|&(_, &place)| square(place)).map(|(&id, _)| UnitId(id));
                assert_eq!(places.nearest(at, distance, |id| id.0), nearest);

                if everybody.insert(id, at).is_none() {
                    places.add(UnitId(id), at);
                } else if dice.below(2) == 0 {
                    places.relocate(UnitId(id), at);
                } else {
                    everybody.remove(&id);
                    places.remove(UnitId(id));
                }
            }
        }
    }
}
