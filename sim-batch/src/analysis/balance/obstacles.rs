//! What keeps a game from its target, and what would help.

use sim_core::{Amount, Balance, Dice, Exact};

use super::levers::{Kind, Lever, Levers};
use super::planner::Planner;
use super::result::{Help, Obstacle};
use crate::analysis::armies::Use;
use crate::analysis::armies::findings::Findings;
use crate::analysis::market::{Market, Mix, Purse, share_in_mix};
use crate::stats::interval::Z;

/// A score confirms nothing if its interval reaches this far outside its band.
const VAGUE: f64 = 0.15;
/// A finer scale of costs has this many steps for each of the present one.
const FINER: f64 = 10.0;
/// The batches of suggestions in which the forecast must find that a change would help.
const BATCHES: usize = 20;

/// Each score that `findings` put outside the `target`, the worst first.
pub(super) fn obstacles(
    findings: &Findings,
    target: &Balance,
    market: &Market,
    Purse { costs, budget }: Purse<'_>,
) -> Vec<Obstacle> {
    let mut all = Vec::new();
    for band in &target.factions {
        let pair = findings.pair(band.pair).expect("every pair has been played");
        let (score, [least, most]) = (pair.score_of(band.pair[0], Z), band.band.map(Exact::to_f64));
        // The faction that does too well is named first.
        let (order, score, band) = match score.score {
            found if found > most => (band.pair, score, [least, most]),
            found if found < least => ([band.pair[1], band.pair[0]], score.reversed(), [1.0 - most, 1.0 - least]),
            _ if score.low > least - VAGUE && score.high < most + VAGUE => continue,
            _ => {
                let [faction, opponent] = band.pair.map(|faction| market.faction_name(faction).to_owned());
                all.push(Obstacle::Doubt { budget, faction, opponent, score });
                continue;
            }
        };
        let [faction, opponent] = order.map(|faction| market.faction_name(faction).to_owned());
        let mainstay = mainstay(&pair.mixes[usize::from(order[0] != pair.factions[0])], costs);
        all.push(Obstacle::Matchup {
            budget,
            faction,
            opponent,
            score,
            band,
            mainstay: market.name(mainstay).to_owned(),
        });
    }
    for finding in findings.units.iter().filter(|finding| target.used.contains(&finding.unit)) {
        if matches!(finding.status, Use::Unwanted | Use::Unavailable) {
            all.push(Obstacle::Unit {
                budget,
                unit: market.name(finding.unit).to_owned(),
                score: finding.with.as_ref().map(|judged| judged.counts.summary()),
                good_score: target.good_score.to_f64(),
            });
        }
    }
    all
}

/// The unit type on which a mix spends most.
fn mainstay(mix: &Mix, costs: &[f64]) -> usize {
    let spent = |unit: usize| share_in_mix(mix, unit, costs);
    (0..costs.len()).max_by(|&a, &b| spent(a).total_cmp(&spent(b))).expect("there are unit types")
}

/// The changes after which the forecast finds costs that meet the target. `kept` are the levers of the costs that the
/// user has kept, and `mainstay` is a unit type that does too well.
pub(super) fn helps(
    planner: Planner<'_>,
    choice: &[f64],
    kept: &[Lever],
    mainstay: Option<usize>,
    dice: &mut Dice,
) -> Vec<Help> {
    let Planner { levers, market, .. } = planner;
    let mut would_help = |levers: &Levers, market: &Market| {
        let more = levers.all[choice.len()..].iter().map(Lever::start);
        let start = Vec::from_iter(choice.iter().copied().chain(more));
        let planner = Planner { levers, market, ..planner };
        [start, planner.best_single_change(dice)]
            .iter()
            .any(|start| planner.improve(start, BATCHES, dice).meets_target())
    };
    let mut helps = Vec::new();
    if would_help(levers, market) {
        return vec![Help::MoreRuns];
    }
    let mut finer = levers.clone();
    let mut step = None;
    for lever in finer.all.iter_mut().filter(|lever| matches!(lever.kind, Kind::Cost(_))) {
        (lever.step, lever.ends[0]) = (lever.step / FINER, lever.ends[0] / FINER);
        step = Some(lever.step);
    }
    helps.extend(step.filter(|_| would_help(&finer, market)).map(|step| Help::FinerScale { step }));
    if !kept.is_empty() && would_help(&Levers::new([&levers.all, kept].concat(), market), market) {
        helps.push(Help::KeptCosts);
    }
    let has_other_troops =
        |&unit: &usize| market.factions_of(unit).into_iter().all(|faction| market.troops(faction).len() > 1);
    if let Some(unit) = mainstay.filter(has_other_troops) {
        let mut limited = market.clone();
        let limits = limited.factions.iter_mut().flat_map(|faction| &mut faction.units).filter(|(own, _)| *own == unit);
        limits.for_each(|(_, limit)| limit.most = Some(Amount::Share(Exact::new(1, 4))));
        helps.extend(
            would_help(levers, &limited).then(|| Help::Limit { unit: market.name(unit).to_owned(), limit: "..25%" }),
        );
    }
    helps
}
