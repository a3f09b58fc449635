//! The figures of each command's sentences, worked out again from its rows.

use serde_json::Value;

use crate::support::{Desk, Row, all_said, assert_says, number, parse_csv};

const MIRRORS: [&str; 3] = ["mirror-dma", "mirror-skirmish", "mirror-napoleonic"];
const Z: f64 = 1.959_964;

/// What a command said, its JSON and its rows.
fn ask(desk: &Desk, line: &str) -> (String, Value, Vec<Row>) {
    let result = desk.json(&format!("{line} --out rows.csv --force"));
    (all_said(&result), result, parse_csv(&desk.read("rows.csv")))
}

fn those(rows: &[Row], column: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Row> {
    rows.iter().filter(|row| is_wanted(&row[column])).cloned().collect()
}

fn mean(rows: &[Row], measure: impl Fn(&Row) -> f64) -> f64 {
    assert!(!rows.is_empty());
    rows.iter().map(measure).sum::<f64>() / rows.len() as f64
}

fn rate(rows: &[Row], winner: &str) -> f64 {
    mean(rows, |row| f64::from(row["winner"] == winner))
}

fn score(rows: &[Row], side: &str) -> f64 {
    rate(rows, side) + rate(rows, "draw") / 2.0
}

fn wilson(rate: f64, battles: usize) -> [f64; 2] {
    let pull = Z * Z / battles as f64;
    let margin = (pull * rate * (1.0 - rate) + pull * pull / 4.0).sqrt();
    [-margin, margin].map(|margin| (rate + pull / 2.0 + margin) / (1.0 + pull))
}

/// The side whose share of the decided battles is clearly over one half.
fn leader(rows: &[Row]) -> Option<&'static str> {
    let decided = those(rows, "winner", |winner| winner != "draw");
    ["red", "blue"].into_iter().find(|side| wilson(rate(&decided, side), decided.len())[0] > 0.5)
}

/// Each number of `text`. A percentage becomes a share.
fn figures(text: &str) -> Vec<f64> {
    let words = text.split([' ', '(', ')']).map(|word| word.trim_end_matches([',', '.', ':']).replace(',', ""));
    let read = |word: String| match word.strip_suffix('%') {
        Some(percent) => percent.parse().ok().map(|percent: f64| percent / 100.0),
        None => word.parse().ok(),
    };
    words.filter_map(read).collect()
}

/// `text` must begin with the `expected` figures, to within its rounding of a share.
#[track_caller]
fn assert_figures(text: &str, expected: &[f64]) {
    let found = figures(text);
    let is_same = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.000_51);
    assert!(is_same && found.len() >= expected.len(), "{text}\nhas {found:?}, and the rows give {expected:?}");
}

#[test]
fn a_run_tells_its_rows() {
    let desk = Desk::new();
    for name in MIRRORS {
        for (seed, strength) in [0.6, 0.8, 1.0, 1.0, 1.2, 1.5].into_iter().enumerate() {
            let line = format!("run {name} --runs 40 --seed {seed} --set sides.red.strength={strength}");
            let (said, _, rows) = ask(&desk, &line);
            let Some(side) = leader(&rows) else {
                assert_says(&said, &["Neither side"]);
                assert_figures(&said, &[40.0, rate(&rows, "red"), rate(&rows, "blue")]);
                continue;
            };
            let [low, high] = wilson(rate(&rows, side), 40);
            assert_says(&said, &[&format!("{side} won")]);
            assert_figures(&said, &[40.0, rate(&rows, side), low, high]);
        }
    }
}

#[test]
fn a_real_battle_tells_its_rows_in_men() {
    let desk = Desk::new();
    for (name, seed) in ["courtrai", "thirty", "maida"].into_iter().flat_map(|name| [(name, 0), (name, 1)]) {
        let (said, result, rows) = ask(&desk, &format!("run {name} --runs 61 --seed {seed}"));
        let record = &result["record"];
        let same = rate(&rows, record["winner"].as_str().unwrap());
        let [low, high] = wilson(same, 61);
        assert_figures(&said, &[same, 61.0, low, high]);
        let medians: Vec<_> = said.split("typically").skip(1).collect();
        assert_eq!(medians.len(), 2, "{said}");
        for (told, figure) in medians.into_iter().zip(record["figures"].as_array().unwrap()) {
            let mut losses = Vec::from_iter(rows.iter().map(|row| number(row, figure["column"].as_str().unwrap())));
            losses.sort_by(f64::total_cmp);
            assert_figures(told, &[losses[30] * record["men_per_unit"].as_f64().unwrap()]);
        }
        for (index, fact) in record["course"].as_object().unwrap().keys().enumerate() {
            let share = mean(&rows, |row| number(row, &format!("course_{}", index + 1)));
            let told = said.split_once(&format!("\"{fact}\"")).map(|(_, rest)| figures(rest)[0]);
            assert!(told.map_or(share >= 0.05, |told| (told - share).abs() < 0.001), "{fact}: {share} in {said}");
        }
    }
}

#[test]
fn a_comparison_a_sweep_and_a_solution_tell_their_rows() {
    let desk = Desk::new();
    for name in MIRRORS {
        let (said, _, rows) = ask(&desk, &format!("compare {name} --with sides.red.strength=1.3 --runs 40"));
        let [before, after] =
            ["original", "changed"].map(|it| rate(&those(&rows, "trial", |trial| trial == it), "red"));
        assert_figures(&said, &[before, after, 100.0 * (after - before)]);

        let (said, _, rows) = ask(&desk, &format!("sweep {name} --vary sides.red.strength=0.7,1,1.5 --runs 40"));
        let points = ["0", "1", "2"].map(|point| those(&rows, "point", |own| own == point));
        let led = |side| points.iter().filter(|rows| leader(rows) == Some(side)).count() as f64;
        let (_, range) = said.split_once("red won from").unwrap();
        assert_figures(
            range,
            &[rate(&points[0], "red"), 0.7, rate(&points[2], "red"), 1.5, 3.0, led("red"), led("blue")],
        );

        let line = format!("solve {name} --for sides.red.strength=0.5..2 --side blue --runs 10");
        let (said, _, rows) = ask(&desk, &line);
        let fresh = those(&rows, "dice", |dice| dice == "confirmation");
        assert_figures(said.split_once("blue scored").unwrap().1, &[score(&fresh, "blue")]);
        assert_says(&said, &[fresh[0]["trial"].split_once('=').unwrap().1]);
    }
}

#[test]
fn a_campaign_tells_its_rows() {
    let desk = Desk::new();
    for (name, set) in [
        ("crusade", ""),
        ("border-war", "--set sides.red.strength=2"),
        ("spring-campaign", "--set sides.red.strength=2"),
    ] {
        let (said, result, rows) = ask(&desk, &format!("campaign {name} --runs 30 {set}"));
        let ends = those(&rows, "battle", |battle| battle == rows[rows.len() - 1]["battle"]);
        let sides = Vec::from_iter(result["ahead"].as_object().unwrap().keys().map(|side| format!("{side}_won")));
        let ahead = mean(&ends, |row| f64::from(number(row, &sides[0]) > number(row, &sides[1])));
        let [low, high] = wilson(ahead, 30);
        assert_figures(&said, &[ahead, 30.0, low, high]);
    }
}

#[test]
fn an_effect_is_that_of_the_fresh_battles_and_in_men_where_there_is_a_scale() {
    let desk = Desk::new();
    let fresh = |rows: &[Row]| {
        let fresh = those(rows, "dice", |dice| dice == "confirmation");
        [true, false].map(|is_before| those(&fresh, "trial", |trial| (trial == "as it is") == is_before))
    };
    let (said, _, rows) = ask(&desk, "sensitivity duel.toml --runs 200");
    let [before, after] = fresh(&rows).map(|rows| score(&rows, "red"));
    assert_figures(&said, &[before, after, 100.0 * (after - before)]);

    let (said, _, rows) = ask(&desk, "sensitivity duel.toml --runs 200 --on red_lost --set scale.men=200");
    let [before, after] = fresh(&rows).map(|rows| mean(&rows, |row| number(row, "red_lost")));
    assert_says(&said, &["the losses of red (in men)"]);
    assert_figures(&said, &[200.0 * (after - before)]);
}

#[test]
fn the_best_unit_type_has_the_score_of_its_battles_against_the_others() {
    let desk = Desk::new();
    let too_few = all_said(&desk.json("matchups regiments --budget 100 --runs 10"));
    assert!(
        too_few.contains("no unit type clearly beats another") && !too_few.contains("Nobody would buy"),
        "{too_few}"
    );

    let (said, _, rows) = ask(&desk, "matchups regiments --budget 100 --runs 20");
    let (best, rest) = said.split_once(", and ").unwrap().1.split_once(" did best").unwrap();
    let scores = Vec::from_iter(rows.iter().filter_map(|row| {
        let (first, second) = row["trial"].split_once(" against ").unwrap();
        let [is_first, is_second] = [first, second].map(|army| army.split_once(' ').unwrap().1 == best);
        let own = if is_first { "league" } else { "clans" };
        (is_first != is_second).then(|| score(std::slice::from_ref(row), own))
    }));
    assert_figures(rest, &[scores.iter().sum::<f64>() / scores.len() as f64]);
}

#[test]
fn a_price_and_a_balance_tell_their_tables() {
    let desk = Desk::new();
    let said = all_said(&desk.json("price regiments --budget 200 --runs 50 --summary prices.csv"));
    let (unit, rest) = said.split_once("unit type is ").unwrap().1.split_once([',', ':']).unwrap();
    let [row] = &those(&parse_csv(&desk.read("prices.csv")), "unit", |own| own == unit)[..] else { panic!("{said}") };
    let told = figures(rest.split_once("it costs").unwrap().1);
    assert!(told[0] == number(row, "cost") && (told[1] - number(row, "fair_cost")).abs() < 0.0051, "{said}");

    // So few runs leave the game in doubt, and the verdict then tells of each pair that stands in the way.
    let found: Value = serde_json::from_str(&desk.run("balance regiments --budget 200 --runs 5 --json").out).unwrap();
    let (said, pairs) = (all_said(&found), found["obstacles"].as_array().unwrap());
    let pairs = Vec::from_iter(pairs.iter().filter(|obstacle| obstacle["kind"] != "unit"));
    assert!(!pairs.is_empty() && said.matches(") against ").count() == pairs.len(), "{said}");
    for (clause, pair) in said.split(" scores ").skip(1).zip(pairs) {
        let [faction, opponent] = ["faction", "opponent"].map(|key| pair[key].as_str().unwrap());
        let after = &found["after"]["factions"][faction][opponent];
        assert_figures(clause, &["score", "low", "high"].map(|key| after[key].as_f64().unwrap()));
        assert_says(clause, &[&format!(") against {opponent}")]);
    }
}

#[test]
fn a_fit_that_misses_the_record_tells_its_rows() {
    let (said, _, rows) = ask(&Desk::new(), "fit agincourt --runs 101");
    let mut losses = Vec::from_iter(rows.iter().map(|row| number(row, "french_lost")));
    losses.sort_by(f64::total_cmp);
    assert_figures(said.split_once("typically").unwrap().1, &[50.0 * losses[50]]);
    // The record is 112 to 600 English and 6,700 to 8,200 French, and near is within a tenth.
    let is_near = |row: &Row| {
        let is_within =
            |column, least: f64, most: f64| (0.9 * least..=1.1 * most).contains(&(50.0 * number(row, column)));
        let mut facts = row.iter().filter(|(column, _)| column.starts_with("course_"));
        row["winner"] == "english"
            && facts.all(|(_, held)| held == "1")
            && is_within("english_lost", 112.0, 600.0)
            && is_within("french_lost", 6700.0, 8200.0)
    };
    let (before, _) = said.split_once(" of battles came near").unwrap();
    assert_figures(before.rsplit([' ', '\n']).next().unwrap(), &[mean(&rows, |row| f64::from(is_near(row)))]);
}

#[test]
fn better_orders_and_the_best_answer_tell_their_last_battles() {
    let desk = Desk::new();
    let (said, result, rows) = ask(&desk, "tactics square --side infantry --runs 40");
    let (best, last) = (&result["best"], |rows: Vec<Row>| score(&rows[rows.len() - 40..], "infantry"));
    let changes = Vec::from_iter(best["changes"].as_array().unwrap().iter().map(|change| change.as_str().unwrap()));
    let label = |orders| format!("{orders}; cavalry at {}", best["enemy_strength"].as_f64().unwrap());
    let labels = ["as written", &changes.join("; ")].map(label);
    assert_figures(&said, &labels.map(|label| last(those(&rows, "trial", |trial| trial == label))));

    let (said, _, rows) = ask(&desk, "armies mirror-dma --budget 700 --units spearman,knight --against blue --runs 20");
    let (army, rest) = said.split_once(" is ").unwrap().1.split_once(", which scored").unwrap();
    let fresh = those(&rows, "dice", |dice| dice == "confirmation");
    // Its later battles are for the statuses of its unit types.
    let own = those(&fresh, "trial", |trial| trial == format!("{army} against blue"));
    assert_figures(rest, &[score(&own[..20], "red")]);
}
