//! Choosing among the enemy's figures. All of it is house rules.

use super::{Battle, Figure};
use crate::engine::event::{Observer, SideIndex, UnitId};
use crate::engine::point::Point;
use crate::rules::skirmish::battle::targets::TargetGroup;

/// How many others of a kind a man looks at, when its nearest is hidden by the ground or will not do.
const SECOND_LOOKS: usize = 4;

impl<'a, O: Observer> Battle<'a, O> {
    pub(crate) fn list_targets(&mut self, side: SideIndex) {
        self.targets.resize_with(self.game.kinds[1 - side].len(), Default::default);
        for group in &mut self.targets {
            group.clear();
        }
        for &id in &self.active[1 - side].ids {
            let enemy = &self.figures[id.index()];
            if !enemy.is_hidden {
                self.targets[enemy.kind].add(id, enemy.at);
            }
        }
        for group in &mut self.targets {
            group.cut_into_strips();
        }
    }

    /// The enemy with the least distance plus penalty, of the few of each kind whom a man weighs.
    #[inline]
    pub(super) fn choose_enemy<T>(
        &self,
        id: UnitId,
        within_mm: i32,
        penalty: impl FnMut(UnitId, &Figure<'a>, i32) -> Option<(i32, T)>,
    ) -> Option<(UnitId, T)> {
        self.choose_enemy_with_room(id, within_mm, false, penalty)
    }

    /// As [`Self::choose_enemy`], but with `needs_room` it passes over those found to have no room beside them.
    #[inline]
    pub(super) fn choose_enemy_with_room<T>(
        &self,
        id: UnitId,
        within_mm: i32,
        needs_room: bool,
        mut penalty: impl FnMut(UnitId, &Figure<'a>, i32) -> Option<(i32, T)>,
    ) -> Option<(UnitId, T)> {
        let at = self.figure(id).at;
        let mut best = None;
        let mut best_score = i32::MAX;
        for group in &self.targets {
            let judged =
                self.judge_kind(group, at, within_mm.min(best_score), needs_room, |target, enemy, distance| {
                    penalty(target, enemy, distance).map(|(extra, found)| (distance + extra, (target, found)))
                });
            if let Some((score, found)) = judged.filter(|judged| judged.0 < best_score) {
                best_score = score;
                best = Some(found);
            }
        }
        best
    }

    /// What `judge` makes of the nearest of a kind and his distance, or else of one of a few others.
    #[inline]
    pub(super) fn judge_kind<T>(
        &self,
        group: &TargetGroup,
        at: Point,
        within_mm: i32,
        needs_room: bool,
        mut judge: impl FnMut(UnitId, &Figure<'a>, i32) -> Option<T>,
    ) -> Option<T> {
        let mut judge = |target: UnitId| judge(target, self.figure(target), (self.figure(target).at - at).length());
        let is_near = |&target: &UnitId| at.is_within(within_mm, self.figure(target).at);
        match judge(group.nearest(at, within_mm, needs_room)?) {
            None if !needs_room => group.sample(SECOND_LOOKS, self.turn / 2).filter(is_near).find_map(judge),
            judged => judged,
        }
    }
}
