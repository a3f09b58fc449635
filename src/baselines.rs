//! Finding baselines on disk, and the way from each to its scenario.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use sim_batch::gate::{Baseline, Source};
use sim_batch::{Effort, Error, Job, Runner, Sweep};
use sim_core::{Override, Problem, Problems};
use walkdir::WalkDir;

use crate::args::Replaying;
use crate::builtin;
use crate::decode::read_text;
use crate::load::{Inputs, Loaded};
use crate::sheets::has_extension;

/// A file that was named, or that lay in a folder.
pub struct Found {
    pub path: PathBuf,
    pub contents: Result<Contents, Problem>,
}

pub enum Contents {
    Baseline(Box<Baseline>),
    Scenario,
}

/// A baseline's scenario as it is today, ready to be played.
pub struct Rerun {
    /// As a command would name it.
    pub scenario: PathBuf,
    /// The baseline's overrides, then the command's.
    pub set: Vec<String>,
    pub job: Job,
    pub inputs: Inputs,
}

/// Each file once, with a folder's in the order of their names. A folder with no baseline is an error,
/// unless it has a scenario with `[expect]` bands and those are wanted.
pub fn find(paths: &[PathBuf], wants_bands: bool, warnings: &mut Vec<String>) -> Vec<Found> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(Found { path: path.clone(), contents: named_file(path) });
            continue;
        }
        let before = found.len();
        found.extend(in_folder(path, wants_bands, warnings));
        if found.len() == before {
            let wanted = if wants_bands { "baseline, and no scenario with [expect] bands" } else { "baseline" };
            let problem = problem(path, format!("this folder holds no {wanted}"));
            let fix = "record one with `battlesim baseline SCENARIO --out FILE.json`";
            found.push(Found { path: path.clone(), contents: Err(problem.fix(fix)) });
        }
    }
    let mut seen = BTreeSet::new();
    found.retain(|file| seen.insert(file.path.canonicalize().unwrap_or_else(|_| file.path.clone())));
    found
}

fn named_file(path: &Path) -> Result<Contents, Problem> {
    let looks_like_json = || read_text(path).is_ok_and(|read| read.text.trim_start().starts_with('{'));
    if !has_extension(path, &["json"]) && !looks_like_json() {
        let is_known = path.exists() || builtin::scenario(&path.to_string_lossy()).is_some();
        return is_known
            .then_some(Contents::Scenario)
            .ok_or_else(|| problem(path, "there is no such file, folder or built-in scenario"));
    }
    read(path)?.ok_or_else(|| {
        problem(path, "this JSON is not a baseline")
            .fix("record one with `battlesim baseline SCENARIO --out FILE.json`")
    })
}

fn in_folder(folder: &Path, wants_bands: bool, warnings: &mut Vec<String>) -> Vec<Found> {
    let is_hidden =
        |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().to_string_lossy().starts_with('.');
    let entries =
        WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| !is_hidden(entry));
    let look_at = |entry: walkdir::Result<walkdir::DirEntry>| {
        let path = match entry {
            Ok(entry) => Some(entry.into_path()).filter(|path| !path.is_dir())?,
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let cause = format!("cannot read this folder: {}", io::Error::from(error));
                return Some(Found { contents: Err(problem(&path, cause)), path });
            }
        };
        if has_extension(&path, &["json"]) {
            let contents = read(&path).transpose();
            if contents.is_none() && !path.to_string_lossy().ends_with(".meta.json") {
                warnings.push(problem(&path, "this JSON is not a baseline, and was left out").to_string());
            }
            return Some(Found { contents: contents?, path });
        }
        (wants_bands && has_extension(&path, &["toml"]) && may_have_bands(&path))
            .then_some(Found { path, contents: Ok(Contents::Scenario) })
    };
    entries.filter_map(look_at).collect()
}

/// A scenario that has been broken, or whose `[expect]` is misspelt, must fail its check and not drop out of it.
fn may_have_bands(path: &Path) -> bool {
    let opens_bands =
        |line: &str| line.trim_start_matches([' ', '\t', '[', '"', '\'']).to_lowercase().starts_with("expect");
    read_text(path).map_or(true, |read| read.text.lines().any(opens_bands))
}

fn read(path: &Path) -> Result<Option<Contents>, Problem> {
    let text = read_text(path).map_err(|error| problem(path, format!("cannot read this baseline: {error}")))?.text;
    Ok(Baseline::parse(&path.display().to_string(), &text)?.map(|baseline| Contents::Baseline(Box::new(baseline))))
}

fn problem(path: &Path, cause: impl Into<String>) -> Problem {
    Problem::new(path.display().to_string(), cause)
}

/// The way to `scenario` from the folder of the baseline at `path`, which exists.
pub fn source_of(scenario: &Path, path: &Path) -> Result<Source, Problem> {
    let find = || {
        let scenario = real_folder(scenario)?.join(scenario.file_name().unwrap_or_default());
        let way = pathdiff::diff_paths(&scenario, real_folder(&through_links(path))?).unwrap_or(scenario);
        let way = way.to_str().ok_or_else(|| io::Error::other("its name is not Unicode"))?;
        io::Result::Ok(Source::File(way.replace(std::path::MAIN_SEPARATOR, "/")))
    };
    find().map_err(|error| problem(scenario, format!("cannot find the way here from the baseline: {error}")))
}

fn through_links(path: &Path) -> PathBuf {
    path.canonicalize().ok().filter(|real| path.is_symlink() && real.is_file()).unwrap_or_else(|| path.to_owned())
}

fn real_folder(file: &Path) -> io::Result<PathBuf> {
    Path::new(".").join(file.parent().unwrap_or(file)).canonicalize()
}

impl Rerun {
    pub fn new(path: &Path, baseline: &Baseline, flags: &Replaying, runner: &Runner) -> Result<Self, Error> {
        let path_of = |text: &String| Override::parse("--set", text).ok().map(|change| change.path().clone());
        let is_replaced =
            |old: &String| path_of(old).is_some_and(|old| flags.set.iter().filter_map(path_of).any(|new| new == old));
        let set: Vec<_> = baseline.set.iter().filter(|old| !is_replaced(old)).chain(&flags.set).cloned().collect();
        let (scenario, Loaded { draft, mut inputs, .. }) = open_scenario(path, &baseline.scenario, &set)?;
        let effort = Effort::new(flags.runs.unwrap_or(baseline.runs()), None)?;
        let job = Job::new(draft, Sweep::default(), effort, flags.seed.unwrap_or(baseline.seed()), runner)?;
        inputs.warnings.extend_from_slice(job.warnings());
        Ok(Self { scenario, set, job, inputs })
    }
}

fn open_scenario(path: &Path, source: &Source, set: &[String]) -> Result<(PathBuf, Loaded), Problems> {
    let missing = |cause: String| problem(path, cause).fix("correct `scenario` in the baseline, or record it again");
    match source {
        Source::BuiltIn(name) => {
            let text = builtin::scenario(name).ok_or_else(|| missing(format!("no scenario `{name}` is built in")))?;
            Ok((name.into(), Loaded::built_in(name, text, set)?))
        }
        Source::File(way) => {
            let file = through_links(path).with_file_name(way);
            if !file.exists() {
                return Err(missing(format!("its scenario is not at {}", file.display())).into());
            }
            let file = shortest_name(file);
            Ok((file.clone(), Loaded::from_file(&file, set)?))
        }
    }
}

/// `results/../scenarios/a.toml` is `scenarios/a.toml`.
fn shortest_name(file: PathBuf) -> PathBuf {
    let from_here = || {
        let real = real_folder(&file).ok()?.join(file.file_name()?);
        pathdiff::diff_paths(real, Path::new(".").canonicalize().ok()?)
    };
    from_here().filter(|short| short.as_os_str().len() < file.as_os_str().len()).unwrap_or(file)
}
