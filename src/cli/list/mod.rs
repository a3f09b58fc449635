//! `battlesim list`.

use battlesim::render::table::Table;
use battlesim::tasks::list::{self, ListResult, Listing};
use battlesim::tasks::{Conclusion, Context};
use indexmap::IndexMap;
use sim_batch::Error;

use super::common::command::Command;
use super::common::flags::FormatFlag;
use super::common::present;

const ADVICE: &str =
    "Play one with `battlesim run NAME` or `battlesim campaign NAME`, or copy it with `battlesim new NAME`.";

/// List the built-in scenarios
#[derive(clap::Args)]
pub struct ListArgs {
    #[command(flatten)]
    format: FormatFlag,
}

impl Command for ListArgs {
    fn execute(&self, context: &mut Context<'_>) -> Result<Conclusion, Error> {
        let result = list::run()?;
        present::finish(context, &result, || text(&result))
    }
}

fn text(list: &ListResult) -> String {
    format!("{}\n{}\n{ADVICE}\n", table("scenario", &list.scenarios), table("campaign", &list.campaigns))
}

fn table(kind: &str, entries: &IndexMap<&str, Listing>) -> Table {
    let mut table = Table::new([kind, "rules", "what it is"]);
    for (name, entry) in entries {
        table.row([*name, entry.rules, entry.description.as_ref().unwrap_or(&entry.title)]);
    }
    table
}
