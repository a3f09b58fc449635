//! What other games call our stats. A column so headed must not pass for a note while the stat itself is missing.

/// Each key, and its other headings as keywords.
#[rustfmt::skip]
const OTHER_WORDS: [(&str, &[&str]); 22] = [
    ("cost", &["price", "points", "point", "pts", "pt", "point_cost", "points_cost", "point_value", "points_value", "pv", "unit_cost", "gold", "value"]),
    ("attack", &["atk", "offence", "offense", "strength", "str", "power", "combat", "fight", "weapon_skill", "ws"]),
    ("defence", &["def", "armour", "armour_class", "ac", "toughness", "t", "protection", "save"]),
    ("speed", &["spd", "move", "movement", "mov", "mv", "m", "pace"]),
    ("hits", &["hp", "hit_points", "hit_pts", "hitpoints", "wounds", "wds", "wound", "w", "health", "health_points", "life", "lives", "life_points", "vitality"]),
    ("range", &["rng", "max_range", "shooting_range", "weapon_range", "missile_range"]),
    ("min_range", &["minimum_range"]),
    ("damage", &["dmg"]),
    ("strikes", &["attacks", "blows", "rate_of_fire", "rof"]),
    ("ammunition", &["ammo", "shots", "arrows"]),
    ("splash", &["blast", "blast_radius", "aoe"]),
    ("charge", &["charge_bonus", "charge_multiplier"]),
    ("morale", &["courage", "bravery", "nerve", "resolve", "discipline", "valour", "valor", "willpower", "ld", "ldr"]),
    ("tags", &["keywords", "keyword"]),
    ("gear", &["equipment", "wargear", "kit", "weapon", "weapons", "arms", "armour"]),
    ("mount", &["steed", "horse"]),
    ("stripes", &["experience", "veterancy"]),
    ("arm", &["branch", "troop_type"]),
    ("figures", &["figs", "men", "models", "miniatures", "strength", "size"]),
    ("status", &["quality", "grade", "class", "rating"]),
    ("faction", &["factions"]),
    ("limit", &["limits", "max", "maximum", "max_count", "max_per_army"]),
];

pub(super) const GEAR: &str = "gear";
/// The keys of miniature melee. A roster that rates its units' attack does not miss them.
pub(super) const KIT: [&str; 3] = [GEAR, "mount", "stripes"];

/// Words that a heading may add to the name of a stat, as in `Wounds per model` or `Max HP`.
const QUALIFIERS: [&str; 16] = [
    "per", "model", "figure", "each", "unit", "base", "total", "max", "starting", "in", "inches", "cells", "squares",
    "cm", "rating", "score",
];

/// Whether `heading`, a keyword, is another name for `key`.
pub(super) fn is_other_word(heading: &str, key: &str) -> bool {
    let words: Vec<_> =
        heading.split(['_', '/']).filter(|word| !word.is_empty() && !QUALIFIERS.contains(word)).collect();
    let bare = words.join("_");
    let others = OTHER_WORDS.iter().find(|(own, _)| *own == key).map_or(&[][..], |(_, words)| words);
    others.contains(&heading) || bare == key || others.contains(&bare.as_str())
}
