//! Each group's stats and orders, in the form that the battle loop reads.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::keys::Algorithm;
use super::stats::Stats;
use crate::engine::event::SideIndex;
use crate::rules::dma::march::{Ration, ration};
use crate::rules::dma::{Group, Side};
use crate::scenario::sides::UnitType;

/// An index into a battle's boards of units. The first two are the sides; the
/// others each hold one side's units of the types that somebody singles out.
pub(crate) type Quarry = usize;

/// The boards of the two sides come before those of other quarries.
const SIDE_BOARDS: usize = 2;

/// What a route leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Goal {
    /// The nearest of these units.
    Units(Quarry),
    /// The ground behind the enemy's line.
    EnemyRear,
}

/// One way of getting somewhere. Units with the same route share its search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Route {
    pub side: SideIndex,
    pub goal: Goal,
    /// The route ends this far from the goal, whatever lies between; 0 for hand to hand.
    pub range: u32,
    /// A siege tower means to build its way through.
    pub ignores_walls: bool,
    /// Otherwise the route runs through friends who stand still, and the unit queues behind them.
    pub avoids_standing_friends: bool,
}

/// What all units of one group have in common.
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
    pub stats: Stats,
    pub upkeep: Ration,
    /// A siege tower outside an assault advances like any unit.
    pub algorithm: Algorithm,
    /// The first step in which it may move; never, if it holds or has no speed.
    pub first_move_step: u32,
    pub wait: u32,
    /// Whether it may wait, build or back away before it looks for an enemy.
    pub has_preliminaries: bool,
    /// Indices into [`Troops::routes`], best first.
    pub routes: Vec<usize>,
    pub prey: Option<Quarry>,
    /// The enemies that its blows can hurt, if they are only some.
    pub strikable: Option<Quarry>,
    /// The boards that it is on, besides its side's.
    pub quarries: Vec<Quarry>,
}

impl Troop {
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
}

impl Troops {
    pub(crate) fn new(sides: &[Side; 2], unit_types: &[UnitType<Stats>], is_assault: bool) -> Self {
        let mut builder = Builder { sides, unit_types, is_assault, quarries: IndexSet::new(), routes: IndexSet::new() };
        let mut all = Vec::new();
        for (side, Side { groups, .. }) in sides.iter().enumerate() {
            all.extend(groups.iter().enumerate().map(|(index, group)| builder.troop(side, index, group)));
        }
        let Builder { quarries, routes, .. } = builder;
        for troop in &mut all {
            let holds_it =
                |index: &usize| quarries[*index].0 == troop.side && quarries[*index].1.contains(&troop.unit_type);
            troop.quarries = (0..quarries.len()).filter(holds_it).map(|index| SIDE_BOARDS + index).collect();
        }
        let fastest_threat = [0, 1].map(|side| {
            all.iter()
                .filter(|troop| troop.side == side && troop.stats.melee_attack > 0)
                .map(Troop::pace)
                .max()
                .unwrap_or(0)
        });
        Self { all, routes, quarries: SIDE_BOARDS + quarries.len(), fastest_threat }
    }
}

/// Makes troops, and numbers the quarries and routes that they share.
struct Builder<'a> {
    sides: &'a [Side; 2],
    unit_types: &'a [UnitType<Stats>],
    is_assault: bool,
    /// Each is a side, and some of its unit types.
    quarries: IndexSet<(SideIndex, Vec<usize>)>,
    routes: IndexSet<Route>,
}

impl Builder<'_> {
    fn troop(&mut self, side: SideIndex, index: usize, group: &Group) -> Troop {
        let unit_types = self.unit_types;
        let stats = unit_types[group.unit_type].stats.clone();
        let algorithm = match group.keys.orders.algorithm {
            Algorithm::SiegeTower if !self.is_assault => Algorithm::Advance,
            algorithm => algorithm,
        };
        // House: a unit never stops for an enemy that it cannot hurt.
        let can_strike = |enemy: &usize| stats.can_strike(&unit_types[*enemy].stats);
        let enemies: BTreeSet<_> = self.sides[1 - side].groups.iter().map(|enemy| enemy.unit_type).collect();
        let strikes_only_some = stats.melee_attack > 0 && !enemies.iter().all(can_strike);
        let strikable =
            strikes_only_some.then(|| self.quarry(1 - side, enemies.into_iter().filter(can_strike).collect()));
        let can_hunt =
            |prey: &usize| algorithm == Algorithm::Hunt && (stats.shoots() || !strikes_only_some || can_strike(prey));
        let prey = group.keys.orders.prey.filter(can_hunt).map(|prey| self.quarry(1 - side, vec![prey]));
        let routes = routes_for(side, &stats, algorithm, prey, strikable)
            .map(|route| self.routes.insert_full(route).0)
            .collect();
        let never_moves = algorithm == Algorithm::Hold || stats.speed == 0;
        Troop {
            side,
            group: index,
            arrives: group.keys.arrival.map(|arrival| arrival.step),
            unit_type: group.unit_type,
            ledger_line: self.sides[side].ledger.line_of(group.unit_type),
            upkeep: ration(stats.upkeep),
            algorithm,
            first_move_step: if never_moves { u32::MAX } else { group.keys.wait + 1 },
            wait: group.keys.wait,
            has_preliminaries: group.keys.wait > 0 || matches!(algorithm, Algorithm::SiegeTower | Algorithm::Skirmish),
            routes,
            prey,
            strikable,
            quarries: Vec::new(),
            stats,
        }
    }

    fn quarry(&mut self, side: SideIndex, unit_types: Vec<usize>) -> Quarry {
        SIDE_BOARDS + self.quarries.insert_full((side, unit_types)).0
    }
}

/// A unit follows the first of these that leads anywhere.
fn routes_for(
    side: SideIndex,
    stats: &Stats,
    algorithm: Algorithm,
    prey: Option<Quarry>,
    strikable: Option<Quarry>,
) -> impl Iterator<Item = Route> {
    let ignores_walls = algorithm == Algorithm::SiegeTower;
    let range = if stats.shoots() && !ignores_walls { stats.range } else { 0 };
    let enemies = strikable.filter(|_| range == 0).unwrap_or(1 - side);
    let to_enemy = Route { side, goal: Goal::Units(enemies), range, ignores_walls, avoids_standing_friends: true };
    let to_rear = (algorithm == Algorithm::Flank).then_some(Route { goal: Goal::EnemyRear, range: 0, ..to_enemy });
    let to_prey = prey.map(|prey| Route { goal: Goal::Units(prey), ..to_enemy });
    to_rear.into_iter().chain(to_prey).chain([to_enemy, Route { avoids_standing_friends: false, ..to_enemy }])
}
