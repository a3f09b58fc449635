//! A battle's title, and what `--verify` prints.

use battlesim::story::ending_sentence;
use battlesim::tasks::replay::{ReplayResult, Verification};
use serde_json::json;
use sim_core::{Divergence, Event, Header};

pub fn title(result: &ReplayResult) -> String {
    let header = result.battle.header();
    let noun = if header.battle_of_campaign().is_some() { "run" } else { "battle" };
    let mut title = format!("{}: {noun} {} of seed {}", header.stage.name, header.run, header.seed);
    if !result.drawn.is_empty() {
        let drawn: Vec<_> = result.drawn.iter().map(|(path, value)| format!("{path}={value}")).collect();
        title += &format!(", which drew {}", drawn.join(", "));
    }
    title
}

pub fn verification(verification: &Verification, saved: &Header) -> String {
    let name = &verification.name;
    let Some(divergence) = &verification.divergence else {
        let ending = ending_sentence(&saved.stage, &saved.ending);
        return format!("{name} plays the same today, event for event: {ending}\n");
    };
    let revisions = format!(
        "It was saved by battlesim {}, at revision {} of `{}`. This is revision {}.",
        saved.version, saved.revision, verification.rules.name, verification.rules.revision
    );
    format!("{name} first differs at step {}:\n{}\n{revisions}\n", divergence.step, difference(divergence))
}

fn difference(divergence: &Divergence) -> String {
    match (&divergence.recorded, &divergence.replayed) {
        (None, None) if divergence.step == 0 => "  the ground or the result is not the same".to_owned(),
        (None, None) => "  the events are the same, but not the result".to_owned(),
        (recorded, replayed) => {
            format!("  saved: {}\n  today: {}", event_or_end(recorded.as_ref()), event_or_end(replayed.as_ref()))
        }
    }
}

fn event_or_end(event: Option<&Event>) -> String {
    event.map_or("the battle is over".to_owned(), |event| json!(event).to_string())
}
