//! The tactics of battalions and their chains.

use super::squares::Danger;
use super::{ATTACKING_GAP_MM, Battle, Sighting, stand};
use crate::engine::drill::{Card, Formation};
use crate::engine::event::Observer;
use crate::rules::napoleonic::CM;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::battle::unit::MoraleState;
use crate::rules::napoleonic::cards::{Cards, LaidCard};
use crate::rules::napoleonic::geometry::Heading;

/// Troops within this distance of the enemy go at the quick step, behind their chains.
const ACTION_MM: i32 = 100 * CM;
/// A line whose fire is over this many times the enemy's closes to `CLOSE_RANGE_MM`.
const CLOSING_ODDS: i32 = 2;
const CLOSE_RANGE_MM: i32 = 14 * CM;
/// How far a line goes in a turn toward an enemy who is near and hidden.
const BLIND_STEP_MM: i32 = 4 * CM;
/// A chain that is nearer than this to its post stays where it is.
const CHAIN_IN_PLACE_MM: i32 = 2 * CM;

impl<O: Observer> Battle<'_, O> {
    pub(super) fn choose_battalion_cards(&mut self, id: usize, sighting: Sighting) -> Cards {
        if self.watch_for_cavalry(id) == Danger::Cavalry {
            return self.choose_square_cards(id, sighting);
        }
        let unit = &self.units[id];
        let keeps_square =
            unit.formation == Formation::Square && unit.keys.formation == Formation::Square && !sighting.may_advance;
        if let Some(cards) = self.deployment(id, sighting).filter(|_| !keeps_square) {
            return cards;
        }
        if self.is_screen_due(id, sighting) {
            return self.send_screen(id, sighting);
        }
        if self.would_attack(id, sighting)
            && let Some(cards) = self.attack_on(id, sighting.enemy)
        {
            return cards;
        }
        match sighting.may_advance {
            true if self.has_cavalry_in_its_sights(id, sighting) => stand(),
            true => self.close_in(id, sighting),
            false => self.face_and_fire(id, sighting),
        }
    }

    /// Whether cavalry stands within a volley, between a battalion and the enemy that it is making for. The battalion
    /// shoots it away, and is not drawn after it.
    fn has_cavalry_in_its_sights(&self, id: usize, sighting: Sighting) -> bool {
        let within_mm = self.constants.doctrine.volley_mm.min(sighting.gap_mm - 1);
        self.cavalry_near(id, within_mm)
            .any(|horse| !self.units[horse].is_broken() && self.range_to(id, horse, within_mm).is_some())
    }

    fn choose_square_cards(&mut self, id: usize, sighting: Sighting) -> Cards {
        let is_hidden = || self.game.field.hides(self.units[id].base.centre, sighting.at);
        match self.units[id].formation {
            Formation::Square if sighting.may_advance && (sighting.gap_mm > self.musket_range_mm() || is_hidden()) => {
                self.approach(id, sighting, Card::Walk, CLOSE_RANGE_MM)
            }
            Formation::Square => stand(),
            _ => Cards::two(Card::Square, Card::Fire),
        }
    }

    fn is_screen_due(&self, id: usize, sighting: Sighting) -> bool {
        let unit = &self.units[id];
        let doctrine = &self.constants.doctrine;
        unit.chains_unsent > 0
            && (2 * doctrine.screen_mm..=ACTION_MM).contains(&sighting.gap_mm)
            && unit.is_steady()
            && unit.formation != Formation::March
    }

    /// Sends out a battalion's chains. The battalion marches on meanwhile, lest it fall out of the line.
    fn send_screen(&mut self, id: usize, sighting: Sighting) -> Cards {
        if sighting.may_advance
            && let Cards(order, None) = self.close_in(id, sighting)
        {
            return Cards::two(Card::Disperse, order);
        }
        Cards::one(Card::Disperse)
    }

    fn would_attack(&self, id: usize, sighting: Sighting) -> bool {
        let unit = &self.units[id];
        sighting.may_advance
            && sighting.gap_mm <= unit.attack_mm(self.constants)
            && unit.is_steady()
            && unit.can_attack()
            && (unit.formation == Formation::Column || self.gain_by_attack(id, sighting.enemy, sighting.gap_mm) > 0)
    }

    /// A battalion crosses the ground that the enemy's fire sweeps at the quick step. A column halts as soon
    /// as it is within reach for its attack, and a line as soon as its fire tells, or when the enemy is coming to it.
    fn close_in(&mut self, id: usize, sighting: Sighting) -> Cards {
        let unit = &self.units[id];
        let enemy = &self.units[sighting.enemy];
        let pace = if sighting.gap_mm < ACTION_MM { self.brisk_pace(id) } else { Card::Walk };
        let pace_mm = unit.pace_mm(pace == Card::Quick, self.constants);
        let reach_mm = unit.attack_mm(self.constants) - CM / 2;
        if unit.formation == Formation::Column {
            // A column that is within reach already had something in the way of its attack, and so goes closer.
            let halt_mm = if sighting.gap_mm > reach_mm + CM / 2 { reach_mm } else { ATTACKING_GAP_MM };
            return self.approach(id, sighting, pace, halt_mm);
        }
        let volley_mm = self.constants.doctrine.volley_mm;
        let is_near = sighting.gap_mm - pace_mm < volley_mm;
        let closes = is_near && self.has_upper_hand(id, sighting.enemy);
        let range_mm = if closes { volley_mm.min(CLOSE_RANGE_MM) } else { volley_mm };
        let excess_mm = sighting.gap_mm - range_mm;
        let is_coming = enemy.has_advanced && enemy.is_steady() && enemy.arm == Arm::Infantry;
        let halt_mm = match excess_mm {
            // A line that cannot see its enemy, as in a wood, feels its way forward, ready to fire.
            ..=CM if self.game.field.hides(unit.base.centre, sighting.at) => sighting.gap_mm - BLIND_STEP_MM,
            ..=CM => return self.face_and_fire(id, sighting),
            _ if is_coming && sighting.gap_mm <= self.musket_range_mm() => return self.face_and_fire(id, sighting),
            _ if is_coming => range_mm + excess_mm / 2,
            _ => range_mm,
        };
        match self.approach(id, sighting, pace, halt_mm) {
            Cards(order, None) if order.card == pace && order.amount < Some(pace_mm) => Cards::two(order, Card::Fire),
            cards => cards,
        }
    }

    /// Whether a line gains by coming to close quarters: with the bayonet, or because the enemy can hardly reply.
    fn has_upper_hand(&self, id: usize, enemy: usize) -> bool {
        let hits =
            |firer: usize, target: usize| self.expected_hits(&self.units[firer], &self.units[target], CLOSE_RANGE_MM);
        hits(id, enemy) > CLOSING_ODDS * hits(enemy, id) || self.gain_by_attack(id, enemy, CLOSE_RANGE_MM) > 0
    }

    /// A chain fires from before its battalion, and comes back when the lines close, cavalry nears, or it wavers.
    pub(super) fn choose_chain_cards(&mut self, id: usize, sighting: Sighting) -> Cards {
        let Some(parent) = self.battalion_of(id) else { return stand() };
        let chain = &self.units[id];
        let battalion = &self.units[parent].base;
        let doctrine = &self.constants.doctrine;
        let is_squeezed =
            battalion.is_within(doctrine.volley_mm + doctrine.screen_mm / 2, &self.units[sighting.enemy].base);
        if chain.is_recalled || is_squeezed || chain.morale_state != MoraleState::Steady || self.fears_cavalry(id) {
            return self.recall(id);
        }
        let lead_mm = doctrine.screen_mm
            + if sighting.may_advance { self.units[parent].pace_mm(true, self.constants) } else { 0 };
        let post = battalion.centre
            + battalion.way.times(battalion.half.y + lead_mm)
            + battalion.way.right().times(chain.offset_mm);
        let way = post - chain.base.centre;
        let walk = LaidCard { toward: Some(Heading::of(way)), ..LaidCard::up_to(Card::Walk, way.length()) };
        match way.length() {
            mm if mm < CHAIN_IN_PLACE_MM => stand(),
            _ if self.has_target(id) => stand(),
            mm if mm > chain.pace_mm(false, self.constants) => Cards::one(LaidCard { card: Card::Quick, ..walk }),
            _ => Cards::two(walk, Card::Fire),
        }
    }
}
