//! `friction` and `history.course`, which every rule set shares.

use sim_core::{Draft, Exact, Scenario};

use crate::support::{SEED, assert_chance, compile, figure, sides, total};

const GRID: &str = "rules = 'dma'\nfield = { width = 20, length = 16 }";
const HOUSE_UNIT: &str = "units.u = { attack = 5, defence = 5, speed = 1, hits = 3, morale = 6 }";
const RUNS: u64 = 400;

/// Twelve against nine of one type, under each kind of rules.
fn unequal_armies() -> [String; 5] {
    let armies = sides(&["u, count = 12"], &["u, count = 9"]);
    [
        format!("{GRID}\n{HOUSE_UNIT}"),
        format!("{GRID}\nunits.u = {{ speed = 1, hits = 6 }}\nmechanics.blow.damage = 'd6 > 3'"),
        format!("{GRID}\nmelee = 'skirmish'\nunits.u = {{ defence = 1, speed = 1, hits = 3, gear = ['sword'] }}"),
        "rules = 'skirmish'\nunits.u.gear = ['sword']".to_owned(),
        "rules = 'napoleonic'\nfield = { width = 250, length = 120 }\nunits.u.arm = 'infantry'".to_owned(),
    ]
    .map(|head| format!("{head}\n{armies}"))
}

fn red_wins(scenario: &Scenario) -> u64 {
    (0..RUNS).filter(|&run| scenario.play(SEED, run).winner == Some(0)).count() as u64
}

#[test]
fn friction_gives_the_weaker_side_more_wins_under_any_rules_and_favours_neither() {
    for text in unequal_armies() {
        let [sure, doubtful] = ["friction=0", "friction=1.5"].map(|friction| red_wins(&compile(&text, &[friction])));
        // Three standard errors of the difference, at their widest.
        assert!(doubtful + 42 < sure && 2 * doubtful > RUNS, "{sure} and {doubtful} in {text}");
        let mirror = compile(&text, &["friction=1.5", "sides.blue.strength=1.333333"]);
        let decided = (0..RUNS).filter(|&run| mirror.play(SEED, run).winner.is_some()).count() as u64;
        assert_chance(red_wins(&mirror), decided, 0.5, &text);
    }
}

#[test]
fn only_a_scale_brings_friction_unasked() {
    for text in unequal_armies() {
        let men = format!("scale.men={}", compile(&text, &[]).scale().men);
        let [plain, scaled, calm] = [&[][..], &[&*men], &[&men, "friction=0"]].map(|changes| compile(&text, changes));
        assert_eq!([plain.friction(), scaled.friction()], [Exact::whole(0), Exact::new(1, 2)]);
        assert!((0..5).all(|run| plain.play(SEED, run) == calm.play(SEED, run)), "{text}");
        assert!((0..5).any(|run| plain.play(SEED, run) != scaled.play(SEED, run)), "{text}");
    }
}

#[test]
fn a_course_changes_no_battle_and_sees_its_last_step() {
    let course =
        "history={ winner = 'red', course = ['blue.a is engaged', 'blue.a lost 100%', 'blue.a is never engaged'] }";
    for text in unequal_armies() {
        let [plain, watched] = [&[][..], &[course]].map(|changes| compile(&text, changes));
        for run in 0..20 {
            let mut outcome = watched.play(SEED, run);
            let is_wiped_out = figure(&watched, &outcome, "blue_left") == 0;
            let facts = outcome.figures.split_off(plain.columns().len());
            assert_eq!((facts[0] + facts[2], facts[1]), (1, is_wiped_out.into()), "{text}");
            assert_eq!(outcome, plain.play(SEED, run));
        }
    }
}

/// Red's first group is at blows in step 1. Its second sets off in step 4, and its third never moves.
fn staggered(facts: &[&str]) -> String {
    let red = ["u 0 7", "u 10 4, wait = 3", "u 19 0, algorithm = 'hold'"];
    let blue = ["u 0 8, algorithm = 'hold'", "u 10 8, algorithm = 'hold'"];
    let units = "units.u = { attack = 5, defence = 5, speed = 1, hits = 1000 }";
    format!(
        "{GRID}\nmax_steps = 10\n{units}\nhistory = {{ winner = 'draw', course = {facts:?} }}\n{}",
        sides(&red, &blue)
    )
}

#[test]
fn facts_may_be_denied_and_put_in_order() {
    let facts = [
        ("red.a is engaged before red.b is engaged", true),
        ("red.b is engaged before red.a is engaged", false),
        ("red.a is engaged before blue.a is engaged", false),
        ("red.b advances before red.c advances", true),
        ("red.c advances before red.b advances", false),
        ("red.b enemy within 1 before step 9", true),
        ("red.b enemy within 1 before step 5", false),
        ("step 11", false),
        ("red.c Never advances", true),
        ("red.b is never engaged", false),
        ("blue.b routs", false),
    ];
    let scenario = compile(&staggered(&facts.map(|fact| fact.0)), &[]);
    for (number, (words, holds)) in (1..).zip(facts) {
        assert_eq!(total(&scenario, 3, &format!("course_{number}")), 3 * u64::from(holds), "{words}");
    }
}

#[test]
fn a_fact_that_no_battle_could_show_is_refused_with_its_line() {
    for (fact, advice) in [
        ("red.g9 routs", "there is no such group"),
        ("red.a routs before blue.g7 routs", "`blue.g7`"),
        ("red.a wins", "join two with `before`"),
        ("lost 10%", "write SIDE.GROUP"),
        ("red.a routs after blue.a routs", "join two with `before`"),
    ] {
        let problems = Draft::parse("past", &staggered(&[fact])).unwrap().compile().err().expect(fact).to_string();
        assert!(problems.contains(advice) && problems.contains("past:5"), "{problems}");
    }
}

#[test]
fn a_group_that_cannot_be_read_is_not_also_said_to_be_missing_from_the_course() {
    let text = staggered(&["red.a routs"]).replacen("count", "cuont", 1);
    let problems = Draft::parse("past", &text).unwrap().compile().err().unwrap().to_string();
    assert!(problems.contains("cuont") && !problems.contains("no such group"), "{problems}");
}

#[test]
fn a_group_that_falls_where_it_stands_never_routs() {
    let course = "history={ winner = 'red', course = ['blue.a lost 100%', 'blue.a never routs'] }";
    let scenario = compile(&unequal_armies()[1], &[course, "sides.red.strength=3"]);
    assert_eq!(["course_1", "course_2"].map(|fact| total(&scenario, 10, fact)), [10, 10]);
}
