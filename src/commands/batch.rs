//! `run` and `sweep`. A run is a sweep that varies nothing.

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use sim_batch::{Axis, Error, Job, Results, Runner, Summary, Sweep};
use sim_core::{Fact, Problem};

use super::result_files::ResultFiles;
use crate::args::BatchArgs;
use crate::load::{Inputs, Loaded};
use crate::{terminal, view};

pub fn run(args: &BatchArgs, vary: &[String]) -> Result<(), Error> {
    let mut loaded = Loaded::open(&args.scenario)?;
    let sweep = read_sweep(vary, &mut loaded)?;
    let Loaded { draft, inputs: Inputs { files: inputs, mut warnings }, .. } = loaded;
    let runner = Runner::new(args.threads.map(usize::from))?;
    let job = Job::new(draft, sweep, args.runs, args.seed.seed, &runner)?;
    let mut files = ResultFiles::create(args, &inputs)?;
    warnings.extend_from_slice(job.warnings());
    terminal::warn(&warnings);

    let bar = terminal::progress_bar(job.battles());
    let results = job.play(&runner, files.rows(), move |battles| bar.inc(battles))?;
    let uses_standard_output = files.uses_standard_output;
    files.finish(&results, &args.scenario.set, vary)?;
    let late_warnings = results.warnings();
    terminal::warn(&late_warnings);
    warnings.extend(late_warnings);

    if args.format.json {
        return print_json(&results, args, !vary.is_empty(), &warnings);
    }
    let text = if vary.is_empty() { view::run::render(&results) } else { view::sweep::render(&results) };
    if uses_standard_output {
        terminal::message(text.trim_end());
        return Ok(());
    }
    terminal::print(&text)
}

fn read_sweep(vary: &[String], loaded: &mut Loaded) -> Result<Sweep, Error> {
    let axes: Vec<_> = vary.iter().map(|text| Axis::parse(text)).collect::<Result<_, _>>()?;
    for (axis, text) in axes.iter().zip(vary) {
        if loaded.overrides.iter().any(|change| change.path() == axis.path()) {
            let warning = Problem::new(format!("--vary {text}"), "this replaces the --set of the same path");
            loaded.inputs.warnings.push(warning.to_string());
        }
        axis.changes().try_for_each(|change| loaded.load_roster(std::slice::from_ref(change)))?;
    }
    Ok(Sweep::grid(axes)?)
}

fn print_json(results: &Results, args: &BatchArgs, is_sweep: bool, warnings: &[String]) -> Result<(), Error> {
    #[derive(Serialize)]
    struct Titled<'a, T> {
        scenario: &'a str,
        rules: &'a str,
        #[serde(flatten)]
        body: T,
    }
    #[derive(Serialize)]
    struct Grid<'a> {
        runs: u64,
        seed: u64,
        #[serde(serialize_with = "points")]
        points: &'a Results,
    }
    let scenario = results.job().scenario();
    let (scenario, rules) = (scenario.name(), scenario.rules().name);
    if is_sweep {
        let body = Grid { runs: args.runs, seed: args.seed.seed, points: results };
        terminal::print_json("sweep", warnings, Titled { scenario, rules, body })
    } else {
        terminal::print_json("run", warnings, Titled { scenario, rules, body: results.summary(0) })
    }
}

/// One at a time, since there may be very many.
fn points<S: Serializer>(results: &Results, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Point<'a> {
        point: usize,
        values: IndexMap<&'a str, &'a Fact>,
        #[serde(flatten)]
        summary: Summary,
    }
    let sweep = results.job().sweep();
    let points = results.summaries().enumerate();
    serializer.collect_seq(points.map(|(point, summary)| Point {
        point,
        values: sweep.values(point).collect(),
        summary,
    }))
}
