//! The place that each figure wants at the start, and who gets it where two want the same. All of it is house rules.

use super::lines::{BattleOrder, Contingent};
use super::room::Room;
use crate::engine::event::SideIndex;
use crate::engine::point::Point;
use crate::rules::skirmish::Skirmish;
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
    mut contingents: [Vec<Contingent<'_>>; 2],
    overflow: Overflow,
) -> [Vec<Vec<Point>>; 2] {
    for side in &mut contingents {
        side.retain(|it| it.count > 0 && it.group.keys.arrival.is_none());
    }
    let mut arrangement = game.sides.each_ref().map(|side| vec![Vec::new(); side.groups.len()]);
    let mut room = Room::new(&game.field, &game.constants);
    let mut written: Vec<_> = (0..2).flat_map(|side| written_claims(game, side, &contingents[side])).collect();
    written.sort_by_key(|claim| claim.number);
    let gap_mm = clock_gap_mm(game, &contingents);
    let chosen = (0..2).flat_map(|side| chosen_claims(game, side, &contingents[side], gap_mm)).collect();
    let mut left_over = Vec::new();
    for mut claims in [written, chosen] {
        claims.retain(|&Claim { side, contingent, wanted, .. }| {
            let is_allowed = contingent.group.keys.at.is_some() || is_own_half(game, side, wanted);
            let is_placed = is_allowed && room.try_take(wanted, contingent.stats.standing_gait());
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

/// Takes another place for a figure: in its own half or behind its group's `at`, and if possible on the same side of
/// any wall or river as that `at`.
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

/// The claims of the groups with no `at`. With a `gap_mm`, their front is half of that from the middle of the table.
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

/// The gap between the two fronts under a clock, which lets the slowest fighters of both sides meet once each has
/// moved. `None` without a clock.
fn clock_gap_mm(game: &Skirmish, contingents: &[Vec<Contingent<'_>>; 2]) -> Option<i32> {
    let pace_mm = |side: &Vec<Contingent<'_>>| {
        let fighters = side.iter().filter(|it| it.stats.arm().fights_hand_to_hand());
        let paces = fighters.map(|it| it.stats.move_mm(it.stats.kit.mount.is_some()));
        paces.min().unwrap_or(game.constants.run_up_mm)
    };
    game.engagement.is_some().then(|| contingents.iter().map(pace_mm).sum())
}

/// How far from its own edge a side's last rank stands.
pub(super) fn edge_margin_mm(size: Point, constants: &Constants) -> i32 {
    constants.melee.measures.step_mm.min(size.y / 8)
}
