//! What follows when an army breaks: its flight, and the chase. All of it is house rules.

use super::attack::Strike;
use super::morale::Spirit;
use super::{Battle, Unit};
use crate::engine::dice::Chance;
use crate::engine::event::{Event, Fate, Observer, SideIndex, UnitId};
use crate::engine::outcome::BattleEnd;

/// The battle is decided, and goes on only to count the cost.
#[derive(Clone, Copy)]
pub(super) struct Pursuit {
    loser: SideIndex,
    end: BattleEnd,
    /// The step in which the army broke.
    since: u32,
    /// The chance that a blow kills or takes one who runs.
    hit_chance: Chance,
}

impl<O: Observer> Battle<'_, O> {
    /// Every unit of the side that has morale routs. Those without stand and fight on.
    #[inline(never)]
    pub(super) fn begin_pursuit(&mut self, loser: SideIndex, end: BattleEnd) {
        // Some victors press on and some stop to plunder, so how hard they chase is drawn by lot.
        let [least, most] = self.game.constants.pursuit.hit_chances.map(Chance::millionths);
        let hit_chance = Chance::from_millionths(least + self.dice.below((most - least).max(0) as u64 + 1) as i64);
        self.pursuit = Some(Pursuit { loser, end, since: self.step, hit_chance });
        self.observer.see(Event::Broke { side: loser });
        self.expected.retain(|id| self.units[id.index()].troop.side != loser);
        for id in self.on_field(loser) {
            if self.units[id.index()].troop.morale > 0 {
                self.set_spirit(id, Spirit::Routing);
            }
        }
    }

    pub(super) fn has_broken(&self, side: SideIndex) -> bool {
        self.pursuit.is_some_and(|pursuit| pursuit.loser == side)
    }

    /// A unit chases for fewer steps the more blows it has struck, so fresh troops do the most harm.
    pub(super) fn is_too_tired_to_chase(&self, unit: &Unit<'_>) -> bool {
        let rules = &self.game.constants.pursuit;
        let Some(pursuit) = self.pursuit.filter(|pursuit| pursuit.loser != unit.troop.side) else { return false };
        let stamina = rules.steps.saturating_sub(rules.blow_fatigue * u32::from(unit.blows_struck));
        self.step - pursuit.since > stamina.max(rules.least_steps)
    }

    /// The pursuit, if the unit is running from it.
    pub(super) fn pursuit_of(&self, id: UnitId) -> Option<Pursuit> {
        let unit = &self.units[id.index()];
        self.pursuit.filter(|pursuit| pursuit.loser == unit.troop.side && unit.morale.spirit == Spirit::Routing)
    }

    /// Neither armour nor hits save a man who has turned his back: one attack that lands kills or takes him.
    pub(super) fn attack_pursued(&mut self, Strike { unit, target, attack, quarter }: Strike, pursuit: Pursuit) {
        let rules = &self.game.constants.pursuit;
        let chance = pursuit.hit_chance.millionths();
        let hit = self.dice.happens(Chance::from_millionths(if attack.is_shot() {
            rules.shot_factor.of(chance)
        } else {
            chance
        }));
        self.observer.see(Event::Attacked { unit, target, attack, hit, place: quarter.place() });
        if hit {
            let is_taken = !attack.is_shot() && self.dice.happens(rules.prisoner_chance);
            self.defeat(unit, target, if is_taken { Fate::Surrendered } else { Fate::Killed });
        }
    }

    /// At the end of a step. Of those still running when the chase stops, only the cut off may be taken.
    pub(super) fn check_pursuit(&mut self, pursuit: Pursuit) {
        let rules = &self.game.constants.pursuit;
        let has_time = self.step - pursuit.since < rules.steps && self.step < self.game.max_steps;
        if has_time && self.armies[pursuit.loser].routing > 0 {
            return;
        }
        let mut runners = self.on_field(pursuit.loser);
        runners.retain(|id| self.units[id.index()].morale.spirit == Spirit::Routing);
        self.forget_searches();
        let are_cut_off: Vec<_> = runners.iter().map(|&id| !self.has_way_home(id)).collect();
        for (id, is_cut_off) in runners.into_iter().zip(are_cut_off) {
            let is_taken = is_cut_off && self.dice.happens(rules.cut_off_chance);
            self.leave(id, if is_taken { Fate::Surrendered } else { Fate::Fled });
        }
        self.conclusion = Some(pursuit.end);
    }

    fn on_field(&self, side: SideIndex) -> Vec<UnitId> {
        let is_there = |id: &UnitId| self.units[id.index()].is_on_field && self.units[id.index()].troop.side == side;
        (0..self.units.len() as u32).map(UnitId).filter(is_there).collect()
    }
}
