//! `list`: the built-in scenarios.

use serde_json::json;
use sim_batch::Error;
use sim_core::{Draft, Problems};

use crate::args::Format;
use crate::load::Loaded;
use crate::view::table::Table;
use crate::{builtin, terminal};

/// Its title, its rule set and its description.
type Entry = (String, &'static str, Option<String>);

pub fn run(format: &Format) -> Result<(), Error> {
    let scenarios = entries(builtin::SCENARIOS, |draft| {
        draft.compile().map(|it| (it.name().to_owned(), it.rules().name, it.description().map(str::to_owned)))
    })?;
    let campaigns = entries(builtin::CAMPAIGNS, |draft| {
        draft
            .compile_campaign(&[])
            .map(|it| (it.name().to_owned(), it.rules().name, it.description().map(str::to_owned)))
    })?;
    if format.json {
        let to_json = |entries: Vec<(&str, Entry)>| {
            let entry = |(name, (title, rules, description)): (&str, Entry)| {
                (name.to_owned(), json!({ "title": title, "rules": rules, "description": description }))
            };
            entries.into_iter().map(entry).collect::<serde_json::Map<_, _>>()
        };
        return terminal::print_json(
            "list",
            &[],
            json!({ "scenarios": to_json(scenarios), "campaigns": to_json(campaigns) }),
        );
    }
    let [scenarios, campaigns] = [("scenario", scenarios), ("campaign", campaigns)].map(|(kind, entries)| {
        let mut table = Table::new([kind, "rules", "what it is"]);
        entries.iter().for_each(|(name, (title, rules, description))| {
            table.row([*name, *rules, description.as_ref().unwrap_or(title)])
        });
        table
    });
    let advice =
        "Play one with `battlesim run NAME` or `battlesim campaign NAME`, or copy it with `battlesim new NAME`.";
    terminal::print(&format!("{scenarios}\n{campaigns}\n{advice}\n"))
}

fn entries(
    files: &[(&'static str, &str)],
    describe: impl Fn(&Draft) -> Result<Entry, Problems>,
) -> Result<Vec<(&'static str, Entry)>, Problems> {
    files.iter().map(|&(name, text)| Ok((name, describe(&Loaded::built_in(name, text, &[])?.draft)?))).collect()
}
