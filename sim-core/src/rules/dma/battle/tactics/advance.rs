//! Moving along a route. All of it is house rules.

use super::{Battle, Unit};
use crate::engine::event::{Observer, SideIndex, UnitId};
use crate::rules::dma::battle::morale::Spirit;
use crate::rules::dma::battle::movement::Stride;
use crate::rules::dma::command::plan::Role;
use crate::rules::dma::keys::Algorithm;
use crate::rules::dma::keys::mechanics::Turns;
use crate::rules::dma::setup::routes::{Goal, Quarry};
use crate::rules::dma::setup::troops::Troop;
use crate::rules::dma::space::grid::{Cell, Way, Ways};

impl<O: Observer> Battle<'_, O> {
    /// Moves up to `speed` cells, and at most `most_cells`. `free` are the ways to adjacent, empty cells.
    #[inline(always)]
    pub(super) fn advance(&mut self, id: UnitId, troop: &Troop, start: Cell, mut free: Ways, mut most_cells: i32) {
        if self.game.options[troop.side].is_concerted {
            let facing = self.units[id.index()].facing;
            if !free.contains(facing) && self.is_yet_to_move(troop.side, self.field.grid.step(start, facing), facing) {
                let Some(now_free) = self.let_file_move_first(id) else { return };
                free = now_free;
            }
            most_cells = most_cells.min(self.timed_move(troop, start));
            if most_cells == 0 {
                return;
            }
        }
        // Only a siege tower, or a unit that friends let through, can leave by a way that is not free.
        if free.is_empty() && troop.algorithm != Algorithm::SiegeTower && !troop.may_pass_friends() {
            return;
        }
        let mut search = if troop.may_be_harmless { self.route_into_harm(id, troop) } else { None };
        if search.is_none() {
            search = self.choose_route(id, troop, start);
        }
        self.units[id.index()].has_no_way = search.is_none();
        let Some(search) = search else {
            self.standing.insert(start);
            return self.make_way_for_towers(id, free);
        };
        let downhill = self.searches[search].wave.nearer(start, self.field.links(start));
        let nearer = downhill & free;
        let Some(way) = self.next_way(troop, search, start, nearer) else {
            if !self.try_to_pass_friends(id, troop, search, downhill) {
                self.queue(id, search, nearer, free);
            }
            return;
        };
        let mut stride = Stride { cell: self.field.grid.step(start, way), way, left: 0, is_hindered: false };
        if troop.stats.speed > 1 || self.field.has_hindrances {
            let Some(whole) = self.whole_move(id, search, way, most_cells) else { return };
            stride = whole;
        }
        self.finish_move(id, stride);
        self.note_march(troop);
        if self.last_action_step != self.step {
            self.note_progress(id, self.searches[search].wave.distance(stride.cell));
        }
        self.attack_after_move(id, troop, stride);
    }

    /// Gives the friends straight ahead of a unit their turns first, from the front, so that an army keeps its ranks on
    /// the march. Returns the ways that are then free, or `None` if the unit can do no more.
    #[inline(never)]
    pub(super) fn let_file_move_first(&mut self, id: UnitId) -> Option<Ways> {
        let Unit { troop, cell, facing, .. } = self.units[id.index()];
        let grid = self.field.grid;
        let mut ahead = cell;
        while self.is_yet_to_move(troop.side, grid.step(ahead, facing), facing) {
            ahead = grid.step(ahead, facing);
        }
        // Near the enemy an earlier turn would be an earlier blow.
        if ahead != cell
            && self.game.mechanics.turns != Turns::Alternating
            && !self.boards[1 - troop.side].has_any_within(troop.stats.speed as i32 + 1, grid.position(ahead))
        {
            while ahead != cell && self.conclusion.is_none() {
                if self.boards[troop.side].contains(ahead) {
                    self.give_turn_early(self.crowd.occupant(ahead));
                }
                ahead = grid.step(ahead, facing.opposite());
            }
        }
        let is_undisturbed = self.may_go_on(id) && self.units[id.index()].cell == cell;
        is_undisturbed.then(|| self.free_ways(cell))
    }

    /// Whether a friend on `cell` is marching the same way, and has not had its turn.
    #[inline(always)]
    fn is_yet_to_move(&self, side: SideIndex, cell: Cell, facing: Way) -> bool {
        self.boards[side].contains(cell) && !self.standing.contains(cell) && {
            let friend = self.unit_on(cell);
            friend.last_turn_step != self.step && friend.facing == facing
        }
    }

    /// Keeps the whole of a turn from being compiled a second time into its caller.
    #[inline(never)]
    fn give_turn_early(&mut self, id: UnitId) {
        self.give_turn(id);
    }

    /// A move that begins by going `first`, and ends at the latest when the unit's target is in reach.
    /// `None` if slow ground has left it no move.
    #[inline(never)]
    fn whole_move(&mut self, id: UnitId, search: usize, first: Way, most_cells: i32) -> Option<Stride> {
        let troop = self.units[id.index()].troop;
        let mut stride = self.first_step(id, first)?;
        let mut cells = 1;
        while stride.left > 0 && cells < most_cells && !self.has_come_to_goal(id, search, stride.cell) {
            let free = self.free_ways(stride.cell);
            let nearer = self.searches[search].wave.nearer(stride.cell, free);
            let Some(way) = self.next_way(troop, search, stride.cell, nearer) else { break };
            self.extend(&mut stride, troop, way);
            cells += 1;
        }
        Some(stride)
    }

    /// Chooses among the ways that lead `nearer`: a straight one before a diagonal, and then by lot.
    #[inline(always)]
    fn next_way(&mut self, troop: &Troop, search: usize, cell: Cell, nearer: Ways) -> Option<Way> {
        let ways = match troop.algorithm {
            Algorithm::Advance | Algorithm::Hunt | Algorithm::Hold => nearer,
            _ => self.ways_by_algorithm(troop, search, cell, nearer),
        };
        ways.preferring(Ways::STRAIGHT).draw(&mut self.dice)
    }

    #[inline(never)]
    fn ways_by_algorithm(&mut self, troop: &Troop, search: usize, cell: Cell, nearer: Ways) -> Ways {
        let grid = self.field.grid;
        match troop.algorithm {
            Algorithm::SiegeTower => self.ways_for_tower(search, cell),
            Algorithm::Skirmish => nearer.keeping(|way| !self.would_back_away(troop, grid.step(cell, way))),
            Algorithm::Flank => nearer
                .preferring(self.searches[search].line.map_or(Ways::NONE, |line| line.outward(grid.position(cell)))),
            _ => nearer,
        }
    }

    /// A shooter who is nearly in range, and has found nobody to hurt, makes for the enemy himself until it can.
    #[inline(never)]
    fn route_into_harm(&mut self, id: UnitId, troop: &Troop) -> Option<usize> {
        let route = troop.melee_route?;
        let Unit { cell, is_flanking, .. } = self.units[id.index()];
        let near = (troop.stats.range + troop.stats.speed) as i32;
        let is_near = self.boards[1 - troop.side].has_any_within(near, self.field.grid.position(cell));
        (is_near && !is_flanking && self.try_route(id, route)).then_some(route)
    }

    fn has_come_to_goal(&self, id: UnitId, search: usize, cell: Cell) -> bool {
        let troop = self.units[id.index()].troop;
        let search = &self.searches[search];
        match search.route.goal {
            Goal::Units(_) if troop.may_be_harmless && search.route.range == 0 => self.has_mark_from(id, cell),
            Goal::Units(quarry) => self.is_in_reach(troop, cell, quarry),
            Goal::EnemyRear | Goal::Home | Goal::Place(_) => {
                search.line.is_some_and(|line| line.is_passed(self.field.grid.position(cell)))
            }
        }
    }

    /// The friends who let a unit through. None does a follower, or a mob would push its shooters out of range.
    #[inline]
    pub(super) fn shooters_to_pass(&self, troop: &Troop) -> Option<Quarry> {
        troop.passes.filter(|_| self.commands[troop.command].part.role != Role::Follower)
    }

    /// With no free cell ahead, a unit changes places with a shooter; and a shooter with one who has no way to the enemy.
    #[inline]
    fn try_to_pass_friends(&mut self, id: UnitId, troop: &Troop, search: usize, nearer: Ways) -> bool {
        let passes = self.shooters_to_pass(troop);
        if passes.is_none() && !troop.stats.shoots() {
            return false;
        }
        let cell = self.units[id.index()].cell;
        let ahead = self.crowd.around(cell).of(troop.side) & nearer;
        let friend = |battle: &Self, way: Way| battle.crowd.occupant(battle.field.grid.step(cell, way)).index();
        let yielding = match passes {
            Some(shooters) => ahead & self.boards[shooters].around(cell),
            None => ahead.keeping(|way| self.units[friend(self, way)].has_no_way),
        };
        let can_yield = |friend: &Unit<'_>| !friend.is_stuck && friend.morale.spirit != Spirit::Routing;
        let yielding = yielding.keeping(|way| can_yield(&self.units[friend(self, way)]));
        if let Some(way) = yielding.preferring(Ways::STRAIGHT).draw(&mut self.dice)
            && let Some(stride) = self.change_places(id, way)
        {
            self.note_advance(id, troop, search);
            self.attack_after_move(id, troop, stride);
            return true;
        }
        false
    }

    /// A unit with no better cell waits its turn, and in the end steps aside to an equally good one.
    #[inline]
    fn queue(&mut self, id: UnitId, search: usize, nearer: Ways, free: Ways) {
        let unit = &mut self.units[id.index()];
        let troop = unit.troop;
        let cell = unit.cell;
        let wave = &mut self.searches[search].wave;
        // Neither a skirmisher keeping its distance nor a unit that cannot hurt its neighbour will make way.
        let has_arrived = !nearer.is_empty() || (!troop.stats.is_armed && wave.distance(cell) <= 1);
        if has_arrived && troop.algorithm != Algorithm::SiegeTower {
            return self.standing.insert(cell);
        }
        self.standing.remove(cell);
        unit.queued = unit.queued.saturating_add(1);
        if i32::from(unit.queued) > self.game.constants.patience_steps
            && troop.algorithm != Algorithm::SiegeTower
            && let Some(way) = wave.level(cell, free).preferring(Ways::STRAIGHT).draw(&mut self.dice)
            && let Some(stride) = self.step_aside(id, way)
        {
            self.attack_after_move(id, troop, stride);
        }
    }

    /// Notes, for the plans and against a stalemate, that a unit has moved along the route of `search`.
    fn note_advance(&mut self, id: UnitId, troop: &Troop, search: usize) {
        self.note_march(troop);
        self.note_progress(id, self.searches[search].wave.distance(self.units[id.index()].cell));
    }

    /// A unit has come closer if it is nearer its goal than at any time since somebody last
    /// attacked, built or arrived. So an endless chase is a stalemate, and a long detour is not.
    #[inline]
    pub(super) fn note_progress(&mut self, id: UnitId, distance: u32) {
        let unit = &mut self.units[id.index()];
        if distance < unit.closest || unit.closest_since != self.last_action_step {
            unit.closest = distance;
            unit.closest_since = self.last_action_step;
            self.last_progress_step = self.step;
        }
    }
}
