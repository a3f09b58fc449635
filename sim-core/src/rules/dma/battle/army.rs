//! A side as a whole: its losses, and the units that come on during the battle.

use std::collections::VecDeque;

use super::Battle;
use crate::engine::event::{Event, Fate, Observer, SideIndex, UnitId};
use crate::engine::outcome::{Count, Ledger};
use crate::rules::dma::space::grid::Cell;

#[derive(Default)]
pub(super) struct Army {
    pub counts: Vec<Count>,
    pub march_lost: u64,
    pub excluded: u64,
    pub stuck: u64,
    pub reserve: VecDeque<UnitId>,
    /// On the field or in reserve.
    pub fighters: u32,
    fighters_on_field: u32,
    pub fighters_killed: u32,
    pub breaking_point: u32,
    /// Reserves that have been called and have not yet come on.
    called: usize,
}

impl Army {
    pub fn new(ledger: &Ledger) -> Self {
        Self { counts: ledger.blank(), ..Self::default() }
    }
}

impl<O: Observer> Battle<'_, O> {
    pub(super) fn enter(&mut self, id: UnitId, cell: Cell) {
        self.put_down(id, self.units[id.index()].troop, cell);
        self.order.push(id);
        let unit = &mut self.units[id.index()];
        unit.cell = cell;
        unit.is_on_field = true;
        if unit.troop.first_move_step > self.step + 1 {
            self.standing.insert(cell);
        }
        self.armies[unit.troop.side].fighters_on_field += u32::from(unit.troop.stats.is_fighter());
        self.observer.see(Event::Entered { unit: id, at: self.field.grid.position(cell) });
    }

    /// Takes a unit off the field at once, and ends the battle if that beats its side.
    pub(super) fn leave(&mut self, id: UnitId, fate: Fate) {
        self.pick_up(self.units[id.index()].troop, self.units[id.index()].cell);
        self.observer.see(Event::Left { unit: id, fate });
        let unit = &mut self.units[id.index()];
        unit.is_on_field = false;
        self.has_anybody_left = true;
        let side = unit.troop.side;
        let fighter = u32::from(unit.troop.stats.is_fighter());
        let army = &mut self.armies[side];
        army.fighters -= fighter;
        army.fighters_on_field -= fighter;
        if fate.is_loss() {
            army.counts[unit.troop.ledger_line].lost += 1;
            army.fighters_killed += fighter;
            army.called += 1;
        }
        self.check_defeat(side);
    }

    /// House: one comes on for each unit lost in battle; all come on if the side
    /// has no fighter on the field, or before a stalemate would be declared.
    pub(super) fn bring_on_reserves(&mut self) {
        let is_last_chance = self.is_stalemate();
        for side in 0..2 {
            let army = &mut self.armies[side];
            let wanted = if is_last_chance || army.fighters_on_field == 0 { usize::MAX } else { army.called };
            army.called = wanted.min(army.reserve.len());
            while self.armies[side].called > 0
                && let Some(cell) = self.free_cell_on_edge(side)
                && let Some(id) = self.armies[side].reserve.pop_front()
            {
                self.armies[side].called -= 1;
                self.enter(id, cell);
                self.last_action_step = self.step;
            }
        }
    }

    /// House: a late unit comes on as its step begins, on the first free cell of its entrance; or else as soon as one is free.
    pub(super) fn bring_on_arrivals(&mut self) {
        // The group whose last unit could not come on, so that its others need not look.
        let mut blocked_group = None;
        for id in std::mem::take(&mut self.expected) {
            let troop = self.units[id.index()].troop;
            let group = Some((troop.side, troop.group));
            let is_due = troop.arrives <= Some(self.step);
            let is_free = |cell: &&Cell| !self.boards[0].contains(**cell) && !self.boards[1].contains(**cell);
            let entrance =
                if is_due && blocked_group != group { &self.game.entrances[troop.side][troop.group][..] } else { &[] };
            match entrance.iter().find(is_free) {
                Some(&cell) => {
                    self.enter(id, cell);
                    self.last_action_step = self.step;
                }
                None => {
                    self.expected.push(id);
                    blocked_group = group;
                    if !is_due {
                        self.last_progress_step = self.step;
                    }
                }
            }
        }
    }

    /// The free cell of the side's edge that is nearest the centre.
    fn free_cell_on_edge(&mut self, side: SideIndex) -> Option<Cell> {
        let edge = self.game.edge_row(side);
        let grid = self.field.grid;
        let off_centre = |cell: &Cell| (2 * grid.position(*cell).x - edge.west - edge.east).abs();
        let is_free = |cell: &Cell| !self.boards[0].contains(*cell) && !self.boards[1].contains(*cell);
        self.cells.clear();
        self.cells.extend(edge.positions().map(|at| grid.cell(at)).filter(is_free));
        let least = self.cells.iter().map(off_centre).min()?;
        self.cells.retain(|cell| off_centre(cell) == least);
        self.dice.pick(&self.cells)
    }
}
