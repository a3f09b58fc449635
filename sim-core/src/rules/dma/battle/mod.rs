//! One battle: its state, the step loop and a unit's turn.

mod army;
mod attack;
mod kiting;
mod miniature;
mod movement;
mod muster;
mod routes;
mod tower;

use self::army::Army;
use self::kiting::Refuges;
use self::miniature::Miniature;
use self::routes::Search;
use self::tower::Work;
use super::Dma;
use super::field::Field;
use super::setup::keys::Algorithm;
use super::setup::troops::Troop;
use super::space::board::Board;
use super::space::crowd::Crowd;
use super::space::grid::Cell;
use super::space::walk::Walk;
use crate::engine::dice::Dice;
use crate::engine::event::{Condition, Event, Observer, SideIndex, UnitId, Unobserved};
use crate::engine::outcome::Outcome;

/// Who won, if anybody, and why the battle ended.
type Ending = (Option<SideIndex>, &'static str);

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
    is_on_field: bool,
    is_stuck: bool,
    is_unfed: bool,
    is_flanking: bool,
    work: Option<Work>,
}

struct Battle<'a, O> {
    game: &'a Dma,
    field: Field,
    dice: Dice,
    observer: O,
    units: Vec<Unit<'a>>,
    /// One for each unit under miniature melee, and otherwise none.
    miniatures: Vec<Miniature<'a>>,
    /// Those on the field, in this step's order; the dead are swept out after it.
    order: Vec<UnitId>,
    has_anybody_left: bool,
    crowd: Crowd,
    /// Where the units of each quarry are; the first two are the sides.
    boards: Vec<Board>,
    /// Where units stand still, and must be walked round by their friends.
    standing: Board,
    /// One for each route.
    searches: Vec<Search>,
    armies: [Army; 2],
    /// Those who are to arrive, in the order written.
    expected: Vec<UnitId>,
    step: u32,
    /// The last step in which somebody attacked, built or arrived.
    last_action_step: u32,
    /// The last step in which somebody came closer, or still waits.
    last_progress_step: u32,
    unit_steps: u64,
    ending: Option<Ending>,
    // Room to work in, kept so that no turn allocates.
    cells: Vec<Cell>,
    walk: Walk,
    refuges: Refuges,
}

pub(super) fn play(game: &Dma, dice: Dice, observer: impl Observer) -> Outcome {
    Battle::muster(game, dice, observer, &Default::default()).fight_it_out()
}

/// Plays with so many units in each group of each side, and leaves the survivors there.
pub(super) fn play_with(game: &Dma, dice: Dice, forces: &mut [Vec<u32>; 2]) -> Outcome {
    let mut battle = Battle::muster(game, dice, Unobserved, forces);
    let outcome = battle.fight_it_out();
    battle.units.iter().filter(|unit| unit.hits == 0).for_each(|unit| forces[unit.troop.side][unit.troop.group] -= 1);
    outcome
}

impl<O: Observer> Battle<'_, O> {
    fn fight_it_out(&mut self) -> Outcome {
        let (winner, end) = loop {
            match self.ending {
                Some(ending) => break ending,
                None => self.play_step(),
            }
        };
        Outcome { winner, end, steps: self.step, unit_steps: self.unit_steps, figures: self.figures() }
    }

    /// House: every unit on the field acts once, in a freshly shuffled order across both sides.
    fn play_step(&mut self) {
        self.step += 1;
        self.observer.see(Event::Step { number: self.step });
        self.bring_on_arrivals();
        self.let_wounded_mounts_fall();
        self.boards.iter_mut().for_each(Board::tighten);
        self.dice.shuffle(&mut self.order);
        // Nobody comes on during the turns.
        let mut order = std::mem::take(&mut self.order);
        for &id in &order {
            let unit = &self.units[id.index()];
            if unit.is_on_field {
                self.unit_steps += 1;
                self.take_turn(id, unit.troop, unit.cell, unit.is_stuck);
                if self.ending.is_some() {
                    return;
                }
            }
        }
        if std::mem::take(&mut self.has_anybody_left) {
            order.retain(|id| self.units[id.index()].is_on_field);
        }
        self.order = order;
        self.bring_on_reserves();
        if self.is_stalemate() {
            self.ending = Some((None, "stalemate"));
        } else if self.step == self.game.max_steps {
            self.ending = Some((None, "timeout"));
        }
    }

    /// House: after the stuck roll a unit attacks or moves, not both.
    #[inline]
    fn take_turn(&mut self, id: UnitId, troop: &Troop, cell: Cell, is_stuck: bool) {
        let links = self.field.links(cell);
        let has_preliminaries = troop.has_preliminaries || self.field.height(cell) < 0 || is_stuck;
        if has_preliminaries && self.spends_turn_on_preliminaries(id, troop) {
            return;
        }
        let neighbours = self.crowd.around(cell);
        let enemies = neighbours.of(1 - troop.side) & links;
        let has_attacked = (!enemies.is_empty() || troop.stats.shoots()) && self.attack(id, enemies);
        if has_attacked || self.step < troop.first_move_step {
            // In miniature melee the answer may have been the end of it.
            if self.units[id.index()].is_on_field {
                self.standing.insert(cell);
            }
        } else {
            self.advance(id, troop, cell, links & neighbours.vacant());
        }
    }

    /// Waiting, building, mud and backing away, none of which concerns most turns.
    #[inline(never)]
    fn spends_turn_on_preliminaries(&mut self, id: UnitId, troop: &Troop) -> bool {
        if self.step <= troop.wait {
            self.last_progress_step = self.step;
        }
        // Rulebook: a tower that is about to build is never stuck.
        (troop.algorithm == Algorithm::SiegeTower && self.build(id))
            || self.gets_stuck(id)
            || (troop.algorithm == Algorithm::Skirmish && self.step >= troop.first_move_step && self.back_away(id))
    }

    /// Rulebook: on a cell of negative height a unit may do nothing for the step.
    #[inline]
    fn gets_stuck(&mut self, id: UnitId) -> bool {
        let unit = &mut self.units[id.index()];
        let height = self.field.height(unit.cell);
        if height >= 0 && !unit.is_stuck {
            return false;
        }
        let stats = &unit.troop.stats;
        let (wins, total) = self.game.constants.stuck_chance(stats.defence, stats.speed, height.min(0).unsigned_abs());
        let was_stuck = std::mem::replace(&mut unit.is_stuck, self.dice.chance(wins, total));
        if unit.is_stuck {
            self.armies[unit.troop.side].stuck += 1;
            self.observer.see(Event::Became { unit: id, condition: Condition::Stuck });
            return true;
        }
        unit.last_free_step = self.step;
        if was_stuck {
            self.observer.see(Event::Recovered { unit: id, condition: Condition::Stuck });
        }
        false
    }

    /// House: too many steps in which nobody attacked, came closer, built, arrived or was still waiting.
    /// A unit that has been stuck all that time, and can get free, is given its turn first.
    fn is_stalemate(&self) -> bool {
        let idle_since = self.last_action_step.max(self.last_progress_step);
        let is_struggling =
            |unit: &Unit<'_>| unit.is_stuck && unit.troop.stats.speed > 0 && unit.last_free_step <= idle_since;
        self.step - idle_since >= self.game.constants.stalemate_steps as u32
            && !self.order.iter().any(|id| is_struggling(&self.units[id.index()]))
    }

    /// The cells that a unit can move in this step.
    #[inline]
    fn speed_of(&self, id: UnitId) -> u32 {
        let speed = self.units[id.index()].troop.stats.speed;
        if self.miniatures.get(id.index()).is_some_and(Miniature::is_slowed) { speed.min(1) } else { speed }
    }

    fn put_down(&mut self, id: UnitId, troop: &Troop, cell: Cell) {
        let side = troop.side;
        self.crowd.insert(cell, side, id);
        self.boards[side].insert(cell);
        for &quarry in &troop.quarries {
            self.boards[quarry].insert(cell);
        }
    }

    fn pick_up(&mut self, troop: &Troop, cell: Cell) {
        let side = troop.side;
        self.crowd.remove(cell, side);
        self.boards[side].remove(cell);
        self.standing.remove(cell);
        for &quarry in &troop.quarries {
            self.boards[quarry].remove(cell);
        }
    }

    #[inline(always)]
    fn move_to(&mut self, id: UnitId, cell: Cell) {
        if !self.miniatures.is_empty() {
            self.note_miniature_move(id, cell);
        }
        let unit = &mut self.units[id.index()];
        let (troop, from) = (unit.troop, unit.cell);
        (unit.cell, unit.queued) = (cell, 0);
        self.crowd.shift(from, cell, troop.side, id);
        self.standing.remove(from);
        self.boards[troop.side].shift(from, cell);
        for &quarry in &troop.quarries {
            self.boards[quarry].shift(from, cell);
        }
        self.observer.see(Event::Moved { unit: id, to: self.field.grid.position(cell) });
    }
}
