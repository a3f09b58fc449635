//! What `odds` prints.

use battlesim::render::table::Table;
use battlesim::render::words::short_of_certainty;
use battlesim::tasks::odds::OddsResult;
use indexmap::IndexMap;
use sim_core::Duel;

const PLACES: usize = 2;

pub fn render(result: &OddsResult) -> String {
    let OddsResult { attacker, defender, odds, .. } = result;
    let mut text = format!("{attacker} against {defender}: exact chances\n");
    text += &format!("\nFor {}:\n{}", odds.attack, chances(&odds.strike));
    if !odds.mount.is_empty() {
        text += &format!("\nTo the mount:\n{}", chances(&odds.mount));
    }
    text += &format!("\nFor a duel to the end, hand to hand:\n{}", duels(result));
    text + &format!("\n{attacker} wins {} of duels against {defender}.\n", duel_percents(odds.duel)[0])
}

fn chances(by_result: &IndexMap<&str, f64>) -> Table {
    let mut table = Table::new(by_result.keys());
    table.row(percents(&Vec::from_iter(by_result.values().copied())));
    table
}

fn duels(result: &OddsResult) -> Table {
    let OddsResult { attacker, defender, odds, .. } = result;
    let cells = |title: &str, duel: Duel| [title.to_owned()].into_iter().chain(duel_percents(duel));
    let mut table = Table::new(["", &format!("{attacker} wins"), &format!("{defender} wins"), "neither can"]);
    table.row(cells("first blow by lot", odds.duel));
    if let Some(duel) = odds.duel_attacking_first {
        table.row(cells("attacker begins", duel));
    }
    if let Some(duel) = odds.duel_charging {
        table.row(cells("attacker charges", duel));
    }
    table
}

fn duel_percents(duel: Duel) -> Vec<String> {
    percents(&[duel.attacker, duel.defender, duel.draw])
}

/// Chances that add up to 1, in percent. One is certain only if the others are 0, since a tiny one is lost in a sum.
fn percents(chances: &[f64]) -> Vec<String> {
    let possible = chances.iter().filter(|&&chance| chance > 0.0).count();
    let percent = |&chance: &f64| match (chance > 0.0, possible) {
        (false, _) => "0%".to_owned(),
        (true, 1) => "100%".to_owned(),
        (true, _) => short_of_certainty(chance.min(1.0 - f64::EPSILON), PLACES) + "%",
    };
    chances.iter().map(percent).collect()
}
