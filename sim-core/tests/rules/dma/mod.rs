//! The grid's rules. A scene from here has the default constants, and one from `neutral` isolates a single modifier.

mod algorithms;
mod arrivals;
mod attack;
mod concert;
mod defence;
mod deployment;
mod ending;
mod facing;
mod field;
mod foolishness;
mod ground;
mod march;
mod miniature;
mod morale;
mod movement;
mod neutral;
mod odds;
mod own_rules;
mod plans;
mod properties;
mod pursuit;
mod relations;
mod shipped;
mod shots;
mod towers;
mod traits;

use sim_core::Scenario;

use crate::support::{compile, sides};

/// A `post` never moves and all but never kills or dies; a `man` always kills a `straw`, which has no defence.
const UNITS: &str = r#"
    [units]
    man = { attack = 5, defence = 5, speed = 1 }
    post = { attack = 1, defence = 10000, speed = 0, hits = 10000 }
    straw = { attack = 1, melee_attack = 0, defence = 0, speed = 0 }
    cart = { attack = 0, defence = 0, speed = 0 }
    bow = { attack = 5, defence = 5, speed = 1, range = 4, hits = 10000 }
    tower = { attack = 0, defence = 10, speed = 1, hits = 10000, algorithm = "siege_tower" }
"#;

/// A scene on a field of 21 × 21.
fn text(red: &[&str], blue: &[&str]) -> String {
    format!("rules = \"dma\"\nfield = {{ width = 21, length = 21 }}\n{UNITS}{}", sides(red, blue))
}

fn scene(red: &[&str], blue: &[&str], changes: &[&str]) -> Scenario {
    compile(&text(red, blue), changes)
}

/// A `--set` of the relief, from west, east, south, north and height.
fn relief(patches: &[[i32; 5]]) -> String {
    let patches: Vec<_> =
        patches.iter().map(|[w, e, s, n, h]| format!("{{ x = [{w}, {e}], y = [{s}, {n}], height = {h} }}")).collect();
    format!("field.relief=[{}]", patches.join(", "))
}
