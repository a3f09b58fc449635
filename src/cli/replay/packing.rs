//! A battle's events as compact JSON, for the viewer. `web/viewer/data.js` unpacks them.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};
use sim_core::{Event, Tile};

/// Events, with the words for all that they mention.
#[derive(Default, Serialize)]
pub struct Packed {
    /// Each kind of event, with its keys.
    kinds: IndexMap<String, Vec<String>>,
    /// The words for each thing that is mentioned, by the kind of thing and then by its key.
    words: BTreeMap<&'static str, BTreeMap<String, String>>,
    /// The fates that count as losses.
    losses: BTreeSet<String>,
    /// A JSON list for each event, of its kind's index and its values, with commas between the lists.
    #[serde(skip)]
    pub rows: String,
}

impl Packed {
    pub fn add(&mut self, event: &Event) {
        self.add_event_words(event);
        let Value::Object(mut fields) = json!(event) else { unreachable!("an event is an object") };
        let kind = self.kinds.entry(key(fields.shift_remove("event")));
        let mut row = vec![json!(kind.index())];
        kind.or_insert_with(|| fields.keys().cloned().collect());
        row.extend(fields.into_values().map(shorten_position));
        if !self.rows.is_empty() {
            self.rows.push(',');
        }
        self.rows += &Value::Array(row).to_string();
    }

    pub fn add_surface_word(&mut self, tile: Tile) {
        self.add_word("surface", tile.surface, tile.surface.name());
    }

    fn add_event_words(&mut self, event: &Event) {
        match *event {
            Event::Attacked { attack, .. } => self.add_word("attack", attack, attack.verb()),
            Event::Became { condition, .. } => self.add_word("condition", condition, condition.name()),
            Event::Formed { formation, .. } => self.add_word("formation", formation, formation.name()),
            Event::Ordered { card, .. } => self.add_word("card", card, &format!("{} {}", card as u8, card.name())),
            Event::Reshaped { tile, .. } => self.add_surface_word(tile),
            Event::Left { fate, .. } | Event::Lost { fate, .. } | Event::Thinned { fate, .. } => {
                self.add_word("fate", fate, fate.name());
                if fate.is_loss() {
                    self.losses.insert(key(fate));
                }
            }
            _ => {}
        }
    }

    fn add_word(&mut self, kind: &'static str, thing: impl Serialize, words: &str) {
        self.words.entry(kind).or_default().entry(key(thing)).or_insert_with(|| words.to_owned());
    }
}

/// `{"x": 1, "y": 2}` becomes `[1, 2]`.
fn shorten_position(value: Value) -> Value {
    match value.get("x") {
        Some(x) => json!([x, value["y"]]),
        None => value,
    }
}

/// The word by which the JSON of events names a thing.
fn key(thing: impl Serialize) -> String {
    json!(thing).as_str().unwrap_or_default().to_owned()
}
