//! Random scenarios, refereed from their events by a second, plain reading of the rules.

mod attacks;
mod morale;
mod random;
mod referee;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sim_core::{Draft, Event, Override, Scenario};

use self::random::{Case, Detail, MAX_STEPS, case};
use self::referee::Referee;
use crate::support::{Battle, SEED, compile, figure, watch};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(SEED),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    }
}

/// `None` if the random water, or a pass that a change has narrowed, leaves some group no place.
fn compile_if_roomy(text: &str, changes: &[String]) -> Option<Scenario> {
    let is_cramped = text.contains("water") || changes.iter().any(|change| change.starts_with("constants.pass_width"));
    let changes: Vec<_> = changes.iter().map(|change| Override::parse("--set", change).unwrap()).collect();
    // As stored, since the rules must also hold for traits that can do nothing.
    let draft = Draft::parse("scene.toml", text).unwrap().as_stored();
    match draft.compile_with(&changes).map_err(|problems| problems.to_string()) {
        Err(refusal) if is_cramped && (refusal.contains("water") || refusal.contains("no room")) => None,
        compiled => Some(compiled.unwrap_or_else(|refusal| panic!("{refusal}"))),
    }
}

fn check_by_referee(case: &Case, scenario: &Scenario, run: u64) {
    let battle = watch(scenario, run);
    let mut referee = Referee::new(case, scenario.ground());
    for (_, event) in &battle.events {
        referee.see(event);
    }
    referee.check_ending(&battle.outcome);
    for (column, &reported) in scenario.columns().iter().zip(&battle.outcome.figures) {
        let side = &scenario.side_names()[column.side];
        let lost = figure(scenario, &battle.outcome, &format!("{side}_lost"));
        match column.measure {
            "cost_lost" => assert_eq!(2 * reported, 3 * lost * column.denominator),
            "left" | "march_days" => {}
            _ => assert_eq!(reported, referee.counts.get(&column.name).copied().unwrap_or(0), "{}", column.name),
        }
    }
    if scenario.warnings().iter().any(|warning| warning.to_string().contains("never meet")) {
        assert!(!battle.events.iter().any(|(_, event)| matches!(event, Event::Attacked { .. })));
    }
    check_accounts(scenario, &battle);
    assert_eq!(scenario.play(SEED, run), battle.outcome);
    assert_eq!(compile_if_roomy(&scenario.resolved_toml(), &[]).unwrap().play(SEED, run), battle.outcome);
}

/// What holds under any constants, and in either kind of melee.
fn check_accounts(scenario: &Scenario, battle: &Battle) {
    let mut gone = Vec::new();
    let mut losses = 0;
    for (_, event) in &battle.events {
        match *event {
            Event::Left { unit, fate } => {
                assert!(!gone.contains(&unit), "a unit leaves once");
                gone.push(unit);
                losses += u64::from(fate.is_loss());
            }
            Event::Attacked { unit, target, .. } => assert!(!gone.contains(&unit) && !gone.contains(&target)),
            Event::Moved { unit, .. } => assert!(!gone.contains(&unit)),
            _ => {}
        }
    }
    let both = |measure| ["red", "blue"].map(|side| figure(scenario, &battle.outcome, &format!("{side}_{measure}")));
    let [start, left, lost] = ["start", "left", "lost"].map(both);
    assert_eq!((start, losses), ([left[0] + lost[0], left[1] + lost[1]], lost[0] + lost[1]));
    assert!(battle.outcome.steps <= MAX_STEPS);
}

/// The keys of a unit type, each with its least and its greatest value.
const BOUNDS: [(&str, [&str; 2]); 16] = [
    ("attack", ["0.000001", "10000"]),
    ("melee_attack", ["0.000001", "10000"]),
    ("defence", ["0.000001", "10000"]),
    ("speed", ["0", "100"]),
    ("hits", ["1", "10000"]),
    ("range", ["0", "1000"]),
    ("attack_vs", ["{ a = 0.000001, mounted = 0 }", "{ a = 100, b = 100, foot = 100, mounted = 100 }"]),
    ("defence_vs", ["{ a = 0.000001, shot = 0 }", "{ a = 100, shot = 100, foot = 100, mounted = 100 }"]),
    ("charge", ["0", "100"]),
    ("damage", ["1", "10000"]),
    ("strikes", ["1", "10"]),
    ("min_range", ["0", "1000"]),
    ("reload", ["0", "1000"]),
    ("ammunition", ["0", "1000000"]),
    ("splash", ["0", "10"]),
    ("leadership", ["0", "100"]),
];

/// Each pick is an index, and whether to take the greatest value or the least.
fn picks() -> impl Strategy<Value = Vec<(prop::sample::Index, bool)>> {
    prop::collection::vec(any::<(prop::sample::Index, bool)>(), 0..24)
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn without_traits_every_deed_is_legal_and_the_row_counts_the_events(case in case(Detail::Plain), run in 0..1000_u64) {
        check_by_referee(&case, &compile(&case.text, &[]), run);
    }

    #[test]
    fn with_traits_every_deed_is_legal_and_the_row_counts_the_events(case in case(Detail::Full), run in 0..1000_u64) {
        let scenario = compile_if_roomy(&case.text, &[]);
        prop_assume!(scenario.is_some());
        check_by_referee(&case, &scenario.unwrap(), run);
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn miniature_melee_keeps_its_accounts_with_any_traits(case in case(Detail::Full), run in 0..1000_u64) {
        let gear = ["'sword'", "'sword'", "'spear', 'bow'", "'lance'"];
        let mut changes = ["melee=skirmish", "units.b.mount=horse", "units.late.mount=horse"].map(str::to_owned).to_vec();
        changes.extend(random::TYPES.iter().zip(gear).map(|(unit, gear)| format!("units.{unit}.gear=[{gear}]")));
        let scenario = compile_if_roomy(&case.text, &changes);
        prop_assume!(scenario.is_some());
        let scenario = scenario.unwrap();
        check_accounts(&scenario, &watch(&scenario, run));
    }

    #[test]
    fn keys_and_constants_at_their_bounds_keep_the_accounts(case in case(Detail::Full), keys in picks(), constants in picks()) {
        let plain = compile_if_roomy(&case.text, &[]);
        prop_assume!(plain.is_some());
        let plain = plain.unwrap();
        let mut changes = vec!["max_steps=40".to_owned()];
        for ((key, is_most), unit) in keys.into_iter().zip(random::TYPES.iter().cycle()) {
            let (key, bounds) = key.get(&BOUNDS);
            changes.push(format!("units.{unit}.{key}={}", bounds[usize::from(is_most)]));
        }
        for (constant, is_most) in constants {
            let constant = constant.get(plain.constants());
            let value = if is_most { constant.bounds.end() } else { constant.bounds.start() };
            changes.push(format!("constants.{}={value}", constant.name));
        }
        let scenario = compile_if_roomy(&case.text, &changes);
        prop_assume!(scenario.is_some());
        let scenario = scenario.unwrap();
        check_accounts(&scenario, &watch(&scenario, 0));
    }
}
