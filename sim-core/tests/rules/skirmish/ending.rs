//! The clock, the commander, the king, and what is earned.

use sim_core::{Event, Fate, Scenario};

use super::{ALL_MISS, KNIGHT, only, scene, text, with};
use crate::support::{SEED, assert_chance, compile, figure, try_compile, warnings, watch};

fn figures<const N: usize>(scenario: &Scenario, names: [&str; N]) -> [u64; N] {
    names.map(|name| figure(scenario, &scenario.play(SEED, 0), name))
}

#[test]
fn each_engagement_has_its_clock_in_whole_turns() {
    for (engagement, minutes) in [("battle", 180), ("long_battle", 300), ("siege", 240), ("raid", 90)] {
        for (turn_minutes, max_steps) in [(30, 1000), (45, 1000), (30, 2)] {
            let changes = [
                format!("engagement={engagement}"),
                format!("constants.turn_minutes={turn_minutes}"),
                format!("max_steps={max_steps}"),
            ];
            let battle =
                watch(&scene(&["sword"], &["a, count = 15"], &["a, count = 101"], &with(&changes, &ALL_MISS)), 0);
            // Nobody is hurt, so only a siege has a winner.
            let (winner, end) = if engagement == "siege" { (Some(1), "held") } else { (None, "timeout") };
            assert_eq!(battle.ending(), (winner, end, max_steps.min(minutes / turn_minutes)), "{changes:?}");
        }
    }
}

#[test]
fn a_raid_has_at_most_15_raiders_and_a_long_battle_over_100_soldiers() {
    let error = |red: &str, changes: &[&str]| {
        try_compile(&text(&["sword", "bow, mount = 'cart', crew = 4"], &[red], &["a, count = 16"]), changes).err()
    };
    assert!(error("a, count = 16", &["engagement=raid"]).unwrap().contains("at most 15 raiders"));
    assert!(error("b, count = 4", &["engagement=raid"]).unwrap().contains("this one has 16"));
    assert!(error("a", &["engagement=raid", "attacker=blue"]).is_some());
    assert!(error("a, count = 100", &["engagement=long_battle"]).unwrap().contains("more than 100"));
}

#[test]
fn the_sides_take_turns_and_the_first_is_drawn_by_lot() {
    let scenario = compile(&text(&["sword"], &["a"], &["a"]).replace("moves_first = 'red'", "max_steps = 4"), &[]);
    let mut red_first = 0;
    for run in 0..2000 {
        let battle = watch(&scenario, run);
        let movers: Vec<_> = battle
            .pick(|event| if let Event::Moved { unit, .. } = event { Some(unit.0) } else { None })
            .map(|mover| mover.1)
            .collect();
        assert!(movers == [0, 1, 0, 1] || movers == [1, 0, 1, 0]);
        red_first += u64::from(movers[0] == 0);
    }
    assert_chance(red_first, 2000, 0.5, "red moves first");
}

#[test]
fn the_commanders_death_loses_the_battle_and_his_wound_does_not() {
    for (grade, ending) in [("killed", (Some(0), "commander_killed", 1)), ("heavy", (None, "timeout", 1))] {
        let changes = only("head", Some(grade));
        let scenario = scene(
            &["sword", "sword, role = 'commander'"],
            &["a 5 6.9"],
            &["b 5 7.1", "a, count = 9"],
            &with(&changes, &["max_steps=1"]),
        );
        assert_eq!(watch(&scenario, 0).ending(), ending);
    }
}

#[test]
fn when_the_king_dies_his_troops_flee_or_surrender() {
    let changes = only("head", Some("killed"));
    let types = ["sword", ", role = 'king'", ""];
    let scenario = scene(
        &types,
        &["a 5 6.9", "c 1 6.9, algorithm = 'hold'"],
        &["b 5 7.1", "a 1 7.1", "a 9 13"],
        &with(&changes, &[]),
    );
    let battle = watch(&scenario, 0);
    assert_eq!((battle.ending(), battle.departures(Fate::Surrendered)), ((Some(0), "king_killed", 1), vec![(1, 3)]));
    assert_eq!(figures(&scenario, ["blue_left", "blue_killed", "blue_prisoners"]), [1, 1, 1]);
}

#[test]
fn a_stripe_is_earned_by_a_warrior_who_kills_or_heavily_wounds_in_melee_and_survives() {
    for (winner, grade, stripes) in [
        ("sword", "killed", 1),
        ("sword", "heavy", 1),
        ("club", "killed", 0),
        ("bow", "killed", 0),
        ("spear, role = 'civilian'", "killed", 0),
    ] {
        let changes = only("head", Some(grade));
        let changes = with(&changes, &["constants.gear.closed_helmet.blunts=0"]);
        let scenario =
            scene(&[winner, "closed_helmet"], &["a 5 6.9"], &["b 4.9 7.1, count = 2, algorithm = 'hold'"], &changes);
        assert_eq!(figures(&scenario, ["red_stripes_earned", "blue_lost"]), [stripes, 2], "{winner}");
    }
    let changes = only("head", Some("killed"));
    let avenged = scene(&["sword"], &["a 5 6.9"], &["a 5 7.1", "a 5 8"], &with(&changes, &[]));
    assert_eq!(figures(&avenged, ["red_kills_a", "red_stripes_earned", "blue_stripes_earned"]), [1, 0, 1]);
}

#[test]
fn an_archer_or_crossbowman_who_hits_three_targets_becomes_a_sniper() {
    for (weapon, targets, snipers) in [("bow", 2, 0), ("bow", 3, 1), ("crossbow", 3, 1), ("sling", 3, 0)] {
        let changes = only("head", Some("killed"));
        let scenario = scene(
            &[weapon, ""],
            &["a 5 5"],
            &[&format!("b 5 8, count = {targets}, algorithm = 'hold'")],
            &with(&changes, &[]),
        );
        assert_eq!(figures(&scenario, ["red_snipers_earned"]), [snipers], "{weapon}, {targets}");
    }
}

#[test]
fn a_side_breaks_at_its_share_and_those_who_lie_on_the_field_are_taken() {
    let changes = only("torso", Some("heavy"));
    let scenario = scene(
        &["sword", ""],
        &["a 5 6.9"],
        &["b 5 7.1, count = 4, algorithm = 'hold'"],
        &with(&changes, &["sides.blue.break_at=0.5"]),
    );
    assert_eq!(scenario.play(SEED, 0).end, "broken");
    assert_eq!(figures(&scenario, ["blue_lost", "blue_wounded", "blue_prisoners", "red_prisoners"]), [2, 2, 2, 0]);
}

#[test]
fn when_nobody_can_hurt_anybody_it_is_a_prompt_draw_with_a_warning() {
    let scenario = scene(&[&format!("knife closed_helmet knight_armour, {KNIGHT}")], &["a"], &["a"], &[]);
    // The two lines march up to each other, 12 steps at 1.4 a turn, and then stand idle for 20 turns.
    let battle = watch(&scenario, 0);
    let (last_move, ()) = battle.pick(|event| matches!(event, Event::Moved { .. }).then_some(())).last().unwrap();
    assert!(last_move < 20);
    assert_eq!(battle.ending(), (None, "stalemate", last_move + 20));
    assert!(warnings(&scenario).contains("nobody can hurt anybody"));
}

#[test]
fn under_a_clock_the_armies_meet_and_the_side_that_is_nearer_to_breaking_loses() {
    let scenario = scene(&["sword"], &["a, count = 10"], &["a, count = 10"], &["engagement=battle"]);
    let mut outfought = 0;
    for outcome in (0..200).map(|run| scenario.play(SEED, run)) {
        let [red, blue] = ["red_lost", "blue_lost"].map(|name| figure(&scenario, &outcome, name));
        assert!(red + blue > 0 && outcome.steps <= 6);
        assert_eq!(outcome.winner, (red != blue).then_some(usize::from(red > blue)));
        outfought += u32::from(outcome.end == "outfought");
    }
    assert!(outfought > 0);
}

#[test]
fn a_garrison_that_holds_out_wins() {
    for (attacker, garrison) in [("attacker=red", 1), ("attacker=blue", 0)] {
        let changes = with(&ALL_MISS, &["engagement=siege", attacker]);
        assert_eq!(watch(&scene(&["sword"], &["a"], &["a"], &changes), 0).ending(), (Some(garrison), "held", 8));
    }
}

#[test]
fn a_group_that_comes_after_the_battle_changes_nothing() {
    let red_wins = |late: u32| {
        let red = ["a, count = 10", &format!("a, count = {late}, arrives = 900")];
        let changes = ["sides.red.break_at=0.4", "sides.blue.break_at=0.4"];
        let scenario = scene(&["sword"], &red, &["a, count = 10"], &changes);
        (0..200).map(|run| scenario.play(SEED, run).winner).collect::<Vec<_>>()
    };
    assert_eq!(red_wins(0), red_wins(20));
}

#[test]
fn a_side_is_beaten_when_its_last_warrior_falls_although_a_civilian_is_left() {
    let scenario = scene(&["sword", "knife"], &["a", "b"], &["a, count = 8"], &["units.b.role=civilian"]);
    let outcomes: Vec<_> = (0..100).map(|run| scenario.play(SEED, run)).collect();
    assert!(outcomes.iter().all(|outcome| outcome.end == "destroyed"));
    assert!(outcomes.iter().filter(|outcome| figure(&scenario, outcome, "red_left") == 1).count() > 50);
}
