//! One side's troops from west to east, so that a search looks only at its own stretch of the front.

use crate::engine::point::Point;
use crate::rules::napoleonic::geometry::Base;

/// It is quicker to look at so many units than to find a stretch of them.
const FEW: usize = 16;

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
    /// The least and the greatest `y` that any has had.
    band: Option<[i32; 2]>,
}

impl FrontIndex {
    pub fn add(&mut self, id: usize, base: &Base) {
        self.entries.reserve(FEW);
        self.places.reserve(FEW);
        self.places.resize(self.places.len().max(id + 1), 0);
        self.places[id] = self.entries.len() as u32;
        self.entries.push(Slot { centre: base.centre, radius: 0, id: id as u32 });
        self.update(id, base);
    }

    pub fn update(&mut self, id: usize, base: &Base) {
        let mut place = self.places[id] as usize;
        let entry = Slot { centre: base.centre, radius: base.radius(), id: id as u32 };
        self.widest = self.widest.max(entry.radius);
        let [south, north] = self.band.unwrap_or([entry.centre.y; 2]);
        self.band = Some([south.min(entry.centre.y), north.max(entry.centre.y)]);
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
    #[inline]
    pub fn near(&self, at: Point, distance: i32) -> impl Iterator<Item = usize> {
        let margin = distance + self.widest;
        let is_clear = self.band.is_none_or(|[south, north]| at.y + margin < south || at.y - margin > north);
        let stretch = if is_clear { &[] } else { self.stretch(at, margin) };
        let near = stretch.iter().filter(move |entry| entry.centre.is_within(distance + entry.radius, at));
        near.map(|entry| entry.id as usize)
    }

    /// The unit with the nearest centre, of those that `counts` picks. A tie goes to the first mustered.
    #[inline]
    pub fn nearest(&self, at: Point, counts: impl Fn(usize) -> bool) -> Option<usize> {
        let mut best = (i64::MAX, u32::MAX);
        let margin = if self.entries.len() <= FEW { 0 } else { self.distance_to_any(at, &counts)? };
        for entry in self.stretch(at, margin) {
            let rank = ((entry.centre - at).dot(entry.centre - at), entry.id);
            if rank < best && counts(entry.id as usize) {
                best = rank;
            }
        }
        (best.0 < i64::MAX).then_some(best.1 as usize)
    }

    /// A distance within which there is a unit that `counts` picks, found by looking west and east in step.
    fn distance_to_any(&self, at: Point, counts: impl Fn(usize) -> bool) -> Option<i32> {
        let middle = self.entries.partition_point(|entry| entry.centre.x < at.x);
        let outward = (0..self.entries.len()).flat_map(|step| [middle + step, middle.wrapping_sub(step + 1)]);
        let first = outward.filter_map(|place| self.entries.get(place)).find(|entry| counts(entry.id as usize))?;
        Some((first.centre - at).length())
    }

    /// Some entries, with all that are within `margin` to the west or east of `at`.
    #[inline]
    fn stretch(&self, at: Point, margin: i32) -> &[Slot] {
        if self.entries.len() <= FEW {
            return &self.entries;
        }
        let rest = &self.entries[self.entries.partition_point(|entry| entry.centre.x < at.x - margin)..];
        &rest[..rest.partition_point(|entry| entry.centre.x <= at.x + margin)]
    }

    fn put(&mut self, place: usize, entry: Slot) {
        self.entries[place] = entry;
        self.places[entry.id as usize] = place as u32;
    }
}
