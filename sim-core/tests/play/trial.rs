//! Sizing a battle until it is in doubt, and judging each change to it.

use sim_core::Scenario;

use crate::armies::{self, Lots};
use crate::changes::{self, Change};
use crate::setup::{Rules, Setup};

/// The share of troops by which a changed army is made larger, or smaller.
const ALLOWANCE: f64 = 0.05;
/// A change is first played briefly. Only one that then looks suspect is played at length, on fresh dice.
const SCREENINGS: [Runs; 2] = [Runs { seed: 2, count: 100 }, Runs { seed: 6, count: 300 }];
const SCREENING_MARGIN: f64 = 0.02;
const FIRST_ESTIMATE: Runs = Runs { seed: 3, count: 400 };
const CONFIRMING: [Runs; 2] = [Runs { seed: 4, count: 1000 }, Runs { seed: 5, count: 1000 }];
const SIZING_RUNS: u64 = 60;
const SIZING_ROUNDS: u64 = 8;
/// A score is clearly another if it is so many standard errors away.
const CLEARLY: f64 = 3.0;

#[derive(Clone, Copy)]
struct Runs {
    seed: u64,
    count: u64,
}

/// Red's share of the wins, with a draw as half.
fn score(scenario: &Scenario, Runs { seed, count }: Runs) -> f64 {
    let points = |run| scenario.play(seed, run).winner.map_or(0.5, |winner| if winner == 0 { 1.0 } else { 0.0 });
    (0..count).map(points).sum::<f64>() / count as f64
}

/// A change that did what it should not.
pub struct Finding {
    pub change: String,
    /// Before the change, and after it.
    pub scores: [f64; 2],
    pub scenarios: [String; 2],
}

/// The random battle of this number, with blue's strength such that either side may win.
pub fn in_doubt(rules: Rules, number: u64) -> Setup {
    let mut lots = Lots::new(1, number);
    loop {
        let mut setup = armies::draw(rules, &mut lots);
        let [mut weak, mut strong] = [0.25_f64, 4.0];
        for round in 0..SIZING_ROUNDS {
            setup.strengths[1] = (weak * strong).sqrt();
            let runs = Runs { seed: 10 + round, count: SIZING_RUNS };
            let red_wins = setup.compile().is_some_and(|scenario| score(&scenario, runs) > 0.5);
            *(if red_wins { &mut weak } else { &mut strong }) = setup.strengths[1];
        }
        if setup.compile().is_some_and(|scenario| (0.3..0.7).contains(&score(&scenario, SCREENINGS[0]))) {
            return setup;
        }
    }
}

pub fn try_battle(rules: Rules, number: u64) -> Vec<Finding> {
    let setup = in_doubt(rules, number);
    let mut baseline = Baseline::of(&setup);
    let changes = changes::draw(&setup, &mut Lots::new(2, number));
    changes.iter().filter_map(|change| baseline.judge(change)).collect()
}

/// The battle before any change.
pub struct Baseline {
    text: String,
    scenario: Scenario,
    estimate: f64,
    /// Its score over many battles, once a change has needed it.
    confirmed: Option<f64>,
}

impl Baseline {
    pub fn of(setup: &Setup) -> Self {
        let scenario = setup.compile().expect("it has been played");
        Self { text: setup.to_toml(), estimate: score(&scenario, FIRST_ESTIMATE), scenario, confirmed: None }
    }

    pub fn judge(&mut self, change: &Change) -> Option<Finding> {
        self.judge_with(change, 1.0).or_else(|| change.is_neutral.then(|| self.judge_with(change, -1.0))?)
    }

    /// With a `sign` of 1 the changed army is made larger, and must not score less. With -1 it is the reverse.
    fn judge_with(&mut self, change: &Change, sign: f64) -> Option<Finding> {
        let mut setup = change.setup.clone();
        setup.strengths[0] *= 1.0 + sign * ALLOWANCE;
        let scenario = setup.compile()?;
        if SCREENINGS.iter().any(|&runs| sign * (score(&scenario, runs) - self.estimate) > SCREENING_MARGIN) {
            return None;
        }
        let before = *self.confirmed.get_or_insert_with(|| score(&self.scenario, CONFIRMING[0]));
        let after = score(&scenario, CONFIRMING[1]);
        let variance = |score: f64| score * (1.0 - score) / CONFIRMING[0].count as f64;
        let is_violation = sign * (before - after) > CLEARLY * (variance(before) + variance(after)).sqrt();
        is_violation.then(|| Finding {
            change: change.name.clone(),
            scores: [before, after],
            scenarios: [self.text.clone(), setup.to_toml()],
        })
    }
}

/// A random battle as it is drawn, which the rules allow.
fn any_battle(rules: Rules, number: u64) -> Setup {
    let mut lots = Lots::new(3, number);
    std::iter::repeat_with(|| armies::draw(rules, &mut lots)).find(|setup| setup.compile().is_some()).unwrap()
}

pub fn assert_names_do_not_matter(rules: Rules, number: u64) {
    let mut setup = any_battle(rules, number);
    // Two groups of one type differ in nothing but their names and sizes.
    let mut twin = setup.armies[0][0].clone();
    (twin.name, twin.count) = ("twin".to_owned(), 1);
    setup.armies[0].push(twin);
    let mut renamed = setup.clone();
    for (group, name) in renamed.armies.iter_mut().flatten().zip(('a'..='z').rev()) {
        group.name = name.to_string();
    }
    let [one, other] = [&setup, &renamed].map(|setup| setup.compile().unwrap());
    for run in 0..10 {
        assert_eq!(one.play(1, run), other.play(1, run), "{}", setup.to_toml());
    }
}

pub fn assert_mirror_is_even(rules: Rules, number: u64) {
    let mut setup = any_battle(rules, number);
    setup.armies[1] = setup.armies[0].clone();
    let runs = Runs { seed: 1, count: 400 };
    let score = score(&setup.compile().unwrap(), runs);
    assert!((score - 0.5).abs() <= 4.0 * (0.25 / runs.count as f64).sqrt(), "{score}\n{}", setup.to_toml());
}
