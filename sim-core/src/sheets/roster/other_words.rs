//! What other games call our stats. A column so headed must not pass for a note while the stat itself is missing.

/// Each key, and its other headings as keywords.
#[rustfmt::skip]
const OTHER_WORDS: [(&str, &[&str]); 22] = [
    ("cost", &["price", "points", "point", "pts", "pt", "point_cost", "points_cost", "point_value", "points_value", "pv", "unit_cost", "gold", "value"]),
    ("attack", &["atk", "offence", "offense", "strength", "str", "power", "combat", "fight", "weapon_skill", "ws"]),
    ("defence", &["def", "armour", "armour_class", "ac", "toughness", "t", "protection", "save"]),
    ("speed", &["spd", "move", "movement", "mov", "mv", "m", "pace"]),
    ("hits", &["hp", "hit_points", "hitpoints", "wounds", "wound", "w", "health", "health_points", "life", "lives", "life_points", "vitality"]),
    ("range", &["rng", "max_range", "shooting_range", "weapon_range", "missile_range"]),
    ("min_range", &["minimum_range"]),
    ("damage", &["dmg"]),
    ("strikes", &["attacks", "blows", "rate_of_fire", "rof"]),
    ("ammunition", &["ammo", "shots", "arrows"]),
    ("splash", &["blast", "blast_radius", "aoe"]),
    ("charge", &["charge_bonus", "charge_multiplier"]),
    ("morale", &["courage", "bravery", "nerve", "resolve", "discipline", "valour", "valor", "willpower", "ld"]),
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

pub(super) fn is_other_word(heading: &str, key: &str) -> bool {
    OTHER_WORDS.iter().any(|(own, words)| *own == key && words.contains(&heading))
}
