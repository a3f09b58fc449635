//! What shakes a unit and what steadies it; wavering, routing and rallying. All of it is house rules.
//!
//! Shocks add to a unit's strain, which fades. While the strain is above its steadiness it may get worse at each turn.

use super::attack::Attempt;
use super::mode::Mode;
use super::{Battle, Unit};
use crate::engine::event::{Attack, Condition, Event, SideIndex, UnitId};
use crate::engine::ground::Surface;
use crate::rules::dma::space::grid::{Quarter, Rect};

/// Steadiness is worked out in hundredths, because the state of an army as a whole is worth fractions of a point.
const HUNDREDTHS: i64 = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Spirit {
    #[default]
    Steady,
    Wavering,
    Routing,
}

/// What the test at the start of its turn leaves a unit to do.
#[derive(Clone, Copy)]
pub(super) enum MoraleTest {
    /// It is steady or wavering, and takes its turn.
    Stands,
    /// It has stopped running, which takes its turn.
    Rallies,
    Runs,
}

#[derive(Clone, Copy, Default)]
pub(super) struct MoraleState {
    pub spirit: Spirit,
    pub has_routed: bool,
    strain: u16,
    /// It has had a shock since its last turn.
    is_shaken: bool,
    /// Shots that it cannot answer have shaken it since its last turn.
    is_under_fire: bool,
    /// It stood higher than whoever last attacked it.
    is_above_attacker: bool,
}

impl Unit<'_> {
    #[inline]
    pub(super) fn shake(&mut self, shock: u16) {
        if self.troop.morale > 0 && shock > 0 {
            self.morale.strain = self.morale.strain.saturating_add(shock);
            self.morale.is_shaken = true;
        }
    }
}

impl<M: Mode> Battle<'_, M> {
    /// A charge, a blow from the side or the rear, and shots that it cannot answer shake a unit, hit or miss.
    #[inline(never)]
    pub(super) fn shake_by_attack(&mut self, attempt: Attempt) {
        let rules = &self.game.constants.morale;
        let from = self.units[attempt.unit.index()].cell;
        let target = &mut self.units[attempt.target.index()];
        target.morale.is_above_attacker = self.field.height(target.cell) > self.field.height(from);
        if attempt.attack == Attack::Charge {
            target.shake(rules.charge_shock);
        }
        if attempt.quarter != Quarter::Front {
            target.shake(rules.flank_shock);
        }
        if attempt.attack.is_shot() && !target.morale.is_under_fire {
            let stats = &target.troop.stats;
            if !stats.shoots() || (stats.range as i32) < self.field.grid.distance(from, target.cell) {
                target.morale.is_under_fire = true;
                target.shake(rules.shot_shock);
            }
        }
    }

    /// A loss shakes friends nearby and heartens enemies. A leader's loss also shakes his whole army.
    #[inline(never)]
    pub(super) fn shake_by_loss(&mut self, id: UnitId) {
        let rules = &self.game.constants.morale;
        self.spread_shock(id, rules.loss_shock, rules.loss_relief);
        let troop = self.units[id.index()].troop;
        if troop.leadership > 0 {
            let shock = u32::from(rules.leader_shock) / self.armies[troop.side].leaders.max(1);
            self.shake_friends_in(troop.side, self.field.open, shock as u16);
        }
    }

    /// Adds `shock` to the strain of a unit's friends nearby, and takes `relief` from that of its enemies.
    fn spread_shock(&mut self, id: UnitId, shock: u16, relief: u16) {
        let Unit { troop, cell, .. } = self.units[id.index()];
        let area = self.field.grid.square(cell, self.game.constants.morale.shock_radius);
        self.shake_friends_in(troop.side, area, shock);
        self.boards[1 - troop.side].for_each_in(area, |cell| {
            let morale = &mut self.units[self.crowd.occupant(cell).index()].morale;
            morale.strain = morale.strain.saturating_sub(relief);
        });
    }

    fn shake_friends_in(&mut self, side: SideIndex, area: Rect, shock: u16) {
        if shock > 0 {
            self.boards[side].for_each_in(area, |cell| self.units[self.crowd.occupant(cell).index()].shake(shock));
        }
    }

    /// Lets a unit's strain fade at the start of its turn, and then has it waver, rout, steady or rally.
    #[inline]
    pub(super) fn test_morale(&mut self, id: UnitId) -> MoraleTest {
        let morale = self.units[id.index()].morale;
        if morale.strain == 0 && morale.spirit == Spirit::Steady { MoraleTest::Stands } else { self.test_strained(id) }
    }

    #[inline(never)]
    fn test_strained(&mut self, id: UnitId) -> MoraleTest {
        let rules = &self.game.constants.morale;
        let morale = &mut self.units[id.index()].morale;
        if !morale.is_shaken {
            morale.strain = morale.strain.saturating_sub(rules.recovery);
        }
        morale.is_shaken = false;
        morale.is_under_fire = false;
        let MoraleState { spirit, strain, .. } = *morale;
        if spirit == Spirit::Routing {
            return self.test_rally(id);
        }
        // Once the enemy has broken, nobody else does.
        let excess = if self.pursuit.is_some() || strain == 0 { 0 } else { self.excess_strain(id, strain.into()) };
        if excess <= 0 {
            self.set_spirit(id, Spirit::Steady);
        } else if self.dice.chance(excess as u64, rules.die * HUNDREDTHS as u64) {
            if spirit == Spirit::Wavering {
                self.rout(id);
                return MoraleTest::Runs;
            }
            self.set_spirit(id, Spirit::Wavering);
        }
        MoraleTest::Stands
    }

    /// How far `strain` is above a unit's steadiness, in hundredths. Slow look-ups are made only if they can matter.
    fn excess_strain(&self, id: UnitId, strain: i32) -> i64 {
        let rules = &self.game.constants.morale;
        let unit = &self.units[id.index()];
        let of_army = self.army_steadiness(unit.troop.side);
        let excess = |steadiness: i32| i64::from(strain - steadiness) * HUNDREDTHS - of_army;
        let mut steadiness = unit.troop.morale * rules.weight;
        if unit.is_unfed {
            steadiness -= rules.hunger;
        }
        if self.is_surprised(unit) {
            steadiness -= rules.surprise;
        }
        if excess(steadiness) <= 0 {
            return 0;
        }
        let friends = self.crowd.around(unit.cell).of(unit.troop.side) & !self.routing.around(unit.cell);
        steadiness += (friends.count() as i32).min(rules.most_supporters) * rules.support;
        if unit.morale.is_above_attacker || matches!(self.field.surface(unit.cell), Surface::Forest | Surface::Stakes) {
            steadiness += rules.good_ground;
        }
        if excess(steadiness) > 0 && self.has_leader_near(unit) {
            steadiness += rules.leader;
        }
        excess(steadiness)
    }

    /// What the armies' numbers and losses add to the steadiness of a side's units, in hundredths.
    fn army_steadiness(&self, side: SideIndex) -> i64 {
        let rules = &self.game.constants.morale;
        let [ours, theirs] = [side, 1 - side].map(|side| i64::from(self.armies[side].fighters_standing()));
        let most = i64::from(rules.most_for_numbers) * HUNDREDTHS;
        let for_numbers = i64::from(rules.numbers) * HUNDREDTHS * (ours - theirs) / (ours + theirs).max(1);
        let for_losses = |side: SideIndex, standing: i64, weight: i32| {
            let present = i64::from(self.armies[side].fighters_present);
            i64::from(weight) * HUNDREDTHS * (present - standing) / present.max(1)
        };
        for_numbers.clamp(-most, most) - for_losses(side, ours, rules.army_loss)
            + for_losses(1 - side, theirs, rules.enemy_loss)
    }

    /// Surprise lasts until some steps after the battle's first attack.
    pub(super) fn is_surprised(&self, unit: &Unit<'_>) -> bool {
        let surprise_steps = self.game.constants.morale.surprise_steps;
        unit.troop.is_surprised && self.step < self.first_attack_step.saturating_add(surprise_steps)
    }

    /// Whether a unit is within the `leadership` of a leader who is not routing. A leader counts for himself.
    pub(super) fn has_leader_near(&self, unit: &Unit<'_>) -> bool {
        let Some((board, greatest_radius)) = self.game.troops.leaders[unit.troop.side] else { return false };
        let grid = self.field.grid;
        self.boards[board].has_any_in(grid.square(unit.cell, greatest_radius), |cell| {
            let leader = self.unit_on(cell);
            leader.morale.spirit != Spirit::Routing && grid.distance(unit.cell, cell) <= leader.troop.leadership
        })
    }

    /// A unit that runs shakes friends nearby, heartens enemies, and may break its army.
    fn rout(&mut self, id: UnitId) {
        self.set_spirit(id, Spirit::Routing);
        self.spread_shock(id, self.game.constants.morale.rout_shock, self.game.constants.morale.rout_relief);
        self.check_defeat(self.units[id.index()].troop.side);
    }

    /// Clear of the enemy, and while its army stands, a unit may rally. It is then wavering.
    fn test_rally(&mut self, id: UnitId) -> MoraleTest {
        let rules = &self.game.constants.morale;
        let unit = &self.units[id.index()];
        let side = unit.troop.side;
        let at = self.field.grid.position(unit.cell);
        if self.has_broken(side) || self.boards[1 - side].has_any_within(rules.rally_distance, at) {
            return MoraleTest::Runs;
        }
        let courage = unit.troop.morale + if self.has_leader_near(unit) { rules.leader } else { 0 };
        let steadiness = unit.troop.morale * rules.weight;
        if !self.dice.chance(courage as u64, rules.rally_die) {
            return MoraleTest::Runs;
        }
        let morale = &mut self.units[id.index()].morale;
        morale.strain = morale.strain.min(steadiness as u16);
        self.set_spirit(id, Spirit::Wavering);
        MoraleTest::Rallies
    }

    pub(super) fn set_spirit(&mut self, id: UnitId, spirit: Spirit) {
        let unit = &mut self.units[id.index()];
        let before = std::mem::replace(&mut unit.morale.spirit, spirit);
        if before == spirit {
            return;
        }
        let army = &mut self.armies[unit.troop.side];
        let fighter = u32::from(unit.troop.is_fighter);
        if before == Spirit::Routing {
            self.routing.remove(unit.cell);
            army.routing -= 1;
            army.fighters_run -= fighter;
        }
        if spirit == Spirit::Routing {
            self.routing.insert(unit.cell);
            self.standing.remove(unit.cell);
            army.routing += 1;
            army.fighters_run += fighter;
            army.routed += u64::from(!unit.morale.has_routed);
            unit.morale.has_routed = true;
            if unit.work.take().is_some() {
                self.observer.see(Event::Recovered { unit: id, condition: Condition::Building });
            }
        }
        if let Some(condition) = before.condition() {
            self.observer.see(Event::Recovered { unit: id, condition });
        }
        if let Some(condition) = spirit.condition() {
            self.observer.see(Event::Became { unit: id, condition });
        }
    }
}

impl Spirit {
    fn condition(self) -> Option<Condition> {
        match self {
            Self::Steady => None,
            Self::Wavering => Some(Condition::Wavering),
            Self::Routing => Some(Condition::Routing),
        }
    }
}
