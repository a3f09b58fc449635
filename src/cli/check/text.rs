//! What `check` found, in sentences that the terminal and the reports share.

use battlesim::render::report::Watch;
use battlesim::render::sides::Sides;
use battlesim::render::verdict::Verdict;
use battlesim::render::words::{counted, decimal, in_percent, listed, on_one_line, percent, points};
use battlesim::tasks::check::{CheckResult, Checked, Evidence};
use sim_batch::analysis::{Estimate, Use};
use sim_batch::gate::{Band, Bands, CheckStatus, Drift, FigureShift, GameDrift, ShareShift, StoredScore, StoredUse};

use super::changes::changed_values;

/// The most lines of changes that come before the figures.
const LEADING_CHANGES: usize = 5;
/// The chance that a change as common as the one reported would show in none of the battles.
const CHANCE_OF_MISSING: f64 = 0.01;
const RULES_CHANGED: &str =
    "The rules have changed since the baseline was recorded. To accept that, give it to battlesim baseline --refresh.";

pub fn render(result: &CheckResult) -> String {
    let mut text = format!("{}\n", verdict(result));
    for check in result.failures_first() {
        text += &format!("{}  {}: {}\n", if check.passed { "pass" } else { "FAIL" }, check.file, headline(check));
        // An error has been told already, on standard error.
        if check.error().is_none() {
            for line in full_details(check) {
                text += &format!("      {line}\n");
            }
        }
    }
    text
}

pub fn verdict(result: &CheckResult) -> Verdict {
    Verdict::new(result.verdict()).and(advice(result).map(str::to_owned))
}

pub fn battles(check: &Checked) -> Vec<Watch> {
    let mut battles = Vec::from_iter(check.replay().map(|command| Watch::new("A telling battle", command)));
    if let Evidence::Expect { bands, .. } = &check.evidence {
        let unmet = bands.bands.iter().filter(|band| band.status != CheckStatus::Met);
        battles.extend(
            unmet.filter_map(|band| Some(Watch::new(format!("An army behind {}", band.path), band.replay.as_ref()?))),
        );
    }
    battles
}

pub fn advice(result: &CheckResult) -> Option<&'static str> {
    let has_drifted = |check: &Checked| {
        !check.passed
            && matches!(
                check.evidence.status(),
                Some(CheckStatus::Moved | CheckStatus::NoShift | CheckStatus::Worse | CheckStatus::NoWorse)
            )
    };
    let is_doubtful = result.checks.iter().filter(|check| has_drifted(check)).any(|check| !check.warnings.is_empty());
    let advice = if is_doubtful {
        "See to the warnings before you refresh a baseline: one of them may be the cause."
    } else {
        "If the change is meant, give the baselines to battlesim baseline --refresh."
    };
    result.checks.iter().any(has_drifted).then_some(advice)
}

/// One check's result in a few words.
pub fn headline(check: &Checked) -> String {
    let Some(status) = check.evidence.status() else { return "could not be checked".to_owned() };
    let has_shift = matches!(&check.evidence, Evidence::Baseline { drift, .. } if drift.has_detected_a_shift());
    match status {
        CheckStatus::NoShift | CheckStatus::NoWorse if !check.passed => {
            format!("{}, but --exact demands the same", status.name())
        }
        CheckStatus::NoShift if has_shift => "different rows, no shift detected beyond the tolerance".to_owned(),
        _ => status.name().to_owned(),
    }
}

/// The evidence, a sentence at a time.
pub fn details(check: &Checked) -> Vec<String> {
    let sentences = match &check.evidence {
        Evidence::Baseline { drift, set, .. } => baseline_details(drift, set),
        Evidence::Game { drift, set, battles, .. } => game_details(drift, set, *battles),
        Evidence::Expect { bands, .. } => band_details(bands),
        Evidence::Scenario { .. } => Vec::new(),
        Evidence::Error { error, .. } => error.lines().map(str::to_owned).collect(),
    };
    sentences.iter().map(|sentence| on_one_line(sentence)).collect()
}

/// Each side's win rate before and after, in few words; empty for a check that has none.
pub fn win_rates(check: &Checked) -> String {
    let Evidence::Baseline { drift, .. } = &check.evidence else { return String::new() };
    let shifts = drift.rates.iter().filter_map(|rate| Some((rate.measure.strip_suffix("_win_rate")?, &rate.shift)));
    let in_words = |(side, shift): (&str, &ShareShift)| {
        format!("{side} {} to {}", percent(shift.baseline.rate), percent(shift.current.rate))
    };
    on_one_line(&shifts.map(in_words).collect::<Vec<_>>().join("; "))
}

/// The evidence, the warnings and a battle to watch.
pub fn full_details(check: &Checked) -> Vec<String> {
    let mut lines = details(check);
    lines.extend(check.warnings.iter().map(|warning| format!("Warning: {}", on_one_line(warning))));
    lines.extend(battles(check).iter().map(|battle| format!("{}: {}", battle.label, battle.command)));
    lines
}

/// What changed, then what it did, then how sure that is.
fn baseline_details(drift: &Drift, set: &[String]) -> Vec<String> {
    let (fielded, unfielded) = drift.changes.split_at(drift.changes.partition_point(|change| !change.unfielded));
    let mut lines = changed_values(fielded);
    let later_changes = [lines.split_off(LEADING_CHANGES.min(lines.len())), changed_values(unfielded)].concat();
    lines.extend(other_causes(drift));
    lines.extend(figures(drift));
    lines.extend(later_changes);
    lines.push(what_was_played(drift));
    lines.extend(what_could_be_missed(drift));
    lines.extend(overridden(set));
    lines
}

fn overridden(set: &[String]) -> Option<String> {
    (!set.is_empty()).then(|| format!("Overridden: {}.", set.join(", ")))
}

fn game_details(drift: &GameDrift, set: &[String], battles: u64) -> Vec<String> {
    let mut lines = changed_values(&drift.changes);
    lines.extend(game_figures(drift));
    let (budget, battles) = (decimal(drift.budget), counted(battles, "battle"));
    lines.push(format!("The best armies for {budget}, in {battles} from seed {}. Intervals are 95%.", drift.seed));
    lines.extend(
        (drift.status == CheckStatus::Undecided).then(|| "Any change could have been missed; raise --runs.".to_owned()),
    );
    lines.extend((drift.engine_changed && drift.status != CheckStatus::Identical).then(|| RULES_CHANGED.to_owned()));
    lines.extend(overridden(set));
    lines
}

/// Every faction's score before and after, and each unit type that has become a problem or has ceased to be one. What is
/// worse comes first.
pub fn game_figures(drift: &GameDrift) -> Vec<String> {
    let score = |own: StoredScore| format!("{} ({} to {})", percent(own.score), percent(own.low), percent(own.high));
    let line = |subject: String, then: Option<String>, now: String, is_worse: bool| {
        let change = match then {
            Some(then) if then == now => format!("is {now}, as it was"),
            Some(then) => format!("was {then}, and is {now}"),
            None => format!("is new, and is {now}"),
        };
        (!is_worse, format!("{subject} {change}{}.", if is_worse { ": worse" } else { "" }))
    };
    let pairs = drift.factions.iter().map(|pair| {
        line(
            format!("{} against {}", pair.faction, pair.opponent),
            pair.baseline.map(score),
            score(pair.current),
            pair.worse,
        )
    });
    let problem =
        |own: Option<StoredUse>| own.map(|own| own.status).filter(|status| ![Use::Used, Use::Viable].contains(status));
    let units = drift.units.iter().filter(|unit| problem(unit.baseline) != problem(Some(unit.current))).map(|unit| {
        let status = |own: StoredUse| own.status.name().to_owned();
        line(unit.unit.clone(), unit.baseline.map(status), status(unit.current), unit.worse)
    });
    let mut lines: Vec<_> = pairs.chain(units).collect();
    lines.sort_by_key(|(is_no_worse, _)| *is_no_worse);
    lines.into_iter().map(|(_, line)| line).collect()
}

fn has_the_baselines_dice(drift: &Drift) -> bool {
    drift.runs == drift.baseline_runs && drift.seed == drift.baseline_seed
}

fn what_was_played(drift: &Drift) -> String {
    let played = format!("{} from seed {}", counted(drift.runs, "battle"), drift.seed);
    if drift.status == CheckStatus::Identical {
        let missable = percent(1.0 - CHANCE_OF_MISSING.powf(1.0 / drift.runs as f64));
        format!("Every row of {played} is the same. It could have missed a change to {missable} of battles at most.")
    } else if has_the_baselines_dice(drift) {
        format!("{played}, as in the baseline. Intervals are 95%.")
    } else {
        let recorded = format!("{} from seed {}", counted(drift.baseline_runs, "battle"), drift.baseline_seed);
        format!("{played}, against the baseline's {recorded}. Intervals are 95%.")
    }
}

fn what_could_be_missed(drift: &Drift) -> Option<String> {
    match drift.status {
        CheckStatus::NoShift => Some(format!(
            "It could have missed a shift of up to {} points in a rate, or {} in the length or the losses.",
            points_rounded_up(drift.could_miss.rate),
            points_rounded_up(drift.could_miss.distribution),
        )),
        CheckStatus::Undecided => Some("Even the greatest shift could have been missed; raise --runs.".to_owned()),
        _ => None,
    }
}

/// A share in percentage points, to one place.
fn points_rounded_up(share: f64) -> f64 {
    const TENTHS_OF_A_POINT_IN_ALL: f64 = 1000.0;
    const TENTHS_IN_A_POINT: f64 = 10.0;
    (TENTHS_OF_A_POINT_IN_ALL * share).ceil() / TENTHS_IN_A_POINT
}

/// Every rate before and after, and each other figure that has shifted.
pub fn figures(drift: &Drift) -> Vec<String> {
    if drift.status == CheckStatus::Identical {
        let rates = drift.rates.iter().map(|rate| format!("{} {}", rate.measure, percent(rate.shift.current.rate)));
        return vec![format!("As before: {}.", listed(rates))];
    }
    let rates = drift.rates.iter().filter(|rate| rate.measure != "draw_rate" || rate.shift.estimate != 0.0);
    let rates =
        rates.map(|rate| format!("{}: {}{}", rate.measure, share_shift(&rate.shift), sentence_end(&rate.shift)));
    let shifted = drift.distributions.iter().filter(|figure| figure.shift.detected);
    let sides = Sides(drift.naming.clone());
    rates.chain(shifted.map(|figure| figure_shift(figure, &sides) + sentence_end(&figure.shift))).collect()
}

fn other_causes(drift: &Drift) -> Vec<String> {
    let mut lines = Vec::new();
    if drift.status == CheckStatus::Identical {
        return lines;
    }
    if drift.engine_changed {
        lines.push(RULES_CHANGED.to_owned());
    }
    if drift.changes.is_empty() && (drift.status == CheckStatus::Moved || has_the_baselines_dice(drift)) {
        lines.push("No value of the scenario differs from the baseline's.".to_owned());
    }
    lines
}

fn sentence_end(shift: &ShareShift) -> &'static str {
    if shift.detected && !shift.moved { ", which is within the tolerance." } else { "." }
}

fn share_shift(shift: &ShareShift) -> String {
    format!(
        "from {} to {}, {} points ({} to {})",
        percent(shift.baseline.rate),
        percent(shift.current.rate),
        points(shift.estimate),
        points(shift.low),
        points(shift.high),
    )
}

fn figure_shift(figure: &FigureShift, sides: &Sides) -> String {
    let (each, places) = sides.each_and_places(&figure.measure);
    let unit = if sides.is_in_men() && figure.measure.ends_with("_lost") { ", in men" } else { "" };
    let [then, now] = [figure.baseline_mean, figure.current_mean].map(|mean| mean * each);
    let mut text = format!("{}{unit}: the mean went from {then:.places$} to {now:.places$}", figure.measure);
    if let Some(Estimate { estimate, low, high }) = figure.mean_difference.map(|change| change.times(each)) {
        text += &format!(", {estimate:+.places$} ({low:+.places$} to {high:+.places$})");
    }
    let most = figure.at_most as f64 * each;
    format!("{text}; the battles with {most} or fewer went {}", share_shift(&figure.shift))
}

fn band_details(bands: &Bands) -> Vec<String> {
    let battles = counted(bands.runs, "battle");
    let mut lines = vec![format!("{battles} from seed {}. Intervals are {}.", bands.seed, percent(bands.confidence))];
    lines.extend(bands.bands.iter().map(band));
    if bands.status == CheckStatus::Undecided {
        lines.push("Raise --runs, or widen the band.".to_owned());
    }
    lines
}

fn band(band: &Band) -> String {
    let measured = |value: f64| if band.is_rate { percent(value) } else { format!("{value:.2}") };
    let [least, most] =
        band.expected.map(|end| if band.is_rate { decimal(in_percent(end.to_f64())) + "%" } else { end.to_string() });
    let mut text = format!("{} is {}", band.path, measured(band.estimate));
    if let (Some(low), Some(high)) = (band.low, band.high) {
        text += &format!(" ({} to {})", measured(low), measured(high));
    }
    format!("{text}, against {least} to {most}: {}.", band.status.name())
}
