//! How a concerted army judges its approach. All of it is house rules.
//!
//! - While your shooters are winning, stand and let them work. If they are not, close.
//! - Hold together until the line has struck, or is held up for good.

use crate::engine::event::{SideIndex, UnitId};
use crate::rules::dma::battle::attack::Attempt;
use crate::rules::dma::battle::mode::Mode;
use crate::rules::dma::battle::morale::Spirit;
use crate::rules::dma::battle::{Battle, Unit};
use crate::rules::dma::command::stances::Station;
use crate::rules::dma::mechanics::estimates::expected_kills;
use crate::rules::dma::setup::troops::Troop;
use crate::rules::dma::space::grid::Rect;

/// A line is measured by its leading part: the foremost one in this many of its units.
const LEADING_PART: usize = 3;

/// What has happened to an army in one step.
#[derive(Clone, Copy)]
pub(crate) struct News {
    /// A rectangle that holds all its units that fought hand to hand.
    pub melee: Rect,
    /// The enemies that its shots can be expected to have killed, in millionths.
    harm: u64,
    shortest_shot: u32,
}

impl Default for News {
    fn default() -> Self {
        Self { melee: Rect::EMPTY, harm: 0, shortest_shot: u32::MAX }
    }
}

/// An army on its way to the enemy.
#[derive(Clone, Copy, Default)]
pub(crate) struct Closing {
    /// Cells from the line to the enemy as the step begins. `None` once every unit goes at its own speed.
    pub(super) distance: Option<u32>,
    /// The cells by which `distance` is likely to shrink in this step.
    pub(super) speed: u32,
    /// How far forward the line has come, as `y` times the side's way forward.
    pub(super) depth: i32,
    /// Where the enemy's front is, measured as `depth` is.
    pub(super) enemy_depth: i32,
    /// Steps in a row in which the line has moved and come no farther forward.
    pub(super) sideways_steps: i32,
    /// While the army stands to shoot, the length of its shortest shot. Troops who are farther off still close up.
    pub(super) stands_within: Option<u32>,
    /// The bounds of this army and of the enemy, as the step begins.
    pub(super) extents: [Rect; 2],
    last_moving_step: u32,
    pub(super) is_over: bool,
}

/// The greatest of the least `values`, taking one in [`LEADING_PART`] of them.
fn leading<T: Ord + Copy>(mut values: Vec<T>) -> Option<T> {
    let index = values.len().checked_sub(1)? / LEADING_PART;
    Some(*values.select_nth_unstable(index).1)
}

impl<M: Mode> Battle<'_, M> {
    /// Begins a step's news, and has each army that is still closing judge its approach.
    #[inline(never)]
    pub(in crate::rules::dma::battle) fn take_stock(&mut self) {
        for army in &mut self.armies {
            army.last_news = std::mem::take(&mut army.news);
        }
        for side in 0..2 {
            if self.game.have_line[side] && !self.armies[side].closing.is_over {
                self.armies[side].closing = self.judge_closing(side);
            }
        }
    }

    fn judge_closing(&mut self, side: SideIndex) -> Closing {
        let army = &self.armies[side];
        let is_outshooting = self.is_outshooting(side);
        let stands_within = is_outshooting.then_some(army.last_news.shortest_shot);
        let line = || self.game.troops.of_side(side).filter(|troop| troop.station == Station::Line);
        let has_advanced = line().any(|troop| army.groups[troop.group].last_advance_step == Some(self.step - 1));
        let is_moving = is_outshooting || has_advanced || line().any(|troop| self.step <= troop.first_move_step);
        let earlier = army.closing;
        let last_moving_step = if is_moving { self.step } else { earlier.last_moving_step };
        // A line that is held up for good holds nobody else back.
        let is_held_up = self.step - last_moving_step > self.game.constants.patience_steps as u32;
        let distance =
            self.distance_of_line(side).filter(|&distance| distance > 1 && !is_held_up && self.pursuit.is_none());
        let [pace, enemy_pace] = [side, 1 - side].map(|side| self.game.troops.paces[side]);
        let gained = earlier.distance.unwrap_or(0).saturating_sub(distance.unwrap_or(0));
        let speed = gained.clamp(pace, pace + enemy_pace);
        let depth = self.leading_depth(side, |troop| troop.station == Station::Line);
        Closing {
            distance,
            speed,
            depth,
            enemy_depth: -self.leading_depth(1 - side, |_| true),
            sideways_steps: if depth > earlier.depth { 0 } else { earlier.sideways_steps + i32::from(has_advanced) },
            stands_within,
            extents: [side, 1 - side].map(|side| self.boards[side].bounds()),
            last_moving_step,
            is_over: distance.is_none(),
        }
    }

    /// How far forward the leading part of these troops has come.
    fn leading_depth(&self, side: SideIndex, is_counted: impl Fn(&Troop) -> bool) -> i32 {
        let units = self.order.iter().map(|id| &self.units[id.index()]);
        let counted = units.filter(|unit| unit.troop.side == side && is_counted(unit.troop));
        let mut behind = Vec::with_capacity(self.order.len());
        behind.extend(counted.map(|unit| -self.depth_of(unit)));
        leading(behind).map_or(0, |depth| -depth)
    }

    pub(super) fn depth_of(&self, unit: &Unit<'_>) -> i32 {
        self.field.grid.position(unit.cell).y * self.game.sides[unit.troop.side].edge.forward()
    }

    fn distance_of_line(&mut self, side: SideIndex) -> Option<u32> {
        let mut distances = Vec::with_capacity(self.order.len());
        for index in 0..self.order.len() {
            let id = self.order[index];
            let Unit { troop, morale, .. } = self.units[id.index()];
            if troop.side == side && troop.station == Station::Line && morale.spirit != Spirit::Routing {
                distances.extend(self.distance_to_goal(id, troop));
            }
        }
        leading(distances)
    }

    fn is_outshooting(&self, side: SideIndex) -> bool {
        let rules = &self.game.constants.tactics;
        let share_killed = |side: SideIndex| {
            self.armies[side].last_news.harm / u64::from(self.armies[1 - side].fighters_standing().max(1))
        };
        self.armies[side].last_news.melee == Rect::EMPTY
            && share_killed(side) > rules.least_fire.millionths() as u64
            && share_killed(side) > rules.outshooting_factor.of(share_killed(1 - side))
    }

    pub(in crate::rules::dma::battle) fn note_shot(&mut self, attempt: Attempt, chance: (u64, u64)) {
        let [shooter, target] = [attempt.unit, attempt.target].map(|id| &self.units[id.index()]);
        if shooter.troop.side == target.troop.side {
            return;
        }
        let news = &mut self.armies[shooter.troop.side].news;
        news.harm += expected_kills(&shooter.troop.stats, &target.troop.stats, chance);
        news.shortest_shot = news.shortest_shot.min(self.field.grid.distance(shooter.cell, target.cell) as u32);
    }

    fn distance_to_goal(&mut self, id: UnitId, troop: &Troop) -> Option<u32> {
        let cell = self.units[id.index()].cell;
        let search = self.choose_route(id, troop, cell)?;
        Some(self.searches[search].wave.distance(cell))
    }
}
