//! What the tasks that buy their own armies have in common.

use serde::{Deserialize, Serialize};
use sim_batch::Error;
use sim_core::{Draft, Override, Path, Problem, Scenario};

use crate::load::{Loaded, ScenarioSource, Shelf};
use crate::portable::with_forward_slashes;
use crate::shell;

/// What armies may be bought, and where they meet.
#[derive(Serialize, Deserialize)]
pub struct Purchases {
    /// What each army costs; one or more.
    pub budgets: Vec<f64>,
    /// Names of unit types, or lists of them with commas; none for all.
    pub units: Vec<String>,
    /// Files or built-in scenarios whose fields are played in place of the scenario's.
    pub fields: Vec<ScenarioSource>,
}

/// Opens a scenario whose sides may be missing, or may not fit, and refuses overrides of them, which would take no
/// part. If the task `keeps_rules_of_sides`, such as `break_at`, overrides of those take effect.
pub fn load(source: &ScenarioSource, shelf: &Shelf, keeps_rules_of_sides: bool) -> Result<(Loaded, Scenario), Error> {
    let mut loaded = shelf.open(source)?;
    refuse_overrides_of_armies(&loaded, keeps_rules_of_sides)?;
    let scenario = loaded.compile_without_armies()?;
    Ok((loaded, scenario))
}

pub fn refuse_overrides_of_armies(loaded: &Loaded, keeps_rules_of_sides: bool) -> Result<(), Problem> {
    refuse_overrides(loaded, |path| match path.keys()[..] {
        ["sides", side, ..] => !(keeps_rules_of_sides && sim_core::is_rule_of_side(path, side)),
        ["sides" | "army", ..] => true,
        _ => false,
    })
}

/// Opens a scenario in which one side is `kept` as it is written, and the other's groups are bought.
pub fn load_against(source: &ScenarioSource, shelf: &Shelf, kept: &str) -> Result<(Loaded, Scenario), Error> {
    let mut loaded = shelf.open(source)?;
    let scenario = loaded.compile()?;
    if scenario.side_names().iter().any(|side| side == kept) {
        // An army may be all that gives the bought side its name, so it is no mistake.
        refuse_overrides(
            &loaded,
            |path| matches!(path.keys()[..], ["sides", side, "groups" | "strength", ..] if side != kept),
        )?;
    }
    Ok((loaded, scenario))
}

/// The scenario of `source` on the field of each of the `others`, with the field's name. An override of the field is made
/// in each.
pub fn load_fields(
    source: &ScenarioSource,
    others: &[ScenarioSource],
    loaded: &mut Loaded,
    shelf: &Shelf,
) -> Result<Vec<(String, Draft)>, Error> {
    let is_of_field = |text: &&String| {
        Override::parse("--set", text).is_ok_and(|change| change.path().overlaps(&Path::of(&["field"])))
    };
    let set: Vec<_> = source.set.iter().filter(is_of_field).cloned().collect();
    let mut fields = Vec::new();
    for ScenarioSource { path, .. } in others {
        let other = shelf.open(&ScenarioSource { path: path.clone(), set: set.clone() })?;
        fields.push((with_forward_slashes(path), loaded.draft.on_field_of(&other.draft)?));
        loaded.inputs.files.extend(other.inputs.files);
        loaded.inputs.scenarios.extend(other.inputs.scenarios);
    }
    Ok(fields)
}

fn refuse_overrides(loaded: &Loaded, is_idle: impl Fn(&Path) -> bool) -> Result<(), Problem> {
    let Some(path) = loaded.overrides.iter().map(Override::path).find(|path| is_idle(path)) else { return Ok(()) };
    let problem =
        Problem::new(format!("--set {path}"), "this would have no effect, since the command buys that army itself");
    Err(problem.fix("leave it out, or change the unit types instead"))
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
