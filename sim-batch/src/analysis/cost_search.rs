//! The battles of the search for fair costs: a survey, the slope of each matchup, and its score at the costs.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use sim_core::{Problem, Purpose, Setting};

use crate::analysis::curve::{Curve, Sample, exp, ln};
use crate::analysis::fair_costs::FairCosts;
use crate::analysis::lab::Lab;
use crate::analysis::price::MatchupCounts;
use crate::analysis::tournament::{BUDGET_SPREAD, Pairing, Tournament, all_pairs, pairs};
use crate::error::Error;
use crate::job::effort::Effort;
use crate::stats::score::{EVEN, WinCounts};

/// No army outnumbers another by more than this.
const MOST_RATIO: f64 = 64.0;
/// The most lopsided ratios, each way.
const EXTREME_RATIOS: [f64; 2] = [1.0 / MOST_RATIO, MOST_RATIO];
/// The battles at each of them, where there is seldom any doubt.
const RUNS_AT_EXTREMES: u64 = 8;
/// Numbers decide a matchup if, at the extremes, they take its score further than this below and above even.
const LEAST_SWING: f64 = 0.05;
/// Halvings of the range of ratios, in the first search for each matchup's even point.
const HALVINGS: usize = 8;
/// The smaller army of a survey is this large, so that the lowest budget still buys one unit.
const LEAST_ARMY: f64 = 1.25;
/// An army that the field cannot hold is tried again at this share of its size.
const SHRINKING: f64 = 0.9;
/// A slope is measured at leads this far to either side of the costs, at the least and at the most.
const NEAREST_PROBE: f64 = 0.004;
const FARTHEST_PROBE: f64 = 0.7;
/// The probes go twice as far apart until their scores differ by this much.
const CLEAR_RISE: f64 = 0.35;

/// The unit types of some battles, and how many there are of each at the middle budget.
type Armies = ([usize; 2], [f64; 2]);

pub(super) struct CostSearch<'a> {
    tournament: &'a Tournament<'a>,
    /// The size of an army of the anchor.
    usual_size: f64,
    /// The most of each unit type that the middle budget may buy, for the field to hold them.
    room: Vec<f64>,
    runs_played: u64,
}

/// What is known of every pair of unit types, the lesser first, before any cost is tried.
pub(super) struct Survey {
    unit_types: usize,
    /// The first's score with the fewest and with the most.
    extremes: BTreeMap<[usize; 2], [f64; 2]>,
    /// About where it is even.
    even_ratios: BTreeMap<[usize; 2], f64>,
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
        Self { tournament, usual_size, room: (0..units).map(room).collect(), runs_played: 0 }
    }

    /// For when the anchor is not the unit type that the survey took it to be.
    pub fn resize(&mut self, usual_size: f64) {
        self.usual_size = usual_size;
    }

    /// Both armies shrink alike if the field would not hold one of them.
    fn pairing(&self, (units, sizes): Armies, runs: u64) -> Pairing {
        let shrink = (self.room[units[0]] / sizes[0]).min(self.room[units[1]] / sizes[1]).min(1.0);
        let first = self.tournament.first_run(units) + self.runs_played;
        Pairing { units, sizes: sizes.map(|size| size * shrink), runs: first..first + runs }
    }

    fn play(&mut self, lab: &mut Lab<'_>, armies: &[Armies], runs: u64) -> Result<Vec<WinCounts>, Error> {
        let pairings: Vec<_> = armies.iter().map(|&armies| self.pairing(armies, runs)).collect();
        self.runs_played += runs;
        self.tournament.play(lab, Purpose::Battle, &pairings)
    }

    /// Plays each matchup at the most lopsided numbers each way, then closes in on where it is even.
    pub fn survey(&mut self, lab: &mut Lab<'_>, runs: u64) -> Result<Survey, Error> {
        let matchups = all_pairs(self.room.len());
        let mut extremes = vec![[EVEN; 2]; matchups.len()];
        for (end, ratio) in EXTREME_RATIOS.into_iter().enumerate() {
            let armies: Vec<_> = matchups.iter().map(|&units| (units, self.survey_sizes(ratio))).collect();
            for (scores, counts) in extremes.iter_mut().zip(self.play(lab, &armies, RUNS_AT_EXTREMES)?) {
                scores[end] = counts.score();
            }
        }
        let middle = |[low, high]: &[f64; 2]| (low * high).sqrt();
        let mut brackets = vec![EXTREME_RATIOS; matchups.len()];
        for _ in 0..HALVINGS {
            let sizes = brackets.iter().map(|bracket| self.survey_sizes(middle(bracket)));
            let armies: Vec<_> = matchups.iter().copied().zip(sizes).collect();
            for (bracket, counts) in brackets.iter_mut().zip(self.play(lab, &armies, runs)?) {
                let ratio = middle(bracket);
                // On a level score both ends close in, so that a run of draws does not drive the search to one end.
                *bracket = match counts.wins.cmp(&counts.losses) {
                    Ordering::Greater => [bracket[0], ratio],
                    Ordering::Less => [ratio, bracket[1]],
                    Ordering::Equal => bracket.map(|end| middle(&[end, ratio])),
                };
            }
        }
        Ok(Survey {
            unit_types: self.room.len(),
            extremes: matchups.iter().copied().zip(extremes).collect(),
            even_ratios: matchups.into_iter().zip(brackets.iter().map(middle)).collect(),
        })
    }

    /// The sizes of two armies in `ratio`, on either side of the usual size.
    fn survey_sizes(&self, ratio: f64) -> [f64; 2] {
        let middle = self.usual_size.max(LEAST_ARMY * ratio.max(1.0 / ratio).sqrt());
        [ratio.sqrt(), 1.0 / ratio.sqrt()].map(|share| share * middle)
    }

    /// Plays each matchup with its first unit type's lead greater, by an offset, than the costs give it.
    fn play_offset(
        &mut self,
        lab: &mut Lab<'_>,
        fair: &FairCosts,
        offsets: &[([usize; 2], f64)],
        runs: u64,
    ) -> Result<Vec<Sample>, Error> {
        let size = |unit: usize, offset: f64| self.usual_size * exp(offset / 2.0 - fair.costs[unit]);
        let armies: Vec<_> =
            offsets.iter().map(|&(pair, offset)| (pair, [size(pair[0], offset), size(pair[1], -offset)])).collect();
        let results = offsets.iter().zip(self.play(lab, &armies, runs)?);
        Ok(results.map(|(&(pair, offset), counts)| Sample { lead: fair.lead(pair) + offset, counts }).collect())
    }

    /// Fits each curve afresh to battles on both sides of the costs, first where it expects `log_odds` more and less.
    /// They move apart until the score clearly rises between them, so that noise cannot pass for a flat curve.
    pub fn measure_slopes(
        &mut self,
        lab: &mut Lab<'_>,
        fair: &mut FairCosts,
        log_odds: f64,
        runs: u64,
    ) -> Result<(), Error> {
        let first_step = |curve: &Curve| (log_odds / curve.slope()).clamp(NEAREST_PROBE, FARTHEST_PROBE);
        let mut probes: Vec<_> =
            fair.curves.iter().map(|(&pair, curve)| (pair, first_step(curve), Vec::new())).collect();
        while !probes.is_empty() {
            let offsets: Vec<_> = probes.iter().map(|&(pair, step, _)| (pair, step)).collect();
            let above = self.play_offset(lab, fair, &offsets, runs)?;
            let offsets: Vec<_> = offsets.into_iter().map(|(pair, step)| (pair, -step)).collect();
            let below = self.play_offset(lab, fair, &offsets, runs)?;
            let mut unfinished = Vec::new();
            for ((pair, step, mut samples), (below, above)) in probes.into_iter().zip(below.into_iter().zip(above)) {
                samples.extend([below, above]);
                if above.counts.score() - below.counts.score() >= CLEAR_RISE || step >= FARTHEST_PROBE {
                    fair.curves.insert(pair, Curve::fitted(&samples));
                } else {
                    unfinished.push((pair, 2.0 * step, samples));
                }
            }
            probes = unfinished;
        }
        Ok(())
    }

    /// Plays every matchup at exactly the costs, and moves its curve to pass through the result.
    pub fn measure_levels(&mut self, lab: &mut Lab<'_>, fair: &mut FairCosts, runs: u64) -> Result<(), Error> {
        let offsets: Vec<_> = fair.curves.keys().map(|&pair| (pair, 0.0)).collect();
        let samples = self.play_offset(lab, fair, &offsets, runs)?;
        fair.curves.values_mut().zip(samples).for_each(|(curve, sample)| curve.pass_through(sample));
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
}

impl Survey {
    /// The matchups that one unit type wins at every ratio.
    pub fn never_even(&self) -> impl Iterator<Item = [usize; 2]> {
        let is_lopsided = |[fewest, most]: [f64; 2]| fewest > EVEN + LEAST_SWING || most < EVEN - LEAST_SWING;
        self.extremes.iter().filter(move |(_, scores)| is_lopsided(**scores)).map(|(&pair, _)| pair)
    }

    /// The mean score of `unit` against the rest of `units`, with the fewest (`end` 0) or with the most (1).
    fn mean_score(&self, unit: usize, units: &[usize], end: usize) -> f64 {
        let score = |&other: &usize| {
            if unit < other { self.extremes[&[unit, other]][end] } else { 1.0 - self.extremes[&[other, unit]][1 - end] }
        };
        units.iter().filter(|&&other| other != unit).map(score).sum::<f64>() / (units.len() - 1) as f64
    }

    /// The unit types left after dropping, worst first, each that numbers cannot carry from losing to winning.
    pub fn priceable(&self) -> Vec<usize> {
        let mut units = Vec::from_iter(0..self.unit_types);
        while units.len() > 1 {
            let swing = |unit: usize| {
                let [with_fewest, with_most] = [0, 1].map(|end| self.mean_score(unit, &units, end));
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

    /// A first guess at the curve of each pair of `units`.
    pub fn curves(&self, units: &[usize]) -> BTreeMap<[usize; 2], Curve> {
        pairs(units).into_iter().map(|pair| (pair, Curve::even_at(ln(self.even_ratios[&pair])))).collect()
    }
}
