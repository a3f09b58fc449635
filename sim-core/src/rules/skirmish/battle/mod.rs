//! One battle: its state and the turn loop.

mod active;
mod casualties;
mod columns;
mod ending;
mod hand_to_hand;
mod movement;
mod muster;
mod places;
mod senses;
mod shooting;
mod siege;
mod tactics;

use self::active::ActiveFigures;
use self::casualties::Army;
pub(super) use self::columns::column_names;
pub(super) use self::muster::{FigureResult, play_with};
use super::constants::Constants;
use super::field::{Field, Gait};
use super::flow::Flow;
use super::setup::stats::Stats;
use super::{Group, Skirmish};
use crate::engine::dice::Dice;
use crate::engine::event::{Event, Fate, Observer, SideIndex, UnitId};
use crate::engine::outcome::{BattleEnd, Outcome};
use crate::engine::point::Point;
use crate::rules::miniature::body::Body;
use crate::rules::miniature::gear::WeaponFlags;

/// Farther than any table is long.
const FARTHEST_MM: i32 = i16::MAX as i32;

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
    /// The turn in which it was last attacked hand to hand, and how often in that turn.
    last_attacked_turn: u32,
    times_attacked: u32,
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
    active: [ActiveFigures; 2],
    /// Those who are still to arrive.
    expected: [Vec<UnitId>; 2],
    /// Those who are out of it but still on the field.
    lying: Vec<UnitId>,
    armies: [Army; 2],
    /// This turn's ways to the enemy, for infantry and for cavalry, found when first needed.
    flows: [Option<Flow>; 2],
    /// The tiles of wall and gate that have been hit, once for each hit.
    damaged_tiles: Vec<usize>,
    turn: u32,
    last_action_turn: u32,
    last_progress_turn: u32,
    unit_steps: u64,
    conclusion: Option<BattleEnd>,
}

pub(super) fn play(game: &Skirmish, dice: Dice, observer: impl Observer) -> Outcome {
    Battle::muster(game, dice, observer).play_to_end()
}

impl<'a, O: Observer> Battle<'a, O> {
    fn play_to_end(&mut self) -> Outcome {
        self.check_start();
        // House: who moves first is drawn by lot, unless the scenario says.
        let mut side = self.game.moves_first.unwrap_or_else(|| self.dice.below(2) as SideIndex);
        loop {
            match self.conclusion {
                Some(conclusion) => return self.outcome(conclusion),
                None => self.play_turn(side),
            }
            side = 1 - side;
        }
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
            if self.conclusion.is_some() {
                return;
            }
        }
        self.check_draw();
    }

    /// Rulebook: an animal's first move is a run-up, and a lightly wounded man moves a step at most.
    /// Reading: it takes a run-up each time that it starts from a stand, and never above its own speed.
    fn begin_turn(&mut self, id: UnitId) -> Turn {
        let figure = &self.figures[id.index()];
        let constants = &self.game.constants;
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

    /// A figure that has stood still or fought loses its run.
    fn end_turn(&mut self, turn: &Turn) {
        let figure = &mut self.figures[turn.id.index()];
        figure.run_mm = if figure.at == turn.start || turn.has_fought { 0 } else { turn.run_mm.min(FARTHEST_MM) };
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
            .any(|(_, weapon)| weapon.missile.is_some() || weapon.flags.has(WeaponFlags::STRIKES))
    }
}
