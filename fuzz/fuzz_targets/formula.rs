//! Any text is refused as a formula, or has a distribution and can be played in every situation.
#![no_main]

use sim_core::{Draft, Override, Path, Problems};

const GAME: &str = r#"
rules = "dma"
max_steps = 12
field = { width = 4, length = 8, relief = [{ x = [0, 1], y = [3, 4], height = 1, kind = "wood" }] }
mechanics = { stats = { power = 2 }, values = { rain = 0.5 } }
units.foot = { speed = 1, models = 3, hits = 2, strikes_back = 1, braces = ["mounted"] }
units.horse = { speed = 3, hits = 4, range = 3, power = 0, tags = ["mounted"] }
army = { red = { foot = 2, horse = 1 }, blue = { foot = 1, horse = 2 } }
"#;

/// Each line is a step, and the last is the result.
fn read_and_play(text: &str, table: &str, result: &str) -> Result<(), Problems> {
    let mut draft = Draft::parse("fuzzed", GAME)?;
    draft.set(Override::parse("--set", "mechanics.blow.damage=d3")?);
    draft.set(Override::parse("--set", &format!("mechanics.{table}={{}}"))?);
    let lines: Vec<_> = text.split('\n').collect();
    for (index, line) in lines.iter().enumerate() {
        let name = if index + 1 == lines.len() { result.to_owned() } else { format!("s{index}") };
        draft.set(Override::new(Path::of(&["mechanics", table, &name]), *line)?);
    }
    let scenario = draft.compile()?;
    (0..3).for_each(|run| drop(scenario.play(0, run)));
    let total: f64 = scenario.odds("foot", "horse", None)?.damage.iter().sum();
    assert!((total - 1.0).abs() < 1e-9);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    for (table, result) in [("blow", "damage"), ("morale", "rout")] {
        _ = read_and_play(text, table, result).map_err(|problems| problems.to_string());
    }
});
