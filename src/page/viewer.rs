//! The page on which a battle is watched. It is given the events, and no rules.

use askama::Template;
use serde_json::json;
use sim_core::{Header, Problem, TypeCard};

use super::packing::Packed;
use super::{BASE_STYLE, rendered, side_tones};
use crate::battle::Battle;
use crate::shell;
use crate::view::map::letters;
use crate::view::sentence::result;

/// A browser takes about ten times this in memory.
const MOST_MEBIBYTES: usize = 100;
const STYLE: &str = include_str!("../../web/styles/viewer.css");

macro_rules! scripts {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../web/viewer/", $name, ".js"))),*) };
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
    command: String,
    battle: String,
    events: String,
}

pub fn render(battle: &Battle) -> Result<String, Problem> {
    let (Header { stage, ending, .. }, mut packed) = (battle.header(), Packed::default());
    battle.watch(|event| {
        packed.add(&event);
        if packed.rows.len() <= MOST_MEBIBYTES << 20 {
            return Ok(());
        }
        let cause = format!("this battle is too long for a page, whose limit is {MOST_MEBIBYTES} MiB");
        Err(Problem::new("--html", cause).fix("lower `max_steps`, or use fewer units"))
    })?;
    let (ground, mut runs) = (&stage.ground, Vec::new());
    for run in ground.tiles.chunk_by(PartialEq::eq) {
        packed.learn_surface(run[0]);
        runs.push(json!([run.len(), run[0].height, run[0].surface]));
    }
    let tones = side_tones([&stage.side_names[0], &stage.side_names[1]]);
    let side =
        |side: usize| json!({ "name": stage.side_names[side], "tone": tones[side], "groups": stage.group_names[side] });
    let unit_type = |(card, letter): (&TypeCard, char)| json!({ "name": card.name, "letter": letter.to_ascii_uppercase(), "isFielded": card.is_fielded, "facts": card.facts });
    let described = json!({
        "sides": [side(0), side(1)],
        "unitTypes": Vec::from_iter(stage.unit_types.iter().zip(letters(stage)).map(unit_type)),
        "ground": {
            "width": ground.width, "length": ground.length, "tileSize": ground.tile_size, "measure": ground.measure, "runs": runs,
        },
        "packing": packed,
    });
    Ok(rendered(&ViewerPage {
        title: battle.title(),
        result: result(stage, ending),
        steps: ending.steps,
        command: shell::this_command(),
        battle: inert(&described.to_string()),
        events: inert(&format!("[{}]", packed.rows)),
    }))
}

/// JSON that cannot end the script element that holds it.
fn inert(json: &str) -> String {
    json.replace('<', "\\u003c")
}
