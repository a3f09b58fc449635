//! What a commander sees of the two armies. He weighs figures by their worth, so a few men neither hold the line up
//! nor draw it on. Depths are measured toward the enemy's edge.

use super::{Battle, Figure};
use crate::engine::event::{Observer, SideIndex};
use crate::engine::point::Point;
use crate::rules::skirmish::command::arm::Arm;
use crate::rules::skirmish::command::plan::WHOLE;
use crate::rules::skirmish::command::stance::Stance;

/// What a commander sees of one side's figures.
#[derive(Default)]
pub(super) struct Overview {
    pub depths: Spread,
    pub paces: Spread,
    pub worth: i64,
    /// The sums of `x` and of depth, each weighted by worth.
    moments: [i64; 2],
}

/// Some figures' values, each with the figure's worth.
#[derive(Default)]
pub(super) struct Spread(Vec<(i32, i32)>);

impl Spread {
    /// The least value once figures of so much worth are passed over; `None` if they are all.
    pub fn least_beyond(&mut self, mut worth: i64) -> Option<i32> {
        self.0.sort_unstable_by_key(|&(value, _)| value);
        let is_counted = |&&(_, own): &&(i32, i32)| {
            worth -= i64::from(own);
            worth < 0
        };
        self.0.iter().find(is_counted).map(|&(value, _)| value)
    }

    fn add(&mut self, value: i32, worth: i32) {
        match self.0.last_mut() {
            Some(last) if last.0 == value => last.1 += worth,
            _ => self.0.push((value, worth)),
        }
    }
}

impl Overview {
    fn count(&mut self, figure: &Figure<'_>, depth: i32) {
        let worth = i64::from(figure.worth);
        self.worth += worth;
        self.moments[0] += worth * i64::from(figure.at.x);
        self.moments[1] += worth * i64::from(depth);
    }

    /// The depth that the line has reached and the pace that it can keep, without the share that is `left_behind`.
    /// `None` if that is all for whom it would wait; but however few they are, they stay with shooters who stand.
    pub fn depth_and_pace(&mut self, left_behind: i64, stance: Stance) -> Option<(i32, i32)> {
        let [depth, pace] = [&mut self.depths, &mut self.paces].map(|spread| {
            let least = spread.least_beyond(self.worth * left_behind / WHOLE);
            least.or(spread.0.last().map(|&(value, _)| value).filter(|_| stance == Stance::Stand))
        });
        depth.zip(pace)
    }

    /// The centre: `x` to the east, and `y` in depth.
    pub fn centre(&self) -> Point {
        let [x, y] = self.moments.map(|moment| (moment / self.worth.max(1)) as i32);
        Point { x, y }
    }
}

impl<O: Observer> Battle<'_, O> {
    /// The figures of a side that belong to the line, and are fit to keep up with it.
    fn marchers(&self, side: SideIndex) -> impl Iterator<Item = &Figure<'_>> {
        self.active[side].ids.iter().map(|&id| self.figure(id)).filter(|figure| {
            let group = self.group_of(figure);
            let is_free = group.order == Self::ADVANCE && self.turn > group.waits_until && !figure.is_hidden;
            is_free && figure.keeps_the_line && figure.body.light_wounds == 0 && figure.arm != Arm::Followers
        })
    }

    /// Whether any of a side has fought hand to hand in this turn or the two before.
    pub(super) fn is_battle_joined(&self, side: SideIndex) -> bool {
        self.groups[side].iter().any(|group| group.last_melee_turn.is_some_and(|last| self.turn - last <= 2))
    }

    /// Whether more of the line is fighting hand to hand than it would leave behind.
    pub(super) fn is_at_blows(&self, side: SideIndex) -> bool {
        let (mut engaged, mut all) = (0, 0);
        for figure in self.marchers(side) {
            all += i64::from(figure.worth);
            engaged += if figure.has_fought_lately(self.turn) { i64::from(figure.worth) } else { 0 };
        }
        engaged > 0 && engaged * WHOLE >= all * self.plans[side].stragglers
    }

    /// The marchers, each at the depth of the line that he is keeping. The line waits for no shooter who is in range,
    /// and for no machine; under a clock, for no shooter at all.
    pub(super) fn view_of_line(&self, side: SideIndex, enemy_front: i32) -> Overview {
        let forward = self.game.sides[side].edge.forward();
        let mut ours = Overview::default();
        for figure in self.marchers(side) {
            let depth = figure.at.y * forward;
            ours.count(figure, depth + figure.station_mm);
            let is_awaited = figure.arm == Arm::Fighters
                || (self.game.engagement.is_none()
                    && figure.stats.kit.machine().is_none()
                    && figure.weapon_for_distance().is_some_and(|missile| enemy_front - depth > missile.range_mm));
            if is_awaited {
                ours.depths.add(depth + figure.station_mm, figure.worth);
                ours.paces.add(figure.full_move_mm(), figure.worth);
            }
        }
        ours
    }

    /// The enemies who can be seen. Only fighters on foot have a pace, since no halt keeps a line from riders.
    pub(super) fn view_of_enemy(&self, side: SideIndex) -> Overview {
        let forward = self.game.sides[side].edge.forward();
        let mut theirs = Overview::default();
        for figure in self.active[1 - side].ids.iter().map(|&id| self.figure(id)).filter(|figure| !figure.is_hidden) {
            let depth = figure.at.y * forward;
            let is_foot = figure.arm == Arm::Fighters && !figure.body.is_mounted();
            theirs.count(figure, depth);
            theirs.depths.add(depth, figure.worth);
            theirs.paces.add(if is_foot { figure.full_move_mm() } else { 0 }, figure.worth);
        }
        theirs
    }
}
