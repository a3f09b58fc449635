//! One side's troops from west to east, so that a search looks only at its own stretch of the front.

use crate::engine::point::Point;
use crate::rules::napoleonic::geometry::Block;

#[derive(Clone, Copy)]
struct Entry {
    centre: Point,
    radius: i32,
    id: u32,
}

#[derive(Default)]
pub(super) struct FrontIndex {
    entries: Vec<Entry>,
    /// For each unit of the battle that is here, its place in `entries`.
    places: Vec<u32>,
    /// No unit has ever had a greater radius.
    widest: i32,
}

impl FrontIndex {
    pub fn add(&mut self, id: usize, block: &Block) {
        self.places.resize(self.places.len().max(id + 1), 0);
        self.places[id] = self.entries.len() as u32;
        self.entries.push(Entry { centre: block.centre, radius: 0, id: id as u32 });
        self.update(id, block);
    }

    pub fn update(&mut self, id: usize, block: &Block) {
        let mut place = self.places[id] as usize;
        let entry = Entry { centre: block.centre, radius: block.radius(), id: id as u32 };
        self.widest = self.widest.max(entry.radius);
        while place > 0 && self.entries[place - 1].centre.x > entry.centre.x {
            self.put(place, self.entries[place - 1]);
            place -= 1;
        }
        while self.entries.get(place + 1).is_some_and(|next| next.centre.x < entry.centre.x) {
            self.put(place, self.entries[place + 1]);
            place += 1;
        }
        self.put(place, entry);
    }

    pub fn remove(&mut self, id: usize) {
        let place = self.places[id] as usize;
        self.entries.remove(place);
        for entry in &self.entries[place..] {
            self.places[entry.id as usize] -= 1;
        }
    }

    /// Those that may have some part within `distance` of `at`.
    pub fn near(&self, at: Point, distance: i32) -> impl Iterator<Item = usize> {
        let west = at.x - distance - self.widest;
        let east = at.x + distance + self.widest;
        let stretch = &self.entries[self.entries.partition_point(|entry| entry.centre.x < west)..];
        (stretch.iter().take_while(move |entry| entry.centre.x <= east))
            .filter(move |entry| entry.centre.is_within(distance + entry.radius, at))
            .map(|entry| entry.id as usize)
    }

    /// The one with the nearest centre, of those that `count`; of two as near, the first mustered.
    pub fn nearest(&self, at: Point, counts: impl Fn(usize) -> bool) -> Option<usize> {
        let (west, east) = self.entries.split_at(self.entries.partition_point(|entry| entry.centre.x < at.x));
        let mut best = (i64::MAX, u32::MAX);
        let mut look = |entry: &Entry| {
            let offset = entry.centre - at;
            let found = (offset.dot(offset), entry.id);
            if found < best && counts(entry.id as usize) {
                best = found;
            }
            i64::from(offset.x).pow(2) <= best.0
        };
        // Both ways in step, so that neither runs on while the answer lies just on the other.
        let mut west = west.iter().rev();
        let mut east = east.iter();
        let mut goes_on = [true; 2];
        while goes_on != [false; 2] {
            goes_on =
                [goes_on[0] && west.next().is_some_and(&mut look), goes_on[1] && east.next().is_some_and(&mut look)];
        }
        (best.0 < i64::MAX).then_some(best.1 as usize)
    }

    fn put(&mut self, place: usize, entry: Entry) {
        self.entries[place] = entry;
        self.places[entry.id as usize] = place as u32;
    }
}
