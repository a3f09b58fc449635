//! What `balance` found, in sentences.

use sim_batch::analysis::{Armies, Balanced, Help, Obstacle, Score, Use};

use crate::render::words::{EVEN_SCORE, counted, decimal, listed, percent_range, score, whole_percent};
use crate::shell;

pub fn verdict(found: &Balanced) -> String {
    let changes = counted(found.set.len() as u64, "change");
    if let Some(worst) = found.obstacles.first() {
        return format!("The game could not be made even: {}.", obstacle(found, worst));
    }
    let opening = if found.set.is_empty() {
        "The game meets its target as it is, so nothing is changed".to_owned()
    } else {
        format!("With {changes} the game meets its target")
    };
    let afters = [&found.first].into_iter().chain(&found.other_budgets).map(|budget| &budget.after);
    let scores: Vec<_> = afters.flat_map(faction_scores).map(|(.., score)| score.score).collect();
    if scores.is_empty() {
        format!("{opening}.")
    } else {
        format!("{opening}: the factions score {} against each other.", percent_range(scores))
    }
}

/// Each faction with each opponent, and its score.
fn faction_scores(armies: &Armies) -> impl Iterator<Item = (&String, &String, &Score)> {
    let all = armies.factions.iter().flat_map(|(name, row)| row.iter().map(move |(other, score)| (name, other, score)));
    all.filter(|(name, other, _)| name != other)
}

fn obstacle(found: &Balanced, obstacle: &Obstacle) -> String {
    let (budget, text) = match obstacle {
        Obstacle::Matchup { budget, faction, opponent, score: own, mainstay, .. } => {
            (budget, format!("{faction} still scores {} against {opponent}, spending most on {mainstay}", score(own)))
        }
        Obstacle::Unit { budget, unit, score: Some(own), .. } => {
            (budget, format!("no good army wants {unit}, since the best that is built on it scores {}", score(own)))
        }
        Obstacle::Unit { budget, unit, score: None, .. } => (budget, format!("no legal army can have {unit}")),
    };
    if found.budgets.len() > 1 { format!("at {}, {text}", decimal(*budget)) } else { text }
}

/// What else stands in the way and what would help, or how sure a success is.
pub fn reservations(found: &Balanced) -> Vec<String> {
    let mut lines: Vec<_> =
        found.obstacles.iter().skip(1).map(|other| format!("Also, {}.", obstacle(found, other))).collect();
    lines.extend(circle(&found.first.after).filter(|_| found.obstacles.iter().any(Obstacle::is_matchup)).map(|[a, b, c]| {
        format!("{a} beats {b}, {b} beats {c} and {c} beats {a}, so a price that mends one of these matchups spoils another.")
    }));
    lines.extend(found.helps.iter().map(help));
    if found.balanced && !found.sure {
        lines.push(
            "Some score is near the edge of its target, so another search may find it outside. More --runs would tell."
                .to_owned(),
        );
    }
    lines
}

/// Three factions, of which each clearly beats the next.
fn circle(armies: &Armies) -> Option<[&String; 3]> {
    let wins: Vec<_> =
        faction_scores(armies).filter(|(.., score)| score.low > EVEN_SCORE).map(|(a, b, _)| (a, b)).collect();
    let third = |a, b| wins.iter().find(|&&(own, c)| own == b && wins.contains(&(c, a))).map(|&(_, c)| [a, b, c]);
    wins.iter().find_map(|&(a, b)| third(a, b))
}

fn help(help: &Help) -> String {
    match help {
        Help::MoreRuns => {
            "There seem to be changes that would do it, which a longer search may confirm: raise --runs.".to_owned()
        }
        Help::FinerScale { step } => {
            format!(
                "A finer scale of costs should help: try --step {}, or make every cost and the budget ten times as large.",
                decimal(*step)
            )
        }
        Help::KeptCosts => "Letting the kept costs change should help.".to_owned(),
        Help::Limit { unit, limit } => format!("A limit should help: try giving {unit} the limit {limit}."),
        Help::Stat { unit, tune } => {
            let example =
                tune.as_ref().map_or(String::new(), |tune| format!(", as with --tune {}", shell::quoted(tune)));
            format!("Neither a finer scale of costs nor a limit seems to help, so try a stat of {unit}{example}.")
        }
    }
}

/// What the search of the game as it was shows, that speaks for a new cost of `unit`.
pub fn reason(found: &Balanced, unit: &str) -> String {
    let (costs, before) = (&found.units[unit], &found.first.before);
    let (was, is_dearer) = (&before.units[unit], costs.new_cost > costs.cost);
    let of_faction = faction_scores(before).filter(|(name, ..)| was.factions.contains(name));
    let telling = of_faction.filter(|(.., own)| if is_dearer { own.low > EVEN_SCORE } else { own.high < EVEN_SCORE });
    let widest = telling.max_by(|a, b| (a.2.score - EVEN_SCORE).abs().total_cmp(&(b.2.score - EVEN_SCORE).abs()));
    let has_it = |(name, other, _): &(&String, &String, &Score)| {
        before.faction_armies[*name][*other].iter().any(|fielded| fielded.army.units.contains_key(unit))
    };
    match (was.status, widest) {
        _ if costs.new_cost == costs.cost => String::new(),
        _ if (costs.new_cost - costs.cost).abs() <= found.step / 2.0 => "rounded".to_owned(),
        (Use::MustTake, _) if is_dearer => "was a must-take".to_owned(),
        (Use::Unwanted, _) if !is_dearer => "was unwanted".to_owned(),
        (Use::Unavailable, _) if !is_dearer => "could not be bought".to_owned(),
        (_, Some(pair @ (name, other, own))) if !is_dearer || has_it(&pair) => {
            format!("{name} scored {}% against {other}", whole_percent(own.score))
        }
        (Use::Used, _) if is_dearer => format!("had {}% of the best armies' money", whole_percent(was.share)),
        _ => "to keep in step with the other changes".to_owned(),
    }
}

/// The unit types that a good army cannot do without, if there are any.
pub fn must_takes(found: &Balanced) -> Option<String> {
    let units = found.first.after.units.iter().filter(|(_, unit)| unit.status == Use::MustTake);
    let names: Vec<_> = units.map(|(name, _)| name).collect();
    (!names.is_empty())
        .then(|| format!("No good army of its faction goes without {}.", listed(names).replace(" and ", " or ")))
}
