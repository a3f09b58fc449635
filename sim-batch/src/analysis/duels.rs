//! Pricing by duels: the costs at which an army of each unit type scores one half against armies of the rest.

use sim_core::{Draft, Problem, Remedy, Setting, suggestion};

use crate::analysis::cost_search::CostSearch;
use crate::analysis::curve::{exp, ln};
use crate::analysis::fair_costs::FairCosts;
use crate::analysis::lab::Lab;
use crate::analysis::price::{Method, PLATEAU, Price, Prices, Status, counters, mean_score, rounded};
use crate::analysis::tournament::Tournament;
use crate::error::Error;
use crate::job::effort::Effort;
use crate::stats::interval::Estimate;
use crate::stats::undecided::Undecided;

/// Each step of the survey plays a matchup's runs divided by this.
const SURVEY_DIVISOR: u64 = 40;
/// No step of the search plays fewer battles of a matchup.
const FEWEST_RUNS: u64 = 8;
/// The survey may put a cost this far from the anchor's. It is a logarithm, as are the moves and margins below.
const FIRST_MOVE: f64 = 8.3;
/// No later step moves a cost by more than about twice.
const MOST_MOVE: f64 = 0.7;
/// The first measurement of the slopes is rough. The later ones are at scores of about 23% and 77%.
const ROUGH_PROBE: Probe = Probe { log_odds: 0.6, divisor: 20, fewest_runs: 16 };
const FINE_PROBE: Probe = Probe { log_odds: 1.2, divisor: 5, fewest_runs: 48 };
/// The slopes are measured again, up to this many times, while they move some matchup's score by more than `STRAYED`.
const MOST_FINE_PROBES: usize = 5;
const STRAYED: f64 = 0.2;
/// The rounds at the costs play these halves of a matchup's runs. Those after the first two are played only if need be.
const ROUND_HALVES: [u64; 5] = [1, 2, 4, 8, 16];
const FEWEST_ROUNDS: usize = 2;
/// Another round is played if the costs take a score further than this from where it was measured.
const MOST_EXTRAPOLATION: f64 = 0.1;
/// Another is played too if an interval is wider than this, and the rounds that are left could bring it under a plateau.
const NARROW: f64 = 0.08;
/// The mix of budgets varies with the number of battles, so no cost is claimed more closely than this.
const LEAST_MARGIN: f64 = 0.005;
/// With up to this many opponents, each matchup gets all the runs that were asked for.
const FULL_OPPONENTS: u64 = 4;
/// The search takes its size from the runs, but not past this, since with a precision they are only a cap.
const MOST_SEARCH_RUNS_WITH_PRECISION: u64 = 4000;

/// How the slopes are measured: where, and with what part of a matchup's runs.
struct Probe {
    log_odds: f64,
    divisor: u64,
    fewest_runs: u64,
}

/// Prices the unit types in `chosen`, or all of them. The anchor is by default the first that can be priced.
/// The search starts from the anchor's cost alone, so the other costs cannot sway it.
pub fn price(
    lab: &mut Lab<'_>,
    draft: &Draft,
    chosen: &[String],
    budget: f64,
    anchor: Option<&str>,
) -> Result<Prices, Error> {
    let tournament = Tournament::new(lab, draft, chosen, budget)?;
    let names = &tournament.names;
    let asked_anchor = anchor.map(|name| find_anchor(name, names)).transpose()?;
    let runs = runs_per_matchup(lab.effort, names.len());

    let surveyed_size = budget / tournament.costs[asked_anchor.unwrap_or(0)];
    let mut search = CostSearch::new(&tournament, surveyed_size);
    lab.take_undecided();
    let survey = search.survey(lab, (runs / SURVEY_DIVISOR).max(FEWEST_RUNS))?;
    let priceable = survey.priceable();
    let undecided = lab.take_undecided();
    let anchor = choose_anchor(asked_anchor, &priceable, names, undecided)?;
    let mut prices = Prices {
        units: names.iter().cloned().zip(tournament.costs.iter().map(|&cost| Price::unpriceable(cost))).collect(),
        never_even: survey.never_even().map(|pair| pair.map(|unit| names[unit].clone())).collect(),
        undecided,
        ..Prices::new(Method::Duels, budget, &names[anchor])
    };
    if priceable.is_empty() {
        return Ok(prices);
    }

    search.resize(budget / tournament.costs[anchor]);
    let mut fair = FairCosts::new(&priceable, anchor, survey.curves(&priceable));
    fair.balance(FIRST_MOVE);
    let note_costs = |lab: &Lab<'_>, fair: &FairCosts| {
        let found = priceable.iter().zip(fair.margins()).map(|(&unit, [below, above])| {
            let cost = tournament.costs[anchor] * exp(fair.costs[unit]);
            (names[unit].clone(), Estimate { estimate: cost, low: cost / exp(below), high: cost * exp(above) })
        });
        lab.note_so_far("fair cost", found);
    };
    approach(lab, &mut search, &mut fair, runs)?;
    refine(lab, &mut search, &mut fair, runs, note_costs)?;
    let mut costs = tournament.costs.clone();
    for &unit in priceable.iter().filter(|&&unit| unit != anchor) {
        costs[unit] = rounded(tournament.costs[anchor] * exp(fair.costs[unit]));
    }

    let effort = if lab.effort.precision.is_some() { lab.effort } else { Effort { runs, precision: None } };
    let before = search.confirm(lab, effort, &priceable, &tournament.costs)?;
    lab.take_undecided();
    let after = search.confirm(lab, effort, &priceable, &costs)?;
    prices.undecided = lab.take_undecided();
    prices.counters = counters(&after, names);
    for (&unit, margins) in priceable.iter().zip(fair.margins()) {
        let [below, above] = margins.map(|margin| exp(margin.max(LEAST_MARGIN)));
        let range = (costs[unit] / below, costs[unit] * above);
        let scores = [&before, &after].map(|results| mean_score(unit, results));
        prices.units[unit] = Price::found(tournament.costs[unit], costs[unit], range, scores);
    }
    if prices.units[anchor].status == Status::Plateau && priceable.len() > 2 {
        let cause = "the anchor's own price is not pinned down, so the others could all be higher or lower together";
        lab.warn(Problem::new(&names[anchor], cause).remedy(Remedy::ChooseAnchor));
    }
    Ok(prices)
}

fn find_anchor(anchor: &str, names: &[String]) -> Result<usize, Problem> {
    names.iter().position(|name| name == anchor).ok_or_else(|| {
        Problem::about(Setting::Anchor, anchor, "this is not among the unit types being priced")
            .fix(suggestion(anchor, names.iter().map(String::as_str)))
    })
}

/// The one that was `asked` for, or else the first that can be priced.
fn choose_anchor(
    asked: Option<usize>,
    priceable: &[usize],
    names: &[String],
    undecided: Undecided,
) -> Result<usize, Problem> {
    match (asked, priceable.first()) {
        (Some(asked), Some(&first)) if !priceable.contains(&asked) => {
            let why =
                if undecided.is_most() { "most battles were undecided" } else { "no cost gives it an even score" };
            let cause = format!("{why}, so it cannot anchor the others");
            Err(Problem::about(Setting::Anchor, &names[asked], cause).fix(format!("try `{}`", names[first])))
        }
        (Some(anchor), _) | (None, Some(&anchor)) => Ok(anchor),
        (None, None) => Ok(0),
    }
}

/// A unit type's score is a mean over its opponents, so with many of them each matchup needs fewer battles.
fn runs_per_matchup(effort: Effort, unit_types: usize) -> u64 {
    let runs = match effort.precision {
        Some(_) => effort.runs.min(MOST_SEARCH_RUNS_WITH_PRECISION),
        None => effort.runs,
    };
    let opponents = unit_types as u64 - 1;
    (runs * FULL_OPPONENTS / opponents.max(FULL_OPPONENTS)).max(1)
}

/// Measures the slopes and balances the costs, until the costs stay where the slopes were measured.
fn approach(lab: &mut Lab<'_>, search: &mut CostSearch<'_>, fair: &mut FairCosts, runs: u64) -> Result<(), Error> {
    for (index, probe) in [ROUGH_PROBE].iter().chain([&FINE_PROBE; MOST_FINE_PROBES]).enumerate() {
        search.measure_slopes(lab, fair, probe.log_odds, (runs / probe.divisor).max(probe.fewest_runs))?;
        let scores = fair.scores();
        fair.balance(MOST_MOVE);
        if index > 0 && scores.iter().zip(fair.scores()).all(|(before, after)| (after - before).abs() <= STRAYED) {
            break;
        }
    }
    Ok(())
}

/// Plays at the costs and balances them again, in longer and longer rounds, for as long as that helps.
/// `note_costs` is shown them before the first round and after each.
fn refine(
    lab: &mut Lab<'_>,
    search: &mut CostSearch<'_>,
    fair: &mut FairCosts,
    runs: u64,
    note_costs: impl Fn(&Lab<'_>, &FairCosts),
) -> Result<(), Error> {
    note_costs(lab, fair);
    let all_halves: u64 = ROUND_HALVES.iter().sum();
    let mut halves_played = 0;
    for (round, halves) in ROUND_HALVES.into_iter().enumerate() {
        search.measure_levels(lab, fair, (runs * halves / 2).max(FEWEST_RUNS))?;
        fair.balance(MOST_MOVE);
        note_costs(lab, fair);
        halves_played += halves;
        let narrowing = (halves_played as f64 / all_halves as f64).sqrt();
        // The width is itself an estimate, so a price is given up only if it would miss by half as much again.
        let can_gain =
            |[below, above]: [f64; 2]| below + above > NARROW && (below + above) * narrowing < 1.5 * ln(PLATEAU);
        let is_done = fair.extrapolation() <= MOST_EXTRAPOLATION && !fair.margins().into_iter().any(can_gain);
        if is_done && round + 1 >= FEWEST_ROUNDS {
            break;
        }
    }
    Ok(())
}
