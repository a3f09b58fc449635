//! Who is in a battle, and what sentences call them.

use sim_core::{Briefing, Ending, Naming, SideIndex, Stage};

use super::profile::Profiles;
use super::scene::{Scene, Troop, Unit};
use crate::render::sides::Sides;
use crate::render::words::counted;

pub struct Cast {
    pub stage: Stage,
    pub profiles: Profiles,
    pub sides: Sides,
}

impl Cast {
    /// A saved battle has no `briefing` and no `naming` if this version cannot read its scenario.
    pub fn new(stage: Stage, briefing: Option<&Briefing>, naming: Option<Naming>) -> Self {
        let sides = Sides(naming.unwrap_or_else(|| Naming::plain(&stage.side_names)));
        Self { profiles: Profiles::new(&stage, briefing), stage, sides }
    }

    /// The group's `name`, or else such as `the English vanguard`.
    pub(super) fn troops(&self, troop: Troop) -> String {
        let (Sides(naming), key) = (&self.sides, troop.key(&self.stage));
        let name = naming.groups.get(&[naming.keys[troop.side].clone(), key.to_owned()]);
        name.cloned().unwrap_or_else(|| self.sides.troops(troop.side, key))
    }

    /// `12 of 80 lost and 30 running or fled`.
    pub(super) fn losses_and_flight(&self, scene: &Scene, side: SideIndex) -> String {
        let total = |measure: fn(&Unit) -> u64| scene.total(side, measure);
        let lost = format!(
            "{} of {} lost",
            self.sides.number(total(|it| it.lost)),
            self.sides.amount(total(|it| it.strength))
        );
        match total(Unit::in_flight) {
            0 => lost,
            running => format!("{lost} and {} running or fled", self.sides.number(running)),
        }
    }

    /// `red broke, with 12 of 80 lost`.
    pub(super) fn broke(&self, scene: &Scene, side: SideIndex) -> String {
        format!("{} broke, with {}", self.sides.name(side), self.losses_and_flight(scene, side))
    }

    /// The result as a sentence, with the `end` of the battle's row.
    pub fn ending(&self, ending: &Ending) -> String {
        let winner = ending.winner.map_or("A draw".to_owned(), |side| format!("{} won", self.sides.opening(side)));
        format!("{winner} after {} ({}).", counted(ending.steps.into(), "step"), ending.end)
    }
}
