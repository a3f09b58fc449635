//! A compiled scenario, described for `show`.

use super::deployment::{places, west_end_of_front};
use crate::describe::Describe;
use crate::describe::briefing::{Briefing, Placement, SideBriefing};
use crate::describe::footprint::GroupPlaces;
use crate::document::fact::{amended, facts};
use crate::engine::event::SideIndex;
use crate::engine::ground::Position;
use crate::engine::point::Point;
use crate::rules::skirmish::{Group, Skirmish};
use crate::scenario::arrival::Arrival;

impl Describe for Skirmish {
    fn briefing(&self) -> Briefing {
        let steps = |mm| self.constants.melee.measures.steps(mm);
        let placements =
            |side| {
                figures(self, side)
                    .filter(|(group, _)| group.keys.arrival.is_none())
                    .map(move |(group, at)| Placement { side, unit_type: group.unit_type, at: at.into() })
            };
        Briefing {
            field: facts! {
                "width" => steps(self.field.size.x),
                "length" => steps(self.field.size.y),
                "engagement" => self.engagement.map(|engagement| engagement.name()),
                "turns" => self.engagement.map(|_| self.turns),
                "moves_first" => self.moves_first.map(|side| self.sides[side].name.as_str()),
            },
            units: self.unit_types.iter().map(|unit| (unit.name.clone(), unit.facts.clone())).collect(),
            sides: (0..2).map(|side| (self.sides[side].name.clone(), describe_side(self, side))).collect(),
            deployment: (0..2).flat_map(placements).collect(),
        }
    }

    fn group_places(&self, side: SideIndex) -> Vec<GroupPlaces> {
        let unit_size = Position { x: self.constants.reach_mm, y: self.constants.reach_mm };
        let standing = |(index, group): (usize, &Group)| {
            let present = if group.keys.arrival.is_none() { group.size.most() } else { 0 };
            GroupPlaces { corners: places(self, side, index, present).into_iter().map(Into::into).collect(), unit_size }
        };
        self.sides[side].groups.iter().enumerate().map(standing).collect()
    }
}

pub(super) fn figures(game: &Skirmish, side: SideIndex) -> impl Iterator<Item = (&Group, Point)> {
    let groups = game.sides[side].groups.iter().enumerate();
    groups.flat_map(move |(index, group)| {
        places(game, side, index, group.size.most()).into_iter().map(move |at| (group, at))
    })
}

fn describe_side(game: &Skirmish, index: SideIndex) -> SideBriefing {
    let side = &game.sides[index];
    let steps = |mm| game.constants.melee.measures.steps(mm);
    let groups = side.groups.iter().enumerate().map(|(number, group)| {
        let at = west_end_of_front(game, index, number).map(|corner| vec![steps(corner.x), steps(corner.y)]);
        let mut facts = amended(&group.facts, facts! { "at" => at });
        facts.extend(Arrival::facts(group.keys.arrival, side.edge));
        (group.name.clone(), facts)
    });
    SideBriefing { facts: side.facts.clone(), groups: groups.collect() }
}
