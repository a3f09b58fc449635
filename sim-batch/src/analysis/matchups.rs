//! Every unit type against every other, at equal cost.

use std::collections::{BTreeSet, VecDeque};

use indexmap::IndexMap;
use serde::Serialize;
use sim_core::{Draft, Problem, Purpose};
use statrs::distribution::{Binomial, DiscreteCDF};

use super::lab::Lab;
use super::score::{Estimate, Record, Score};
use super::tournament::{BUDGET_SPREAD, Bout, Tournament, pairs};
use super::{Cell, Tabular, equilibrium, row};
use crate::Error;

/// The chance of calling any even matchup a win, over the whole table.
const FAMILY_LEVEL: f64 = 0.05;
const MOST_CYCLES: usize = 20;

/// What beats what.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Matchups {
    /// The middle budget.
    pub budget: f64,
    /// The row's score against the column.
    pub matrix: IndexMap<String, IndexMap<String, Score>>,
    /// Each unit type's mean score against the others.
    pub overall: IndexMap<String, Score>,
    /// Those that each beats, after Holm's correction.
    pub beats: IndexMap<String, Vec<String>>,
    /// Those that beat every other.
    pub dominant: Vec<String>,
    /// Those that every other beats.
    pub dominated: Vec<String>,
    /// In each, a unit type beats the next, and the last beats the first.
    pub cycles: Vec<Vec<String>>,
    /// How often to buy an army of each, so that no choice of the opponent's does better than even.
    pub equilibrium: IndexMap<String, Estimate>,
}

/// Plays the unit types in `chosen`, or all of them, against each other and against themselves.
pub fn matchups(lab: &mut Lab<'_>, draft: &Draft, chosen: &[String], budget: f64) -> Result<Matchups, Error> {
    let tournament = Tournament::new(lab, draft, chosen, budget)?;
    let (names, all) = (&tournament.names, Vec::from_iter(0..tournament.names.len()));
    let count = |unit: usize| budget / tournament.costs[unit];
    if let Some(unit) =
        all.iter().copied().find(|&unit| !tournament.has_room(unit, count(unit) * (1.0 + BUDGET_SPREAD)))
    {
        let cause = format!(
            "this buys up to {:.0} of `{}`, which is more than the scenario allows a side",
            count(unit) * (1.0 + BUDGET_SPREAD),
            names[unit]
        );
        return Err(Problem::new(format!("--budget {budget}"), cause)
            .fix("lower the budget, or enlarge the field")
            .into());
    }
    let bout = |units: [usize; 2]| Bout { units, counts: units.map(count), runs: tournament.first_run(units)..0 };
    let bouts: Vec<_> = pairs(&all).into_iter().chain(all.iter().map(|&unit| [unit; 2])).map(bout).collect();
    let mut records = vec![vec![Record::default(); all.len()]; all.len()];
    for (Bout { units: [row, column], .. }, record) in
        bouts.iter().zip(tournament.play_in_full(lab, lab.effort, Purpose::Battle, &bouts)?)
    {
        records[*column][*row] = record.reversed();
        records[*row][*column] = record;
    }
    let beats = significant_wins(&records);
    let mix = equilibrium::mix(&records, lab.seed);
    if mix.is_none() {
        lab.warnings.push(
            Problem::new("matchups", "the equilibrium could not be worked out").fix("try more --runs").to_string(),
        );
    }
    let named = |units: &mut dyn Iterator<Item = usize>| units.map(|unit| names[unit].clone()).collect::<Vec<_>>();
    let others = |unit: usize| all.iter().copied().filter(move |&other| other != unit);
    let overall = |unit: usize| Score::mean(&others(unit).map(|other| records[unit][other]).collect::<Vec<_>>());
    Ok(Matchups {
        budget,
        matrix: by_name(names, records.iter().map(|row| by_name(names, row.iter().map(Record::summary)))),
        overall: by_name(names, all.iter().copied().map(overall)),
        dominant: named(&mut all.iter().copied().filter(|&unit| beats[unit].len() == all.len() - 1)),
        dominated: named(
            &mut all.iter().copied().filter(|&unit| others(unit).all(|other| beats[other].contains(&unit))),
        ),
        cycles: cycles(&beats).into_iter().map(|cycle| named(&mut cycle.into_iter())).collect(),
        beats: by_name(names, beats.iter().map(|beaten| named(&mut beaten.iter().copied()))),
        equilibrium: by_name(names, mix.into_iter().flatten()),
    })
}

fn by_name<T>(names: &[String], values: impl Iterator<Item = T>) -> IndexMap<String, T> {
    names.iter().cloned().zip(values).collect()
}

/// Whom each unit type beats: an exact sign test of wins against losses, with Holm's correction over all pairs.
fn significant_wins(records: &[Vec<Record>]) -> Vec<BTreeSet<usize>> {
    let test = |[row, column]: [usize; 2]| {
        let Record { wins, losses, .. } = records[row][column];
        let chance = 2.0 * Binomial::new(0.5, wins + losses).expect("one half is a chance").cdf(wins.min(losses));
        (chance, if wins > losses { [row, column] } else { [column, row] })
    };
    let mut tests: Vec<_> = pairs(&Vec::from_iter(0..records.len())).into_iter().map(test).collect();
    tests.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut beats = vec![BTreeSet::new(); records.len()];
    let passed =
        tests.iter().enumerate().take_while(|(rank, test)| test.0 <= FAMILY_LEVEL / (tests.len() - rank) as f64);
    passed.for_each(|(_, &(_, [winner, loser]))| _ = beats[winner].insert(loser));
    beats
}

/// The shortest cycle through each win that lies on one, shortest first.
fn cycles(beats: &[BTreeSet<usize>]) -> Vec<Vec<usize>> {
    let through = |winner: usize, loser: usize| {
        let (mut paths, mut seen) = (VecDeque::from([vec![loser]]), BTreeSet::from([loser]));
        while let Some(mut path) = paths.pop_front() {
            let last = path[path.len() - 1];
            if last == winner {
                let lowest = (0..path.len()).min_by_key(|&index| path[index])?;
                path.rotate_left(lowest);
                return Some((path.len(), path));
            }
            paths.extend(
                beats[last].iter().filter(|&&next| seen.insert(next)).map(|&next| [&path[..], &[next]].concat()),
            );
        }
        None
    };
    let wins = beats.iter().enumerate().flat_map(|(winner, beaten)| beaten.iter().map(move |&loser| (winner, loser)));
    let found: BTreeSet<_> = wins.filter_map(|(winner, loser)| through(winner, loser)).collect();
    found.into_iter().take(MOST_CYCLES).map(|(_, cycle)| cycle).collect()
}

impl Tabular for Matchups {
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>) {
        let cells =
            self.matrix.iter().flat_map(|(unit, row)| row.iter().map(move |(opponent, score)| (unit, opponent, score)));
        let line = |(unit, opponent, score): (&String, &String, &Score)| {
            let beats = if self.beats[unit].contains(opponent) { "true" } else { "false" };
            row![
                unit.as_str(),
                opponent.as_str(),
                score.score,
                score.low,
                score.high,
                score.draws,
                score.runs as f64,
                beats
            ]
        };
        (vec!["unit", "opponent", "score", "low", "high", "draws", "runs", "beats"], cells.map(line).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holm_asks_more_of_a_win_among_many_matchups() {
        // 15 wins to 5 has a two-sided chance of 0.041: enough alone, but not as the best of three.
        let (lead, even) = (Record { wins: 15, draws: 9, losses: 5 }, Record { wins: 10, draws: 0, losses: 10 });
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
