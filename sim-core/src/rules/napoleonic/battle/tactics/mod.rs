//! The cards that a unit lays when it has no script. All of it is house rules.
//!
//! Each arm decides for itself from what it sees, by the estimates of `prospects`. In a concerted army, `army` first says how near each may go.

mod army;
mod foot;
mod guns;
mod horse;
mod movement;
mod posts;
mod prospects;
mod sight;
mod squares;
mod staff;

pub(super) use self::army::Posture;
pub(super) use self::sight::Sighting;
use super::Battle;
use crate::engine::drill::{Card, Formation};
use crate::engine::event::Observer;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::cards::{Cards, LaidCard};
use crate::rules::napoleonic::geometry::{Base, Heading, Lane};
use crate::rules::napoleonic::{CM, WHOLE, part};

/// A unit that means to attack stops this far from the enemy.
const ATTACKING_GAP_MM: i32 = 4 * CM;
/// An enemy in a unit's path is attacked without a wheel if he is less than this far off its heading.
const STRAIGHT_ATTACK_DEGREES: i32 = 60;
/// The fewest turns that a square stands, or a battery keeps to its choice, after it last had cause to.
const SETTLING_TURNS: u32 = 2;

fn stand() -> Cards {
    Cards::one(Card::Fire)
}

impl<O: Observer> Battle<'_, O> {
    pub(super) fn choose_cards(&mut self, id: usize) -> Cards {
        if self.units[id].is_general() {
            return self.choose_general_cards(id);
        }
        let mut sighting = if self.is_concerted(id) { self.sighting_in_concert(id) } else { self.sight(id) };
        if let Some(cards) = self.choose_mission_cards(id, &mut sighting) {
            return cards;
        }
        let Some(sighting) = sighting else { return stand() };
        match self.units[id].arm {
            Arm::Infantry if self.units[id].parent.is_some() => self.choose_chain_cards(id, sighting),
            Arm::Infantry => self.choose_battalion_cards(id, sighting),
            arm if arm.is_cavalry() => self.choose_squadron_cards(id, sighting),
            _ => self.choose_battery_cards(id, sighting),
        }
    }

    fn is_concerted(&self, id: usize) -> bool {
        self.postures[self.units[id].side].is_concerted
    }

    fn musket_range_mm(&self) -> i32 {
        self.constants.fire.range_mm(Arm::Infantry)
    }

    /// The cards for an attack on `enemy`, if it can be reached this turn with nobody in the way.
    fn attack_on(&mut self, id: usize, enemy: usize) -> Option<Cards> {
        let from = self.units[id].base.centre;
        let at = self.units[enemy].base.nearest_to(self.units[id].base.centre);
        let turn = self.turn_toward(id, at);
        let unit = &self.units[id];
        let field = &self.game.field;
        let is_ahead =
            !unit.is_retreating && unit.base.lane(unit.base.way).distance_to(&self.units[enemy].base).is_some();
        let turn = if is_ahead && turn.abs() < STRAIGHT_ATTACK_DEGREES { 0 } else { turn };
        let way = if turn == 0 && !unit.is_retreating { unit.base.way } else { Heading::of(at - from).way() };
        let reach_mm = part(unit.attack_mm(self.constants), WHOLE - unit.clock - self.time_to_wheel(unit, turn));
        let lane = Base { way, ..unit.base }.lane(way);
        let (gap_mm, _) = self
            .first_in(lane, reach_mm.max(0), 1 - unit.side, |_| true)
            .filter(|&(_, first)| first == enemy || !self.units[first].is_formed())?;
        let is_in_the_way = |other: usize| other != id && self.units[other].is_formed();
        if self.first_in(Lane { half_width: 0, ..lane }, gap_mm, unit.side, is_in_the_way).is_some()
            || field.travel(from, way, reach_mm, gap_mm, self.constants.manoeuvre.obstacle_pace).mm != gap_mm
        {
            return None;
        }
        Some(if turn == 0 { Cards::one(Card::Attack) } else { Cards::two(LaidCard::turn(turn), Card::Attack) })
    }

    /// The formation that a unit fights in: the one that it began in, unless that is only for marching or for standing.
    fn battle_formation(&self, id: usize) -> Formation {
        match self.units[id].keys.formation {
            formation @ (Formation::Column | Formation::Dispersed) => formation,
            _ => Formation::Line,
        }
    }

    /// The card that brings a unit into its battle formation; `None` if it is in that already, or may go on marching.
    fn deployment(&self, id: usize, sighting: Sighting) -> Option<Cards> {
        let unit = &self.units[id];
        let wanted = self.battle_formation(id);
        let marches_on = unit.formation == Formation::March
            && sighting.gap_mm > self.constants.doctrine.deploy_mm
            && self.is_on_the_approach(id);
        (unit.formation != wanted && !marches_on).then(|| Cards::one(LaidCard::form(wanted)))
    }
}
