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
    /// By the kind of thing, then by its key.
    words: BTreeMap<&'static str, BTreeMap<String, String>>,
    /// The fates that count as losses.
    losses: BTreeSet<String>,
    /// Lists, each of a kind's index and its values, with commas between.
    #[serde(skip)]
    pub rows: String,
}

impl Packed {
    pub fn add(&mut self, event: &Event) {
        self.learn_words(event);
        let Value::Object(mut fields) = json!(event) else { unreachable!("an event is an object") };
        let kind = key(fields.shift_remove("event"));
        let entry = self.kinds.entry(kind);
        let index = json!(entry.index());
        entry.or_insert_with(|| fields.keys().cloned().collect());
        let shorten = |value: Value| value.get("x").map(|x| json!([x, value["y"]])).unwrap_or(value);
        let row: Value = [index].into_iter().chain(fields.into_values().map(shorten)).collect();
        self.rows += if self.rows.is_empty() { "" } else { "," };
        self.rows += &row.to_string();
    }

    pub fn learn_surface(&mut self, tile: Tile) {
        self.learn("surface", tile.surface, tile.surface.name());
    }

    fn learn_words(&mut self, event: &Event) {
        match *event {
            Event::Attacked { attack, .. } => self.learn("attack", attack, attack.verb()),
            Event::Became { condition, .. } => self.learn("condition", condition, condition.name()),
            Event::Formed { formation, .. } => self.learn("formation", formation, formation.name()),
            Event::Ordered { card, .. } => self.learn("card", card, &format!("{} {}", card as u8, card.name())),
            Event::Reshaped { tile, .. } => self.learn_surface(tile),
            Event::Left { fate, .. } | Event::Lost { fate, .. } | Event::Thinned { fate, .. } => {
                self.learn("fate", fate, fate.name());
                self.losses.extend(fate.is_loss().then(|| key(fate)));
            }
            _ => {}
        }
    }

    fn learn(&mut self, kind: &'static str, thing: impl Serialize, words: &str) {
        self.words.entry(kind).or_default().entry(key(thing)).or_insert_with(|| words.to_owned());
    }
}

fn key(thing: impl Serialize) -> String {
    json!(thing).as_str().unwrap_or_default().to_owned()
}
