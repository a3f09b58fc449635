//! Where an analysis gets its scenarios: from their files, or from a meta file when it is played again.

use sim_core::{Draft, Override, Problem, Problems};

use super::held::HeldScenario;
use super::scenario::{Loaded, ScenarioSource};

/// Where scenarios are opened. Each is noted in [`Inputs::scenarios`](super::Inputs::scenarios), for a meta file.
pub enum Shelf {
    Files,
    /// The scenarios that a meta file holds. No other file is read.
    Held(Vec<HeldScenario>),
}

impl Shelf {
    pub fn open(&self, source: &ScenarioSource) -> Result<Loaded, Problems> {
        let name = source.path.display().to_string();
        let mut loaded = match self {
            Self::Files => Loaded::open(source)?,
            Self::Held(scenarios) => Loaded::from_text(&name, find(scenarios, &name, &source.set)?, &[])?.stored(),
        };
        note(&mut loaded, name, source.set.clone());
        Ok(loaded)
    }

    /// Makes more overrides, each `PATH=VALUE`, in a scenario that was opened here. Messages will name them by `flag`.
    pub fn change(&self, loaded: &mut Loaded, flag: &str, changes: &[String]) -> Result<(), Problems> {
        let opened = loaded.inputs.scenarios.last().expect("an opened scenario has been noted");
        let name = opened.source.clone();
        let set = [&opened.set, changes].concat();
        match self {
            Self::Files => {
                for change in changes {
                    loaded.draft.set(Override::parse(flag, change)?);
                }
                loaded.load_roster(&[])?;
            }
            Self::Held(scenarios) => loaded.draft = Draft::parse(&name, find(scenarios, &name, &set)?)?.as_stored(),
        }
        note(loaded, name, set);
        Ok(())
    }
}

/// Notes the scenario for a meta file. An override that cannot be made leaves no text, and is reported on compiling.
fn note(loaded: &mut Loaded, source: String, set: Vec<String>) {
    let scenario = loaded.draft.resolved_toml().unwrap_or_default();
    loaded.inputs.scenarios.push(HeldScenario { source, set, scenario });
}

fn find<'a>(scenarios: &'a [HeldScenario], source: &str, set: &[String]) -> Result<&'a str, Problem> {
    let found = scenarios.iter().find(|held| held.source == source && held.set == set);
    let missing = || Problem::new(source, "the meta file names this scenario, and does not hold it");
    found.map(|held| held.scenario.as_str()).ok_or_else(missing)
}
