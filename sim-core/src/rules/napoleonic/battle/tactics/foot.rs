//! The tactics of battalions and their chains.

use super::{ATTACKING_GAP_MM, Battle, Sighting, stand};
use crate::engine::drill::{Card, Formation};
use crate::engine::event::Observer;
use crate::rules::napoleonic::CM;
use crate::rules::napoleonic::battle::unit::MoraleState;
use crate::rules::napoleonic::field::is_cover;
use crate::rules::napoleonic::geometry::{Heading, Lane};
use crate::rules::napoleonic::orders::{Cards, Order};
use crate::rules::napoleonic::setup::keys::Stance;
use crate::rules::napoleonic::setup::stats::Arm;

/// A line goes in with the bayonet only with this much of a lead.
const BAYONET_LEAD: i32 = 2;
/// A chain that is nearer than this to its post stays where it is.
const AT_POST_MM: i32 = 2 * CM;

impl<O: Observer> Battle<'_, O> {
    pub(super) fn cards_for_battalion(&mut self, id: usize, sighting: Sighting) -> Cards {
        let unit = &self.units[id];
        let tactics = &self.constants.tactics;
        if self.fears_cavalry(id) {
            return match unit.formation {
                Formation::Square
                    if sighting.may_advance && sighting.gap_mm > self.constants.fire.range_mm(unit.arm) =>
                {
                    self.approach(id, sighting, Card::Walk, tactics.firefight_mm)
                }
                Formation::Square => stand(),
                _ => Cards::two(Card::Square, Card::Fire),
            };
        }
        let keeps_square =
            unit.formation == Formation::Square && unit.keys.formation == Formation::Square && !sighting.may_advance;
        if let Some(cards) = self.deployment(id, sighting).filter(|_| !keeps_square) {
            return cards;
        }
        let is_screen_due = (2 * tactics.screen_mm..=tactics.deploy_mm).contains(&sighting.gap_mm);
        if unit.chains_unsent > 0
            && is_screen_due
            && unit.morale_state == MoraleState::Steady
            && unit.formation != Formation::March
        {
            return Cards::one(Card::Disperse);
        }
        let is_column = unit.formation == Formation::Column;
        let is_in_reach = sighting.gap_mm <= unit.attack_mm(self.constants)
            && unit.morale_state == MoraleState::Steady
            && unit.can_attack();
        if is_in_reach
            && sighting.may_advance
            && (is_column || self.melee_lead(id, sighting.enemy) >= BAYONET_LEAD)
            && let Some(cards) = self.attack_on(id, sighting.enemy)
        {
            return cards;
        }
        if sighting.may_advance { self.close_in(id, sighting) } else { self.face_and_fire(id, sighting) }
    }

    /// A column hurries the last of the way. A line walks to its range, and fires with the time that is left.
    fn close_in(&mut self, id: usize, sighting: Sighting) -> Cards {
        let unit = &self.units[id];
        let enemy = &self.units[sighting.enemy];
        let tactics = &self.constants.tactics;
        if unit.formation == Formation::Column && sighting.gap_mm < tactics.deploy_mm / 2 && !unit.is_weakened {
            return self.approach(id, sighting, Card::Quick, ATTACKING_GAP_MM);
        }
        let excess_mm = sighting.gap_mm - tactics.firefight_mm;
        let is_met_halfway = enemy.arm == Arm::Infantry
            && enemy.keys.stance == Stance::Advance
            && enemy.morale_state == MoraleState::Steady;
        let halt_mm = match excess_mm {
            // An enemy in a wood may have to be gone in to.
            ..=CM if self.game.field.hides(unit.block.centre, sighting.at) => 0,
            ..=CM => return self.face_and_fire(id, sighting),
            _ if is_met_halfway => tactics.firefight_mm + excess_mm / 2,
            _ => tactics.firefight_mm,
        };
        let has_time_left = sighting.gap_mm - halt_mm < unit.pace_mm(false, self.constants);
        match self.approach(id, sighting, Card::Walk, halt_mm) {
            Cards(walk @ Order { card: Card::Walk, .. }, None) if has_time_left => Cards::two(walk, Card::Fire),
            cards => cards,
        }
    }

    /// Whether cavalry is nearly in reach, with nothing formed between, while the unit stands in the open.
    fn fears_cavalry(&self, id: usize) -> bool {
        let unit = &self.units[id];
        let constants = self.constants;
        let margin_mm = constants.tactics.square_margin_mm;
        let is_threat = |other: usize| {
            let horse = &self.units[other];
            let is_between = |it: usize| it != id && it != other && self.units[it].is_formed();
            let is_screened = || {
                let from = unit.block.centre;
                let to = horse.block.centre;
                let is_stopped_by =
                    |side| self.first_in(Lane::line(from, to), (to - from).length(), side, is_between).is_some();
                is_stopped_by(0) || is_stopped_by(1) || self.game.field.waypoint(to, from) != Some(from)
            };
            horse.arm.is_cavalry()
                && horse.morale_state == MoraleState::Steady
                && unit.block.is_within(horse.attack_mm(constants) + margin_mm, &horse.block)
                && !is_screened()
        };
        let longest_mm = constants.paces.attack_mm[1].max(constants.paces.attack_mm[2]) + margin_mm;
        !is_cover(self.game.field.surface(unit.block.centre))
            && self.near_unit(id, 1 - unit.side, longest_mm).any(is_threat)
    }

    /// It fires from before its battalion, and comes back when the lines close, cavalry nears, or it wavers.
    pub(super) fn cards_for_chain(&mut self, id: usize, sighting: Sighting) -> Cards {
        let Some(parent) = self.battalion_of(id) else { return stand() };
        let chain = &self.units[id];
        let battalion = &self.units[parent].block;
        let tactics = &self.constants.tactics;
        let is_squeezed =
            battalion.is_within(tactics.firefight_mm + tactics.screen_mm / 2, &self.units[sighting.enemy].block);
        if chain.is_recalled || is_squeezed || chain.morale_state != MoraleState::Steady || self.fears_cavalry(id) {
            return self.recall(id);
        }
        let lead_mm = tactics.screen_mm
            + if sighting.may_advance { self.units[parent].pace_mm(false, self.constants) } else { 0 };
        let post = battalion.centre
            + battalion.way.times(battalion.half.y + lead_mm)
            + battalion.way.right().times(chain.offset_mm);
        let way = post - chain.block.centre;
        let walk = Order { toward: Some(Heading::of(way)), ..Order::up_to(Card::Walk, way.length()) };
        match way.length() {
            mm if mm < AT_POST_MM => stand(),
            _ if self.choose_target(id).is_some() => stand(),
            mm if mm > chain.pace_mm(false, self.constants) => Cards::one(Order { card: Card::Quick, ..walk }),
            _ => Cards::two(walk, Card::Fire),
        }
    }
}
