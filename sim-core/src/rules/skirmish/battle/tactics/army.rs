//! How a concerted side advances as one. All of it is house rules.
//!
//! Each turn the commander says how far the line may go, and every man keeps his distance behind it. Once the
//! enemy's front is within a move, he lets them all go. Depths are measured toward the enemy's edge.

use super::shooting::good_range_mm;
use super::{Battle, Figure, Turn};
use crate::engine::event::{Observer, SideIndex, UnitId};
use crate::engine::point::Point;
use crate::rules::miniature::gear::Missile;
use crate::rules::skirmish::arm::Arm;
use crate::rules::skirmish::battle::movement::Gauge;

/// One figure in this many may lag without holding up the line, or stand out without counting as the enemy's front.
const STRAGGLERS_ONE_IN: usize = 5;
/// An army with over this many times the enemy's shooters lets him come, for as long as its shots tell.
const COMMANDING_FIRE: usize = 2;
/// An army's shots tell if it has put an enemy out within this many turns.
const PATIENCE_TURNS: u32 = 6;

/// What a commander keeps in mind from turn to turn.
#[derive(Default)]
pub(crate) struct Posture {
    /// The depth that the line has been told to reach.
    line: Option<i32>,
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
    /// The move of the slowest fighter in the line.
    pace_mm: i32,
    /// An enemy at no more than this depth is attacked at once; `None` if no enemy is so near.
    pub guard_line: Option<i32>,
    /// Whether the line stays where it is in this turn.
    pub is_halted: bool,
}

/// What a commander sees of one side's figures. Fighters are those who fight hand to hand; all others count as
/// shooters.
#[derive(Default)]
struct Overview {
    fighter_depths: Vec<i32>,
    shooter_depths: Vec<i32>,
    fighter_x_total: i32,
    shooter_x_total: i32,
    slowest_mm: Option<i32>,
    fastest_foot_mm: i32,
    engaged: usize,
}

impl Overview {
    fn add(&mut self, figure: &Figure<'_>, depth: i32, turn: u32) {
        if !figure.arm.fights_hand_to_hand() {
            self.shooter_x_total += figure.at.x;
            return self.shooter_depths.push(depth);
        }
        self.fighter_x_total += figure.at.x;
        self.fighter_depths.push(depth);
        self.engaged += usize::from(figure.has_fought_lately(turn));
        let move_mm = figure.full_move_mm();
        self.slowest_mm = Some(self.slowest_mm.map_or(move_mm, |slowest| slowest.min(move_mm)));
        if !figure.body.is_mounted() {
            self.fastest_foot_mm = self.fastest_foot_mm.max(move_mm);
        }
    }

    /// The mean `x` of the fighters, or of the shooters if there are no fighters.
    fn centre_x(&self) -> i32 {
        match self.fighter_depths.len() {
            0 => self.shooter_x_total / self.shooter_depths.len().max(1) as i32,
            fighters => self.fighter_x_total / fighters as i32,
        }
    }
}

/// The least of `depths` once the stragglers are left out, of whom there are at most `most_stragglers`.
fn least_of_most(depths: &mut [i32], most_stragglers: usize) -> Option<i32> {
    let index = (depths.len() / STRAGGLERS_ONE_IN).min(most_stragglers);
    (!depths.is_empty()).then(|| *depths.select_nth_unstable(index).1)
}

impl<O: Observer> Battle<'_, O> {
    /// Fixes how far behind the line each figure marches. The army keeps the shape in which it is drawn up, but a group
    /// that the scenario placed far back closes up to a step.
    pub(crate) fn take_stations(&mut self, side: SideIndex) {
        let forward = self.game.sides[side].edge.forward();
        let mut fronts = vec![i32::MIN; self.groups[side].len()];
        let mut line = None;
        for figure in self.active[side].ids.iter().map(|&id| self.figure(id)) {
            let depth = figure.at.y * forward;
            fronts[figure.group_index] = fronts[figure.group_index].max(depth);
            if figure.arm.fights_hand_to_hand() && !figure.is_hidden {
                line = line.max(Some(depth));
            }
        }
        let Some(line) = line else { return };
        for &id in &self.active[side].ids {
            let figure = &mut self.figures[id.index()];
            let front = fronts[figure.group_index];
            let is_placed = figure.group.keys.at.is_some();
            let most_mm = if is_placed { self.game.constants.melee.measures.step_mm } else { i32::MAX };
            let least_mm = if figure.arm == Arm::Shooters { self.game.constants.reach_mm } else { 0 };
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
        let constants = &self.game.constants;
        let [mut ours, mut theirs] = self.overviews(side);
        let pace_mm = ours.slowest_mm?;
        if ours.engaged * STRAGGLERS_ONE_IN >= ours.fighter_depths.len() {
            return None;
        }
        let foremost_enemy = *theirs.fighter_depths.iter().chain(&theirs.shooter_depths).min()?;
        let half_a_rank = (self.field.size.x / constants.reach_mm / 2) as usize;
        let enemy_front = least_of_most(&mut theirs.fighter_depths, half_a_rank)
            .or_else(|| least_of_most(&mut theirs.shooter_depths, half_a_rank))?;
        let reached = least_of_most(&mut ours.fighter_depths, usize::MAX)?;
        let told = self.postures[side].line.unwrap_or(reached);
        let striking_line = enemy_front - pace_mm - constants.base_mm / 2;
        if reached.max(told) >= striking_line {
            return None;
        }
        let gap_mm = enemy_front - reached;
        let heading = Point { x: (theirs.centre_x() - ours.centre_x()).clamp(-gap_mm, gap_mm), y: gap_mm };
        let stride_mm = self.shooters_pace_mm(side, gap_mm).map_or(pace_mm, |slowest| slowest.min(pace_mm));
        // However many are held up by the ground, the rest go on a little.
        let farthest = (reached + heading.with_length(stride_mm).y).max(told + constants.melee.measures.finger_mm);
        let safe_line = enemy_front - theirs.fastest_foot_mm - constants.reach_mm - 1;
        let line = if self.shoots_better(side, gap_mm) {
            told
        } else {
            self.postures[side].last_gain_turn = self.turn;
            self.choose_line(side, told, safe_line, farthest.min(striking_line))
        };
        self.postures[side].line = Some(line);
        let guard_line = Some(reached + pace_mm + constants.reach_mm).filter(|&guard| foremost_enemy <= guard);
        Some(LineMove { line, enemy_front, heading, pace_mm, guard_line, is_halted: line == told })
    }

    /// Chooses the depth that the line is to reach. Whoever steps within the other's reach is struck first, so the line
    /// halts just short of that, and goes in after a pause that the enemy cannot time. It does not halt under a clock,
    /// or when it is outshot.
    fn choose_line(&mut self, side: SideIndex, told: i32, safe_line: i32, farthest: i32) -> i32 {
        let is_pressed =
            self.game.engagement.is_some() || self.shooters(side).count() < self.shooters(1 - side).count();
        if is_pressed || farthest <= safe_line || told > safe_line + self.game.constants.reach_mm {
            farthest
        } else if told < safe_line {
            safe_line
        } else if self.dice.below(2) == 0 {
            told
        } else {
            farthest
        }
    }

    /// Whether the army has far more shooters than the enemy, has him well within range, and is hurting him.
    fn shoots_better(&self, side: SideIndex, gap_mm: i32) -> bool {
        let is_in_range =
            |(figure, missile): &(&Figure<'_>, &Missile)| gap_mm + figure.station_mm <= good_range_mm(missile);
        self.game.engagement.is_none()
            && self.turn - self.postures[side].last_gain_turn <= PATIENCE_TURNS
            && self.shooters(side).filter(is_in_range).count() > COMMANDING_FIRE * self.shooters(1 - side).count()
    }

    /// The pace of the slowest shooter who is not yet in range, whom the line does not leave behind. It waits for no
    /// machine, for nobody who is wounded, and for nobody under a clock.
    fn shooters_pace_mm(&self, side: SideIndex, gap_mm: i32) -> Option<i32> {
        let is_awaited = |(figure, missile): &(&Figure<'_>, &Missile)| {
            self.marches(figure)
                && figure.stats.kit.machine().is_none()
                && gap_mm + figure.station_mm > missile.range_mm
        };
        let paces = self.shooters(side).filter(is_awaited).map(|(figure, _)| figure.full_move_mm());
        paces.min().filter(|_| self.game.engagement.is_none())
    }

    /// A side's shooters who are not in ambush, each with his weapon.
    fn shooters(&self, side: SideIndex) -> impl Iterator<Item = (&Figure<'_>, &Missile)> {
        let figures = self.active[side].ids.iter().map(|&id| self.figure(id));
        let shooters = figures.filter(|figure| figure.arm == Arm::Shooters && !figure.is_hidden);
        shooters.filter_map(|figure| Some((figure, figure.stats.weapon_for_distance(figure.body)?)))
    }

    /// Whether a figure belongs to the line, and is fit to keep up with it.
    fn marches(&self, figure: &Figure<'_>) -> bool {
        let group = self.group_of(figure);
        let is_free = group.order == Self::ADVANCE && self.turn > group.waits_until && !figure.is_hidden;
        is_free && figure.keeps_the_line && figure.body.light_wounds == 0 && figure.arm != Arm::Followers
    }

    /// The figures of `side` that march, each at the depth of the line that it is keeping, and the enemy's that can be
    /// seen.
    fn overviews(&self, side: SideIndex) -> [Overview; 2] {
        let forward = self.game.sides[side].edge.forward();
        let [mut ours, mut theirs] = [Overview::default(), Overview::default()];
        for figure in self.active[side].ids.iter().map(|&id| self.figure(id)) {
            if self.marches(figure) {
                ours.add(figure, figure.at.y * forward + figure.station_mm, self.turn);
            }
        }
        for figure in self.active[1 - side].ids.iter().map(|&id| self.figure(id)).filter(|figure| !figure.is_hidden) {
            theirs.add(figure, figure.at.y * forward, self.turn);
        }
        [ours, theirs]
    }

    /// Moves a figure forward to its station, or round whatever is in the way at the pace of the line.
    pub(super) fn keep_station(&mut self, turn: &mut Turn, march: LineMove) {
        let figure = self.figure(turn.id);
        let from = figure.at;
        let forward = self.game.sides[figure.side].edge.forward();
        let behind_mm = march.line - figure.station_mm - from.y * forward;
        let ahead = |depth_mm: i32| {
            let way = march.heading.scaled(depth_mm, march.heading.y);
            self.field.clamp(from + Point { x: way.x, y: way.y * forward })
        };
        let to_enemy_mm = march.enemy_front - self.game.constants.reach_mm - from.y * forward;
        if to_enemy_mm > 0 && !self.field.is_clear(from, ahead(to_enemy_mm), turn.gait) {
            turn.move_mm = turn.move_mm.min(march.pace_mm.max(behind_mm));
            self.go_for_enemy(turn);
        } else if behind_mm > 0 && turn.move_mm > 0 && self.try_push_toward(turn, ahead(behind_mm)) {
            self.note_progress(turn.id, Gauge::Straight, march.enemy_front - self.figure(turn.id).at.y * forward);
        }
    }
}
