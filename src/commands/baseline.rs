//! `baseline`: recording one, or renewing many.

use std::path::{Path, PathBuf};

use serde::Serialize;
use sim_batch::gate::{Baseline, Gate, Sample, Source, Status};
use sim_batch::{Effort, Error, Job, Output, Runner, Sweep};
use sim_core::Problem;

use super::result_files::{is_standard_output, refuse_clashes};
use crate::args::{BaselineArgs, ScenarioArgs};
use crate::baselines::{self, Contents, Found, Rerun};
use crate::decode::read_text;
use crate::load::Loaded;
use crate::sheets::has_extension;
use crate::terminal;
use crate::view::words::counted;

const DEFAULT_RUNS: u64 = 10_000;
const FEWEST_RUNS: u64 = 100;

#[derive(Serialize)]
struct Written {
    file: String,
    scenario: String,
    runs: u64,
    seed: u64,
    digest: String,
    /// How the new baseline stands to the one that `--refresh` replaced.
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
}

impl Written {
    fn new(path: &Path, sample: &Sample, baseline: &Baseline, status: Option<Status>) -> Self {
        Self {
            file: path.display().to_string(),
            scenario: sample.results().job().scenario().name().to_owned(),
            runs: baseline.runs(),
            seed: baseline.seed(),
            digest: baseline.digest().to_owned(),
            status,
        }
    }

    fn line(&self) -> String {
        let Self { file, scenario, seed, .. } = self;
        let against_old =
            self.status.map(|status| format!(" Against the old one: {}.", status.name())).unwrap_or_default();
        format!("{file}: recorded {} of {scenario} from seed {seed}.{against_old}\n", counted(self.runs, "battle"))
    }
}

pub fn run(args: &BaselineArgs) -> Result<(), Error> {
    #[derive(Serialize)]
    struct Body {
        baselines: Vec<Written>,
    }
    let (runner, mut warnings) = (args.replaying.threads.start()?, Vec::new());
    let baselines = match args.scenario.as_deref().zip(args.out.as_deref()) {
        Some((scenario, out)) => vec![record(scenario, out, args, &runner, &mut warnings)?],
        None => refresh(args, &runner, &mut warnings)?,
    };
    warnings.extend(baselines.iter().filter(|written| written.runs < FEWEST_RUNS).map(|written| {
        let cause = format!("with {} it can catch only the very largest shifts", counted(written.runs, "battle"));
        Problem::new(&written.file, cause).fix("raise --runs").to_string()
    }));
    terminal::warn(&warnings);
    if args.format.json {
        return terminal::print_json("baseline", &warnings, Body { baselines });
    }
    terminal::report(&baselines.iter().map(Written::line).collect::<String>(), is_standard_output(&args.out))
}

fn record(
    scenario: &Path,
    out: &Path,
    args: &BaselineArgs,
    runner: &Runner,
    warnings: &mut Vec<String>,
) -> Result<Written, Error> {
    let flags = &args.replaying;
    let loaded = Loaded::open(&ScenarioArgs { scenario: scenario.to_owned(), set: flags.set.clone() })?;
    refuse_to_replace(out, &loaded.inputs.files, args.format.json)?;
    let (is_built_in, effort) = (loaded.is_built_in(), Effort::new(flags.runs.unwrap_or(DEFAULT_RUNS), None)?);
    let job = Job::new(loaded.draft, Sweep::default(), effort, flags.seed.unwrap_or(0), runner)?;
    warnings.extend(loaded.inputs.warnings.into_iter().chain(job.warnings().iter().cloned()));
    let mut file = Output::create(out)?;
    if file.is_file() && !has_extension(out, &["json"]) {
        let cause = "a baseline is found in a folder only if its name ends in .json";
        warnings.push(Problem::new(out.display().to_string(), cause).to_string());
    }
    let source = match is_built_in {
        true => Source::BuiltIn(scenario.to_string_lossy().to_lowercase()),
        false => baselines::source_of(scenario, if file.is_file() { out } else { Path::new("-") })?,
    };
    let bar = terminal::progress_bar(job.battles());
    let sample = Sample::play(job, runner, move |battles| bar.inc(battles))?;
    warnings.extend(sample.results().warnings());
    let baseline = Baseline::new(&sample, source, flags.set.clone());
    file.write(baseline.to_json().as_bytes())?;
    file.finish()?;
    Ok(Written::new(out, &sample, &baseline, None))
}

/// Only a baseline, whole or damaged, may be replaced by one.
fn refuse_to_replace(out: &Path, inputs: &[PathBuf], prints_json: bool) -> Result<(), Problem> {
    let old = out.is_file().then(|| read_text(out).ok()).flatten().map(|read| Baseline::parse("", &read.text));
    match old {
        Some(Ok(Some(_))) => Ok(()),
        Some(Ok(None)) => Err(Problem::new(format!("--out {}", out.display()), "this JSON is not a baseline")
            .fix("name another file, or delete that one first")),
        _ => refuse_clashes(&[("--out", &Some(out.to_owned()))], inputs, prints_json),
    }
}

/// No file is touched until all have been read and played.
fn refresh(args: &BaselineArgs, runner: &Runner, warnings: &mut Vec<String>) -> Result<Vec<Written>, Error> {
    let open = |Found { path, contents }| match contents? {
        Contents::Baseline(old) => Ok((Rerun::new(&path, &old, &args.replaying, runner)?, old, path)),
        Contents::Scenario => Err(Error::from(
            Problem::new(path.display().to_string(), "this is not a baseline").fix("name a .json file or a folder"),
        )),
    };
    let reruns: Vec<_> =
        baselines::find(&args.refresh, false, warnings).into_iter().map(open).collect::<Result<_, _>>()?;
    let gate = Gate::new(reruns.len(), 0.0)?;
    let bar = terminal::progress_bar(reruns.iter().map(|(rerun, ..)| rerun.job.battles()).sum());
    let mut renewed = Vec::new();
    for (rerun, old, path) in reruns {
        warnings.extend(rerun.inputs.warnings);
        let sample = Sample::play(rerun.job, runner, |battles| bar.inc(battles))?;
        let new = Baseline::new(&sample, old.scenario.clone(), rerun.set);
        renewed.push((Written::new(&path, &sample, &new, Some(gate.compare(&old, &sample).status)), new, path));
    }
    let write = |(written, baseline, path): (Written, Baseline, PathBuf)| {
        let mut file = Output::create(&path)?;
        file.write(baseline.to_json().as_bytes())?;
        file.finish().map(|()| written)
    };
    renewed.into_iter().map(write).collect()
}
