//! A sweep as a meta file holds it: with every value spelt out, so that merging and verifying need no design file.

use serde::{Deserialize, Serialize};
use sim_core::{Override, Problem, Remedy};

use crate::sweep::axis::Axis;
use crate::sweep::points::Sweep;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredSweep {
    is_list: bool,
    axes: Vec<StoredAxis>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredAxis {
    #[serde(rename = "path")]
    heading: String,
    #[serde(rename = "flag")]
    name: String,
    /// The axis's values, each as TOML.
    values: Vec<String>,
}

impl StoredSweep {
    /// Refuses a sweep of rosters, since the scenario that is stored with a sweep has one roster inlined.
    pub fn new(sweep: &Sweep) -> Result<Self, Problem> {
        let mut axes = Vec::new();
        for axis in sweep.axes() {
            if axis.varies_roster() {
                let cause = "a sweep of rosters cannot be cut into shards";
                return Err(Problem::new(&axis.name, cause).remedy(Remedy::JobForEachRoster));
            }
            let values = axis.changes().map(Override::toml).collect();
            axes.push(StoredAxis { heading: axis.heading.clone(), name: axis.name.clone(), values });
        }
        Ok(Self { is_list: sweep.is_list, axes })
    }

    pub fn read(&self) -> Result<Sweep, Problem> {
        let mut axes = Vec::new();
        for StoredAxis { heading, name, values } in &self.axes {
            let is_uneven = self.is_list && values.len() != self.axes[0].values.len();
            if values.is_empty() || is_uneven {
                return Err(Problem::new(name, "its values are damaged in the .meta.json"));
            }
            let change = |value: &String| Override::parse("the .meta.json:", &format!("{heading}={value}"));
            axes.push(Axis::of_changes(name, heading, values.iter().map(change).collect::<Result<_, _>>()?)?);
        }
        if self.is_list { Sweep::listed(axes) } else { Sweep::grid(axes) }
    }
}
