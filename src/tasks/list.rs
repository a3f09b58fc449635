//! `list`: the built-in scenarios and campaigns.

use indexmap::IndexMap;
use serde::Serialize;
use sim_batch::Error;

use super::TaskResult;
use crate::load::{Loaded, builtin};

/// The built-in scenarios and campaigns, by the names that commands take.
#[derive(Default, Serialize)]
pub struct ListResult {
    pub scenarios: IndexMap<&'static str, Listing>,
    pub campaigns: IndexMap<&'static str, Listing>,
}

#[derive(Serialize)]
pub struct Listing {
    pub title: String,
    pub rules: &'static str,
    pub description: Option<String>,
}

impl Listing {
    fn new(title: &str, rules: &'static str, description: Option<&str>) -> Self {
        Self { title: title.to_owned(), rules, description: description.map(str::to_owned) }
    }
}

pub fn run() -> Result<ListResult, Error> {
    let mut list = ListResult::default();
    for &(name, text) in builtin::SCENARIOS {
        let scenario = Loaded::from_text(name, text, &[])?.draft.compile()?;
        list.scenarios.insert(name, Listing::new(scenario.name(), scenario.rules().name, scenario.description()));
    }
    for &(name, text) in builtin::CAMPAIGNS {
        let campaign = Loaded::from_text(name, text, &[])?.draft.compile_campaign(&[])?;
        list.campaigns.insert(name, Listing::new(campaign.name(), campaign.rules().name, campaign.description()));
    }
    Ok(list)
}

impl TaskResult for ListResult {
    fn command(&self) -> &'static str {
        "list"
    }

    fn own_keys(&self) -> impl Serialize {
        self
    }
}
