//! Each form gives the distribution that arithmetic does.

use serde_json::Value;
use sim_core::{Exact, Situation};

use super::{chances, scene};
use crate::support::{assert_near, compile};

#[track_caller]
fn assert_chances(found: &[f64], expected: &[f64], what: &str) {
    assert_eq!(found.len(), expected.len(), "{what}: {found:?}");
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-12), "{what}: {found:?}");
}

/// The chances in `cases.json` are those of icepool 2.1.3.
#[test]
fn attacks_of_other_games_have_the_chances_that_a_dice_library_gives() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("cases.json")).unwrap();
    let keys = |table: &Value| {
        Vec::from_iter(table.as_object().unwrap().iter().map(|(key, value)| format!("{key} = {value}")))
    };
    for case in &cases {
        let text = format!(
            "rules = 'dma'\nfield = {{ width = 9, length = 20 }}\nunits.a = {{ speed = 1, {} }}\nunits.b = {{ {} }}\n\
             sides.red.groups.a = {{ unit = 'a', count = 1 }}\nsides.blue.groups.b = {{ unit = 'b', count = 1 }}\n\
             mechanics.blow = {{ {} }}\n[mechanics.stats]\n{}",
            keys(&case["attacker"]).join(", "),
            [keys(&case["target"]), vec!["speed = 1".to_owned()]].concat().join(", "),
            keys(&case["steps"]).join(", "),
            "attacks skill strength pierce toughness save bonus might armour power anti_horse ".replace(' ', " = 1\n"),
        );
        let situation = Situation {
            range: case["range"].as_i64().map(Exact::whole),
            when: serde_json::from_value(case["when"].clone()).unwrap_or_default(),
        };
        let expected: Vec<f64> = serde_json::from_value(case["damage"].clone()).unwrap();
        assert_chances(
            &compile(&text, &[]).odds("a", "b", situation).unwrap().damage,
            &expected,
            &case["name"].to_string(),
        );
    }
}

#[test]
fn arithmetic_is_exact_and_binds_as_in_a_spreadsheet() {
    for (formula, value) in [
        ("2 + 3 * 4", 14),
        ("10 - 3 - 2", 5),
        ("24 / 4 / 2", 3),
        ("- -2 - -1", 3),
        ("1 / 3 + 1 / 3 + 1 / 3", 1),
        ("0.1 + 0.2 = .3", 1),
        ("1 + 1 == 2 and 3 != 4 AND 3 <> 4", 1),
        ("not 1 = 2", 1),
        ("1 or 0 and 0", 1),
        ("(5 and 7) + (0 or 9) + (not 0)", 3),
        ("=MAX(1, 5, 3) + Min(4, 2)", 7),
        ("floor(-1.5) + ceil(1.2) + round(2.5) + round(-0.5) + abs(-4)", 6),
        ("7 / 2", 3),
        ("-3", 0),
        ("pick(0, 4, 5) + pick(9, 4, 5) + pick(2.9, 1, 2, 3)", 11),
        ("if(0, 1 / 0, 2) + if(0, 5) + (0 and 1 / 0)", 2),
        ("count(0, 1 / 0) + best(0.9, d6) + d(0) + sum(2.9, 4)", 8),
        ("let(a, 2, let(b, a + 1, let(a, 5, a * b)))", 15),
        ("TARGET.Armor + hits + models + true", 112),
        ("is('man') + 2 * target.is('man') + 4 * target.is('WALL')", 5),
    ] {
        assert_eq!(chances(formula).iter().position(|&chance| chance == 1.0), Some(value), "{formula}");
    }
}

#[test]
fn each_form_of_dice_has_its_distribution() {
    for (formula, total, ways) in [
        ("d4", 4, &[0, 1, 1, 1, 1][..]),
        ("2d3", 9, &[0, 0, 1, 2, 3, 2, 1]),
        ("d3 + D3", 9, &[0, 0, 1, 2, 3, 2, 1]),
        ("2 * d2", 2, &[0, 0, 1, 0, 1]),
        ("let(x, d2, x + x)", 2, &[0, 0, 1, 0, 1]),
        ("d(d2)", 4, &[0, 3, 1]),
        ("count(3, d3 = 3)", 27, &[8, 12, 6, 1]),
        ("count(d2, d2 - 1)", 8, &[3, 4, 1]),
        ("best(2, d3)", 9, &[0, 1, 3, 5]),
        ("worst(2, d3)", 9, &[0, 5, 3, 1]),
        ("reroll(d3, 1)", 9, &[0, 1, 4, 4]),
        ("chance(1 / 3) + chance(1 + 1) + chance(-1)", 3, &[0, 2, 1]),
        ("min(explode(d2), 4)", 4, &[0, 2, 0, 1, 1]),
    ] {
        assert_chances(
            &chances(formula),
            &Vec::from_iter(ways.iter().map(|&ways| f64::from(ways) / f64::from(total))),
            formula,
        );
    }
    // Eleven dice in all, of which the last may show its top face.
    assert_near(chances("explode(d2)")[22], 0.5_f64.powi(11));
}

#[test]
fn each_of_several_dice_explodes() {
    assert_eq!(chances("explode(2d6)"), chances("sum(2, explode(d6))"));
}

#[test]
fn a_step_is_rolled_once_and_its_mean_is_given() {
    let odds = scene(&["man"], &["wall"], &["mechanics.blow={ a = 'd2', b = 'a * a', damage = 'b - a' }"])
        .odds("man", "wall", None)
        .unwrap();
    assert_chances(&odds.damage, &[0.5, 0.0, 0.5], "damage");
    assert_chances(&Vec::from_iter(odds.steps.into_values()), &[1.5, 2.5, 1.0], "means");
}

#[test]
fn hundreds_of_dice_keep_their_mean_and_their_least_chance() {
    let chances = chances("count(count(600, d6 >= 3), d6 > 3)");
    assert_near(chances.iter().enumerate().map(|(damage, chance)| damage as f64 * chance).sum(), 200.0);
    assert!(chances[600] > 0.0);
}

#[test]
fn odds_take_the_words_of_a_formula() {
    let damage = "mechanics.blow.damage=moved + 2*charging + 4*rear + 8*cover + 16*target.wavering + 32*height + 100*alive + 1000*distance";
    let scenario = scene(&["archer"], &["wall"], &[damage, "units.archer.models=5"]);
    let odds = |range: Option<i64>, when: &str| {
        let when = when.split_whitespace().map(str::to_owned).collect();
        let odds = scenario.odds("archer", "wall", Situation { range: range.map(Exact::whole), when });
        odds.map(|odds| odds.mean.unwrap()).map_err(|problem| problem.to_string())
    };
    assert_eq!(odds(None, ""), Ok(1500.0));
    assert_eq!(odds(None, "charging rear height=2"), Ok(1571.0));
    assert_eq!(odds(Some(7), "moved cover target.wavering alive=2"), Ok(7225.0));
    for (range, when, error) in [
        (None, "side rear", "cannot be given with"),
        (None, "chargin", "`charging`"),
        (None, "alive=6", "1 to 5"),
        (Some(3), "rear", "only of a blow"),
    ] {
        assert!(odds(range, when).unwrap_err().contains(error), "{when}");
    }
}
