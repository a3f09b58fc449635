//! What the tasks that buy their own armies have in common.

use sim_batch::Error;
use sim_core::{Path, Problem, Scenario};

use crate::load::{Loaded, ScenarioSource, Shelf};
use crate::shell;

/// Opens a scenario whose sides may be missing, or may not fit, and warns of overrides of them, which take no part.
/// If the task `keeps_rules_of_sides`, such as `break_at`, overrides of those earn no warning.
pub fn load(source: &ScenarioSource, shelf: &Shelf, keeps_rules_of_sides: bool) -> Result<(Loaded, Scenario), Error> {
    let mut loaded = shelf.open(source)?;
    let scenario = loaded.compile_without_armies()?;
    let paths = loaded.overrides.iter().map(|change| change.path());
    let is_kept = |path: &Path| {
        keeps_rules_of_sides && scenario.side_names().iter().any(|side| sim_core::is_rule_of_side(path, side))
    };
    let unused = paths.filter(|path| path.overlaps(&Path::of(&["sides"])) && !is_kept(path));
    let cause = "this has no effect, since the armies are bought and the scenario's sides take no part";
    loaded.inputs.warn(unused.map(|path| Problem::new(format!("--set {path}"), cause)));
    Ok((loaded, scenario))
}

/// The names in `lists`. Each list is split at its commas, unless it is a unit type's name as it stands.
pub fn unit_names(lists: &[String], scenario: &Scenario) -> Vec<String> {
    let known = scenario.briefing().units;
    let mut names = Vec::new();
    for list in lists {
        if known.contains_key(list) {
            names.push(list.trim().to_owned());
        } else {
            names.extend(list.split(',').map(|name| name.trim().to_owned()));
        }
    }
    names
}

/// Words the command that replays a battle of the scenario with some further overrides.
pub fn replay_command(source: &ScenarioSource, seed: u64) -> impl Fn(&[String]) -> String {
    move |armies| shell::replay(&source.path, &[&source.set, armies].concat(), seed, 0)
}
