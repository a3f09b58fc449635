//! A compiled scenario, described for `show`.

use super::keys::{FORMATIONS, Stance};
use crate::describe::Describe;
use crate::describe::briefing::{Briefing, Placement, SideBriefing};
use crate::document::exact::Exact;
use crate::document::fact::{Facts, facts};
use crate::engine::drill::Formation;
use crate::engine::event::SideIndex;
use crate::engine::point::Point;
use crate::rules::napoleonic::setup::stats::{Arm, Stats};
use crate::rules::napoleonic::{CM, Group, Napoleonic};

fn cm(mm: i32) -> Exact {
    Exact::new(mm.into(), CM.into())
}

impl Describe for Napoleonic {
    fn briefing(&self) -> Briefing {
        describe(self)
    }
}

fn describe(game: &Napoleonic) -> Briefing {
    let placements = |side| {
        let present = units(game, side).filter(|(group, _)| group.keys.arrives() == 0);
        present.map(move |(group, at)| Placement { side, unit_type: group.unit_type, at: at.into() })
    };
    let unit_types =
        game.unit_types.iter().map(|unit| (unit.name.clone(), describe_unit(game, &unit.stats, unit.cost)));
    Briefing {
        field: facts! { "width" => cm(game.field.size.x), "length" => cm(game.field.size.y) },
        units: unit_types.collect(),
        sides: (0..2).map(|side| (game.sides[side].name.clone(), describe_side(game, side))).collect(),
        deployment: (0..2).flat_map(placements).collect(),
    }
}

pub(super) fn units(game: &Napoleonic, side: SideIndex) -> impl Iterator<Item = (&Group, Point)> {
    let groups = game.sides[side].groups.iter().zip(&game.places[side]);
    groups.flat_map(|(group, places)| places.iter().map(move |&at| (group, at)))
}

/// Its frontage in `formation`, and its depth on the march; nothing for a general.
fn sizes(game: &Napoleonic, stats: &Stats, formation: Formation) -> Facts {
    let extent =
        |formation| (stats.arm != Arm::General).then(|| stats.extent(stats.figures, formation, &game.constants));
    facts! {
        "frontage_cm" => extent(formation).map(|extent| cm(extent.x)),
        "march_depth_cm" => extent(Formation::March).map(|extent| cm(extent.y)),
    }
}

fn quality(stats: &Stats) -> Facts {
    let fights = stats.arm != Arm::General;
    facts! {
        "figures" => stats.figures,
        "status" => fights.then(|| stats.status.name()),
        "morale" => fights.then(|| stats.morale()),
    }
}

fn describe_unit(game: &Napoleonic, stats: &Stats, cost: Exact) -> Facts {
    let mut facts = facts! { "arm" => stats.arm.name() };
    facts.extend(quality(stats));
    facts.extend(facts! {
        "ranks" => (stats.arm == Arm::Infantry).then_some(stats.ranks),
        "caissons" => stats.arm.is_artillery().then_some(stats.has_caissons),
    });
    facts.extend(sizes(game, stats, Formation::Line));
    facts.extend(facts! { "cost" => cost });
    facts
}

fn describe_side(game: &Napoleonic, index: SideIndex) -> SideBriefing {
    let side = &game.sides[index];
    let describe_group = |(group, general): (&Group, &Option<usize>)| {
        let (keys, fights) = (&group.keys, group.keys.stats.arm != Arm::General);
        let mut facts = group.facts(&game.unit_types);
        facts.extend(quality(&keys.stats));
        facts.extend(facts! { "formation" => fights.then_some(FORMATIONS[keys.formation as usize].0) });
        facts.extend(sizes(game, &keys.stats, keys.formation));
        facts.extend(facts! {
            "at" => keys.at.as_ref().map(|(at, _)| vec![cm(at.x), cm(at.y)]),
            "facing" => keys.facing.map(|facing| facing.degrees()),
            "algorithm" => if keys.stance == Stance::Hold { "hold" } else { "advance" },
            "reserve" => keys.is_reserve,
            "wait" => keys.wait,
            "arrives" => keys.arrives(),
            "from" => keys.arrival.and_then(|arrival| arrival.from).map(|border| border.name()),
        "chains" => keys.chains,
            "scripted_turns" => keys.script.turns(),
            "general" => general.filter(|_| fights).map(|general| side.groups[general].name.as_str()),
        });
        (group.name.clone(), facts)
    };
    SideBriefing {
        facts: facts! { "edge" => side.edge.name(), "break_at" => side.break_at, "holds_until" => side.keys.holds_until },
        groups: side.groups.iter().zip(&game.commands[index]).map(describe_group).collect(),
    }
}
