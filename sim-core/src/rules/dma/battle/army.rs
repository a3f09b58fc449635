//! A side as a whole: its losses, and the units that come on during the battle.

use std::collections::VecDeque;

use super::morale::Spirit;
use super::orders::GroupState;
use super::tactics::{Closing, Fire, News};
use super::{Battle, Unit};
use crate::engine::event::{Event, Fate, Observer, SideIndex, UnitId};
use crate::engine::outcome::{Count, Ledger};
use crate::rules::dma::command::plan::Timing;
use crate::rules::dma::setup::troops::Troop;
use crate::rules::dma::space::grid::{Cell, Rect, Way};

#[derive(Default)]
pub(crate) struct Army {
    pub counts: Vec<Count>,
    pub march_lost: u64,
    pub excluded: u64,
    pub stuck: u64,
    pub routed: u64,
    pub fled: u64,
    pub pursuit_lost: u64,
    pub prisoners: u64,
    pub friendly_lost: u64,
    pub reserve: VecDeque<UnitId>,
    /// The worth of the units that have been on the field, in reserve, or due to come on; less any that withdrew.
    pub worth_present: u64,
    /// The fighters present that have neither been lost nor fled.
    pub fighters: u32,
    /// The worth of the units present that have neither been lost nor are running.
    pub worth: u64,
    /// The worth of the units present that have morale, whatever has become of them.
    pub worth_with_morale: u64,
    /// The fighters that have yet to arrive. They count as present only from the step of their arrival.
    pub awaited: u32,
    /// Units that are routing on the field.
    pub routing: u32,
    /// Units on the field that have morale.
    pub able_to_run: u32,
    fighters_on_field: u32,
    pub worth_lost: u64,
    /// The loss of worth that breaks it.
    pub breaking_point: u64,
    pub has_any_withdrawn: bool,
    /// One for each of the side's groups.
    pub(super) groups: Vec<GroupState>,
    /// What has happened in this step so far.
    pub news: News,
    pub last_news: News,
    /// Whether any of it has fought hand to hand.
    pub has_fought: bool,
    /// Whether it has fought hand to hand since it last stood in order.
    pub is_in_disorder: bool,
    pub fire: Fire,
    /// `None` once every unit goes at its own speed.
    pub closing: Option<Closing>,
    pub timing: Timing,
    /// Whether it does not halt to get the first blow.
    pub goes_straight_in: bool,
    /// Reserves that have been called and have not yet come on.
    called: usize,
}

impl Army {
    pub fn new(ledger: &Ledger) -> Self {
        Self { counts: ledger.blank(), ..Self::default() }
    }
}

impl<O: Observer> Battle<'_, O> {
    pub(super) fn count_present(&mut self, troop: &Troop) {
        let army = &mut self.armies[troop.side];
        army.fighters += u32::from(troop.is_fighter);
        army.worth_present += troop.worth;
        army.worth_with_morale += if troop.morale > 0 { troop.worth } else { 0 };
        self.commands[troop.command].present += 1;
        self.count_standing(troop);
    }

    pub(super) fn enter(&mut self, id: UnitId, cell: Cell) {
        self.put_down(id, self.units[id.index()].troop, cell);
        self.order.push(id);
        let unit = &mut self.units[id.index()];
        unit.cell = cell;
        unit.is_on_field = true;
        if unit.troop.first_move_step > self.step + 1 {
            self.standing.insert(cell);
            let camp = &mut self.armies[unit.troop.side].groups[unit.troop.group].camp;
            *camp = camp.union(Rect::at(self.field.grid.position(cell)));
        }
        let army = &mut self.armies[unit.troop.side];
        army.fighters_on_field += u32::from(unit.troop.is_fighter);
        army.able_to_run += u32::from(unit.troop.morale > 0);
        self.take_first_post(id);
        self.observer.see(Event::Entered { unit: id, at: self.field.grid.position(cell) });
    }

    pub(super) fn set_breaking_point(&mut self, side: SideIndex) {
        self.armies[side].breaking_point = self.game.sides[side].breaking_point(self.armies[side].worth_present);
    }

    /// Takes a unit off the field at once, and ends the battle if that beats its side.
    pub(super) fn leave(&mut self, id: UnitId, fate: Fate) {
        self.pick_up(self.units[id.index()].troop, self.units[id.index()].cell);
        self.observer.see(Event::Left { unit: id, fate });
        let unit = &mut self.units[id.index()];
        unit.is_on_field = false;
        self.has_anybody_left = true;
        let side = unit.troop.side;
        let fighter = u32::from(unit.troop.is_fighter);
        let army = &mut self.armies[side];
        army.fighters -= fighter;
        army.fighters_on_field -= fighter;
        if fate.is_loss() {
            unit.hits = 0;
            army.counts[unit.troop.ledger_line].lost += 1;
            army.worth_lost += unit.troop.worth;
            army.called += 1;
        }
        if fate == Fate::Withdrew {
            army.worth_present -= unit.troop.worth;
            army.worth_with_morale -= if unit.troop.morale > 0 { unit.troop.worth } else { 0 };
            army.has_any_withdrawn |= unit.troop.is_fighter;
            self.commands[unit.troop.command].present -= 1;
        }
        self.leave_with_morale(id, fate);
        self.check_defeat(side);
    }

    fn leave_with_morale(&mut self, id: UnitId, fate: Fate) {
        let Unit { troop, cell, morale, .. } = self.units[id.index()];
        let is_pursued = self.has_broken(troop.side);
        let army = &mut self.armies[troop.side];
        army.able_to_run -= u32::from(troop.morale > 0);
        army.prisoners += u64::from(fate == Fate::Surrendered);
        army.pursuit_lost += u64::from(is_pursued && fate.is_loss());
        if fate == Fate::Fled {
            army.fled += 1;
            army.called += 1;
        }
        if morale.spirit == Spirit::Routing {
            self.routing.remove(cell);
            army.routing -= 1;
        } else {
            self.count_gone(troop);
        }
        if self.game.has_morale && fate.is_loss() && self.pursuit.is_none() {
            self.shake_by_loss(id);
        }
    }

    /// House: one reserve comes on for each unit that is lost in battle or flees; all come on if the side
    /// has no fighter on the field, before a stalemate would be declared, or when a concerted army sends for them.
    pub(super) fn bring_on_reserves(&mut self) {
        let is_last_chance = self.is_stalemate();
        for side in 0..2 {
            let is_time = self.game.options[side].is_concerted && self.is_time_for_reserve(side);
            let army = &mut self.armies[side];
            let wanted =
                if is_time || is_last_chance || army.fighters_on_field == 0 { usize::MAX } else { army.called };
            army.called = wanted.min(army.reserve.len());
            while self.armies[side].called > 0
                && let Some(cell) = self.free_cell_on_edge(side).filter(|&cell| !self.has_runners_near(side, cell))
                && let Some(id) = self.armies[side].reserve.pop_front()
            {
                self.armies[side].called -= 1;
                self.enter(id, cell);
                self.last_action_step = self.step;
            }
        }
    }

    /// House: a late unit comes on as its step begins, on the first free cell of its entrance, or when one is free.
    pub(super) fn bring_on_arrivals(&mut self) {
        // The group whose last unit could not come on, so that its others need not look.
        let mut blocked_group = None;
        for id in std::mem::take(&mut self.expected) {
            let troop = self.units[id.index()].troop;
            let group = Some((troop.side, troop.group));
            let is_due = troop.arrives <= Some(self.step);
            if troop.arrives == Some(self.step) {
                self.armies[troop.side].awaited -= u32::from(troop.is_fighter);
                self.count_present(troop);
                self.set_breaking_point(troop.side);
            }
            let entrance =
                if is_due && blocked_group != group { &self.game.entrances[troop.side][troop.group][..] } else { &[] };
            match entrance.iter().find(|&&cell| self.is_vacant(cell)) {
                Some(&cell) => {
                    self.enter(id, cell);
                    self.face_inward(id);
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

    /// A late unit faces away from the edge that it comes over.
    fn face_inward(&mut self, id: UnitId) {
        let troop = self.units[id.index()].troop;
        let side = &self.game.sides[troop.side];
        if let Some(arrival) = side.groups[troop.group].keys.arrival {
            let inward = arrival.border(side.edge).inward();
            self.face(id, Way::toward(inward.x, inward.y));
        }
    }

    /// The free cell of a side's edge nearest the centre, or for a concerted army nearest to where it is needed.
    fn free_cell_on_edge(&mut self, side: SideIndex) -> Option<Cell> {
        let edge = self.game.edge_row(side);
        let grid = self.field.grid;
        let doubled_x =
            if self.game.options[side].is_concerted { self.doubled_x_for_reserve(side) } else { edge.west + edge.east };
        let off_centre = |cell: &Cell| (2 * grid.position(*cell).x - doubled_x).abs();
        let is_free = |&cell: &Cell| self.is_vacant(cell) && !self.field.is_water(cell);
        let mut cells: Vec<_> = edge.positions().map(|at| grid.cell(at)).filter(is_free).collect();
        let least = cells.iter().map(off_centre).min()?;
        cells.retain(|cell| off_centre(cell) == least);
        self.dice.pick(&cells)
    }

    fn is_vacant(&self, cell: Cell) -> bool {
        !self.boards[0].contains(cell) && !self.boards[1].contains(cell)
    }
}
