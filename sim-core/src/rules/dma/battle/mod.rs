//! One battle: its state and the step loop.

mod army;
mod attack;
mod building;
pub(super) mod columns;
mod ending;
mod miniature;
mod mode;
mod morale;
mod movement;
mod muster;
mod orders;
mod pursuit;
mod tactics;

use self::army::Army;
use self::building::Work;
use self::miniature::Miniature;
use self::mode::{Full, Mode};
use self::morale::MoraleState;
use self::pursuit::Pursuit;
use self::tactics::{Refuges, RouteSearch};
use super::Dma;
use super::field::Field;
use super::setup::troops::Troop;
use super::space::board::Board;
use super::space::crowd::Crowd;
use super::space::grid::{Cell, Way, Ways};
use super::space::walk::Walk;
use crate::engine::dice::Dice;
use crate::engine::event::{Event, Observer, SideIndex, UnitId, Unobserved};
use crate::engine::outcome::{BattleEnd, Outcome};
use crate::scenario::plan::PlanProgress;

struct Unit<'a> {
    troop: &'a Troop,
    cell: Cell,
    hits: u32,
    /// The least distance to its goal that it has reached since step `closest_since`.
    closest: u32,
    closest_since: u32,
    /// The last step in which it was in the mud and not stuck.
    last_free_step: u32,
    /// Turns in a row that it has spent behind friends.
    queued: u16,
    facing: Way,
    morale: MoraleState,
    /// The cells of movement that it has used up, counting its whole speed for each step since the first. Slow ground
    /// can put this ahead of the battle, and the excess comes out of its next move.
    movement_used: u32,
    last_turn_step: u32,
    last_braced_step: u32,
    // Shots are counted and timed only for a troop that `has_shot_traits`.
    shots: u32,
    last_shot_step: u32,
    blows_struck: u16,
    is_on_field: bool,
    is_stuck: bool,
    is_unfed: bool,
    is_flanking: bool,
    /// A friend behind is waiting for it to move.
    is_pressed: bool,
    /// The cell that it holds or defends.
    post: Option<Cell>,
    work: Option<Work>,
}

struct Battle<'a, M> {
    game: &'a Dma,
    field: Field,
    dice: Dice,
    observer: M,
    units: Vec<Unit<'a>>,
    /// Under miniature melee, one for each of `units`; otherwise empty.
    miniatures: Vec<Miniature<'a>>,
    /// The units on the field, in this step's order of turns. Those who leave are swept out when it ends.
    order: Vec<UnitId>,
    has_anybody_left: bool,
    crowd: Crowd,
    /// Where the units of each quarry are; the first two are the sides.
    boards: Vec<Board>,
    /// Where units stand still, and must be walked round by their friends.
    standing: Board,
    /// Where units of either side are routing.
    routing: Board,
    /// A search for each of the troops' routes.
    searches: Vec<RouteSearch>,
    armies: [Army; 2],
    /// The units that have yet to arrive, in the order written.
    expected: Vec<UnitId>,
    step: u32,
    /// The last step in which somebody attacked, built or arrived.
    last_action_step: u32,
    /// The last step in which somebody came closer, or still waits.
    last_progress_step: u32,
    /// `u32::MAX` until somebody has attacked.
    first_attack_step: u32,
    unit_steps: u64,
    progress: PlanProgress,
    pursuit: Option<Pursuit>,
    conclusion: Option<BattleEnd>,
    // Buffers that shooting and backing away would otherwise allocate at every turn.
    cells: Vec<Cell>,
    walk: Walk,
    refuges: Refuges,
}

pub(super) fn play(game: &Dma, dice: Dice, observer: impl Observer) -> Outcome {
    if observer.is_watching() || game.has_modifiers || game.keeps_news {
        play_in(Full(observer), game, dice)
    } else {
        play_in(Unobserved, game, dice)
    }
}

#[inline(never)]
fn play_in(mode: impl Mode, game: &Dma, dice: Dice) -> Outcome {
    Battle::muster(game, dice, mode, &Default::default()).play_to_end()
}

/// Plays with the number of units that `forces` gives for each group of each side, and leaves the survivors there.
pub(super) fn play_with(game: &Dma, dice: Dice, forces: &mut [Vec<u32>; 2], observer: impl Observer) -> Outcome {
    let mut battle = Battle::muster(game, dice, Full(observer), forces);
    let outcome = battle.play_to_end();
    for unit in battle.units.iter().filter(|unit| unit.hits == 0) {
        forces[unit.troop.side][unit.troop.group] -= 1;
    }
    outcome
}

impl<'a, M: Mode> Battle<'a, M> {
    /// The unit on `cell`, which must not be empty.
    #[inline(always)]
    fn unit_on(&self, cell: Cell) -> &Unit<'a> {
        &self.units[self.crowd.occupant(cell).index()]
    }

    /// The ways from `cell` to adjacent, empty cells.
    #[inline(always)]
    fn free_ways(&self, cell: Cell) -> Ways {
        self.field.links(cell) & self.crowd.around(cell).vacant()
    }

    /// The ways from `cell` to adjacent enemies of `side`.
    #[inline(always)]
    fn enemies_beside(&self, side: SideIndex, cell: Cell) -> Ways {
        self.crowd.around(cell).of(1 - side) & self.field.links(cell)
    }

    fn play_to_end(&mut self) -> Outcome {
        loop {
            match self.conclusion {
                Some(conclusion) => return self.outcome(conclusion),
                None => self.play_step(),
            }
        }
    }

    /// House: every unit on the field acts once, in a freshly shuffled order across both sides.
    fn play_step(&mut self) {
        self.step += 1;
        self.observer.see(Event::Step { number: self.step });
        self.bring_on_arrivals();
        self.let_wounded_mounts_fall();
        for board in &mut self.boards {
            board.tighten();
        }
        if self.keeps_news() {
            self.give_orders();
            self.take_stock();
        }
        self.order_turns();
        // The order can be taken out, because nobody comes on during the turns.
        let mut order = std::mem::take(&mut self.order);
        for &id in &order {
            self.give_turn(id);
            if self.conclusion.is_some() {
                return;
            }
        }
        if std::mem::take(&mut self.has_anybody_left) {
            order.retain(|id| self.units[id.index()].is_on_field);
        }
        self.order = order;
        if let Some(pursuit) = self.pursuit {
            return self.check_pursuit(pursuit);
        }
        self.bring_on_reserves();
        self.check_draw();
    }

    /// House: while two concerted armies are too far apart to attack, their front ranks move first.
    fn order_turns(&mut self) {
        let is_march = self.game.are_concerted == [true; 2] && self.are_far_apart();
        if !is_march || self.step == 1 {
            self.dice.shuffle(&mut self.order);
        }
        if is_march && self.step == 1 {
            self.put_front_ranks_first();
        }
    }

    /// Gives a unit its turn, unless it has had one in this step or has left the field.
    #[inline(always)]
    fn give_turn(&mut self, id: UnitId) {
        let unit = &mut self.units[id.index()];
        let has_had_turn = std::mem::replace(&mut unit.last_turn_step, self.step) == self.step;
        if unit.is_on_field && !has_had_turn {
            let Unit { troop, cell, is_stuck, .. } = *unit;
            self.unit_steps += 1;
            self.take_turn(id, troop, cell, is_stuck);
        }
    }
}
