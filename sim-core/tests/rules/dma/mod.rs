mod algorithms;
mod attack;
mod deployment;
mod ending;
mod ground;
mod march;
mod movement;
mod properties;
mod towers;

use sim_core::Scenario;

use crate::support::compile;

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

/// A scene on a field of 21 × 21. A group is written `UNIT X Y`, or `UNIT` alone, and then any
/// further keys after a comma. Units are numbered in the order written, red first, and groups are
/// called `a`, `b` and so on.
fn text(red: &[&str], blue: &[&str]) -> String {
    let mut text = format!("rules = \"dma\"\nfield = {{ width = 21, length = 21 }}\n{UNITS}");
    for (side, groups) in [("red", red), ("blue", blue)] {
        text += &format!("[sides.{side}.groups]\n");
        for (group, name) in groups.iter().zip('a'..) {
            let (start, keys) = group.split_once(',').unwrap_or((group, ""));
            let words: Vec<_> = start.split(' ').collect();
            let at = if let [_, x, y] = words[..] { format!("at = [{x}, {y}], ") } else { String::new() };
            let count = if keys.contains("count") || keys.contains("budget") { "" } else { "count = 1," };
            text += &format!("{name} = {{ unit = \"{}\", {at}{count}{keys} }}\n", words[0]);
        }
    }
    text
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
