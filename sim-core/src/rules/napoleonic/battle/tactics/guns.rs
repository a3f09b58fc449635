//! The tactics of batteries. Their choice between shot and canister is made as they fire.

use super::{Battle, Sighting};
use crate::engine::drill::{Card, Formation};
use crate::engine::event::Observer;
use crate::rules::napoleonic::CM;
use crate::rules::napoleonic::orders::Cards;

/// A battery goes this far into the zone that it wants, and lets an enemy get this far beyond its third.
const ZONE_MARGIN_MM: i32 = 10 * CM;

impl<O: Observer> Battle<'_, O> {
    /// It unlimbers within its second zone, and limbers again to follow an enemy who is beyond its third or out of sight.
    pub(super) fn cards_for_battery(&mut self, id: usize, sighting: Sighting) -> Cards {
        let unit = &self.units[id];
        let field = &self.game.field;
        let [shot, canister] = self.constants.fire.weapons_of(unit.arm) else {
            unreachable!("a battery has two kinds of ammunition")
        };
        let is_hidden = sighting.gap_mm > canister.range_mm() && field.hides(unit.block.centre, sighting.at);
        let can_go = || sighting.may_advance && field.waypoint(unit.block.centre, sighting.at).is_some();
        match unit.formation {
            Formation::March if (sighting.gap_mm > shot.zones_mm[1] || is_hidden) && can_go() => {
                let range_mm = if is_hidden { canister.range_mm() } else { shot.zones_mm[1] };
                self.approach(id, sighting, Card::Walk, range_mm - ZONE_MARGIN_MM)
            }
            Formation::March => Cards::two(Card::Line, Card::Fire),
            _ if (sighting.gap_mm > shot.zones_mm[2] + ZONE_MARGIN_MM
                || (is_hidden && self.choose_target(id).is_none()))
                && can_go() =>
            {
                Cards::one(Card::March)
            }
            _ => self.face_and_fire(id, sighting),
        }
    }
}
