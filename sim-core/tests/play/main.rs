//! The measure of play: no harmless change may cost an army more than a twentieth of its troops.
//!
//! The ignored tests try 200 random battles in each rule set and each game with rules of its own. `PLAY_BATTLES` gives another number, and `PLAY_FIRST`
//! the number of the first. The scenarios of each violation are left in `target/tmp/play`, to be watched.

mod armies;
mod changes;
mod games;
mod setup;
mod trial;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{env, fs, thread};

use setup::Rules;
use trial::{Finding, try_battle};

/// The share of battles that may have a violation, in percent.
const ALLOWED_PERCENT: usize = 3;
const QUICK_BATTLES: u64 = 6;

/// The violations in each of `count` battles from `first`, in order.
fn measure(rules: Rules, first: u64, count: u64) -> Vec<Vec<Finding>> {
    let next = AtomicU64::new(first);
    let results = Mutex::new(Vec::new());
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for number in numbers.take_while(|&number| number < first + count) {
                    let findings = try_battle(rules, number);
                    findings.iter().for_each(|finding| report(rules, number, finding));
                    results.lock().unwrap().push((number, findings));
                }
            });
        }
    });
    let mut results = results.into_inner().unwrap();
    results.sort_by_key(|(number, _)| *number);
    results.into_iter().map(|(_, findings)| findings).collect()
}

fn report(rules: Rules, number: u64, Finding { change, scores, scenarios }: &Finding) {
    let folder = format!("{}/play", env!("CARGO_TARGET_TMPDIR"));
    let stem = format!("{}-{number}-{}", rules.name(), change.replace(' ', "-"));
    fs::create_dir_all(&folder).unwrap();
    for (text, suffix) in scenarios.iter().zip(["a", "b"]) {
        fs::write(format!("{folder}/{stem}-{suffix}.toml"), text).unwrap();
    }
    println!("{stem}: {:.0}% to {:.0}%", 100.0 * scores[0], 100.0 * scores[1]);
}

fn measure_in_full(rules: Rules) {
    let setting = |name: &str, default: u64| env::var(name).map_or(default, |value| value.parse().unwrap());
    let battles = measure(rules, setting("PLAY_FIRST", 0), setting("PLAY_BATTLES", 200));
    let violated = battles.iter().filter(|findings| !findings.is_empty()).count();
    println!("{}: {violated} of {} battles have a violation", rules.name(), battles.len());
    assert!(100 * violated <= ALLOWED_PERCENT * battles.len());
}

fn measure_quickly(rules: Rules) {
    let findings = measure(rules, 0, QUICK_BATTLES);
    let changes: Vec<_> = findings.iter().flatten().map(|finding| &finding.change).collect();
    assert!(changes.is_empty(), "{changes:?}");
}

macro_rules! measures {
    ($($module:ident: $rules:expr),*) => {$(
        mod $module {
            use super::*;

            #[test]
            fn more_never_loses_in_a_few_battles() {
                measure_quickly($rules);
            }

            #[test]
            #[ignore = "slow"]
            fn more_seldom_loses_in_many_battles() {
                measure_in_full($rules);
            }

            #[test]
            fn renaming_groups_changes_no_battle() {
                (0..40).for_each(|number| trial::assert_names_do_not_matter($rules, number));
            }

            #[test]
            fn random_mirrors_are_even() {
                (0..12).for_each(|number| trial::assert_mirror_is_even($rules, number));
            }
        }
    )*};
}

measures!(dma: Rules::Dma, skirmish: Rules::Skirmish, napoleonic: Rules::Napoleonic, regiments: Rules::Regiments, champions: Rules::Champions);

/// The measure must be able to fail. An army that has lost a fifth of its troops is not made good by a twentieth.
#[test]
fn a_harmful_change_is_a_violation() {
    let setup = trial::in_doubt(Rules::Dma, 0);
    let mut smaller = setup.clone();
    smaller.strengths[0] = 0.8;
    assert!(trial::Baseline::of(&setup).judge(&changes::Change::neutral("fewer", smaller)).is_some());
}
