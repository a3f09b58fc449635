//! The missions that concern a place: to defend it, to go to it, to feign a flight to it, or to leave the field.

use super::squares::Danger;
use super::{Battle, Sighting};
use crate::engine::drill::{Card, Formation};
use crate::engine::event::Observer;
use crate::engine::point::Point;
use crate::rules::napoleonic::CM;
use crate::rules::napoleonic::battle::unit::{Mission, Presence, Unit};
use crate::rules::napoleonic::cards::{Cards, LaidCard};
use crate::rules::napoleonic::geometry::Heading;

/// A place is behind a unit if it is more than this far round from its front.
const BEHIND_DEGREES: i32 = 90;
/// A defender whose post is this much nearer to its own edge than another's is in a second line.
const SECOND_LINE_MM: i32 = 4 * CM;

impl<O: Observer> Battle<'_, O> {
    /// The cards that a unit's mission calls for. `None` leaves the unit to the tactics of its arm, and `sighting` then
    /// says whether it may go for the enemy.
    pub(super) fn choose_mission_cards(&mut self, id: usize, sighting: &mut Option<Sighting>) -> Option<Cards> {
        let unit = &self.units[id];
        match unit.mission {
            Mission::Advance | Mission::Hold => None,
            Mission::Withdraw | Mission::Feign if self.battalion_of(id).is_some() => Some(self.recall(id)),
            Mission::Withdraw => self.withdraw_from_field(id),
            _ if unit.parent.is_some() || unit.is_waiting(self.turn) => None,
            Mission::Feign => self.go_to_post(id, Card::Retreat),
            Mission::Go => self.go(id, sighting),
            Mission::Defend => self.defend(id, sighting),
        }
    }

    /// A unit that is sent to a place fights an enemy who is near and in its way, and otherwise marches on.
    fn go(&mut self, id: usize, sighting: &mut Option<Sighting>) -> Option<Cards> {
        let unit = &self.units[id];
        let post = unit.post?;
        let from = unit.base.centre;
        if let Some(sighting) = sighting
            && sighting.gap_mm <= self.fighting_range_mm(unit)
            && (sighting.at - from).dot(post - from) > 0
            && sighting.at.is_within((post - from).length(), post)
        {
            sighting.may_advance = unit.is_steady() && !unit.has_guns;
            return None;
        }
        if unit.is_at_post() {
            self.units[id].mission = Mission::Defend;
            return None;
        }
        self.march_to_post(id, *sighting)
    }

    /// A defender stands and fires while it has a target. With none, it goes to help a neighbour, or back to its post.
    fn defend(&mut self, id: usize, sighting: &mut Option<Sighting>) -> Option<Cards> {
        let unit = &self.units[id];
        let post = unit.post?;
        if let Some(sighting) = sighting {
            let reach_mm = self.constants.doctrine.defence_mm;
            let is_near_post = sighting.at.is_within(reach_mm, post);
            let is_column = unit.formation == Formation::Column;
            let is_busy = || !is_column && sighting.gap_mm <= self.musket_range_mm() && self.has_target(id);
            if !unit.has_guns && is_near_post && self.is_attacking_a_friend(sighting.enemy) && !is_busy() {
                sighting.may_advance = unit.is_steady();
                return None;
            }
            if sighting.gap_mm <= self.musket_range_mm() {
                return None;
            }
        }
        self.march_to_post(id, *sighting)
    }

    /// Whether `enemy` is free to attack, and has come within musket range of the unit that is nearest to it.
    fn is_attacking_a_friend(&self, enemy: usize) -> bool {
        let enemy = &self.units[enemy];
        let victim = self.fronts[1 - enemy.side].nearest(enemy.base.centre, |other| self.units[other].parent.is_none());
        !matches!(enemy.mission, Mission::Hold | Mission::Feign | Mission::Withdraw)
            && victim.is_some_and(|victim| enemy.base.is_within(self.musket_range_mm(), &self.units[victim].base))
    }

    fn fighting_range_mm(&self, unit: &Unit<'_>) -> i32 {
        if unit.arm.is_cavalry() { unit.attack_mm(self.constants) } else { self.musket_range_mm() }
    }

    /// Moves a unit toward its post with the care of any march: a battalion forms square against cavalry, and leaves it
    /// afterwards.
    fn march_to_post(&mut self, id: usize, sighting: Option<Sighting>) -> Option<Cards> {
        let unit = &self.units[id];
        let post = unit.post.filter(|_| !unit.is_at_post())?;
        let is_behind = self.front_of(id).turn_to(Heading::of(post - unit.base.centre)).abs() > BEHIND_DEGREES;
        if let Some(sighting) = sighting.filter(|_| !unit.has_guns) {
            if self.units[id].is_battalion() && self.watch_for_cavalry(id) == Danger::Cavalry {
                return None;
            }
            if let Some(cards) = self.deployment(id, sighting) {
                return Some(cards);
            }
        }
        self.go_to_post(id, if is_behind { Card::Retreat } else { Card::Walk })
    }

    /// The cards that take a unit toward its post; `None` once it is there, or if there is no way.
    pub(super) fn go_to_post(&mut self, id: usize, pace: Card) -> Option<Cards> {
        let unit = &self.units[id];
        let post = unit.post.filter(|_| !unit.is_at_post())?;
        let cards = self.march_to(id, post, pace)?;
        if self.units[id].mission != Mission::Defend {
            self.last_progress = self.turn;
        }
        Some(self.limbered_for(id, cards))
    }

    /// The cards for a retreat over a unit's own edge; `None` if water cuts it off.
    pub(super) fn withdraw_from_field(&mut self, id: usize) -> Option<Cards> {
        let unit = &self.units[id];
        let field = &self.game.field;
        let from = unit.base.centre;
        let backward = Point { x: 0, y: -self.game.sides[unit.side].edge.forward() };
        let nearest = field.clamp(from + backward.scaled(field.size.y, 1));
        let cards = if field.is_dry(from, nearest) {
            Cards::one(LaidCard { toward: Some(Heading::of(backward)), ..Card::Retreat.into() })
        } else {
            let along_edge = (0..=field.size.x).step_by(CM as usize).map(|x| Point { x, ..nearest });
            let exit = along_edge.filter(|&at| field.joins(from, at)).min_by_key(|at| (at.x - from.x).abs())?;
            self.march_to(id, exit, Card::Retreat)?
        };
        self.last_progress = self.turn;
        Some(self.limbered_for(id, cards))
    }

    /// A battery limbers before it goes anywhere.
    fn limbered_for(&self, id: usize, cards: Cards) -> Cards {
        let unit = &self.units[id];
        if unit.has_guns && unit.formation != Formation::March { Cards::two(Card::March, cards.0) } else { cards }
    }

    /// The post of a defending battalion that has broken goes to the nearest that is not engaged, from a second line or
    /// from farther out on the wing.
    pub(super) fn close_gaps(&mut self) {
        for id in 0..self.units.len() {
            let unit = &self.units[id];
            let is_beaten = unit.is_broken() || matches!(unit.presence, Presence::Gone(_));
            if unit.mission == Mission::Defend
                && unit.is_battalion()
                && is_beaten
                && let Some(gap) = unit.post
            {
                if let Some(relief) = self.relief_for(unit, gap) {
                    self.units[relief].post = Some(gap);
                }
                self.units[id].post = None;
            }
        }
    }

    fn relief_for(&self, beaten: &Unit<'_>, gap: Point) -> Option<usize> {
        let is_defender = |unit: &Unit<'_>| {
            unit.side == beaten.side && unit.mission == Mission::Defend && unit.is_battalion() && unit.is_fighting()
        };
        let posts = || self.units.iter().filter(|unit| is_defender(unit)).filter_map(|unit| unit.post);
        let middle = (posts().map(|post| post.x).min()?.min(gap.x) + posts().map(|post| post.x).max()?.max(gap.x)) / 2;
        let forward = self.game.sides[beaten.side].edge.forward();
        let can_be_spared = |post: Point| {
            let is_farther_out = (post.x - middle).abs() > (gap.x - middle).abs();
            post.is_within(self.constants.doctrine.defence_mm, gap)
                && (forward * (gap.y - post.y) > SECOND_LINE_MM || is_farther_out)
        };
        self.fronts[beaten.side].nearest(gap, |id| {
            let unit = &self.units[id];
            is_defender(unit) && unit.is_steady() && unit.post.is_some_and(can_be_spared) && !self.has_target(id)
        })
    }
}
