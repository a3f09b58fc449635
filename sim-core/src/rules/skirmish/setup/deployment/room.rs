//! The free ground of a table on which figures are being stood.

use crate::engine::event::UnitId;
use crate::engine::point::Point;
use crate::rules::skirmish::constants::Constants;
use crate::rules::skirmish::field::place_index::PlaceIndex;
use crate::rules::skirmish::field::{Field, Gait};

pub(crate) struct Room<'a> {
    field: &'a Field,
    constants: &'a Constants,
    taken: PlaceIndex,
    count: u32,
}

impl<'a> Room<'a> {
    pub fn new(field: &'a Field, constants: &'a Constants) -> Self {
        Self { field, constants, taken: PlaceIndex::new(field.size), count: 0 }
    }

    /// Takes the place `at`, unless it is off the table, closed to `gait` or taken.
    pub fn try_take(&mut self, at: Point, gait: Gait) -> bool {
        let is_free = self.is_free(at, gait);
        if is_free {
            self.taken.add(UnitId(self.count), at);
            self.count += 1;
        }
        is_free
    }

    /// Takes the nearest free place that `is_allowed`, at whole files and ranks from `wanted`. A tie goes to the place
    /// farthest back, for a side that faces `forward`.
    pub fn take_nearest(
        &mut self,
        wanted: Point,
        gait: Gait,
        forward: i32,
        is_allowed: impl Fn(Point) -> bool,
    ) -> Option<Point> {
        let spacing = self.constants.reach_mm;
        let off_table = wanted - self.field.clamp(wanted);
        let centre = wanted - off_table.scaled(1, spacing).scaled(spacing, 1);
        let place_at = |&(file, rank): &(i32, i32)| centre + Point { x: file * spacing, y: rank * forward * spacing };
        let nearest_at = |radius: i32| {
            let free =
                ring(radius).filter(|offset| self.is_free(place_at(offset), gait) && is_allowed(place_at(offset)));
            free.min_by_key(|&(file, rank)| (file * file + rank * rank, rank, file))
        };
        let widest = self.field.size.x.max(self.field.size.y) / spacing + 1;
        let place = place_at(&(0..=widest).find_map(nearest_at)?);
        self.try_take(place, gait).then_some(place)
    }

    fn is_free(&self, at: Point, gait: Gait) -> bool {
        self.field.has_footing(at, gait) && !self.taken.has_any_within(self.constants.base_mm - 1, at)
    }
}

/// The files and ranks on the outline of a square.
fn ring(radius: i32) -> impl Iterator<Item = (i32, i32)> {
    (-radius..=radius).flat_map(move |rank| {
        let stride = if rank.abs() == radius { 1 } else { 2 * radius as usize };
        (-radius..=radius).step_by(stride).map(move |file| (file, rank))
    })
}
