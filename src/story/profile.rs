//! What a unit is before the battle, as far as an account or a picture must know: read from its stats in words.

use indexmap::IndexMap;
use serde::Serialize;
use sim_core::{Briefing, Fact, Stage, TypeCard};

use super::scene::Unit;
use crate::render::words::cost;

/// A number with more digits than this is rounded.
const MOST_DIGITS: usize = 6;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    facts: Vec<(String, String)>,
    is_mounted: bool,
    pub is_leader: bool,
    /// The hits that put the unit out, if they can be counted.
    hits: Option<u32>,
    /// How many hits each of the unit's own counts for; 0 where a hit need do no harm.
    damage: u32,
    ammunition: Option<u32>,
}

pub struct Profiles {
    pub of_types: Vec<Profile>,
    /// The profile of each side's groups, with the stats that they override. Empty without a briefing.
    pub of_groups: [Vec<Option<Profile>>; 2],
}

impl Profiles {
    /// A saved battle has no `briefing` if this version cannot read its scenario.
    pub fn new(stage: &Stage, briefing: Option<&Briefing>) -> Self {
        let is_every_hit_harmful =
            briefing.is_some_and(|briefing| !briefing.field.get("melee").is_some_and(Fact::is_notable));
        let profile = |card: &TypeCard, overrides: Vec<(String, String)>| {
            let own = card.facts.iter().map(|[key, value]| (key.clone(), value.clone()));
            Profile::new(&card.name, own.chain(overrides).collect(), is_every_hit_harmful)
        };
        let of_groups = [0, 1].map(|side| {
            let Some(briefing) = briefing else { return Vec::new() };
            let of_group = |group: &IndexMap<&str, Fact>| {
                let name = group.get("unit")?.to_string();
                let stats = briefing.units.get(&name)?;
                let overrides = group.iter().filter(|&(key, fact)| {
                    let is_given = fact.is_notable() || matches!(fact, Fact::Number(_));
                    is_given && stats.get(key).is_some_and(|own| own != fact)
                });
                let card = stage.unit_types.iter().find(|card| card.name == name)?;
                Some(profile(card, overrides.map(|(key, fact)| (key.to_string(), fact.to_string())).collect()))
            };
            briefing.sides[side].groups.values().map(of_group).collect()
        });
        Self { of_types: stage.unit_types.iter().map(|card| profile(card, Vec::new())).collect(), of_groups }
    }

    pub fn of(&self, unit: &Unit) -> &Profile {
        let of_group = unit.group.and_then(|group| self.of_groups[unit.side].get(group)?.as_ref());
        of_group.unwrap_or(&self.of_types[unit.unit_type])
    }
}

impl Profile {
    fn new(type_name: &str, facts: IndexMap<String, String>, is_every_hit_harmful: bool) -> Self {
        let word = |key: &str| facts.get(key).map_or("", String::as_str);
        let number = |key: &str| word(key).parse::<u32>().ok();
        let has_tag = |tag: &str| word("tags").split(", ").chain([type_name]).any(|own| own.eq_ignore_ascii_case(tag));
        let hits = number("hits").filter(|_| is_every_hit_harmful);
        Self {
            is_mounted: has_tag("mounted") || facts.contains_key("mount") || word("arm").ends_with("cavalry"),
            is_leader: facts.contains_key("leadership")
                || matches!(word("role"), "commander" | "king")
                || word("arm") == "general",
            hits,
            damage: hits.map_or(0, |_| number("damage").unwrap_or(1)),
            ammunition: number("ammunition"),
            facts: facts.iter().map(|(key, value)| (key.clone(), rounded(value))).collect(),
        }
    }
}

fn rounded(value: &str) -> String {
    let is_long = value.contains('.') && value.len() > MOST_DIGITS;
    value.parse().ok().filter(|_| is_long).map_or_else(|| value.to_owned(), cost)
}
