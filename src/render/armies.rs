//! Armies that a search found, in tables and with their commands.

use sim_batch::analysis::{FieldedArmy, NamedArmy};

use super::table::Table;
use super::words::{cost, percent, score};

/// `kingdom: 20 pikeman + 5 knight`.
pub fn with_faction(army: &NamedArmy) -> String {
    army.faction.as_ref().map_or(army.to_string(), |faction| format!("{faction}: {army}"))
}

/// The armies, numbered from 1, each with its score if it has one and else with how often it is fielded.
pub fn table(armies: &[FieldedArmy]) -> Table {
    let has_scores = armies.iter().any(|fielded| fielded.score.is_some());
    let mut table = Table::new(["", "army", "cost", if has_scores { "score" } else { "fielded" }]);
    for (fielded, number) in armies.iter().zip(1..) {
        let last = fielded.score.as_ref().map_or_else(|| percent(fielded.share), score);
        table.row([format!("{number}"), with_faction(&fielded.army), cost(fielded.army.cost), last]);
    }
    table
}

/// The command of each of the numbered `armies`, and then of some `others` under their labels.
pub fn commands(armies: &[FieldedArmy], others: &[(String, &NamedArmy)]) -> Vec<String> {
    let numbered = armies.iter().zip(1..).map(|(fielded, number)| (format!("{number}"), &fielded.army));
    let lines = numbered.chain(others.iter().cloned()).map(|(label, army)| format!("  {label}: {}", army.replay));
    ["To watch each:".to_owned()].into_iter().chain(lines).collect()
}
