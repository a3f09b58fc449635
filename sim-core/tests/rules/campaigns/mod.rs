//! The rules of `docs/campaigns.md`.

mod armies;
mod states;

use std::collections::BTreeMap;

use sim_core::{Campaign, Draft, Override};

use crate::support::SEED;

/// One battle's figures by column, with `winner` as 0 or 1, or -1 for a draw.
type Row = BTreeMap<String, f64>;

fn try_compile(text: &str, changes: &[&str]) -> Result<Campaign, String> {
    let changes: Vec<_> = changes.iter().map(|change| Override::parse("--set", change).unwrap()).collect();
    Draft::parse("campaign.toml", text)
        .and_then(|draft| draft.compile_campaign(&changes))
        .map_err(|problems| problems.to_string())
}

fn compile(text: &str, changes: &[&str]) -> Campaign {
    try_compile(text, changes).unwrap_or_else(|problems| panic!("{problems}"))
}

fn rows(campaign: &Campaign, run: u64) -> Vec<Row> {
    let row = |(battle, outcome): (&sim_core::Stop, sim_core::Outcome)| {
        let figures = battle
            .columns
            .iter()
            .zip(&outcome.figures)
            .map(|(column, &figure)| (column.name.clone(), figure as f64 / column.denominator as f64));
        figures.chain([("winner".to_owned(), outcome.winner.map_or(-1.0, |side| side as f64))]).collect()
    };
    campaign.battles().iter().zip(campaign.play(SEED, run)).map(row).collect()
}

/// One column of run 0, battle by battle.
fn column(text: &str, changes: &[&str], name: &str) -> Vec<f64> {
    rows(&compile(text, changes), 0).iter().map(|row| row[name]).collect()
}
