//! Laying out ground and judging it, for both rule sets that are played on a table.

use std::fmt::Display;
use std::ops::Range;

use sim_core::{Position, Scenario, Surface};

use crate::support::SEED;

/// A `--set` of the features, each given as its kind, and its west, east, south and north edges.
pub fn ground(features: &[(&str, [impl Display; 4])]) -> String {
    let entries =
        features.iter().map(|(kind, [w, e, s, n])| format!("{{ kind = '{kind}', x = [{w}, {e}], y = [{s}, {n}] }}"));
    format!("field.features=[{}]", entries.collect::<Vec<_>>().join(", "))
}

/// Red's wins, and all wins.
pub fn wins(scenario: &Scenario, runs: Range<u64>) -> (u64, u64) {
    let winners: Vec<_> = runs.filter_map(|run| scenario.play(SEED, run).winner).collect();
    (winners.iter().filter(|&&side| side == 0).count() as u64, winners.len() as u64)
}

/// Whether tiles that are neither water nor wall join two places, which are in millimetres.
pub fn has_way(scenario: &Scenario, from: (i32, i32), to: (i32, i32)) -> bool {
    let ground = scenario.ground();
    let size = ground.tile_size;
    let tile = |(x, y)| ground.index_of(Position { x, y });
    let is_on_table =
        |(x, y)| (0..ground.width as i32 * size).contains(&x) && (0..ground.length as i32 * size).contains(&y);
    let is_barred = |place| [Surface::Water, Surface::Wall].contains(&ground.tiles[tile(place)].surface);
    let mut reached = vec![false; ground.tiles.len()];
    let mut open = vec![from];
    while let Some(place @ (x, y)) = open.pop() {
        if is_on_table(place) && !is_barred(place) && !reached[tile(place)] {
            reached[tile(place)] = true;
            open.extend([(x - size, y), (x + size, y), (x, y - size), (x, y + size)]);
        }
    }
    reached[tile(to)]
}

/// A test of tactics is run with each of these, since both kinds of side have tactics of their own.
pub const CONCERTED_OR_NOT: [&str; 2] = ["constants.concerted=true", "constants.concerted=false"];
