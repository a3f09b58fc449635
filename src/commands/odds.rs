//! `odds`: exact chances between two unit types.

use indexmap::IndexMap;
use serde::Serialize;
use sim_batch::Error;
use sim_core::{Duel, Odds};

use crate::args::OddsArgs;
use crate::load::Loaded;
use crate::terminal;
use crate::view::table::Table;

#[derive(Serialize)]
struct Titled<'a> {
    scenario: &'a str,
    rules: &'a str,
    attacker: &'a str,
    defender: &'a str,
    #[serde(flatten)]
    odds: Odds,
}

pub fn run(args: &OddsArgs) -> Result<(), Error> {
    let (scenario, warnings) = Loaded::open(&args.scenario)?.compile_for_units()?;
    let (attacker, defender) = (args.attacker.as_str(), args.defender.as_str());
    let odds = scenario.odds(attacker, defender, args.range)?;
    terminal::warn(&warnings);
    if args.format.json {
        let titled = Titled { scenario: scenario.name(), rules: scenario.rules().name, attacker, defender, odds };
        return terminal::print_json("odds", &warnings, titled);
    }
    let mut duels = Table::new(["", &format!("{attacker} wins"), &format!("{defender} wins"), "neither can"]);
    let row = |title: &str, duel: Duel| {
        [title.to_owned()].into_iter().chain([duel.attacker, duel.defender, duel.draw].map(percent))
    };
    duels.row(row("first blow by lot", odds.duel));
    odds.duel_attacking_first.into_iter().for_each(|duel| duels.row(row("attacker begins", duel)));
    let mount =
        if odds.mount.is_empty() { String::new() } else { format!("\nTo the mount:\n{}", results(&odds.mount)) };
    terminal::print(&format!(
        "{attacker} against {defender}: exact chances\n\nFor {}:\n{}{mount}\nFor a duel to the end, hand to hand:\n{duels}\n\
         {attacker} wins {} of duels against {defender}.\n",
        odds.attack,
        results(&odds.strike),
        percent(odds.duel.attacker),
    ))
}

fn results(chances: &IndexMap<&str, f64>) -> Table {
    let mut table = Table::new(chances.keys());
    table.row(chances.values().copied().map(percent));
    table
}

fn percent(chance: f64) -> String {
    format!("{:.2}%", 100.0 * chance)
}
