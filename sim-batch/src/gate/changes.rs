//! How a scenario differs from the one that a baseline recorded.

use indexmap::IndexMap;
use serde::Serialize;
use sim_core::{Path, Scenario};

use crate::gate::baseline::Baseline;

/// TOML by its path, in the order of the scenario.
type Values = IndexMap<String, String>;

/// One value of the scenario that differs from the baseline's.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// The value's path.
    pub path: String,
    /// The value in the baseline, as TOML; `None` if it was not given.
    pub baseline: Option<String>,
    /// Today's value, as TOML; `None` if it is not given.
    pub current: Option<String>,
}

/// How the `current` values of a scenario differ from the `recorded` ones.
pub(super) fn changed_values(recorded: &Values, mut current: Values, scenario: &Scenario) -> Vec<Change> {
    // A constant that a new revision brings is no change of the user's.
    for constant in scenario.constants().iter().filter(|constant| constant.value == constant.default) {
        let path = format!("constants.{}", constant.name);
        if !recorded.contains_key(&path) {
            current.shift_remove(&path);
        }
    }

    let mut changes = Vec::new();
    let removed = recorded.keys().filter(|path| !current.contains_key(*path));
    for path in current.keys().chain(removed) {
        let change =
            Change { path: path.clone(), baseline: recorded.get(path).cloned(), current: current.get(path).cloned() };
        if change.baseline != change.current {
            changes.push(change);
        }
    }
    changes
}

/// How today's scenario differs from the baseline's. `sides` are the baseline's, in today's order.
pub(super) fn changes(baseline: &Baseline, sides: [&str; 2], scenario: &Scenario, rows_differ: bool) -> Vec<Change> {
    let (recorded, current) = (&baseline.values, scenario.values());
    let mut changes = changed_values(recorded, current.clone(), scenario);
    let are_sides_swapped = baseline.wins.get_index_of(sides[0]) == Some(1);
    if are_sides_swapped {
        changes.push(Change {
            path: "the order of the sides".to_owned(),
            baseline: Some(format!("[{}, {}]", sides[1], sides[0])),
            current: Some(format!("[{}]", scenario.side_names().join(", "))),
        });
    }
    if rows_differ {
        changes.extend(reorderings(recorded, &current, scenario));
    }
    changes
}

/// Changes in the order of a side's groups, which can change their deployment. That of unit types changes no row.
fn reorderings(recorded: &Values, current: &Values, scenario: &Scenario) -> Vec<Change> {
    let mut changes = Vec::new();
    for side in scenario.side_names() {
        let table = format!("{}.", Path::of(&["sides", side, "groups"]));
        let groups = current.keys().filter_map(|path| path.strip_prefix(&table)?.strip_suffix(".unit"));
        let groups = groups.map(|name| (name.to_owned(), format!("{table}{name}.")));
        changes.extend(reordering(format!("the order of the groups of {side}"), groups, recorded));
    }
    changes
}

/// A change of order among `tables`, which are in today's order, each with its name and the start of its paths. Tables
/// that are new are left out.
fn reordering(path: String, tables: impl Iterator<Item = (String, String)>, recorded: &Values) -> Option<Change> {
    let place = |prefix: &str| recorded.keys().position(|path| path.starts_with(prefix));
    let now: Vec<_> = tables.filter_map(|(name, prefix)| Some((place(&prefix)?, name))).collect();
    let mut before = now.clone();
    before.sort();
    let listed = |tables: &[(usize, String)]| {
        let names: Vec<_> = tables.iter().map(|(_, name)| name.as_str()).collect();
        Some(format!("[{}]", names.join(", ")))
    };
    (before != now).then(|| Change { path, baseline: listed(&before), current: listed(&now) })
}
