//! Where the units stand at the start.

mod lines;
mod room;

use self::lines::{UnitRow, width_of};
use crate::document::reader::Report;
use crate::engine::drill::Formation;
use crate::engine::ground::Surface;
use crate::engine::point::Point;
use crate::rules::napoleonic::constants::Constants;
use crate::rules::napoleonic::field::Field;
use crate::rules::napoleonic::{CM, Group, Side, is_concerted, to_cm};
use crate::scenario::arrival::Border;

/// The gap between neighbours as x, and between lines as y.
const INTERVAL: Point = Point { x: 2 * CM, y: 8 * CM };
/// The room that is left to rally in, behind the last line.
const REAR_MM: i32 = 20 * CM;

/// For each group, the centre of each unit.
pub(super) fn deploy(side: &Side, field: &Field, constants: &Constants, report: &Report) -> Vec<Vec<Point>> {
    let forward = side.edge.forward();
    let mut places: Vec<_> = side.groups.iter().map(|group| as_written(group, forward, field, constants)).collect();
    let unplaced = |&index: &usize| side.groups[index].keys.at.is_none() && entrance(&side.groups[index]).is_none();
    let unplaced = (0..side.groups.len()).filter(unplaced);
    // Late groups are drawn up apart, so that they leave no hole in the line.
    let is_present = |&index: &usize| side.groups[index].keys.arrives() == 0;
    let (present, late): (Vec<_>, Vec<_>) = unplaced.partition(is_present);
    let in_lines = if is_concerted(side, constants) { lines::by_role } else { lines::as_written };
    for lines in [present, late].map(|groups| in_lines(side, &groups, field.size.x, constants)) {
        let Some(drawn_up) = draw_up(&lines, forward, field) else {
            let cause = format!("the groups of `{}` that have no `at` do not fit on its half of the field", side.name);
            report.error(side.place.problem(cause).fix("make the field larger, or use fewer units").of_room());
            return places;
        };
        for (group, centre) in drawn_up {
            places[group].push(centre);
        }
    }
    room::make(side, &mut places, field, constants);
    for (group, places) in side.groups.iter().zip(&places) {
        check(group, places, field, report);
    }
    places
}

/// The group and the centre of each unit of `lines`. `None` if they do not fit on their half of the field.
fn draw_up(lines: &[UnitRow], forward: i32, field: &Field) -> Option<Vec<(usize, Point)>> {
    let depth_of = |line: &UnitRow| line.iter().map(|(_, extent)| extent.y).max().unwrap_or(0);
    let gaps = lines.len() as i32 - 1;
    let closed_up: i32 = lines.iter().map(depth_of).sum();
    let interval = ((field.size.y / 2 - closed_up) / gaps.max(1)).clamp(0, INTERVAL.y);
    let depth = closed_up + gaps * interval;
    let mut front = depth + REAR_MM.min((field.size.y / 2 - depth) / 3);
    let mut places = Vec::new();
    for line in lines {
        let mut west = (field.size.x - width_of(line)) / 2;
        for &(group, extent) in line {
            let ahead = front - extent.y / 2;
            let y = if forward > 0 { ahead } else { field.size.y - ahead };
            places.push((group, Point { x: west + extent.x / 2, y }));
            west += extent.x + INTERVAL.x;
        }
        front -= depth_of(line) + interval;
    }
    (depth <= field.size.y / 2).then_some(places)
}

/// The room that a unit of `group` takes in a line. A column is given the width that it will need to deploy.
fn room(group: &Group, constants: &Constants) -> Point {
    let own = group.keys.extent(constants);
    let stats = &group.keys.stats;
    let is_column = matches!(group.keys.formation, Formation::March | Formation::Column);
    Point { x: if is_column { stats.extent(stats.figures, Formation::Line, constants).x } else { own.x }, ..own }
}

fn entrance(group: &Group) -> Option<Border> {
    group.keys.arrival?.from
}

/// The centres of a group's units by its `at`, which is the west end of its front, or by the edge that it comes from.
/// Empty if it has neither.
fn as_written(group: &Group, forward: i32, field: &Field, constants: &Constants) -> Vec<Point> {
    let extent = group.keys.extent(constants);
    let pitch = room(group, constants) + INTERVAL;
    if let Some(border) = entrance(group) {
        let at = group.keys.at.as_ref().map_or(field.size.scaled(1, 2), |(at, _)| *at);
        let places = border.places(at, field.size, group.size.most(), group.keys.front, pitch);
        return places.into_iter().map(|at| at + border.inward().scaled(extent.y / 2, 1)).collect();
    }
    let Some((at, _)) = group.keys.at else { return Vec::new() };
    let front = group.keys.front.map_or((field.size.x - at.x + INTERVAL.x) / pitch.x, |front| front as i32).max(1);
    let place = |index: i32| Point {
        x: at.x + extent.x / 2 + index % front * pitch.x,
        y: at.y - forward * (extent.y / 2 + index / front * pitch.y),
    };
    (0..group.size.most() as i32).map(place).collect()
}

fn check(group: &Group, places: &[Point], field: &Field, report: &Report) {
    let fault = |&at: &Point| match field.contains(at) {
        false => Some((at, "off the field")),
        true => (field.surface(at) == Surface::Water).then_some((at, "in the water")),
    };
    if let Some((at, fault)) = places.iter().find_map(fault) {
        let [x, y] = [at.x, at.y].map(to_cm);
        let cause = format!("a unit of `{}` would stand {fault}, with its centre at [{x}, {y}]", group.name);
        let place = group.keys.at.as_ref().map_or(&group.place, |(_, place)| place);
        report.error(
            place.problem(cause).fix("give the group another `at`, which is the west end of its front").of_room(),
        );
    }
}
