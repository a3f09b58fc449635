//! Any text is refused, or is a baseline that can be written again and tested against.
#![no_main]

use std::sync::LazyLock;

use sim_batch::gate::{AnyBaseline, Gate, Measurement};
use sim_batch::{Effort, Job, Runner, Sweep};
use sim_core::Draft;

static TODAY: LazyLock<Measurement> = LazyLock::new(|| {
    let draft = Draft::parse("today", include_str!("../../tests/playthroughs/dma.toml")).unwrap();
    let runner = Runner::new(Some(1)).unwrap();
    let job = Job::new(draft, Sweep::default(), Effort::new(50, None).unwrap(), 0, &runner).unwrap();
    Measurement::play(job, &runner, |_| ()).unwrap()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let written = match AnyBaseline::parse("fuzzed", text) {
        Ok(Some(AnyBaseline::Battle(baseline))) => {
            Gate::new(1, 0.0).unwrap().compare(&baseline, &TODAY);
            baseline.to_json()
        }
        Ok(Some(AnyBaseline::Game(baseline))) => baseline.to_json(),
        _ => return,
    };
    assert!(matches!(AnyBaseline::parse("written", &written), Ok(Some(_))));
});
