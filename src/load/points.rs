//! The points of a sweep: a grid, a sample or a design file.

use std::path::PathBuf;

use sim_batch::{Axis, DesignRequest, Error, Sweep};
use sim_core::Problem;

use super::scenario::Loaded;
use crate::portable::with_forward_slashes;

/// Which values a sweep tries. Each of `vary` is `PATH=VALUES`.
#[derive(Clone, Debug)]
pub enum SweepPoints {
    /// Every combination of the values.
    Grid { vary: Vec<String> },
    /// A Latin hypercube of `size` points.
    Sample { vary: Vec<String>, size: usize },
    /// A table with a path above each column, and the title of its sheet if that is chosen.
    Design { path: PathBuf, sheet: Option<String> },
}

impl SweepPoints {
    /// The one point of a job that varies nothing.
    pub const SINGLE: Self = Self::Grid { vary: Vec::new() };

    /// The points that a sweep's flags ask for: a `design`, or else a `sample`, or else the whole grid.
    pub fn new(vary: Vec<String>, sample: Option<usize>, design: Option<PathBuf>, sheet: Option<String>) -> Self {
        match (design, sample) {
            (Some(path), _) => Self::Design { path, sheet },
            (None, Some(size)) => Self::Sample { vary, size },
            (None, None) => Self::Grid { vary },
        }
    }

    /// Makes the sweep, and loads every roster that some point names.
    pub fn load(&self, loaded: &mut Loaded, seed: u64) -> Result<Sweep, Error> {
        let sweep = match self {
            Self::Grid { vary } => Sweep::grid(vary.iter().map(|text| Axis::parse(text)).collect::<Result<_, _>>()?)?,
            Self::Sample { vary, size } => Sweep::latin_hypercube(vary, *size, seed, &loaded.draft)?,
            Self::Design { path, sheet } => {
                let name = with_forward_slashes(path);
                let unreadable = |error| Problem::new(&name, format!("cannot read this design: {error}"));
                let file = loaded.inputs.read_spreadsheet(path).map_err(unreadable)?;
                let request = DesignRequest {
                    sheet: sheet.as_deref(),
                    choice_advice: "choose with --sheet NAME",
                    draft: Some(&loaded.draft),
                };
                let (sweep, warnings) = Sweep::read_design(&file, &request)?;
                loaded.inputs.warn(warnings);
                sweep
            }
        };
        for axis in sweep.axes() {
            if loaded.overrides.iter().any(|change| change.path() == axis.path()) {
                let cause = "the sweep's values replace the --set of this path";
                loaded.inputs.warn([Problem::new(axis.path().to_string(), cause)]);
            }
            for change in axis.changes() {
                loaded.load_roster(std::slice::from_ref(change))?;
            }
        }
        Ok(sweep)
    }
}
