//! Casualties: taking figures out of the fight, and what becomes of the wounded.

use super::targets::Access;
use super::{Battle, Figure};
use crate::engine::event::{Attack, Condition, Event, Fate, Observer, SideIndex, UnitId};
use crate::engine::outcome::{BattleEnd, Count, Ledger};
use crate::engine::point::Point;
use crate::rules::miniature::body::{Body, Seat};
use crate::rules::miniature::exchange::Fight;
use crate::rules::skirmish::field::Gait;

#[derive(Default)]
pub(super) struct Army {
    pub counts: Vec<Count>,
    /// The worth of the figures that have come on to the field so far, and of those that are lost.
    pub entered: u32,
    pub lost: u32,
    /// The lost worth at which the side breaks.
    pub breaking_point: u64,
}

impl Army {
    pub fn new(ledger: &Ledger) -> Self {
        Self { counts: ledger.blank(), ..Self::default() }
    }
}

impl Figure<'_> {
    fn let_mount_fall(&mut self, unit: UnitId, observer: &mut impl Observer) {
        if self.body.begin_turn() {
            observer.see(Event::Became { unit, condition: Condition::Dismounted });
            observer.see(Event::Recovered { unit, condition: Condition::MountHurt });
        }
    }
}

impl<O: Observer> Battle<'_, O> {
    /// Applies the result of a fight to the two figures and their armies.
    pub(super) fn settle(&mut self, fight: &Fight<'_>, attack: Attack) {
        self.last_action_turn = self.turn;
        for (loser, winner) in [(0, 1), (1, 0)] {
            self.change_body(fight.ids[loser], fight.bodies[loser]);
            let Some(fate) = fight.fallen[loser] else { continue };
            // Rulebook: a stripe is for killing or heavily wounding an enemy in melee.
            self.figures[fight.ids[winner].index()].has_won_a_melee |= attack == Attack::Blow && fate != Fate::Stunned;
            if fight.bodies[loser].is_out() {
                self.count_of(fight.ids[winner]).kills += 1;
                self.put_out(fight.ids[loser], fate);
                self.check_end(fight.ids[loser]);
            }
        }
    }

    /// Gives a figure its new body, and tells the observer which of its conditions have ended.
    fn change_body(&mut self, unit: UnitId, body: Body) {
        let before = std::mem::replace(&mut self.figures[unit.index()].body, body);
        if before.seat == Seat::Falling && body.seat == Seat::OnFoot {
            self.observer.see(Event::Recovered { unit, condition: Condition::MountHurt });
        }
        // Light wounds vanish when the next man of a crew, who is unhurt, takes over.
        if before.light_wounds > 0 && body.light_wounds == 0 && !body.is_out() {
            self.observer.see(Event::Recovered { unit, condition: Condition::Wounded });
        }
    }

    pub(super) fn let_wounded_mounts_fall(&mut self) {
        for &unit in self.active.iter().flat_map(|active| &active.ids) {
            self.figures[unit.index()].let_mount_fall(unit, &mut self.observer);
        }
    }

    /// Rulebook: a heavily wounded man crawls a finger a turn, and a rider leaves at his full speed. House: he goes
    /// straight toward his own edge, where he is safe.
    pub(super) fn let_wounded_leave(&mut self, side: SideIndex) {
        let constants = &self.game.constants;
        let field = &self.field;
        let home_y = self.home_y(side);
        self.lying.retain(|&unit| {
            let figure = &mut self.figures[unit.index()];
            if figure.side != side || figure.fate != Some(Fate::HeavilyWounded) {
                return true;
            }
            figure.let_mount_fall(unit, &mut self.observer);
            let is_cavalry = figure.body.is_mounted();
            let pace_mm = if is_cavalry { figure.full_move_mm() } else { constants.crawl_mm };
            let (to, _) = field.travel(
                figure.at,
                Point { y: home_y, ..figure.at },
                pace_mm,
                Gait { pace_mm, is_cavalry },
                constants,
            );
            if std::mem::replace(&mut figure.at, to) != to {
                self.observer.see(Event::Crawled { unit, to: to.into() });
            }
            to.y != home_y
        });
    }

    /// Takes a figure out of the fight as a loss to its side.
    pub(super) fn put_out(&mut self, id: UnitId, fate: Fate) {
        let side = self.figure(id).side;
        self.take_out_of_fight(id, fate);
        self.group_mut(id).lost += 1;
        self.postures[1 - side].last_gain_turn = self.turn;
        if self.group_of(self.figure(id)).defends() {
            self.close_gap(id);
        }
        if fate != Fate::Killed {
            self.lying.push(id);
        }
        self.armies[side].lost += self.figure(id).worth as u32;
        self.count_of(id).lost += 1;
    }

    /// House: a figure that withdraws is not lost, but a side whose last figure withdraws loses the battle.
    pub(super) fn leave_field(&mut self, id: UnitId) {
        let side = self.figure(id).side;
        self.take_out_of_fight(id, Fate::Withdrew);
        self.last_progress_turn = self.turn;
        if self.figures_left(side) == 0 {
            self.conclusion = Some(BattleEnd::defeat_of(side, "withdrew"));
        }
    }

    fn take_out_of_fight(&mut self, id: UnitId, fate: Fate) {
        let Figure { side, kind, .. } = *self.figure(id);
        self.numbers[side][kind] -= 1;
        self.is_review_due[1 - side] = true;
        self.figures[id.index()].fate = Some(fate);
        self.active[side].remove(id);
        self.group_mut(id).left -= 1;
        if let Some(targets) = self.targets.get_mut(kind) {
            targets.restrict(id, Access::Gone);
        }
        self.observer.see(Event::Left { unit: id, fate });
    }

    /// The tally of the figure's unit type on its side.
    pub(super) fn count_of(&mut self, id: UnitId) -> &mut Count {
        let Figure { side, kind, .. } = *self.figure(id);
        &mut self.armies[side].counts[kind]
    }
}
