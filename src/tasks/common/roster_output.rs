//! Opening the roster that a task writes. It looks like a designer's own, and may replace only an earlier run's.

use std::path::{Path, PathBuf};

use sim_batch::Error;
use sim_core::Problem;

use super::context::Context;
use crate::load::has_extension;
use crate::outputs::{Contents, FileKind, is_unchanged_since_written};

const ROSTER: FileKind = FileKind::new("--write-roster").with_meta();

/// Opens `path`, and returns the kind by which to find it among the outputs.
pub fn open(path: &Path, inputs: &[PathBuf], context: &mut Context<'_>) -> Result<FileKind, Error> {
    if !has_extension(path, &["toml", "csv"]) {
        let problem = Problem::new(format!("--write-roster {}", path.display()), "a roster is written as TOML or CSV");
        return Err(problem.fix("end its name in .toml or .csv").into());
    }
    let kind = match Contents::of(path) {
        Some(contents) if is_unchanged_since_written(path) => ROSTER.replacing(contents),
        _ => ROSTER,
    };
    context.open_outputs(&[(kind, Some(path))], inputs)?;
    Ok(kind)
}
