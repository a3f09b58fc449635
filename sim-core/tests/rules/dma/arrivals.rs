//! Troops who arrive late count only from the step of their arrival.

use super::neutral::scene;
use crate::support::{SEED, figure, watch};

#[test]
fn a_group_that_arrives_after_the_battle_changes_nothing() {
    let changes = [
        "units.man={ attack = 5, defence = 5, speed = 1, hits = 2, morale = 4 }",
        "sides.red.break_at=0.3",
        "sides.blue.break_at=0.3",
        "constants.loss_shock=3",
        "constants.leader_shock=6",
        "constants.odds_steadiness=20",
        "constants.command_loss_steadiness=10",
        "constants.beaten_share=0.25",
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
fn an_army_that_comes_late_and_withdraws_is_beaten() {
    let red = ["man 10 0, arrives = 2, plan = [{ when = 'step 3', do = 'withdraw' }]"];
    let outcome = watch(&scene(&red, &["post 10 20"], &[]), 0).outcome;
    assert_eq!((outcome.winner, outcome.end), (Some(1), "withdrew"));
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
