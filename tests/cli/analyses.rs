//! `--precision`, `compare`, `solve`, `sensitivity`, and sweeps that are not grids.

use serde_json::Value;

use crate::support::{DUEL, Desk, assert_says, number, parse_csv};

fn float(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn every_analysis_gives_the_same_bytes_at_any_thread_count_in_every_rule_set() {
    let desk = Desk::new();
    for (scenario, path, units) in [
        ("mirror-dma", "units.knight.hits", "knight,spearman --budget 100"),
        ("mirror-skirmish", "units.rider.stripes", "rider,archer --budget 4"),
    ] {
        for line in [
            format!("run {scenario} --precision 0.09"),
            format!("sweep {scenario} --vary {path}=1..3 --sample 2 --runs 5"),
            format!("compare {scenario} --with {path}=1 --runs 20"),
            format!("solve {scenario} --for sides.red.break_at=0.1..1 --side red --score 0.3 --runs 8"),
            format!("matchups {scenario} --units {units} --runs 40"),
            format!("price {scenario} --units {units} --runs 40 --whole"),
            format!("armies {scenario} --units {units} --runs 10"),
            format!("sensitivity {scenario} --runs 5"),
            format!("sensitivity {scenario} --vary {path}=1..3 --runs 5 --trajectories 2"),
        ] {
            let [one, seven] = [1, 7].map(|threads| {
                [
                    desk.ok(&format!("{line} --threads {threads} --json --out r.csv --summary s.csv")),
                    desk.read("r.csv"),
                    desk.read("s.csv"),
                ]
            });
            assert!(one == seven && !parse_csv(&one[1]).is_empty() && !parse_csv(&one[2]).is_empty(), "{line}");
        }
    }
}

#[test]
fn a_precision_stops_when_it_is_met_or_says_that_the_cap_came_first() {
    let desk = Desk::new();
    let result = desk.json("run duel.toml --precision 0.01 --out r.csv");
    // 1.96² × p(1 - p) / 0.01² is 8,992 at p = 67/107.
    assert!((8600.0..9400.0).contains(&float(&result["runs"])), "{}", result["runs"]);
    assert_eq!(desk.read("r.csv"), desk.ok(&format!("run duel.toml --runs {} --out -", result["runs"])));
    let capped = desk.json("run duel.toml --precision 0.01 --runs 500");
    assert_eq!(capped["runs"], 500);
    assert_says(capped["warnings"][0].as_str().unwrap(), &["cap of 500"]);
    let points = &desk.json("sweep duel.toml --precision 0.02 --vary units.knight.hits=1,50")["points"];
    assert!(float(&points[1]["runs"]) * 5.0 < float(&points[0]["runs"]));
    desk.refuses("run duel.toml --precision 0", &["--precision 0"]);
}

#[test]
fn compare_takes_its_differences_battle_by_battle() {
    let desk = Desk::new();
    let result = desk.json("compare duel.toml --with units.peasant.attack=5 --runs 2000");
    let wins = |flags: &str| float(&desk.json(&format!("run duel.toml --runs 2000 {flags}"))["wins"]["red"]["rate"]);
    let difference = &result["difference"]["red"];
    assert!((float(&difference["estimate"]) - (wins("--set units.peasant.attack=5") - wins(""))).abs() < 1e-12);
    assert!((float(&result["lost_difference"]["blue"]["estimate"]) - float(&difference["estimate"])).abs() < 1e-12);
    // Two independent samples would give a width of 2 × 1.96 × √(2 × 0.24 / 2000) = 0.061.
    assert!(float(&difference["high"]) - float(&difference["low"]) < 0.055);
}

#[test]
fn compare_matches_sides_by_name_and_says_when_nothing_changed() {
    let desk = Desk::new();
    desk.write(
        "swapped.toml",
        DUEL.replace("sides.red", "sides.x").replace("sides.blue", "sides.red").replace("sides.x", "sides.blue"),
    );
    let estimate = float(&desk.json("compare duel.toml swapped.toml --runs 5000")["difference"]["red"]["estimate"]);
    assert!((estimate - (40.0 - 67.0) / 107.0).abs() < 0.06, "{estimate}");
    let same = desk.json("compare duel.toml --with units.knight.cost=9");
    assert!(float(&same["difference"]["red"]["low"]) < 0.0 && float(&same["difference"]["red"]["high"]) > 0.0);
    assert_says(same["warnings"][0].as_str().unwrap(), &["no difference"]);
}

#[test]
fn solve_exits_1_with_the_nearest_when_the_range_holds_no_answer() {
    let desk = Desk::new();
    let said = desk.run("solve duel.toml --for units.knight.hits=1..9 --side red --json");
    let result: Value = serde_json::from_str(&said.out).unwrap();
    assert_eq!((said.code, &result["value"], &result["solved"]), (Some(1), &1.into(), &false.into()));
    desk.refuses("solve duel.toml --for units.knight.hits=0..9 --side red", &["from 1 to 10000"]);
    desk.refuses("solve duel.toml --for units.knight.hits=1..9 --side rad --out r.csv", &["did you mean `red`?"]);
    assert!(!desk.path("r.csv.partial").exists());
}

#[test]
fn every_analysis_ends_when_one_side_wins_every_battle() {
    let desk = Desk::new();
    for (line, code) in [
        ("run duel.toml --precision 0.01", 0),
        ("compare duel.toml --with units.knight.hits=2 --precision 0.01", 0),
        ("solve duel.toml --for units.knight.hits=1..9 --side red", 1),
        ("matchups duel.toml --budget 5", 0),
        ("price duel.toml --budget 5 --runs 100", 0),
        ("armies duel.toml --budget 5 --runs 100", 0),
        ("sensitivity duel.toml", 0),
        ("sensitivity duel.toml --house-rules --vary units.knight.hits=1..9", 0),
    ] {
        let [text, json] =
            ["", "--json"].map(|format| desk.run(&format!("{line} --set units.peasant.attack=0 {format}")));
        assert!(text.code == Some(code) && !text.out.contains("NaN"), "{line}: {text:?}");
        assert_intervals_have_width(&serde_json::from_str(&json.out).unwrap());
    }
}

fn assert_intervals_have_width(value: &Value) {
    if let (Some(low), Some(high)) = (value["low"].as_f64(), value["high"].as_f64()) {
        assert!(low < high, "{value}");
    }
    let inner =
        value.as_object().into_iter().flat_map(|object| object.values()).chain(value.as_array().into_iter().flatten());
    inner.for_each(assert_intervals_have_width);
}

#[test]
fn one_more_point_is_worth_what_the_formula_says() {
    let result = Desk::new().json("sensitivity duel.toml --set field.terrain=steppe --runs 40000");
    let worth = |path: &str| {
        float(&result["stats"].as_array().unwrap().iter().find(|stat| stat["path"] == path).unwrap()["estimate"])
    };
    let red_wins = |p: f64, q: f64| p * (1.0 - q / 2.0) / (1.0 - (1.0 - p) * (1.0 - q));
    assert!((worth("units.peasant.attack") - (red_wins(0.8, 5.0 / 15.0) - 0.8)).abs() < 0.01);
    assert_eq!(worth("units.knight.speed"), 0.0);
}

#[test]
fn morris_ranks_what_matters_first_and_says_whether_the_winner_depends_on_it() {
    let desk = Desk::new();
    let result = desk.json("sensitivity duel.toml --vary units.knight.cost=1..9 --vary units.peasant.hits=1..7 --vary units.knight.attack=7..10");
    let paths: Vec<_> =
        result["ranking"].as_array().unwrap().iter().map(|factor| factor["path"].as_str().unwrap()).collect();
    assert_eq!(
        (paths, &result["winner_depends"]),
        (vec!["units.peasant.hits", "units.knight.attack", "units.knight.cost"], &true.into())
    );
    let house = desk.json("sensitivity duel.toml --house-rules --set units.knight.hits=9");
    let paths = house["ranking"].as_array().unwrap().iter().map(|factor| factor["path"].as_str().unwrap());
    let mut constants: Vec<_> = paths.filter(|path| path.starts_with("constants.")).collect();
    constants.sort_unstable();
    assert_eq!(
        (constants, &house["winner_depends"]),
        (vec!["constants.attack_weight", "constants.defence_weight"], &false.into())
    );
}

#[test]
fn a_latin_hypercube_tries_each_part_of_each_range_once() {
    let rows = Desk::new().rows("sweep duel.toml --runs 1 --sample 10 --vary units.knight.hits=1..20 --vary constants.unsupplied_death=0..1 --vary field.terrain=steppe,swamp");
    let parts = |part_of: &dyn Fn(&crate::support::Row) -> f64| {
        let mut parts: Vec<_> = rows.iter().map(|row| part_of(row) as u32).collect();
        parts.sort_unstable();
        parts
    };
    assert_eq!(parts(&|row| (number(row, "units.knight.hits") - 1.0) / 2.0), Vec::from_iter(0..10));
    assert_eq!(parts(&|row| number(row, "constants.unsupplied_death") * 10.0), Vec::from_iter(0..10));
    assert_eq!(rows.iter().filter(|row| row["field.terrain"] == "swamp").count(), 5);
}

#[test]
fn a_design_gives_its_points_and_names_a_bad_cell() {
    let desk = Desk::new();
    let expected =
        desk.ok("sweep duel.toml --runs 9 --vary units.knight.cost=0.5,2 --vary field.terrain=steppe --out -");
    for design in [
        "units.knight.cost,field.terrain\n0.5,steppe\n2,steppe\n",
        "My design\r\n\r\npoint;units.knight.cost;field.terrain\r\n1;0,5; steppe\r\n;;\r\n2;2;steppe",
    ] {
        desk.write("design.csv", design);
        assert_eq!(desk.ok("sweep duel.toml --runs 9 --design design.csv --out -"), expected);
    }
    desk.write("design.csv", "units.knight.hits,max_steps\n1,5\n0,5\n");
    desk.refuses("sweep duel.toml --design design.csv", &["design.csv:3, cell A3", "from 1 to 10000"]);
}
