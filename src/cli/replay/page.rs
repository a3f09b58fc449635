//! The page on which a battle is watched. It is given the events, and no rules.

use askama::Template;
use battlesim::load::Battle;
use battlesim::render::chart::side_tones;
use battlesim::render::map::letters;
use battlesim::render::page::{BASE_STYLE, Footer, to_html};
use battlesim::tasks::replay::ReplayResult;
use serde_json::{Value, json};
use sim_core::{Ground, Problem, Stage};

use super::packing::Packed;
use super::sentence::ending_sentence;
use super::text::title;

/// A browser takes about ten times this in memory.
const MOST_MEBIBYTES: usize = 100;
const MOST_BYTES: usize = MOST_MEBIBYTES << 20;
const STYLE: &str = include_str!("../../../web/styles/viewer.css");

macro_rules! scripts {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../../web/viewer/", $name, ".js"))),*) };
}
const SCRIPT: &str = scripts!(
    "data", "scene", "timeline", "camera", "ground", "pieces", "field", "log", "panels", "strength", "player", "main"
);

#[derive(Template)]
#[template(path = "viewer.html")]
struct ViewerPage {
    title: String,
    result: String,
    steps: u32,
    battle: String,
    events: String,
    footer: Footer,
}

pub fn render(result: &ReplayResult, footer: Footer) -> Result<String, Problem> {
    let battle = &result.battle;
    let mut packed = pack_events(battle)?;
    let header = battle.header();
    let stage = &header.stage;
    let ground = ground_json(&stage.ground, &mut packed);
    let described =
        json!({ "sides": sides_json(stage), "unitTypes": unit_types_json(stage), "ground": ground, "packing": packed });
    Ok(to_html(&ViewerPage {
        title: title(result),
        result: ending_sentence(stage, &header.ending),
        steps: header.ending.steps,
        battle: safe_in_script(&described.to_string()),
        events: safe_in_script(&format!("[{}]", packed.rows)),
        footer,
    }))
}

fn pack_events(battle: &Battle) -> Result<Packed, Problem> {
    let mut packed = Packed::default();
    battle.watch(|event| {
        packed.add(&event);
        if packed.rows.len() > MOST_BYTES {
            let cause = format!("this battle is too long for a page, whose limit is {MOST_MEBIBYTES} MiB");
            return Err(Problem::new("--html", cause).fix("lower `max_steps`, or use fewer units"));
        }
        Ok(())
    })?;
    Ok(packed)
}

fn sides_json(stage: &Stage) -> [Value; 2] {
    let tones = side_tones(&stage.side_names);
    [0, 1].map(|side| {
        json!({ "name": stage.side_names[side], "tone": tones[side].to_string(), "groups": stage.group_names[side] })
    })
}

fn unit_types_json(stage: &Stage) -> Vec<Value> {
    let mut unit_types = Vec::new();
    for (card, letter) in stage.unit_types.iter().zip(letters(stage)) {
        let letter = letter.to_ascii_uppercase();
        unit_types
            .push(json!({ "name": card.name, "letter": letter, "isFielded": card.is_fielded, "facts": card.facts }));
    }
    unit_types
}

/// Tiles are given as runs of like ones. `packed` gains the words for their surfaces.
fn ground_json(ground: &Ground, packed: &mut Packed) -> Value {
    let mut runs = Vec::new();
    for run in ground.tiles.chunk_by(PartialEq::eq) {
        let tile = run[0];
        packed.add_surface_word(tile);
        runs.push(json!([run.len(), tile.height, tile.surface]));
    }
    json!({
        "width": ground.width,
        "length": ground.length,
        "tileSize": ground.tile_size,
        "measure": ground.measure,
        "runs": runs,
    })
}

/// JSON that cannot end the script element that holds it.
fn safe_in_script(json: &str) -> String {
    json.replace('<', "\\u003c")
}
