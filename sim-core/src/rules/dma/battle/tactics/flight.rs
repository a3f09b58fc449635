//! Where a routing unit runs. All of it is house rules.

use crate::engine::event::{Fate, Observer, UnitId};
use crate::rules::dma::battle::Battle;
use crate::rules::dma::battle::movement::Stride;
use crate::rules::dma::space::grid::{Way, Ways};

impl<O: Observer> Battle<'_, O> {
    /// It makes for its own edge, and off the field. Where there is no way there, it runs as far toward it as it can.
    #[inline(never)]
    pub(super) fn flee(&mut self, id: UnitId) {
        let troop = self.units[id.index()].troop;
        let Some(search) = troop.flight_routes.iter().copied().find(|&route| self.try_route(id, route)) else { return };
        let home_y = self.game.edge_row(troop.side).south;
        // Even the crew of something that cannot move can run.
        let bonus = self.game.constants.pursuit.flight_bonus.max((troop.stats.speed == 0).into());
        let mut stride = self.begin_move(id, bonus);
        // It pushes through friends who stand, to the first free cell beyond them.
        let mut last_free = None;
        let mut is_among_friends = false;
        let mut is_off_field = false;
        while stride.left > 0 || is_among_friends {
            is_off_field = self.field.grid.position(stride.cell).y == home_y;
            if is_off_field {
                break;
            }
            let Some(way) = self.way_to_flee(id, search, stride) else { break };
            self.extend(&mut stride, troop, way);
            is_among_friends = self.boards[troop.side].contains(stride.cell);
            if !is_among_friends {
                last_free = Some(stride);
            }
        }
        if let Some(stride) = last_free {
            self.finish_move(id, stride);
        }
        if is_off_field && self.units[id.index()].is_on_field {
            self.leave(id, Fate::Fled);
        }
    }

    fn way_to_flee(&mut self, id: UnitId, search: usize, stride: Stride) -> Option<Way> {
        let side = self.units[id.index()].troop.side;
        let neighbours = self.crowd.around(stride.cell);
        let open = self.field.links(stride.cell) & !neighbours.of(1 - side) & !self.routing.around(stride.cell);
        let nearer = self.searches[search].wave.slope(stride.cell, open).nearer;
        nearer.preferring(neighbours.vacant()).preferring(Ways::STRAIGHT).draw(&mut self.dice)
    }

    /// Whether any way leads round the enemy, the walls and the water to its own edge.
    pub(in crate::rules::dma::battle) fn has_way_home(&mut self, id: UnitId) -> bool {
        self.try_route(id, self.units[id.index()].troop.flight_routes[0])
    }
}
