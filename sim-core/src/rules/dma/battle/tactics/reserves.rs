//! When and where an army brings on its reserve. All of it is house rules.
//!
//! - In a concerted army, send for it in time to reach the front when the enemy does, and bring it on behind the
//!   fighting.
//!   If you are advancing, send for it as soon as it would otherwise be late.
//! - In any army, do not feed it into a rout: let those who run get past first.

use crate::engine::event::{Observer, SideIndex};
use crate::rules::dma::battle::Battle;
use crate::rules::dma::space::grid::{Cell, Rect};

impl<O: Observer> Battle<'_, O> {
    pub(in crate::rules::dma::battle) fn is_time_for_reserve(&self, side: SideIndex) -> bool {
        let Some(first) = self.armies[side].reserve.front() else { return false };
        let forward = self.game.sides[side].edge.forward();
        let edge = self.game.edge_row(side).south;
        let depths = |area: Rect| [area.south, area.north].map(|y| (y - edge) * forward);
        let [ours, theirs] = [side, 1 - side].map(|side| depths(self.boards[side].bounds()));
        let own_front = ours[0].max(ours[1]);
        let gap = theirs[0].min(theirs[1]) - own_front;
        let speed = self.units[first.index()].troop.stats.speed as i32;
        let is_advancing = self.armies[side].groups.iter().any(|group| group.last_advance_step == Some(self.step));
        let pace = self.armies[side].closing.map_or(speed, |closing| closing.pace as i32);
        let would_fall_behind = is_advancing && gap * speed <= (own_front + gap) * pace;
        self.first_attack_step <= self.step || gap * speed <= own_front || would_fall_behind
    }

    pub(in crate::rules::dma::battle) fn has_runners_near(&self, side: SideIndex, cell: Cell) -> bool {
        let area = self.field.grid.square(cell, self.game.constants.morale.shock_radius);
        self.has_runners(side) && self.boards[side].has_any_in(area, |friend| self.routing.contains(friend))
    }

    /// Twice the x at which a side's reserve is needed: the middle of the hand-to-hand fighting, or else of its army.
    pub(in crate::rules::dma::battle) fn doubled_x_for_reserve(&self, side: SideIndex) -> i32 {
        let areas = [self.armies[side].news.melee, self.boards[side].bounds()];
        let area = areas.into_iter().find(|area| area.west <= area.east).unwrap_or(self.field.open);
        area.west + area.east
    }
}
