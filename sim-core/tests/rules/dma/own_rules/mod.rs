//! A game's own rules, from `[mechanics]`.

mod battles;
mod errors;
mod formulas;
mod roller;

use sim_core::Scenario;

use crate::support::{compile, sides};

/// Nobody moves but the `walker`, the `rider` and the `archer`. A `dummy` can hurt nobody.
const GAME: &str = r#"
rules = "dma"
field = { width = 21, length = 21 }

[mechanics]
stats = { power = 1, armour = 0 }

[mechanics.blow]
damage = "power - target.armour"

[units]
man = { speed = 0, hits = 10 }
dummy = { speed = 0, hits = 10000, power = 0 }
wall = { speed = 0, hits = 10000, armour = 100 }
walker = { speed = 1, hits = 10 }
rider = { speed = 4, hits = 10, tags = ["mounted"] }
archer = { speed = 2, hits = 10, range = 10 }
"#;

fn text(red: &[&str], blue: &[&str]) -> String {
    format!("{GAME}{}", sides(red, blue))
}

fn scene(red: &[&str], blue: &[&str], changes: &[&str]) -> Scenario {
    compile(&text(red, blue), changes)
}

/// The chance of each damage from one blow of a `man` with this formula.
fn chances(damage: &str) -> Vec<f64> {
    let change = format!("mechanics.blow.damage={damage:?}");
    scene(&["man"], &["wall"], &[&change, "units.wall.hits=1"]).odds("man", "wall", None).unwrap().damage
}
