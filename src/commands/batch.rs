//! `run` and `sweep`. A run is a sweep that varies nothing.

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::json;
use sim_batch::{AgainstRecord, Axis, Error, Flags, Job, Meta, Results, Shard, Summary, Sweep};
use sim_core::{Fact, Problem};

use super::result_files::ResultFiles;
use crate::args::{BatchArgs, Points, RunArgs, ScenarioArgs};
use crate::load::{Inputs, Loaded};
use crate::view::watch::Watch;
use crate::view::words::counted;
use crate::{interrupt, page, terminal, view};

/// A whole job, played or merged.
pub(super) struct Finished {
    pub results: Results,
    pub meta: Meta,
    pub warnings: Vec<String>,
}

pub fn run(RunArgs { batch: args, shard, resume }: &RunArgs, points: Option<&Points>) -> Result<(), Error> {
    let (shard, mut loaded) = (shard.as_deref().map(Shard::parse).transpose()?, Loaded::open(&args.scenario)?);
    let sweep = points.map(|points| read_sweep(points, args.seed.seed, &mut loaded)).transpose()?.unwrap_or_default();
    let Loaded { draft, inputs: Inputs { files: inputs, mut warnings }, .. } = loaded;
    let runner = args.threads.start()?;
    let job = Job::new(draft, sweep, args.effort()?, args.seed.seed, &runner)?;
    warnings.extend_from_slice(job.warnings());
    let mut meta = Meta::new(&job, flags(args, points));
    if let Some(shard) = shard {
        meta = meta.for_shard(&job, shard, &args.scenario.scenario.to_string_lossy(), &warnings)?;
    }
    let mut files = ResultFiles::create(args.outputs(), args.format.json, &inputs)?;
    files.rows().map(|rows| interrupt::keep_for_resuming(rows, &meta, *resume)).transpose()?;
    if shard.is_some() && !files.rows().is_some_and(|rows| rows.is_file()) {
        warnings.push(
            Problem::new("--shard", "only a part that is in a file can be merged")
                .fix("give --out FILE.csv")
                .to_string(),
        );
    }
    terminal::warn(&warnings);

    let own_share = |all| shard.map_or(0..all, |shard| shard.battles(all));
    let bar = terminal::progress_bar(job.battles().map(own_share).map(|battles| battles.end - battles.start));
    let progress = move |battles| bar.inc(battles);
    let Some(shard) = shard else {
        let results = job.play(&runner, files.rows(), progress)?;
        return conclude(Finished { results, meta, warnings }, &args.scenario, files, args.format.json);
    };
    let (battles, uses_standard_output) =
        (job.play_shard(shard, &runner, files.rows(), progress)?, files.uses_standard_output);
    files.finish(|rows| Some(meta.completed(battles, rows)), |_| Ok(()), String::new)?;
    if args.format.json {
        let body =
            json!({ "scenario": job.scenario().name(), "seed": args.seed.seed, "shard": shard, "battles": battles });
        return terminal::print_json(if points.is_some() { "sweep" } else { "run" }, &warnings, body);
    }
    let (name, battles) = (job.scenario().name(), counted(battles, "battle"));
    terminal::report(
        &format!("{name}: played {shard}, {battles}. `battlesim merge` joins the parts and sums them up.\n"),
        uses_standard_output,
    )
}

fn flags(args: &BatchArgs, points: Option<&Points>) -> Flags {
    let mut flags = Flags::default();
    (flags.set, flags.precision) = (args.scenario.set.clone(), args.precision);
    if let Some(points) = points {
        (flags.vary, flags.sample) = (points.vary.clone(), points.sample);
        flags.design = points.design.as_ref().map(|path| path.display().to_string());
    }
    flags
}

/// Writes the files, and prints the summary.
pub(super) fn conclude(
    finished: Finished,
    scenario: &ScenarioArgs,
    files: ResultFiles,
    prints_json: bool,
) -> Result<(), Error> {
    let Finished { results, meta, mut warnings } = finished;
    let (is_sweep, uses_standard_output) = (!results.job().sweep().axes().is_empty(), files.uses_standard_output);
    let late_warnings = results.warnings();
    terminal::warn(&late_warnings);
    warnings.extend(late_warnings);
    let (title, report, watch) = match is_sweep {
        false => (view::run::title(&results), view::run::report(&results), Watch::list(&results, scenario)),
        true => (view::sweep::title(&results), view::sweep::report(&results), Vec::new()),
    };
    let render_page = || {
        let charts = if is_sweep { page::batch::sweep(&results) } else { page::batch::run(&results, &watch) };
        page::report(&title, &report, &charts, &warnings)
    };
    files.finish(
        |rows| Some(meta.completed(results.battles(), rows)),
        |table| results.write_table(table),
        render_page,
    )?;
    if prints_json {
        return print_json(&results, &watch, is_sweep, &warnings);
    }
    terminal::report(&format!("{title}\n\n{report}{}", view::watch::render(&watch)), uses_standard_output)
}

pub(super) fn read_sweep(points: &Points, seed: u64, loaded: &mut Loaded) -> Result<Sweep, Error> {
    let sweep = match (&points.design, points.sample) {
        (Some(path), _) => {
            let file = path.display().to_string();
            let sheets = loaded
                .inputs
                .read_sheets(path)
                .map_err(|error| Problem::new(&file, format!("cannot read this design: {error}")))?;
            Sweep::from_design(&sheets, &file)?
        }
        (None, Some(sample)) => Sweep::latin_hypercube(&points.vary, sample, seed, &loaded.draft)?,
        (None, None) => Sweep::grid(points.vary.iter().map(|text| Axis::parse(text)).collect::<Result<_, _>>()?)?,
    };
    for axis in sweep.axes() {
        if loaded.overrides.iter().any(|change| change.path() == axis.path()) {
            let warning = Problem::new(axis.path().to_string(), "the sweep's values replace the --set of this path");
            loaded.inputs.warnings.push(warning.to_string());
        }
        axis.changes().try_for_each(|change| loaded.load_roster(std::slice::from_ref(change)))?;
    }
    Ok(sweep)
}

fn print_json(results: &Results, watch: &[Watch], is_sweep: bool, warnings: &[String]) -> Result<(), Error> {
    #[derive(Serialize)]
    struct Titled<'a, T> {
        scenario: &'a str,
        rules: &'a str,
        #[serde(flatten)]
        body: T,
    }
    #[derive(Serialize)]
    struct Grid<'a> {
        battles: u64,
        seed: u64,
        #[serde(serialize_with = "points")]
        points: &'a Results,
    }
    #[derive(Serialize)]
    struct Run<'a> {
        #[serde(flatten)]
        summary: Summary,
        #[serde(skip_serializing_if = "Option::is_none")]
        record: Option<AgainstRecord>,
        watch: IndexMap<&'a str, &'a Watch>,
    }
    let scenario = results.job().scenario();
    let (scenario, rules) = (scenario.name(), scenario.rules().name);
    if is_sweep {
        let body = Grid { battles: results.battles(), seed: results.summary(0).seed, points: results };
        terminal::print_json("sweep", warnings, Titled { scenario, rules, body })
    } else {
        let body = Run {
            summary: results.summary(0),
            record: results.against_record(),
            watch: watch.iter().map(|it| (it.kind, it)).collect(),
        };
        terminal::print_json("run", warnings, Titled { scenario, rules, body })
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
