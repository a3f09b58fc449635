//! The `skirmish` algorithm: backing away from a melee threat. All of it is house rules.

use super::{Battle, Unit};
use crate::engine::event::{Observer, UnitId};
use crate::engine::ground::Position;
use crate::rules::dma::battle::movement::Stride;
use crate::rules::dma::setup::troops::Troop;
use crate::rules::dma::space::grid::{Cell, Rect, Ways, distance};
use crate::rules::dma::space::walk::Walk;

/// An enemy who can strike, and who is adjacent after one move if he is `pace + 1` cells away.
#[derive(Clone, Copy)]
struct Threat {
    at: Position,
    pace: i32,
}

impl Threat {
    /// The cells by which `at` is beyond his reach; 0 or less if it is within it.
    fn margin(self, at: Position) -> i32 {
        distance(self.at, at) - self.pace - 1
    }
}

/// The cells that a unit could back away to, in columns, so that the compiler weighs several at once.
#[derive(Default)]
pub(crate) struct Refuges {
    xs: Vec<i16>,
    ys: Vec<i16>,
    /// For each cell, its least margin against any threat.
    margins: Vec<i16>,
}

impl Refuges {
    fn reset(&mut self, places: impl Iterator<Item = Position> + Clone) {
        let Self { xs, ys, margins } = self;
        xs.clear();
        ys.clear();
        margins.clear();
        xs.extend(places.clone().map(|at| at.x as i16));
        ys.extend(places.map(|at| at.y as i16));
        margins.resize(xs.len(), i16::MAX);
    }

    fn add_threat(&mut self, threat: Threat) {
        let [x, y, reach] = [threat.at.x, threat.at.y, threat.pace + 1].map(|value| value as i16);
        for ((margin, own_x), own_y) in self.margins.iter_mut().zip(&self.xs).zip(&self.ys) {
            *margin = (*margin).min((own_x - x).abs().max((own_y - y).abs()) - reach);
        }
    }

    /// Keeps the safest of `cells`, which must be the cells given to `reset`; none if a threat reaches them all.
    /// Room to run again counts as much as distance, or a unit would back into a corner.
    fn keep_safest(&mut self, cells: &mut Vec<Cell>, open: Rect, speed: i32) {
        let room = |low: i32, here: i16, high: i32| (here - low as i16).min(high as i16 - here).min(speed as i16);
        for ((margin, &x), &y) in self.margins.iter_mut().zip(&self.xs).zip(&self.ys) {
            let safety = 2 * *margin + room(open.west, x, open.east) + room(open.south, y, open.north);
            *margin = if *margin > 0 { safety } else { 0 };
        }
        let best = self.margins.iter().copied().fold(1, i16::max);
        // This is `retain` without its branch, which could not be predicted.
        let mut kept = 0;
        for (index, &safety) in self.margins.iter().enumerate() {
            cells[kept] = cells[index];
            kept += usize::from(safety == best);
        }
        cells.truncate(kept);
    }
}

impl<O: Observer> Battle<'_, O> {
    /// Moves a unit out of every threat's reach, if it is threatened and can.
    #[inline(never)]
    pub(super) fn try_to_back_away(&mut self, id: UnitId) -> bool {
        let Unit { troop, cell, .. } = self.units[id.index()];
        if !self.would_back_away(troop, cell) {
            return false;
        }
        let standing = self.begin_move(id, 0);
        let speed = standing.left.max(0);
        let field = &self.field;
        let crowd = &self.crowd;
        let level = field.height(cell);
        let onward = |from| {
            let may_go_on = from == cell || (field.height(from) == level && !field.hinders(from));
            if may_go_on { field.links(from) & crowd.around(from).vacant() } else { Ways::NONE }
        };
        let mut refuges = std::mem::take(&mut self.refuges);
        self.walk.take(cell, speed, onward, &mut self.cells);
        refuges.reset(self.cells.iter().map(|&cell| field.grid.position(cell)));
        self.for_each_threat(troop, cell, speed, |threat| refuges.add_threat(threat));
        refuges.keep_safest(&mut self.cells, field.open, speed);
        self.refuges = refuges;
        let Some(refuge) = self.dice.pick(&self.cells) else { return false };
        // The unit keeps its face to the threat, and has used its whole move.
        let is_hindered = self.field.hinders(refuge);
        let left = if self.field.is_slow(refuge) { 1 - self.game.constants.combat.slow_cost } else { 0 };
        let stride = Stride { cell: refuge, left, is_hindered, ..standing };
        self.finish_move(id, stride);
        self.attack_after_move(id, troop, stride);
        true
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
        let enemy = 1 - troop.side;
        let grid = self.field.grid;
        let centre = grid.position(cell);
        let area = grid.square(cell, radius + self.game.troops.fastest_threat[enemy] as i32 + 1);
        self.boards[enemy].for_each_in(area, |cell| {
            let theirs = self.unit_on(cell).troop;
            let threat = Threat { at: grid.position(cell), pace: theirs.pace() as i32 };
            // Nothing is gained by backing away from one who shoots as far.
            let shoots_as_far = theirs.stats.shoots() && theirs.stats.range >= troop.stats.range;
            if theirs.stats.is_armed
                && !shoots_as_far
                && threat.margin(centre) <= radius
                && !self.routing.contains(cell)
            {
                visit(threat);
            }
        });
    }

    /// A man on the far side of a wall is no threat.
    fn can_walk_to(&self, threat: Threat, cell: Cell) -> bool {
        let field = &self.field;
        field.walls().is_none() || {
            let mut cells = Vec::new();
            Walk::new(field.grid).take(cell, threat.pace + 1, |from| field.links(from), &mut cells);
            cells.contains(&field.grid.cell(threat.at))
        }
    }
}
