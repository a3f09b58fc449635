//! Set-ups that are allowed, but are probably mistakes.

use super::briefing::figures;
use super::deployment::{places, west_end_of_front};
use super::keys::{Engagement, GroupKeys};
use crate::document::exact::Exact;
use crate::document::problem::Place;
use crate::document::reader::Report;
use crate::engine::event::SideIndex;
use crate::engine::ground::Surface;
use crate::rules::miniature::body::Body;
use crate::rules::miniature::gear::WeaponFlags;
use crate::rules::skirmish::Skirmish;
use crate::rules::skirmish::field::flow::Flow;
use crate::rules::skirmish::field::{Gait, is_cover, is_fortification, is_houses};
use crate::rules::skirmish::stats::Stats;
use crate::scenario::algorithm::Algorithm;
use crate::scenario::plan::Order;

pub(super) fn warn(game: &Skirmish, field_place: &Place, report: &Report) {
    if game.least_table.is_some_and(|table| table != game.field.size) {
        let steps = game.field.size.x / game.constants.melee.measures.step_mm;
        let cause = format!("the armies do not fit on the rulebook's table, so it is widened to {steps} steps");
        let fix = "use fewer figures, or set `field_width_steps` and `width` yourself";
        report.warn(field_place.problem(cause).fix(fix));
    }
    warn_of_starting_places(game, report);
    warn_of_arrivals(game, report);
    let goes_forward = |keys: &GroupKeys, order: Option<_>| {
        order.unwrap_or(Order::Follow(keys.algorithm)) != Order::Follow(Algorithm::Hold)
    };
    game.plans.warn_of_dead_entries(&game.sides, game.turns, Exact::whole(0), goes_forward, report);
    warn_of_no_contest(game, field_place, report);
}

fn warn_of_starting_places(game: &Skirmish, report: &Report) {
    for (index, side) in game.sides.iter().enumerate() {
        for (number, group) in side.groups.iter().enumerate().filter(|(_, group)| group.keys.arrival.is_none()) {
            let Some(corner) = west_end_of_front(game, index, number) else { continue };
            let warn = |cause: &str, fix: &str| {
                report.warn(group.place.problem(format!("group `{}` {cause}", group.name)).fix(fix))
            };
            // Reading: each side deploys in its own half of the field.
            if (2 * corner.y - game.field.size.y) * side.edge.forward() > 0 {
                warn("starts in the enemy's half of the field", &format!("move it {}", side.edge.name()));
            }
            let is_in_cover = |at| is_cover(game.field.surface(at));
            let hides =
                |&surface: &Surface| is_houses(surface) || surface == Surface::SteepHill || is_fortification(surface);
            if group.keys.is_ambush
                && !game.field.tiles.iter().any(hides)
                && !places(game, index, number, group.size.most()).into_iter().all(is_in_cover)
            {
                warn("has nothing to hide its ambush", "put it behind houses, or among houses or trees");
            }
        }
    }
}

fn warn_of_arrivals(game: &Skirmish, report: &Report) {
    for group in game.sides.iter().flat_map(|side| &side.groups) {
        if group.keys.arrival.is_some_and(|arrival| arrival.step > game.turns) {
            let cause = format!("group `{}` arrives after the last turn", group.name);
            report.warn(group.place.problem(cause).fix(format!("the battle has {} turns", game.turns)));
        }
    }
}

fn warn_of_no_contest(game: &Skirmish, field_place: &Place, report: &Report) {
    let result =
        if game.engagement == Some(Engagement::Siege) { "the garrison always wins" } else { "every battle is a draw" };
    if game.sides.iter().any(|side| side.most_units() == 0) {
        for side in game.sides.iter().filter(|side| side.most_units() == 0) {
            report.warn(side.place.problem(format!("`{}` has no figures", side.name)));
        }
    } else if !(0..2).any(|side| can_hurt(game, side)) {
        report.warn(
            field_place
                .problem(format!("nobody can hurt anybody, so {result}"))
                .fix("give somebody a weapon that pierces"),
        );
    } else if !may_meet(game) {
        let fix = "add a bridge or a ford, let somebody advance, or give a ram to the side that `attacker` names, by default the first";
        report.warn(field_place.problem(format!("the sides can never meet, so {result}")).fix(fix));
    }
}

fn fielded_stats(game: &Skirmish, side: SideIndex) -> impl Iterator<Item = &Stats> {
    game.sides[side].groups.iter().map(|group| &game.unit_types[group.unit_type].stats)
}

fn can_hurt(game: &Skirmish, side: SideIndex) -> bool {
    fielded_stats(game, side).any(|Stats { kit, .. }| {
        fielded_stats(game, 1 - side).any(|Stats { kit: target, .. }| {
            let mut shots = kit.weapons.iter().filter_map(|weapon| Some(weapon.missile.as_ref()?.penetration(0)));
            kit.best_blow(Body::fresh(kit, 1), target, Body::fresh(target, 1), kit.mount.is_some()).is_some()
                || shots.any(|shot| target.exposure_to(shot, true) > 0)
        })
    })
}

/// Whether the sides may come to blows or shots. In doubt the answer is yes, so that no warning is false.
fn may_meet(game: &Skirmish) -> bool {
    let field = &game.field;
    let all = || (0..2).flat_map(|side| figures(game, side));
    let breaches = |stats: &Stats| stats.kit.weapons.iter().any(|weapon| weapon.flags.has(WeaponFlags::BREACHES));
    let weapons = all().flat_map(|(group, _)| &game.unit_types[group.unit_type].stats.kit.weapons);
    let range = weapons.filter_map(|weapon| Some(weapon.missile.as_ref()?.range_mm)).max();
    if game.plans.is_empty() && all().all(|(group, _)| group.keys.algorithm != Algorithm::Advance) {
        let reach = range.unwrap_or(0).max(game.constants.reach_mm);
        return figures(game, 0).any(|(_, ours)| figures(game, 1).any(|(_, theirs)| ours.is_within(reach, theirs)));
    }
    let has_way = || {
        let flow = Flow::new(
            field,
            Gait { pace_mm: 0, is_cavalry: false },
            &game.constants,
            figures(game, 1).map(|(_, at)| at),
        );
        figures(game, 0).any(|(_, at)| flow.distance(field, at).is_some())
    };
    let can_breach =
        fielded_stats(game, game.attacker).any(breaches) && field.tiles.iter().copied().any(is_fortification);
    field.is_bare || range.is_some() || can_breach || has_way()
}
