//! `new`: a built-in scenario as a file that stands alone.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use sim_batch::Error;
use sim_core::{Problem, suggestion};

use crate::args::NewArgs;
use crate::{builtin, terminal};

pub fn run(args: &NewArgs) -> Result<(), Error> {
    let name = args.name.strip_suffix(".toml").unwrap_or(&args.name);
    let text = builtin::scenario(name).map(with_roster_inlined).ok_or_else(|| {
        let fix = format!("{} (--out gives the copy a name of your own)", suggestion(name, builtin::names()));
        Problem::new(name, "there is no such built-in scenario to copy").fix(fix)
    })?;
    let path = args.out.clone().unwrap_or_else(|| PathBuf::from(format!("{name}.toml")));
    if path == Path::new("-") {
        return terminal::print(&text);
    }
    let file = path.display().to_string();
    let unwritable = |source| Error::Write { name: file.clone(), source };
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(unwritable)?;
    match File::create_new(&path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            return Err(Problem::new(file, "this file exists already").fix("name another with --out").into());
        }
        created => created.and_then(|mut copy| copy.write_all(text.as_bytes())).map_err(unwritable)?,
    }
    let next = if text.contains("[[battles]]") {
        "play it with `battlesim campaign"
    } else {
        "look at it with `battlesim show"
    };
    terminal::print(&format!("Wrote {file}. Edit it, then {next} {file}`.\n"))
}

/// The roster's units take the place of the line that names it, at the end of the file.
fn with_roster_inlined(text: &str) -> String {
    let roster_of = |line: &str| builtin::roster(line.strip_prefix("roster = ")?.trim_matches('"'));
    let own_lines = text.lines().filter(|line| roster_of(line).is_none()).map(|line| format!("{line}\n"));
    own_lines.chain(text.lines().find_map(roster_of).map(|roster| format!("\n{roster}"))).collect()
}
