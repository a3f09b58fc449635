//! The tactics of battalions and their chains.

use super::squares::Danger;
use super::{ATTACKING_GAP_MM, Battle, Sighting, stand};
use crate::engine::drill::{Card, Formation};
use crate::engine::event::Observer;
use crate::rules::napoleonic::CM;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::battle::unit::{Mission, MoraleState};
use crate::rules::napoleonic::cards::{Cards, LaidCard};
use crate::rules::napoleonic::geometry::Heading;

/// A line that is not concerted attacks with the bayonet only if it would lead the melee by this much.
const BAYONET_LEAD: i32 = 2;
/// A concerted line attacks only if it would lead the melee by this much, after the enemy's closing volley.
const BAYONET_LEAD_UNDER_FIRE: i32 = 0;
/// In concert, troops within this distance of the enemy go at the quick step, behind their chains.
const ACTION_MM: i32 = 100 * CM;
/// A line whose fire is over this many times the enemy's closes to `CLOSE_RANGE_MM`.
const CLOSING_ODDS: i32 = 2;
const CLOSE_RANGE_MM: i32 = 14 * CM;
/// A chain that is nearer than this to its post stays where it is.
const AT_POST_MM: i32 = 2 * CM;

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
            true if self.is_concerted(id) => self.close_in_concert(id, sighting),
            true => self.close_in(id, sighting),
            false => self.face_and_fire(id, sighting),
        }
    }

    fn choose_square_cards(&mut self, id: usize, sighting: Sighting) -> Cards {
        let is_hidden = || self.game.field.hides(self.units[id].base.centre, sighting.at);
        match self.units[id].formation {
            Formation::Square if sighting.may_advance && (sighting.gap_mm > self.musket_range_mm() || is_hidden()) => {
                self.approach(id, sighting, Card::Walk, self.constants.doctrine.firefight_mm)
            }
            Formation::Square => stand(),
            _ => Cards::two(Card::Square, Card::Fire),
        }
    }

    fn is_screen_due(&self, id: usize, sighting: Sighting) -> bool {
        let unit = &self.units[id];
        let doctrine = &self.constants.doctrine;
        let farthest_mm = if self.is_concerted(id) { ACTION_MM } else { doctrine.deploy_mm };
        unit.chains_unsent > 0
            && (2 * doctrine.screen_mm..=farthest_mm).contains(&sighting.gap_mm)
            && unit.is_steady()
            && unit.formation != Formation::March
    }

    /// Sends out a battalion's chains. In concert the battalion marches on meanwhile, lest it fall out of the line.
    fn send_screen(&mut self, id: usize, sighting: Sighting) -> Cards {
        if self.is_concerted(id)
            && sighting.may_advance
            && let Cards(order, None) = self.close_in_concert(id, sighting)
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
            && (unit.formation == Formation::Column || self.has_bayonet_lead(id, sighting.enemy))
    }

    fn has_bayonet_lead(&self, id: usize, enemy: usize) -> bool {
        if self.is_concerted(id) {
            self.lead_under_fire(id, enemy) >= BAYONET_LEAD_UNDER_FIRE
        } else {
            self.melee_lead(id, enemy) >= BAYONET_LEAD
        }
    }

    /// A concerted battalion crosses the ground that the enemy's fire sweeps at the quick step. A column halts as soon
    /// as it is within reach for its attack, and a line as soon as its fire tells, or when the enemy is coming to it.
    fn close_in_concert(&mut self, id: usize, sighting: Sighting) -> Cards {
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
            // A line that cannot see its enemy, as in a wood, goes right up to him.
            ..=CM if self.game.field.hides(unit.base.centre, sighting.at) => 0,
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

    fn has_upper_hand(&self, id: usize, enemy: usize) -> bool {
        self.has_bayonet_lead(id, enemy)
            || self.expected_hits(id, enemy, CLOSE_RANGE_MM)
                > CLOSING_ODDS * self.expected_hits(enemy, id, CLOSE_RANGE_MM)
    }

    /// Without concert, a column hurries the last of the way. A line walks to its range, and fires with the time that
    /// is left.
    fn close_in(&mut self, id: usize, sighting: Sighting) -> Cards {
        let unit = &self.units[id];
        let enemy = &self.units[sighting.enemy];
        let doctrine = &self.constants.doctrine;
        if unit.formation == Formation::Column && sighting.gap_mm < doctrine.deploy_mm / 2 && !unit.is_weakened {
            return self.approach(id, sighting, Card::Quick, ATTACKING_GAP_MM);
        }
        let excess_mm = sighting.gap_mm - doctrine.firefight_mm;
        let is_met_halfway = enemy.arm == Arm::Infantry
            && enemy.mission == Mission::Advance
            && enemy.morale_state == MoraleState::Steady;
        let halt_mm = match excess_mm {
            // A line that cannot see its enemy, as in a wood, goes right up to him.
            ..=CM if self.game.field.hides(unit.base.centre, sighting.at) => 0,
            ..=CM => return self.face_and_fire(id, sighting),
            _ if is_met_halfway => doctrine.firefight_mm + excess_mm / 2,
            _ => doctrine.firefight_mm,
        };
        let has_time_left = sighting.gap_mm - halt_mm < unit.pace_mm(false, self.constants);
        match self.approach(id, sighting, Card::Walk, halt_mm) {
            Cards(walk @ LaidCard { card: Card::Walk, .. }, None) if has_time_left => Cards::two(walk, Card::Fire),
            cards => cards,
        }
    }

    /// A chain fires from before its battalion, and comes back when the lines close, cavalry nears, or it wavers.
    pub(super) fn choose_chain_cards(&mut self, id: usize, sighting: Sighting) -> Cards {
        let Some(parent) = self.battalion_of(id) else { return stand() };
        let chain = &self.units[id];
        let battalion = &self.units[parent].base;
        let doctrine = &self.constants.doctrine;
        let firing_mm = if self.is_concerted(id) { doctrine.volley_mm } else { doctrine.firefight_mm };
        let is_squeezed = battalion.is_within(firing_mm + doctrine.screen_mm / 2, &self.units[sighting.enemy].base);
        if chain.is_recalled || is_squeezed || chain.morale_state != MoraleState::Steady || self.fears_cavalry(id) {
            return self.recall(id);
        }
        let lead_mm = doctrine.screen_mm
            + if sighting.may_advance { self.units[parent].pace_mm(false, self.constants) } else { 0 };
        let post = battalion.centre
            + battalion.way.times(battalion.half.y + lead_mm)
            + battalion.way.right().times(chain.offset_mm);
        let way = post - chain.base.centre;
        let walk = LaidCard { toward: Some(Heading::of(way)), ..LaidCard::up_to(Card::Walk, way.length()) };
        match way.length() {
            mm if mm < AT_POST_MM => stand(),
            _ if self.choose_target(id).is_some() => stand(),
            mm if mm > chain.pace_mm(false, self.constants) => Cards::one(LaidCard { card: Card::Quick, ..walk }),
            _ => Cards::two(walk, Card::Fire),
        }
    }
}
