//! Headings, the rectangles that units cover, and the lanes that they move and fire along.

use std::hint::select_unpredictable;

use crate::engine::point::Point;

/// The length of the vector in a `Way`.
const UNIT: i32 = 4096;

/// The sine of each degree up to 90, by its series in integers.
const SINES: [i32; 91] = {
    const ONE: i64 = 1 << 30;
    const DEGREE: i64 = 18_740_330;
    let mut sines = [0; 91];
    let mut degrees = 0;
    while degrees <= 90 {
        let angle = degrees as i64 * DEGREE;
        let mut term = angle;
        let mut sum = angle;
        let mut power = 3;
        while power < 15 {
            term = -term * angle / ONE * angle / ONE / (power * (power - 1));
            sum += term;
            power += 2;
        }
        sines[degrees] = ((sum * UNIT as i64 + ONE / 2) / ONE) as i32;
        degrees += 1;
    }
    sines
};

/// Whole degrees clockwise from north.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Heading(i32);

impl Heading {
    pub fn new(degrees: i32) -> Self {
        Self(degrees.rem_euclid(360))
    }

    /// The heading that is nearest to the direction of `way`.
    pub fn of(way: Point) -> Self {
        let folded = Point { x: way.x.abs(), y: way.y.abs() };
        let offset = |degrees: usize| folded.cross(Point { x: SINES[degrees], y: SINES[90 - degrees] });
        // Each halving is taken without a branch, which could not be predicted.
        let narrowed = |low: usize, step: usize| select_unpredictable(offset(low + step) > 0, low + step, low);
        let low = [45, 22, 11, 6, 3, 1, 1].into_iter().fold(0, narrowed);
        let high = low + 1;
        let degrees = if offset(low) <= -offset(high) { low } else { high } as i32;
        let degrees = if way.y < 0 { 180 - degrees } else { degrees };
        Self::new(if way.x < 0 { -degrees } else { degrees })
    }

    pub fn degrees(self) -> i32 {
        self.0
    }

    pub fn turned(self, clockwise: i32) -> Self {
        Self::new(self.0 + clockwise)
    }

    pub fn reversed(self) -> Self {
        self.turned(180)
    }

    /// The shorter turn to `other`, positive to the right.
    pub fn turn_to(self, other: Self) -> i32 {
        180 - (self.0 - other.0 + 180).rem_euclid(360)
    }

    pub fn way(self) -> Way {
        let sine = |degrees: i32| {
            let half = degrees % 180;
            SINES[half.min(180 - half) as usize] * if degrees % 360 < 180 { 1 } else { -1 }
        };
        Way(Point { x: sine(self.0), y: sine(self.0 + 90) })
    }
}

/// A direction, ready to be measured along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Way(pub Point);

impl Way {
    pub fn along(offset: Point) -> Self {
        Self(offset.with_length(UNIT))
    }

    pub fn right(self) -> Self {
        Self(Point { x: self.0.y, y: -self.0.x })
    }

    pub fn times(self, mm: i32) -> Point {
        self.0.scaled(mm, UNIT)
    }

    /// How far `offset` goes this way.
    pub fn measure(self, offset: Point) -> i32 {
        (self.0.dot(offset) / i64::from(UNIT)) as i32
    }
}

/// The rectangle that a unit covers, like the base of a model.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Base {
    pub centre: Point,
    pub way: Way,
    /// Half the frontage as x, and half the depth as y.
    pub half: Point,
}

impl Base {
    /// A distance from the centre within which the whole base lies.
    pub fn radius(&self) -> i32 {
        self.half.x + self.half.y
    }

    /// `point` as its distance to the right of the centre, and its distance ahead.
    fn local(&self, point: Point) -> Point {
        Point { x: self.way.right().measure(point - self.centre), y: self.way.measure(point - self.centre) }
    }

    #[inline]
    pub fn nearest_to(&self, point: Point) -> Point {
        const WHOLE: i64 = UNIT as i64;
        let (offset, (east, north)) = (point - self.centre, self.way.0.pair());
        let within = |length: i64, half: i32| length.min(i64::from(half) * WHOLE).max(-i64::from(half) * WHOLE);
        let right = within(self.way.right().0.dot(offset), self.half.x);
        let ahead = within(self.way.0.dot(offset), self.half.y);
        let [x, y] = [ahead * east + right * north, ahead * north - right * east].map(|mm| (mm / WHOLE.pow(2)) as i32);
        self.centre + Point { x, y }
    }

    /// A point of this base and one of `other`, about as near as any two.
    pub fn closest_points(&self, other: &Self) -> (Point, Point) {
        let own = self.nearest_to(other.nearest_to(self.centre));
        (own, other.nearest_to(own))
    }

    pub fn gap_to(&self, other: &Self) -> i32 {
        let (own, theirs) = self.closest_points(other);
        (theirs - own).length()
    }

    pub fn is_within(&self, distance_mm: i32, other: &Self) -> bool {
        self.centre.is_within(distance_mm + self.radius() + other.radius(), other.centre) && distance_mm >= 0 && {
            let (own, theirs) = self.closest_points(other);
            own.is_within(distance_mm, theirs)
        }
    }

    /// Whether `point` is before the base, between lines at 45° from the ends of its front.
    pub fn faces(&self, point: Point) -> bool {
        let Point { x, y } = self.local(point);
        y > 0 && x.abs() - self.half.x <= (y - self.half.y).max(0)
    }

    /// False only if it faces no part of `other`.
    #[inline]
    pub fn may_face(&self, other: &Self) -> bool {
        let (Point { x, y }, slack) = (self.local(other.centre), other.radius() + 2);
        y + slack > 0 && x.abs() - slack - self.half.x <= (y + slack - self.half.y).max(0)
    }

    /// How far the base reaches from its centre, along `way`.
    pub fn reach(&self, way: Way) -> i32 {
        let [ahead, across] = [self.way, self.way.right()].map(|own| way.measure(own.0).abs());
        (ahead * self.half.y + across * self.half.x) / UNIT
    }

    /// The strip that the base would sweep, going along `way`.
    pub fn lane(&self, way: Way) -> Lane {
        Lane { from: self.centre, way, half_width: self.reach(way.right()), head_mm: self.reach(way) }
    }
}

/// A straight strip of ground.
#[derive(Clone, Copy)]
pub(crate) struct Lane {
    pub from: Point,
    pub way: Way,
    pub half_width: i32,
    /// How far ahead of `from` the lane starts.
    pub head_mm: i32,
}

impl Lane {
    /// A line of sight, whose length is known.
    pub fn line(from: Point, to: Point, length_mm: i32) -> Self {
        Self { from, way: Way((to - from).scaled(UNIT, length_mm)), half_width: 0, head_mm: 0 }
    }

    /// How far along the lane `base` begins; `None` if it is not in the lane.
    pub fn distance_to(&self, base: &Base) -> Option<i32> {
        let offset = base.centre - self.from;
        let ahead = self.way.measure(offset);
        let aside = self.way.right().measure(offset).abs() - self.half_width;
        (ahead > 0 && aside < base.radius() && aside < base.reach(self.way.right()))
            .then(|| (ahead - self.head_mm - base.reach(self.way)).max(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_heading_has_its_true_direction_and_is_found_again_from_it() {
        for degrees in 0..360 {
            let Way(way) = Heading(degrees).way();
            let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
            assert_eq!([way.x, way.y], [sine, cosine].map(|it| (it * 4096.0).round() as i32), "{degrees}");
            assert_eq!(Heading::of(way), Heading(degrees));
        }
        assert_eq!([10, 350, 170].map(|to| Heading(0).turn_to(Heading(to))), [10, -10, 170]);
    }
}
