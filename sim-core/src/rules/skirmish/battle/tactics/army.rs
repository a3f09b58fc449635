//! How a concerted side advances as one. All of it is house rules.
//!
//! Each turn the commander says how far the line may go, and every man keeps his distance behind it. Once the
//! enemy's front is within a move, he lets them all go. Depths are measured toward the enemy's edge.

use super::routes::Goal;
use super::{Battle, Turn};
use crate::engine::event::{Observer, SideIndex, UnitId};
use crate::engine::point::Point;
use crate::rules::skirmish::battle::movement::Gauge;
use crate::rules::skirmish::command::arm::Arm;
use crate::rules::skirmish::command::plan::WHOLE;
use crate::rules::skirmish::command::stance::{Forces, Stance};

/// An army's shots tell if it has put an enemy out within this many turns.
const PATIENCE_TURNS: u32 = 6;
/// The line halts beyond the reach of this share of the enemy's army.
const MOST_OF_THE_ENEMY: i64 = 600;

/// What a commander keeps in mind from turn to turn.
#[derive(Default)]
pub(crate) struct Posture {
    /// The depth that the line has been told to reach.
    line: Option<i32>,
    pub stance: Stance,
    /// Whether the battle has gone so that the commander must take a hand.
    pub needs_commander: bool,
    /// This turn's march; `None` if each man is to go for the enemy.
    pub march: Option<LineMove>,
    /// The last turn in which the army moved up, or put an enemy out.
    pub last_gain_turn: u32,
    /// Where to look when every enemy is in ambush; `None` for straight ahead.
    pub search: Option<Point>,
}

/// How a concerted side's line moves in one turn.
#[derive(Clone, Copy)]
pub(crate) struct LineMove {
    /// The depth that the line is to reach.
    line: i32,
    enemy_front: i32,
    /// The way to the enemy's centre: `x` to the east, and `y` in depth.
    heading: Point,
    /// The move of the slowest for whom the line waits.
    pace_mm: i32,
    /// An enemy at no more than this depth is attacked at once; `None` if no enemy is so near.
    pub guard_line: Option<i32>,
    /// Whether the line stays where it is in this turn.
    pub is_halted: bool,
}

impl<O: Observer> Battle<'_, O> {
    /// Fixes how far behind the line each figure marches. The army keeps the shape in which it is drawn up, but a group
    /// that the scenario placed far back closes up to a step.
    pub(crate) fn take_stations(&mut self, side: SideIndex) {
        let forward = self.game.sides[side].edge.forward();
        let step_mm = self.game.constants.melee.measures.step_mm;
        let mut fronts = vec![i32::MIN; self.groups[side].len()];
        let mut line = None;
        for figure in self.active[side].ids.iter().map(|&id| self.figure(id)) {
            let depth = figure.at.y * forward;
            fronts[figure.group_index] = fronts[figure.group_index].max(depth);
            if !figure.is_hidden {
                line = line.max(Some((figure.arm == Arm::Fighters, depth)));
            }
        }
        let Some((has_fighters, line)) = line else { return };
        for &id in &self.active[side].ids {
            let figure = &mut self.figures[id.index()];
            let front = fronts[figure.group_index];
            let most_mm = if figure.group.keys.at.is_some() { step_mm } else { i32::MAX };
            let least_mm = match figure.arm {
                Arm::Shooters if has_fighters => self.game.constants.reach_mm,
                Arm::Followers => step_mm,
                _ => 0,
            };
            figure.station_mm = (line - front).min(most_mm).max(least_mm) + front - figure.at.y * forward;
        }
    }

    /// The front rank acts first, so that each man finds the place of the one before him free.
    pub(crate) fn sort_front_to_back(&self, side: SideIndex, ids: &mut [UnitId]) {
        let forward = self.game.sides[side].edge.forward();
        ids.sort_by_cached_key(|&id| -self.figure(id).at.y * forward);
    }

    /// This turn's march; `None` once the armies are about to meet, or are at blows.
    pub(crate) fn plan_march(&mut self, side: SideIndex) -> Option<LineMove> {
        if self.is_at_blows(side) {
            self.postures[side].stance = Stance::Rush;
            return None;
        }
        let constants = &self.game.constants;
        let mut theirs = self.view_of_enemy(side);
        let foremost_enemy = theirs.depths.least_beyond(0)?;
        let enemy_front = theirs.depths.least_beyond(self.worth_of_outriders(side, theirs.worth))?;
        let mut ours = Some(self.view_of_line(side, enemy_front)).filter(|ours| ours.worth > 0)?;
        let (stance, left_behind) = self.choose_stance(side, (enemy_front - ours.centre().y).max(0));
        self.postures[side].stance = stance;
        let (reached, pace_mm) = ours.depth_and_pace(left_behind, stance)?;
        let told = self.postures[side].line.unwrap_or(reached);
        let striking_line = enemy_front - pace_mm - constants.base_mm / 2;
        if reached.max(told) >= striking_line {
            return None;
        }
        let gap_mm = enemy_front - reached;
        let heading = Point { x: (theirs.centre().x - ours.centre().x).clamp(-gap_mm, gap_mm), y: gap_mm };
        let stride_mm = self.stride_mm(side, pace_mm, gap_mm);
        // However many are held up by the ground, the rest go on a little.
        let least_mm = constants.melee.measures.finger_mm.min(stride_mm);
        let farthest = (reached + heading.with_length(stride_mm).y).max(told + least_mm).min(striking_line);
        let line = match stance {
            Stance::Stand => {
                let well_within_mm = self.forces().range_mm(side)? - constants.melee.measures.step_mm / 2;
                (enemy_front - well_within_mm).min(farthest).max(told)
            }
            Stance::Close => {
                let reach_mm =
                    theirs.paces.least_beyond(theirs.worth * MOST_OF_THE_ENEMY / WHOLE)? + constants.reach_mm;
                self.line_with_halt(told, enemy_front - reach_mm - 1, farthest)
            }
            Stance::Rush => farthest,
        };
        if line > told {
            self.postures[side].last_gain_turn = self.turn;
        }
        self.postures[side].line = Some(line);
        let guard_line = Some(reached + pace_mm + constants.reach_mm).filter(|&guard| foremost_enemy <= guard);
        Some(LineMove { line, enemy_front, heading, pace_mm, guard_line, is_halted: line == told })
    }

    /// How much of the enemy may stand out without counting as his front: a few men, and never over half a rank.
    fn worth_of_outriders(&self, side: SideIndex, enemy_worth: i64) -> i64 {
        let half_a_rank = i64::from(self.field.size.x / self.game.constants.reach_mm / 2);
        let one_man = enemy_worth / self.active[1 - side].ids.len() as i64;
        (enemy_worth * self.plans[side].stragglers / WHOLE).min(half_a_rank * one_man)
    }

    /// The stance for this gap, and the share of the army that the line does not wait for. An army stands only while
    /// its shots tell. It makes no halt under a clock, or while friends are at blows.
    fn choose_stance(&self, side: SideIndex, gap_mm: i32) -> (Stance, i64) {
        let plan = &self.plans[side];
        let lead = self.forces().lead_in_fire(side, gap_mm);
        let has_lost_patience = self.turn - self.postures[side].last_gain_turn > PATIENCE_TURNS;
        let stance = match plan.stance(lead) {
            _ if self.game.engagement.is_some() => Stance::Rush,
            Stance::Stand if has_lost_patience => Stance::Close,
            Stance::Close if self.is_battle_joined(side) => Stance::Rush,
            stance => stance,
        };
        let is_near = gap_mm <= self.game.constants.open_sight_mm + self.game.constants.melee.measures.step_mm;
        (stance, plan.share_left_behind(if is_near { lead } else { 0 }))
    }

    /// How far the line goes in this turn. Its first stride is cut short by lot, if there is time and nobody is in
    /// range.
    fn stride_mm(&self, side: SideIndex, pace_mm: i32, gap_mm: i32) -> i32 {
        let is_at_leisure = self.game.engagement.is_none() && gap_mm > self.game.constants.open_sight_mm;
        let has_opponent = || self.plans[1 - side].parts.iter().any(|part| part.arm != Arm::Followers);
        let is_cut = self.postures[side].line.is_none() && is_at_leisure && has_opponent();
        if is_cut { (i64::from(pace_mm) * self.plans[side].first_stride / WHOLE) as i32 } else { pace_mm }
    }

    /// Whoever steps within the other's reach is struck first, so the line halts just short of that, and goes in after
    /// a pause that the enemy cannot time.
    fn line_with_halt(&mut self, told: i32, safe_line: i32, farthest: i32) -> i32 {
        if farthest <= safe_line || told > safe_line + self.game.constants.reach_mm {
            farthest
        } else if told < safe_line {
            safe_line
        } else if self.dice.below(2) == 0 {
            told
        } else {
            farthest
        }
    }

    fn forces(&self) -> Forces<'_> {
        Forces { game: self.game, plans: &self.plans, numbers: &self.numbers }
    }

    /// Moves a figure forward to its station, or round bad ground at the pace of the line.
    pub(super) fn keep_station(&mut self, turn: &mut Turn, march: LineMove) {
        let figure = self.figure(turn.id);
        let from = figure.at;
        let forward = self.game.sides[figure.side].edge.forward();
        let behind_mm = march.line - figure.station_mm - from.y * forward;
        if behind_mm <= 0 || turn.move_mm == 0 {
            return;
        }
        let ahead = |depth_mm: i32| {
            let way = march.heading.scaled(depth_mm, march.heading.y);
            from + Point { x: way.x, y: way.y * forward }
        };
        let to_enemy_mm = march.enemy_front - self.game.constants.reach_mm - from.y * forward;
        let enemy = (to_enemy_mm > 0 && !self.field.is_bare).then(|| self.field.clamp(ahead(to_enemy_mm)));
        if let Some(enemy) = enemy.filter(|&enemy| !self.is_straight_best(turn, enemy, Goal::Enemy, 0)) {
            turn.move_mm = turn.move_mm.min(march.pace_mm.max(behind_mm));
            self.walk_to(turn, enemy, Goal::Enemy);
        } else if self.try_push_toward(turn, self.field.clamp(ahead(behind_mm))) {
            self.note_progress(turn.id, Gauge::Straight, march.enemy_front - self.figure(turn.id).at.y * forward);
        }
    }
}
