//! `check`: baselines and `[expect]` bands. One bad file does not keep the others from being checked.

use std::path::PathBuf;

use serde::Serialize;
use sim_batch::gate::{Baseline, Gate, Sample};
use sim_batch::{Effort, Error, Runner};
use sim_core::{Draft, Problem};

use super::Answer;
use super::result_files::{create_all, finish_together, is_standard_output};
use crate::args::{CheckArgs, ScenarioArgs};
use crate::baselines::{self, Contents, Found, Rerun};
use crate::load::{Inputs, Loaded};
use crate::view::check::{Checked, Finding};
use crate::{page, shell, terminal, view};

enum Task {
    Compare(Box<Baseline>, Box<Rerun>),
    Expect(Draft),
}

#[derive(Serialize)]
struct Body<'a> {
    passed: bool,
    verdict: String,
    level: f64,
    tolerance: f64,
    exact: bool,
    checks: &'a [Checked],
}

pub fn run(args: &CheckArgs) -> Result<Answer, Error> {
    let (runner, mut inputs) = (args.replaying.threads.start()?, Inputs::default());
    args.replaying.runs.map(|runs| Effort::new(runs, None)).transpose()?;
    let found = baselines::find(&args.paths, true, &mut inputs.warnings);
    let tolerance = args.tolerance.unwrap_or(0.0);
    let gate = Gate::new(found.len(), tolerance)?;
    let tasks: Vec<_> =
        found.into_iter().map(|file| (file.path.clone(), prepare(file, args, &runner, &mut inputs))).collect();
    let wanted = [("--junit", &args.junit), ("--markdown", &args.markdown), ("--html", &args.html)];
    let files = create_all(wanted, &inputs.files, args.format.json)?;
    terminal::warn(&inputs.warnings);

    let bar = terminal::progress_bar(None);
    let check = |(path, task): (PathBuf, Result<Task, Error>)| {
        let finding = task.and_then(|task| perform(task, args, &gate, &runner, |battles| bar.inc(battles)));
        Checked::new(&path, finding.unwrap_or_else(Finding::error), args.exact)
    };
    let checks: Vec<_> = tasks.into_iter().map(check).collect();
    drop(bar);

    let mut written = Vec::new();
    let renderers: [&dyn Fn() -> String; 3] = [&|| view::ci::junit(&checks), &|| view::ci::markdown(&checks), &|| {
        page::check::render(&checks, &inputs.warnings)
    }];
    for (file, render) in files.into_iter().zip(renderers) {
        let Some(mut file) = file else { continue };
        file.write(render().as_bytes())?;
        written.push(file);
    }
    finish_together(written)?;
    let errors: Vec<_> = checks.iter().filter_map(Checked::error).collect();
    errors.iter().for_each(|error| terminal::message(&format!("error: {error}")));
    let passed = checks.iter().all(|check| check.passed);
    let printed = if errors.len() == checks.len() {
        Ok(())
    } else if args.format.json {
        let (verdict, level, exact) = (view::check::verdict(&checks), Gate::FAMILY_LEVEL, args.exact);
        terminal::print_json(
            "check",
            &inputs.warnings,
            Body { passed, verdict, level, tolerance, exact, checks: &checks },
        )
    } else {
        terminal::report(&view::check::render(&checks), wanted.iter().any(|(_, path)| is_standard_output(path)))
    };
    // A reader that stopped reading must not turn a failure into a pass.
    match (errors.is_empty(), passed) {
        (false, _) => Ok(Answer::Incomplete),
        (true, false) => Ok(Answer::No),
        (true, true) => printed.map(|()| Answer::Yes),
    }
}

fn prepare(
    Found { path, contents }: Found,
    args: &CheckArgs,
    runner: &Runner,
    all: &mut Inputs,
) -> Result<Task, Error> {
    all.files.push(path.clone());
    match contents? {
        Contents::Baseline(baseline) => {
            let mut rerun = Rerun::new(&path, &baseline, &args.replaying, runner)?;
            all.absorb(std::mem::take(&mut rerun.inputs));
            Ok(Task::Compare(baseline, Box::new(rerun)))
        }
        Contents::Scenario => {
            let Loaded { draft, mut inputs, .. } =
                Loaded::open(&ScenarioArgs { scenario: path, set: args.replaying.set.clone() })?;
            inputs.warnings.extend(draft.compile()?.warnings().iter().map(Problem::to_string));
            all.absorb(inputs);
            Ok(Task::Expect(draft))
        }
    }
}

fn perform(
    task: Task,
    args: &CheckArgs,
    gate: &Gate,
    runner: &Runner,
    progress: impl FnMut(u64) + Send,
) -> Result<Finding, Error> {
    match task {
        Task::Compare(baseline, rerun) => {
            let Rerun { scenario, set, job, .. } = *rerun;
            let drift = gate.compare(&baseline, &Sample::play(job, runner, progress)?);
            let replay = drift.telling.map(|battle| shell::replay(&scenario, &set, drift.seed, battle.run));
            Ok(Finding::Baseline { drift: Box::new(drift), set, replay })
        }
        Task::Expect(draft) => gate
            .expect(&draft, args.replaying.seed.unwrap_or(0), args.replaying.runs, runner, progress)
            .map(Finding::Expect),
    }
}
