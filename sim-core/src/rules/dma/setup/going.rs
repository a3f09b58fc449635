//! What bad ground costs a unit that is choosing its way. This is a house rule.

use crate::engine::ground::{Position, Surface};
use crate::rules::dma::constants::Constants;
use crate::rules::dma::field::{Field, stuck_chance};
use crate::rules::dma::keys::stats::Stats;
use crate::rules::dma::space::grid::{Cell, Rect};
use crate::rules::dma::space::tolls::Tolls;

/// Costs are in hundredths of a cell of open ground.
const OPEN: u64 = 100;
/// Mud costs this besides the turns that it holds a unit, since a move ends where it begins.
const MUD_EDGE: u64 = 40;
/// To a rider, whom stakes stop and may hit.
const STAKES: u64 = 8 * OPEN;
const MOST_TOLL: u64 = 15;
/// So many units can follow one another along a lane, before they would sooner cross bad ground abreast.
const UNITS_TO_A_FILE: u64 = 6;
const WIDEST_LANE: u64 = 12;

/// The width of the narrowest lane of better ground that is of any use to so many units.
pub(super) fn lane_for(units: u64) -> usize {
    (units / UNITS_TO_A_FILE + 1).min(WIDEST_LANE) as usize
}

/// Each cell's cost as a multiple of the cheapest, less one. `None` if all the ground is about as good. Better ground
/// that is less than a `lane` wide counts as the worse beside it, since troops would only queue there.
pub(super) fn tolls(stats: &Stats, lane: usize, field: &Field, constants: &Constants) -> Option<Tolls> {
    let Field { grid, open, bad, .. } = *field;
    let area = Rect { west: open.west, east: open.east, ..bad };
    let lane = lane.min(open.columns().count());
    let mut runs = Vec::new();
    for row in field.stretches.chunk_by(|one, other| one.south == other.south) {
        let cost_of =
            |stretch: &Rect| cost(stats, grid.cell(Position { x: stretch.west, y: stretch.south }), field, constants);
        let start = runs.len();
        runs.extend(row.iter().map(|stretch| (*stretch, cost_of(stretch))));
        if lane > 1 {
            close_narrow_lanes(&mut runs[start..], lane);
        }
    }
    let least = if area == open { runs.iter().map(|run| run.1).min()? } else { OPEN };
    let toll = |cost: u64| ((cost + least / 2) / least - 1).min(MOST_TOLL) as u32;
    Tolls::new(grid, runs.into_iter().map(|(stretch, cost)| (stretch, toll(cost))))
}

/// Raises the cost of each stretch of a row to that of the best `lane` which holds it: a lane costs as its worst cell.
/// The lane is widened from the stretch, each time toward the cheaper side.
fn close_narrow_lanes(row: &mut [(Rect, u64)], lane: usize) {
    for index in 0..row.len() {
        let (mut first, mut last) = (index, index);
        while ((row[last].0.east - row[first].0.west) as usize) < lane - 1 {
            let [west, east] =
                [first.wrapping_sub(1), last + 1].map(|next| row.get(next).map_or(u64::MAX, |run| run.1));
            (first, last) = if west <= east && first > 0 { (first - 1, last) } else { (first, last + 1) };
            row[index].1 = row[index].1.max(west.min(east));
        }
    }
}

fn cost(stats: &Stats, cell: Cell, field: &Field, constants: &Constants) -> u64 {
    let dry = match field.surface(cell) {
        Surface::Stakes if stats.is_mounted => STAKES,
        _ if field.is_slow(cell) => OPEN * constants.combat.slow_cost as u64,
        _ => OPEN,
    };
    if !field.is_soft(cell) {
        return dry;
    }
    let (stuck, total) = stuck_chance(stats, field.depth(cell), constants);
    let turns_lost = if stuck == 0 { 0 } else { dry.saturating_mul(stuck) / (total - stuck).max(1) };
    (dry + turns_lost.min(u32::MAX.into())) + if stuck == 0 { 0 } else { MUD_EDGE }
}
