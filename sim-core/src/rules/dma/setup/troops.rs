//! Each group's stats and orders, in the form that the battle loop reads.

use indexmap::IndexSet;

use super::keys::Algorithm;
use super::matchups::Matchups;
use super::routes::{Quarry, Route};
use super::stats::Stats;
use crate::engine::event::SideIndex;
use crate::rules::dma::chances::Factor;
use crate::rules::dma::march::Ration;
use crate::scenario::plan::GroupId;

/// Where a unit keeps, with regard to its army's line, until the armies meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Station {
    /// It goes at its own speed.
    Free,
    /// It sets the pace.
    Line,
    Beside,
    Behind,
}

/// What all units of one group have in common, while they have one order.
#[derive(Debug)]
pub(crate) struct Troop {
    pub side: SideIndex,
    /// Its group, among its side's.
    pub group: usize,
    /// The step in which it comes on, if it is late.
    pub arrives: Option<u32>,
    pub unit_type: usize,
    /// Where the side's ledger counts it.
    pub ledger_line: usize,
    /// Its place in [`Troops::matchups`].
    pub kind: usize,
    pub stats: Stats,
    /// It stays one when its last shot is gone.
    pub is_fighter: bool,
    // Its traits, with what applies when each is absent.
    pub charge: Factor,
    pub damage: u32,
    pub strikes: u32,
    /// 0 if it never runs.
    pub morale: i32,
    pub leadership: i32,
    pub is_mounted: bool,
    pub is_surprised: bool,
    /// Whether its shots have a least range, a splash, or must be counted.
    pub has_shot_traits: bool,
    /// What it becomes when its ammunition is gone.
    pub when_spent: Option<Box<Troop>>,
    /// What it becomes when it leaves its ground to chase a feigned flight.
    pub when_lured: Option<Box<Troop>>,
    /// What it becomes at each entry of its plan.
    pub planned: Vec<Troop>,
    pub upkeep: Ration,
    /// A siege tower outside an assault advances like any unit.
    pub algorithm: Algorithm,
    pub station: Station,
    /// The first step in which it may move; never, if it holds or has no speed.
    pub first_move_step: u32,
    pub wait: u32,
    /// Whether it may do anything but attack, or else advance at full speed.
    pub has_preliminaries: bool,
    /// Indices into [`Troops::routes`], best first.
    pub routes: Vec<usize>,
    /// Those that it runs by: round all that is in the way, and else straight for its edge.
    pub flight_routes: Vec<usize>,
    /// Those by which it goes to the place that it is sent to.
    pub place_routes: Vec<usize>,
    pub prey: Option<Quarry>,
    /// Those whom it shoots if any is in range: its prey, or the easiest to kill.
    pub marks: Option<Quarry>,
    /// The enemies that its blows can hurt, if they are only some.
    pub strikable: Option<Quarry>,
    /// The friends who let it through.
    pub passes: Option<Quarry>,
    /// The boards that it is on, besides its side's.
    pub quarries: Vec<Quarry>,
}

impl Troop {
    /// Under every order that it may have.
    pub fn with_planned(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.planned)
    }

    pub fn ever_moves(&self) -> bool {
        self.first_move_step != u32::MAX
    }

    /// Cells that it can cover in a step.
    pub fn pace(&self) -> u32 {
        if self.ever_moves() { self.stats.speed } else { 0 }
    }
}

#[derive(Debug)]
pub(crate) struct Troops {
    /// The first side's groups, then the second's.
    pub all: Vec<Troop>,
    pub routes: IndexSet<Route>,
    pub quarries: usize,
    /// For each side, the greatest pace of a unit that can strike.
    pub fastest_threat: [u32; 2],
    /// No attack in a step can cross a wider gap: the fastest move of either side, and the longest range.
    pub greatest_reach: i32,
    pub matchups: Matchups,
    /// For each side that has leaders: their board, and the greatest of their radii.
    pub leaders: [Option<(Quarry, i32)>; 2],
    /// For each side, the speed of its line.
    pub paces: [u32; 2],
}

impl Troops {
    /// A group under the orders that it begins with.
    pub fn first_of(&self, id: GroupId) -> &Troop {
        &self.all[self.all.partition_point(|troop| troop.side < id.side) + id.group]
    }
}
