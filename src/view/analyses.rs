//! The text and the one-line verdict of `compare`, `solve` and `sensitivity`.

use sim_batch::analysis::{Comparison, Estimate, Ranking, Score, Solution, StatsWorth};
use sim_core::Scenario;

use super::report::Report;
use super::table::Table;
use super::words::{counted, percent, points, spaced};

pub fn title(scenario: &Scenario, battles: u64, seed: u64) -> String {
    format!(
        "{} ({}): {} from seed {seed}, with 95% intervals",
        scenario.name(),
        scenario.rules().name,
        counted(battles, "battle")
    )
}

pub fn score(score: &Score) -> String {
    format!("{} ({} to {})", percent(score.score), percent(score.low), percent(score.high))
}

pub fn change(change: &Estimate) -> String {
    format!("{} points ({} to {})", points(change.estimate), points(change.low), points(change.high))
}

pub fn comparison(found: &Comparison) -> Report {
    let mut table = Table::new(["", "original", "changed", "difference", "95% interval"]);
    for (name, is_rate, values, shift) in found.lines() {
        let value = |value: f64| if is_rate { percent(value) } else { format!("{value:.2}") };
        let difference = |change: f64| if is_rate { points(change) } else { format!("{change:+.2}") };
        let interval =
            shift.low.zip(shift.high).map(|(low, high)| format!("{} to {}", difference(low), difference(high)));
        table.row([
            spaced(&name),
            value(values[0]),
            value(values[1]),
            difference(shift.estimate),
            interval.unwrap_or_default(),
        ]);
    }
    let clearest = found.difference.iter().find(|(_, found)| found.is_clear());
    let verdict = match (clearest, found.difference.first()) {
        (Some((side, found)), _) => format!("The change matters: the win rate of {side} moves by {}.", change(found)),
        (None, Some((side, found))) => {
            format!("No clear change in who wins: the win rate of {side} moves by {}.", change(found))
        }
        (None, None) => String::new(),
    };
    Report::new(verdict)
        .text(format!("Each variant played the same dice, {}.", counted(found.runs, "time")))
        .table(table)
}

pub fn solution(found: &Solution) -> Report {
    let Solution { path, side, value, .. } = found;
    let mut table = Table::new([path, "battles", &format!("score of {side}")]);
    found
        .tried
        .iter()
        .for_each(|tried| table.row([tried.value.to_string(), tried.score.runs.to_string(), score(&tried.score)]));
    let (target, confirmed) = (percent(found.target), score(&found.confirmed));
    let verdict = if !found.solved {
        format!(
            "No value in the range gives {side} a score of {target}; the nearest is {path} = {value}, with {confirmed}."
        )
    } else if found.confirmed.admits(found.target) {
        format!("{path} = {value} gives {side} a score of {confirmed} on fresh battles.")
    } else {
        let kind = if found.whole { "whole number" } else { "value" };
        format!(
            "{path} = {value} is the nearest {kind} to a score of {target}: it gives {side} {confirmed} on fresh battles."
        )
    };
    let between = format!("The target is met between {} and {}.", found.value_low, found.value_high);
    Report::new(verdict).table(table).lines(found.solved.then_some(between))
}

pub fn stats(found: &StatsWorth) -> Report {
    let side = &found.side;
    let mut table = Table::new(["one more point of", "from", &format!("moves the score of {side} by")]);
    found.stats.iter().for_each(|stat| table.row([stat.path.clone(), stat.value.to_string(), change(&stat.change)]));
    let verdict = match found.stats.iter().find(|stat| stat.change.is_clear()) {
        Some(stat) => format!(
            "One more point of {} is worth most: it moves the score of {side} by {}.",
            stat.path,
            change(&stat.change)
        ),
        None => format!("No single point of any stat clearly moves the score of {side}."),
    };
    Report::new(verdict).text(format!("As it is, {side} scores {}.", score(&found.baseline))).table(table)
}

pub fn ranking(found: &Ranking, subject: &str) -> Report {
    let side = &found.side;
    let mut table = Table::new(["path", "from", "to", "size of effect", "95% interval", "mean", "spread"]);
    for factor in &found.ranking {
        let size = |share: f64| format!("{:.1}", 100.0 * share);
        let interval = format!("{} to {}", size(factor.size.low), size(factor.size.high));
        let [from, to] = factor.range.map(|end| end.to_string());
        table.row([
            factor.path.clone(),
            from,
            to,
            size(factor.size.estimate),
            interval,
            points(factor.mean),
            size(factor.sd),
        ]);
    }
    let text = format!(
        "As it is, {side} scores {}. Effects on that score, in points over each range, from {}:",
        score(&found.baseline),
        counted(found.trajectories, "Morris walk"),
    );
    let span = format!(
        "{side} scores from {} to {} over the points tried",
        percent(found.lowest.score),
        percent(found.highest.score)
    );
    let verdict = match found.ranking.first() {
        Some(first) if found.winner_depends => {
            format!("The winner depends on {subject}, most of all on {}: {span}.", first.path)
        }
        _ if found.lowest.low <= 0.5 && found.highest.high >= 0.5 => {
            format!("The winner is not clearly reversed by {subject}, but the fight can be even: {span}.")
        }
        _ => format!("The winner does not depend on {subject}: {span}."),
    };
    Report::new(verdict).text(text).table(table)
}
