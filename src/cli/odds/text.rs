//! What `odds` prints.

use battlesim::render::table::Table;
use battlesim::render::words::in_percent;
use battlesim::tasks::odds::OddsResult;
use indexmap::IndexMap;
use sim_core::Duel;

pub fn render(result: &OddsResult) -> String {
    let OddsResult { attacker, defender, odds, .. } = result;
    let mut text = format!("{attacker} against {defender}: exact chances\n");
    text += &format!("\nFor {}:\n{}", odds.attack, chances(&odds.strike));
    if !odds.mount.is_empty() {
        text += &format!("\nTo the mount:\n{}", chances(&odds.mount));
    }
    text += &format!("\nFor a duel to the end, hand to hand:\n{}", duels(result));
    text + &format!("\n{attacker} wins {} of duels against {defender}.\n", precise_percent(odds.duel.attacker))
}

fn chances(by_result: &IndexMap<&str, f64>) -> Table {
    let mut table = Table::new(by_result.keys());
    table.row(by_result.values().copied().map(precise_percent));
    table
}

fn duels(result: &OddsResult) -> Table {
    let OddsResult { attacker, defender, odds, .. } = result;
    let cells = |title: &str, duel: Duel| {
        [title.to_owned(), precise_percent(duel.attacker), precise_percent(duel.defender), precise_percent(duel.draw)]
    };
    let mut table = Table::new(["", &format!("{attacker} wins"), &format!("{defender} wins"), "neither can"]);
    table.row(cells("first blow by lot", odds.duel));
    if let Some(duel) = odds.duel_attacking_first {
        table.row(cells("attacker begins", duel));
    }
    table
}

fn precise_percent(chance: f64) -> String {
    format!("{:.2}%", in_percent(chance))
}
