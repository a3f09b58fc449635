//! The tactics of cavalry.

use super::{ATTACKING_GAP_MM, Battle, Sighting};
use crate::engine::drill::{Card, Formation};
use crate::engine::event::Observer;
use crate::engine::point::Point;
use crate::rules::napoleonic::battle::unit::{Mission, MoraleState};
use crate::rules::napoleonic::cards::{Cards, LaidCard};
use crate::rules::napoleonic::{CM, part};

/// Cavalry gathers for a charge on a flank `x` beyond the end of the enemy's line, and `y` before it.
const FLANK_POST: Point = Point { x: 30 * CM, y: 15 * CM };
/// Cavalry watches infantry from this far beyond musket range.
const BEYOND_MUSKETS_MM: i32 = 6 * CM;

impl<O: Observer> Battle<'_, O> {
    /// A squadron charges what it should beat. It watches steady infantry from beyond musket range, which keeps the
    /// infantry in square, and does not mask its own guns.
    pub(super) fn choose_squadron_cards(&mut self, id: usize, sighting: Sighting) -> Cards {
        if let Some(cards) = self.deployment(id, sighting) {
            return cards;
        }
        if let Some(cards) = self.charge(id, sighting) {
            return cards;
        }
        if let Some(cards) = self.ride_for_flank(id, sighting) {
            return cards;
        }
        let unit = &self.units[id];
        let enemy = &self.units[sighting.enemy];
        let is_wary = !enemy.arm.is_cavalry() && !self.is_desperate_against(id, sighting.enemy);
        let safe_mm = self.musket_range_mm() + BEYOND_MUSKETS_MM;
        if is_wary
            && unit.mission == Mission::Advance
            && sighting.gap_mm <= self.musket_range_mm()
            && unit.base.faces(sighting.at) != unit.is_retreating
        {
            let away = if unit.is_retreating { unit.heading } else { unit.heading.reversed() };
            let mm = safe_mm - sighting.gap_mm;
            if self.game.field.contains(unit.base.centre + away.way().times(mm)) {
                return Cards::one(LaidCard::up_to(Card::Retreat, mm));
            }
        }
        let halt_mm = if is_wary { safe_mm.max(self.behind_guns_mm(id)) } else { ATTACKING_GAP_MM };
        if sighting.may_advance {
            self.approach(id, sighting, Card::Walk, halt_mm)
        } else {
            self.face_and_fire(id, sighting)
        }
    }

    /// Cavalry with no guns or infantry to wait for can win only by charging. It spares only a steady square, and that
    /// only while it lacks the odds to wear the enemy down and is not yet under its fire.
    fn is_desperate_against(&self, id: usize, enemy: usize) -> bool {
        let (side, enemy) = (self.units[id].side, &self.units[enemy]);
        let is_spared = enemy.formation == Formation::Square
            && enemy.is_steady()
            && !self.units[id].base.is_within(self.musket_range_mm(), &enemy.base);
        let [own, theirs] = [side, enemy.side].map(|side| self.armies[side].fighting as i32);
        let has_odds = own >= part(theirs, self.postures[side].conduct.odds_against_squares);
        self.armies[side].is_all_cavalry && (has_odds || !is_spared)
    }

    /// While friendly infantry holds an enemy in front, a squadron rides round to the end of his line, if that is open.
    fn ride_for_flank(&mut self, id: usize, sighting: Sighting) -> Option<Cards> {
        let unit = &self.units[id];
        let enemy = &self.units[sighting.enemy];
        let is_chance = unit.mission == Mission::Advance && sighting.may_advance && self.is_assault_on(id);
        if !is_chance || !enemy.is_battalion() || enemy.has_no_flank() || enemy.is_outflanked_by(unit) {
            return None;
        }
        let pinned_by = self.fronts[unit.side].nearest(enemy.base.centre, |other| self.units[other].is_battalion())?;
        let right = enemy.base.way.right();
        let hand = right.measure(unit.base.centre - enemy.base.centre).signum();
        let post = enemy.base.centre
            + right.times(hand * (enemy.base.half.x + FLANK_POST.x))
            + enemy.base.way.times(FLANK_POST.y);
        let is_open = self.game.field.contains(post)
            && self.units[pinned_by].base.is_within(self.musket_range_mm(), &enemy.base)
            && self.fronts[enemy.side].nearest(post, |other| self.units[other].is_formed()) == Some(sighting.enemy);
        if is_open { self.march_to(id, post, self.brisk_pace(id)) } else { None }
    }

    fn charge(&mut self, id: usize, sighting: Sighting) -> Option<Cards> {
        let unit = &self.units[id];
        if unit.morale_state != MoraleState::Steady || unit.formation == Formation::March {
            return None;
        }
        let reach_mm = unit.attack_mm(self.constants);
        let rides_out = unit.mission != Mission::Hold;
        // Cavalry that is needed beside its infantry does not ride off after chains or routers.
        let keeps_in_hand = self.is_with_infantry(id);
        let worth = |other: usize| {
            let enemy = &self.units[other];
            // A squadron that may not advance goes after nobody. Unless it holds, it still meets cavalry at speed.
            let is_wanted = sighting.may_advance || (rides_out && enemy.arm.is_cavalry() && !enemy.is_broken());
            let is_distraction = keeps_in_hand && (enemy.is_broken() || enemy.parent.is_some());
            if !is_wanted || is_distraction || !unit.base.is_within(reach_mm, &enemy.base) {
                return None;
            }
            let gap_mm = unit.base.gap_to(&enemy.base);
            let gain = if enemy.is_broken() { 1 } else { self.gain_by_attack(id, other, gap_mm) };
            // It is better to meet a charge at speed than at a halt, whatever the odds.
            let is_rival = enemy.arm.is_cavalry() && enemy.is_steady();
            (gain > 0 || is_rival || (sighting.may_advance && self.is_desperate_against(id, other))).then_some((
                enemy.is_broken(),
                !is_rival,
                -gain,
                gap_mm,
                other,
            ))
        };
        let mut targets: Vec<_> = self.near_unit(id, 1 - unit.side, reach_mm).filter_map(worth).collect();
        targets.sort_unstable();
        targets.into_iter().find_map(|(.., enemy)| self.attack_on(id, enemy))
    }
}
