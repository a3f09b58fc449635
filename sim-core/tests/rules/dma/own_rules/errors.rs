//! A mistake in a formula is refused with its place, and so is a formula that some battle could not work out.

use super::{scene, text};
use crate::support::{total, try_compile, warnings};

#[track_caller]
fn assert_refused(changes: &[&str], phrases: &[&str]) {
    let error =
        try_compile(&text(&["man"], &["archer"]), changes).err().unwrap_or_else(|| panic!("{changes:?} is accepted"));
    assert!(phrases.iter().all(|phrase| error.contains(phrase)), "{error}");
}

fn blow(damage: &str) -> String {
    format!("mechanics.blow.damage={damage:?}")
}

#[test]
fn a_mistake_has_its_character_its_cause_and_its_fix() {
    for (formula, phrases) in [
        ("d6 + powr", &["unknown name `powr` at character 6", "did you mean `power`?"][..]),
        ("target.amour", &["did you mean `target.armour`?"]),
        ("zealotry", &["`mechanics.stats`"]),
        ("cost", &["a cost must not change how a unit fights"]),
        ("lost", &["only in `mechanics.morale`"]),
        ("damage + later", &["unknown name `later`"]),
        ("cuont(2, d6)", &["unknown function `cuont` at character 1", "did you mean `count`?"]),
        ("1 + count(d6)", &["too few arguments at character 5", "count(n, test)"]),
        ("count(2, d6 > 3", &["expected `,` or `)`, and found the end at character 16"]),
        ("(1 + 2", &["expected `)`"]),
        ("2 * * 3", &["expected a number, a die or a name, and found `*` at character 5"]),
        ("", &["found the end"]),
        ("1 < d6 < 4", &["at character 8", "joined by `and`"]),
        ("(power)d6", &["sum(attacks, d6)"]),
        ("0.1234567", &["6 decimal places"]),
        ("is(mounted)", &["without quotes at character 4"]),
        ("is('mounted)", &["a closing quote"]),
        ("is('monted')", &["did you mean `mounted`?"]),
        ("chance(50)", &["a chance of 50", "chance(0.25)"]),
        ("count(3, d6)", &["a roll that is compared with nothing at character 10"]),
        ("count(3, d6 >= 4+)", &["a roll of 4+ is written"]),
        ("enemy.armour", &["write `target.`"]),
        ("let(2, 1, 1)", &["`let` without a name"]),
    ] {
        assert_refused(&[&blow(formula)], phrases);
    }
    assert_refused(&["mechanics.blow={ damage = 'roll', roll = 'd6' }"], &["only those that are written above it"]);
    assert_refused(&["mechanics.blow={ damge = 'd6' }"], &["needs a step `damage`", "did you mean `damage`?"]);
    assert_refused(&["mechanics.morale={ rout = '1', wavers = '1' }"], &["did you mean `waver`?"]);
    assert_refused(
        &["mechanics.morale.rout=2d6"],
        &["compared with nothing at character 1 of `mechanics.morale.rout`"],
    );
    assert_refused(&["mechanics.morale={ waver = 'd2 = 1', rally = '1' }"], &["only a unit that routs tries it"]);
    assert_refused(
        &["mechanics.blow={ hits = 'power', damage = 'hits' }", "mechanics.shot.damage=hits"],
        &["not the step"],
    );
    assert_refused(&["mechanics.melee.damage=1"], &["did you mean `blow`?"]);
    assert_refused(&["mechanics.morale.rout=target.alive"], &["only a `blow` or a `shot` has a target"]);
}

#[test]
fn a_mistake_in_a_file_has_its_line_and_column() {
    let long =
        text(&["man"], &["man"]).replace("\"power - target.armour\"", "'''\npower\n  - target.armor - ünknown'''");
    let error = try_compile(&long, &[]).err().unwrap();
    assert!(error.contains("scene.toml:11:20: unknown name `ünknown`"), "{error}");
    assert!(error.contains("    11 |   - target.armor - ünknown'''\n       |                    ^"), "{error}");
}

#[test]
fn a_name_that_is_taken_is_refused_but_a_house_stat_can_be_borrowed() {
    for (name, why) in [
        ("health", "asks the battle"),
        ("speed", "a stat already"),
        ("cost", "a key of a unit type"),
        ("d6", "could not use it"),
    ] {
        assert_refused(&[&format!("mechanics.stats.{name}=1")], &[why]);
    }
    let changes =
        ["mechanics.stats.morale=12", "mechanics.stats.damage=0", "units.man.damage=-2", &blow("morale + damage")];
    assert_eq!(scene(&["man"], &["man"], &changes).odds("man", "man", None).unwrap().mean, Some(10.0));
}

#[test]
fn a_division_by_zero_names_the_units_and_the_situation() {
    assert_refused(&[&blow("power / target.armour")], &["division by zero at character 7", "when `man` attacks `man`"]);
    assert_refused(&[&blow("10 / (target.health - 7)")], &["with target.health = 7"]);
    assert_refused(&[&blow("10 / (distance - 9)")], &["`archer` attacks", "distance = 9"]);
    assert_refused(&[&blow("6 / (d6 - 3)")], &["division by zero"]);
    assert_refused(&["mechanics.morale.rout=alive / lost < 2"], &["for `man` with", "lost = 0"]);
    assert_refused(&["mechanics.morale.rout=1 / (army_lost - 0.25)"], &["army_lost = 0.25"]);
    assert_refused(&[&blow("1 / (hits - 3)"), "sides.red.groups.a.hits=3"], &["division by zero"]);
}

#[test]
fn a_division_that_no_battle_can_make_by_zero_is_accepted() {
    for changes in [
        &[&blow("if(target.armour > 0, power / target.armour, 9)")[..]][..],
        &[&blow("let(x, d6 - 3, if(x, 6 / x, 0))")],
        &[&blow("7 / (2 * d6 - 7) + 1 / (height + 1) + 1 / (2 - side - rear)")],
        &["mechanics.morale.rout=lost > 0 and alive / lost + army_lost + friends < 2", "units.man.models=30"],
    ] {
        try_compile(&text(&["man"], &["archer"]), changes).unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn what_is_beyond_a_limit_is_refused() {
    for (formula, phrase) in [
        ("count(1001, d6 > 3)".to_owned(), "1000 rolls"),
        ("count(target.health, d6 > 3)".to_owned(), "1000 rolls"),
        ("d1001".to_owned(), "1000 faces"),
        ("d1000 * 1000 + d1000".to_owned(), "100000 different results"),
        ("1000d1000".to_owned(), "more combinations"),
        ("999999999 * 999999999 * 999".to_owned(), "18 digits"),
        (format!("{}1{}", "(".repeat(31), ")".repeat(31)), "30 brackets"),
        ("1+".repeat(1000) + "1", "2000 characters"),
    ] {
        assert_refused(&[&blow(&formula)], &[phrase]);
    }
    assert_refused(
        &["mechanics.blow={ a = 'd100', b = 'd100', c = 'd100', damage = 'a + b + c' }"],
        &["100000 different results"],
    );
}

#[test]
fn the_longest_chain_of_any_operation_fits_half_the_stack_that_windows_gives() {
    let chains: [fn(usize) -> String; 7] = [
        |length| "1+".repeat(length) + "1",
        |length| "-".repeat(length) + "1",
        |length| "not ".repeat(length) + "1",
        |length| "1 and ".repeat(length) + "1",
        |length| format!("or({}1)", "0,".repeat(length)),
        |length| format!("max({}1)", "1,".repeat(length)),
        |length| format!("{}1{}{}", "sum(1,".repeat(30), "*1".repeat(length - 30), ")".repeat(30)),
    ];
    let try_all = move || {
        for chain in chains {
            assert_eq!(total(&scene(&["man"], &["man"], &[&blow(&chain(100))]), 1, "red_start"), 1);
            assert_refused(&[&blow(&chain(101))], &["100 operations in a chain"]);
        }
        assert_refused(&[&blow(&("-".repeat(1999) + "1"))], &["100 operations in a chain"]);
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(try_all).unwrap().join().unwrap();
}

#[test]
fn a_formula_that_has_lost_its_column_is_refused() {
    let refusal = |from, to| try_compile(&text(&["man"], &["man"]).replace(from, to), &["mechanics.shot.damage=1"]);
    let error = |from, to| refusal(from, to).map_or_else(|error| error, |scenario| warnings(&scenario));
    assert!(error("target.armour\"", "target.defence\"").contains("names `defence`, which no unit type has"));
    assert!(error(", range = 10", "").contains("no unit has a range"));
}

#[test]
fn what_nothing_uses_earns_a_warning() {
    assert_eq!(warnings(&scene(&["walker"], &["man"], &[])), "");
    for (change, phrase) in [
        ("mechanics.stats.zeal=1", "no formula names it"),
        ("mechanics.values.rain=1", "no formula names it"),
        ("mechanics.blow.spare=d6", "no step uses it"),
        ("mechanics.shot.damage=d6 + rear > 4", "never true of a shot"),
        ("units.man.attack=2", "a house rule that `mechanics.blow` replaces"),
        ("units.man.charge=2", "a house rule that `mechanics.blow` replaces"),
    ] {
        assert!(warnings(&scene(&["walker"], &["man"], &[change])).contains(phrase), "{change}");
    }
}
