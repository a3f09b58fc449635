//! The speed of whole battles on one thread, and of the runner on one and two.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use battlesim::load::Loaded;
use criterion::{Criterion, Throughput};
use sim_batch::{Effort, Job, Output, Runner, Sweep};
use sim_core::Draft;

const SEED: u64 = 0;
const SAMPLES: usize = 10;
/// Battles in one sample are chosen to add up to about this many unit-steps.
const SAMPLE_UNIT_STEPS: u64 = 200_000;
/// The name, the scenario and the number of battles of each batch.
const BATCHES: [(&str, &str, u64); 2] =
    [("duel", "tests/cases/duel.toml", 100_000), ("line-100", "benches/scenarios/line-100.toml", 200)];

fn draft(path: &Path) -> Draft {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    Loaded::from_file(&path, &[]).unwrap().draft
}

/// Throughput is in unit-steps.
fn battles(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("battle");
    group.sample_size(SAMPLES);
    for folder in ["benches/scenarios", "scenarios"] {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
        let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect();
        files.sort();
        for file in files {
            let scenario = draft(&file).compile().unwrap();
            let runs = SAMPLE_UNIT_STEPS.div_ceil(scenario.play(SEED, 0).unit_steps);
            let play = || (0..runs).map(|run| scenario.play(black_box(SEED), run).unit_steps).sum::<u64>();
            group.throughput(Throughput::Elements(play()));
            group.bench_function(file.file_stem().unwrap().to_string_lossy(), |bencher| bencher.iter(play));
        }
    }
}

/// Throughput is in battles, with their rows written.
fn batches(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("batch");
    group.sample_size(SAMPLES);
    for (name, file, runs) in BATCHES {
        let draft = draft(Path::new(file));
        group.throughput(Throughput::Elements(runs));
        for threads in [1, 2] {
            let runner = Runner::new(Some(threads)).unwrap();
            let play = || {
                let job =
                    Job::new(draft.clone(), Sweep::default(), Effort::new(runs, None).unwrap(), SEED, &runner).unwrap();
                job.play(&runner, Some(&mut Output::stream("nowhere", std::io::sink())), |_| ()).unwrap()
            };
            group.bench_function(format!("{name}/{threads}-threads"), |bencher| bencher.iter(play));
        }
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    battles(&mut criterion);
    batches(&mut criterion);
    criterion.final_summary();
}
