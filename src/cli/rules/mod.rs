//! `battlesim rules`.

use battlesim::render::table::Table;
use battlesim::tasks::rules::{self, RulesResult};
use battlesim::tasks::{Conclusion, Context};
use sim_batch::Error;

use super::common::command::Command;
use super::common::flags::FormatFlag;
use super::common::present;

const ORIGINS: &str = "\
rulebook: stated in the rulebook. reading: our choice where it is unclear. house: ours, where it is silent.
Override any of them under [constants], or with --set constants.NAME=VALUE.";

/// List a rule set's constants, with their defaults and their origins
#[derive(clap::Args)]
pub struct RulesArgs {
    /// The rule set: dma, skirmish or napoleonic
    #[arg(value_name = "RULESET")]
    name: String,
    #[command(flatten)]
    format: FormatFlag,
}

impl Command for RulesArgs {
    fn execute(&self, context: &mut Context<'_>) -> Result<Conclusion, Error> {
        let result = rules::run(&self.name)?;
        present::finish(context, &result, || text(&result))
    }
}

fn text(result: &RulesResult) -> String {
    let mut table = Table::new(["constant", "default", "origin", "meaning"]);
    for constant in &result.constants {
        table.row([&constant.name, &constant.default.to_string(), constant.origin.name(), &constant.meaning]);
    }
    format!("{}: {}\n\n{table}\n{ORIGINS}\n", result.rules.name, result.rules.title)
}
