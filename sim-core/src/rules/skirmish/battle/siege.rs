//! What rams and catapults do to gates and walls. All of it is house rules.

use std::sync::Arc;

use super::{Battle, Turn};
use crate::engine::event::{Event, Observer};
use crate::engine::ground::{Surface, Tile};

/// A wall falls for this many tiles to each side of where it is hit.
const BREACH_TILES: i32 = 1;

impl<O: Observer> Battle<'_, O> {
    pub(super) fn batter(&mut self, turn: &Turn, tile: usize) {
        let constants = &self.game.constants;
        let aim = self.field.centre_of(tile);
        let surface = self.field.tiles[tile];
        let hit = self.dice.happens(constants.breach_chance);
        self.last_action_turn = self.turn;
        self.face(turn.id, aim);
        self.observer.see(Event::Battered { unit: turn.id, at: aim.into(), hit });
        if hit {
            self.damaged_tiles.push(tile);
        }
        let needed = if surface == Surface::Gate { constants.gate_hits } else { constants.wall_hits };
        if self.damaged_tiles.iter().filter(|&&damaged| damaged == tile).count() >= needed as usize {
            self.knock_down(tile, surface);
        }
    }

    /// Turns a whole gate to rubble, or a wall round the tile that was hit.
    fn knock_down(&mut self, tile: usize, surface: Surface) {
        let aim = self.field.centre_of(tile);
        let tile_mm = self.field.tile_mm;
        let mut falling = vec![tile];
        while let Some(tile) = falling.pop() {
            let at = self.field.centre_of(tile);
            let is_near = (at.x - aim.x).abs().max((at.y - aim.y).abs()) <= BREACH_TILES * tile_mm;
            if self.field.tiles[tile] == surface && (surface == Surface::Gate || is_near) {
                Arc::make_mut(&mut self.field.tiles)[tile] = Surface::Rubble;
                self.observer
                    .see(Event::Reshaped { at: at.into(), tile: Tile { height: 0, surface: Surface::Rubble } });
                falling.extend(self.field.neighbours(tile));
            }
        }
        self.is_barred = false;
        self.routes.clear();
    }
}
