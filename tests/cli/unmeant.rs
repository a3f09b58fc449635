//! What a user wrote takes effect, or is an error; and ordinary work is not refused.

use crate::support::{Desk, assert_says};

const GRID: &str = "rules = 'dma'
field = { width = 12, length = 10 }
units.pike = { attack = 5, defence = 7, speed = 1, tags = ['foot'] }
units.knight = { attack = 7, defence = 9, speed = 3, tags = ['mounted'] }
units.spare = { attack = 1, defence = 1, speed = 1 }
sides.blue.groups.k = { unit = 'knight', count = 2 }
sides.red.groups.p = { unit = 'pike', count = 4, KEYS }
";
const SKIRMISH: &str = "rules = 'skirmish'
field = { width = 3, length = 3 }
units.pike = { gear = ['spear'] }
units.knight = { gear = ['sword'] }
sides.blue.groups.k = { unit = 'knight', count = 2 }
sides.red.groups.p = { unit = 'pike', count = 2, KEYS }
";
const NAPOLEONIC: &str = "rules = 'napoleonic'
units.pike = { arm = 'infantry' }
units.knight = { arm = 'light_cavalry' }
sides.blue.groups.k = { unit = 'knight', count = 1 }
sides.red.groups.p = { unit = 'pike', count = 1, KEYS }
";

/// A desk with `s.toml`, in which red's group has these `keys`, and `more` lines follow.
fn desk(scenario: &str, keys: &str, more: &str) -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", scenario.replace("KEYS", keys) + more);
    desk
}

#[track_caller]
fn warnings(desk: &Desk, line: &str) -> String {
    desk.json(line)["warnings"].to_string()
}

#[test]
fn a_value_that_a_group_hides_is_refused_however_it_is_given() {
    let desk = desk(GRID, "attack = 5", "");
    desk.write("design.csv", "units.pike.attack\n1\n9\n");
    for line in [
        "run s.toml --set units.pike.attack=50",
        "replay s.toml --set units.pike.attack=50",
        "run s.toml --set 'uncertain.units.pike.attack=[1, 20]'",
        "compare s.toml --with units.pike.attack=50",
        "sweep s.toml --vary units.pike.attack=1..3",
        "sweep s.toml --vary units.pike.attack=1..9 --sample 3",
        "sweep s.toml --design design.csv",
        "solve s.toml --for units.pike.attack=1..9 --side red",
        "sensitivity s.toml --vary units.pike.attack=1..9",
    ] {
        desk.refuses(line, &["`units.pike.attack` has no effect", "`sides.red.groups.p.attack`"]);
    }
    let uncertain = self::desk(GRID, "attack = 5", "uncertain = { 'units.pike.attack' = [1, 20] }");
    uncertain.refuses("run s.toml", &["s.toml:8", "`sides.red.groups.p.attack`"]);
}

#[test]
fn every_kind_of_key_can_be_hidden_in_every_rule_set() {
    for (scenario, keys, change, rival) in [
        (GRID, "algorithm = 'hold'", "algorithm=flank", "algorithm"),
        (GRID, "tags = ['a']", "tags[0]=b", "tags"),
        (GRID, "attack_vs.mounted = 2", "attack_vs.mounted=3", "attack_vs"),
        (GRID, "attack_vs.mounted = 2", "attack_vs={mounted=3}", "attack_vs"),
        (GRID, "melee_attack = 2", "attack=3", "melee_attack"),
        (SKIRMISH, "algorithm = 'hold'", "algorithm=defend", "algorithm"),
        (NAPOLEONIC, "status = 'A'", "status=F", "status"),
        (NAPOLEONIC, "figures = 12", "figures=20", "figures"),
    ] {
        let line = format!("run s.toml --set 'units.pike.{change}'");
        desk(scenario, keys, "").refuses(&line, &[&format!("`sides.red.groups.p.{rival}`")]);
    }
    for (scenario, constant, key) in [
        (GRID, "concerted", "concerted"),
        (SKIRMISH, "concerted", "concerted"),
        (NAPOLEONIC, "army_breaks_at", "break_at"),
    ] {
        let desk = desk(scenario, "", &format!("sides.red.{key} = 1"));
        let line = format!("show s.toml --set constants.{constant}=1");
        assert_eq!(warnings(&desk, &line), "[]");
        desk.refuses(&format!("{line} --set sides.blue.{key}=1"), &[&format!("`sides.blue.{key}`, `sides.red.{key}`")]);
    }
}

#[test]
fn a_value_that_reaches_some_unit_is_accepted() {
    let second_group = "sides.red.groups.q = { unit = 'pike', count = 1 }";
    for (keys, more, line) in [
        ("attack = 5", second_group, "show s.toml --set units.pike.attack=50"),
        ("attack_vs.mounted = 2", "", "show s.toml --set units.pike.attack_vs.foot=3"),
        ("melee_attack = 2, range = 3", "", "show s.toml --set units.pike.attack=3"),
        ("attack = 5", "", "odds s.toml pike spare --set units.pike.attack=50 --set units.spare.hits=2"),
        (
            "attack = 5",
            "[[battles]]\n[[battles]]\nsides.red.groups.q = { unit = 'pike', count = 1 }",
            "show s.toml --set units.pike.attack=50",
        ),
    ] {
        assert_eq!(warnings(&desk(GRID, keys, more), line), "[]", "{line}");
    }
    desk(GRID, "attack = 5", "").ok("matchups s.toml --budget 4 --runs 4 --set units.pike.attack=50");
}

#[test]
fn changing_a_type_that_nobody_fields_earns_a_warning() {
    let desk = desk(GRID, "", "");
    for line in [
        "run s.toml --runs 2 --set units.spare.attack=9",
        "run s.toml --runs 2 --set 'uncertain.units.spare.attack=[1, 9]'",
        "sweep s.toml --runs 2 --vary units.spare.attack=1,9",
        "sensitivity s.toml --runs 2 --trajectories 2 --vary units.spare.attack=1..9",
    ] {
        assert_says(&warnings(&desk, line), &["no group has `spare`"]);
    }
}

#[test]
fn an_army_replaces_what_is_written_only_from_the_command_line() {
    let army = "army.red = { pike = 3 }\n";
    desk(GRID, "algorithm = 'hold'", army).refuses("run s.toml", &["s.toml:7", "`sides.red.groups.p`", "`army`"]);
    assert_eq!(desk(GRID, "", "").rows("run s.toml --runs 1 --set 'army.red={pike=3}'")[0]["red_start"], "3");

    let bought = &GRID.replace("sides.red.groups.p = { unit = 'pike', count = 4, KEYS }", "sides.red.break_at = 0.5");
    assert_eq!(desk(bought, "", army).rows("run s.toml --runs 1")[0]["red_start"], "3");
    for (more, path) in
        [("sides.red.strength = 2", "`sides.red.strength`"), ("expect.draw_rate = [0, 1]", "`expect.draw_rate`")]
    {
        desk(bought, "", &format!("{army}{more}")).refuses("run s.toml", &[path, "`army`"]);
    }
}

#[test]
fn a_condition_that_can_never_hold_earns_a_warning() {
    let plan = |when: &str| format!("algorithm = 'hold', plan = [{{ when = '{when}', do = 'advance' }}]");
    let holds = "--set sides.blue.groups.k.algorithm=hold";
    let answers = |when: &str| format!("{holds} --set 'sides.blue.groups.k.plan=[{{when=\"{when}\",do=\"advance\"}}]'");
    for scenario in [GRID, SKIRMISH, NAPOLEONIC] {
        for (when, flags, is_dead) in [
            ("step 21", "--set max_steps=20", true),
            ("step 20", "--set max_steps=20", false),
            ("lost 100%", "", true),
            ("blue.k is engaged", "--set sides.blue.groups.k.count=0", true),
            ("blue.k advances", holds, true),
            ("blue.k advances", &answers("red.p advances"), true),
            ("blue.k advances", &answers("step 2"), false),
            ("enemy within 0.5", "", scenario == GRID),
        ] {
            let said = warnings(&desk(scenario, &plan(when), ""), &format!("show s.toml {flags}"));
            assert_eq!(said.contains("group `p` never obeys `advance`"), is_dead, "{when} {flags}: {said}");
        }
    }
}

#[test]
fn a_key_that_cannot_apply_is_refused() {
    let generals = "units.g = { arm = 'general' }\nsides.red.groups.a = { unit = 'g', count = 1 }\nsides.red.groups.b";
    for (scenario, keys, more, phrase) in [
        (GRID, "", "sides.red.supply = 5", "does not march"),
        (GRID, "", "roster_sheet = 'a'", "has no `roster`"),
        (GRID, "prey = 'knight'", "", "does not hunt"),
        (GRID, "reserve = true, front = 2", "", "`sides.red.groups.p.front` has no effect"),
        (GRID, "algorithm = 'siege_tower'", "", "outside an assault"),
        (GRID, "attack = 0, range = 4", "", "never shoots"),
        (GRID, "", "melee = 'skirmish'", "has no weapon"),
        (SKIRMISH, "", "attacker = 'blue'", "no `raid` or `siege`"),
        (SKIRMISH, "", "units.twice = { gear = ['shield', 'shield'] }", "more than one helmet or shield"),
        (
            SKIRMISH,
            "",
            "units.l = { role = 'king' }\nsides.red.groups.l = { unit = 'l', count = 2 }",
            "more than one king",
        ),
        (NAPOLEONIC, "", "field.legend = { w = 'wood' }", "has no `map`"),
        (NAPOLEONIC, "chain_figures = 3", "", "has no chains"),
        (NAPOLEONIC, "", "sides.red.holds_until = 301", "after the last turn"),
        (NAPOLEONIC, "", "constants.fire.musket.zone_1_cm = 50", "ends before the one inside it"),
        (NAPOLEONIC, "", "constants.company_most_figures = 1", "the fewest is 2"),
        (NAPOLEONIC, "", &format!("{generals} = {{ unit = 'g', count = 1 }}"), "`b` commands nobody"),
        (
            NAPOLEONIC,
            "",
            "sides.blue.groups.l = { unit = 'knight', count = 1, aims_at_generals = true }",
            "only infantry",
        ),
    ] {
        desk(scenario, keys, more).refuses("run s.toml", &["s.toml:", phrase]);
    }
    let plain = desk(GRID, "", "");
    plain.refuses("run s.toml --set sides.red.groups.p.prey=knight", &["does not hunt"]);
    plain.refuses("run s.toml --set units.pike.prey=knight", &["none of its groups hunts"]);
    plain.refuses("sweep s.toml --vary sides.red.supply=1..3", &["does not march"]);
    plain.refuses("matchups s.toml --budget 4 --set field.legend.m=1", &["has no `map`"]);
    assert_says(&warnings(&desk(NAPOLEONIC, "", ""), "show s.toml --set units.knight.ranks=2"), &["only infantry"]);
}

#[test]
fn a_key_may_be_idle_where_another_battle_uses_it() {
    let idle = desk(GRID, "prey = 'knight'", "");
    assert_eq!(idle.rows("sweep s.toml --runs 1 --vary sides.red.groups.p.algorithm=hold,hunt").len(), 2);
    idle.refuses("sweep s.toml --vary sides.red.groups.p.algorithm=hold,flank", &["does not hunt"]);

    let hunting = desk(GRID, "algorithm = 'hunt', prey = 'knight'", "");
    assert_says(&warnings(&hunting, "show s.toml --set sides.red.groups.p.algorithm=hold"), &["does not hunt"]);
    hunting.ok("tactics s.toml --side red --runs 4");

    let drawn = desk(GRID, "algorithm = 'siege_tower'", "uncertain = { 'field.assault' = [0, 1] }");
    assert_eq!(warnings(&drawn, "show s.toml"), "[]");
    desk(GRID, "", "")
        .ok("run s.toml --runs 1 --set units.spare.algorithm=siege_tower --set 'army.red={spare=1,pike=1}'");
}

#[test]
fn a_campaign_refuses_only_what_no_battle_uses() {
    let march = "sides.red.march = [{ terrain = 'desert', days = 1 }]";
    let campaign = |top: &str, first: &str, second: &str| {
        desk(GRID, "", &format!("{top}\n[[battles]]\n{first}\n[[battles]]\n{second}"))
    };
    assert_eq!(warnings(&campaign("sides.red.supply = 9", "", march), "show s.toml"), "[]");
    campaign("sides.red.supply = 9", "", "").refuses("campaign s.toml", &["does not march"]);
    campaign("", "sides.red.supply = 9", march).refuses("campaign s.toml", &["does not march"]);

    let own = "sides.red.groups.p.attack = 1";
    campaign("", own, "").ok("campaign s.toml --runs 1 --vary units.pike.attack=1,9");
    campaign("", own, own).refuses("campaign s.toml --vary units.pike.attack=1,9", &["`sides.red.groups.p.attack`"]);
    let own = "field.terrain = 'desert'";
    campaign("", own, "").ok("campaign s.toml --runs 1 --set field.terrain=swamp");
    campaign("", own, own)
        .refuses("campaign s.toml --set field.terrain=swamp", &["the battle's own value at s.toml:10"]);
}

#[test]
fn an_analysis_tries_a_variant_that_a_user_would_be_refused() {
    // A quarter more would take the first zone of the musket beyond the second.
    let zones = "max_steps = 2\nconstants.fire.musket = { zone_1_cm = 10, zone_2_cm = 10 }";
    let desk = desk(NAPOLEONIC, "", zones);
    desk.refuses("show s.toml --set constants.fire.musket.zone_1_cm=12.5", &["ends before"]);
    desk.ok("sensitivity s.toml --house-rules --runs 2 --trajectories 2");

    let stats = self::desk(GRID, "attack = 5", "").json("sensitivity s.toml --runs 2")["stats"].to_string();
    assert_says(&stats, &["units.pike.attack"]);
}
