//! A job's description of itself, for its meta file.

use sim_core::Problem;

use crate::files::meta::{FORMAT, Flags, Meta, StoredShard};
use crate::job::plan::JobPlan;
use crate::sweep::points::Sweep;
use crate::sweep::shard::Shard;
use crate::sweep::stored::StoredSweep;

impl Meta {
    /// Describes a job that is yet to write its rows.
    pub(super) fn new(plan: &JobPlan, command: &str, scenario: String, flags: Flags) -> Self {
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            revision: plan.revision,
            command: command.to_owned(),
            written_by: None,
            seed: plan.seed,
            runs: plan.effort.runs,
            // The flags tell the points of any other sweep.
            design: flags.design.as_ref().and_then(|_| StoredSweep::new(&plan.sweep).ok()),
            flags,
            rows: 0,
            digest: String::new(),
            plan: format!("{:016x}", plan.hash()),
            scenario,
            source: None,
            part: None,
        }
    }

    /// Describes one `shard` of the job, whose scenario the command named as `argument`, with the `warnings` about it.
    pub fn for_shard(self, plan: &JobPlan, shard: Shard, argument: &str, warnings: &[String]) -> Result<Self, Problem> {
        let part = StoredShard {
            shard,
            argument: argument.to_owned(),
            name: plan.name.clone(),
            warnings: warnings.to_vec(),
            sweep: StoredSweep::new(&plan.sweep)?,
        };
        Ok(Self { part: Some(part), ..self })
    }

    /// The points of the job, if the meta file holds them.
    pub fn stored_sweep(&self) -> Result<Option<Sweep>, Problem> {
        self.part.as_ref().map(|part| &part.sweep).or(self.design.as_ref()).map(StoredSweep::read).transpose()
    }
}
