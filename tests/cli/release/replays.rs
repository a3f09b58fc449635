//! Replay files that a release saved. Their events are held, and the words that tell them are free to improve.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sim_core::Recording;

use super::{FIRST_RELEASE, Release};
use crate::support::assert_says;

/// Every tag that the first release could store, under the key that has it in the JSON.
const TAGS: [(&str, &str); 7] = [
    (
        "event",
        "mustered entered step moved crawled turned attacked battered dropped thinned became recovered left reshaped \
         enrolled lost transferred formed ordered",
    ),
    ("attack", "blow charge shot round_shot canister"),
    ("condition", "stuck wounded building hidden mount_hurt dismounted captured routing wavering weakened"),
    ("fate", "killed heavily_wounded stunned surrendered died_on_march excluded used_up fled withdrew rejoined"),
    ("formation", "line column square march dispersed"),
    ("card", "walk quick right left line column square march disperse withdraw retreat fire attack"),
    (
        "surface",
        "open outside bridge ramp forest gentle_hill steep_hill village town water swamp ford rubble wall gate",
    ),
];

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn recording(release: &Release, file: &str) -> Recording {
    Recording::read(file, &release.bytes(file)[..]).unwrap()
}

/// Whether `today` has all that `released` has. It may have further keys.
fn includes(today: &Value, released: &Value) -> bool {
    match released {
        Value::Object(keys) => keys.iter().all(|(key, value)| today.get(key).is_some_and(|it| includes(it, value))),
        _ => today == released,
    }
}

#[test]
fn each_replay_has_the_events_that_its_release_read_in_it() {
    for release in Release::all() {
        for file in release.files("replays", ".replay") {
            let mut released = json_lines(&release.desk.read(&file.replace(".replay", ".jsonl")));
            released[0].as_object_mut().unwrap().retain(|key, _| !["version", "edition"].contains(&key.as_str()));
            let today = json_lines(&release.desk.ok(&format!("replay {file} --json")));
            assert_eq!(today.len(), released.len(), "{file}");
            for (today, released) in today.iter().zip(&released) {
                assert!(includes(today, released), "{file}\n released: {released}\n    today: {today}");
            }

            let sides = released[0]["sides"].as_array().unwrap();
            let names: Vec<_> = sides.iter().map(|side| side.as_str().unwrap()).collect();
            assert_says(&release.desk.ok(&format!("replay {file} --verbose --html page.html")), &names);
            assert_says(&release.desk.read("page.html"), &[released[0]["scenario"].as_str().unwrap()]);
        }
    }
}

/// The ground is in no event, so it is held to the scenario that is stored beside it.
#[test]
fn each_replay_has_the_ground_of_its_scenario() {
    for release in Release::all() {
        for file in release.files("replays", ".replay") {
            let recording = recording(&release, &file);
            let header = recording.header();
            let source = sim_core::from_stored(&file, &header.scenario).unwrap();
            assert!(source.stage_of(header.seed, header.run).ground == header.stage.ground, "{file}");
            assert!(release.answer(&format!("replay {file} --verify"))["verified"].is_boolean(), "{file}");
        }
    }
}

#[test]
fn the_first_releases_replays_use_every_tag_and_every_rule_set() {
    let release = Release::open(FIRST_RELEASE);
    let mut objects = Vec::new();
    let mut rule_sets = BTreeSet::new();
    for file in release.files("replays", ".replay") {
        let recording = recording(&release, &file);
        let events: Vec<_> = recording.events().map(|event| json!(event)).collect();
        objects.extend(events.iter().filter_map(|event| event.get("tile")).cloned());
        objects.extend(events);
        objects.extend(recording.header().stage.ground.tiles.iter().map(|tile| json!(tile)));
        rule_sets.insert(recording.header().stage.rules.to_string());
    }
    for (key, tags) in TAGS {
        let used: BTreeSet<_> = objects.iter().filter_map(|object| object[key].as_str()).collect();
        assert_eq!(used, tags.split_whitespace().collect(), "{key}");
    }
    assert_eq!(Vec::from_iter(rule_sets), ["dma", "napoleonic", "skirmish"]);
}
