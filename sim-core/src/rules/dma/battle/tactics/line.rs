//! How a unit keeps its place in a concerted army, until the armies meet. All of it is house rules.
//!
//! - Let the line set the pace. Fast troops stay level with it, and leaders and shooters behind it, until it is about
//!   to strike.
//! - March straight ahead, and keep your place in the ranks.
//! - Meet the enemy's riders as soon as you can reach them, and ride round him only if they are far and your own wing
//!   is open.

use super::Turn;
use crate::engine::event::UnitId;
use crate::rules::dma::battle::mode::Mode;
use crate::rules::dma::battle::morale::Spirit;
use crate::rules::dma::battle::{Battle, Unit};
use crate::rules::dma::command::stances::Station;
use crate::rules::dma::setup::troops::Troop;
use crate::rules::dma::space::grid::{Cell, Rect, Way};

impl<M: Mode> Battle<'_, M> {
    /// Plays a unit's turn in the ranks. Leaves it unspent once the army holds nobody back.
    pub(super) fn keep_station(&mut self, id: UnitId, troop: &Troop) -> Turn {
        let Unit { cell, is_flanking, .. } = self.units[id.index()];
        if is_flanking {
            let is_way_clear =
                self.is_flank_open(troop, cell) && !self.has_riders_within(troop, cell, 2 * troop.stats.speed + 1);
            self.units[id.index()].is_flanking = is_way_clear && self.try_route(id, troop.routes[0]);
        }
        if self.armies[troop.side].closing.is_over {
            return Turn::Unspent;
        }
        if self.try_to_move_up(id, troop) || self.attack_from_here(id, troop) == Turn::Spent {
            return Turn::Spent;
        }
        let allowed = self.allowed_move(id, troop).map(|cells| cells.min(self.timed_move(troop, cell)));
        let has_marched =
            allowed.is_some_and(|cells| cells == 0 || self.march_in_line(id, troop, cells) == Turn::Spent);
        if !has_marched {
            self.advance(id, troop, cell, self.free_ways(cell), allowed.unwrap_or(i32::MAX));
        }
        Turn::Spent
    }

    /// Whether there is room to pass the end of the enemy's army on the unit's own side of the field.
    fn is_flank_open(&self, troop: &Troop, cell: Cell) -> bool {
        let enemy = self.boards[1 - troop.side].bounds().grown(self.game.constants.flank_berth);
        let eastward = 2 * self.field.grid.position(cell).x - enemy.west - enemy.east;
        let open = self.field.open;
        (eastward <= 0 && enemy.west > open.west) || (eastward >= 0 && enemy.east < open.east)
    }

    /// A shooter whom the line is leaving behind follows it, and shoots as it goes.
    fn try_to_move_up(&mut self, id: UnitId, troop: &Troop) -> bool {
        let unit = &self.units[id.index()];
        let lag = self.armies[troop.side].closing.depth - self.depth_of(unit);
        let is_left_behind = troop.stats.shoots() && lag > (troop.stats.range as i32 - 2).max(2);
        let at = self.field.grid.position(unit.cell);
        if !is_left_behind || !self.boards[1 - troop.side].has_any_within(troop.stats.range as i32, at) {
            return false;
        }
        let start = unit.cell;
        let forward = self.game.forward(troop.side);
        let is_clear = self.crowd.around(start).of(1 - troop.side).is_empty();
        is_clear && self.try_to_walk(id, troop, |_, cell, free| free.keeping(|way| way == forward && cell == start))
    }

    /// The most cells that a unit should move. `None` when it is time for it to go in.
    fn allowed_move(&mut self, id: UnitId, troop: &Troop) -> Option<i32> {
        let rules = &self.game.constants.tactics;
        let closing = self.armies[troop.side].closing;
        let line = closing.distance?;
        let speed = troop.stats.speed;
        let pace = self.game.troops.paces[troop.side];
        let is_pressed = std::mem::take(&mut self.units[id.index()].is_pressed);
        let search = self.route_to_nearest_enemy(id, troop)?;
        let own = self.searches[search].wave.distance(self.units[id.index()].cell);
        if let Some(shortest_shot) = closing.stands_within.filter(|_| !troop.stats.shoots()) {
            let is_wanted = own <= rules.standing_distance.max(speed + 1);
            return (!is_wanted).then_some((own + 1).saturating_sub(shortest_shot).min(speed) as i32);
        }
        if troop.station == Station::Line && speed <= pace {
            return Some(speed as i32);
        }
        if troop.station != Station::Behind && self.is_time_to_charge(id, troop, own, line) {
            return None;
        }
        // Where the line has turned aside, to keep level is to keep as far from the enemy as it does.
        let lag = if closing.sideways_steps > self.game.constants.patience_steps {
            own as i32 - line as i32
        } else {
            closing.depth - self.depth_of(&self.units[id.index()])
        };
        // A quick shooter does not crowd up on the line, where he would share its losses.
        let room = if troop.stats.shoots() { lag.clamp(1, (troop.stats.range as i32 - 2).max(1)) } else { 1 };
        let wanted = lag + pace as i32 - if troop.station == Station::Behind { room } else { 0 };
        let least = if wanted < pace as i32 && (is_pressed || self.stands_before_line(id)) { pace } else { 0 };
        Some(wanted.max(least as i32).min(speed as i32))
    }

    /// Whether a unit of the line stands behind this one in the same unbroken file, and would be held up if it waited.
    fn stands_before_line(&self, id: UnitId) -> bool {
        let Unit { troop, cell, .. } = self.units[id.index()];
        let back = self.game.forward(troop.side).opposite();
        let file = std::iter::successors(Some(cell), |&cell| Some(self.field.grid.step(cell, back)));
        let mut friends = file.take_while(|&cell| self.boards[troop.side].contains(cell));
        friends.any(|cell| self.unit_on(cell).troop.station == Station::Line)
    }

    /// `own` is the unit's distance from the enemy, and `line` that of its army's line.
    fn is_time_to_charge(&self, id: UnitId, troop: &Troop, own: u32, line: u32) -> bool {
        let rules = &self.game.constants.tactics;
        let Unit { cell, is_flanking, .. } = self.units[id.index()];
        let lead_steps = if is_flanking { rules.flank_lead_steps } else { rules.charge_lead_steps };
        let reach = troop.stats.speed + 1;
        let closing = self.armies[troop.side].closing;
        let to_enemy_front = closing.enemy_depth - self.depth_of(&self.units[id.index()]);
        let is_enemy_well_ahead = own as i32 + 1 < to_enemy_front.max(line as i32);
        line <= 1 + lead_steps * closing.speed
            || (own <= reach && (is_enemy_well_ahead || self.has_riders_within(troop, cell, reach)))
    }

    /// Riders are enemies who are faster than their army, can strike, and are free to.
    fn has_riders_within(&self, troop: &Troop, cell: Cell, radius: u32) -> bool {
        let enemy = 1 - troop.side;
        self.boards[enemy].has_any_in(self.field.grid.square(cell, radius as i32), |cell| {
            let rider = self.unit_on(cell);
            rider.troop.pace() > self.game.troops.paces[enemy]
                && rider.troop.stats.melee_attack > 0
                && !rider.troop.stats.shoots()
                && rider.post.is_none()
                && rider.morale.spirit != Spirit::Routing
        })
    }

    /// Moves a unit straight ahead, or has it wait in file. Leaves the turn unspent if it should find its own way.
    fn march_in_line(&mut self, id: UnitId, troop: &Troop, most_cells: i32) -> Turn {
        let Unit { cell, is_flanking, .. } = self.units[id.index()];
        let forward = self.game.forward(troop.side);
        let Some(search) = self.route_to_nearest_enemy(id, troop).filter(|_| !is_flanking) else {
            return Turn::Unspent;
        };
        let is_near = self.searches[search].wave.distance(cell) <= troop.stats.speed.max(troop.stats.range) + 1;
        if is_near || !self.leads_on(troop, search, cell, forward) {
            return Turn::Unspent;
        }
        self.face(id, forward);
        if !self.crowd.around(cell).vacant().contains(forward) {
            let Some(free) = self.let_file_move_first(id) else { return Turn::Spent };
            if !free.contains(forward) {
                return self.wait_in_file(id, troop, forward);
            }
        }
        let grid = self.field.grid;
        let has_moved = self.try_to_walk(id, troop, |battle, here, free| {
            let has_move_left = grid.distance(cell, here) < most_cells;
            free.keeping(|way| way == forward && has_move_left && battle.leads_on(troop, search, here, forward))
        });
        if has_moved && self.may_go_on(id) {
            self.note_advance(id, troop, search);
        }
        Turn::Spent
    }

    /// Whether a step `forward` leads nearer to the enemy, or no farther while part of his army is straight ahead.
    /// For a wing it is enough that he is ahead of its army, so that it comes up on his flank.
    fn leads_on(&self, troop: &Troop, search: usize, cell: Cell, forward: Way) -> bool {
        let wave = &self.searches[search].wave;
        let links = self.field.links(cell);
        let slope = wave.slope(cell, links);
        if slope.nearer.contains(forward) {
            return true;
        }
        let [own, enemy] = self.armies[troop.side].closing.extents;
        let at = self.field.grid.position(cell);
        let own = if troop.station == Station::Beside { own } else { Rect::at(at) };
        let is_enemy_ahead = own.west <= enemy.east
            && enemy.west <= own.east
            && [enemy.south, enemy.north].iter().any(|y| (y - at.y) * forward.dy() > 1);
        is_enemy_ahead && (wave.level(cell, slope) & links).contains(forward)
    }

    /// A unit urges on the friend ahead and waits for him, unless he lets it through or its patience is over.
    fn wait_in_file(&mut self, id: UnitId, troop: &Troop, forward: Way) -> Turn {
        let ahead = self.field.grid.step(self.units[id.index()].cell, forward);
        let is_let_through = troop.passes.is_some_and(|shooters| self.boards[shooters].contains(ahead));
        let unit = &mut self.units[id.index()];
        if is_let_through || i32::from(unit.queued) >= self.game.constants.patience_steps {
            return Turn::Unspent;
        }
        unit.queued += 1;
        self.units[self.crowd.occupant(ahead).index()].is_pressed = true;
        Turn::Spent
    }
}
