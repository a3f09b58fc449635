//! A compiled scenario, described for `show`, and what in it cannot be meant.

use super::keys::{FORMATIONS, Stance};
use crate::briefing::{Briefing, Facts, Placement, SideBriefing, facts};
use crate::event::SideIndex;
use crate::napoleonic::geometry::Block;
use crate::napoleonic::troop::{Arm, Troop};
use crate::napoleonic::{CM, Group, Napoleonic};
use crate::point::Point;
use crate::text::reader::Report;
use crate::{Exact, Formation};

fn cm(mm: i32) -> Exact {
    Exact::new(mm.into(), CM.into())
}

pub(in crate::napoleonic) fn describe(game: &Napoleonic) -> Briefing {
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

fn units(game: &Napoleonic, side: SideIndex) -> impl Iterator<Item = (&Group, Point)> {
    let groups = game.sides[side].groups.iter().zip(&game.places[side]);
    groups.flat_map(|(group, places)| places.iter().map(move |&at| (group, at)))
}

/// Its frontage in `formation`, and its depth on the march; nothing for a general.
fn sizes(game: &Napoleonic, troop: &Troop, formation: Formation) -> Facts {
    let extent =
        |formation| (troop.arm != Arm::General).then(|| troop.extent(troop.figures, formation, &game.constants));
    facts! {
        "frontage_cm" => extent(formation).map(|extent| cm(extent.x)),
        "march_depth_cm" => extent(Formation::March).map(|extent| cm(extent.y)),
    }
}

fn quality(troop: &Troop) -> Facts {
    let fights = troop.arm != Arm::General;
    facts! {
        "figures" => troop.figures,
        "status" => fights.then(|| troop.status.name()),
        "morale" => fights.then(|| troop.morale()),
    }
}

fn describe_unit(game: &Napoleonic, troop: &Troop, cost: Exact) -> Facts {
    let mut facts = facts! { "arm" => troop.arm.name() };
    facts.extend(quality(troop));
    facts.extend(facts! {
        "ranks" => (troop.arm == Arm::Infantry).then_some(troop.ranks),
        "caissons" => troop.arm.is_artillery().then_some(troop.has_caissons),
    });
    facts.extend(sizes(game, troop, Formation::Line));
    facts.extend(facts! { "cost" => cost });
    facts
}

fn describe_side(game: &Napoleonic, index: SideIndex) -> SideBriefing {
    let side = &game.sides[index];
    let describe_group = |(group, general): (&Group, &Option<usize>)| {
        let (keys, fights) = (&group.keys, group.keys.troop.arm != Arm::General);
        let mut facts = group.facts(&game.unit_types);
        facts.extend(quality(&keys.troop));
        facts.extend(facts! { "formation" => fights.then_some(FORMATIONS[keys.formation as usize].0) });
        facts.extend(sizes(game, &keys.troop, keys.formation));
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

/// A group of each side, if two of their units overlap at the start.
fn mingled(game: &Napoleonic) -> Option<[&Group; 2]> {
    let [first, second] = [0, 1].map(|side| {
        let present = units(game, side).filter(|(group, _)| group.keys.arrives() == 0);
        let troops = present.filter(|(group, _)| group.keys.troop.arm != Arm::General);
        let block = |Group { keys, .. }: &Group, centre| Block {
            centre,
            way: keys.heading(game.sides[side].edge).way(),
            half: keys.troop.extent(keys.troop.figures, keys.formation, &game.constants).scaled(1, 2),
        };
        troops.map(|(group, centre)| (group, block(group, centre))).collect::<Vec<_>>()
    });
    first.iter().find_map(|(one, block)| {
        second.iter().find(|(_, other)| block.is_within(0, other)).map(|(other, _)| [*one, *other])
    })
}

pub(super) fn warn(game: &Napoleonic, report: &Report) {
    if let Some([one, other]) = mingled(game) {
        let cause = format!("`{}` starts on top of the enemy's `{}`", other.name, one.name);
        report.warn(other.place.problem(cause).fix("give it another `at`"));
    }
    for (index, side) in game.sides.iter().enumerate() {
        if units(game, index).all(|(group, _)| group.keys.troop.arm == Arm::General) {
            let cause = format!("`{}` has no troops, so every battle ends at once", side.name);
            report.warn(side.place.problem(cause).fix("give it a battalion, a squadron or a battery"));
        }
        if side.keys.holds_until.is_some_and(|turn| turn > game.max_steps) {
            let cause = format!("`{}` is to hold until after the last turn", side.name);
            report.warn(side.place.problem(cause).fix("raise `max_steps`"));
        }
        for (place, group) in side.groups.iter().enumerate() {
            let warn =
                |cause: &str, fix: &str| report.warn(group.place.problem(format!("`{}` {cause}", group.name)).fix(fix));
            if group.keys.arrives() > game.max_steps {
                warn("arrives after the last turn", "raise `max_steps`");
            }
            if group.keys.chains == 0 && group.keys.chain_script.turns() > 0 {
                warn("has `chain_orders` and no chains", "add `chains = 1`");
            }
            if group.keys.troop.arm == Arm::General && !game.commands[index].contains(&Some(place)) {
                warn("commands nobody", "list the groups of each general under `commands`");
            }
        }
    }
}
