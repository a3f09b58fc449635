//! The `skirmish` algorithm: backing away from a melee threat. All of it is house rules.

use super::{Battle, Unit};
use crate::dma::setup::troops::Troop;
use crate::dma::space::grid::{Cell, Rect, Ways, distance};
use crate::event::{Observer, UnitId};
use crate::ground::Position;

/// An enemy who can strike, and who is adjacent after one move if he is `pace + 1` cells away.
#[derive(Clone, Copy)]
struct Threat {
    at: Position,
    pace: i32,
}

impl Threat {
    /// Cells to spare at `at`; none or fewer means within his reach.
    fn margin(self, at: Position) -> i32 {
        distance(self.at, at) - self.pace - 1
    }
}

impl<O: Observer> Battle<'_, O> {
    /// Moves out of every threat's reach, if it is threatened and can. True if it moved.
    #[inline(never)]
    pub(super) fn back_away(&mut self, id: UnitId) -> bool {
        let Unit { troop, cell, .. } = self.units[id.index()];
        if !self.would_back_away(troop, cell) {
            return false;
        }
        let (grid, open, speed) = (self.field.grid, self.field.open, self.speed_of(id) as i32);
        let mut threats = Vec::new();
        self.for_each_threat(troop, cell, speed, |threat| threats.push(threat));
        // Room to run again counts as much as distance, or it would back into a corner.
        let safety = |cell: Cell| {
            let at = grid.position(cell);
            let margin = threats.iter().map(|threat| threat.margin(at)).min().filter(|&margin| margin > 0)?;
            let room = |low: i32, here: i32, high: i32| (here - low).min(high - here).min(speed);
            Some(2 * margin + room(open.west, at.x, open.east) + room(open.south, at.y, open.north))
        };
        let level = self.field.height(cell);
        let onward = |from| {
            if self.field.height(from) == level { self.field.links(from) & self.vacant(from) } else { Ways::NONE }
        };
        let refuges: Vec<_> =
            self.walk(cell, speed, onward).into_iter().filter_map(|cell| Some((safety(cell)?, cell))).collect();
        let safest = refuges.iter().map(|refuge| refuge.0).max();
        let best: Vec<_> = refuges.iter().filter(|refuge| Some(refuge.0) == safest).map(|refuge| refuge.1).collect();
        self.dice.pick(&best).map(|refuge| self.move_to(id, refuge)).is_some()
    }

    /// Whether `cell` is within the reach of some threat, and of none that could keep up.
    pub(super) fn would_back_away(&self, troop: &Troop, cell: Cell) -> bool {
        let at = self.field.grid.position(cell);
        let mut fastest = None;
        self.for_each_threat(troop, cell, 0, |threat| {
            if threat.margin(at) <= 0 && Some(threat.pace) > fastest && self.can_walk_to(threat, cell) {
                fastest = Some(threat.pace);
            }
        });
        fastest.is_some_and(|pace| pace < troop.stats.speed as i32)
    }

    /// Visits the threats that may reach some cell within `radius` of `cell`.
    #[inline]
    fn for_each_threat(&self, troop: &Troop, cell: Cell, radius: i32, mut visit: impl FnMut(Threat)) {
        let (enemy, grid) = (1 - troop.side, self.field.grid);
        let centre = grid.position(cell);
        let area = Rect::at(centre).grown(radius + self.game.troops.fastest_threat[enemy] as i32 + 1);
        self.boards[enemy].for_each_in(area, |cell| {
            let troop = self.units[self.occupant(cell).index()].troop;
            let threat = Threat { at: grid.position(cell), pace: troop.pace() as i32 };
            if troop.stats.melee_attack > 0 && threat.margin(centre) <= radius {
                visit(threat);
            }
        });
    }

    /// A man on the far side of a wall is no threat.
    fn can_walk_to(&self, threat: Threat, cell: Cell) -> bool {
        let field = &self.field;
        field.walls().is_none()
            || self.walk(cell, threat.pace + 1, |from| field.links(from)).contains(&field.grid.cell(threat.at))
    }

    /// The cells within `steps` of `start`, leaving each by the ways that `onward` allows.
    fn walk(&self, start: Cell, steps: i32, onward: impl Fn(Cell) -> Ways) -> Vec<Cell> {
        let grid = self.field.grid;
        let (centre, across) = (grid.position(start), 2 * steps + 1);
        let mut seen = vec![false; (across * across) as usize];
        let mut is_new = |cell: &Cell| {
            let at = grid.position(*cell);
            !std::mem::replace(&mut seen[((at.y - centre.y + steps) * across + at.x - centre.x + steps) as usize], true)
        };
        let mut cells = Vec::with_capacity((across * across) as usize);
        cells.extend([start].into_iter().filter(&mut is_new));
        let mut ring = 0..1;
        for _ in 0..steps {
            for index in ring.clone() {
                let from = cells[index];
                cells.extend(onward(from).map(|way| grid.step(from, way)).filter(&mut is_new));
            }
            ring = ring.end..cells.len();
        }
        cells
    }
}
