//! Cutting a job into parts, and joining them again.

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sim_core::{Draft, Problem};
use xxhash_rust::xxh3::Xxh3Default;

use crate::books::Books;
use crate::output::in_hexadecimal;
use crate::{Effort, Error, Job, Meta, Output, Results, Runner};

const MOST_PARTS: u64 = 1_000_000;
/// More missing parts than this are counted, not listed.
const LISTED_PARTS: usize = 20;

/// One of several even parts of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Counted from 1.
    part: u64,
    of: u64,
}

impl Shard {
    /// Reads `I/N`.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let numbers = text
            .split_once('/')
            .and_then(|(part, of)| Some(Self { part: part.trim().parse().ok()?, of: of.trim().parse().ok()? }));
        numbers.filter(|shard| shard.is_sound()).ok_or_else(|| {
            let fix = format!("write I/N for part I of N, counted from 1, as in 2/8; N is at most {MOST_PARTS}");
            Problem::new(format!("--shard {text}"), "there is no such part").fix(fix)
        })
    }

    pub(crate) fn is_sound(self) -> bool {
        (1..=self.of).contains(&self.part) && self.of <= MOST_PARTS
    }

    /// Its battles, out of `all`. No two parts differ by more than one.
    pub fn battles(self, all: u64) -> Range<u64> {
        let boundary = |part: u64| (u128::from(all) * u128::from(part) / u128::from(self.of)) as u64;
        boundary(self.part - 1)..boundary(self.part)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "part {} of {}", self.part, self.of)
    }
}

/// All the parts of one job, in order.
pub struct Parts {
    meta: Meta,
    /// Each with its digest.
    files: Vec<(Shard, PathBuf, String)>,
}

impl Parts {
    /// Reads what made each file, and refuses a part that is missing, doubled or of another job.
    pub fn gather(paths: &[PathBuf]) -> Result<Self, Problem> {
        let (mut first, mut files) = (None::<(Meta, &Path)>, Vec::new());
        for path in paths {
            let (meta, problem) =
                (Meta::beside(path)?, |cause: String| Problem::new(path.display().to_string(), cause));
            let shard = meta.shard().ok_or_else(|| {
                problem("this is a whole job, not a part of one".to_owned()).fix("parts are made with --shard")
            })?;
            files.push((shard, path.clone(), meta.digest().to_owned()));
            let (model, model_path) = first.get_or_insert_with(|| (meta.clone(), path));
            let other_cut = (shard.of != files[0].0.of).then_some("the number of parts");
            if let Some(difference) = model.difference(&meta).or(other_cut) {
                return Err(problem(format!(
                    "this is part of another job than {}: they differ in {difference}",
                    model_path.display()
                )));
            }
        }
        let (meta, _) = first.ok_or_else(|| Problem::new("merge", "there are no parts to join"))?;
        files.sort_by_key(|file| file.0.part);
        if let Some([(shard, one, _), (_, other, _)]) = files.array_windows().find(|[one, next]| one.0 == next.0) {
            return Err(Problem::new(
                other.display().to_string(),
                format!("this is {shard}, and so is {}", one.display()),
            )
            .fix("give each part once"));
        }
        let of = files[0].0.of;
        let is_missing = |part: &u64| files.binary_search_by_key(part, |file| file.0.part).is_err();
        let listed: Vec<_> = (1..=of).filter(is_missing).take(LISTED_PARTS).map(|part| part.to_string()).collect();
        match of as usize - files.len() {
            0 => Ok(Self { meta, files }),
            missing => {
                let cause = format!(
                    "{missing} of the {of} parts missing: {}{}",
                    listed.join(", "),
                    if missing > listed.len() { " and more" } else { "" }
                );
                Err(Problem::new("merge", cause).fix("play each with its --shard, and name them all"))
            }
        }
    }

    /// What made them.
    pub fn meta(&self) -> &Meta {
        &self.meta
    }

    /// Writes the rows of the whole job to `out`, and returns what one job would have found. No battle is played.
    pub fn merge(&self, runner: &Runner, out: &mut Output, mut progress: impl FnMut(u64)) -> Result<Results, Error> {
        let draft = Draft::parse(&format!("the scenario of {}", self.files[0].1.display()), self.meta.scenario())?;
        let mut job =
            Job::new(draft, self.meta.sweep()?, Effort::new(self.meta.runs(), None)?, self.meta.seed(), runner)?;
        self.meta.restore(&mut job);
        let mut books = Books::default();
        out.write(&job.header)?;
        for (shard, path, digest) in &self.files {
            let problem = |cause: String| {
                Problem::new(path.display().to_string(), cause).fix(format!("copy it again, or play {shard} again"))
            };
            let mut rows =
                BufReader::new(File::open(path).map_err(|error| problem(format!("cannot read this part: {error}")))?);
            let (battles, mut seen, mut header) = (shard.battles(job.all_battles()), Xxh3Default::new(), Vec::new());
            _ = rows.by_ref().take(job.header.len() as u64).read_to_end(&mut header);
            seen.update(&header);
            let keep = |row: &[u8]| {
                seen.update(row);
                progress(1);
                out.write(row)
            };
            let read = books.read_back(&job, battles.clone(), &mut rows, keep)? - battles.start;
            let is_whole = header == job.header
                && read == battles.end - battles.start
                && rows.fill_buf().is_ok_and(<[u8]>::is_empty);
            if !is_whole || in_hexadecimal(&seen) != *digest {
                let cause = format!(
                    "this part has been cut short or changed since it was written; {read} of its {} rows can be read",
                    battles.end - battles.start
                );
                return Err(problem(cause).into());
            }
        }
        Ok(Results::new(job, books))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_cover_every_battle_once_and_evenly() {
        for (all, of) in [(10, 3), (2, 5), (100_000_000_000_000_000, 999)] {
            let parts: Vec<_> = (1..=of).map(|part| Shard { part, of }.battles(all)).collect();
            assert!(
                parts[0].start == 0
                    && parts[parts.len() - 1].end == all
                    && parts.windows(2).all(|pair| pair[0].end == pair[1].start)
            );
            assert!(parts.iter().all(|part| (all / of..=all / of + 1).contains(&(part.end - part.start))));
        }
    }
}
