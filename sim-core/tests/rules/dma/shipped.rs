//! Battles of the shipped unit types, with the default constants.

use sim_core::{Outcome, Scenario};

use crate::support::{SEED, compile, sides};

const ROSTER: &str = include_str!("../../../../scenarios/rosters/medieval.toml");
pub const RUNS: u64 = 400;

/// A battle of the shipped unit types on a field of 40 × 30.
pub fn battle(red: &[&str], blue: &[&str], changes: &[&str]) -> Scenario {
    let head = "rules = 'dma'\nfield = { width = 40, length = 30 }";
    compile(&format!("{head}\n{ROSTER}\n{}", sides(red, blue)), changes)
}

pub fn outcomes(scenario: &Scenario) -> impl Iterator<Item = Outcome> {
    (0..RUNS).map(|run| scenario.play(SEED, run))
}

/// Red's share of the battles, with half of the draws.
pub fn score(scenario: &Scenario) -> f64 {
    outcomes(scenario).map(|outcome| outcome.winner.map_or(0.5, |side| [1.0, 0.0][side])).sum::<f64>() / RUNS as f64
}
