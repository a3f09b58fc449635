//! The search for fair costs: each matchup's curve, and the costs at which the curves balance.

use sim_core::{Problem, Purpose, Setting};

use crate::analysis::curve::{Curve, crossing};
use crate::analysis::lab::Lab;
use crate::analysis::tournament::{BUDGET_SPREAD, Pairing, Tournament, all_pairs, pairs};
use crate::error::Error;
use crate::job::effort::Effort;
use crate::stats::interval::Z;
use crate::stats::score::{EVEN, WinCounts};

/// No army outnumbers another by more than this.
const MOST_RATIO: f64 = 64.0;
/// The most lopsided ratios, each way.
const EXTREME_RATIOS: [f64; 2] = [1.0 / MOST_RATIO, MOST_RATIO];
/// The battles at each of them, where there is seldom any doubt.
const RUNS_AT_EXTREMES: u64 = 8;
/// Numbers decide a matchup if, at the extremes, they take its score further than this below and above even.
const LEAST_SWING: f64 = 0.05;
/// The curves' slopes are too rough to place a cost more closely than this.
const RESOLUTION: f64 = 1.015;
/// Halvings of the range of ratios, in the first search for each matchup's even point.
const HALVINGS: usize = 8;
/// The smaller army of a survey is this large, so that the lowest budget still buys one unit.
const LEAST_ARMY: f64 = 1.25;
/// An army that the field cannot hold is tried again at this share of its size.
const SHRINKING: f64 = 0.9;
/// Settling ends when no cost moves by more than this share in a pass, or after the most passes.
const SETTLED: f64 = 1e-4;
const MOST_PASSES: usize = 200;
/// In settling, a mean score counts as even within this much, divided among the unit types.
const SETTLING_SLACK: f64 = 0.01;

/// The unit types of some battles, and how many there are of each at the middle budget.
type Armies = ([usize; 2], [f64; 2]);

/// A matchup, and the results of its first unit type.
pub(super) type MatchupCounts = ([usize; 2], WinCounts);

pub(super) struct CostSearch<'a> {
    tournament: &'a Tournament<'a>,
    /// The size of an army of the anchor, about which the survey plays.
    usual_size: f64,
    /// By row and column, the row being the lesser.
    curves: Vec<Vec<Curve>>,
    /// The most of each unit type that the middle budget may buy, for the field to hold them.
    room: Vec<f64>,
    runs_played: u64,
}

impl<'a> CostSearch<'a> {
    pub fn new(tournament: &'a Tournament<'a>, usual_size: f64) -> Self {
        let units = tournament.names.len();
        let largest = (usual_size * MOST_RATIO.sqrt()).max(MOST_RATIO) * (1.0 + BUDGET_SPREAD);
        let room = |unit: usize| {
            let mut size = largest;
            while size > 1.0 && !tournament.has_room(unit, size) {
                size *= SHRINKING;
            }
            size.max(1.0) / (1.0 + BUDGET_SPREAD)
        };
        Self {
            tournament,
            usual_size,
            curves: vec![vec![Curve::default(); units]; units],
            room: (0..units).map(room).collect(),
            runs_played: 0,
        }
    }

    /// Both armies shrink alike if the field would not hold one of them.
    fn pairing(&self, (units, sizes): Armies, runs: u64) -> Pairing {
        let shrink = (self.room[units[0]] / sizes[0]).min(self.room[units[1]] / sizes[1]).min(1.0);
        let first = self.tournament.first_run(units) + self.runs_played;
        Pairing { units, sizes: sizes.map(|size| size * shrink), runs: first..first + runs }
    }

    /// Plays each pair of `armies`, and adds the result to its curve.
    fn play(&mut self, lab: &mut Lab<'_>, armies: &[Armies], runs: u64) -> Result<Vec<WinCounts>, Error> {
        let pairings: Vec<_> = armies.iter().map(|&armies| self.pairing(armies, runs)).collect();
        let results = self.tournament.play(lab, Purpose::Battle, &pairings)?;
        for (&([row, column], sizes), &counts) in armies.iter().zip(&results) {
            self.curves[row][column].add(sizes[0] / sizes[1], counts);
        }
        self.runs_played += runs;
        Ok(results)
    }

    /// Plays each matchup at the most lopsided numbers each way, then closes in on where it is even.
    pub fn survey(&mut self, lab: &mut Lab<'_>, runs: u64) -> Result<(), Error> {
        let matchups = all_pairs(self.room.len());
        for ratio in EXTREME_RATIOS {
            let armies: Vec<_> = matchups.iter().map(|&units| (units, self.survey_sizes(ratio))).collect();
            self.play(lab, &armies, RUNS_AT_EXTREMES)?;
        }
        let mut brackets = vec![EXTREME_RATIOS; matchups.len()];
        for _ in 0..HALVINGS {
            let middles: Vec<_> = brackets.iter().map(|[low, high]| (low * high).sqrt()).collect();
            let armies: Vec<_> =
                matchups.iter().zip(&middles).map(|(&units, &ratio)| (units, self.survey_sizes(ratio))).collect();
            let results = self.play(lab, &armies, runs)?;
            for (([low, high], middle), counts) in brackets.iter_mut().zip(middles).zip(results) {
                if counts.score() > EVEN {
                    *high = middle;
                } else {
                    *low = middle;
                }
            }
        }
        self.curves.iter_mut().flatten().for_each(Curve::end_survey);
        Ok(())
    }

    /// The sizes of two armies in `ratio`, on either side of the usual size.
    fn survey_sizes(&self, ratio: f64) -> [f64; 2] {
        let middle = self.usual_size.max(LEAST_ARMY * ratio.max(1.0 / ratio).sqrt());
        [ratio.sqrt(), 1.0 / ratio.sqrt()].map(|share| share * middle)
    }

    /// Plays every matchup of `units` at `nudge` times the ratio that `costs` give.
    pub fn play_near(
        &mut self,
        lab: &mut Lab<'_>,
        units: &[usize],
        costs: &[f64],
        nudge: f64,
        runs: u64,
    ) -> Result<Vec<WinCounts>, Error> {
        let budget = self.tournament.budget;
        let armies = |units: [usize; 2]| {
            (units, [budget / costs[units[0]] * nudge.sqrt(), budget / costs[units[1]] / nudge.sqrt()])
        };
        self.play(lab, &pairs(units).into_iter().map(armies).collect::<Vec<_>>(), runs)
    }

    /// Plays every matchup at exactly these costs, and corrects its curve by the result.
    pub fn check(&mut self, lab: &mut Lab<'_>, units: &[usize], costs: &[f64], runs: u64) -> Result<(), Error> {
        let results = self.play_near(lab, units, costs, 1.0, runs)?;
        for ([row, column], counts) in pairs(units).into_iter().zip(results) {
            self.curves[row][column].correct(costs[column] / costs[row], counts);
        }
        Ok(())
    }

    /// Plays every matchup at these costs, on dice that the search has not used.
    pub fn confirm(
        &self,
        lab: &mut Lab<'_>,
        effort: Effort,
        units: &[usize],
        costs: &[f64],
    ) -> Result<Vec<MatchupCounts>, Error> {
        let Tournament { names, budget, .. } = self.tournament;
        let size = |unit: usize| budget / costs[unit];
        if let Some(&unit) = units.iter().find(|&&unit| size(unit) > self.room[unit]) {
            let cause = format!(
                "the field has no room for {:.0} of `{}`, so its battles had smaller armies",
                size(unit),
                names[unit]
            );
            lab.warn(Problem::about(Setting::Budget, budget, cause).fix("lower the budget, or enlarge the field"));
        }
        let matchups = pairs(units);
        let pairings: Vec<_> = matchups.iter().map(|&units| self.pairing((units, units.map(size)), 0)).collect();
        let results = self.tournament.play_in_full(lab, effort, Purpose::Confirmation, &pairings)?;
        Ok(matchups.into_iter().zip(results).collect())
    }

    /// The score of `unit` with `ratio` of its own for each of `other`.
    fn score(&self, unit: usize, other: usize, ratio: f64) -> f64 {
        if unit < other {
            self.curves[unit][other].score(ratio)
        } else {
            1.0 - self.curves[other][unit].score(1.0 / ratio)
        }
    }

    /// The mean score of `unit` against the rest of `units`.
    fn mean_score(&self, unit: usize, units: &[usize], ratio_to: impl Fn(usize) -> f64) -> f64 {
        let others = units.iter().filter(|&&other| other != unit);
        others.map(|&other| self.score(unit, other, ratio_to(other))).sum::<f64>() / (units.len() - 1) as f64
    }

    /// The matchups that one unit type wins at every ratio.
    pub fn never_even(&self) -> Vec<[usize; 2]> {
        let mut matchups = all_pairs(self.room.len());
        matchups.retain(|&[row, column]| {
            let [with_fewest, with_most] = EXTREME_RATIOS.map(|ratio| self.score(row, column, ratio));
            with_fewest > EVEN + LEAST_SWING || with_most < EVEN - LEAST_SWING
        });
        matchups
    }

    /// The unit types left after dropping, worst first, each that numbers cannot carry from losing to winning.
    pub fn priceable(&self) -> Vec<usize> {
        let mut units = Vec::from_iter(0..self.room.len());
        while units.len() > 1 {
            let swing = |unit: usize| {
                let [with_fewest, with_most] = EXTREME_RATIOS.map(|ratio| self.mean_score(unit, &units, |_| ratio));
                (EVEN - with_fewest).min(with_most - EVEN)
            };
            let swings = units.iter().map(|&unit| swing(unit)).enumerate();
            let (worst, least_swing) = swings.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are unit types");
            if least_swing > LEAST_SWING {
                return units;
            }
            units.remove(worst);
        }
        Vec::new()
    }

    /// The costs between which the mean score of `unit` is within `slack` of one half.
    fn costs_within(&self, unit: usize, units: &[usize], costs: &[f64], slack: f64) -> (f64, f64) {
        let cost_at = |score: f64| {
            let is_too_dear = |cost: f64| self.mean_score(unit, units, |other| costs[other] / cost) < score;
            crossing(costs[unit] / MOST_RATIO, costs[unit] * MOST_RATIO, is_too_dear)
        };
        (cost_at(EVEN + slack), cost_at(EVEN - slack))
    }

    /// Moves each cost in turn to the middle of where it scores one half, until none moves. The anchor's is kept.
    pub fn settle(&self, units: &[usize], anchor: usize, costs: &mut [f64]) {
        let kept = costs[anchor];
        for _ in 0..MOST_PASSES {
            let mut has_moved = false;
            for &unit in units {
                let (low, high) = self.costs_within(unit, units, costs, SETTLING_SLACK / units.len() as f64);
                let fair = (low * high).sqrt();
                has_moved |= (fair / costs[unit] - 1.0).abs() > SETTLED;
                costs[unit] = fair;
            }
            let scale = kept / costs[anchor];
            for cost in costs.iter_mut() {
                *cost = (*cost * scale).clamp(kept / MOST_RATIO / MOST_RATIO, kept * MOST_RATIO * MOST_RATIO);
            }
            costs[anchor] = kept;
            if !has_moved {
                break;
            }
        }
    }

    /// The costs of `unit`, which is one of `units`, whose mean score the battles cannot tell from one half.
    pub fn even_range(&self, unit: usize, units: &[usize], costs: &[f64]) -> (f64, f64) {
        let others = units.iter().filter(|&&other| other != unit);
        let variance: f64 = others.map(|&other| self.curves[unit.min(other)][unit.max(other)].variance()).sum();
        let error = variance.sqrt() / (units.len() - 1) as f64;
        let (low, high) = self.costs_within(unit, units, costs, Z * error);
        (low.min(costs[unit] / RESOLUTION), high.max(costs[unit] * RESOLUTION))
    }
}
