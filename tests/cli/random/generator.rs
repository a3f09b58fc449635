//! Random scenarios, drawn from `battlesim schema`.
//!
//! A scenario starts small and valid. Keys are then drawn into it one by one, and a draw that is refused is taken back.

use battlesim::load::Loaded;
use serde_json::{Map, Value, json};
use sim_core::{Dice, Purpose};

const UNITS: [&str; 3] = ["foot", "Élite <b>", "gun"];
const SIDES: [&str; 2] = ["red", "blue"];
const GROUPS: [&str; 3] = ["g", "h", "l'aile"];
/// In a key's path: any of the user's names, and any entry of a list.
const ANY_NAME: &str = "*";
const ANY_ENTRY: &str = "[]";
const TRIES_FOR_A_KEY: usize = 6;
/// There are hundreds of constants and of keys that a campaign's battle may change. One in so many is drawn.
const RARITY: u64 = 12;

/// Keys that are refused without another beside them, each with that other.
const COMPANIONS: [(&str, &str); 7] = [
    ("attacker", "engagement"),
    ("legend", "map"),
    ("map", "legend"),
    ("supply", "march"),
    ("prey", "algorithm"),
    ("chain_figures", "chains"),
    ("chain_orders", "chains"),
];

/// The tables of `[mechanics]`, as JSON.
const OWN_RULES: [(&str, &[&str]); 5] = [
    ("stats", &[r#"{ "zeal": 2 }"#]),
    ("values", &[r#"{ "rain": 0.5 }"#]),
    ("blow", &[r#"{ "damage": "count(min(alive, 9), d6 + charging + height > 4)" }"#, r#"{ "damage": "0" }"#]),
    ("shot", &[r#"{ "damage": "(distance < 4) * (1 - cover) * d3" }"#, r#"{ "damage": "target.health * moved" }"#]),
    ("recovery", &[r#"{ "heal": "d2 - wavering" }"#]),
];
/// A unit type has a `morale` too.
const OWN_MORALES: [&str; 2] = [
    r#"{ "rout": "d6 + lost + friends < 4" }"#,
    r#"{ "waver": "1", "rout": "chance(army_lost + 0.3)", "rally": "leader or d3 = 1" }"#,
];

/// One value that a scenario may have.
pub struct Key {
    pub path: Vec<String>,
    /// The schema at each step of the path.
    schemas: Vec<Value>,
    /// Whether it is a constant, or another key as a campaign's battle repeats it.
    pub is_rare: bool,
}

impl Key {
    /// The first of `keys` that gives this key's companion.
    fn companion<'k>(&self, keys: &'k [Key]) -> Option<&'k Key> {
        let (last, table) = self.path.split_last()?;
        let (_, companion) = COMPANIONS.iter().find(|(key, _)| key == last)?;
        keys.iter().find(|other| {
            other.path.starts_with(table) && other.path.get(table.len()).is_some_and(|it| it == companion)
        })
    }

    pub fn is_in(&self, scenario: &Value) -> bool {
        fn has(value: &Value, path: &[String]) -> bool {
            let Some((step, rest)) = path.split_first() else { return true };
            match (step.as_str(), value) {
                (ANY_NAME, Value::Object(entries)) => entries.values().any(|inner| has(inner, rest)),
                (ANY_ENTRY, Value::Array(entries)) => entries.iter().any(|inner| has(inner, rest)),
                _ => value.get(step).is_some_and(|inner| has(inner, rest)),
            }
        }
        has(scenario, &self.path)
    }
}

/// Every key of one rule set, with those that refer to the units and the sides last.
pub fn keys(whole: &Value, rules: usize) -> Vec<Key> {
    fn add(whole: &Value, key: Key, schema: &Value, keys: &mut Vec<Key>) {
        let inner: Vec<_> = match schema["properties"].as_object() {
            Some(properties) => properties.iter().map(|(name, inner)| (name.as_str(), inner)).collect(),
            None if schema["additionalProperties"]["properties"].is_object() => {
                vec![(ANY_NAME, &schema["additionalProperties"])]
            }
            None if schema["items"]["properties"].is_object() => vec![(ANY_ENTRY, &schema["items"])],
            None if schema["additionalProperties"] == false => Vec::new(),
            None => return keys.push(key),
        };
        for (step, inner) in inner {
            let repeated = inner["$ref"].as_str().map(|pointer| whole.pointer(&pointer[1..]).unwrap());
            let inner = repeated.unwrap_or(inner);
            let is_drawn_whole =
                [ANY_NAME, ANY_ENTRY].contains(&step) && key.path != ["battles"] || inner["properties"].is_null();
            let key = Key {
                path: [&key.path[..], &[step.to_owned()]].concat(),
                schemas: [&key.schemas[..], &[if is_drawn_whole { inner.clone() } else { Value::Null }]].concat(),
                is_rare: key.is_rare || repeated.is_some() || step == "constants",
            };
            add(whole, key, inner, keys);
        }
    }
    let mut keys = Vec::new();
    add(whole, Key { path: Vec::new(), schemas: Vec::new(), is_rare: false }, &whole["anyOf"][rules], &mut keys);
    keys.sort_by_key(|key| {
        ["factions", "expect", "history", "uncertain", "army"].iter().position(|last| *last == key.path[0])
    });
    keys
}

pub fn as_toml(scenario: &Value) -> String {
    fn entries(table: &Map<String, Value>, between: &str) -> String {
        table.iter().map(|(key, value)| format!("{} = {}", json!(key), inline(value))).collect::<Vec<_>>().join(between)
    }
    fn inline(value: &Value) -> String {
        match value {
            Value::Object(table) => format!("{{ {} }}", entries(table, ", ")),
            Value::Array(list) => format!("[{}]", list.iter().map(inline).collect::<Vec<_>>().join(", ")),
            _ => value.to_string(),
        }
    }
    entries(scenario.as_object().unwrap(), "\n")
}

fn is_valid(scenario: &Value) -> bool {
    let text = as_toml(scenario);
    let check = || {
        let Ok(Loaded { draft, .. }) = Loaded::from_text("random.toml", &text, &[]) else { return false };
        if draft.is_campaign() { draft.compile_campaign(&[]).is_ok() } else { draft.compile().is_ok() }
    };
    std::panic::catch_unwind(check).unwrap_or_else(|_| panic!("checking this scenario panicked:\n{text}"))
}

pub struct Generator<'a> {
    dice: Dice,
    /// The file that `roster` may name.
    roster: &'a str,
    pub draws: u32,
    pub valid_draws: u32,
}

impl<'a> Generator<'a> {
    pub fn new(seed: u64, roster: &'a str) -> Self {
        Self { dice: Dice::new(seed, Purpose::Design, 0), roster, draws: 0, valid_draws: 0 }
    }

    /// A valid scenario or campaign. The keys that are `wanted` are tried harder.
    pub fn scenario(&mut self, rules: &str, is_campaign: bool, keys: &[Key], wanted: impl Fn(&Key) -> bool) -> Value {
        let mut scenario = smallest(rules);
        if self.dice.chance(1, 2) {
            let factions = ["all", "north", "Sud/Est"].into_iter().cycle();
            for (unit, faction) in scenario["units"].as_object_mut().unwrap().values_mut().zip(factions) {
                unit["faction"] = faction.into();
            }
        }
        if is_campaign {
            scenario["battles"] = json!([{}, {}]);
        }
        assert!(is_valid(&scenario), "{}", as_toml(&scenario));
        let sparsity = self.pick(&[2, 3, 6]);
        for key in keys.iter().filter(|key| is_campaign || !["battles", "campaign"].contains(&key.path[0].as_str())) {
            let rarity = if key.is_rare || key.path[0] == "army" { RARITY } else { 1 };
            if !wanted(key) && !self.dice.chance(1, sparsity * rarity) {
                continue;
            }
            for _ in 0..TRIES_FOR_A_KEY * if wanted(key) { 8 } else { 1 } {
                let mut changed = scenario.clone();
                // The same dice choose the same side and group for both keys.
                let dice = self.dice.clone();
                self.draw_into(&mut changed, key, 0);
                if let Some(companion) = key.companion(keys) {
                    self.dice = dice;
                    self.draw_into(&mut changed, companion, 0);
                }
                // A bought army takes the place of its side, and of all that speaks of its groups.
                for side in SIDES.into_iter().filter(|side| changed["army"][side].is_object()).collect::<Vec<_>>() {
                    changed["sides"][side] = json!({});
                    changed
                        .as_object_mut()
                        .unwrap()
                        .retain(|key, _| !["history", "expect", "uncertain"].contains(&key.as_str()));
                }
                self.draws += 1;
                if is_valid(&changed) {
                    self.valid_draws += 1;
                    scenario = changed;
                    if key.is_in(&scenario) {
                        break;
                    }
                }
            }
        }
        scenario
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.dice.below(choices.len() as u64) as usize].clone()
    }

    /// Gives `key` a new value within `value`, which stands `depth` steps along its path.
    fn draw_into(&mut self, value: &mut Value, key: &Key, depth: usize) {
        let name = depth.checked_sub(1).map_or("", |last| key.path[last].as_str());
        let Some(step) = key.path.get(depth) else {
            *value = self.value(name, &key.schemas[depth - 1]);
            return;
        };
        let schema = &key.schemas[depth];
        let inner = match step.as_str() {
            ANY_ENTRY if name == "battles" => &mut value[self.pick(&[0, 1])],
            ANY_ENTRY => {
                *value = (0..self.pick(&[1, 1, 2, 3])).map(|_| self.value(name, schema)).collect();
                return;
            }
            ANY_NAME if ["units", "groups"].contains(&name) && value.is_object() => {
                let names = Vec::from_iter(value.as_object().unwrap().keys().cloned());
                &mut value[self.pick(&names)]
            }
            "history" | "expect" if value.get(step).is_none() => {
                value[step] = if step == "history" { json!({ "winner": "red" }) } else { json!({ "budget": 30 }) };
                &mut value[step]
            }
            ANY_NAME => {
                let entry = &mut value[self.text(name)];
                if entry.is_null() && ["holdings", "factions"].contains(&name) {
                    *entry = self.value(name, schema);
                }
                entry
            }
            "count" | "budget" | "men" if value.get("unit").is_some() => {
                value.as_object_mut().unwrap().retain(|key, _| !["count", "budget", "men"].contains(&key.as_str()));
                &mut value[step]
            }
            _ => &mut value[step],
        };
        self.draw_into(inner, key, depth + 1);
    }

    /// A value for the key `name`.
    fn value(&mut self, name: &str, schema: &Value) -> Value {
        if name == "uncertain" {
            let path = self.pick(&["max_steps", "units.foot.cost", "sides.red.strength", "sides.blue.groups.g.count"]);
            return json!({ path: self.pick(&[json!([1, 3]), json!([1, 2, 4]), json!([0.5, 2])]) });
        }
        if let Some((_, tables)) = OWN_RULES.iter().find(|(key, _)| *key == name) {
            return serde_json::from_str(self.pick(tables)).unwrap();
        }
        if name == "morale" && schema["type"] == "object" {
            return serde_json::from_str(self.pick(&OWN_MORALES)).unwrap();
        }
        if let Some(only) = schema.get("const") {
            return only.clone();
        }
        if let Some(choices) = schema["anyOf"].as_array() {
            // A keyword's second schema only allows its other spellings.
            let choice = if choices[0]["enum"].is_array() { 0 } else { self.dice.below(choices.len() as u64) as usize };
            return self.value(name, &choices[choice]);
        }
        if let Some(keywords) = schema["enum"].as_array() {
            return self.pick(keywords);
        }
        match schema["type"].as_str().or(schema["type"][0].as_str()).unwrap() {
            "boolean" => self.dice.chance(2, 3).into(),
            "integer" => (self.number(name, schema).round() as i64).into(),
            "number" => self.number(name, schema).into(),
            "string" => self.text(name).into(),
            "array" => {
                let [least, most] = ["minItems", "maxItems"].map(|bound| schema[bound].as_u64().unwrap());
                let length = self.pick(&[0, 1, 1, 2, 2, 3]).clamp(least, most);
                let mut list: Vec<_> = (0..length).map(|_| self.value(name, &schema["items"])).collect();
                if name != "at" {
                    list.sort_by(|one, other| one.as_f64().partial_cmp(&other.as_f64()).unwrap());
                }
                list.into()
            }
            _ => match schema["properties"].as_object() {
                Some(keys) => {
                    let is_needed = |key: &str| ["x", "y", "do", "owner", "what", "terrain"].contains(&key);
                    let keys: Vec<_> =
                        keys.iter().filter(|(key, _)| is_needed(key) || self.dice.chance(2, 3)).collect();
                    keys.into_iter().map(|(key, inner)| (key.clone(), self.value(key, inner))).collect()
                }
                None => {
                    let entry = |_| (self.text(name), self.value(name, &schema["additionalProperties"]));
                    (0..2).map(entry).collect()
                }
            },
        }
    }

    /// Mostly a small number, and now and then a bound.
    fn number(&mut self, name: &str, schema: &Value) -> f64 {
        let [least, most] = ["minimum", "maximum"].map(|bound| schema[bound].as_f64().unwrap());
        // These keys make a battle slow, and the tests of limits try their bounds.
        let most = most.min(match name {
            "repeat" | "strength" | "dates" => 3.0,
            "count" | "army" | "days" | "cells" => 12.0,
            "max_steps" | "budget" | "men" => 60.0,
            "width" | "length" => 40.0 * least.max(1.0),
            _ => most,
        });
        if self.dice.chance(1, 6) {
            return self.pick(&[least, most]);
        }
        let scale =
            schema["default"].as_f64().map_or(self.pick(&[1.0, 3.0, 3.0, 8.0, 20.0, 150.0]), |usual| 2.0 * usual);
        let [low, high] = [least.max(-scale.abs()), most.min(least.max(0.0) + scale.abs())];
        let number = low + (high - low) * self.dice.below(101) as f64 / 100.0;
        ((number * 100.0).round() / 100.0).clamp(least, most)
    }

    /// A text for the key `name`, or a name in the table of that name.
    fn text(&mut self, name: &str) -> String {
        let roster = [self.roster];
        let choices: &[&str] = match name {
            "units" | "unit" | "prey" | "used" | "limits" => &UNITS,
            "sides" | "attacker" | "moves_first" | "owner" | "held_by" | "win_rate" => &SIDES,
            "groups" | "commands" | "recruits" | "what" | "from" => &GROUPS,
            "winner" => &["red", "blue", "draw"],
            "army" | "lost" | "killed" | "wounded" | "prisoners" => &["red", "blue", "foot"],
            "buys" => &["g", "h", "prisoners"],
            "holdings" | "prize" => &["Keep", "Ham"],
            "faction" | "factions" => &["north", "Sud/Est"],
            "limit" => &["1..", "..50%", "0..3"],
            "tags" | "attack_vs" | "defence_vs" | "braces" => &["mounted", "foot", "shot", "large"],
            "mean" => &["steps", "red_lost"],
            "gear" => &["sword, shield", "bow", "lance", "catapult", "ram"],
            "legend" => &["#", "~"],
            "map" => &["..#.\n~...\n....", ".#\n..", "~"],
            "roster" => &roster,
            "roster_sheet" => &["Sheet1"],
            "roster_headings" => &["notes"],
            "when" => &["step 2", "enemy within 3", "lost 10%", "red.g is engaged", "blue.h routs", "blue.g advances"],
            "do" => &["go 1,1", "go 3,2", "go 0,0"],
            "orders" | "chain_orders" => {
                &["walk", "quick", "fire", "attack", "square", "column", "retreat", "rejoin", "left 45", "doctrine"]
            }
            _ => &["plain", "<i>l'été</i> & \"co\"", "戦い", "=1+1"],
        };
        self.pick(choices).to_owned()
    }
}

fn smallest(rules: &str) -> Value {
    let (field, [foot, elite, gun]) = match rules {
        "dma" => (
            json!({ "width": 12, "length": 10 }),
            [
                json!({ "attack": 5, "defence": 4, "speed": 1, "morale": 4 }),
                json!({ "attack": 8, "defence": 6, "speed": 3, "tags": ["mounted"] }),
                json!({ "attack": 3, "defence": 3, "speed": 1, "range": 5 }),
            ],
        ),
        "skirmish" => (
            json!({ "width": 5, "length": 5 }),
            [json!({ "gear": ["axe"] }), json!({ "gear": ["lance"], "mount": "horse" }), json!({ "gear": ["bow"] })],
        ),
        _ => (
            json!({ "width": 160, "length": 120 }),
            ["infantry", "heavy_cavalry", "foot_artillery"].map(|arm| json!({ "arm": arm })),
        ),
    };
    let mut units = json!({ UNITS[0]: foot, UNITS[1]: elite, UNITS[2]: gun });
    let mut groups = json!({});
    for ((unit, group), count) in UNITS.into_iter().zip(GROUPS).zip([3, 2, 1]) {
        units[unit]["cost"] = json!(12 - 2 * count);
        groups[group] = json!({ "unit": unit, "count": count });
    }
    if rules == "napoleonic" {
        units["general"] = json!({ "arm": "general", "cost": 5 });
        groups["staff"] = json!({ "unit": "general", "count": 1 });
    }
    let side = json!({ "groups": groups });
    json!({ "rules": rules, "max_steps": 30, "field": field, "units": units, "sides": { "red": side, "blue": side } })
}
