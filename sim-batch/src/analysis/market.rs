//! The search for fair costs: each matchup's curve, and the costs at which the curves balance.

use sim_core::{Problem, Purpose};

use super::curve::{Curve, crossing};
use super::lab::Lab;
use super::score::Record;
use super::tournament::{BUDGET_SPREAD, Bout, Tournament, pairs};
use crate::interval::Z;
use crate::{Effort, Error};

/// No army outnumbers another by more than this.
pub(super) const MOST_RATIO: f64 = 64.0;
/// The curves' slopes are too rough to place a cost more closely than this.
const RESOLUTION: f64 = 1.015;
/// Halvings of the range of ratios, in the first search for each matchup's even point.
const HALVINGS: usize = 8;

pub(super) struct Market<'a> {
    tournament: Tournament<'a>,
    /// By row and column, the row being the lesser.
    curves: Vec<Vec<Curve>>,
    /// The most of each unit type that the middle budget may buy, for the field to hold them.
    room: Vec<f64>,
    runs_played: u64,
}

impl<'a> Market<'a> {
    pub fn new(tournament: Tournament<'a>, usual_count: f64) -> Self {
        let units = tournament.names.len();
        let most = (usual_count * MOST_RATIO.sqrt()).max(MOST_RATIO) * (1.0 + BUDGET_SPREAD);
        let room = |unit: usize| {
            let mut counts =
                std::iter::successors(Some(most), |count| Some(count * 0.9)).take_while(|&count| count > 1.0);
            counts.find(|&count| tournament.has_room(unit, count)).unwrap_or(1.0) / (1.0 + BUDGET_SPREAD)
        };
        Self {
            room: (0..units).map(room).collect(),
            curves: vec![vec![Curve::default(); units]; units],
            tournament,
            runs_played: 0,
        }
    }

    /// Both armies shrink alike if the field would not hold one of them.
    fn bout(&self, units: [usize; 2], counts: [f64; 2], runs: u64) -> Bout {
        let shrink = (self.room[units[0]] / counts[0]).min(self.room[units[1]] / counts[1]).min(1.0);
        let first = self.tournament.first_run(units) + self.runs_played;
        Bout { units, counts: counts.map(|count| count * shrink), runs: first..first + runs }
    }

    fn play(&mut self, lab: &mut Lab<'_>, armies: &[([usize; 2], [f64; 2])], runs: u64) -> Result<Vec<Record>, Error> {
        let bouts: Vec<_> = armies.iter().map(|&(units, counts)| self.bout(units, counts, runs)).collect();
        let records = self.tournament.play(lab, Purpose::Battle, &bouts)?;
        for (&([row, column], counts), &record) in armies.iter().zip(&records) {
            self.curves[row][column].add(counts[0] / counts[1], record);
        }
        self.runs_played += runs;
        Ok(records)
    }

    /// Plays each matchup at the most lopsided numbers each way, then closes in on where it is even.
    pub fn survey(&mut self, lab: &mut Lab<'_>, usual_count: f64, runs: u64) -> Result<(), Error> {
        let matchups = pairs(&Vec::from_iter(0..self.room.len()));
        let mut brackets = vec![[1.0 / MOST_RATIO, MOST_RATIO]; matchups.len()];
        for halving in 0..2 + HALVINGS {
            let ratios: Vec<_> =
                brackets.iter().map(|ends| ends.get(halving).copied().unwrap_or((ends[0] * ends[1]).sqrt())).collect();
            // The smaller army has at least one unit, or it would lose by not turning up.
            let counts = |ratio: f64| {
                [ratio.sqrt(), 1.0 / ratio.sqrt()]
                    .map(|share| share * usual_count.max(1.25 * ratio.max(1.0 / ratio).sqrt()))
            };
            let armies: Vec<_> = matchups.iter().copied().zip(ratios.iter().copied().map(counts)).collect();
            let records = self.play(lab, &armies, if halving < 2 { 8 } else { runs })?;
            for ((ends, ratio), record) in brackets.iter_mut().zip(ratios).zip(records).filter(|_| halving >= 2) {
                ends[usize::from(record.score() > 0.5)] = ratio;
            }
        }
        self.curves.iter_mut().flatten().for_each(Curve::end_survey);
        Ok(())
    }

    pub fn play_near(
        &mut self,
        lab: &mut Lab<'_>,
        units: &[usize],
        costs: &[f64],
        nudge: f64,
        runs: u64,
    ) -> Result<Vec<Record>, Error> {
        let budget = self.tournament.budget;
        let armies = |units: [usize; 2]| {
            (units, [budget / costs[units[0]] * nudge.sqrt(), budget / costs[units[1]] / nudge.sqrt()])
        };
        self.play(lab, &pairs(units).into_iter().map(armies).collect::<Vec<_>>(), runs)
    }

    /// Plays every matchup at exactly these costs, and corrects its curve by the result.
    pub fn check(&mut self, lab: &mut Lab<'_>, units: &[usize], costs: &[f64], runs: u64) -> Result<(), Error> {
        for ([row, column], record) in pairs(units).into_iter().zip(self.play_near(lab, units, costs, 1.0, runs)?) {
            self.curves[row][column].correct(costs[column] / costs[row], record);
        }
        Ok(())
    }

    pub fn confirm(
        &self,
        lab: &mut Lab<'_>,
        effort: Effort,
        units: &[usize],
        costs: &[f64],
    ) -> Result<Vec<([usize; 2], Record)>, Error> {
        let count = |unit: usize| self.tournament.budget / costs[unit];
        if let Some(&unit) = units.iter().find(|&&unit| count(unit) > self.room[unit]) {
            let cause = format!(
                "the field has no room for {:.0} of `{}`, so its battles had smaller armies",
                count(unit),
                self.tournament.names[unit]
            );
            lab.warnings.push(
                Problem::new(format!("--budget {}", self.tournament.budget), cause)
                    .fix("lower the budget, or enlarge the field")
                    .to_string(),
            );
        }
        let bouts: Vec<_> = pairs(units).into_iter().map(|units| self.bout(units, units.map(count), 0)).collect();
        Ok(pairs(units)
            .into_iter()
            .zip(self.tournament.play_in_full(lab, effort, Purpose::Confirmation, &bouts)?)
            .collect())
    }

    /// The score of `unit` with `ratio` of its own for each of `other`.
    pub fn score(&self, unit: usize, other: usize, ratio: f64) -> f64 {
        if unit < other {
            self.curves[unit][other].score(ratio)
        } else {
            1.0 - self.curves[other][unit].score(1.0 / ratio)
        }
    }

    fn mean_score(&self, unit: usize, field: &[usize], ratio_to: impl Fn(usize) -> f64) -> f64 {
        let others = field.iter().filter(|&&other| other != unit);
        others.map(|&other| self.score(unit, other, ratio_to(other))).sum::<f64>() / (field.len() - 1) as f64
    }

    /// Drops, worst first, each unit type that numbers cannot carry from losing to winning.
    pub fn priceable(&self) -> Vec<usize> {
        let mut field = Vec::from_iter(0..self.room.len());
        while field.len() > 1 {
            let reach = |unit: usize| {
                let [fewest, most] =
                    [1.0 / MOST_RATIO, MOST_RATIO].map(|ratio| self.mean_score(unit, &field, |_| ratio));
                (0.5 - fewest).min(most - 0.5)
            };
            let worst = (0..field.len())
                .min_by(|&a, &b| reach(field[a]).total_cmp(&reach(field[b])))
                .expect("the field is not empty");
            if reach(field[worst]) > 0.05 {
                return field;
            }
            field.remove(worst);
        }
        Vec::new()
    }

    /// The costs between which the mean score of `unit` is within `slack` of one half.
    fn costs_within(&self, unit: usize, field: &[usize], costs: &[f64], slack: f64) -> (f64, f64) {
        let cost_at = |score: f64| {
            let is_too_dear = |cost: f64| self.mean_score(unit, field, |other| costs[other] / cost) < score;
            crossing(costs[unit] / MOST_RATIO, costs[unit] * MOST_RATIO, is_too_dear)
        };
        (cost_at(0.5 + slack), cost_at(0.5 - slack))
    }

    /// Moves each cost in turn to the middle of where it scores one half, until none moves.
    pub fn settle(&self, field: &[usize], anchor: usize, costs: &mut [f64]) {
        const SWEEPS: usize = 200;
        let kept = costs[anchor];
        for _ in 0..SWEEPS {
            let mut has_moved = false;
            for &unit in field {
                let (low, high) = self.costs_within(unit, field, costs, 0.01 / field.len() as f64);
                let fair = (low * high).sqrt();
                has_moved |= (fair / std::mem::replace(&mut costs[unit], fair) - 1.0).abs() > 1e-4;
            }
            let scale = kept / costs[anchor];
            costs.iter_mut().for_each(|cost| {
                *cost = (*cost * scale).clamp(kept / MOST_RATIO / MOST_RATIO, kept * MOST_RATIO * MOST_RATIO)
            });
            costs[anchor] = kept;
            if !has_moved {
                break;
            }
        }
    }

    /// The costs whose mean score the battles cannot tell from one half.
    pub fn even_range(&self, unit: usize, field: &[usize], costs: &[f64]) -> (f64, f64) {
        if !field.contains(&unit) {
            return (costs[unit], costs[unit]);
        }
        let variance = |&other: &usize| self.curves[unit.min(other)][unit.max(other)].variance();
        let error =
            field.iter().filter(|&&other| other != unit).map(variance).sum::<f64>().sqrt() / (field.len() - 1) as f64;
        let (low, high) = self.costs_within(unit, field, costs, Z * error);
        (low.min(costs[unit] / RESOLUTION), high.max(costs[unit] * RESOLUTION))
    }
}
