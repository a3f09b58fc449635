//! `dma` and `napoleonic`, and what all campaigns share.

use super::{column, compile, rows, try_compile};
use crate::support::assert_chance;

const MARCH: &str = "rules = 'dma'
    field = { width = 20, length = 9 }
    units.man = { attack = 5, defence = 5, speed = 1 }
    sides.red = { supply = 21, break_at = 0.5, groups.Host = { unit = 'man', count = 30 } }
    sides.blue = { break_at = 0.5, groups.first = { unit = 'man', budget = 8.5 } }
    [[battles]]
    [[battles]]
    sides.red.march = [{ terrain = 'desert', days = 3 }]
    sides.red.groups.Host.wait = 2
    sides.blue.groups.second = { unit = 'man', count = 9 }
    [[battles]]
    repeat = 2";

#[test]
fn on_the_grid_each_battle_starts_with_the_survivors_and_those_who_join() {
    let campaign = compile(MARCH, &[]);
    for run in 0..200 {
        let rows = rows(&campaign, run);
        for side in ["red", "blue"] {
            let (mut strength, mut won) = (0.0, 0.0);
            for row in &rows {
                let of = |measure: &str| row[&format!("{side}_{measure}")];
                won += f64::from(row["winner"] == f64::from(side == "blue"));
                assert_eq!(
                    [of("start"), of("strength"), of("won")],
                    [strength + of("joined"), of("start") - of("lost"), won]
                );
                strength = of("strength");
            }
        }
        assert_eq!(rows[1..].iter().map(|row| row["blue_joined"]).collect::<Vec<_>>(), [9.0, 0.0, 0.0]);
    }
}

#[test]
fn the_army_marches_on_with_its_supply_and_only_as_the_battle_says() {
    // In the desert 21 feed the army and nine men, so the other survivors risk three days.
    let (campaign, mut unfed, mut dead) = (compile(MARCH, &[]), 0, 0);
    for rows in (0..500).map(|run| rows(&campaign, run)) {
        assert_eq!(rows.iter().map(|row| row["red_march_days"]).collect::<Vec<_>>(), [0.0, 3.0, 0.0, 0.0]);
        (unfed, dead) = (unfed + rows[0]["red_strength"] as u64 - 9, dead + rows[1]["red_march_lost"] as u64);
    }
    assert_chance(dead, unfed, 1.0 - 0.95_f64.powi(3), "deaths on the march");
}

#[test]
fn what_cannot_change_between_battles_is_refused() {
    for (change, cause) in [
        ("battles[1].sides.red.groups.Host.count=5", "as the last one left it"),
        ("battles[2].sides.blue.groups.second.count=5", "as the last one left it"),
        ("battles[1].rules=skirmish", "cannot change from battle to battle"),
        ("battles[1].sides.rde.supply=5", "has 3"),
        ("battles[0].prize=x", "unknown key `prize`"),
        ("battles[0].repeat=1000", "at most 1000 battles"),
        ("battles=[]", "needs its battles"),
        ("campaign.follows=status", "unknown key `follows`"),
    ] {
        let error = try_compile(MARCH, &[change]).err().unwrap_or_default();
        assert!(error.contains(cause), "{change}: {error}");
    }
}

/// Red's volley takes a figure from blue, which routs; then red is the same, and blue a grade worse.
const VOLLEY: &str = "rules = 'napoleonic'
    constants = { fire.musket.zone_1_hits_on = 1, steady_on = 30, wavers_at = 0, taken_in_pursuit_on = 7, status_fire = { a = 1, b = 1, d = 1, e = 1, f = 1 } }
    units.foot = { arm = 'infantry' }
    sides.red.groups.a = { unit = 'foot', count = 1, figures = 4, at = [50, 50], orders = ['fire'] }
    sides.blue.groups.a = { unit = 'foot', count = 1, at = [50, 55], orders = ['withdraw 0.01'] }
    [[battles]]
    repeat = 4";

#[test]
fn status_follows_success_and_failure_between_a_and_f() {
    assert_eq!(column(VOLLEY, &[], "red_mean_morale"), [5.0, 6.0, 6.0, 6.0]);
    assert_eq!(column(VOLLEY, &[], "blue_mean_morale"), [3.0, 2.0, 1.0, 1.0]);
    assert_eq!(column(VOLLEY, &[], "blue_start"), [16.0, 15.0, 14.0, 13.0]);
    assert_eq!(
        [column(VOLLEY, &[], "red_units_raised"), column(VOLLEY, &[], "blue_units_lowered")],
        [[1.0, 1.0, 0.0, 0.0], [1.0, 1.0, 1.0, 0.0]]
    );
    // Status counts for fire: at B, its one die is three.
    assert_eq!(column(VOLLEY, &["constants.status_fire.b=3"], "blue_lost"), [1.0, 3.0, 1.0, 1.0]);
}

#[test]
fn troops_that_have_been_in_a_battle_are_at_least_d_unless_they_routed() {
    assert_eq!(column(VOLLEY, &["sides.red.groups.a.status=F"], "red_mean_morale")[0], 3.0);
    assert_eq!(column(VOLLEY, &["sides.blue.groups.a.status=E"], "blue_mean_morale")[0], 1.0);
}

#[test]
fn or_else_morale_changes_and_status_stays_as_training() {
    let changes = ["campaign.follows=morale", "constants.status_fire.b=3"];
    assert_eq!(column(VOLLEY, &changes, "red_mean_morale"), [5.0, 6.0, 6.0, 6.0]);
    assert_eq!(column(VOLLEY, &changes, "blue_lost"), [1.0; 4]);
}

#[test]
fn no_figure_appears_or_vanishes_with_chains_generals_and_lost_guns() {
    let side = "groups = { a = { unit = 'foot', count = 3, chains = 2 }, b = { unit = 'guns', count = 2 }, c = { unit = 'horse', count = 2 }, d = { unit = 'general', count = 1 } }";
    let text = format!(
        "rules = 'napoleonic'
         units = {{ foot.arm = 'infantry', guns.arm = 'foot_artillery', horse.arm = 'light_cavalry', general.arm = 'general' }}
         sides.red.{side}\nsides.blue.{side}\n[[battles]]\nrepeat = 4"
    );
    let (campaign, mut disbanded) = (compile(&text, &[]), 0.0);
    for rows in (0..300).map(|run| rows(&campaign, run)) {
        let mut strength = 0.0;
        for row in rows {
            assert_eq!(
                [row["red_start"], row["red_strength"]],
                [strength + row["red_joined"], row["red_left"] - row["red_disbanded"]]
            );
            (strength, disbanded) = (row["red_strength"], disbanded + row["red_disbanded"]);
        }
    }
    assert!(disbanded > 0.0);
}

#[test]
fn a_group_stays_as_its_first_battle_mustered_it() {
    let text = "rules = 'napoleonic'
        max_steps = 1
        units = { foot = { arm = 'infantry' }, horse = { arm = 'light_cavalry' } }
        sides.red.groups.host = { unit = 'foot', count = 2 }
        sides.blue.groups.host = { unit = 'foot', count = 2 }
        [[battles]]
        sides.red.groups.host = { unit = 'horse', count = 5 }
        [[battles]]";
    assert_eq!(column(text, &[], "red_start_horse"), [5.0 * 8.0; 2]);
}

#[test]
fn an_error_names_its_battle_and_the_key_that_was_meant() {
    for (change, cause) in [
        ("battles[1].field={ width = 2, length = 4 }", "in `battles[1]`, there is no room"),
        ("battles[1].repaet=3", "did you mean `repeat`?"),
    ] {
        let refusal = try_compile(MARCH, &[change]).err().unwrap();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_napoleonic_side_with_nobody_left_wins_nothing() {
    let text = "rules = 'napoleonic'
        field = { width = 246, length = 140 }
        units.light = { arm = 'light_cavalry', status = 'A' }
        units.heavy = { arm = 'heavy_cavalry', status = 'A' }
        sides.red.groups = { a = { unit = 'light', count = 1 }, b = { unit = 'heavy', count = 1 } }
        sides.blue.groups = { a = { unit = 'light', count = 1 }, b = { unit = 'light', count = 2, algorithm = 'hold' } }
        battles = [{ repeat = 5 }]";
    let campaign = compile(text, &[]);
    let mut emptied = 0;
    for row in (0..500).flat_map(|run| rows(&campaign, run)) {
        for (index, side) in [(0.0, "red"), (1.0, "blue")] {
            let is_empty = row[&format!("{side}_left")] == 0.0;
            emptied += u32::from(is_empty);
            assert!(!is_empty || row["winner"] != index, "{row:?}");
        }
    }
    assert!(emptied > 0);
}
