//! Where the units stand at the start.

mod layout;
mod lines;
mod room;

pub(crate) use self::layout::Layout;
use self::lines::{UnitRow, width_of};
use super::{BattlePlan, Survey};
use crate::document::reader::Report;
use crate::engine::drill::Formation;
use crate::engine::ground::Surface;
use crate::engine::lots::Lots;
use crate::engine::point::Point;
use crate::rules::napoleonic::constants::Constants;
use crate::rules::napoleonic::field::Field;
use crate::rules::napoleonic::{CM, Group, is_concerted, to_cm};
use crate::scenario::arrival::Border;

/// The gap between neighbours as x, and between lines as y.
const INTERVAL: Point = Point { x: 2 * CM, y: 8 * CM };
/// With less than this to spare on its half of the table, an army leaves less room behind it, in proportion.
const ROOMY_MM: i32 = 90 * CM;

/// For each group, the centre of each unit.
type Places = Vec<Vec<Point>>;

/// The deployment of the typical plan. A scenario is refused unless this one can be made.
pub(crate) fn typical(survey: Survey<'_>, report: &Report) -> Places {
    let side = survey.own;
    let Some(places) = deploy(survey, &BattlePlan::choose(survey, Lots::Typical).layout) else {
        let cause = format!("the groups of `{}` that have no `at` do not fit on its half of the field", side.name);
        report.error(side.place.problem(cause).fix("make the field larger, or use fewer units").of_room());
        return vec![Vec::new(); side.groups.len()];
    };
    for (group, places) in side.groups.iter().zip(&places) {
        check(group, places, survey.field, report);
    }
    places
}

/// The deployment of one battle. `None` if the typical one serves, since `layout` places nobody or finds no room.
pub(crate) fn for_battle(survey: Survey<'_>, layout: &Layout) -> Option<Places> {
    if !is_concerted(survey.own, survey.constants) || !survey.own.groups.iter().any(is_unplaced) {
        return None;
    }
    deploy(survey, layout).filter(|places| places.iter().flatten().all(|&at| fault(at, survey.field).is_none()))
}

fn is_unplaced(group: &Group) -> bool {
    group.keys.at.is_none() && entrance(group).is_none()
}

fn deploy(survey: Survey<'_>, layout: &Layout) -> Option<Places> {
    let Survey { own: side, field, constants, .. } = survey;
    let forward = side.edge.forward();
    let mut places: Places = side.groups.iter().map(|group| written_places(group, forward, field, constants)).collect();
    // Late groups are drawn up apart, so that they leave no hole in the line.
    let unplaced = (0..side.groups.len()).filter(|&index| is_unplaced(&side.groups[index]));
    let (present, late): (Vec<_>, Vec<_>) = unplaced.partition(|&index| side.groups[index].keys.arrives() == 0);
    let (first, middle_mm) = if is_concerted(side, constants) {
        (lines::by_role(survey, layout), layout.objective.x + layout.offset_mm)
    } else {
        (lines::as_written(survey, &present), field.size.x / 2)
    };
    for lines in [first, lines::as_written(survey, &late)] {
        for (group, centre) in draw_up(&lines, Point { x: middle_mm, y: layout.rear_mm }, forward, field)? {
            places[group].push(centre);
        }
    }
    room::make(survey, &mut places, layout.objective);
    Some(places)
}

/// The group and the centre of each unit of `lines`. The middle of their rear is as near as it can be to `rear`, whose
/// y is from their own edge. `None` if they do not fit on their half of the field.
fn draw_up(lines: &[UnitRow], rear: Point, forward: i32, field: &Field) -> Option<Vec<(usize, Point)>> {
    let depth_of = |line: &UnitRow| line.iter().map(|(_, extent)| extent.y).max().unwrap_or(0);
    let gaps = lines.len() as i32 - 1;
    let closed_up: i32 = lines.iter().map(depth_of).sum();
    let interval = ((field.size.y / 2 - closed_up) / gaps.max(1)).clamp(0, INTERVAL.y);
    let depth = closed_up + gaps * interval;
    let mut front = depth + rear.y * (field.size.y / 2 - depth).min(ROOMY_MM) / ROOMY_MM;
    let middle = field.clamp_inside(rear, lines.iter().map(|line| width_of(line)).max().unwrap_or(0) / 2).x;
    let mut places = Vec::new();
    for line in lines {
        let mut west = middle - width_of(line) / 2;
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
fn written_places(group: &Group, forward: i32, field: &Field, constants: &Constants) -> Vec<Point> {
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

fn fault(at: Point, field: &Field) -> Option<&'static str> {
    match field.contains(at) {
        false => Some("off the field"),
        true => (field.surface(at) == Surface::Water).then_some("in the water"),
    }
}

fn check(group: &Group, places: &[Point], field: &Field, report: &Report) {
    if let Some((at, fault)) = places.iter().find_map(|&at| Some((at, fault(at, field)?))) {
        let [x, y] = [at.x, at.y].map(to_cm);
        let cause = format!("a unit of `{}` would stand {fault}, with its centre at [{x}, {y}]", group.name);
        let place = group.keys.at.as_ref().map_or(&group.place, |(_, place)| place);
        report.error(
            place.problem(cause).fix("give the group another `at`, which is the west end of its front").of_room(),
        );
    }
}
