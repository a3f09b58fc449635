//! How a concerted army times its moves, so that no result hangs on the exact gap. All of it is house rules.
//!
//! - An army is never quite ready: it loses a part of its first two moves, by lot.
//! - If you cannot strike a slower enemy who is coming at you, halt a full charge away from him. But under a
//!   game's own dice a side of one unit goes straight in, since such a battle is its designer's test of those dice.

use crate::engine::dice::Chance;
use crate::engine::event::{Observer, SideIndex};
use crate::rules::dma::battle::Battle;
use crate::rules::dma::battle::morale::Spirit;
use crate::rules::dma::keys::Algorithm;
use crate::rules::dma::setup::troops::Troop;
use crate::rules::dma::space::grid::{Cell, Way};

/// The steps at the start of a battle of which an army may lose a part.
pub(super) const DELAYED_STEPS: u32 = 2;

impl<O: Observer> Battle<'_, O> {
    /// An army that finds the enemy near has no time to lose.
    pub(in crate::rules::dma::battle) fn cancel_delay_if_near(&mut self, side: SideIndex) {
        if self.boards[1 - side].meets(self.boards[side].bounds().grown(self.game.constants.tactics.delay_distance)) {
            self.armies[side].timing.delay = Chance::NEVER;
        }
    }

    /// The most cells that a unit on `cell` should move.
    #[inline(always)]
    pub(super) fn timed_move(&self, troop: &Troop, cell: Cell) -> i32 {
        let could_charge = troop.stats.speed > 1 && !troop.stats.shoots() && !self.armies[troop.side].goes_straight_in;
        self.delayed_move(troop).min(if could_charge { self.move_short_of_slower_enemy(troop, cell) } else { i32::MAX })
    }

    /// The cells that its army's delay leaves a unit. Each loss short of two whole moves is as likely.
    #[inline(always)]
    pub(super) fn delayed_move(&self, troop: &Troop) -> i32 {
        if self.step > DELAYED_STEPS {
            return i32::MAX;
        }
        let lost = self.armies[troop.side].timing.delay.of((DELAYED_STEPS * troop.stats.speed).into());
        (i64::from(self.step * troop.stats.speed) - lost).max(0) as i32
    }

    #[inline(never)]
    fn move_short_of_slower_enemy(&self, troop: &Troop, cell: Cell) -> i32 {
        let grid = self.field.grid;
        let at = grid.position(cell);
        let speed = troop.stats.speed as i32;
        let reach = speed + 1;
        let enemies = &self.boards[1 - troop.side];
        let Some(nearest) = enemies.distance_from(at, reach + speed).filter(|&cells| cells > reach) else {
            return i32::MAX;
        };
        let is_coming = |cell| {
            let (enemy, there) = (self.unit_on(cell), grid.position(cell));
            (1..troop.stats.speed).contains(&enemy.troop.pace())
                && matches!(enemy.troop.algorithm, Algorithm::Advance | Algorithm::Flank | Algorithm::Hunt)
                && enemy.morale.spirit != Spirit::Routing
                && enemy.facing.front().contains(Way::toward(at.x - there.x, at.y - there.y))
        };
        let gap = (nearest..reach + speed + 1).find(|&cells| enemies.has_any_in(grid.square(cell, cells), is_coming));
        gap.map_or(i32::MAX, |cells| cells - reach)
    }
}
