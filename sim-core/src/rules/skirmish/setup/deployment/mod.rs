//! Where each figure stands at the start, or comes on. All of it is house rules.
//!
//! Figures are placed one by one, so a group that grows makes room for itself and is not refused.

mod claims;
pub(crate) mod footing;
mod lines;
pub(crate) mod room;

pub(super) use self::claims::Overflow;
use self::claims::{arrange, edge_margin_mm};
use self::room::Room;
use crate::document::reader::Report;
use crate::engine::event::SideIndex;
use crate::engine::lots::Lots;
use crate::engine::point::Point;
use crate::rules::skirmish::command::plan::{BattlePlan, choose_plans};
use crate::rules::skirmish::constants::Constants;
use crate::rules::skirmish::stats::Stats;
use crate::rules::skirmish::{Side, Skirmish};

/// A figure that a campaign brings, with the rank that he has earned.
pub(crate) struct Recruit {
    pub group: usize,
    pub stats: Stats,
}

/// A typical deployment: for each side and each of its groups, a place for every figure that the dice may give it. A
/// late group has none.
pub(super) fn deploy(game: &Skirmish, overflow: Overflow, report: &Report) -> [Vec<Vec<Point>>; 2] {
    check_corners(game, report);
    let counts = game.sides.each_ref().map(|side| side.groups.iter().map(|group| group.size.most()).collect());
    let arrangement = arrange(game, &choose_plans(game, &counts, &mut Lots::Typical), &counts, overflow);
    for (side, groups) in game.sides.iter().zip(&arrangement) {
        for (group, places) in side.groups.iter().zip(groups) {
            let count = group.size.most();
            if group.keys.arrival.is_none() && places.len() < count as usize {
                let cause = format!("there is no room on the field for the {count} figures of group `{}`", group.name);
                report.error(group.place.problem(cause).fix("make the group smaller, or the field larger").of_room());
            }
        }
    }
    arrangement
}

/// Where the figures of each group stand at the start of one battle, or come on. On a table so full that these plans
/// leave somebody out, they stand as in the typical deployment.
pub(crate) fn place_figures(game: &Skirmish, plans: &[BattlePlan; 2], counts: &[Vec<u32>; 2]) -> [Vec<Vec<Point>>; 2] {
    let mut groups = game.sides.iter().flat_map(|side| &side.groups);
    let has_choice = groups.any(|group| group.keys.at.is_none() && group.keys.arrival.is_none());
    let chosen = has_choice.then(|| place_recruits(game, plans, counts)).filter(|chosen| {
        chosen.iter().flatten().zip(counts.iter().flatten()).all(|(places, &count)| places.len() == count as usize)
    });
    chosen.unwrap_or_else(|| {
        [0, 1].map(|side| {
            counts[side].iter().enumerate().map(|(index, &count)| places(game, side, index, count)).collect()
        })
    })
}

/// Where `count` figures of a group stand in the typical deployment, or come on.
pub(super) fn places(game: &Skirmish, side: SideIndex, index: usize, count: u32) -> Vec<Point> {
    arrival_places(game, side, index, count).unwrap_or_else(|| game.places[side][index][..count as usize].to_vec())
}

/// The place that a group's `at` would name; `None` if none of it is on the field at the start.
pub(super) fn west_end_of_front(game: &Skirmish, side: SideIndex, index: usize) -> Option<Point> {
    let forward = game.sides[side].edge.forward();
    game.places[side][index].iter().copied().min_by_key(|at| (-at.y * forward, at.x))
}

/// Where so many figures of each group stand, or come on. Those who find no room in their own half are left out.
pub(crate) fn place_recruits(game: &Skirmish, plans: &[BattlePlan; 2], counts: &[Vec<u32>; 2]) -> [Vec<Vec<Point>>; 2] {
    let mut arrangement = arrange(game, plans, counts, Overflow::IsLeftOut);
    for (side, groups) in arrangement.iter_mut().enumerate() {
        for (index, places) in groups.iter_mut().enumerate() {
            places.extend(arrival_places(game, side, index, counts[side][index]).unwrap_or_default());
        }
    }
    arrangement
}

/// Where `count` figures of a group come on; `None` if the group is not late. A figure whose place on the border is
/// impassable takes the nearest free one.
fn arrival_places(game: &Skirmish, side: SideIndex, index: usize, count: u32) -> Option<Vec<Point>> {
    let keys = &game.sides[side].groups[index].keys;
    let border = keys.arrival?.border(game.sides[side].edge);
    let gait = game.stats_of(side, index).standing_gait();
    let spacing = game.constants.reach_mm;
    let at = keys.at.as_ref().map_or(game.field.size.scaled(1, 2), |(at, _)| *at);
    let wanted = border.places(at, game.field.size, count, keys.front, Point { x: spacing, y: spacing });
    let mut room = Room::new(&game.field, &game.constants);
    let (mut places, displaced): (Vec<_>, Vec<_>) = wanted.into_iter().partition(|&at| room.try_take(at, gait));
    // A group of which nobody can come on is a mistake, and is left for `check_arrivals` to report.
    if places.is_empty() {
        return Some(displaced);
    }
    let forward = game.sides[side].edge.forward();
    places.extend(displaced.into_iter().map_while(|at| room.take_nearest(at, gait, forward, |_| true)));
    Some(places)
}

pub(super) fn check_arrivals(game: &Skirmish, report: &Report) {
    for (side, Side { groups, .. }) in game.sides.iter().enumerate() {
        for (index, group) in groups.iter().enumerate() {
            let Some(places) = arrival_places(game, side, index, group.size.most()) else { continue };
            let gait = game.unit_types[group.unit_type].stats.standing_gait();
            if !places.into_iter().all(|at| game.field.has_footing(at, gait)) {
                let cause =
                    format!("group `{}` would arrive on ground that it cannot enter, or run off the field", group.name);
                report.error(group.place.problem(cause).fix("give it another `at` or `front`").of_room());
            }
        }
    }
}

/// Refuses an `at` on which not even a group's first figure can stand, since no growth of the group explains that.
fn check_corners(game: &Skirmish, report: &Report) {
    let mut room = Room::new(&game.field, &game.constants);
    for side in &game.sides {
        for group in side.groups.iter().filter(|group| group.keys.arrival.is_none() && group.size.most() > 0) {
            let Some((at, place)) = &group.keys.at else { continue };
            let gait = game.unit_types[group.unit_type].stats.standing_gait();
            let cause = if room.try_take(*at, gait) {
                continue;
            } else if !game.field.contains(*at) {
                let [width, length] =
                    [game.field.size.x, game.field.size.y].map(|mm| game.constants.melee.measures.steps(mm));
                format!("is off the field, which is {width} by {length} steps")
            } else if !gait.can_enter(game.field.surface(*at)) {
                "stands on ground that it cannot enter".to_owned()
            } else {
                "has the same `at` as another group".to_owned()
            };
            let problem = place.problem(format!("group `{}` of `{}` {cause}", group.name, side.name)).fix("move it");
            report.error(if game.field.has_footing(*at, gait) { problem } else { problem.of_room() });
        }
    }
}

/// The width of table on which each side's figures fit into their own half.
pub(super) fn width_needed_mm(sides: &[Side; 2], size: Point, constants: &Constants) -> i32 {
    let at_start = |side: &Side| {
        side.groups.iter().filter(|group| group.keys.arrival.is_none()).map(|group| group.size.most()).sum::<u32>()
    };
    let ranks = ((size.y / 2 - edge_margin_mm(size, constants)) / constants.reach_mm).max(1) as u32;
    (at_start(&sides[0]).max(at_start(&sides[1])).div_ceil(ranks) as i32 - 1) * constants.reach_mm
}
