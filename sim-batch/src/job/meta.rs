//! A job's description of itself, for its meta file.

use sim_core::Problem;

use crate::files::meta::{FORMAT, Flags, Meta, Part};
use crate::job::plan::Job;
use crate::sweep::shard::Shard;
use crate::sweep::stored::StoredSweep;

impl Meta {
    /// Describes a job that is yet to write its rows.
    pub fn new(job: &Job, flags: Flags) -> Self {
        let scenario = job.scenario();
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            engine: sim_core::ENGINE_REVISION,
            revision: scenario.rules().revision,
            edition: scenario.edition(),
            command: if job.sweep.axes().is_empty() { "run" } else { "sweep" }.to_owned(),
            seed: job.seed,
            runs: job.effort.runs,
            flags,
            rows: 0,
            digest: String::new(),
            plan: format!("{:016x}", job.plan_hash),
            scenario: scenario.resolved_toml(),
            part: None,
        }
    }

    /// The same for one part of `job`, whose scenario the command named as `argument`, with all the `warnings` about it.
    pub fn for_shard(self, job: &Job, shard: Shard, argument: &str, warnings: &[String]) -> Result<Self, Problem> {
        let part = Part {
            shard,
            argument: argument.to_owned(),
            name: job.scenario().name().to_owned(),
            warnings: warnings.to_vec(),
            sweep: StoredSweep::new(&job.sweep)?,
        };
        Ok(Self { part: Some(part), ..self })
    }
}
