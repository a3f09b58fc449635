//! Every figure of a battle's story, against its events and its row.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Desk, Row, assert_says, number};

/// One loss, as a plain reading of the events gives it.
struct Loss {
    step: u64,
    unit: usize,
    count: u64,
    /// The unit whose hit it was, and whether that was a shot.
    by: Option<(usize, bool)>,
    fate: String,
    is_after_break: bool,
    is_stuck: bool,
    is_from_flank: bool,
}

#[derive(Clone, Default)]
struct Unit {
    side: usize,
    unit_type: String,
    troops: String,
    strength: u64,
    lost: u64,
    is_running: bool,
    is_stuck: bool,
    has_fled: bool,
}

/// A battle read from its events, in a scenario whose sides have no display names.
#[derive(Default)]
struct Battle {
    sides: Vec<String>,
    /// The units after each step, or as they were when an army broke in it.
    states: Vec<Vec<Unit>>,
    at_the_break: Vec<Unit>,
    at_the_end: Vec<Unit>,
    losses: Vec<Loss>,
}

impl Battle {
    fn read(lines: &str) -> Self {
        let events: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let (began, text) = (&events[0], |value: &Value| value.as_str().unwrap().to_owned());
        let mut battle = Self { sides: [0, 1].map(|side| text(&began["sides"][side])).into(), ..Self::default() };
        let (mut units, mut hits) = (Vec::<Unit>::new(), BTreeMap::<usize, Vec<&Value>>::new());
        for event in &events {
            let whole = |key: &str| event[key].as_u64().unwrap_or_default();
            let (id, is_after_break) = (whole("unit") as usize, !battle.at_the_break.is_empty());
            match event["event"].as_str().unwrap() {
                "mustered" => {
                    let unit_type = text(&began["unit_types"][whole("unit_type") as usize]);
                    units.push(Unit { side: whole("side") as usize, unit_type, strength: 1, ..Unit::default() });
                }
                "enrolled" => {
                    let group = text(&began["groups"][units[id].side][whole("group") as usize]).replace('_', " ");
                    (units[id].troops, units[id].strength) =
                        (format!("{} {group}", battle.sides[units[id].side]), whole("strength"));
                }
                "transferred" => {
                    units[id].strength -= whole("count");
                    units[whole("to") as usize].strength += whole("count");
                }
                "step" | "ended" if !is_after_break => {
                    battle.states.push(units.clone());
                    hits.clear();
                }
                "broke" if !is_after_break => {
                    battle.states.push(units.clone());
                    battle.at_the_break = units.clone();
                }
                "attacked" if event["hit"] == true => hits.entry(whole("target") as usize).or_default().push(event),
                "staked" if event["hit"] == true => _ = hits.remove(&id),
                kind @ ("became" | "recovered") if event["condition"] == "routing" => {
                    units[id].is_running = kind == "became"
                }
                kind @ ("became" | "recovered") if event["condition"] == "stuck" => {
                    units[id].is_stuck = kind == "became"
                }
                "left"
                    if !["killed", "heavily_wounded", "stunned", "surrendered", "died_on_march"]
                        .contains(&&*text(&event["fate"])) =>
                {
                    units[id].has_fled = event["fate"] == "fled";
                }
                kind @ ("lost" | "left") => {
                    let count = if kind == "lost" { whole("count") } else { units[id].strength - units[id].lost };
                    let own = hits.entry(id).or_default();
                    let hit =
                        if began["rules"] == "napoleonic" && !own.is_empty() { Some(own.remove(0)) } else { own.pop() };
                    let is_shot =
                        |hit: &Value| !["blow", "charge", "first_strike", "answer"].contains(&&*text(&hit["attack"]));
                    units[id].lost += count;
                    battle.losses.push(Loss {
                        step: whole("step"),
                        unit: id,
                        count,
                        by: hit.map(|hit| (hit["unit"].as_u64().unwrap() as usize, is_shot(hit))),
                        fate: text(&event["fate"]),
                        is_after_break,
                        is_stuck: units[id].is_stuck,
                        is_from_flank: hit.is_some_and(|hit| hit["place"] == "side" || hit["place"] == "rear"),
                    });
                }
                _ => {}
            }
        }
        if battle.at_the_break.is_empty() {
            battle.at_the_break = units.clone();
        }
        Self { at_the_end: units, ..battle }
    }

    /// The losses before any break that are `wanted`.
    fn lost(&self, wanted: impl Fn(&Loss, &Unit) -> bool) -> u64 {
        let own = self.losses.iter().filter(|loss| !loss.is_after_break && wanted(loss, &self.at_the_end[loss.unit]));
        own.map(|loss| loss.count).sum()
    }

    fn has_cause(&self, loss: &Loss, cause: &str) -> bool {
        let by = loss
            .by
            .filter(|_| loss.fate != "surrendered")
            .map(|(unit, is_shot)| (if is_shot { "shots" } else { "blows" }, &self.at_the_end[unit].troops));
        match (by, &*loss.fate) {
            (Some((kind, troops)), _) => cause == format!("to the {kind} of {troops}") || cause == format!("to {kind}"),
            (_, "surrendered") => cause == "by surrender",
            (_, "died_on_march") => cause == "on the march",
            _ => cause == "to stakes",
        }
    }

    /// The reading above must give each side's losses, and each unit type's kills, as the rules counted them.
    fn assert_agrees_with(&self, row: &Row) {
        for (side, name) in self.sides.iter().enumerate() {
            assert_eq!(
                sum(&self.at_the_end, |it| it.side == side, |it| it.lost) as f64,
                number(row, &format!("{name}_lost"))
            );
        }
        if row.contains_key(&format!("{}_units_routed", self.sides[0])) {
            for unit in &self.at_the_end {
                let is_own = |loss: &&Loss| {
                    loss.by
                        .map(|(by, _)| &self.at_the_end[by])
                        .is_some_and(|by| by.side == unit.side && by.unit_type == unit.unit_type)
                };
                let kills: u64 = self.losses.iter().filter(is_own).map(|loss| loss.count).sum();
                assert_eq!(kills as f64, number(row, &format!("{}_kills_{}", self.sides[unit.side], unit.unit_type)));
            }
        }
    }
}

fn sum(units: &[Unit], wanted: impl Fn(&Unit) -> bool, measure: impl Fn(&Unit) -> u64) -> u64 {
    units.iter().filter(|unit| wanted(unit)).map(measure).sum()
}

fn in_flight(unit: &Unit) -> u64 {
    if unit.is_running { unit.strength - unit.lost } else { 0 }
}

fn numbers(text: &str) -> Vec<u64> {
    text.split([' ', ':', '.']).filter_map(|word| word.replace(',', "").parse().ok()).collect()
}

/// Checks the turning points, and returns how many of the losses they tell.
fn check_turning_points(battle: &Battle, lines: &str, men: u64) -> u64 {
    let mut told = 0;
    for (step, text) in lines.lines().map(|line| line.trim().split_once(": ").unwrap()) {
        let (step, figures) = (step.parse::<u64>().unwrap(), numbers(text));
        if let Some((troops, _)) = text.strip_prefix("a rout: ").and_then(|rest| rest.split_once(" had ")) {
            let of =
                |measure: fn(&Unit) -> u64| men * sum(&battle.states[step as usize], |it| it.troops == troops, measure);
            assert_eq!(figures, [of(in_flight), of(|unit| unit.strength - unit.lost)], "{step}: {text}");
        } else if let Some((troops, _)) = text.strip_prefix("a rally: ").and_then(|rest| rest.split_once(" had ")) {
            let steady = |unit: &Unit| unit.strength - unit.lost - in_flight(unit);
            let steady = men * sum(&battle.states[step as usize], |it| it.troops == troops, steady);
            assert!(figures[0] > 0 && figures[0] <= steady, "{step}: {text}");
        } else if let Some((troops, rest)) =
            text.split_once(" lost ").filter(|_| !text.contains(':') && !text.contains(" broke"))
        {
            let when = rest.split_once(" in step").map(|(_, when)| numbers(when.split(", ").next().unwrap()));
            let first = when.map_or(0, |steps| steps[0]);
            let is_own = |loss: &Loss, unit: &Unit| unit.troops == troops && (first..=step).contains(&loss.step);
            let strength = sum(&battle.at_the_end, |it| it.troops == troops, |it| it.strength);
            assert_eq!(figures[..2], [men * battle.lost(is_own), men * strength], "{step}: {text}");
            if let Some((count, cause)) = rest.split_once(", ").and_then(|(_, cause)| cause.split_once(' ')) {
                let count = if count == "all" { figures[0] } else { numbers(count)[0] };
                assert_eq!(
                    count,
                    men * battle.lost(|loss, unit| is_own(loss, unit) && battle.has_cause(loss, cause)),
                    "{text}"
                );
            }
            told += figures[0] / men;
        }
    }
    told
}

fn check_explanation(battle: &Battle, explanation: &str, loser: usize, men: u64) {
    let of = |units: &[Unit], side: usize, measure: fn(&Unit) -> u64| men * sum(units, |it| it.side == side, measure);
    let lost = |wanted: &dyn Fn(&Loss) -> bool| men * battle.lost(|loss, unit| unit.side == loser && wanted(loss));
    for sentence in explanation.split(". ") {
        let figures = numbers(sentence);
        if sentence.contains(" won because ") {
            let side = if sentence.contains("held out") { 1 - loser } else { loser };
            let state =
                [|it: &Unit| it.lost, |it: &Unit| it.strength, in_flight].map(|it| of(&battle.at_the_break, side, it));
            assert_eq!(figures, state[..if state[2] == 0 { 2 } else { 3 }], "{sentence}");
        } else if sentence.contains(" began with ") && sentence.contains(" against ") {
            assert_eq!(
                figures,
                [loser, 1 - loser].map(|side| of(&battle.at_the_end, side, |it| it.strength)),
                "{sentence}"
            );
        } else if let Some((_, causes)) =
            sentence.split_once(": ").filter(|(opening, _)| opening.contains(" had lost "))
        {
            assert_eq!(figures[0], lost(&|_| true), "{sentence}");
            let mut told = 0;
            for (count, cause) in causes
                .trim_end_matches('.')
                .split(", ")
                .flat_map(|it| it.split(" and "))
                .filter_map(|it| it.split_once(' '))
            {
                let count = if count == "all" { figures[0] } else { numbers(count)[0] };
                assert_eq!(count, lost(&|loss| battle.has_cause(loss, cause)), "{sentence}");
                told += count;
            }
            assert!(2 * told > figures[0], "most losses are not told: {sentence}");
        } else if let Some(circumstances) = sentence.strip_prefix("Of them all, ") {
            for part in circumstances.split(" and ") {
                let is_so = |loss: &Loss| {
                    if part.contains("stuck") {
                        loss.is_stuck
                    } else {
                        loss.is_from_flank && loss.fate != "surrendered"
                    }
                };
                assert_eq!(numbers(part)[0], lost(&is_so), "{sentence}");
            }
        } else if sentence.starts_with("In the pursuit") {
            let fled = of(&battle.at_the_end, loser, |it| u64::from(it.has_fled));
            assert_eq!(
                figures[..2],
                [of(&battle.at_the_end, loser, |it| it.lost) - lost(&|_| true), fled],
                "{sentence}"
            );
        }
    }
}

/// `men` is the scenario's scale.
fn check_battles(scenario: &str, men: u64, runs: u64) {
    let desk = Desk::new();
    let sides = desk.json(&format!("show {scenario}"))["sides"].as_object().unwrap().clone();
    let tables = sides.iter().flat_map(|(side, own)| {
        let groups = own["groups"].as_object().unwrap().keys().map(move |group| format!("{side}.groups.{group}"));
        groups.chain([side.clone()])
    });
    let unnamed: String = tables.map(|table| format!(" --set 'sides.{table}.name=\"\"'")).collect();
    for row in desk.rows(&format!("run {scenario} --runs {runs}")) {
        let line = format!("replay {scenario} --run {}{unnamed}", row["run"]);
        println!("{line}");
        let (battle, text) = (Battle::read(&desk.ok(&format!("{line} --json"))), desk.ok(&line));
        battle.assert_agrees_with(&row);
        let (points, closing) = text.split_once("Turning points, by step:\n").unwrap().1.split_once("\n\n").unwrap();
        assert!(4 * check_turning_points(&battle, points, men) >= 3 * battle.lost(|_, _| true), "{points}");
        assert!(!points.contains('#') && !closing.contains('#'), "a single unit is named: {points}{closing}");
        assert!(text.starts_with(&format!("After {} step", row["steps"])));
        if let Some(winner) = battle.sides.iter().position(|side| *side == row["winner"]) {
            check_explanation(&battle, closing.lines().next().unwrap(), 1 - winner, men);
        }
    }
}

#[test]
fn a_story_of_the_grid_has_the_figures_of_its_events() {
    for (scenario, men, runs) in
        [("mirror-dma", 1, 12), ("agincourt", 50, 4), ("desert", 1, 4), ("factions", 1, 6), ("regiments", 1, 6)]
    {
        check_battles(scenario, men, runs);
    }
}

#[test]
fn a_story_of_a_skirmish_has_the_figures_of_its_events() {
    for scenario in ["mirror-skirmish", "siege", "raid", "thirty"] {
        check_battles(scenario, 1, 8);
    }
}

#[test]
fn a_napoleonic_story_has_the_figures_of_its_events() {
    for (scenario, men, runs) in [("maida", 40, 20), ("rearguard", 1, 8), ("mirror-napoleonic", 1, 8)] {
        check_battles(scenario, men, runs);
    }
}

#[test]
fn the_rout_of_a_small_group_is_told_when_half_of_what_is_left_of_it_runs() {
    let text = Desk::new().ok("replay agincourt --run 1 --html page.html");
    assert_says(&text, &["a rout: the French west wing", "a rout: the French east wing", "Open page.html"]);
    assert!(text.lines().count() < 30, "{text}");
}

#[test]
fn a_group_is_told_of_by_its_name_which_is_no_change_to_the_battle() {
    let desk = Desk::new();
    let named = r#"--set 'sides.blue.groups.spears.name="the Old Guard"'"#;
    let [plain, told] =
        ["", named].map(|set| desk.ok(&format!("replay mirror-dma --run 1 --save {}.replay {set}", set.len())));
    let story =
        |text: &str| text.split_once("Turning points").unwrap().1.split_once(" won after").unwrap().0.to_owned();
    assert_says(&plain, &["blue spears"]);
    assert_eq!(story(&told), story(&plain).replace("blue spears", "the Old Guard"));
    assert_eq!(story(&desk.ok(&format!("replay {}.replay", named.len()))), story(&told));

    desk.ok("baseline mirror-dma --runs 20 --out before.json");
    let check = desk.json(&format!("check before.json --exact {named}"));
    assert_eq!(check["checks"][0]["changes"].as_array().unwrap().len(), 0, "{check}");
}

#[test]
fn an_army_to_watch_is_called_after_its_faction() {
    let desk = Desk::new();
    let found = desk.json("armies regiments --budget 100 --runs 4");
    let command = found["faction_armies"]["barrows"]["league"][0]["replay"].as_str().unwrap();
    let text = desk.ok(&(command["battlesim ".len()..].to_owned() + " --verbose"));
    assert_says(&text, &["\nBarrows lost", "\nLeague lost"]);
    assert!(!text.contains("clans"), "{text}");
}

#[test]
fn a_siege_that_holds_says_how_far_it_got() {
    let text = Desk::new().ok("replay siege --set max_steps=2");
    assert!(text.starts_with("After 2 steps the garrison won: the besiegers ran out of time"), "{text}");
    assert!(text.contains("the armies never came to blows."), "{text}");
}
