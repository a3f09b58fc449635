//! One side's troops from west to east, so that a search looks only at its own stretch of the front.

use crate::engine::point::Point;
use crate::rules::napoleonic::geometry::Base;

#[derive(Clone, Copy)]
struct Slot {
    centre: Point,
    radius: i32,
    id: u32,
}

#[derive(Default)]
pub(super) struct FrontIndex {
    entries: Vec<Slot>,
    /// By a unit's id, its index in `entries`; stale for a unit that is not there.
    places: Vec<u32>,
    /// The greatest radius that any unit here has had, which is the margin of a search.
    widest: i32,
}

impl FrontIndex {
    pub fn add(&mut self, id: usize, base: &Base) {
        self.places.resize(self.places.len().max(id + 1), 0);
        self.places[id] = self.entries.len() as u32;
        self.entries.push(Slot { centre: base.centre, radius: 0, id: id as u32 });
        self.update(id, base);
    }

    pub fn update(&mut self, id: usize, base: &Base) {
        let mut place = self.places[id] as usize;
        let entry = Slot { centre: base.centre, radius: base.radius(), id: id as u32 };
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

    /// The units that may have some part within `distance` of `at`.
    pub fn near(&self, at: Point, distance: i32) -> impl Iterator<Item = usize> {
        let west = at.x - distance - self.widest;
        let east = at.x + distance + self.widest;
        let stretch = &self.entries[self.entries.partition_point(|entry| entry.centre.x < west)..];
        (stretch.iter().take_while(move |entry| entry.centre.x <= east))
            .filter(move |entry| entry.centre.is_within(distance + entry.radius, at))
            .map(|entry| entry.id as usize)
    }

    /// The unit with the nearest centre, of those that `counts` picks. A tie goes to the first mustered.
    pub fn nearest(&self, at: Point, counts: impl Fn(usize) -> bool) -> Option<usize> {
        let (west, east) = self.entries.split_at(self.entries.partition_point(|entry| entry.centre.x < at.x));
        let mut best = (i64::MAX, u32::MAX);
        let mut look = |entry: &Slot| {
            let offset = entry.centre - at;
            let found = (offset.dot(offset), entry.id);
            if found < best && counts(entry.id as usize) {
                best = found;
            }
            i64::from(offset.x).pow(2) <= best.0
        };
        // West and east are searched in step, so that neither search runs on while the answer lies close by the other
        // way.
        let mut west = west.iter().rev();
        let mut east = east.iter();
        let mut goes_on = [true; 2];
        while goes_on != [false; 2] {
            goes_on =
                [goes_on[0] && west.next().is_some_and(&mut look), goes_on[1] && east.next().is_some_and(&mut look)];
        }
        (best.0 < i64::MAX).then_some(best.1 as usize)
    }

    fn put(&mut self, place: usize, entry: Slot) {
        self.entries[place] = entry;
        self.places[entry.id as usize] = place as u32;
    }
}
