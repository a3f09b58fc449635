//! The tactics of batteries. Their choice between shot and canister is made as they fire.

use super::{Battle, SETTLING_TURNS, Sighting, stand};
use crate::engine::drill::{Card, Formation};
use crate::engine::event::Observer;
use crate::engine::point::Point;
use crate::rules::napoleonic::CM;
use crate::rules::napoleonic::battle::unit::Mission;
use crate::rules::napoleonic::cards::Cards;
use crate::rules::napoleonic::geometry::Way;

/// A battery limbers only once the enemy is this far beyond the range that it wants. Nearer, it is run up by hand.
const ZONE_MARGIN_MM: i32 = 6 * CM;
/// Batteries that are this near to each other drive up together.
const NEIGHBOURING_MM: i32 = 20 * CM;
/// How much nearer an enemy who is coming will be by the time that a battery has unlimbered.
const ONCOMING_MM: i32 = 20 * CM;

/// Within what range a battery comes into action, and beyond what it limbers again. Both are from its centre.
#[derive(Clone, Copy)]
struct GunRanges {
    unlimber_mm: i32,
    limber_mm: i32,
}

impl GunRanges {
    fn halt_mm(self) -> i32 {
        self.unlimber_mm - CM
    }
}

impl<O: Observer> Battle<'_, O> {
    pub(super) fn choose_battery_cards(&mut self, id: usize, sighting: Sighting) -> Cards {
        let unit = &self.units[id];
        // A battery measures from its centre, since its depth changes as it limbers.
        let sighting = Sighting { gap_mm: (sighting.at - unit.base.centre).length(), ..sighting };
        let is_limbered = unit.formation == Formation::March;
        // A battery that has limbered to find its enemy goes on for a while, even if it glimpses him.
        let is_searching = is_limbered && self.turn <= unit.settled_until;
        let is_hidden = is_searching || (self.is_hidden_from_guns(id, sighting) && !self.has_target(id));
        let ranges = self.battery_ranges(id, sighting, is_hidden);
        if is_limbered {
            self.come_into_action(id, sighting, ranges)
        } else if self.should_limber(id, sighting, ranges) {
            self.limber(id, sighting, is_hidden)
        } else if sighting.gap_mm <= ranges.unlimber_mm + ZONE_MARGIN_MM && self.can_drive(id, sighting, ranges) {
            match self.approach(id, sighting, Card::Walk, ranges.halt_mm()) {
                Cards(order, None) if order.card == Card::Walk => Cards::two(order, Card::Fire),
                cards => cards,
            }
        } else {
            self.serve_guns(id, sighting)
        }
    }

    /// A battery turns from its target only for an enemy who could soon hurt it.
    fn serve_guns(&mut self, id: usize, sighting: Sighting) -> Cards {
        let cards = self.face_and_fire(id, sighting);
        let is_harmless = || sighting.gap_mm > self.units[sighting.enemy].reach_mm(self.constants) + ONCOMING_MM;
        if cards.0.wheel().is_some() && is_harmless() && self.has_target(id) { stand() } else { cards }
    }

    fn is_hidden_from_guns(&self, id: usize, sighting: Sighting) -> bool {
        let unit = &self.units[id];
        let field = &self.game.field;
        let is_hidden_from_muzzles = || {
            let (from, to) = unit.base.closest_points(&self.units[sighting.enemy].base);
            field.hides(from, to)
        };
        !field.is_bare()
            && (field.hides(unit.base.centre, sighting.at)
                || (unit.formation == Formation::Line && is_hidden_from_muzzles()))
    }

    /// A battery unlimbers in its second zone against other guns, and sooner against an enemy who is coming. It then
    /// stays while he is in its third, since it is an easy mark on the move. With no guns to answer it, or in the
    /// assault, it goes up to its first. It drives on while the ground hides everybody from it.
    fn battery_ranges(&self, id: usize, sighting: Sighting, is_hidden: bool) -> GunRanges {
        let unit = &self.units[id];
        let [shot, canister] = self.constants.fire.weapons_of(unit.arm) else {
            unreachable!("a battery has two kinds of ammunition")
        };
        let enemy = &self.units[sighting.enemy];
        let appearance = self.postures[1 - unit.side].appearance;
        let [near_mm, middle_mm, far_mm, _] = shot.zones_mm.map(|mm| mm + self.constants.sizes.column_depth_mm / 2);
        let (unlimber_mm, limber_mm) = match is_hidden {
            true if enemy.mission == Mission::Advance && enemy.is_battalion() => (canister.range_mm(), far_mm),
            true => (ZONE_MARGIN_MM, far_mm),
            false if appearance.is_coming || enemy.has_advanced => (middle_mm + ONCOMING_MM, far_mm + ONCOMING_MM),
            false if appearance.gunfire > 0 && !self.is_assault_on(id) => (middle_mm, far_mm),
            false => (near_mm, near_mm + ZONE_MARGIN_MM),
        };
        GunRanges { unlimber_mm, limber_mm }
    }

    fn can_drive(&self, id: usize, sighting: Sighting, ranges: GunRanges) -> bool {
        sighting.may_advance
            && sighting.gap_mm > sighting.least_gap_mm.max(ranges.unlimber_mm)
            && self.stretch_toward(id, sighting, ranges.halt_mm()).is_some()
    }

    /// A limbered battery drives up to its range, and unlimbers. It does both in one turn if there is time. One
    /// that is to go on later stays limbered.
    fn come_into_action(&mut self, id: usize, sighting: Sighting, ranges: GunRanges) -> Cards {
        let unit = &self.units[id];
        let is_waiting = unit.mission == Mission::Advance && (unit.is_waiting(self.turn) || self.is_in_reserve(unit));
        let is_held_back = is_waiting || sighting.gap_mm <= sighting.least_gap_mm;
        let cards = if is_held_back && sighting.gap_mm > ranges.unlimber_mm {
            self.face_and_fire(id, sighting)
        } else if !self.can_drive(id, sighting, ranges) {
            Cards::two(Card::Line, Card::Fire)
        } else {
            let pace = self.brisk_pace(id);
            let half_move_mm = self.units[id].pace_mm(pace == Card::Quick, self.constants) / 2;
            let arrives =
                sighting.gap_mm - ranges.halt_mm() < half_move_mm && sighting.least_gap_mm <= ranges.halt_mm();
            match self.approach(id, self.beside_neighbours(id, sighting), pace, ranges.halt_mm()) {
                Cards(order, None) if arrives && order.card == pace => Cards::two(order, Card::Line),
                cards => cards,
            }
        };
        if cards.has(Card::Line) {
            self.units[id].settled_until = self.turn + SETTLING_TURNS;
        }
        cards
    }

    /// Shifts a battery's aim by its own place among the batteries about it, so that they drive up side by side.
    fn beside_neighbours(&self, id: usize, sighting: Sighting) -> Sighting {
        let (side, from) = (self.units[id].side, self.units[id].base.centre);
        let neighbours = self.fronts[side].near(from, NEIGHBOURING_MM).map(|other| &self.units[other]);
        let offsets = neighbours.filter(|unit| unit.has_guns).map(|unit| from - unit.base.centre);
        let (sum, count) = offsets.fold((Point::default(), 0), |(sum, count), offset| (sum + offset, count + 1));
        let across = Way::along(sighting.at - from).right();
        let at = sighting.at + across.times(across.measure(sum.scaled(1, count)));
        if self.game.field.is_dry(from, at) { Sighting { at, ..sighting } } else { sighting }
    }

    /// A battery limbers to follow an enemy who is too far off. It also does if it has nothing to fire at because of
    /// the ground or its friends.
    fn should_limber(&self, id: usize, sighting: Sighting, ranges: GunRanges) -> bool {
        let is_idle = || sighting.gap_mm > ranges.unlimber_mm + ZONE_MARGIN_MM && !self.has_target(id);
        self.turn > self.units[id].settled_until
            && (sighting.gap_mm > ranges.limber_mm || is_idle())
            && self.can_drive(id, sighting, ranges)
    }

    fn limber(&mut self, id: usize, sighting: Sighting, is_hidden: bool) -> Cards {
        if is_hidden {
            self.units[id].settled_until = self.turn + SETTLING_TURNS;
        }
        let base = &self.units[id].base;
        let is_way_clear = || base.faces(sighting.at) && self.game.field.is_dry(base.centre, sighting.at);
        if is_way_clear() { Cards::two(Card::March, self.brisk_pace(id)) } else { Cards::one(Card::March) }
    }
}
