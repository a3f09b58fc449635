//! Groups that have grown make room for each other.

use super::{INTERVAL, entrance, fault, is_unplaced};
use crate::engine::point::Point;
use crate::rules::napoleonic::Group;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::command::Survey;

/// The most of its own widths aside, and the most lines back, that a unit looks for a place.
const FARTHEST_SHIFT: i32 = 12;

/// The first unit of a group with an `at` stays there. Any other that would stand off the field, in water or on
/// another group takes the nearest free place beside or behind its own. One that has no place of its own also
/// leaves ground from which there is no way to the `objective`, if it can.
pub(super) fn make(
    Survey { own: side, field, constants, .. }: Survey<'_>,
    places: &mut [Vec<Point>],
    objective: Point,
) {
    let base = |group: &Group, centre: Point| group.keys.base(centre, side.edge, constants);
    let takes_room = |group: &Group| group.keys.stats.arm != Arm::General && group.keys.arrives() == 0;
    let is_anchor = |group: &Group, unit: usize| unit == 0 && group.keys.at.is_some() && entrance(group).is_none();
    let mut taken = Vec::new();
    for (index, (group, places)) in side.groups.iter().zip(&*places).enumerate() {
        let anchor = places.first().filter(|_| is_anchor(group, 0) && takes_room(group));
        taken.extend(anchor.map(|&centre| (index, base(group, centre))));
    }
    for (index, (group, places)) in side.groups.iter().zip(places).enumerate() {
        let pitch = group.keys.extent(constants) + INTERVAL;
        let mut has_shifted = false;
        let mut shifts = None;
        for (_, place) in places.iter_mut().enumerate().filter(|&(unit, _)| !is_anchor(group, unit)) {
            let is_free = |&centre: &Point| {
                let own = base(group, centre);
                // A group that is turned about may overlap itself as it is written.
                let mut others = taken.iter().filter(|&&(owner, _)| owner != index || has_shifted || centre != *place);
                fault(centre, field).is_none()
                    && !(takes_room(group) && others.any(|(_, other)| own.is_within(0, other)))
            };
            let is_good = |centre: &Point| (!is_unplaced(group) || field.joins(*centre, objective)) && is_free(centre);
            let found = Some(*place).filter(is_good).or_else(|| {
                let shifts = shifts.get_or_insert_with(|| shifts_by(pitch, side.edge.forward()));
                let places = || shifts.iter().map(|&shift| field.clamp(*place) + shift);
                places().find(is_good).or_else(|| places().find(is_free))
            });
            has_shifted |= found != Some(*place);
            *place = found.unwrap_or(*place);
            if takes_room(group) {
                taken.push((index, base(group, *place)));
            }
        }
    }
}

/// Every shift aside and back that a unit may try, the shortest first.
fn shifts_by(pitch: Point, forward: i32) -> Vec<Point> {
    let line = |back: i32| {
        (-FARTHEST_SHIFT..=FARTHEST_SHIFT).map(move |aside| Point { x: aside * pitch.x, y: -forward * back * pitch.y })
    };
    let mut shifts: Vec<_> = (0..=FARTHEST_SHIFT).flat_map(line).collect();
    shifts.sort_by_key(|shift| shift.dot(*shift));
    shifts
}
