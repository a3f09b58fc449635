//! Who is out of the fight, what becomes of him, and when a side has lost.

use super::{Battle, Figure};
use crate::engine::event::{Attack, Condition, Event, Fate, Observer, SideIndex, UnitId};
use crate::engine::outcome::{Count, Ledger};
use crate::engine::point::Point;
use crate::rules::miniature::exchange::Fight;
use crate::rules::miniature::kit::Role;
use crate::rules::skirmish::field::Gait;
use crate::scenario::sides::Edge;

const KING_KILLED: &str = "king_killed";

#[derive(Default)]
pub(super) struct Army {
    counts: Vec<Count>,
    lost: u32,
    breaking_point: u32,
}

impl Army {
    pub fn new(ledger: &Ledger) -> Self {
        Self { counts: ledger.blank(), ..Self::default() }
    }
}

impl<O: Observer> Battle<'_, O> {
    pub(super) fn check_start(&mut self) {
        let figures = [0, 1].map(|side| self.figures_left(side));
        for (side, army) in self.armies.iter_mut().enumerate() {
            army.breaking_point = self.game.sides[side].breaking_point(figures[side] as u32);
        }
        if figures.contains(&0) {
            self.ending = Some((figures.iter().position(|&left| left > 0), "destroyed"));
        }
    }

    /// Makes the result of a fight real.
    pub(super) fn settle(&mut self, fight: &Fight<'_>, attack: Attack) {
        self.last_action_turn = self.turn;
        for (loser, winner) in [(0, 1), (1, 0)] {
            self.figures[fight.ids[loser].index()].body = fight.bodies[loser];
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

    pub(super) fn let_wounded_mounts_fall(&mut self) {
        for &unit in self.active.iter().flat_map(|roll| &roll.ids) {
            if self.figures[unit.index()].body.begin_turn() {
                self.observer.see(Event::Became { unit, condition: Condition::Dismounted });
            }
        }
    }

    /// Rulebook: a heavily wounded man crawls a finger a turn, and a rider leaves at his full speed.
    /// House: straight toward his own edge, where he is safe.
    pub(super) fn let_wounded_leave(&mut self, side: SideIndex) {
        let (constants, field) = (&self.game.constants, &self.field);
        let home_y = if self.game.sides[side].edge == Edge::South { 0 } else { field.size.y };
        self.lying.retain(|&unit| {
            let figure = &mut self.figures[unit.index()];
            if figure.side != side || figure.fate != Some(Fate::HeavilyWounded) {
                return true;
            }
            figure.body.begin_turn();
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

    /// Takes the prisoners, and returns both sides' figures.
    pub(super) fn close_accounts(&mut self, winner: Option<SideIndex>) -> Vec<u64> {
        let prisoners = winner.map_or(0, |winner| self.take_prisoners(1 - winner));
        for id in (0..self.figures.len() as u32).map(UnitId) {
            let is_left = self.figure(id).fate.is_none();
            let count = self.count_of(id);
            (count.start, count.left) = (count.start + 1, count.left + u32::from(is_left));
        }
        let mut figures = Vec::new();
        for side in 0..2 {
            let own = || self.figures.iter().filter(|figure| figure.side == side);
            let count =
                |is_counted: &dyn Fn(&Figure<'_>) -> bool| own().filter(|figure| is_counted(figure)).count() as u64;
            let measures = [
                count(&|figure| figure.fate == Some(Fate::Killed)),
                count(&|figure| figure.fate == Some(Fate::HeavilyWounded)),
                count(&|figure| figure.fate == Some(Fate::Stunned)),
                if winner == Some(side) { 0 } else { prisoners },
                count(&|figure| figure.fate.is_none() && figure.body.light_wounds > 0),
                own().map(|figure| u64::from(figure.stats.crew - u32::from(figure.body.men.max(1)))).sum(),
                count(&|figure| figure.stats.kit.mount.is_some() && !figure.body.is_mounted()),
                count(&|figure| figure.has_earned_stripe()),
                count(&|figure| figure.has_earned_sniper(&self.game.constants)),
            ];
            self.game.sides[side].ledger.write(&self.armies[side].counts, &measures, &mut figures);
        }
        figures
    }

    /// Rulebook: if the king dies his troops flee or surrender. House: those within an enemy's
    /// reach surrender; and however the battle is lost, those who lie on the field are taken.
    fn take_prisoners(&mut self, loser: SideIndex) -> u64 {
        if self.ending.is_some_and(|(_, end)| end == KING_KILLED) {
            let is_cornered =
                |&id: &UnitId| self.best_enemy(id, self.game.constants.reach_mm, |_, _, _| Some((0, ()))).is_some();
            let cornered: Vec<_> = self.active[loser].ids.iter().copied().filter(is_cornered).collect();
            cornered.into_iter().for_each(|id| self.put_out(id, Fate::Surrendered));
        }
        self.lying.retain(|id| self.figures[id.index()].side == loser);
        self.lying.iter().for_each(|&unit| self.observer.see(Event::Became { unit, condition: Condition::Captured }));
        self.lying.len() as u64
    }

    fn put_out(&mut self, id: UnitId, fate: Fate) {
        let side = self.figure(id).side;
        self.figures[id.index()].fate = Some(fate);
        self.active[side].remove(id);
        self.lying.extend((fate != Fate::Killed).then_some(id));
        self.armies[side].lost += 1;
        self.count_of(id).lost += 1;
        self.observer.see(Event::Left { unit: id, fate });
    }

    /// Rulebook: if the commander or the king dies, the battle is lost.
    /// House: so it is with no figure left in the fight, or on losing the side's `break_at` share.
    fn check_end(&mut self, fallen: UnitId) {
        let Figure { side, fate, stats, .. } = *self.figure(fallen);
        let end = match (fate, stats.role) {
            (Some(Fate::Killed), Role::Commander) => "commander_killed",
            (Some(Fate::Killed), Role::King) => KING_KILLED,
            _ if self.figures_left(side) == 0 => "destroyed",
            _ if self.armies[side].lost >= self.armies[side].breaking_point => "broken",
            _ => return,
        };
        self.ending = Some((Some(1 - side), end));
    }

    fn count_of(&mut self, id: UnitId) -> &mut Count {
        let Figure { side, group, .. } = *self.figure(id);
        &mut self.armies[side].counts[self.game.sides[side].ledger.line_of(group.unit_type)]
    }
}
