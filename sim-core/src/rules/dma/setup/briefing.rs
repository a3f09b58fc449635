//! A compiled scenario, described for `show`.

use std::collections::BTreeSet;

use crate::describe::Describe;
use crate::describe::briefing::{Briefing, Placement, SideBriefing};
use crate::describe::footprint::GroupPlaces;
use crate::document::fact::{Facts, amended, facts};
use crate::engine::event::SideIndex;
use crate::engine::ground::Position;
use crate::rules::dma::Dma;
use crate::rules::dma::keys::Algorithm;
use crate::scenario::arrival::Arrival;

impl Describe for Dma {
    fn briefing(&self) -> Briefing {
        let deployment: Vec<_> = (0..2).flat_map(|side| placements(self, side)).collect();
        let outside =
            |side| deployment.iter().filter(|unit| unit.side == side && !self.field.open.contains(unit.at)).count();
        let sides = (0..2).map(|side| (self.sides[side].name.clone(), describe_side(self, side, outside(side) as u32)));
        Briefing {
            field: amended(
                &self.field_keys.facts,
                facts! { "melee" => self.constants.is_miniature.then_some("skirmish") },
            ),
            units: self.unit_types.iter().map(|unit| (unit.name.clone(), unit.facts.clone())).collect(),
            sides: sides.collect(),
            deployment,
        }
    }

    fn group_places(&self, side: SideIndex) -> Vec<GroupPlaces> {
        let unit_size = Position { x: 1, y: 1 };
        self.typical_places[side].iter().map(|cells| GroupPlaces { corners: cells.clone(), unit_size }).collect()
    }

    fn stances(&self, side: SideIndex, algorithm: &str) -> Vec<Facts> {
        match Algorithm::NAMED.iter().find(|(name, _)| *name == algorithm) {
            // No order makes a siege tower of other troops.
            Some((_, Algorithm::SiegeTower)) => Vec::new(),
            Some((_, Algorithm::Hunt)) => {
                let prey: BTreeSet<_> = self.sides[1 - side].groups.iter().map(|group| group.unit_type).collect();
                let hunt =
                    |prey: usize| facts! { "algorithm" => algorithm, "prey" => self.unit_types[prey].name.as_str() };
                prey.into_iter().map(hunt).collect()
            }
            _ => vec![facts! { "algorithm" => algorithm }],
        }
    }
}

fn placements(game: &Dma, side: SideIndex) -> impl Iterator<Item = Placement> {
    game.sides[side]
        .groups
        .iter()
        .zip(&game.typical_places[side])
        .flat_map(move |(group, cells)| cells.iter().map(move |&at| Placement { side, unit_type: group.unit_type, at }))
}

fn describe_side(game: &Dma, index: SideIndex, excluded: u32) -> SideBriefing {
    let side = &game.sides[index];
    let groups = side.groups.iter().zip(&game.typical_places[index]).map(|(group, cells)| {
        let mut facts = amended(&group.facts, facts! { "at" => cells.first().map(|at| vec![at.x, at.y]) });
        facts.extend(Arrival::facts(group.keys.arrival, side.edge));
        (group.name.clone(), facts)
    });
    let march = &game.marches[index];
    let stretches: Vec<_> =
        march.stretches.iter().map(|stretch| format!("{} for {} days", stretch.terrain.name(), stretch.days)).collect();
    let worked_out = facts! {
        "march" => stretches.iter().map(String::as_str).collect::<Vec<_>>(),
        "march_days" => march.days(),
        "excluded" => excluded,
    };
    SideBriefing { facts: amended(&side.facts, worked_out), groups: groups.collect() }
}
