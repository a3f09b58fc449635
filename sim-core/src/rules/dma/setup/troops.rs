//! Each group's stats and orders, in the form that the battle loop reads.

use indexmap::{IndexMap, IndexSet};

use super::keys::Algorithm;
use super::matchups::Matchups;
use super::stats::Stats;
use super::traits::MOUNTED;
use crate::engine::event::SideIndex;
use crate::rules::dma::chances::Factor;
use crate::rules::dma::march::{Ration, ration};
use crate::rules::dma::{Group, Side};

/// An index into a battle's boards of units. The first two are the sides; the
/// others each hold one side's units of the groups that somebody singles out.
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
    /// The side's own edge.
    Home,
}

/// One way of getting somewhere. Units with the same route share its search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Route {
    pub side: SideIndex,
    pub goal: Goal,
    /// The route ends this far from the goal, whatever lies between; 0 for hand to hand.
    pub range: u32,
    /// A siege tower means to build its way through, and a unit that is cut off runs as far as it can.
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
    pub upkeep: Ration,
    /// A siege tower outside an assault advances like any unit.
    pub algorithm: Algorithm,
    /// The first step in which it may move; never, if it holds or has no speed.
    pub first_move_step: u32,
    pub wait: u32,
    /// Whether it may wait, build, run or back away before it looks for an enemy.
    pub has_preliminaries: bool,
    /// Indices into [`Troops::routes`], best first.
    pub routes: Vec<usize>,
    /// Those that it runs by: round all that is in the way, and else straight for its edge.
    pub flight_routes: Vec<usize>,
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
    pub matchups: Matchups,
    /// For each side that has leaders: their board, and the greatest of their radii.
    pub leaders: [Option<(Quarry, i32)>; 2],
}

impl Troops {
    pub(crate) fn new(sides: &[Side; 2], is_assault: bool) -> Self {
        let mut builder =
            Builder { sides, is_assault, quarries: IndexSet::new(), routes: IndexSet::new(), kinds: IndexMap::new() };
        let mut all = Vec::new();
        for (side, Side { groups, .. }) in sides.iter().enumerate() {
            all.extend((0..groups.len()).map(|index| builder.troop(side, index)));
        }
        let leaders = [0, 1].map(|side| {
            let own = || all.iter().filter(|troop| troop.side == side && troop.leadership > 0);
            let radius = own().map(|troop| troop.leadership).max()?;
            Some((builder.quarry(side, own().map(|troop| troop.group).collect()), radius))
        });
        for troop in &mut all {
            troop.quarries = builder.quarries_of(troop);
            if let Some(spent) = &mut troop.when_spent {
                spent.quarries.clone_from(&troop.quarries);
            }
        }
        let fastest_threat = [0, 1].map(|side| {
            let threats = all.iter().filter(|troop| troop.side == side && troop.stats.melee_attack > 0);
            threats.map(Troop::pace).max().unwrap_or(0)
        });
        Self {
            all,
            quarries: SIDE_BOARDS + builder.quarries.len(),
            routes: builder.routes,
            fastest_threat,
            matchups: Matchups::new(&builder.kinds.into_values().collect::<Vec<_>>()),
            leaders,
        }
    }
}

/// A unit type, and the side and group if those give it stats of their own.
type KindKey = (usize, Option<(SideIndex, usize)>);

/// Makes troops, and numbers the quarries, routes and kinds that they share.
struct Builder<'a> {
    sides: &'a [Side; 2],
    is_assault: bool,
    /// Each is a side, and some of its groups.
    quarries: IndexSet<(SideIndex, Vec<usize>)>,
    routes: IndexSet<Route>,
    kinds: IndexMap<KindKey, &'a Stats>,
}

impl Builder<'_> {
    fn troop(&mut self, side: SideIndex, index: usize) -> Troop {
        let keys = &self.sides[side].groups[index].keys;
        let algorithm = match keys.orders.algorithm {
            Algorithm::SiegeTower if !self.is_assault => Algorithm::Advance,
            algorithm => algorithm,
        };
        let Some(ammunition) = keys.stats.traits.ammunition.filter(|_| keys.stats.shoots()) else {
            return self.troop_with(side, index, keys.stats.clone(), algorithm);
        };
        // House: with nothing left to shoot, a skirmisher who can strike closes in.
        let closes_in = algorithm == Algorithm::Skirmish && keys.stats.melee_attack > 0;
        let spent =
            self.troop_with(side, index, keys.stats.spent(), if closes_in { Algorithm::Advance } else { algorithm });
        if ammunition == 0 {
            return spent;
        }
        Troop { when_spent: Some(spent.into()), ..self.troop_with(side, index, keys.stats.clone(), algorithm) }
    }

    fn troop_with(&mut self, side: SideIndex, index: usize, stats: Stats, algorithm: Algorithm) -> Troop {
        let Side { groups, ledger, keys: side_keys, .. } = &self.sides[side];
        let Group { unit_type, keys, .. } = &groups[index];
        let kind = self.kinds.insert_full((*unit_type, keys.has_own_stats.then_some((side, index))), &keys.stats).0;
        let (prey, strikable) =
            self.chosen_enemies(side, &stats, keys.orders.prey.filter(|_| algorithm == Algorithm::Hunt));
        let traits = &stats.traits;
        let flight_routes = if traits.morale.is_some() { self.number_routes(flight_routes(side)) } else { Vec::new() };
        let never_moves = algorithm == Algorithm::Hold || stats.speed == 0;
        let shot_traits = [traits.min_range, traits.reload, traits.ammunition, traits.splash];
        Troop {
            side,
            group: index,
            arrives: keys.arrival.map(|arrival| arrival.step),
            unit_type: *unit_type,
            ledger_line: ledger.line_of(*unit_type),
            kind,
            is_fighter: keys.stats.is_fighter(),
            charge: traits.charge.map_or(Factor::ONE, Factor::from),
            damage: traits.damage.unwrap_or(1),
            strikes: traits.strikes.unwrap_or(1),
            morale: traits.morale.unwrap_or(0) as i32,
            leadership: traits.leadership.unwrap_or(0) as i32,
            is_mounted: stats.has_tag(MOUNTED),
            is_surprised: keys.is_surprised.unwrap_or(side_keys.is_surprised),
            has_shot_traits: shot_traits.iter().any(Option::is_some),
            when_spent: None,
            upkeep: ration(stats.upkeep),
            algorithm,
            first_move_step: if never_moves { u32::MAX } else { keys.wait + 1 },
            wait: keys.wait,
            has_preliminaries: keys.wait > 0
                || traits.morale.is_some()
                || matches!(algorithm, Algorithm::SiegeTower | Algorithm::Skirmish),
            routes: self.number_routes(routes_for(side, &stats, algorithm, prey, strikable)),
            flight_routes,
            prey,
            strikable,
            quarries: Vec::new(),
            stats,
        }
    }

    /// The boards of its prey, and of the enemies that it can strike if those are only some.
    /// House: a unit never stops for an enemy that it cannot hurt.
    fn chosen_enemies(
        &mut self,
        side: SideIndex,
        stats: &Stats,
        prey: Option<usize>,
    ) -> (Option<Quarry>, Option<Quarry>) {
        let enemies = &self.sides[1 - side].groups;
        let those = |is_chosen: &dyn Fn(&Group) -> bool| -> Vec<usize> {
            (0..enemies.len()).filter(|&index| is_chosen(&enemies[index])).collect()
        };
        let strikable = those(&|enemy| stats.can_strike(&enemy.keys.stats));
        let strikes_only_some = stats.melee_attack > 0 && strikable.len() < enemies.len();
        let prey = prey.map(|prey| those(&|enemy| enemy.unit_type == prey));
        let prey = prey
            .filter(|prey| stats.shoots() || !strikes_only_some || prey.iter().any(|group| strikable.contains(group)));
        (prey.map(|prey| self.quarry(1 - side, prey)), strikes_only_some.then(|| self.quarry(1 - side, strikable)))
    }

    fn quarry(&mut self, side: SideIndex, groups: Vec<usize>) -> Quarry {
        SIDE_BOARDS + self.quarries.insert_full((side, groups)).0
    }

    fn quarries_of(&self, troop: &Troop) -> Vec<Quarry> {
        let holds_it = |(side, groups): &(SideIndex, Vec<usize>)| *side == troop.side && groups.contains(&troop.group);
        (0..self.quarries.len())
            .filter(|&index| holds_it(&self.quarries[index]))
            .map(|index| SIDE_BOARDS + index)
            .collect()
    }

    fn number_routes(&mut self, routes: impl IntoIterator<Item = Route>) -> Vec<usize> {
        routes.into_iter().map(|route| self.routes.insert_full(route).0).collect()
    }
}

fn flight_routes(side: SideIndex) -> [Route; 2] {
    [false, true].map(|ignores_walls| Route {
        side,
        goal: Goal::Home,
        range: 0,
        ignores_walls,
        avoids_standing_friends: false,
    })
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
