//! The rounds of the search for fair costs: play random armies at the costs, fit their worths, and take those as the costs.

use sim_core::{Duty, Purpose};

use super::draws::{Drawing, RandomBattle, Sampler};
use crate::analysis::forecast::worths::{Evidence, USUAL_SLOPE, Unknowns, WorthFit, Worths, fit};
use crate::analysis::market::rounded_cost;
use crate::error::Error;
use crate::stats::interval::Estimate;

/// An interval reaches this many standard errors each way. That is a little more than 1.96, since the search stops when
/// the intervals look narrow.
pub(super) const STANDARD_ERRORS: f64 = 2.05;
/// The battles of each short round that approaches the costs, for each unit type and run.
const APPROACH_BATTLES: f64 = 0.03;
/// The battles of the first round that refines the costs, for each unit type and run.
const FIRST_BATTLES: f64 = 0.2;
/// The short rounds grow with the runs only up to this many runs.
const MOST_RUNS_OF_APPROACH: f64 = 4000.0;
const FEWEST_BATTLES: usize = 40;
const MOST_APPROACH_ROUNDS: usize = 14;
/// Each short round is fitted to the battles of this many rounds, its own included.
const APPROACH_MEMORY: usize = 3;
/// The short rounds end when no cost moves by more than this many standard errors.
const SETTLED_ERRORS: f64 = 2.5;
const MOST_ROUNDS: usize = 12;
/// A round adds at most this share to the battles behind a price.
const MOST_GROWTH: f64 = 1.0;
/// A round adds at least this share to the battles behind a price whose interval is too wide.
const LEAST_GROWTH: f64 = 0.15;
/// No more battles are drawn for a unit type once it has been in this many armies for each run.
const MOST_APPEARANCES: f64 = 20.0;
/// The least and the greatest handicap. Between them it moves the log-odds by up to 1 each way, which measures the
/// slope and blurs little else.
const HANDICAPS: [f64; 2] = [0.03, 0.4];
/// A unit type that is worth less than this share of the anchor is bought only in ones and twos.
const LEAST_WORTH: f64 = 1.0 / 32.0;
/// While the search goes on, no unit costs more than this share of the budget, so that every type can be bought.
const DEAREST: f64 = 0.6;

/// How far the search goes.
pub(super) struct Aim {
    /// The reach of each interval, as a share of its price.
    pub margin: f64,
    /// The runs by which the rounds are sized.
    pub runs: f64,
    /// The number of unit types by which the rounds are sized.
    pub size: f64,
    pub most_battles: usize,
    /// A wider margin and a higher cap on the battles, for prices that are still beyond that margin when `most_battles`
    /// are spent.
    pub second_best: Option<(f64, usize)>,
}

pub(super) struct PriceSearch<'a, 'l> {
    pub sampler: Sampler<'a, 'l>,
    /// The unit types whose prices are sought, with the anchor if there is one.
    pub sought: Vec<usize>,
    pub anchor: Option<usize>,
    /// The cost of the unit type that every worth starts from.
    usual: f64,
    worths: Worths,
    pub samples: Vec<RandomBattle>,
    emphasis: Emphasis,
}

/// How far the battles have favoured some armies. A pair of armies has been played, on average, its natural chance
/// times the sum of `even` and its unit types' entries in `by_unit`.
struct Emphasis {
    even: f64,
    by_unit: Vec<f64>,
}

impl<'a, 'l> PriceSearch<'a, 'l> {
    /// `usual` keeps its cost, and is the anchor if it is among the `sought`.
    pub fn new(sampler: Sampler<'a, 'l>, sought: Vec<usize>, usual: usize, costs: Vec<f64>) -> Self {
        Self {
            sampler,
            anchor: sought.contains(&usual).then_some(usual),
            sought,
            usual: costs[usual],
            samples: Vec::new(),
            emphasis: Emphasis { even: 0.0, by_unit: vec![0.0; costs.len()] },
            worths: Worths { units: costs, slope: USUAL_SLOPE },
        }
    }

    pub fn unknowns(&self) -> Unknowns {
        Unknowns::of(&self.sampler.market, &self.sought, self.anchor, &self.worths.units, self.sampler.least_budget())
    }

    /// Each battle, weighted so that together they stand for pairs drawn with no regard to need. The mean weight is 1.
    pub fn weighted(&self) -> Vec<Evidence<'_>> {
        let Emphasis { even, by_unit } = &self.emphasis;
        let weight = |sample: &RandomBattle| 1.0 / (even + sample.sum_of(by_unit));
        let mean = self.samples.iter().map(weight).sum::<f64>() / self.samples.len() as f64;
        let weighted = self.samples.iter().map(|sample| Evidence {
            armies: &sample.armies,
            score: f64::from(sample.half_points) / 2.0,
            weight: weight(sample) / mean,
        });
        weighted.collect()
    }

    /// The needs that draw only battles with a sought unit type: 1 for each of those, and 0 for the rest. `None` if all
    /// are sought.
    pub fn wanted(&self) -> Option<Vec<f64>> {
        let is_sought = |unit: usize| f64::from(u8::from(self.sought.contains(&unit)));
        self.anchor.is_none().then(|| (0..self.worths.units.len()).map(is_sought).collect())
    }

    fn play(&mut self, count: usize, needs: Option<&[f64]>) -> Result<(), Error> {
        let dearest = (DEAREST * self.sampler.least_budget()).max(self.usual);
        let mut costs = self.worths.units.clone();
        for &unit in &self.sought {
            costs[unit] = costs[unit].clamp(LEAST_WORTH * self.usual, dearest);
        }
        let handicap = (1.0 / self.worths.slope).clamp(HANDICAPS[0], HANDICAPS[1]);
        let drawing = Drawing { costs: &costs, handicap, needs, purpose: Purpose::Battle };
        let mean_need = self.sampler.play(drawing, count, |sample| self.samples.push(sample))?;
        match needs {
            None => self.emphasis.even += count as f64,
            Some(needs) if mean_need > 0.0 => {
                for (sum, need) in self.emphasis.by_unit.iter_mut().zip(needs) {
                    *sum += count as f64 * need / mean_need;
                }
            }
            Some(_) => {}
        }
        Ok(())
    }

    fn refit(&mut self) -> WorthFit {
        let fit = fit(&self.weighted(), &self.worths, &self.unknowns());
        self.worths = fit.worths.clone();
        self.publish(&fit);
        fit
    }

    /// Plays short rounds until the costs stop moving, and then forgets their battles. Returns how many battles that
    /// took.
    pub fn approach(&mut self, aim: &Aim) -> Result<usize, Error> {
        let count = ((APPROACH_BATTLES * aim.runs.min(MOST_RUNS_OF_APPROACH) * aim.size) as usize).max(FEWEST_BATTLES);
        let mut played = 0;
        for round in 1..=MOST_APPROACH_ROUNDS {
            self.sampler.bouts.lab.note_stage(format!("rough prices, round {round}"));
            self.samples.drain(..self.samples.len().saturating_sub((APPROACH_MEMORY - 1) * count));
            let before = self.worths.units.clone();
            self.play(count, self.wanted().as_deref())?;
            played += count;
            let fit = self.refit();
            let is_settled =
                |&unit: &usize| (fit.worths.units[unit] - before[unit]).abs() < SETTLED_ERRORS * fit.errors[unit];
            let are_all_settled = self.sought.iter().all(is_settled);
            if !self.set_extremes_aside() && are_all_settled && round >= APPROACH_MEMORY {
                break;
            }
        }
        self.samples.clear();
        self.emphasis.even = 0.0;
        self.emphasis.by_unit.fill(0.0);
        Ok(played)
    }

    /// A unit type that is worth next to nothing becomes a support, and one that is worth more than a whole army is
    /// left out. Returns whether there was any.
    fn set_extremes_aside(&mut self) -> bool {
        let budget = self.sampler.least_budget();
        let market = &mut self.sampler.market;
        let worths = &self.worths.units;
        let is_slight = |&unit: &usize| !market.is_support(unit) && worths[unit] < LEAST_WORTH * self.usual;
        let slight: Vec<_> = self.sought.iter().copied().filter(is_slight).collect();
        for &unit in &slight {
            market.offers[unit].duty = Duty::Supports;
        }
        let too_dear: Vec<_> = self
            .sought
            .iter()
            .copied()
            .filter(|&unit| worths[unit] > budget && !market.is_support(unit) && !market.is_compulsory(unit))
            .collect();
        market.keep(|unit| !too_dear.contains(&unit));
        self.sought.retain(|unit| !too_dear.contains(unit));
        self.samples.retain(|sample| !too_dear.iter().any(|&unit| sample.armies.iter().any(|army| army.has(unit))));
        !slight.is_empty() || !too_dear.is_empty()
    }

    /// Plays rounds at the costs, which favour the unit types whose intervals are still too wide. `played` battles are
    /// spent already.
    pub fn refine(&mut self, aim: &Aim, played: usize) -> Result<WorthFit, Error> {
        let first_runs = aim.runs.min(aim.most_battles as f64 / aim.size);
        let first = ((FIRST_BATTLES * first_runs * aim.size) as usize).max(FEWEST_BATTLES);
        self.sampler.bouts.lab.note_stage("narrowing the prices");
        self.play(first, self.wanted().as_deref())?;
        let mut fit = self.refit();
        for (margin, most_battles) in [(aim.margin, aim.most_battles)].into_iter().chain(aim.second_best) {
            for _ in 1..MOST_ROUNDS {
                let (needs, count) = self.next_round(&fit, margin, aim.runs);
                let count = count.min(most_battles.saturating_sub(played + self.samples.len()));
                if count == 0 {
                    break;
                }
                self.play(count, Some(&needs))?;
                fit = self.refit();
            }
        }
        Ok(fit)
    }

    /// How much the next round wants each unit type, and how many battles it plays.
    fn next_round(&self, fit: &WorthFit, margin: f64, runs: f64) -> (Vec<f64>, usize) {
        let mut appearances = vec![0.0; self.worths.units.len()];
        for &(unit, _) in self.samples.iter().flat_map(|sample| &sample.armies).flat_map(|army| &army.units) {
            appearances[unit] += 1.0;
        }
        let mut needs = vec![0.0; appearances.len()];
        let mut open = 0.0;
        for &unit in self.sought.iter().filter(|&&unit| Some(unit) != self.anchor) {
            let excess = STANDARD_ERRORS * fit.errors[unit] / fit.worths.units[unit].abs() / margin;
            if excess > 1.0 && appearances[unit] > 0.0 && appearances[unit] < MOST_APPEARANCES * runs {
                needs[unit] = (excess * excess - 1.0).clamp(LEAST_GROWTH, MOST_GROWTH) * appearances[unit];
                open += 1.0;
            }
        }
        let wanted: f64 = needs.iter().sum();
        if open == 0.0 {
            return (needs, 0);
        }
        let types = self.sampler.market.units().len() as f64;
        let types_in_a_battle = appearances.iter().sum::<f64>() / self.samples.len() as f64;
        let open_in_a_battle = 1.0 + (types_in_a_battle - 1.0) * open / types;
        if let Some(anchor) = self.anchor {
            // Every price is measured against the anchor's, so its need is the mean need times the root of the number
            // of open prices.
            needs[anchor] = wanted / f64::sqrt(open);
        }
        (needs, ((wanted / open_in_a_battle) as usize).max(FEWEST_BATTLES))
    }

    fn publish(&self, fit: &WorthFit) {
        let price = |&unit: &usize| {
            let worth = fit.worths.units[unit];
            let reach = STANDARD_ERRORS * fit.errors[unit];
            let [estimate, low, high] =
                [worth, worth - reach, worth + reach].map(|cost| if cost > 0.0 { rounded_cost(cost) } else { 0.0 });
            (self.sampler.market.name(unit).to_owned(), Estimate { estimate, low, high })
        };
        self.sampler.bouts.lab.note_so_far("fair cost, with its 95% interval", self.sought.iter().map(price));
    }
}
