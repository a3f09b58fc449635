//! `new`: a built-in scenario as a file that stands alone.

use std::path::PathBuf;

use sim_batch::Error;
use sim_core::{Problem, suggestion};

use super::Context;
use crate::load::builtin;
use crate::outputs::{FileKind, is_standard_output, real_path};

const SCENARIO: FileKind = FileKind::new("--out");

pub struct Request {
    /// The built-in scenario or campaign, with or without `.toml`.
    pub name: String,
    /// `None` for `NAME.toml`.
    pub out: Option<PathBuf>,
}

pub enum Copied {
    File {
        path: PathBuf,
        is_campaign: bool,
    },
    /// For the caller to print, since standard output was asked for.
    Text(String),
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<Copied, Error> {
    let name = request.name.strip_suffix(".toml").unwrap_or(&request.name);
    let Some(original) = builtin::scenario(name) else {
        let fix = format!("{} (--out gives the copy a name of your own)", suggestion(name, builtin::names()));
        return Err(Problem::new(name, "there is no such built-in scenario to copy").fix(fix).into());
    };
    let text = with_roster_inlined(original);
    let path = request.out.clone().unwrap_or_else(|| PathBuf::from(format!("{name}.toml")));
    if is_standard_output(&path) {
        return Ok(Copied::Text(text));
    }
    if real_path(&path).symlink_metadata().is_ok() {
        let problem = Problem::new(path.display().to_string(), "this file exists already");
        return Err(problem.fix("name another with --out").into());
    }
    context.open_outputs(&[(SCENARIO, Some(&path))], &[])?;
    context.outputs.write(SCENARIO, || &text)?;
    Ok(Copied::File { path, is_campaign: text.contains("[[battles]]") })
}

/// The line that names the roster is dropped, and the roster's units go at the end of the file.
fn with_roster_inlined(text: &str) -> String {
    let roster_named_by = |line: &str| builtin::roster(line.strip_prefix("roster = ")?.trim_matches('"'));
    let mut copy = String::new();
    for line in text.lines().filter(|line| roster_named_by(line).is_none()) {
        copy += line;
        copy.push('\n');
    }
    if let Some(roster) = text.lines().find_map(roster_named_by) {
        copy.push('\n');
        // The scenario has its own `edition`.
        let parts: Vec<_> = roster.split("\n\n").filter(|part| !part.starts_with("edition = ")).collect();
        copy += &parts.join("\n\n");
    }
    copy
}
