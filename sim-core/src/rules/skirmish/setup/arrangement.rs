//! Deployment in which groups make room for each other. All of it is house rules.

use super::battle_order::{BattleOrder, Contingent};
use super::deployment::{Recruit, Stand, edge_margin_mm};
use super::room::Room;
use super::stats::Arm;
use crate::document::reader::Report;
use crate::engine::event::SideIndex;
use crate::engine::point::Point;
use crate::rules::skirmish::Skirmish;
use crate::rules::skirmish::constants::Constants;
use crate::rules::skirmish::{Group, Side};
use crate::scenario::ranks::Ranks;
use crate::scenario::sides::Edge;

/// A figure, and where it would stand if nothing were in the way.
struct Claim<'a> {
    side: SideIndex,
    contingent: Contingent<'a>,
    /// Its number in its group.
    number: usize,
    wanted: Point,
}

/// For each side and each of its groups, the places of its figures.
type Arrangement = [Vec<Vec<Point>>; 2];

/// Places every figure that the dice may give a group.
pub(super) fn deploy(game: &Skirmish, report: &Report) -> [Vec<Stand>; 2] {
    check_corners(game, report);
    let contingents = [0, 1].map(|side| {
        let groups = game.sides[side].groups.iter().enumerate();
        let stats = |group: &Group| &game.unit_types[group.unit_type].stats;
        groups
            .map(|(index, group)| Contingent { index, group, stats: stats(group), count: group.size.most() })
            .collect()
    });
    let arrangement = arrange(game, contingents);
    for (side, groups) in game.sides.iter().zip(&arrangement) {
        for (group, places) in side.groups.iter().zip(groups) {
            let count = group.size.most();
            if group.keys.arrival.is_none() && places.len() < count as usize {
                let cause = format!("there is no room on the field for the {count} figures of group `{}`", group.name);
                report.error(group.place.problem(cause).fix("make the group smaller, or the field larger"));
            }
        }
    }
    arrangement.map(|groups| groups.into_iter().map(Stand::Places).collect())
}

/// The places of a campaign's recruits, who are in the order of their groups; `None` for one who finds no room.
pub(super) fn place_recruits(game: &Skirmish, recruits: &[Vec<Recruit>; 2]) -> [Vec<Option<Point>>; 2] {
    let contingents = [0, 1].map(|side| {
        let groups = recruits[side].chunk_by(|one, next| one.group == next.group);
        let contingents = groups.map(|members| Contingent {
            index: members[0].group,
            group: &game.sides[side].groups[members[0].group],
            stats: &members[0].stats,
            count: members.len() as u32,
        });
        contingents.collect::<Vec<_>>()
    });
    let arrangement = arrange(game, contingents.clone());
    [0, 1].map(|side| {
        let places_of = |it: &Contingent<'_>| {
            let places = match it.group.keys.arrival {
                Some(_) => arrival_places(game, side, it.index, it.count),
                None => arrangement[side][it.index].clone(),
            };
            places.into_iter().map(Some).chain(std::iter::repeat(None)).take(it.count as usize)
        };
        contingents[side].iter().flat_map(places_of).collect()
    })
}

/// Those of a late group who would come on over ground that they cannot enter do so as near as they can.
pub(super) fn arrival_places(game: &Skirmish, side: SideIndex, index: usize, count: u32) -> Vec<Point> {
    let gait = game.unit_types[game.sides[side].groups[index].unit_type].stats.standing_gait();
    let wanted = super::deployment::places_on_border(game, side, index, count);
    let mut room = Room::new(&game.field, &game.constants);
    let (mut places, displaced): (Vec<_>, Vec<_>) = wanted.into_iter().partition(|&at| room.take(at, gait));
    // A group of which nobody can come on is a mistake, and is left to be reported.
    if places.is_empty() {
        return displaced;
    }
    let forward = game.sides[side].edge.forward();
    places.extend(displaced.into_iter().map_while(|at| room.take_nearest(at, gait, forward, |_| true)));
    places
}

/// No growth of a group can explain a bad `at`.
fn check_corners(game: &Skirmish, report: &Report) {
    let mut room = Room::new(&game.field, &game.constants);
    for side in &game.sides {
        for group in side.groups.iter().filter(|group| group.keys.arrival.is_none() && group.size.most() > 0) {
            let Some((at, place)) = &group.keys.at else { continue };
            let gait = game.unit_types[group.unit_type].stats.standing_gait();
            let cause = if room.take(*at, gait) {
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
            report.error(place.problem(format!("group `{}` of `{}` {cause}", group.name, side.name)).fix("move it"));
        }
    }
}

/// Groups with an `at` have their places first, man by man in turn. Whoever is left over takes the nearest free one.
fn arrange(game: &Skirmish, mut contingents: [Vec<Contingent<'_>>; 2]) -> Arrangement {
    for side in &mut contingents {
        side.retain(|it| it.count > 0 && it.group.keys.arrival.is_none());
    }
    let mut arrangement = game.sides.each_ref().map(|side| vec![Vec::new(); side.groups.len()]);
    let mut room = Room::new(&game.field, &game.constants);
    let mut written: Vec<_> = (0..2).flat_map(|side| written_claims(game, side, &contingents[side])).collect();
    written.sort_by_key(|claim| claim.number);
    let gap_mm = clock_gap_mm(game, &contingents);
    let chosen = (0..2).flat_map(|side| chosen_claims(game, side, &contingents[side], gap_mm)).collect();
    for mut claims in [written, chosen] {
        claims.retain(|&Claim { side, contingent, wanted, .. }| {
            let is_allowed = contingent.group.keys.at.is_some() || is_own_half(game, side, wanted);
            let is_placed = is_allowed && room.take(wanted, contingent.stats.standing_gait());
            arrangement[side][contingent.index].extend(is_placed.then_some(wanted));
            !is_placed
        });
        let mut is_full = [false; 2];
        for claim in claims {
            let place = if is_full[claim.side] { None } else { displace(game, &mut room, &claim) };
            is_full[claim.side] = place.is_none();
            arrangement[claim.side][claim.contingent.index].extend(place);
        }
    }
    arrangement
}

/// A figure stays in its own half, and if it can on the same side of any wall or river as its group's `at`.
fn displace(game: &Skirmish, room: &mut Room<'_>, claim: &Claim<'_>) -> Option<Point> {
    let gait = claim.contingent.stats.standing_gait();
    let forward = game.sides[claim.side].edge.forward();
    let corner = claim.contingent.group.keys.at.as_ref().map(|(at, _)| *at);
    let is_in_bounds =
        |at: Point| is_own_half(game, claim.side, at) || corner.is_some_and(|corner| (at.y - corner.y) * forward <= 0);
    let with_group = corner.and_then(|corner| {
        room.take_nearest(claim.wanted, gait, forward, |at| is_in_bounds(at) && game.field.is_clear(corner, at, gait))
    });
    with_group.or_else(|| room.take_nearest(claim.wanted, gait, forward, is_in_bounds))
}

fn is_own_half(game: &Skirmish, side: SideIndex, at: Point) -> bool {
    (2 * at.y - game.field.size.y) * game.sides[side].edge.forward() <= -game.constants.base_mm
}

fn written_claims<'a>(game: &Skirmish, side: SideIndex, contingents: &[Contingent<'a>]) -> Vec<Claim<'a>> {
    let spacing = game.constants.reach_mm;
    let mut claims = Vec::new();
    for &contingent in contingents {
        let Some((corner, _)) = contingent.group.keys.at else { continue };
        let files_that_fit = (game.field.size.x - corner.x).max(0) / spacing + 1;
        let front = contingent.group.keys.front.map_or(files_that_fit, |front| front as i32);
        let ranks = Ranks { corner: corner.into(), front, spacing, backward: -game.sides[side].edge.forward() };
        let places = ranks.positions(contingent.count).enumerate();
        claims.extend(places.map(|(number, at)| Claim { side, contingent, number, wanted: at.into() }));
    }
    claims
}

/// The claims of the groups with no `at`. Their front is half of `gap_mm` from the middle of the table, if that is given.
fn chosen_claims<'a>(
    game: &Skirmish,
    side: SideIndex,
    contingents: &[Contingent<'a>],
    gap_mm: Option<i32>,
) -> Vec<Claim<'a>> {
    let size = game.field.size;
    let unplaced = contingents.iter().copied().filter(|it| it.group.keys.at.is_none()).collect();
    let order = if game.is_concerted[side] {
        BattleOrder::by_role(game, unplaced)
    } else {
        BattleOrder::as_written(game, unplaced)
    };
    let depth_mm = order.depth_mm - game.constants.reach_mm;
    let usual_mm = edge_margin_mm(size, &game.constants) + depth_mm;
    let wanted_mm = gap_mm.map_or(usual_mm, |gap_mm| ((size.y - gap_mm) / 2).max(depth_mm));
    let front_mm = wanted_mm.min(size.y / 2 - game.constants.reach_mm);
    let claim = |(number, &(index, offset)): (usize, &(usize, Point))| {
        let from_edge = front_mm - offset.y;
        let y = if game.sides[side].edge == Edge::South { from_edge } else { size.y - from_edge };
        let contingent = contingents[contingents.partition_point(|it| it.index < index)];
        Claim { side, contingent, number, wanted: Point { x: size.x / 2 + offset.x, y } }
    };
    order.places.iter().enumerate().map(claim).collect()
}

/// Under a clock the fronts stand so near that the slowest foot of both sides meet once each has moved.
fn clock_gap_mm(game: &Skirmish, contingents: &[Vec<Contingent<'_>>; 2]) -> Option<i32> {
    let pace_mm = |side: &Vec<Contingent<'_>>| {
        let fighters = side.iter().filter(|it| matches!(it.stats.arm(), Arm::Foot | Arm::Riders));
        let paces = fighters.map(|it| it.stats.move_mm(it.stats.kit.mount.is_some()));
        paces.min().unwrap_or(game.constants.run_up_mm)
    };
    (game.constants.deploys_for_clock && game.engagement.is_some()).then(|| contingents.iter().map(pace_mm).sum())
}

/// The width of table on which each side's figures fit into their own half.
pub(super) fn width_needed_mm(sides: &[Side; 2], size: Point, constants: &Constants) -> i32 {
    let at_start = |side: &Side| {
        side.groups.iter().filter(|group| group.keys.arrival.is_none()).map(|group| group.size.most()).sum::<u32>()
    };
    let ranks = ((size.y / 2 - edge_margin_mm(size, constants)) / constants.reach_mm).max(1) as u32;
    (at_start(&sides[0]).max(at_start(&sides[1])).div_ceil(ranks) as i32 - 1) * constants.reach_mm
}
