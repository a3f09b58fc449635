//! The libraries used from a program, with no text of a command line.

use std::sync::mpsc;

use sim_batch::analysis::{Lab, PriceRequest, compare, matchups, price, solve};
use sim_batch::{Axis, Batch, BatchResults, Effort, Error, Flags, Job, Output, Runner, Shard, Span, Sweep};
use sim_core::{Draft, Exact, Fact, Override, Path, Problem};

const DUEL: &str = r#"rules = "dma"
field = { width = 1, length = 2 }
units."man at arms" = { attack = 5, defence = 5, speed = 1, cost = 1 }
units.peasant = { attack = 5, defence = 5, speed = 1, cost = 1 }
sides.red.groups.one = { unit = "man at arms", count = 1 }
sides.blue.groups.one = { unit = "peasant", count = 1 }
"#;
/// More battles than any test could wait for.
const ENDLESS: u64 = 1_000_000_000_000;

fn duel() -> Draft {
    Draft::parse("duel.toml", DUEL).unwrap()
}

fn stat(key: &str) -> Path {
    Path::of(&["units", "man at arms", key])
}

fn job(sweep: Sweep, runs: u64, runner: &Runner) -> Job {
    Job::new(duel(), sweep, Effort::new(runs, None).unwrap(), 0, runner).unwrap()
}

fn digest_of_rows(job: Job, runner: &Runner) -> String {
    let mut rows = Output::stream("the rows", std::io::sink());
    job.play(runner, Some(&mut rows), |_| ()).unwrap();
    rows.digest()
}

fn problems_with(draft: &Draft, changes: &[Override]) -> Vec<Problem> {
    draft.compile_with(changes).err().unwrap().iter().cloned().collect()
}

#[test]
fn an_override_takes_each_kind_of_value_and_text_stays_text() {
    let value_of = |path: Path, value: Fact| {
        let scenario = duel().compile_with(&[Override::new(path.clone(), value).unwrap()]).unwrap();
        scenario.values()[&path.to_string()].clone()
    };
    assert_eq!(value_of(stat("attack"), 12.into()), "12");
    assert_eq!(value_of(stat("cost"), Exact::new(5, 2).into()), "2.5");
    assert_eq!(value_of(stat("cost"), Exact::new(1, 3).into()), "\"1/3\"");
    assert_eq!(value_of(Path::of(&["field", "terrain"]), "swamp".into()), "\"swamp\"");
    for name in ["12", "true", "[a, b", "'quoted'"] {
        let change = Override::new(Path::of(&["name"]), name).unwrap();
        assert_eq!(duel().compile_with(&[change]).unwrap().name(), name);
    }
    assert_eq!(Override::new(Path::of(&["x"]), vec![true, false]).unwrap().toml(), "[true, false]");
}

#[test]
fn overrides_axes_spans_and_shards_that_mean_nothing_are_refused() {
    assert_eq!(Override::new(Path::default(), 1).unwrap_err().message(), "the path is empty");
    assert_eq!(Override::new(stat("attack"), Fact::None).unwrap_err().message(), "there is no value");
    for values in [0..0, 0..i32::MAX] {
        assert_eq!(Axis::new(stat("attack"), values).unwrap_err().message(), "an axis has from 1 to 100000 values");
    }
    for (low, high, cause) in [(3, 3, "empty"), (9, 3, "backwards"), (1, i64::MAX, "not a range")] {
        let error = Span::parse("span", &format!("{}={low}..{high}", stat("attack")), &duel()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!([(0, 3), (4, 3), (1, 0)].iter().all(|&(part, of)| Shard::new(part, of).is_err()));
}

#[test]
fn an_axis_that_is_built_gives_the_rows_of_one_that_is_parsed() {
    let runner = Runner::new(Some(2)).unwrap();
    let rows = |axis: Result<Axis, Problem>| {
        digest_of_rows(job(Sweep::grid(vec![axis.unwrap()]).unwrap(), 20, &runner), &runner)
    };
    let parsed = rows(Axis::parse(r#"units."man at arms".attack=1..3"#));
    assert_eq!(rows(Axis::new(stat("attack"), 1..=3)), parsed);
    assert_ne!(rows(Axis::new(stat("attack"), 2..=4)), parsed);
}

#[test]
fn a_span_that_is_built_is_solved() {
    let runner = Runner::new(Some(2)).unwrap();
    let mut lab = Lab::new(&runner, 0, Effort::new(1000, None).unwrap(), None, |_| ()).unwrap();
    let mut draft = duel();
    draft.set(Override::new(Path::of(&["units", "peasant", "hits"]), 5).unwrap());
    let span = Span::parse("span", &format!("{}=1..20", stat("hits")), &draft).unwrap();
    // The duel is even when the two unit types are alike.
    assert_eq!(solve(&mut lab, &draft, &span, "red", 0.5).unwrap().value, Exact::whole(5));
}

#[test]
fn each_problem_gives_its_file_line_and_message() {
    let text = DUEL.replace("width = 1", "width = -1").replacen("attack = 5", "attack = 'x'", 1);
    let problems = problems_with(&Draft::parse("bad.toml", &text).unwrap(), &[]);
    let mut places: Vec<_> = problems.iter().map(|problem| (problem.file(), problem.line(), problem.place())).collect();
    places.sort();
    assert_eq!(places, [2, 3].map(|line| (Some("bad.toml"), Some(line), format!("bad.toml:{line}"))));

    let change = Override::new(Path::of(&["units", "pesant", "attack"]), 1).unwrap();
    let problem = &problems_with(&duel(), &[change])[0];
    assert_eq!((problem.file(), problem.line(), problem.place().as_str()), (None, None, "units.pesant.attack=1"));
    assert_eq!(problem.message(), "there is no unit type `pesant`");
    assert!(problem.help().unwrap().contains("`peasant`"));
}

#[test]
fn errors_and_warnings_name_settings_and_not_flags() {
    assert!(Effort::new(0, None).unwrap_err().to_string().starts_with("runs 0: "));
    let runner = Runner::new(Some(1)).unwrap();
    let effort = Effort::new(100, Some(0.001)).unwrap();
    let results = Job::new(duel(), Sweep::default(), effort, 0, &runner).unwrap().play(&runner, None, |_| ()).unwrap();
    let warning = results.warnings()[0].to_string();
    assert!(warning.starts_with("precision 0.001: ") && warning.ends_with("; allow more runs"), "{warning}");
    let mut lab = Lab::new(&runner, 0, effort, None, |_| ()).unwrap();
    assert!(matchups(&mut lab, &duel(), &[], -1.0).unwrap_err().to_string().starts_with("budget -1: "));
}

#[test]
fn a_price_needs_a_budget() {
    let runner = Runner::new(Some(1)).unwrap();
    let mut lab = Lab::new(&runner, 0, Effort::new(100, None).unwrap(), None, |_| ()).unwrap();
    let replay = &|_: &[String]| String::new();
    let request = PriceRequest { budgets: &[], fields: &[], units: &[], anchor: None, only: &[], whole: false, replay };
    assert!(price(&mut lab, &duel(), &request).unwrap_err().to_string().starts_with("the budgets: there are none"));
}

#[test]
fn another_thread_cancels_an_analysis_and_the_runner_stays_cancelled() {
    let runner = Runner::new(Some(2)).unwrap();
    let (started, has_started) = mpsc::channel();
    std::thread::scope(|scope| {
        let runner = &runner;
        scope.spawn(move || {
            has_started.recv().unwrap();
            runner.cancel();
        });
        let progress = move |_| _ = started.send(());
        let mut lab = Lab::new(runner, 0, Effort::new(ENDLESS, None).unwrap(), None, progress).unwrap();
        assert!(matches!(compare(&mut lab, &duel(), &duel()), Err(Error::Cancelled)));
    });
    assert!(matches!(job(Sweep::default(), 1, &runner).play(&runner, None, |_| ()), Err(Error::Cancelled)));
}

#[test]
fn a_cancelled_job_resumes_from_the_rows_that_it_wrote() {
    const RUNS: u64 = 20_000;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.csv");
    let begin = |runner: &Runner| {
        let job = job(Sweep::default(), RUNS, runner);
        let mut rows = Output::create(&path).unwrap();
        rows.begin(&job.meta(Flags::default()), true).unwrap();
        (job, rows)
    };

    let runner = Runner::new(Some(2)).unwrap();
    let (first_attempt, mut rows) = begin(&runner);
    let mut played = 0;
    let cancel_part_way = |battles| {
        played += battles;
        if played > 100 {
            runner.cancel();
        }
    };
    assert!(matches!(first_attempt.play(&runner, Some(&mut rows), cancel_part_way), Err(Error::Cancelled)));
    drop(rows);
    assert!(played < RUNS && !path.exists());

    let runner = Runner::new(Some(2)).unwrap();
    let (second_attempt, mut rows) = begin(&runner);
    let mut steps = Vec::new();
    second_attempt.play(&runner, Some(&mut rows), |battles| steps.push(battles)).unwrap();
    assert_eq!(steps[0], played, "the rows that were read back");
    assert_eq!(rows.digest(), digest_of_rows(job(Sweep::default(), RUNS, &runner), &runner));
}
