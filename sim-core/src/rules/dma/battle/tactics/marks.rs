//! Whom a unit shoots at. All of it is house rules.
//!
//! - Hold your fire where friends would suffer more than the enemy, and spend no scarce shots on what you cannot stop.
//! - In a concerted army, shoot where you can expect to destroy the most menace. The nearer he is the better, and
//!   above all if he can strike you. You can shoot at a host that stands behind others, but cannot pick out a few.

use super::{Battle, Turn, Unit};
use crate::engine::event::{Attack, Observer, SideIndex, UnitId};
use crate::rules::dma::battle::attack::{Approach, Attempt};
use crate::rules::dma::mechanics::contest::Circumstances;
use crate::rules::dma::setup::routes::Quarry;
use crate::rules::dma::setup::troops::Troop;
use crate::rules::dma::space::grid::{Cell, Way, Ways, distance};

/// A shooter looks for a better mark up to so many cells beyond the nearest.
const SEARCH_DEPTH: i32 = 3;
/// A mark's value goes by one over its distance plus this.
const NEARNESS: u64 = 4;
/// A mark's value goes by what it could do to the shooter in its next turn. Were shots to count as blows do, shooters
/// would fight their own duel and leave the line to lose the battle.
const NO_THREAT: u64 = 4;
const THREAT_OF_SHOTS: u64 = 5;
const THREAT_OF_BLOWS: u64 = 8;
/// A share of an army is counted in so many parts.
const SHARES: u64 = 1024;

impl<O: Observer> Battle<'_, O> {
    /// Shoots over units and walls, at prey if any is in range. Any `adjacent` enemies are ones that the unit cannot
    /// strike, and it looks past them.
    #[inline(never)]
    pub(super) fn shoot(&mut self, id: UnitId, adjacent: Ways, approach: Approach) -> Turn {
        let Unit { troop, cell, .. } = self.units[id.index()];
        let is_reloading = troop.has_shot_traits && self.is_reloading(&self.units[id.index()]);
        if is_reloading {
            self.last_progress_step = self.step;
        } else {
            let prey = troop.prey.and_then(|prey| self.aim(id, prey, adjacent, approach));
            if let Some(target) = prey.or_else(|| self.aim(id, 1 - troop.side, adjacent, approach)) {
                self.loose(id, target, approach);
                return Turn::Spent;
            }
        }
        // With enemies in range, a unit stays where it is to reload, or if it is no match for them at close quarters.
        let traits = &troop.stats.traits;
        let would_stay = is_reloading
            || (!troop.stats.is_armed && !troop.may_be_harmless)
            || traits.min_range > Some(1)
            || traits.splash > Some(0);
        let stays = troop.has_shot_traits && would_stay && self.is_in_reach(troop, cell, 1 - troop.side);
        if stays { Turn::Spent } else { Turn::Unspent }
    }

    /// One of the best of `quarry` that the unit can shoot, drawn by lot.
    #[inline(always)]
    fn aim(&mut self, id: UnitId, quarry: Quarry, adjacent: Ways, approach: Approach) -> Option<Cell> {
        let Unit { troop, cell, .. } = self.units[id.index()];
        let grid = self.field.grid;
        let range = troop.stats.range as i32;
        let is_any_fit =
            adjacent.is_empty() && !troop.spares_some && !self.has_miniatures() && !self.lets_runners_go(troop.side);
        let mut marks = std::mem::take(&mut self.cells);
        let is_fit =
            |mark| is_any_fit || (self.is_fit_mark(id, mark, adjacent) && self.can_hurt(id, cell, mark, approach));
        self.boards[quarry].find_nearest_where(grid.position(cell), range, is_fit, &mut marks);
        if troop.weighs_marks && !marks.is_empty() {
            self.find_best_marks(troop, cell, quarry, is_fit, &mut marks);
        }
        self.cells = marks;
        self.dice.pick(&self.cells)
    }

    /// Puts the best marks of a shooter on `cell` in place of the nearest.
    #[inline(always)]
    fn find_best_marks(
        &self,
        shooter: &Troop,
        cell: Cell,
        quarry: Quarry,
        is_fit: impl Fn(Cell) -> bool,
        marks: &mut Vec<Cell>,
    ) {
        let (grid, from) = (self.field.grid, self.field.grid.position(cell));
        let value_of = |enemy: &Troop, cells: i32| {
            let threat = match enemy.reach.map(|reach| cells <= reach) {
                [true, _] => THREAT_OF_BLOWS,
                [_, true] => THREAT_OF_SHOTS,
                _ => NO_THREAT,
            };
            shooter.mark_values[enemy.kind] * threat
        };
        let least = grid.distance(cell, marks[0]);
        // A value is a fraction, whose denominator grows with the distance.
        let mut best = (value_of(self.unit_on(marks[0]).troop, least), NEARNESS + least as u64);
        marks.clear();
        let radius = (shooter.stats.range as i32).min(least + SEARCH_DEPTH);
        self.boards[quarry].for_each_in(grid.square(cell, radius), |mark| {
            let (enemy, cells) = (self.unit_on(mark).troop, distance(from, grid.position(mark)));
            let (value, divisor) = (value_of(enemy, cells), NEARNESS + cells as u64);
            if value * best.1 >= best.0 * divisor {
                let is_seen = cells == least || !self.is_screened(mark, cell, enemy.side);
                let value = if is_seen { value } else { self.by_share_of_army(value, enemy) };
                if value * best.1 >= best.0 * divisor && is_fit(mark) {
                    marks.truncate(if value * best.1 > best.0 * divisor { 0 } else { marks.len() });
                    marks.push(mark);
                    best = (value, divisor);
                }
            }
        });
    }

    /// Whether the unit of `side` on `mark` stands right behind a friend, as seen `from` a cell.
    #[inline]
    fn is_screened(&self, mark: Cell, from: Cell, side: SideIndex) -> bool {
        let [at, from] = [mark, from].map(|cell| self.field.grid.position(cell));
        let (dx, dy) = (from.x - at.x, from.y - at.y);
        let toward = if dx.abs() > dy.abs() { Way::toward(dx, 0) } else { Way::toward(0, dy) };
        !(self.crowd.around(mark).of(side) & toward.front()).is_empty()
    }

    /// `value`, times the share that a troop's command has of the worth that its army has standing.
    #[inline]
    fn by_share_of_army(&self, value: u64, troop: &Troop) -> u64 {
        let standing = u64::from(self.commands[troop.command].standing) * troop.worth;
        value * (standing * SHARES / self.armies[troop.side].worth.max(1)) / SHARES
    }

    fn is_fit_mark(&self, id: UnitId, mark: Cell, adjacent: Ways) -> bool {
        let Unit { troop, cell, .. } = self.units[id.index()];
        let grid = self.field.grid;
        let traits = &troop.stats.traits;
        !adjacent.into_iter().any(|way| grid.step(cell, way) == mark)
            && grid.distance(cell, mark) >= traits.min_range.unwrap_or(0) as i32
            && !(self.lets_runners_go(troop.side) && self.routing.contains(mark))
            && self.can_pierce(id, mark)
            && !troop.ignores.contains(&self.unit_on(mark).troop.kind)
            && traits.splash.is_none_or(|radius| self.is_splash_worth_it(troop, cell, mark, radius as i32))
    }

    /// Whether a shot `from` a cell could do any damage to whoever is on `mark`.
    fn can_hurt(&self, id: UnitId, from: Cell, mark: Cell, approach: Approach) -> bool {
        !self.units[id.index()].troop.may_be_harmless || {
            let attempt = Attempt::new(id, self.crowd.occupant(mark), Attack::Shot, approach);
            let circumstances = Circumstances {
                distance: self.field.grid.distance(from, mark),
                levels_above: self.field.height(from) - self.field.height(mark),
                ..self.circumstances(attempt)
            };
            self.damage(attempt, &circumstances).share_of(&self.unit_on(mark).troop.stats) > 0
        }
    }

    /// Whether a shooter who stood on `cell` could hurt anybody.
    pub(super) fn has_mark_from(&self, id: UnitId, cell: Cell) -> bool {
        let troop = self.units[id.index()].troop;
        let area = self.field.grid.square(cell, troop.stats.range as i32);
        let is_mark = |mark| !troop.ignores.contains(&self.unit_on(mark).troop.kind) && !self.routing.contains(mark);
        self.boards[1 - troop.side]
            .has_any_in(area, |mark| is_mark(mark) && self.can_hurt(id, cell, mark, Approach::Standing))
    }

    fn is_splash_worth_it(&self, shooter: &Troop, from: Cell, mark: Cell, radius: i32) -> bool {
        let [friends, enemies] = [shooter.side, 1 - shooter.side].map(|side| {
            let mut loss = 0;
            self.boards[side].for_each_in(self.field.grid.square(mark, radius), |cell| {
                let troop = self.unit_on(cell).troop;
                loss +=
                    u64::from(cell != from) * self.game.appraisal.harm(shooter.kind, troop.kind).shots * troop.worth;
            });
            loss
        });
        friends <= enemies
    }
}
