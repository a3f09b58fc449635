//! One battle: its state, the turn loop, and what a figure decides to do.

mod casualties;
mod hand_to_hand;
mod movement;
mod muster;
mod places;
mod roll;
mod senses;
mod shooting;
mod siege;

use self::casualties::Army;
pub(super) use self::muster::{Return, play_with};
use self::roll::Roll;
use super::constants::Constants;
use super::field::{Field, Gait};
use super::flow::Flow;
use super::setup::stats::Stats;
use super::{Group, Skirmish};
use crate::engine::dice::Dice;
use crate::engine::event::{Event, Fate, Observer, SideIndex, UnitId};
use crate::engine::outcome::Outcome;
use crate::engine::point::Point;
use crate::rules::miniature::body::Body;
use crate::rules::miniature::gear::Traits;
use crate::rules::miniature::kit::Role;

/// Who won, if anybody, and why the battle ended.
type Ending = (Option<SideIndex>, &'static str);

struct Figure<'a> {
    at: Point,
    facing: Point,
    body: Body,
    side: SideIndex,
    stats: &'a Stats,
    group: &'a Group,
    /// `None` while it is in the fight.
    fate: Option<Fate>,
    is_hidden: bool,
    /// How far it has gone since it last stood still or fought.
    run_mm: i32,
    /// The turn in which it was last attacked hand to hand, and how often.
    engaged: (u32, u32),
    has_won_a_melee: bool,
    targets_hit: Vec<UnitId>,
    /// Its least distance from its goal since turn `closest_since`: straight, and round obstacles.
    closest: [i32; 2],
    closest_since: u32,
}

/// One figure's part of a turn.
struct Turn {
    id: UnitId,
    start: Point,
    gait: Gait,
    /// What is left of its move, as a distance on open ground.
    move_mm: i32,
    /// How far it has gone since it last stood still or fought, earlier turns included.
    run_mm: i32,
    is_from_ambush: bool,
    has_fought: bool,
}

struct Battle<'a, O> {
    game: &'a Skirmish,
    field: Field,
    dice: Dice,
    observer: O,
    figures: Vec<Figure<'a>>,
    active: [Roll; 2],
    /// Those who are still to arrive.
    expected: [Vec<UnitId>; 2],
    /// Those who are out of it but still on the field.
    lying: Vec<UnitId>,
    armies: [Army; 2],
    /// This turn's ways to the enemy, for infantry and for cavalry, found when first needed.
    flows: [Option<Flow>; 2],
    /// The tiles of wall and gate that have been hit, once for each hit.
    dents: Vec<usize>,
    turn: u32,
    last_action_turn: u32,
    last_progress_turn: u32,
    unit_steps: u64,
    ending: Option<Ending>,
}

pub(super) fn play(game: &Skirmish, dice: Dice, observer: impl Observer) -> Outcome {
    Battle::muster(game, dice, observer).fight_it_out()
}

impl<'a, O: Observer> Battle<'a, O> {
    fn fight_it_out(&mut self) -> Outcome {
        self.check_start();
        // House: who moves first is drawn by lot, unless the scenario says.
        let mut side = self.game.moves_first.unwrap_or_else(|| self.dice.below(2) as SideIndex);
        let (winner, end) = loop {
            match self.ending {
                Some(ending) => break ending,
                None => self.play_turn(side),
            }
            side = 1 - side;
        };
        Outcome { winner, end, steps: self.turn, unit_steps: self.unit_steps, figures: self.close_accounts(winner) }
    }

    /// Rulebook: a turn is one player's moving, shooting and melee. House: figure by figure, in a shuffled order.
    fn play_turn(&mut self, side: SideIndex) {
        self.turn += 1;
        self.observer.see(Event::Step { number: self.turn });
        self.flows = [None, None];
        self.bring_on_arrivals();
        self.let_wounded_mounts_fall();
        self.let_wounded_leave(side);
        self.spot_ambushes(side);
        self.active[side].shuffle(&mut self.dice);
        for id in self.active[side].ids.clone() {
            self.unit_steps += 1;
            self.act(id);
            if self.ending.is_some() {
                return;
            }
        }
        let idle_turns = self.turn - self.last_action_turn.max(self.last_progress_turn);
        if idle_turns >= self.game.constants.stalemate_steps && !self.end_all_ambushes() {
            self.ending = Some((None, "stalemate"));
        } else if self.turn == self.game.turns {
            self.ending = Some((None, "timeout"));
        }
    }

    fn act(&mut self, id: UnitId) {
        let mut turn = self.begin_turn(id);
        if self.figure(id).is_hidden {
            if !self.is_time_to_spring(&turn) {
                return;
            }
            self.reveal(id);
            turn.is_from_ambush = true;
        }
        if !self.fight(&mut turn) && !self.besiege(&mut turn) {
            if self.keeps_out_of_the_way(id) {
                self.keep_away(&mut turn, i32::MAX);
                self.shoot(&turn);
            } else if !self.fight_from_afar(&mut turn) {
                self.close_in(&mut turn, true);
                _ = self.fight(&mut turn) || self.shoot(&turn);
            }
        }
        let figure = &mut self.figures[id.index()];
        figure.run_mm = if figure.at == turn.start || turn.has_fought { 0 } else { turn.run_mm.min(i16::MAX.into()) };
    }

    /// Rulebook: an animal's first move is a run-up, and a lightly wounded man moves a step at most.
    /// Reading: it takes a run-up each time that it starts from a stand, and never above its own speed.
    fn begin_turn(&mut self, id: UnitId) -> Turn {
        let (figure, constants) = (&self.figures[id.index()], &self.game.constants);
        let mut pace_mm = figure.full_move_mm();
        if figure.body.is_mounted() && figure.run_mm == 0 {
            pace_mm = pace_mm.min(constants.run_up_mm);
        }
        if figure.body.light_wounds > 0 {
            pace_mm = pace_mm.min(constants.wounded_move_mm);
        }
        let is_waiting = self.turn <= figure.group.keys.wait;
        if is_waiting {
            self.last_progress_turn = self.turn;
        }
        let gait = Gait { pace_mm, is_cavalry: figure.body.is_mounted() || figure.stats.kit.machine().is_some() };
        let move_mm = if is_waiting || figure.group.keys.holds { 0 } else { pace_mm };
        Turn { id, start: figure.at, gait, move_mm, run_mm: figure.run_mm, is_from_ambush: false, has_fought: false }
    }

    /// House: civilians, the king and the unarmed seek no fight, nor does a commander while he has warriors left.
    fn keeps_out_of_the_way(&self, id: UnitId) -> bool {
        let figure = self.figure(id);
        let is_warrior = |other: &Figure<'_>| other.stats.role == Role::Warrior && other.is_armed();
        match figure.stats.role {
            Role::Civilian | Role::King => true,
            Role::Commander if self.active[figure.side].ids.iter().any(|&other| is_warrior(self.figure(other))) => true,
            Role::Commander | Role::Warrior => !figure.is_armed(),
        }
    }

    /// Rulebook: a lightly wounded man may not strike or shoot in a turn in which he moves.
    fn may_attack(&self, turn: &Turn) -> bool {
        let figure = self.figure(turn.id);
        figure.body.light_wounds == 0 || figure.at == turn.start
    }

    #[inline]
    fn figure(&self, id: UnitId) -> &Figure<'a> {
        &self.figures[id.index()]
    }

    fn face(&mut self, unit: UnitId, toward: Point) {
        let figure = &mut self.figures[unit.index()];
        if toward != figure.at && toward - figure.at != figure.facing {
            figure.facing = toward - figure.at;
            self.observer.see(Event::Turned { unit, facing: figure.facing.into() });
        }
    }
}

impl Figure<'_> {
    fn full_move_mm(&self) -> i32 {
        self.stats.move_mm(self.body.is_mounted())
    }

    fn is_surviving_warrior(&self) -> bool {
        self.fate != Some(Fate::Killed) && !self.stats.role.is_civilian()
    }

    fn has_earned_stripe(&self) -> bool {
        self.is_surviving_warrior() && self.has_won_a_melee
    }

    fn has_earned_sniper(&self, constants: &Constants) -> bool {
        self.is_surviving_warrior() && !self.stats.kit.is_sniper && self.targets_hit.len() >= constants.sniper_targets
    }

    fn is_armed(&self) -> bool {
        self.body
            .weapons(&self.stats.kit)
            .any(|(_, weapon)| weapon.missile.is_some() || weapon.traits.has(Traits::STRIKES))
    }
}
