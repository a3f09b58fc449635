//! How often the gate cries wolf, and how often it misses, on duels whose true answers are known.

use sim_batch::gate::{Baseline, BaselineScenario, CheckStatus, Gate, Measurement};
use sim_batch::{Effort, Job, Runner, Sweep};
use sim_core::Draft;

/// Red's and blue's chances to hit, in thousandths.
type Duel = (u32, u32);

/// Red wins p(1 - q/2) / (1 - (1 - p)(1 - q)), and a step is the last with a chance of 1 - (1 - p)(1 - q).
const EVEN: Duel = (200, 200);
/// Red wins 0.5500.
const FIVE_POINTS_UP: Duel = (218, 182);
/// Red still wins one half, and the mean length goes from 2.78 steps to 3.05.
const LONGER: Duel = (180, 180);

fn sample((red, blue): Duel, runs: u64, seed: u64, runner: &Runner) -> Measurement {
    let text = format!(
        "rules = 'dma'
         field = {{ width = 1, length = 2 }}
         units.a = {{ attack = {red}, defence = {}, speed = 1 }}
         units.b = {{ attack = {blue}, defence = {}, speed = 1 }}
         sides.red.groups.one = {{ unit = 'a', count = 1 }}
         sides.blue.groups.one = {{ unit = 'b', count = 1 }}",
        1000 - blue,
        1000 - red
    );
    let draft = Draft::parse("duel", &text).unwrap();
    let job = Job::new(draft, Sweep::default(), Effort::new(runs, None).unwrap(), seed, runner).unwrap();
    Measurement::play(job, runner, |_| ()).unwrap()
}

/// For each of `duels`, the share of `pairs` in which it is found to have moved from the even duel. No two pairs share a seed.
fn alarms<const N: usize>(duels: [Duel; N], pairs: u64, runs: u64, tolerance: f64) -> [f64; N] {
    let (runner, gate) = (Runner::new(None).unwrap(), Gate::new(1, tolerance).unwrap());
    let mut alarms = [0_u32; N];
    for pair in 0..pairs {
        let baseline =
            Baseline::new(&sample(EVEN, runs, 2 * pair, &runner), BaselineScenario::File(String::new()), Vec::new());
        for (count, duel) in alarms.iter_mut().zip(duels) {
            *count += u32::from(
                gate.compare(&baseline, &sample(duel, runs, 2 * pair + 1, &runner)).status == CheckStatus::Moved,
            );
        }
    }
    println!("{duels:?} at {runs} runs, tolerance {tolerance}: {alarms:?} alarms in {pairs} pairs");
    alarms.map(|count| f64::from(count) / pairs as f64)
}

#[test]
fn another_seed_seldom_raises_an_alarm() {
    assert!(alarms([EVEN], 1000, 300, 0.0)[0] <= 0.01);
}

#[test]
fn five_points_of_win_rate_and_longer_battles_are_caught() {
    assert!(alarms([FIVE_POINTS_UP, LONGER], 20, 10_000, 0.0).iter().all(|&caught| caught >= 0.95));
}

#[test]
fn a_shift_as_large_as_the_tolerance_seldom_raises_an_alarm() {
    assert!(alarms([FIVE_POINTS_UP], 200, 2000, 0.05)[0] <= 0.01);
}

#[test]
#[ignore = "150 million battles; .ci/extended runs it"]
fn the_rates_in_the_manual_hold_over_thousands_of_pairs() {
    // Red wins 0.5402, which is the shift that a pass at 10,000 runs says it could have missed.
    let four_points_up = (215, 186);
    let [false_alarms, five, four, longer] = alarms([EVEN, FIVE_POINTS_UP, four_points_up, LONGER], 3000, 10_000, 0.0);
    assert!(false_alarms <= 0.01 && five >= 0.99 && longer >= 0.99);
    assert!(four >= 0.99 - 4.0 * (0.99 * 0.01 / 3000.0_f64).sqrt());
}
