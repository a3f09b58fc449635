//! Every unit type against every other, at equal cost.

mod against;
mod equilibrium;
mod tournament;

use std::collections::{BTreeSet, VecDeque};

use indexmap::IndexMap;
use serde::Serialize;
use sim_core::{Draft, Problem, Remedy};
use statrs::distribution::{Binomial, DiscreteCDF};

pub use self::against::{Agreement, Difference, PlayTests};
use self::tournament::Tournament;
use crate::analysis::lab::{Lab, TableBuilder, Tabular};
use crate::error::Error;
use crate::files::cells::Cell;
use crate::stats::interval::Estimate;
use crate::stats::math::all_pairs;
use crate::stats::score::{EVEN, Score, WinCounts};
use crate::stats::undecided::Undecided;

/// The chance of calling any even matchup a win, over the whole table.
const FAMILY_LEVEL: f64 = 0.05;

/// What beats what.
#[derive(Clone, Debug, Serialize)]
pub struct Matchups {
    /// The middle of the budgets that were played.
    pub budget: f64,
    /// The row's score against the column.
    pub matrix: IndexMap<String, IndexMap<String, Score>>,
    /// Each unit type's mean score against the others.
    pub overall: IndexMap<String, Score>,
    /// The unit types that each one beats beyond chance, after Holm's correction.
    pub beats: IndexMap<String, Vec<String>>,
    /// The unit types that beat every other.
    pub dominant: Vec<String>,
    /// The unit types that every other beats.
    pub dominated: Vec<String>,
    /// Lists in which each unit type beats the next, and the last beats the first.
    pub cycles: Vec<Vec<String>>,
    /// How often to field an army of each unit type, so that no choice of the opponent's does better than even.
    pub equilibrium: IndexMap<String, Estimate>,
    /// The draws among the battles between different unit types.
    pub undecided: Undecided,
    /// How near the scores are to a table of the user's, if he has given one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<Agreement>,
}

/// Plays the unit types in `chosen`, or all of them, against each other and against themselves.
pub fn matchups(lab: &mut Lab<'_>, draft: &Draft, chosen: &[String], budget: f64) -> Result<Matchups, Error> {
    let tournament = Tournament::new(lab, draft, chosen, budget)?;
    let (matrix, undecided) = play_matrix(lab, &tournament)?;
    let beats = significant_wins(&matrix);
    let mix = equilibrium::mix(&matrix, lab.seed);
    if mix.is_none() {
        lab.warn(Problem::new("matchups", "the equilibrium could not be worked out").remedy(Remedy::MoreRuns));
    }
    let names = &tournament.names;
    let units = || 0..names.len();
    let others = |unit: usize| units().filter(move |&other| other != unit);
    let overall = |unit: usize| Score::mean(&others(unit).map(|other| matrix[unit][other]).collect::<Vec<_>>());
    let is_dominant = |&unit: &usize| others(unit).all(|other| beats[unit].contains(&other));
    let is_dominated = |&unit: &usize| others(unit).all(|other| beats[other].contains(&unit));
    Ok(Matchups {
        budget,
        matrix: by_name(names, matrix.iter().map(|row| by_name(names, row.iter().map(WinCounts::summary)))),
        overall: by_name(names, units().map(overall)),
        dominant: names_of(names, units().filter(is_dominant)),
        dominated: names_of(names, units().filter(is_dominated)),
        cycles: cycles(&beats).into_iter().map(|cycle| names_of(names, cycle)).collect(),
        beats: by_name(names, beats.iter().map(|beaten| names_of(names, beaten.iter().copied()))),
        equilibrium: by_name(names, mix.into_iter().flatten()),
        undecided,
        against: None,
    })
}

/// The row's results against the column, and the draws off the diagonal.
fn play_matrix(lab: &mut Lab<'_>, tournament: &Tournament<'_>) -> Result<(Vec<Vec<WinCounts>>, Undecided), Error> {
    let unit_types = tournament.names.len();
    let mut matrix = vec![vec![WinCounts::default(); unit_types]; unit_types];
    let mut play = |pairs: Vec<[usize; 2]>| -> Result<Undecided, Error> {
        lab.take_undecided();
        let results = tournament.play_in_full(lab, &pairs)?;
        for ([row, column], counts) in pairs.into_iter().zip(results) {
            matrix[column][row] = counts.reversed();
            matrix[row][column] = counts;
        }
        Ok(lab.take_undecided())
    };
    let undecided = play(all_pairs(unit_types))?;
    play((0..unit_types).map(|unit| [unit, unit]).collect())?;
    Ok((matrix, undecided))
}

fn by_name<T>(names: &[String], values: impl Iterator<Item = T>) -> IndexMap<String, T> {
    names.iter().cloned().zip(values).collect()
}

fn names_of(names: &[String], units: impl IntoIterator<Item = usize>) -> Vec<String> {
    units.into_iter().map(|unit| names[unit].clone()).collect()
}

/// Whom each unit type beats: an exact sign test of wins against losses, with Holm's correction over all pairs.
fn significant_wins(matrix: &[Vec<WinCounts>]) -> Vec<BTreeSet<usize>> {
    let test = |[row, column]: [usize; 2]| {
        let WinCounts { wins, losses, .. } = matrix[row][column];
        let chance = 2.0 * Binomial::new(EVEN, wins + losses).expect("one half is a chance").cdf(wins.min(losses));
        (chance, if wins > losses { [row, column] } else { [column, row] })
    };
    let mut tests: Vec<_> = all_pairs(matrix.len()).into_iter().map(test).collect();
    tests.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut beats = vec![BTreeSet::new(); matrix.len()];
    for (rank, &(chance, [winner, loser])) in tests.iter().enumerate() {
        if chance > FAMILY_LEVEL / (tests.len() - rank) as f64 {
            break;
        }
        beats[winner].insert(loser);
    }
    beats
}

/// The shortest cycle through each win that lies on one, shortest first. Each begins with its lowest unit type.
fn cycles(beats: &[BTreeSet<usize>]) -> Vec<Vec<usize>> {
    let mut found = BTreeSet::new();
    for (winner, beaten) in beats.iter().enumerate() {
        for &loser in beaten {
            if let Some(mut cycle) = shortest_chain(beats, loser, winner) {
                let lowest = (0..cycle.len()).min_by_key(|&index| cycle[index]).expect("a chain has its ends");
                cycle.rotate_left(lowest);
                found.insert((cycle.len(), cycle));
            }
        }
    }
    found.into_iter().map(|(_, cycle)| cycle).collect()
}

/// The shortest list from `first` to `last` in which each unit type beats the next.
fn shortest_chain(beats: &[BTreeSet<usize>], first: usize, last: usize) -> Option<Vec<usize>> {
    let mut chains = VecDeque::from([vec![first]]);
    let mut seen = BTreeSet::from([first]);
    while let Some(chain) = chains.pop_front() {
        let end = chain[chain.len() - 1];
        if end == last {
            return Some(chain);
        }
        for &next in &beats[end] {
            if seen.insert(next) {
                chains.push_back([&chain[..], &[next]].concat());
            }
        }
    }
    None
}

impl Tabular for Matchups {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        let entries =
            self.matrix.iter().flat_map(|(unit, row)| row.iter().map(move |(opponent, score)| (unit, opponent, score)));
        TableBuilder::new(entries)
            .column("unit", |(unit, ..)| unit.as_str())
            .column("opponent", |(_, opponent, _)| opponent.as_str())
            .column("score", |(.., score)| score.score)
            .column("low", |(.., score)| score.low)
            .column("high", |(.., score)| score.high)
            .column("draws", |(.., score)| score.draws)
            .column("runs", |(.., score)| Cell::count(score.runs))
            .column("beats", |(unit, opponent, _)| if self.beats[unit].contains(opponent) { "true" } else { "false" })
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holm_asks_more_of_a_win_among_many_matchups() {
        // 15 wins to 5 has a two-sided chance of 0.041: enough alone, but not as the best of three.
        let lead = WinCounts { wins: 15, draws: 9, losses: 5 };
        let even = WinCounts { wins: 10, draws: 0, losses: 10 };
        assert_eq!(significant_wins(&[vec![even, lead], vec![even; 2]])[0], BTreeSet::from([1]));
        assert!(
            significant_wins(&[vec![even, lead, even], vec![even; 3], vec![even; 3]]).iter().all(BTreeSet::is_empty)
        );
    }

    #[test]
    fn each_cycle_is_found_once() {
        let beats = [vec![1, 4], vec![2], vec![3], vec![0], vec![]].map(BTreeSet::from_iter);
        assert_eq!(cycles(&beats), [[0, 1, 2, 3]]);
    }
}
