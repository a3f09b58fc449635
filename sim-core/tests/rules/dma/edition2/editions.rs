//! What each edition allows, and troops who come too late.

use super::scene;
use crate::dma::text;
use crate::support::{SEED, compile, figure, try_compile, watch};

#[test]
fn a_key_of_edition_2_asks_for_it() {
    let text = text(&["man 5 5"], &["man 5 9"]);
    for change in [
        "units.man.tags=['foot']",
        "units.man.attack_vs.man=2",
        "units.man.defence_vs.shot=2",
        "units.man.braces=['man']",
        "units.man.charge=2",
        "units.man.damage=2",
        "units.man.strikes=2",
        "units.bow.min_range=2",
        "units.bow.reload=1",
        "units.bow.ammunition=9",
        "units.bow.splash=1",
        "units.man.morale=5",
        "units.man.leadership=3",
        "units.man.attack=7.5",
        "units.man.melee_attack=7.5",
        "units.man.defence=7.5",
        "sides.red.surprised=true",
        "sides.red.groups.a.surprised=true",
        "sides.red.groups.a.attack=9",
        "sides.red.groups.a.morale=5",
        "field.relief=[{ x = [0, 1], y = [0, 1], mud = 1 }]",
        "field.relief=[{ x = [0, 1], y = [0, 1], kind = 'wood' }]",
        "constants.rear_factor=3",
    ] {
        let refusal = try_compile(&text, &[change]).err().unwrap_or_else(|| panic!("{change} is accepted"));
        assert!(refusal.contains("edition = 2"), "{change}: {refusal}");
        compile(&text, &["edition=2", change]);
    }
}

#[test]
fn a_trait_out_of_bounds_is_refused_by_name() {
    let text = text(&["man 5 5"], &["man 5 9"]);
    for (key, value) in [
        ("morale", "0"),
        ("morale", "11"),
        ("strikes", "0"),
        ("damage", "1.5"),
        ("charge", "-1"),
        ("attack_vs.man", "101"),
        ("splash", "11"),
    ] {
        let refusal = try_compile(&text, &["edition=2", &format!("units.man.{key}={value}")]).err();
        assert!(refusal.as_ref().is_some_and(|refusal| refusal.contains(key)), "{key} = {value}: {refusal:?}");
    }
}

#[test]
fn only_edition_2_has_the_columns_of_the_rout() {
    let columns = |edition| {
        let scenario = compile(&text(&["man 5 5"], &["man 5 9"]), &[edition]);
        scenario.columns().iter().map(|column| column.name.clone()).collect::<Vec<_>>()
    };
    let released = columns("edition=1");
    let mut added = columns("edition=2");
    added.retain(|name| !released.contains(name));
    let measures = ["routed", "fled", "pursuit_lost", "prisoners"];
    assert_eq!(added, ["red", "blue"].map(|side| measures.map(|measure| format!("{side}_{measure}"))).concat());
}

#[test]
fn a_group_that_arrives_after_the_battle_changes_nothing() {
    let changes = [
        "units.man={ attack = 5, defence = 5, speed = 1, hits = 2, morale = 4 }",
        "sides.red.break_at=0.3",
        "sides.blue.break_at=0.3",
        "constants.loss_shock=3",
        "constants.leader_shock=6",
        "constants.numbers_steadiness=20",
        "constants.army_loss_steadiness=10",
        "constants.rout_share=0.25",
        "constants.most_pursuit_chance=0.5",
    ];
    let red = ["man 5 8, count = 9", "man 14 8, leadership = 3", "man 10 0, count = 30, leadership = 3, arrives = 900"];
    let [without, with] = [&red[..2], &red].map(|red| scene(red, &["man 5 12, count = 10"], &changes));
    for run in 0..200 {
        let results = [&without, &with].map(|scenario| {
            let outcome = scenario.play(SEED, run);
            let figures = ["red_lost", "blue_lost", "red_routed", "blue_routed"];
            (outcome.winner, outcome.end, outcome.steps, figures.map(|name| figure(scenario, &outcome, name)))
        });
        assert!(results[0].0.is_some() && results[0] == results[1], "{results:?}");
    }
}

#[test]
fn troops_count_from_the_step_of_their_arrival() {
    // The post kills the first straw in step 3, which is half of red until two more have come.
    for (arrives, end) in [(3, "timeout"), (4, "broken")] {
        let red = ["straw 5 5, hits = 3", "dummy 0 0", &format!("dummy 10 0, count = 2, arrives = {arrives}")];
        assert_eq!(watch(&scene(&red, &["post 5 6"], &["sides.red.break_at=0.5", "max_steps=9"]), 0).outcome.end, end);
    }
    let all_late = watch(&scene(&["man 10 0, arrives = 70"], &["straw 10 5"], &[]), 0);
    assert_eq!(all_late.ending(), (Some(0), "destroyed", 73));
}
