//! Weight, move, price, and what a figure may not be.

use sim_core::{Exact, Fact, Origin};

use super::{KNIGHT, number, odds, refusal, scene, stat, text};
use crate::support::{assert_near, compile, try_compile, warnings};

#[test]
fn gear_has_the_rulebooks_weights() {
    for (gear, kg) in [
        ("sword axe bow spear mace open_helmet", "2"),
        ("lance halberd poleaxe closed_helmet", "3"),
        ("shield leather", "6"),
        ("mail", "8"),
        ("knight_armour", "12"),
        ("knife bracer", "0.5"),
    ] {
        gear.split(' ')
            .for_each(|item| assert_eq!(stat(&format!("{item}, {KNIGHT}"), "weight_kg"), number(kg), "{item}"));
    }
    assert_eq!(stat("leather plates", "weight_kg"), number("9"));
}

/// The move of a figure that carries so much, or `None` if it is overloaded.
fn move_cm(kg: &str, mount: &str) -> Option<String> {
    let text = text(&[&format!("sword, stripes = 4, mount = '{mount}'")], &["a"], &["a"]);
    match try_compile(&text, &[&format!("constants.gear.sword.weight_kg={kg}")]) {
        Ok(scenario) => Some(scenario.briefing().units["a"]["move_cm"].to_string()),
        Err(error) => (!error.contains("overloaded")).then_some(error),
    }
}

#[test]
fn each_weight_class_ends_where_the_rulebook_says() {
    // A step is 20 cm and a finger 8.
    for (mount, most_kg, within, beyond) in [
        ("none", "12", "40", Some("28")),
        ("none", "18", "28", Some("20")),
        ("none", "24", "20", None),
        ("horse", "15", "68", Some("48")),
        ("horse", "32", "48", None),
        ("barded_horse", "32", "40", None),
        ("chariot", "32", "48", None),
        ("cart", "32", "48", None),
        ("elephant", "32", "40", None),
        ("camel", "999", "40", Some("40")),
        ("ox", "999", "20", Some("20")),
    ] {
        assert_eq!(move_cm(most_kg, mount).as_deref(), Some(within), "{mount} with {most_kg}");
        assert_eq!(move_cm(&format!("{most_kg}.01"), mount).as_deref(), beyond, "{mount} past {most_kg}");
    }
}

#[test]
fn costs_are_exact_sums_of_the_price_list() {
    let extra = |written: &str| {
        let cost = stat(written, "cost");
        Exact::new(4 * cost.numerator() - cost.denominator(), 4 * cost.denominator())
    };
    for (gear, coins, buy) in [
        ("sword axe bow greaves bracer", 1, 10),
        ("spear shield open_helmet closed_helmet leather mail knight_armour", 1, 8),
        ("catapult ram", 2, 1),
    ] {
        gear.split(' ')
            .for_each(|item| assert_eq!(extra(&format!("{item}, {KNIGHT}")), Exact::new(coins, buy), "{item}"));
    }
    for (mount, coins, buy) in [("horse", 1, 3), ("camel", 1, 2), ("elephant", 2, 1), ("cart", 3 + 2, 3)] {
        assert_eq!(extra(&format!(", mount = '{mount}'")), Exact::new(coins, buy), "{mount}");
    }
    assert_eq!(stat("bow, mount = 'elephant', crew = 5", "cost"), number("3.75"));
    assert_eq!(stat("catapult, crew = 4", "cost"), number("3"));
    assert_eq!(stat("sword, cost = 7", "cost"), number("7"));
}

#[test]
fn the_rest_of_the_price_list_is_there() {
    let scenario = scene(&["sword"], &["a"], &["a"], &[]);
    for (name, coins) in [
        ("prisoner_price", "0.25"),
        ("cart_price", "1"),
        ("house_price", "1"),
        ("ship_price", "4"),
        ("castle_price", "5"),
    ] {
        let constant = scenario.constants().iter().find(|constant| constant.name == name).unwrap();
        assert_eq!((constant.value, constant.origin), (number(coins), Origin::Rulebook));
    }
}

#[test]
fn an_illegal_figure_is_refused_with_its_rule() {
    for (figure, rule) in [
        ("sword shield mail leather closed_helmet", "the most for heavy foot is 24 kg"),
        ("knight_armour, stripes = 6", "only a knight may"),
        ("knight_armour, role = 'king'", "only a knight may"),
        ("sword, stripes = 3, knight = true", "4 to 6 stripes"),
        ("sword, stripes = 7, knight = true", "4 to 6 stripes"),
        ("leather, role = 'civilian'", "a civilian may have no armour"),
        ("shield, role = 'civilian'", "a civilian may have no armour"),
        ("halberd, role = 'civilian'", "light missile and thrusting"),
        ("plates", "plates on nothing"),
        ("sling, sniper = true", "an archer or a crossbowman"),
        ("bow, mount = 'elephant', crew = 6", "the most is 5"),
        ("sword, crew = 2", "the most is 1"),
        ("swrod", "did you mean `sword`?"),
    ] {
        assert!(refusal(figure).is_some_and(|error| error.contains(rule)), "{figure}: {:?}", refusal(figure));
    }
}

#[test]
fn legal_figures_are_accepted() {
    for figure in [
        "Knight_Armor, stripes = 6, knight = true",
        "mail plates closed_helmet shield, role = 'king'",
        "bow knife spear, role = 'civilian'",
        "leather plates",
        "crossbow halberd mail, stripes = 4, mount = 'barded_horse'",
    ] {
        assert_eq!(refusal(figure), None, "{figure}");
    }
    assert!(warnings(&scene(&["sword, mount = 'barded_horse'"], &["a"], &["a"], &[])).contains("professionals"));
}

#[test]
fn a_scenario_can_add_gear_and_none_of_it_is_the_rulebooks() {
    let added = ["constants.gear.flail={ like = 'club', weight_kg = 5, blow_pierces.mail = true }"];
    let scenario = scene(&["flail"], &["a"], &["a"], &added);
    assert_eq!(scenario.briefing().units["a"]["weight_kg"], Fact::Number(number("5")));
    let flail = scenario.constants().iter().filter(|constant| constant.name.starts_with("gear.flail."));
    assert_eq!(flail.map(|constant| constant.origin).collect::<Vec<_>>(), [Origin::House; 9]);
    assert_near(odds("flail", "mail", None, &added).strike["none"], 0.5);
    assert_eq!(compile(&scenario.resolved_toml(), &[]).play(1, 1), scenario.play(1, 1));
    let misspelt = try_compile(&text(&["sword"], &["a"], &["a"]), &["constants.gear.swrod.weight_kg=1"]).err().unwrap();
    assert!(misspelt.contains("did you mean `sword`?"), "{misspelt}");
}
