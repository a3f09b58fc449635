//! Stats, traits and ground that can do nothing. A unit type is checked whether or not any side has it.

use std::collections::BTreeSet;

use crate::document::problem::{Place, Problem};
use crate::document::reader::Report;
use crate::document::spelling::{is_slip_for, suggestion};
use crate::engine::ground::Position;
use crate::rules::dma::keys::stats::Stats;
use crate::rules::dma::keys::traits::{MOUNTED, SHOT};
use crate::rules::dma::{Dma, Side};
use crate::scenario::unit_types::UnitType;

/// Something that is wrong with a unit type's stats, or with a group's own.
#[derive(PartialEq)]
struct Fault {
    cause: String,
    fix: String,
    /// Whether no battle can be the one that was meant.
    is_unmeant: bool,
}

impl Fault {
    fn warning(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { cause: cause.into(), fix: fix.into(), is_unmeant: false }
    }

    fn error(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { is_unmeant: true, ..Self::warning(cause, fix) }
    }

    fn report(&self, subject: &str, place: &Place, report: &Report) {
        let problem = place.problem(format!("{subject} {}", self.cause)).fix(&self.fix);
        if self.is_unmeant { report.refuse_unmeant(problem) } else { report.warn(problem) }
    }
}

pub(super) fn warn(game: &Dma, report: &Report) {
    let groups = || game.sides.iter().flat_map(|side| &side.groups).filter(|group| group.keys.has_own_stats);
    let everybody = everybody(game);
    let faults = |stats, may_shoot| -> Vec<_> {
        let of_weapons = weapon_faults(stats, may_shoot, game);
        tag_faults(stats, &everybody).into_iter().chain(of_weapons).collect()
    };
    for (index, unit) in game.unit_types.iter().enumerate() {
        let own_groups = || groups().filter(|group| group.unit_type == index);
        let may_shoot = unit.stats.shoots() || own_groups().any(|group| group.keys.stats.shoots());
        let of_type = faults(&unit.stats, may_shoot);
        of_type.iter().for_each(|fault| fault.report(&format!("`{}`", unit.name), &unit.place, report));
        if unit.stats.shoots() && unit.stats.traits.ammunition == Some(0) {
            let problem =
                unit.place.problem(format!("`{}` has a range and 0 `ammunition`, so it never shoots", unit.name));
            report.refuse_unmeant(problem.fix("for shots without end, leave `ammunition` out").of_idle_key());
        }
        for group in own_groups() {
            // A group may be disarmed, and still inherit the traits of its type's shots.
            let of_group = faults(&group.keys.stats, may_shoot);
            for fault in of_group.iter().filter(|fault| !of_type.contains(fault)) {
                fault.report(&format!("group `{}`", group.name), &group.place, report);
            }
        }
    }
    game.sides.iter().filter(|_| game.mechanics.morale.is_none()).for_each(|side| warn_of_fearless_army(side, report));
    warn_of_depth(game, report);
}

/// For each unit type, any tag that it names in vain. An analysis would take that trait to be worth nothing.
pub(super) fn flaws(game: &Dma) -> impl Iterator<Item = Option<Problem>> {
    let everybody = everybody(game);
    game.unit_types.iter().map(move |UnitType { name, place, stats, .. }| {
        let Fault { cause, fix, .. } = tag_faults(stats, &everybody).into_iter().next()?;
        Some(place.problem(format!("`{name}` cannot be judged, since it {cause}")).fix(fix))
    })
}

/// The stats of every unit type, and of every group that has its own.
fn everybody(game: &Dma) -> Vec<&Stats> {
    let groups = game.sides.iter().flat_map(|side| &side.groups).filter(|group| group.keys.has_own_stats);
    game.unit_types.iter().map(|unit| &unit.stats).chain(groups.map(|group| &group.keys.stats)).collect()
}

fn tag_faults(stats: &Stats, everybody: &[&Stats]) -> Vec<Fault> {
    let traits = &stats.traits;
    let is_had = |tag: &str| everybody.iter().any(|other| other.has_tag(tag));
    let mut faults = Vec::new();
    let mut named: BTreeSet<_> = stats.named_tags().collect();
    if named.remove(SHOT)
        && (traits.attack_vs.contains_key(SHOT) || traits.braces.iter().any(|tag| tag == SHOT))
        && !is_had(SHOT)
    {
        let cause = "names `shot`, which means any missile only in `defence_vs`";
        faults.push(Fault::error(cause, "tag the shooters, and name that tag"));
    }
    let separate = "separate tags with commas, and join the words of one tag with a hyphen";
    if let Some(whole) = stats.tag_with_part(MOUNTED) {
        faults.push(Fault::error(format!("has `{MOUNTED}` only as a part of the tag `{whole}`"), separate));
    }
    for tag in named {
        if let Some(whole) = everybody.iter().find_map(|other| other.tag_with_part(tag)) {
            faults.push(Fault::error(format!("names `{tag}`, which is only a part of the tag `{whole}`"), separate));
        } else if traits.braces.iter().any(|own| own == tag)
            && everybody.iter().any(|other| other.is_braced_by(tag) && !other.has_tag(tag))
        {
            faults
                .push(Fault::error(format!("braces against `{tag}`, of which another unit has only a part"), separate));
        } else if !is_had(tag) {
            let known: BTreeSet<_> = everybody.iter().flat_map(|other| other.tags()).collect();
            // `tier3` is no slip for `tier1`.
            let stem = |word: &str| word.replace(|c: char| c.is_ascii_digit(), "");
            let is_near =
                |other: &&str| stem(tag) != stem(other) && (is_slip_for(tag, other) || is_slip_for(other, tag));
            let near = known
                .iter()
                .copied()
                .chain([SHOT])
                .filter(is_near)
                .min_by_key(|other| strsim::osa_distance(tag, other));
            let cause = format!("names the tag `{tag}`, which no unit type has");
            faults.push(match near {
                Some(near) => Fault::error(cause, format!("did you mean `{near}`?")),
                None => Fault::warning(
                    cause,
                    format!("add it to a unit type's `tags`, or name another; {}", suggestion(tag, known)),
                ),
            });
        }
    }
    faults
}

/// `may_shoot` is whether the unit type, or any group of it, shoots.
fn weapon_faults(stats: &Stats, may_shoot: bool, game: &Dma) -> Vec<Fault> {
    let traits = &stats.traits;
    let first_given = |keys: &[(&'static str, bool)]| keys.iter().find(|(_, is_given)| *is_given).map(|(key, _)| *key);
    let of_shots = [
        ("min_range", traits.min_range > Some(0)),
        ("reload", traits.reload > Some(0)),
        ("ammunition", traits.ammunition > Some(0)),
        ("splash", traits.splash > Some(0)),
    ];
    let mut faults = Vec::new();
    if traits.min_range > Some(stats.range) && (stats.shoots() || !may_shoot) {
        let cause = format!("has a `min_range` beyond its `range` of {}, so it never shoots", stats.range);
        faults.push(Fault::error(cause, "lower `min_range`, or raise `range`"));
    } else if let Some(key) = first_given(&of_shots).filter(|_| !may_shoot) {
        let fix = format!("give it an `attack` and a `range` of 2 or more, or remove `{key}`");
        // A sweep may pass through a range at which the unit does not shoot. One that has none was overlooked.
        faults.push(Fault {
            is_unmeant: !stats.has_range,
            ..Fault::warning(format!("has `{key}` but never shoots"), fix)
        });
    }
    faults.extend(useless_weapon(stats, game).map(|(cause, fix)| Fault::warning(cause, fix)));
    let of_grid_melee = [
        ("charge", traits.charge.is_some()),
        ("damage", stats.damage() > 1),
        ("attack_vs", !traits.attack_vs.is_empty() && !stats.shoots()),
    ];
    if let Some(key) = first_given(&of_grid_melee).filter(|_| game.constants.is_miniature) {
        let cause = format!("has `{key}`, which miniature melee does not use");
        faults.push(Fault::warning(cause, "gear and mounts decide that there"));
    }
    faults
}

/// Why a unit can never use its `range` or its `attack`, and the remedy.
pub(super) fn useless_weapon(stats: &Stats, game: &Dma) -> Option<(&'static str, &'static str)> {
    if stats.range >= 2 && stats.attack == 0 && game.mechanics.shot.is_none() {
        let fix = "give it an `attack`, from which a shot's chance comes, or remove its `range`";
        return Some(("has a range but never shoots", fix));
    }
    let is_unarmed = stats.kit.is_some() && stats.attack > 0 && !stats.is_armed && !stats.shoots();
    let cause = "has no weapon, and in miniature melee its `attack` is only for shots";
    is_unarmed.then_some((cause, "give its unit type `gear = [\"sword\"]`"))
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
