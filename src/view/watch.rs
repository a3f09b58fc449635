//! The battles of a run that are worth watching.

use serde::Serialize;
use sim_batch::{Results, Sketch};

use super::words::counted;
use crate::args::ScenarioArgs;
use crate::shell;

#[derive(Serialize)]
pub struct Watch {
    #[serde(skip)]
    pub kind: &'static str,
    #[serde(skip)]
    pub summary: String,
    run: u64,
    winner: String,
    steps: u32,
    /// The command that tells it.
    pub replay: String,
}

impl Watch {
    pub fn list(results: &Results, args: &ScenarioArgs) -> Vec<Self> {
        let (names, seed, found) =
            (results.job().scenario().side_names(), results.summary(0).seed, results.highlights());
        let describe = |kind, title: &str, Sketch { run, winner, steps, start, lost, .. }| {
            let result = winner.map_or("a draw".to_owned(), |side| format!("{} wins", names[side]));
            let [one, other] = [0, 1].map(|side| format!("{} loses {} of {}", names[side], lost[side], start[side]));
            Self {
                kind,
                summary: format!("{title}: {result} after {}; {one}, {other}", counted(steps.into(), "step")),
                run,
                winner: winner.map_or("draw", |side| &names[side]).to_owned(),
                steps,
                replay: shell::replay(&args.scenario, &args.set, seed, run),
            }
        };
        [
            ("typical", "A typical one", Some(found.typical)),
            ("closest", "The closest", found.closest),
            ("upset", "The greatest upset", found.upset),
        ]
        .into_iter()
        .filter_map(|(kind, title, battle)| Some(describe(kind, title, battle?)))
        .collect()
    }
}

pub fn render(battles: &[Watch]) -> String {
    let lines: String = battles.iter().map(|battle| format!("  {}\n    {}\n", battle.summary, battle.replay)).collect();
    let no_upset = if battles.len() == 2 { "  There was no upset: the other side never won.\n" } else { "" };
    if lines.is_empty() { lines } else { format!("\nBattles worth watching:\n{lines}{no_upset}") }
}
