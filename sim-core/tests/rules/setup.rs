//! What all rule sets offer for setting up a battle: text maps, groups in men, and late arrivals.

use sim_core::{Condition, Fate, Surface};

use crate::support::{assert_chance, battles, compile, figure, sides, total, try_compile, watch};

fn scene(rules: &str, field: &str, red: &[&str], blue: &[&str]) -> String {
    let unit = match rules {
        "dma" => "attack = 5, defence = 5, speed = 1",
        "skirmish" => "gear = ['sword']",
        _ => "arm = 'infantry'",
    };
    format!("rules = '{rules}'\nunits.man = {{ {unit} }}\n[field]\n{field}\n{}", sides(red, blue))
}

#[test]
fn a_map_is_drawn_with_north_at_the_top_and_gives_the_grid_its_size() {
    let field = "legend = { W = 9, w = -1, '-' = 2 }\nmap = '''\n  W . .\n  . w -\n'''\nrelief = [{ x = [2, 2], y = [1, 1], height = 3 }]";
    let text = scene("dma", field, &["man 0 0"], &["man 1 1"]);
    let heights =
        |changes: &[&str]| compile(&text, changes).ground().tiles.iter().map(|tile| tile.height).collect::<Vec<_>>();
    assert_eq!(heights(&[]), [0, -1, 2, 9, 0, 3]);
    assert_eq!(heights(&["field.width=6", "field.legend.w=0"]), [0, 0, 0, 0, 2, 2, 9, 9, 3, 0, 0, 0]);
    for (change, cause) in [
        ("field.map='..?'", "`?`, at row 1 and column 3"),
        ("field.map=\"..\\n.\"", "row 2 of the map has 1 characters, and the first has 2"),
        ("field.map=' '", "1 to 1000 rows"),
        ("field.legend.ab=1", "not one character"),
        ("field.width=2", "from 3 to 1000"),
    ] {
        assert!(try_compile(&text, &[change]).err().unwrap().contains(cause), "{change}");
    }
}

#[test]
fn on_a_table_a_map_is_stretched_over_the_field() {
    for rules in ["skirmish", "napoleonic"] {
        let text = scene(rules, "legend = { F = 'forest' }\nmap = '''\n.F\n..\n'''", &["man"], &["man"]);
        let ground = compile(&text, &[]).ground();
        for (index, tile) in ground.tiles.iter().enumerate() {
            let is_north_east = index % ground.width >= ground.width / 2 && index / ground.width >= ground.length / 2;
            assert_eq!(tile.surface == Surface::Forest, is_north_east, "{rules}, tile {index}");
        }
    }
}

#[test]
fn men_are_rounded_to_the_nearest_unit_and_never_to_none() {
    let start = |rules: &str, changes: &[&str]| {
        let field = if rules == "dma" { "width = 9\nlength = 9" } else { "" };
        let scenario = compile(&scene(rules, field, &["man"], &["man"]), changes);
        figure(&scenario, &scenario.play(0, 0), "red_start")
    };
    for rules in ["dma", "skirmish"] {
        let starts =
            [0, 1, 124, 125].map(|men| start(rules, &["scale.men=50", &format!("sides.red.groups.a.men={men}")]));
        assert_eq!(starts, [0, 1, 2, 3], "{rules}");
    }
    // 1,600 men are 40 figures: three battalions of 13, since 2.5 battalions of 16 round up.
    assert_eq!(start("napoleonic", &["sides.red.groups.a.men=1600"]), 39);
    assert!(
        try_compile(&scene("skirmish", "", &["man, count = 2, men = 2"], &["man"]), &[])
            .err()
            .unwrap()
            .contains("both a count and men")
    );
}

#[test]
fn a_group_arrives_at_its_step_from_any_edge_and_its_side_fights_on_until_then() {
    // Each rule set's field, and where the middles of its north, east, south and west edges are.
    for (rules, field, [width, length], inset) in [
        ("dma", "width = 9\nlength = 7", [8, 6], 0),
        ("skirmish", "width = 4\nlength = 6", [800, 1200], 0),
        ("napoleonic", "", [2400, 1800], 3),
    ] {
        let middles =
            [(width / 2, length - inset), (width - inset, length / 2), (width / 2, inset), (inset, length / 2)];
        for (edge, (x, y)) in ["north", "east", "south", "west"].into_iter().zip(middles) {
            let late = format!("man, arrives = 70, from = '{edge}'");
            let scenario = compile(&scene(rules, field, &[&late], &["man 2 4, algorithm = 'hold'"]), &[]);
            let battle = watch(&scenario, 0);
            assert_eq!(battle.track(0)[0], (70, x, y), "{rules} from the {edge}");
            assert!(!battle.attacks(0).is_empty() || !battle.attacks(1).is_empty(), "{rules} from the {edge}");
        }
    }
}

#[test]
fn on_the_grid_arrivals_keep_to_their_stretch_of_the_edge_and_queue_for_room() {
    let field = "length = 9\nlegend = { W = 9 }\nmap = 'W..W....'";
    let scenario = compile(
        &scene("dma", field, &["man, count = 5, from = 'south', at = [1, 0]"], &["man 1 8, algorithm = 'hold'"]),
        &[],
    );
    let battle = watch(&scenario, 0);
    assert_eq!([0, 1, 2].map(|id| battle.track(id)[0]), [(1, 1, 0), (1, 2, 0), (2, 1, 0)]);
}

#[test]
fn on_the_grid_a_unit_that_was_unfed_on_the_last_day_attacks_at_half() {
    let text = scene("dma", "width = 1\nlength = 2", &["man 0 0"], &["man 0 1"]);
    let common = ["constants.unsupplied_death=0", "sides.red.supply=2", "max_steps=1", "units.man.hits=9"];
    for (march, is_unfed) in
        [("'steppe', days = 1 }, { terrain = 'desert'", true), ("'desert', days = 1 }, { terrain = 'steppe'", false)]
    {
        let scenario =
            compile(&text, &[&common[..], &[&format!("sides.red.march=[{{ terrain = {march}, days = 1 }}]")]].concat());
        let has = |run, wanted| watch(&scenario, run).events.iter().any(|(_, event)| *event == wanted);
        let became = |unit, condition| sim_core::Event::Became { unit: sim_core::UnitId(unit), condition };
        assert_eq!(has(0, became(0, Condition::Weakened)), is_unfed);
        let hits = (0..4000).filter(|&run| has(run, became(1, Condition::Wounded))).count() as u64;
        assert_chance(hits, 4000, if is_unfed { 1.0 / 3.0 } else { 0.5 }, march);
        assert!(
            total(&scenario, 9, "red_lost") == 0
                && battles(&scenario).all(|battle| battle.departures(Fate::DiedOnMarch).is_empty())
        );
    }
}

#[test]
fn a_wrong_name_is_reported_beside_its_wrong_value() {
    let text = "rules = 'dma'\nfield = { width = 3, length = 3 }\nunits.u = { attack = 1, defence = 1, speed = 1 }
        sides.a.groups.g = { unit = 'u', count = 1 }\nsides.b.groups.g = { unit = 'u', count = 1 }\nexpect.win_rate.c = 5";
    let errors = sim_core::Draft::parse("test", text).unwrap().compile().err().unwrap().to_string();
    assert!(errors.contains("there is no side `c`") && errors.contains("cannot be 5"), "{errors}");
}
