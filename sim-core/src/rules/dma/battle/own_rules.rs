//! A game's own morale and recovery, from `[mechanics]`.

use super::morale::{MoraleTest, Spirit};
use super::{Battle, Unit};
use crate::engine::event::{Condition, Event, Fate, Observer, UnitId};
use crate::rules::dma::keys::formulas::{ROUTS, WAVERS};
use crate::rules::dma::keys::words::{PARTS_OF_ARMY, Word};
use crate::rules::dma::mechanics::table::Table;

/// The models and the hits that a unit has lost since its last test.
#[derive(Clone, Copy, Default)]
pub(super) struct Losses {
    pub models: u32,
    pub hits: u32,
}

impl<O: Observer> Battle<'_, O> {
    /// Notes damage that a unit has lived through, for its next test.
    pub(super) fn note_losses(&mut self, id: UnitId, health_before: u32) {
        let (unit, losses) = (&self.units[id.index()], &mut self.notes[id.index()].losses);
        let stats = &unit.troop.stats;
        if losses.hits == 0 && unit.morale.spirit != Spirit::Routing {
            self.untested.push(id);
        }
        losses.models += stats.alive(health_before) - stats.alive(unit.hits);
        losses.hits = stats.health().min(losses.hits + health_before - unit.hits);
    }

    /// Tests each unit that has taken damage. All roll before any runs, so that their order does not matter.
    #[inline(never)]
    pub(super) fn test_the_hurt(&mut self) {
        let mut untested = std::mem::take(&mut self.untested);
        untested.retain(|id| self.units[id.index()].is_on_field);
        let roll = |&id: &UnitId| {
            let troop = self.units[id.index()].troop;
            troop.own_rules.morale.as_ref().map(|table| self.roll_own(id, table))
        };
        let results: Vec<_> = untested.iter().map(roll).collect();
        for (id, result) in untested.drain(..).zip(results) {
            self.notes[id.index()].losses = Losses::default();
            let spirit = match result {
                Some(ROUTS) => Spirit::Routing,
                Some(WAVERS) => Spirit::Wavering,
                _ => Spirit::Steady,
            };
            self.set_spirit(id, spirit);
            if spirit == Spirit::Routing && self.game.mechanics.rally.is_none() {
                self.leave(id, Fate::Fled);
            }
        }
        self.untested = untested;
        self.judge_both_armies();
    }

    /// A unit that runs tries to rally, which takes its turn.
    pub(super) fn test_own_rally(&mut self, id: UnitId) -> MoraleTest {
        let Unit { troop, morale, .. } = self.units[id.index()];
        let Some(rally) = troop.own_rules.rally.as_ref().filter(|_| morale.spirit == Spirit::Routing) else {
            return MoraleTest::Stands;
        };
        let rallies = self.roll_own(id, rally) > 0;
        self.notes[id.index()].losses = Losses::default();
        if !rallies {
            return MoraleTest::Runs;
        }
        self.set_spirit(id, Spirit::Steady);
        MoraleTest::Rallies
    }

    /// A unit regains hits, up to those of its living models.
    #[inline(never)]
    pub(super) fn recover(&mut self, id: UnitId, recovery: &Table) {
        let Unit { troop, hits, .. } = self.units[id.index()];
        let missing = hits.next_multiple_of(troop.stats.hits) - hits;
        let healed = if missing > 0 { self.roll_own(id, recovery).min(missing) } else { 0 };
        if healed > 0 {
            self.units[id.index()].hits += healed;
            self.observer.see(Event::Healed { unit: id, hits: healed });
            self.tell_health(id);
            if hits + healed == troop.stats.health() {
                self.observer.see(Event::Recovered { unit: id, condition: Condition::Wounded });
            }
        }
    }

    /// When the battle is over, those who still run have fled.
    pub(super) fn let_runners_leave(&mut self) {
        let conclusion = self.conclusion;
        for id in (0..self.units.len() as u32).map(UnitId) {
            if self.units[id.index()].is_on_field && self.units[id.index()].morale.spirit == Spirit::Routing {
                self.leave(id, Fate::Fled);
            }
        }
        self.conclusion = conclusion;
    }

    fn roll_own(&mut self, id: UnitId, table: &Table) -> u32 {
        let unit = &self.units[id.index()];
        let side = unit.troop.side;
        let count = |word| match word {
            Word::Alive(_) => unit.troop.stats.alive(unit.hits) as i32,
            Word::Health(_) => unit.hits as i32,
            Word::Wavering(_) => (unit.morale.spirit == Spirit::Wavering).into(),
            Word::Lost => self.notes[id.index()].losses.models as i32,
            Word::Wounds => self.notes[id.index()].losses.hits as i32,
            Word::Leader => self.has_leader_near(unit).into(),
            Word::Friends => {
                (self.crowd.around(unit.cell).of(side) & self.field.links(unit.cell) & !self.routing.around(unit.cell))
                    .count() as i32
            }
            Word::ArmyLost => {
                let commands = &self.commands[self.game.commands.of_side(side)];
                let present: u64 = commands.iter().map(|command| u64::from(command.present)).sum();
                let standing: u64 = commands.iter().map(|command| u64::from(command.standing)).sum();
                ((present - standing) * PARTS_OF_ARMY as u64 / present.max(1)) as i32
            }
            _ => unreachable!("only an attack asks it"),
        };
        table.results(count).draw(&mut self.dice)
    }
}
