//! Whom a figure knows of, and ambushes.

use super::{Battle, Figure};
use crate::engine::event::{Condition, Event, Observer, SideIndex, UnitId};
use crate::engine::point::Point;
use crate::rules::skirmish::field::is_cover;

impl<'a, O: Observer> Battle<'a, O> {
    /// The enemy of `id` with the least distance plus penalty. `penalty` is given the distance, and returns `None` for
    /// an enemy who will not do. It is costly, so it is asked only of enemies who could still be the best.
    #[inline]
    pub(super) fn best_enemy<T>(
        &self,
        id: UnitId,
        within_mm: i32,
        mut penalty: impl FnMut(UnitId, &Figure<'a>, i32) -> Option<(i32, T)>,
    ) -> Option<(UnitId, T)> {
        let Figure { at, side, .. } = *self.figure(id);
        let enemies = &self.active[1 - side];
        let nearest = enemies.places.nearest(at, within_mm, |enemy| enemies.rank(enemy))?;
        let mut judge = |enemy_id: UnitId| {
            let enemy = self.figure(enemy_id);
            let distance = (enemy.at - at).length();
            penalty(enemy_id, enemy, distance).map(|(extra, found)| (distance + extra, extra, (enemy_id, found)))
        };
        // A tie goes to the nearest enemy of all, and then to the first in the shuffled order.
        let (mut best_score, mut best) = match judge(nearest) {
            Some((_, 0, best)) => return Some(best),
            Some((score, _, best)) => ((score, None), Some(best)),
            None => ((i32::MAX, None), None),
        };
        for (enemy, place) in enemies.places.around([at; 2], within_mm.min(best_score.0)) {
            if at.is_within(within_mm.min(best_score.0), place)
                && enemy != nearest
                && let Some((score, _, found)) = judge(enemy)
                && (score, Some(enemies.rank(enemy))) < best_score
            {
                best_score = (score, Some(enemies.rank(enemy)));
                best = Some(found);
            }
        }
        best
    }

    /// House: a figure attacks only an enemy whom it saw or heard at the start of its turn.
    #[inline]
    pub(super) fn notices(&self, from: Point, enemy: &Figure<'_>) -> bool {
        let constants = &self.game.constants;
        !enemy.is_hidden && (self.field.hears(from, enemy.at, constants) || self.field.sees(from, enemy.at, constants))
    }

    /// Reveals each enemy in ambush whom `side` can see. House: an ambush makes no sound, keeps down behind a wall, and
    /// among trees or houses is seen only from close by.
    pub(super) fn spot_ambushes(&mut self, side: SideIndex) {
        let constants = &self.game.constants;
        for index in 0..self.active[1 - side].ids.len() {
            let id = self.active[1 - side].ids[index];
            let Figure { at, is_hidden, .. } = *self.figure(id);
            if !is_hidden {
                continue;
            }
            let farthest_mm = constants.open_sight_mm.max(constants.covered_sight_mm);
            let sight_mm = if is_cover(self.field.surface(at)) { constants.ambush_sight_mm } else { farthest_mm };
            let is_seen_by = |(_, from): (UnitId, Point)| {
                self.field.sees(from, at, constants) && !self.field.is_walled_off(from, at)
            };
            if self.active[side].places.within(sight_mm, at).any(is_seen_by) {
                self.reveal(id);
            }
        }
    }

    /// House: every ambush rises before a stalemate would be declared.
    pub(super) fn try_end_ambushes(&mut self) -> bool {
        let hidden: Vec<_> = self
            .active
            .iter()
            .flat_map(|active| &active.ids)
            .copied()
            .filter(|&id| self.figure(id).is_hidden)
            .collect();
        for &id in &hidden {
            self.reveal(id);
        }
        !hidden.is_empty()
    }

    pub(super) fn reveal(&mut self, unit: UnitId) {
        self.figures[unit.index()].is_hidden = false;
        self.last_action_turn = self.turn;
        self.observer.see(Event::Recovered { unit, condition: Condition::Hidden });
    }
}
