//! A compiled scenario, described for `show`.

use super::deployment::places;
use super::stats::Stats;
use crate::describe::Describe;
use crate::describe::briefing::{Briefing, Placement, SideBriefing};
use crate::document::exact::Exact;
use crate::document::fact::{Facts, facts};
use crate::engine::event::SideIndex;
use crate::engine::point::Point;
use crate::rules::skirmish::{Group, Skirmish};
use crate::scenario::sides::UnitType;

impl Describe for Skirmish {
    fn briefing(&self) -> Briefing {
        describe(self)
    }
}

fn describe(game: &Skirmish) -> Briefing {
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

pub(super) fn figures(game: &Skirmish, side: SideIndex) -> impl Iterator<Item = (&Group, Point)> {
    let groups = game.sides[side].groups.iter().enumerate();
    groups.flat_map(move |(index, group)| {
        places(game, side, index, group.size.most()).into_iter().map(move |at| (group, at))
    })
}

fn describe_unit(unit: &UnitType<Stats>) -> Facts {
    let (stats, kit) = (&unit.stats, &unit.stats.kit);
    let mut facts = kit.facts();
    facts.extend(facts! {
        "move_cm" => Exact::new(stats.move_mm(kit.mount.is_some()).into(), 10),
        "cost" => unit.cost,
        "role" => stats.role.name(),
        "crew" => stats.crew,
    });
    facts
}

fn describe_side(game: &Skirmish, index: SideIndex) -> SideBriefing {
    let (side, steps) = (&game.sides[index], |mm| game.constants.melee.measures.steps(mm));
    let groups = side.groups.iter().zip(&game.ranks[index]).map(|(group, ranks)| {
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
