//! Traits and ground that are allowed, but are probably mistakes.

use std::collections::BTreeSet;

use super::warnings::warn_about;
use crate::document::reader::Report;
use crate::document::spelling::suggestion;
use crate::engine::ground::Position;
use crate::rules::dma::keys::stats::Stats;
use crate::rules::dma::keys::traits::{MOUNTED, SHOT};
use crate::rules::dma::{Dma, Group, Side};

pub(super) fn warn(game: &Dma, report: &Report) {
    let groups = || game.sides.iter().flat_map(|side| &side.groups);
    let all_stats = game.unit_types.iter().map(|unit| &unit.stats).chain(groups().map(|group| &group.keys.stats));
    let known_tags: BTreeSet<_> = all_stats.flat_map(Stats::tags).chain([MOUNTED, SHOT]).collect();
    let mut types_seen = BTreeSet::new();
    for side in &game.sides {
        for group in side.groups.iter().filter(|group| group.keys.has_own_stats || types_seen.insert(group.unit_type)) {
            for tag in group.keys.stats.named_tags().filter(|tag| !known_tags.contains(tag)) {
                let cause = format!("names the tag `{tag}`, which no unit type has");
                warn_about(group, &cause, &suggestion(tag, known_tags.iter().copied()), report);
            }
            warn_of_idle_traits(game, group, report);
        }
        warn_of_fearless_army(side, report);
    }
    warn_of_depth(game, report);
}

fn warn_of_idle_traits(game: &Dma, group: &Group, report: &Report) {
    let stats = &group.keys.stats;
    let traits = &stats.traits;
    let first_given = |keys: &[(&'static str, bool)]| keys.iter().find(|(_, is_given)| *is_given).map(|(key, _)| *key);
    let is_set = |value: Option<u32>| value.is_some_and(|value| value > 0);
    let of_shots = [
        ("min_range", is_set(traits.min_range)),
        ("reload", is_set(traits.reload)),
        ("ammunition", is_set(traits.ammunition)),
        ("splash", is_set(traits.splash)),
    ];
    let warn = |cause: &str, fix: &str| warn_about(group, cause, fix, report);
    if let Some(key) = first_given(&of_shots).filter(|_| !stats.shoots()) {
        warn(&format!("has `{key}` but never shoots"), "give it an `attack` and a `range` of 2 or more");
    } else if traits.min_range > Some(stats.range) {
        warn("has a `min_range` beyond its `range`, so it never shoots", "lower it");
    }
    if traits.attack_vs.contains_key(SHOT) || traits.braces.iter().any(|tag| tag == SHOT) {
        warn("names `shot`, which means any missile only in `defence_vs`", "tag the shooters, and name that tag");
    }
    let of_grid_melee = [
        ("charge", traits.charge.is_some()),
        ("damage", stats.damage() > 1),
        ("attack_vs", !traits.attack_vs.is_empty() && !stats.shoots()),
    ];
    if let Some(key) = first_given(&of_grid_melee).filter(|_| game.constants.is_miniature) {
        warn(&format!("has `{key}`, which miniature melee does not use"), "gear and mounts decide that there");
    }
}

fn warn_of_fearless_army(side: &Side, report: &Report) {
    let has_morale = side.groups.iter().any(|group| group.keys.stats.traits.morale.is_some());
    let is_led = side.groups.iter().any(|group| group.keys.stats.traits.leadership > Some(0));
    let is_surprised = side.groups.iter().any(|group| group.keys.is_surprised.unwrap_or(side.keys.is_surprised));
    if !has_morale && (is_led || is_surprised) {
        let what = if is_led { "has a leader" } else { "is surprised" };
        let cause = format!("`{}` {what}, but none of its units has `morale`, so none ever runs", side.name);
        report.warn(side.place.problem(cause).fix("give its unit types a `morale` from 1 to 10"));
    }
}

/// A designer who lowers the height to deepen mud gets a wall instead. In an assault, a ditch is meant to be a wall.
fn warn_of_depth(game: &Dma, report: &Report) {
    let field = &game.field;
    let max_climb = game.constants.max_climb;
    let is_walled_hollow = |at: &Position| {
        let cell = field.grid.cell(*at);
        let is_wall = |next| field.height(next) <= 0 && field.height(next) - field.height(cell) > max_climb;
        let mut neighbours = field.neighbours(cell).map(|way| field.grid.step(cell, way));
        field.height(cell) < 0 && !field.is_water(cell) && neighbours.any(is_wall)
    };
    let Some(at) = field.walled.within(field.open).positions().find(is_walled_hollow) else { return };
    if !game.field_keys.assault {
        let Position { x, y } = at;
        let height = field.height(field.grid.cell(at));
        let cause =
            format!("the height of {height} at [{x}, {y}] is so deep that it is a wall, and nobody wades into it");
        let fix = format!("write {{ mud = {} }} for deep mud, or {{ kind = \"water\" }} for a barrier", -height);
        report.warn(game.field_keys.place.problem(cause).fix(fix));
    }
}
