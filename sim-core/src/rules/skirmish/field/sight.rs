//! What the ground does to sight, hearing and cover. Whoever can be seen can see.

use super::{Field, is_cover, is_fortification, is_houses};
use crate::engine::ground::Surface;
use crate::engine::point::Point;
use crate::rules::skirmish::constants::Constants;

/// A wall covers those who are within this many tiles behind it.
const WALL_COVER_TILES: i32 = 3;

impl Field {
    /// Rulebook: sight is 6 steps in the open, and 3 in town or forest. Reading: houses hide what is behind them, and
    /// sight in a village is as in a town. House: a steep hill hides what is behind it, unless one end is on a steep
    /// hill, and so does a wall, unless one end is close to it.
    #[inline]
    pub fn sees(&self, from: Point, to: Point, constants: &Constants) -> bool {
        let is_in_open_sight = from.is_within(constants.open_sight_mm, to);
        let is_in_covered_sight = from.is_within(constants.covered_sight_mm, to);
        if !(is_in_open_sight || is_in_covered_sight) || self.is_open_between(from, to) {
            return is_in_open_sight;
        }
        let ends = [from, to].map(|end| self.surface(end));
        let is_among_houses = ends.into_iter().any(is_houses);
        let mut is_covered = false;
        let hides = |surface: Surface, from_end_mm: i32| match surface {
            Surface::Village | Surface::Town => !is_among_houses,
            Surface::SteepHill => !ends.contains(&surface),
            Surface::Wall | Surface::Gate => from_end_mm > WALL_COVER_TILES * self.tile_mm,
            _ => false,
        };
        for (mm, surface) in self.between(from, to) {
            is_covered |= is_cover(surface);
            if hides(surface, mm) || (is_covered && !is_in_covered_sight) {
                return false;
            }
        }
        is_covered || is_in_open_sight
    }

    /// Rulebook: hearing reaches 4 steps in the open. House: it reaches less far among trees or houses.
    pub fn hears(&self, from: Point, to: Point, constants: &Constants) -> bool {
        let is_covered = !self.is_bare && (is_cover(self.surface(from)) || is_cover(self.surface(to)));
        from.is_within(if is_covered { constants.covered_hearing_mm } else { constants.open_hearing_mm }, to)
    }

    /// House: trees and houses give cover to those among them, and a wall to those within three tiles behind it.
    pub fn gives_cover(&self, target: Point, shooter: Point) -> bool {
        let is_behind_wall = || {
            let mut near = self.along(target, shooter).take_while(|&(mm, _)| mm <= WALL_COVER_TILES * self.tile_mm);
            near.any(|(_, surface)| is_fortification(surface))
        };
        !self.is_bare && (is_cover(self.surface(target)) || is_behind_wall())
    }

    /// House: nobody strikes across a wall, however thin.
    #[inline]
    pub fn is_walled_off(&self, from: Point, to: Point) -> bool {
        !self.is_open_between(from, to) && self.between(from, to).any(|(_, surface)| is_fortification(surface))
    }
}
