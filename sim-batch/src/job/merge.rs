//! Joining the parts of a job that was cut into shards.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use sim_core::{Draft, Override, Problem, Remedy, Setting};
use xxhash_rust::xxh3::Xxh3Default;

use crate::error::Error;
use crate::files::meta::{Difference, Meta};
use crate::files::output::{Output, in_hexadecimal};
use crate::files::resaved::AsWritten;
use crate::job::batch::Batch;
use crate::job::effort::Effort;
use crate::job::plan::JobPlan;
use crate::job::runner::Runner;
use crate::job::totals::JobTotals;
use crate::sweep::shard::Shard;

/// The most missing parts that a message lists. The rest are counted.
const LISTED_PARTS: usize = 20;

/// All the parts of one job, in order.
pub struct Parts {
    /// What made the parts.
    pub meta: Meta,
    files: Vec<PartFile>,
}

struct PartFile {
    shard: Shard,
    path: PathBuf,
    digest: String,
}

impl Parts {
    /// Reads what made each file, and refuses a part that is missing, doubled or of another job.
    pub fn gather(paths: &[PathBuf]) -> Result<Self, Problem> {
        let Some((first_path, other_paths)) = paths.split_first() else {
            return Err(Problem::new("merge", "there are no parts to join"));
        };
        let (first, meta) = PartFile::describe(first_path)?;
        let number_of_parts = first.shard.of;
        let mut files = vec![first];
        for path in other_paths {
            let (file, own_meta) = PartFile::describe(path)?;
            let other_cut = Difference { what: "the number of parts", setting: Some(Setting::Shard) };
            let difference = meta.difference(&own_meta).or((file.shard.of != number_of_parts).then_some(other_cut));
            if let Some(Difference { what, setting }) = difference {
                let cause = format!("this is part of another job than {}: they differ in {what}", first_path.display());
                return Err(problem_with(path, cause).remedy(Remedy::PlayPartsAlike(setting)));
            }
            files.push(file);
        }
        files.sort_by_key(|file| file.shard.part);
        check_none_doubled(&files)?;
        check_none_missing(&files, number_of_parts)?;
        Ok(Self { meta, files })
    }

    /// The job that the parts were cut from, as their meta files and their header describe it.
    fn whole_job<J: Batch>(&self, runner: &Runner) -> Result<J, Error> {
        let meta = &self.meta;
        let shard = meta.part.as_ref().expect("only parts are gathered");
        let mut draft =
            Draft::parse(&format!("the scenario of {}", self.files[0].path.display()), &meta.scenario)?.as_stored();
        draft.set(Override::new(sim_core::Path::of(&["name"]), shard.name.as_str())?);
        let mut job = J::new(draft, shard.sweep.read()?, Effort::new(meta.runs, None)?, meta.seed, runner)?;
        job.plan_mut().revision = meta.revision;
        self.files[0].lend_header(job.plan_mut())?;
        Ok(job)
    }

    /// Writes the rows of the whole job to `out`, and returns what one job would have found. No battle is played.
    pub fn merge<J: Batch>(
        &self,
        runner: &Runner,
        out: &mut Output,
        mut progress: impl FnMut(u64),
    ) -> Result<J::Results, Error> {
        let job: J = self.whole_job(runner)?;
        let mut totals = JobTotals::new();
        out.write(&job.plan().header)?;
        for file in &self.files {
            file.read_into(&mut totals, &job, |row| {
                runner.check_not_cancelled()?;
                progress(1);
                out.write(row)
            })?;
        }
        Ok(job.into_results(totals.points))
    }
}

impl PartFile {
    /// The part at `path`, and what made it.
    fn describe(path: &Path) -> Result<(Self, Meta), Problem> {
        if let Err(error) = path.metadata() {
            return Err(problem_with(path, format!("cannot read this part: {error}")));
        }
        let meta = Meta::read(&Meta::path_for(path))
            .map_err(|problem| problem.fix("a part is a finished CSV with its .meta.json beside it"))?;
        let Some(part) = &meta.part else {
            return Err(problem_with(path, "this is a whole job, not a part of one").remedy(Remedy::MakeParts));
        };
        Ok((Self { shard: part.shard, path: path.to_owned(), digest: meta.digest.clone() }, meta))
    }

    /// Makes `plan` go by this part's own header, since a stored part may have fewer columns than are written today.
    /// A header that has been edited is found later, by the digest.
    fn lend_header(&self, plan: &mut JobPlan) -> Result<(), Problem> {
        let mut rows = csv::Reader::from_reader(self.open()?);
        let header = rows.byte_headers().map_err(|error| self.problem(format!("cannot read this part: {error}")))?;
        plan.figure_columns.keep_those_of(header);
        let mut line = csv::Writer::from_writer(Vec::new());
        line.write_byte_record(header).expect("memory takes any record");
        plan.header = line.into_inner().expect("memory takes any record");
        Ok(())
    }

    fn open(&self) -> Result<impl BufRead, Problem> {
        let file = File::open(&self.path).map_err(|error| self.problem(format!("cannot read this part: {error}")))?;
        Ok(AsWritten::new(BufReader::new(file)))
    }

    fn problem(&self, cause: String) -> Problem {
        problem_with(&self.path, cause).fix(format!("copy it again, or play {} again", self.shard))
    }

    /// Adds the part's rows to `totals`, and shows `keep` each. A row that is missing or changed is an error.
    fn read_into<J: Batch>(
        &self,
        totals: &mut JobTotals<J::Totals>,
        job: &J,
        mut keep: impl FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut rows = self.open()?;
        let plan = job.plan();
        let mut header = Vec::new();
        // A header that cannot be read is reported below, as one that is cut short.
        _ = rows.by_ref().take(plan.header.len() as u64).read_to_end(&mut header);
        let mut digest = Xxh3Default::new();
        digest.update(&header);

        let runs = self.shard.battles(plan.most_runs());
        let expected = runs.end - runs.start;
        let next = totals.read_back(job, runs.clone(), &self.path.display().to_string(), &mut rows, |row| {
            digest.update(row);
            keep(row)
        })?;
        let read = next - runs.start;
        let is_whole = header == plan.header && read == expected && rows.fill_buf().is_ok_and(<[u8]>::is_empty);
        if !is_whole || in_hexadecimal(&digest) != self.digest {
            let noun = if job.row_formats(0).len() == 1 { "rows" } else { "runs" };
            let cause = format!(
                "this part has been cut short or changed since it was written; {read} of its {expected} {noun} can be read"
            );
            return Err(self.problem(cause).into());
        }
        Ok(())
    }
}

fn check_none_doubled(sorted: &[PartFile]) -> Result<(), Problem> {
    for [one, next] in sorted.array_windows() {
        if one.shard == next.shard {
            let cause = format!("this is {}, and so is {}", one.shard, one.path.display());
            return Err(problem_with(&next.path, cause).fix("give each part once"));
        }
    }
    Ok(())
}

fn check_none_missing(sorted: &[PartFile], number_of_parts: u64) -> Result<(), Problem> {
    let missing = number_of_parts as usize - sorted.len();
    if missing == 0 {
        return Ok(());
    }
    let is_missing = |part: &u64| sorted.binary_search_by_key(part, |file| file.shard.part).is_err();
    let listed: Vec<_> =
        (1..=number_of_parts).filter(is_missing).take(LISTED_PARTS).map(|part| part.to_string()).collect();
    let more = if missing > listed.len() { " and more" } else { "" };
    let cause = format!("{missing} of the {number_of_parts} parts missing: {}{more}", listed.join(", "));
    Err(Problem::new("merge", cause).remedy(Remedy::PlayMissingParts))
}

fn problem_with(path: &Path, cause: impl Into<String>) -> Problem {
    Problem::new(path.display().to_string(), cause)
}
