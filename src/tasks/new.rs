//! `new`: a built-in scenario as a file that stands alone, or a game with rules of its own beside its spreadsheet.

use std::path::{Path, PathBuf};

use sim_batch::{Error, units_as_toml};
use sim_core::{Override, Problem, suggestion};

use super::Context;
use crate::load::{Loaded, builtin, has_extension, read_text};
use crate::outputs::{Contents, FileKind, is_standard_output, real_path};

const SCENARIO: FileKind = FileKind::new("--out", Contents::Scenario);
const SPREADSHEET: FileKind = FileKind::new("the spreadsheet of --out", Contents::Scenario);
const ROSTER_LINE: &str = "roster = ";

pub struct Request {
    /// The built-in scenario or campaign, with or without `.toml`.
    pub name: String,
    /// Where to write the copy; `None` for `NAME.toml`.
    pub out: Option<PathBuf>,
}

pub enum Copied {
    File {
        path: PathBuf,
        spreadsheet: Option<PathBuf>,
        is_campaign: bool,
    },
    /// The copy, for the caller to print, since standard output was asked for.
    Text(String),
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<Copied, Error> {
    let name = request.name.strip_suffix(".toml").unwrap_or(&request.name);
    let Some(original) = builtin::scenario(name) else {
        let fix = format!("{} (--out gives the copy a name of your own)", suggestion(name, builtin::names()));
        return Err(Problem::new(name, "there is no such built-in scenario to copy").fix(fix).into());
    };
    let path = request.out.clone().unwrap_or_else(|| PathBuf::from(format!("{name}.toml")));
    if is_standard_output(&path) {
        return Ok(Copied::Text(with_roster_inlined(name, original)?));
    }
    let (text, rows) = copy(name, original, &path)?;
    let spreadsheet = rows.map(|_| path.with_extension("csv"));
    let cleared =
        |kind: FileKind, file: &Path| if is_unedited_copy(&real_path(file), &path) { kind.cleared() } else { kind };
    let kind = cleared(SCENARIO, &path);
    let sheet_kind = spreadsheet.as_ref().map_or(SPREADSHEET, |file| cleared(SPREADSHEET, file));
    context.open_outputs(&[(kind, Some(&path)), (sheet_kind, spreadsheet.as_deref())], &[])?;
    context.outputs.write(kind, || &text)?;
    context.outputs.write(sheet_kind, || rows.unwrap_or_default())?;
    Ok(Copied::File { path, spreadsheet, is_campaign: text.contains("[[battles]]") })
}

/// The text of a copy at `path`, and that of the spreadsheet beside it if the game has its own columns.
fn copy(name: &str, text: &str, path: &Path) -> Result<(String, Option<&'static str>), Error> {
    let Some(line) = text.lines().find(|line| line.starts_with(ROSTER_LINE) && text.contains("[mechanics]")) else {
        return Ok((with_roster_inlined(name, text)?, None));
    };
    let file = path.with_extension("csv").file_name().unwrap_or_default().to_string_lossy().into_owned();
    let file = Override::new(sim_core::Path::of(&["roster"]), file.as_str())?.toml();
    Ok((
        text.replace(line, &format!("{ROSTER_LINE}{file}")),
        builtin::roster(line[ROSTER_LINE.len()..].trim_matches('"')),
    ))
}

/// A copy is meant to be edited, so it carries no checksum, and is known by its whole text.
fn is_unedited_copy(file: &Path, scenario: &Path) -> bool {
    let Some(old) = file.is_file().then(|| read_text(file).ok()).flatten() else { return false };
    let mut originals = builtin::SCENARIOS.iter().chain(builtin::CAMPAIGNS);
    originals.any(|(name, text)| {
        copy(name, text, scenario).is_ok_and(|(text, rows)| text == old.text || rows == Some(&old.text))
    })
}

/// `text` without the line that names its roster, and with the roster's units at its end.
fn with_roster_inlined(name: &str, text: &str) -> Result<String, Error> {
    let Some(file) = text.lines().find_map(|line| line.strip_prefix(ROSTER_LINE)) else { return Ok(text.to_owned()) };
    let file = file.trim_matches('"');
    let units = if has_extension(Path::new(file), &["toml"]) {
        // A TOML roster is copied as text, which keeps its comments.
        builtin::roster(file).expect("a built-in scenario's roster is built in").to_owned()
    } else {
        units_as_toml(&Loaded::from_text(name, text, &[])?.compile()?)
    };
    let lines: Vec<_> = text.lines().filter(|line| !line.starts_with(ROSTER_LINE)).collect();
    Ok(format!("{}\n\n{units}", lines.join("\n")))
}
