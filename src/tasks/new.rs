//! `new`: a built-in scenario as a file that stands alone.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use sim_batch::Error;
use sim_core::{Problem, suggestion};

use crate::load::builtin;
use crate::outputs::is_standard_output;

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

pub fn run(request: &Request) -> Result<Copied, Error> {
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
    write_new_file(&path, &text)?;
    Ok(Copied::File { path, is_campaign: text.contains("[[battles]]") })
}

fn write_new_file(path: &Path, text: &str) -> Result<(), Error> {
    let name = path.display().to_string();
    let unwritable = |source| Error::Write { name: name.clone(), source };
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(unwritable)?;
    }
    match File::create_new(path) {
        Ok(mut file) => file.write_all(text.as_bytes()).map_err(unwritable),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            Err(Problem::new(&name, "this file exists already").fix("name another with --out").into())
        }
        Err(error) => Err(unwritable(error)),
    }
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
        copy += roster;
    }
    copy
}
