//! A compiled scenario, described for `show`, and what in it cannot be meant.

use super::deployment::places;
use super::field::{Gait, is_cover, is_fortification};
use super::flow::Flow;
use super::keys::Profile;
use super::{Group, Skirmish};
use crate::Exact;
use crate::briefing::{Briefing, Facts, Placement, SideBriefing, facts};
use crate::event::SideIndex;
use crate::ground::Surface;
use crate::melee::body::Body;
use crate::melee::gear::Traits;
use crate::point::Point;
use crate::problem::Place;
use crate::scenario::army::UnitType;
use crate::text::reader::Report;

pub(super) fn describe(game: &Skirmish) -> Briefing {
    let steps = |mm| game.constants.melee.measures.steps(mm);
    let placements = |side| {
        figures(game, side).filter(|(group, _)| group.keys.arrival.is_none()).map(move |(group, at)| Placement {
            side,
            unit_type: group.unit_type,
            at: at.into(),
        })
    };
    Briefing {
        field: facts! {
            "width" => steps(game.field.size.x),
            "length" => steps(game.field.size.y),
            "engagement" => game.engagement.map(|engagement| engagement.name()),
            "turns" => game.engagement.map(|_| game.turns),
            "moves_first" => game.moves_first.map(|side| game.sides[side].name.as_str()),
        },
        units: game.unit_types.iter().map(|unit| (unit.name.clone(), describe_unit(unit))).collect(),
        sides: (0..2).map(|side| (game.sides[side].name.clone(), describe_side(game, side))).collect(),
        deployment: (0..2).flat_map(placements).collect(),
    }
}

fn figures(game: &Skirmish, side: SideIndex) -> impl Iterator<Item = (&Group, Point)> {
    let groups = game.sides[side].groups.iter().enumerate();
    groups.flat_map(move |(index, group)| {
        places(game, side, index, group.size.most()).into_iter().map(move |at| (group, at))
    })
}

fn describe_unit(unit: &UnitType<Profile>) -> Facts {
    let (profile, kit) = (&unit.stats, &unit.stats.kit);
    let mut facts = kit.facts();
    facts.extend(facts! {
        "move_cm" => Exact::new(profile.move_mm(kit.mount.is_some()).into(), 10),
        "cost" => unit.cost,
        "role" => profile.role.name(),
        "crew" => profile.crew,
    });
    facts
}

fn describe_side(game: &Skirmish, index: SideIndex) -> SideBriefing {
    let (side, steps) = (&game.sides[index], |mm| game.constants.melee.measures.steps(mm));
    let groups = side.groups.iter().zip(&game.formations[index]).map(|(group, ranks)| {
        let mut facts = group.facts(&game.unit_types);
        facts.extend(facts! {
            "at" => group.keys.arrival.is_none().then(|| vec![steps(ranks.corner.x), steps(ranks.corner.y)]),
            "arrives" => group.keys.arrival.map(|arrival| arrival.step),
            "from" => group.keys.arrival.map(|arrival| arrival.border(side.edge).name()),
            "algorithm" => if group.keys.holds { "hold" } else { "advance" },
            "wait" => group.keys.wait,
            "ambush" => group.keys.is_ambush,
        });
        (group.name.clone(), facts)
    });
    SideBriefing { facts: facts! { "edge" => side.edge.name(), "break_at" => side.break_at }, groups: groups.collect() }
}

pub(super) fn warn(game: &Skirmish, field_place: &Place, report: &Report) {
    for (index, side) in game.sides.iter().enumerate() {
        for (group, ranks) in
            side.groups.iter().zip(&game.formations[index]).filter(|(group, _)| group.keys.arrival.is_none())
        {
            let warn = |cause: &str, fix: &str| {
                report.warn(group.place.problem(format!("group `{}` {cause}", group.name)).fix(fix))
            };
            // Rulebook: each side has one half of the field.
            if (2 * ranks.corner.y - game.field.size.y) * side.edge.forward() > 0 {
                warn("starts in the enemy's half of the field", &format!("move it {}", side.edge.name()));
            }
            let is_in_cover = |at| is_cover(game.field.surface(at));
            let has_village = game.field.tiles.contains(&Surface::Village);
            if group.keys.is_ambush
                && !has_village
                && !ranks.positions(group.size.most()).map(Point::from).all(is_in_cover)
            {
                warn("has nothing to hide its ambush", "put it behind a village, or in a village, town or forest");
            }
        }
    }
    for group in game.sides.iter().flat_map(|side| &side.groups) {
        if group.keys.arrival.is_some_and(|arrival| arrival.step > game.turns) {
            let cause = format!("group `{}` arrives after the last turn", group.name);
            report.warn(group.place.problem(cause).fix(format!("the battle has {} turns", game.turns)));
        }
    }
    if game.sides.iter().any(|side| side.most_units() == 0) {
        let empty = game.sides.iter().filter(|side| side.most_units() == 0);
        empty.for_each(|side| report.warn(side.place.problem(format!("`{}` has no figures", side.name))));
    } else if !(0..2).any(|side| can_hurt(game, side)) {
        report.warn(
            field_place
                .problem("nobody can hurt anybody, so every battle is a draw")
                .fix("give somebody a weapon that pierces"),
        );
    } else if !may_meet(game) {
        let fix = "add a bridge or a ford, let somebody advance, or give a ram to the side that `attacker` names, by default the first";
        report.warn(field_place.problem("the sides can never meet, so every battle is a draw").fix(fix));
    }
}

fn profiles(game: &Skirmish, side: SideIndex) -> impl Iterator<Item = &Profile> {
    game.sides[side].groups.iter().map(|group| &game.unit_types[group.unit_type].stats)
}

fn can_hurt(game: &Skirmish, side: SideIndex) -> bool {
    profiles(game, side).any(|Profile { kit, .. }| {
        profiles(game, 1 - side).any(|Profile { kit: target, .. }| {
            let mut edges = kit.weapons.iter().filter_map(|weapon| Some(weapon.missile.as_ref()?.edge(0)));
            kit.best_blow(Body::fresh(kit, 1), target, Body::fresh(target, 1), kit.mount.is_some()).is_some()
                || edges.any(|edge| target.exposure_to(edge, true) > 0)
        })
    })
}

/// False only if no attack can ever be made.
fn may_meet(game: &Skirmish) -> bool {
    let (field, all) = (&game.field, || (0..2).flat_map(|side| figures(game, side)));
    let breaches = |profile: &Profile| profile.kit.weapons.iter().any(|weapon| weapon.traits.has(Traits::BREACHES));
    let weapons = all().flat_map(|(group, _)| &game.unit_types[group.unit_type].stats.kit.weapons);
    let range = weapons.filter_map(|weapon| Some(weapon.missile.as_ref()?.range_mm)).max();
    if all().all(|(group, _)| group.keys.holds) {
        let reach = range.unwrap_or(0).max(game.constants.reach_mm);
        return figures(game, 0).any(|(_, ours)| figures(game, 1).any(|(_, theirs)| ours.is_within(reach, theirs)));
    }
    let has_way = || {
        let flow = Flow::new(field, Gait { pace_mm: 0, is_cavalry: false }, figures(game, 1).map(|(_, at)| at));
        figures(game, 0).any(|(_, at)| flow.distance(field, at).is_some())
    };
    let can_breach = profiles(game, game.attacker).any(breaches) && field.tiles.iter().copied().any(is_fortification);
    field.is_bare || range.is_some() || can_breach || has_way()
}
