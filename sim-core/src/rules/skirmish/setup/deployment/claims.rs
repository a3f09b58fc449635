//! The place that each figure wants at the start, and who gets it where two want the same. All of it is house rules.

use super::lines::{BattleOrder, Contingent};
use super::room::Room;
use crate::engine::event::SideIndex;
use crate::engine::point::Point;
use crate::rules::skirmish::Skirmish;
use crate::rules::skirmish::command::arm::Arm;
use crate::rules::skirmish::command::plan::BattlePlan;
use crate::rules::skirmish::constants::Constants;
use crate::scenario::ranks::Ranks;
use crate::scenario::sides::Edge;

/// What becomes of a figure for whom its own half has no room.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::rules::skirmish) enum Overflow {
    /// It gets no place. Armies that are bought or recruited keep to their halves.
    IsLeftOut,
    /// It stands in the enemy's half, which earns its scenario a warning.
    Crosses,
}

/// A figure, and where it would stand if nothing were in the way.
struct Claim<'a> {
    side: SideIndex,
    contingent: Contingent<'a>,
    /// The figure's number within its group.
    number: usize,
    wanted: Point,
}

/// For each side and each of its groups, the places of its figures. Groups with an `at` claim theirs first, a man of
/// each in turn. A figure whose place is taken gets the nearest free one.
pub(super) fn arrange(
    game: &Skirmish,
    plans: &[BattlePlan; 2],
    counts: &[Vec<u32>; 2],
    overflow: Overflow,
) -> [Vec<Vec<Point>>; 2] {
    let contingents = [0, 1].map(|side| at_start(game, side, &plans[side], &counts[side]));
    let mut arrangement = counts
        .each_ref()
        .map(|counts| counts.iter().map(|&count| Vec::with_capacity(count as usize)).collect::<Vec<_>>());
    let mut written: Vec<_> = (0..2).flat_map(|side| written_claims(game, side, &contingents[side])).collect();
    written.sort_by_key(|claim| claim.number);
    let gap_mm = clock_gap_mm(game, &contingents);
    let mut chosen = Vec::new();
    for side in 0..2 {
        let aim = Aim { x: centre_x(game, 1 - side, &written), hand: plans[side].hand, gap_mm };
        chosen.extend(chosen_claims(game, side, &contingents[side], aim));
    }
    // Lines on an empty table cannot be in each other's way, which spares most battles the search for room.
    let is_in_place =
        |claim: &Claim<'_>| game.field.contains(claim.wanted) && is_own_half(game, claim.side, claim.wanted);
    if game.field.is_bare && written.is_empty() && chosen.iter().all(is_in_place) {
        chosen.iter().for_each(|claim| arrangement[claim.side][claim.contingent.index].push(claim.wanted));
        return arrangement;
    }
    let mut room = Room::new(&game.field, &game.constants);
    let mut left_over = Vec::new();
    for mut claims in [written, chosen] {
        claims.retain(|&Claim { side, contingent, wanted, .. }| {
            let gait = contingent.stats.standing_gait();
            let is_fit = || is_own_half(game, side, wanted) && game.footing[side].is_fit(&game.field, wanted, gait);
            let is_placed = (contingent.group.keys.at.is_some() || is_fit()) && room.try_take(wanted, gait);
            arrangement[side][contingent.index].extend(is_placed.then_some(wanted));
            !is_placed
        });
        let mut is_full = [false; 2];
        for claim in claims {
            let place = if is_full[claim.side] { None } else { displace(game, &mut room, &claim) };
            is_full[claim.side] = place.is_none();
            arrangement[claim.side][claim.contingent.index].extend(place);
            left_over.extend(place.is_none().then_some(claim));
        }
    }
    for Claim { side, contingent, wanted, .. } in left_over.into_iter().filter(|_| overflow == Overflow::Crosses) {
        let forward = game.sides[side].edge.forward();
        let Some(place) = room.take_nearest(wanted, contingent.stats.standing_gait(), forward, |_| true) else { break };
        arrangement[side][contingent.index].push(place);
    }
    arrangement
}

/// The groups of a side that start on the field.
fn at_start<'a>(game: &'a Skirmish, side: SideIndex, plan: &'a BattlePlan, counts: &[u32]) -> Vec<Contingent<'a>> {
    let groups = game.sides[side].groups.iter().zip(counts).enumerate();
    let contingents = groups.map(|(index, (group, &count))| {
        let part = &plan.parts[game.kind_of(side, group)];
        Contingent { index, group, stats: game.stats_of(side, index), part, count }
    });
    contingents.filter(|it| it.count > 0 && it.group.keys.arrival.is_none()).collect()
}

/// The mean `x` of a side's figures, as far as the other can tell: those whose places are not written stand in the
/// middle, and an ambush is not seen.
fn centre_x(game: &Skirmish, side: SideIndex, written: &[Claim<'_>]) -> i32 {
    let seen = written.iter().filter(|claim| claim.side == side && !claim.contingent.group.keys.is_ambush);
    let middle = game.field.size.x / 2;
    middle + seen.map(|claim| claim.wanted.x - middle).sum::<i32>() / game.sides[side].most_units().max(1) as i32
}

/// Takes another place for a figure, in its own half or behind its group's `at`. If possible it is on the same side of
/// any wall or river as that `at`, or as the enemy.
fn displace(game: &Skirmish, room: &mut Room<'_>, claim: &Claim<'_>) -> Option<Point> {
    let gait = claim.contingent.stats.standing_gait();
    let forward = game.sides[claim.side].edge.forward();
    let corner = claim.contingent.group.keys.at.as_ref().map(|(at, _)| *at);
    let is_in_bounds =
        |at: Point| is_own_half(game, claim.side, at) || corner.is_some_and(|corner| (at.y - corner.y) * forward <= 0);
    let is_good = |at: Point| match corner {
        Some(corner) => game.field.is_clear(corner, at, gait),
        None => game.footing[claim.side].is_fit(&game.field, at, gait),
    };
    let good = room.take_nearest(claim.wanted, gait, forward, |at| is_in_bounds(at) && is_good(at));
    good.or_else(|| room.take_nearest(claim.wanted, gait, forward, is_in_bounds))
}

pub(super) fn is_own_half(game: &Skirmish, side: SideIndex, at: Point) -> bool {
    (2 * at.y - game.field.size.y) * game.sides[side].edge.forward() <= -game.constants.base_mm
}

/// The claims of the groups that have an `at`.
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

/// Where a side draws up its line.
#[derive(Clone, Copy)]
struct Aim {
    /// The line's centre is as near to this as the table allows.
    x: i32,
    /// 1 or -1: which wing is filled first.
    hand: i32,
    /// If given, the front is half of this from the middle of the table.
    gap_mm: Option<i32>,
}

/// The claims of the groups with no `at`.
fn chosen_claims<'a>(
    game: &Skirmish,
    side: SideIndex,
    contingents: &[Contingent<'a>],
    Aim { x, hand, gap_mm }: Aim,
) -> Vec<Claim<'a>> {
    let size = game.field.size;
    let unplaced = contingents.iter().copied().filter(|it| it.group.keys.at.is_none()).collect();
    let order = if game.is_concerted[side] {
        BattleOrder::by_plan(game, unplaced)
    } else {
        BattleOrder::as_written(game, unplaced)
    };
    let depth_mm = order.depth_mm - game.constants.reach_mm;
    let usual_mm = edge_margin_mm(size, &game.constants) + depth_mm;
    let wanted_mm = gap_mm.map_or(usual_mm, |gap_mm| ((size.y - gap_mm) / 2).max(depth_mm));
    let front_mm = wanted_mm.min(size.y / 2 - game.constants.reach_mm);
    let half_mm = order.places.iter().map(|(_, offset)| offset.x.abs()).max().unwrap_or(0);
    let centre_x = x.min(size.x - half_mm).max(half_mm);
    let claim = |(number, &(index, offset)): (usize, &(usize, Point))| {
        let from_edge = front_mm - offset.y;
        let y = if game.sides[side].edge == Edge::South { from_edge } else { size.y - from_edge };
        let contingent = contingents[contingents.partition_point(|it| it.index < index)];
        Claim { side, contingent, number, wanted: Point { x: centre_x + hand * offset.x, y } }
    };
    order.places.iter().enumerate().map(claim).collect()
}

/// The gap between the two fronts under a clock, which lets the slowest fighters of both sides meet once each has
/// moved. `None` without a clock.
fn clock_gap_mm(game: &Skirmish, contingents: &[Vec<Contingent<'_>>; 2]) -> Option<i32> {
    let pace_mm = |side: &Vec<Contingent<'_>>| {
        let fighters = side.iter().filter(|it| it.part.arm == Arm::Fighters);
        let paces = fighters.map(|it| it.stats.move_mm(it.stats.kit.mount.is_some()));
        paces.min().unwrap_or(game.constants.run_up_mm)
    };
    game.engagement.is_some().then(|| contingents.iter().map(pace_mm).sum())
}

/// How far from its own edge a side's last rank stands.
pub(super) fn edge_margin_mm(size: Point, constants: &Constants) -> i32 {
    constants.melee.measures.step_mm.min(size.y / 8)
}
