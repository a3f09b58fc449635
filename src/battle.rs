//! One battle, whether it is played now or read from a replay file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use sim_core::{Event, Header, Problem, Problems, Recording, Scenario};

use crate::args::{ReplayArgs, ScenarioArgs};
use crate::load::{Inputs, Loaded};
use crate::sheets::has_extension;

pub enum Battle {
    /// Its events are made as they are needed, so it may be of any length.
    Live(Box<Scenario>, Header),
    Saved(Recording),
}

impl Battle {
    pub fn open(args: &ReplayArgs) -> Result<(Self, Inputs), Problems> {
        let (path, name) = (&args.scenario, args.scenario.display().to_string());
        if !is_replay(path) {
            let loaded = Loaded::open(&ScenarioArgs { scenario: path.clone(), set: args.set.clone() })?;
            let files = loaded.inputs.files.clone();
            let (scenario, warnings) = loaded.compile()?;
            let header = Header::new(&scenario, args.seed.unwrap_or(0), args.run.unwrap_or(0));
            return Ok((Self::Live(Box::new(scenario), header), Inputs { files, warnings }));
        }
        if args.seed.is_some() || args.run.is_some() || !args.set.is_empty() {
            let problem = Problem::new(name, "a replay file holds one battle, which cannot be changed");
            return Err(problem.fix("leave out --seed, --run and --set").into());
        }
        let file =
            File::open(path).map_err(|error| Problem::new(&name, format!("cannot read this replay: {error}")))?;
        Ok((Self::Saved(Recording::read(&name, file)?), Inputs { files: vec![path.clone()], warnings: Vec::new() }))
    }

    pub fn header(&self) -> &Header {
        match self {
            Self::Live(_, header) => header,
            Self::Saved(recording) => recording.header(),
        }
    }

    pub fn title(&self) -> String {
        let Header { stage, run, seed, .. } = self.header();
        format!("{}: battle {run} of seed {seed}", stage.name)
    }

    /// Shows `see` every event, until it fails.
    pub fn watch<E>(&self, mut see: impl FnMut(Event) -> Result<(), E>) -> Result<(), E> {
        match self {
            Self::Saved(recording) => recording.events().try_for_each(see),
            Self::Live(scenario, header) => {
                let mut seen = Ok(());
                scenario.watch(header.seed, header.run, |event| {
                    if seen.is_ok() {
                        seen = see(event);
                    }
                });
                seen
            }
        }
    }

    /// As a replay file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Problem> {
        match self {
            Self::Live(scenario, header) => Ok(Recording::record(scenario, header.seed, header.run)?.to_bytes()),
            Self::Saved(recording) => Ok(recording.to_bytes()),
        }
    }
}

/// A pipe is not looked into, since what is read from it would be gone.
fn is_replay(path: &Path) -> bool {
    let mut start = [0; Recording::MAGIC.len()];
    let has_magic = path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == Recording::MAGIC;
    has_magic || has_extension(path, &["replay"])
}
