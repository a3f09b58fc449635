//! Cells, sets of cells and routes over them. Nothing here knows a rule.

pub(super) mod board;
pub(super) mod crowd;
pub(super) mod grid;
pub(super) mod tolls;
pub(super) mod walk;
pub(super) mod wave;
mod words;

#[cfg(test)]
fn seeded_cases() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
