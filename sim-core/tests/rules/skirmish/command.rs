//! An army's plan: more troops or more gear never make it worse, and it does no foolish thing.

use sim_core::{Attack, Event, Scenario};

use super::{ALL_MISS, KNIGHT, only, scene, text, with};
use crate::support::{Battle, SEED, battles, compile, watch};
use crate::tabletop::ground;

const RUNS: u64 = 600;
const CROSSBOWMAN: &str = "crossbow knife mail";

/// Red's share of the wins, with the first move drawn by lot.
fn score(types: &[&str], red: &[&str], blue: &[&str], changes: &[&str]) -> f64 {
    let scenario = compile(&text(types, red, blue).replace("moves_first = 'red'", ""), changes);
    (0..RUNS).filter(|&run| scenario.play(SEED, run).winner == Some(0)).count() as f64 / RUNS as f64
}

/// The battle must be in doubt, or it could not show a loss. The margin is four standard errors of a difference.
fn assert_no_worse(before: f64, after: f64) {
    assert!((0.15..0.85).contains(&before) && after > before - 4.0 * (0.5 / RUNS as f64).sqrt(), "{before} to {after}");
}

/// The first step in which any of these figures strikes a blow.
fn first_blow(battle: &Battle, ids: std::ops::Range<u32>) -> Option<u32> {
    let is_blow = |event: &Event| match *event {
        Event::Attacked { unit, attack, .. } if attack != Attack::Shot && ids.contains(&unit.0) => Some(()),
        _ => None,
    };
    battle.pick(is_blow).next().map(|(step, ())| step)
}

fn red_starts(scenario: &Scenario) -> Vec<(i32, i32)> {
    let placements = scenario.briefing().deployment.into_iter();
    placements.filter(|placed| placed.side == 0).map(|placed| (placed.at.x, placed.at.y)).collect()
}

#[test]
fn splitting_a_group_or_changing_a_cost_changes_no_battle() {
    let blue = ["a, count = 9", "b, count = 5"];
    let whole = scene(&["sword shield", "bow knife"], &["a, count = 14", "b, count = 2"], &blue, &[]);
    let split =
        scene(&["sword shield, cost = 99", "bow knife"], &["a, count = 7", "a, count = 7", "b, count = 2"], &blue, &[]);
    for run in 0..20 {
        let [one, other] = [&whole, &split].map(|scenario| scenario.play(SEED, run));
        assert_eq!((one.winner, one.steps, one.unit_steps), (other.winner, other.steps, other.unit_steps));
    }
}

#[test]
fn a_spare_bow_costs_lancers_nothing() {
    let [before, after] = ["", "bow"].map(|spare| {
        let lancer = format!("lance halberd closed_helmet {spare}, mount = 'horse'");
        let types = [&lancer, "sling knife open_helmet", CROSSBOWMAN];
        score(&types, &["a, count = 5", "b, count = 9"], &["c, count = 9"], &["field.length=10"])
    });
    assert_no_worse(before, after);
}

#[test]
fn a_spare_sling_does_not_keep_spearmen_from_closing_with_slingers() {
    let [before, after] = ["", "sling"].map(|spare| {
        let types = [&format!("spear shield closed_helmet leather {spare}"), "sling knife closed_helmet leather"];
        score(&types, &["a, count = 12"], &["b, count = 24"], &[])
    });
    assert_no_worse(before, after);
}

#[test]
fn a_line_under_fire_does_not_wait_for_a_few_slow_men() {
    let types = ["sword", "sword shield mail open_helmet knife", "crossbow"];
    let red = ["a 3 4, count = 18", "b 7.5 4, count = 4"];
    let changes = with(&ALL_MISS, &["max_steps=20"]);
    // The gap is 6 steps, which the quick cross in their third turn and the slow in their sixth.
    for battle in battles(&scene(&types, &red, &["c 3 10, count = 22, algorithm = 'hold'"], &changes)) {
        assert_eq!(first_blow(&battle, 0..18), Some(5));
    }
}

#[test]
fn the_loss_of_a_mob_does_not_break_good_troops() {
    let changes = only("torso", Some("killed"));
    let changes = with(&changes, &["sides.blue.break_at=0.5", "max_steps=30"]);
    let blue = ["b 4 7, count = 6, algorithm = 'hold'", "c 9 13.5, count = 4, algorithm = 'hold'"];
    let battle = watch(&scene(&["bow", "", "sword"], &["a 5 5, algorithm = 'hold'"], &blue, &changes), 0);
    assert_eq!((battle.attacks(0).len(), battle.ending().0), (6, None));
}

#[test]
fn an_army_draws_up_opposite_an_enemy_who_has_been_placed() {
    let starts = red_starts(&scene(&["sword"], &["a, count = 3"], &["a 8 12, count = 3"], &[]));
    assert_eq!(starts.iter().map(|&(x, _)| x).sum::<i32>(), 1600 + 1650 + 1700);
}

#[test]
fn nobody_is_deployed_on_an_island_or_a_crag() {
    let island = ground(&[("sea", [3.0, 7.0, 0.0, 3.0]), ("open", [4.0, 6.0, 0.5, 2.0])]);
    let crag = ground(&[("steep_hill", [3.0, 7.0, 0.0, 3.0])]);
    for features in [island, crag] {
        let starts = red_starts(&scene(&["sword"], &["a, count = 6"], &["a"], &[&features]));
        assert!(starts.iter().all(|&(x, y)| x <= 600 || x >= 1400 || y >= 600), "{features}: {starts:?}");
    }
}

#[test]
fn a_man_goes_round_a_narrow_wood_and_through_a_wide_one() {
    for (west, east, goes_round) in [(4.5, 5.5, true), (0.5, 9.5, false)] {
        let north = if goes_round { 9.0 } else { 5.5 };
        let wood = ground(&[("forest", [west, east, 4.0, north])]);
        for order in ["a 5 2", "a 5 2, plan = [{ do = 'go 5,11' }]"] {
            for battle in battles(&scene(&["sword", ""], &[order], &["b 5 12, algorithm = 'hold'"], &[&wood])) {
                let is_in_wood = |&(_, x, y): &(u32, i32, i32)| {
                    (west + 0.2..east - 0.2).contains(&(f64::from(x) / 200.0))
                        && (4.2..north - 0.2).contains(&(f64::from(y) / 200.0))
                };
                let track = battle.track(0);
                assert!(track.last().unwrap().2 >= 2200);
                assert_eq!(!track.iter().any(is_in_wood), goes_round, "{order}: {track:?}");
            }
        }
    }
}

#[test]
fn shots_go_at_a_ram_only_while_it_has_a_gate_to_open() {
    let wall = ground(&[("wall", [0.0, 10.0, 7.0, 7.25]), ("gate", [4.5, 5.5, 7.0, 7.25])]);
    let changes = with(&ALL_MISS, &[&wall, "constants.breach_chance=1", "max_steps=4"]);
    let red = ["a 5 6.8", "b 3 5, algorithm = 'hold'"];
    let scenario = scene(&["ram, crew = 4", "sword", "crossbow"], &red, &["c 6 7.4, algorithm = 'hold'"], &changes);
    // The gate falls to the second hit, in step 3.
    assert_eq!(watch(&scenario, 0).attacks(2), [(2, 0), (4, 1)]);
}

#[test]
fn a_commander_whom_his_men_need_follows_them_in() {
    let baron = format!("sword shield knight_armour, {KNIGHT}, mount = 'horse', role = 'commander'");
    let types = [&baron, "sword, mount = 'horse'", "halberd"];
    let changes = with(&ALL_MISS, &["max_steps=30"]);
    for battle in battles(&scene(&types, &["a", "b, count = 3"], &["c 4 11, count = 8, algorithm = 'hold'"], &changes))
    {
        let [baron, men] = [0..1, 1..4].map(|ids| first_blow(&battle, ids).unwrap());
        assert!((men..=men + 6).contains(&baron), "{baron} and {men}");
    }
}

#[test]
fn a_man_keeps_his_best_weapon_in_whatever_order_it_is_written() {
    for gear in ["knife axe", "axe knife"] {
        let scenario = scene(&[gear, "leather"], &["a 5 6.5, algorithm = 'hold'"], &["b 5 7.2"], &ALL_MISS);
        let battle = watch(&scenario, 0);
        let thrown =
            battle.pick(|event| if let Event::Dropped { item, .. } = event { Some(item.to_string()) } else { None });
        assert_eq!(thrown.map(|(_, item)| item).collect::<Vec<_>>(), ["knife"], "{gear}");
    }
}

#[test]
fn a_man_who_is_being_struck_at_does_not_shoot() {
    let changes = with(&ALL_MISS, &["max_steps=6"]);
    let battle = watch(&scene(&["bow", "sword"], &["a 5 6.9, algorithm = 'hold'"], &["b 5 7.1"], &changes), 0);
    assert_eq!(battle.attacks(0), [(1, 1)]);
}
