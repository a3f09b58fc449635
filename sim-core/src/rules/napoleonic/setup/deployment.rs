//! Where the units stand at the start.

use crate::document::exact::Exact;
use crate::document::reader::Report;
use crate::engine::drill::Formation;
use crate::engine::ground::Surface;
use crate::engine::point::Point;
use crate::rules::napoleonic::constants::Constants;
use crate::rules::napoleonic::field::Field;
use crate::rules::napoleonic::setup::stats::Arm;
use crate::rules::napoleonic::{CM, Group, Side};
use crate::scenario::arrival::Border;

/// Between neighbours as x, and between lines as y.
const INTERVAL: Point = Point { x: 2 * CM, y: 8 * CM };
/// Room to rally in, behind the last line.
const REAR_MM: i32 = 20 * CM;

/// For each group, the centre of each unit.
pub(super) fn deploy(side: &Side, field: &Field, constants: &Constants, report: &Report) -> Vec<Vec<Point>> {
    let forward = side.edge.forward();
    let mut places: Vec<_> = side.groups.iter().map(|group| as_written(group, forward, field, constants)).collect();
    let lines = lines(side, field, constants);
    let depth_of = |line: &Vec<(usize, Point)>| line.iter().map(|(_, extent)| extent.y).max().unwrap_or(0);
    let depth: i32 = lines.iter().map(|line| depth_of(line) + INTERVAL.y).sum::<i32>() - INTERVAL.y;
    if depth > field.size.y / 2 {
        let cause = format!("the groups of `{}` that have no `at` do not fit on its half of the field", side.name);
        report.error(side.place.problem(cause).fix("make the field larger, or use fewer units"));
        return places;
    }
    let mut front = depth + REAR_MM.min((field.size.y / 2 - depth) / 3);
    for line in &lines {
        let mut west = (field.size.x - width_of(line)) / 2;
        for &(group, extent) in line {
            let ahead = front - extent.y / 2;
            places[group]
                .push(Point { x: west + extent.x / 2, y: if forward > 0 { ahead } else { field.size.y - ahead } });
            west += extent.x + INTERVAL.x;
        }
        front -= depth_of(line) + INTERVAL.y;
    }
    for (group, places) in side.groups.iter().zip(&places) {
        check(group, places, field, report);
    }
    places
}

fn extent(group: &Group, constants: &Constants) -> Point {
    group.keys.stats.extent(group.keys.stats.figures, group.keys.formation, constants)
}

/// A column is given the room that it will need to deploy.
fn room(group: &Group, constants: &Constants) -> Point {
    let own = extent(group, constants);
    let stats = &group.keys.stats;
    let is_column = matches!(group.keys.formation, Formation::March | Formation::Column);
    Point { x: if is_column { stats.extent(stats.figures, Formation::Line, constants).x } else { own.x }, ..own }
}

fn entrance(group: &Group) -> Option<Border> {
    group.keys.arrival?.from
}

/// `at` is the west end of the front. Nothing if the group has neither that nor an edge to come from.
fn as_written(group: &Group, forward: i32, field: &Field, constants: &Constants) -> Vec<Point> {
    let extent = extent(group, constants);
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

/// The units with no `at`, from west to east in the order written: the first line, then reserves, then generals.
fn lines(side: &Side, field: &Field, constants: &Constants) -> Vec<Vec<(usize, Point)>> {
    let echelon =
        |group: &Group| if group.keys.stats.arm == Arm::General { 2 } else { u8::from(group.keys.is_reserve) };
    let mut lines = Vec::new();
    for wanted in 0..3 {
        let mut line = Vec::new();
        for (index, group) in side
            .groups
            .iter()
            .enumerate()
            .filter(|(_, it)| it.keys.at.is_none() && entrance(it).is_none() && echelon(it) == wanted)
        {
            for unit in 0..group.size.most() {
                let room = room(group, constants);
                let is_full = group.keys.front.is_some_and(|front| unit > 0 && unit % front == 0);
                if !line.is_empty() && (is_full || width_of(&line) + INTERVAL.x + room.x > field.size.x) {
                    lines.push(std::mem::take(&mut line));
                }
                line.push((index, room));
            }
        }
        if !line.is_empty() {
            lines.push(line);
        }
    }
    lines
}

fn width_of(line: &[(usize, Point)]) -> i32 {
    line.iter().map(|(_, extent)| extent.x + INTERVAL.x).sum::<i32>() - INTERVAL.x
}

fn check(group: &Group, places: &[Point], field: &Field, report: &Report) {
    let fault = |&at: &Point| match field.contains(at) {
        false => Some((at, "off the field")),
        true => (field.surface(at) == Surface::Water).then_some((at, "in the water")),
    };
    if let Some((at, fault)) = places.iter().find_map(fault) {
        let [x, y] = [at.x, at.y].map(|mm| Exact::new(mm.into(), CM.into()));
        let cause = format!("a unit of `{}` would stand {fault}, with its centre at [{x}, {y}]", group.name);
        let place = group.keys.at.as_ref().map_or(&group.place, |(_, place)| place);
        report.error(place.problem(cause).fix("give the group another `at`, which is the west end of its front"));
    }
}
