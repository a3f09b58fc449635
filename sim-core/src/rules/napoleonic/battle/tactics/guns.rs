//! The tactics of batteries. Their choice between shot and canister is made as they fire.

use super::{Battle, SETTLING_TURNS, Sighting};
use crate::engine::drill::{Card, Formation};
use crate::engine::event::Observer;
use crate::rules::napoleonic::CM;
use crate::rules::napoleonic::battle::unit::Mission;
use crate::rules::napoleonic::cards::Cards;

/// A battery drives this far into the zone that it wants, and limbers only once the enemy is this far beyond a useful
/// one.
const ZONE_MARGIN_MM: i32 = 10 * CM;
/// A concerted battery drives only this far into the zone that it wants, to lose no time.
const CONCERTED_MARGIN_MM: i32 = 3 * CM;

/// How far from the enemy a battery halts, within what range it comes into action, and beyond what it limbers again.
#[derive(Clone, Copy)]
struct GunRanges {
    halt_mm: i32,
    unlimber_mm: i32,
    limber_mm: i32,
}

impl<O: Observer> Battle<'_, O> {
    pub(super) fn choose_battery_cards(&mut self, id: usize, sighting: Sighting) -> Cards {
        let unit = &self.units[id];
        // A battery measures from its centre, since its depth changes as it limbers.
        let sighting = Sighting { gap_mm: (sighting.at - unit.base.centre).length(), ..sighting };
        let is_limbered = unit.formation == Formation::March;
        // A battery that has limbered to find its enemy goes on for a while, even if it glimpses him.
        let is_searching = is_limbered && self.turn <= unit.settled_until;
        let is_hidden = is_searching || self.is_hidden_from_guns(id, sighting);
        let ranges = self.battery_ranges(id, sighting, is_hidden);
        if is_limbered {
            self.come_into_action(id, sighting, ranges)
        } else if self.should_limber(id, sighting, ranges, is_hidden) {
            self.limber(id, sighting, is_hidden)
        } else {
            self.face_and_fire(id, sighting)
        }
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

    /// A battery unlimbers within its second zone, and follows an enemy who is beyond its third. In the assault it goes
    /// up to its first zone, unless the enemy is coming on. It drives on until it can see an enemy who is hidden.
    fn battery_ranges(&self, id: usize, sighting: Sighting, is_hidden: bool) -> GunRanges {
        let unit = &self.units[id];
        let [shot, canister] = self.constants.fire.weapons_of(unit.arm) else {
            unreachable!("a battery has two kinds of ammunition")
        };
        let enemy = &self.units[sighting.enemy];
        let appearance = self.postures[1 - unit.side].appearance;
        let far_mm = shot.zones_mm[2] + ZONE_MARGIN_MM;
        let (unlimber_mm, limber_mm) = match is_hidden {
            true if enemy.mission == Mission::Advance && enemy.is_battalion() => (canister.range_mm(), far_mm),
            true => (ZONE_MARGIN_MM / 2, far_mm),
            // An enemy who is coming will be in the zone by the time that the battery fires.
            false if !self.is_concerted(id) || appearance.is_coming => {
                (shot.zones_mm[1] + if enemy.has_advanced { ZONE_MARGIN_MM } else { 0 }, far_mm)
            }
            false if self.is_assault_on(id) => (shot.zones_mm[0], shot.zones_mm[0] + ZONE_MARGIN_MM),
            false => (shot.zones_mm[1], shot.zones_mm[2]),
        };
        let margin_mm = if self.is_concerted(id) { CONCERTED_MARGIN_MM } else { ZONE_MARGIN_MM };
        GunRanges { halt_mm: unlimber_mm - margin_mm, unlimber_mm, limber_mm }
    }

    fn can_drive(&self, id: usize, sighting: Sighting, ranges: GunRanges) -> bool {
        sighting.may_advance
            && sighting.gap_mm > sighting.least_gap_mm.max(ranges.unlimber_mm)
            && self.stretch_toward(id, sighting, ranges.halt_mm).is_some()
    }

    /// A limbered battery drives up to its range, and unlimbers. In concert it does both in one turn if there is time.
    fn come_into_action(&mut self, id: usize, sighting: Sighting, ranges: GunRanges) -> Cards {
        let is_held_back = sighting.gap_mm > ranges.unlimber_mm && sighting.gap_mm <= sighting.least_gap_mm;
        let cards = if !self.can_drive(id, sighting, ranges) && !is_held_back {
            Cards::two(Card::Line, Card::Fire)
        } else if !self.is_concerted(id) {
            self.approach(id, sighting, Card::Walk, ranges.halt_mm)
        } else {
            let pace = self.brisk_pace(id);
            let half_move_mm = self.units[id].pace_mm(pace == Card::Quick, self.constants) / 2;
            let arrives = sighting.gap_mm - ranges.halt_mm < half_move_mm && sighting.least_gap_mm <= ranges.halt_mm;
            match self.approach(id, sighting, pace, ranges.halt_mm) {
                Cards(order, None) if arrives && order.card == pace => Cards::two(order, Card::Line),
                cards => cards,
            }
        };
        if cards.has(Card::Line) {
            self.units[id].settled_until = self.turn + SETTLING_TURNS;
        }
        cards
    }

    /// A battery limbers to follow an enemy who is too far off. It also does if it has nothing to fire at because of
    /// the ground, or in concert because of its friends.
    fn should_limber(&self, id: usize, sighting: Sighting, ranges: GunRanges, is_hidden: bool) -> bool {
        let is_idle = || {
            (is_hidden || self.is_concerted(id))
                && sighting.gap_mm > ranges.unlimber_mm + ZONE_MARGIN_MM / 2
                && self.choose_target(id).is_none()
        };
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
        if self.is_concerted(id) && is_way_clear() {
            Cards::two(Card::March, self.brisk_pace(id))
        } else {
            Cards::one(Card::March)
        }
    }
}
