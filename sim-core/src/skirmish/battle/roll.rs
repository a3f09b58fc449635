//! One side's figures that are in the fight, with their places side by side for quick searches.

use crate::dice::Dice;
use crate::event::UnitId;
use crate::point::Point;

/// A list of places. The largest field fits 16 bits, and in that form the compiler measures several at once.
#[derive(Default)]
pub(super) struct Places(Vec<[i16; 2]>);

fn narrow(at: Point) -> [i16; 2] {
    [at.x as i16, at.y as i16]
}

#[inline(always)]
fn square_between(a: [i16; 2], b: [i16; 2]) -> i32 {
    let [dx, dy] = [a[0].wrapping_sub(b[0]), a[1].wrapping_sub(b[1])].map(i32::from);
    (dx * dx).wrapping_add(dy * dy)
}

impl Places {
    pub fn iter(&self) -> impl Iterator<Item = Point> {
        self.0.iter().map(|&[x, y]| Point { x: x.into(), y: y.into() })
    }

    #[inline]
    pub fn count_within(&self, distance: i32, at: Point) -> i32 {
        let (most, at) = (distance.saturating_mul(distance), narrow(at));
        self.0.iter().fold(0, |count: i32, &place| count.wrapping_add((square_between(place, at) <= most).into()))
    }

    /// The index of the first place that is nearest to `at`, if it is within `distance`.
    #[inline]
    pub fn nearest(&self, at: Point, distance: i32) -> Option<usize> {
        let at = narrow(at);
        let least = self.0.iter().map(|&place| square_between(place, at)).fold(i32::MAX, i32::min);
        (least <= distance.saturating_mul(distance))
            .then(|| self.0.iter().position(|&place| square_between(place, at) == least))?
    }
}

/// It is kept shuffled, so the first of equals is one drawn by lot.
#[derive(Default)]
pub(super) struct Roll {
    pub ids: Vec<UnitId>,
    pub places: Places,
}

impl Roll {
    pub fn add(&mut self, id: UnitId, at: Point) {
        self.ids.push(id);
        self.places.0.push(narrow(at));
    }

    pub fn remove(&mut self, id: UnitId) {
        let index = self.index_of(id);
        self.ids.remove(index);
        self.places.0.remove(index);
    }

    pub fn relocate(&mut self, id: UnitId, at: Point) {
        let index = self.index_of(id);
        self.places.0[index] = narrow(at);
    }

    pub fn shuffle(&mut self, dice: &mut Dice, place_of: impl Fn(UnitId) -> Point) {
        dice.shuffle(&mut self.ids);
        self.places.0.iter_mut().zip(&self.ids).for_each(|(place, &id)| *place = narrow(place_of(id)));
    }

    fn index_of(&self, id: UnitId) -> usize {
        self.ids.iter().position(|&other| other == id).expect("the figure is in the fight")
    }
}
