//! A compiled scenario, described for `show`.

use super::keys::FORMATIONS;
use crate::describe::Describe;
use crate::describe::briefing::{Briefing, Placement, SideBriefing};
use crate::describe::footprint::GroupPlaces;
use crate::document::fact::{Facts, amended, facts};
use crate::engine::drill::Formation;
use crate::engine::event::SideIndex;
use crate::engine::point::Point;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::setup::stats::Stats;
use crate::rules::napoleonic::{CM, Group, Napoleonic, to_cm};
use crate::scenario::unit_types::UnitType;

/// The gap that a search for other places to deploy leaves between groups.
const ELBOW_ROOM: Point = Point { x: 2 * CM, y: 2 * CM };

impl Describe for Napoleonic {
    fn briefing(&self) -> Briefing {
        let placements = |side| {
            let present = units(self, side).filter(|(group, _)| group.keys.arrives() == 0);
            present.map(move |(group, at)| Placement { side, unit_type: group.unit_type, at: at.into() })
        };
        let unit_types = self.unit_types.iter().map(|unit| (unit.name.clone(), describe_unit(self, unit)));
        Briefing {
            field: facts! { "width" => to_cm(self.field.size.x), "length" => to_cm(self.field.size.y) },
            units: unit_types.collect(),
            sides: (0..2).map(|side| (self.sides[side].name.clone(), describe_side(self, side))).collect(),
            deployment: (0..2).flat_map(placements).collect(),
        }
    }

    fn group_places(&self, side: SideIndex) -> Vec<GroupPlaces> {
        let forward = self.sides[side].edge.forward();
        let standing = |(group, centres): (&Group, &Vec<Point>)| {
            let keys = &group.keys;
            let extent = keys.extent(&self.constants);
            let to_corner = Point { x: -(extent.x / 2), y: forward * (extent.y / 2) };
            let present = centres.iter().filter(|_| keys.arrives() == 0);
            GroupPlaces {
                corners: present.map(|&centre| (centre + to_corner).into()).collect(),
                unit_size: (extent + ELBOW_ROOM).into(),
            }
        };
        self.sides[side].groups.iter().zip(&self.places[side]).map(standing).collect()
    }
}

pub(super) fn units(game: &Napoleonic, side: SideIndex) -> impl Iterator<Item = (&Group, Point)> {
    let groups = game.sides[side].groups.iter().zip(&game.places[side]);
    groups.flat_map(|(group, places)| places.iter().map(move |&at| (group, at)))
}

/// A unit's frontage in `formation`, and its depth on the march; both blank for a general.
fn sizes(game: &Napoleonic, stats: &Stats, formation: Formation) -> Facts {
    let extent =
        |formation| (stats.arm != Arm::General).then(|| stats.extent(stats.figures, formation, &game.constants));
    facts! {
        "frontage_cm" => extent(formation).map(|extent| to_cm(extent.x)),
        "march_depth_cm" => extent(Formation::March).map(|extent| to_cm(extent.y)),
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

/// A unit type's facts. Those that do not apply to its arm are blank, and the cost comes last.
fn describe_unit(game: &Napoleonic, unit: &UnitType<Stats>) -> Facts {
    let stats = &unit.stats;
    let mut facts = amended(&unit.facts, quality(stats));
    facts.extend(facts! {
        "ranks" => (stats.arm == Arm::Infantry).then_some(stats.ranks),
        "caissons" => stats.arm.is_artillery().then_some(stats.has_caissons),
    });
    facts.extend(sizes(game, stats, Formation::Line));
    facts.shift_insert(facts.len() - 1, "cost", unit.cost.into());
    facts
}

fn describe_side(game: &Napoleonic, index: SideIndex) -> SideBriefing {
    let side = &game.sides[index];
    let describe_group = |(group, general): (&Group, &Option<usize>)| {
        let keys = &group.keys;
        let fights = keys.stats.arm != Arm::General;
        let mut facts = amended(&group.facts, quality(&keys.stats));
        facts.extend(sizes(game, &keys.stats, keys.formation));
        facts.extend(facts! {
            "formation" => fights.then_some(FORMATIONS[keys.formation as usize].0),
            "arrives" => keys.arrives(),
            "scripted_turns" => keys.script.turns(),
            "general" => general.filter(|_| fights).map(|general| side.groups[general].name.as_str()),
        });
        (group.name.clone(), facts)
    };
    SideBriefing {
        facts: side.facts.clone(),
        groups: side.groups.iter().zip(&game.commands[index]).map(describe_group).collect(),
    }
}
