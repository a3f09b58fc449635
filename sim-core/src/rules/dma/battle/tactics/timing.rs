//! How a concerted army times its moves, so that no result hangs on the exact gap. All of it is house rules.
//!
//! - An army is never quite ready: it loses a part of its first move, by lot.
//! - If you cannot strike a slower enemy who is coming at you, halt a full charge away from him.

use crate::engine::dice::Chance;
use crate::engine::event::SideIndex;
use crate::rules::dma::battle::Battle;
use crate::rules::dma::battle::mode::Mode;
use crate::rules::dma::battle::morale::Spirit;
use crate::rules::dma::keys::Algorithm;
use crate::rules::dma::setup::troops::Troop;
use crate::rules::dma::space::grid::{Cell, Rect, Way, distance};

impl<M: Mode> Battle<'_, M> {
    /// Draws how much of its first move a side loses, once both sides are on the field.
    pub(in crate::rules::dma::battle) fn draw_delay(&mut self, side: SideIndex) {
        let rules = &self.game.constants.tactics;
        let near = self.boards[side].bounds().grown(rules.delay_distance);
        let is_enemy_near = self.boards[1 - side].has_any_in(near, |_| true);
        if self.game.are_concerted[side] && self.armies[side].fighters >= rules.least_delayed_army && !is_enemy_near {
            self.armies[side].delay = self.dice.below(Chance::WHOLE as u64) as i64;
        }
    }

    /// Whether nobody has attacked, and nobody can in this step.
    pub(in crate::rules::dma::battle) fn are_far_apart(&self) -> bool {
        self.first_attack_step == u32::MAX && {
            let [first, second] = [0, 1].map(|side| self.boards[side].bounds());
            (first.south - second.north).max(second.south - first.north) > self.game.troops.greatest_reach
        }
    }

    /// Orders the turns by distance from each unit's own edge, the farthest first. Ties keep their order.
    pub(in crate::rules::dma::battle) fn put_front_ranks_first(&mut self) {
        let Self { order, units, game, .. } = self;
        order.sort_by_cached_key(|id| {
            let unit = &units[id.index()];
            -(game.field.grid.position(unit.cell).y - game.edge_row(unit.troop.side).south).abs()
        });
    }

    /// The most cells that a unit on `cell` should move.
    #[inline(always)]
    pub(super) fn timed_move(&self, troop: &Troop, cell: Cell) -> i32 {
        let speed = troop.stats.speed as i32;
        if self.step == 1 {
            // Each loss, from nothing to the whole move, is as likely.
            let lost = self.armies[troop.side].delay * i64::from(speed + 1) / Chance::WHOLE;
            if lost > 0 {
                return speed - lost as i32;
            }
        }
        if speed > 1 && !troop.stats.shoots() { self.move_short_of_slower_enemy(troop, cell) } else { i32::MAX }
    }

    #[inline(never)]
    fn move_short_of_slower_enemy(&self, troop: &Troop, cell: Cell) -> i32 {
        let grid = self.field.grid;
        let at = grid.position(cell);
        let speed = troop.stats.speed as i32;
        let reach = speed + 1;
        let enemies = &self.boards[1 - troop.side];
        let mut most_cells = i32::MAX;
        if enemies.has_any_within(reach, at) {
            return most_cells;
        }
        enemies.for_each_in(Rect::at(at).grown(reach + speed), |cell| {
            let enemy = self.unit_on(cell);
            let there = grid.position(cell);
            let is_coming = matches!(enemy.troop.algorithm, Algorithm::Advance | Algorithm::Flank | Algorithm::Hunt)
                && enemy.morale.spirit != Spirit::Routing
                && enemy.facing.front().contains(Way::toward(at.x - there.x, at.y - there.y));
            if is_coming && (1..troop.stats.speed).contains(&enemy.troop.pace()) {
                most_cells = most_cells.min(distance(at, there) - reach);
            }
        });
        most_cells
    }
}
