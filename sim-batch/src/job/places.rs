//! Where on the field things happened, over many battles.
//!
//! Rows hold no places, so the battles are played again and watched. A job that asks for no map pays nothing.

use std::collections::BTreeMap;

use sim_core::{Condition, Event, Ground, Position, SideIndex};

use crate::error::Error;
use crate::job::results::Results;
use crate::job::runner::{Runner, play_piece};

/// The most squares along a side of a map. A larger field has several tiles to a square.
const MOST_SQUARES_ACROSS: usize = 64;

/// Counts by the column and the row of a square, from the south-west. A square with none is left out.
pub type Squares = BTreeMap<[usize; 2], u64>;

/// Where each side's units fell and first ran, counted over some battles.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Places {
    /// The battles watched.
    pub battles: u64,
    /// Tiles along the side of a square.
    pub square: usize,
    /// What was lost on the field, as the results count it.
    pub losses: [Squares; 2],
    /// Where the side's first unit ran, in each battle in which one did before an army broke.
    pub first_routs: [Squares; 2],
}

/// One battle, as it is watched.
struct Watcher<'a> {
    ground: &'a Ground,
    places: &'a mut Places,
    units: Vec<Unit>,
    /// For each side, whether a rout would be its first.
    awaits_rout: [bool; 2],
}

struct Unit {
    side: SideIndex,
    at: Option<Position>,
    strength: u32,
}

impl Results {
    /// Watches the first `battles` at the first point. `progress` is told each time how many more are done.
    pub fn places(&self, battles: u64, runner: &Runner, mut progress: impl FnMut(u64) + Send) -> Result<Places, Error> {
        let scenario = self.job().scenario();
        let seed = self.job().plan.seed;
        let ground = &scenario.ground();
        let square = ground.width.max(ground.length).div_ceil(MOST_SQUARES_ACROSS);
        let none = || Places { square, ..Places::default() };
        let watch = |(): &mut (), claim| {
            let mut places = none();
            let piece = play_piece(claim, |run| {
                places.battles += 1;
                let mut watcher = Watcher { ground, places: &mut places, units: Vec::new(), awaits_rout: [true; 2] };
                scenario.watch(seed, run, |event| watcher.see(&event)).unit_steps
            });
            piece.with(places)
        };
        let mut all = none();
        runner.in_order(0..battles, watch, |places| {
            progress(places.battles);
            all.add(places);
            Ok(())
        })?;
        Ok(all)
    }
}

impl Places {
    fn add(&mut self, other: Self) {
        self.battles += other.battles;
        let own = self.losses.iter_mut().chain(&mut self.first_routs);
        for (own, other) in own.zip(other.losses.into_iter().chain(other.first_routs)) {
            for (square, count) in other {
                *own.entry(square).or_default() += count;
            }
        }
    }
}

impl Watcher<'_> {
    fn see(&mut self, event: &Event) {
        match *event {
            Event::Mustered { side, .. } => self.units.push(Unit { side, at: None, strength: 1 }),
            Event::Enrolled { unit, strength, .. } => self.units[unit.index()].strength = strength,
            Event::Entered { unit, at } | Event::Moved { unit, to: at } => self.units[unit.index()].at = Some(at),
            Event::Transferred { unit, to, count } => {
                self.units[unit.index()].strength -= count;
                self.units[to.index()].strength += count;
            }
            Event::Lost { unit, count, .. } => self.add_loss(unit.index(), count),
            Event::Left { unit, fate } if fate.is_loss() => {
                self.add_loss(unit.index(), self.units[unit.index()].strength)
            }
            Event::Became { unit, condition: Condition::Routing } => self.add_rout(unit.index()),
            Event::Broke { .. } => self.awaits_rout = [false; 2],
            _ => {}
        }
    }

    fn add_loss(&mut self, unit: usize, count: u32) {
        self.units[unit].strength -= count;
        if let Some(square) = self.square_of(unit).filter(|_| count > 0) {
            *self.places.losses[self.units[unit].side].entry(square).or_default() += u64::from(count);
        }
    }

    fn add_rout(&mut self, unit: usize) {
        let side = self.units[unit].side;
        if let Some(square) = self.square_of(unit).filter(|_| self.awaits_rout[side]) {
            self.awaits_rout[side] = false;
            *self.places.first_routs[side].entry(square).or_default() += 1;
        }
    }

    /// The square that a unit stands in; `None` for one that has not come on.
    fn square_of(&self, unit: usize) -> Option<[usize; 2]> {
        let tile = self.ground.index_of(self.units[unit].at?);
        Some([tile % self.ground.width, tile / self.ground.width].map(|along| along / self.places.square))
    }
}
