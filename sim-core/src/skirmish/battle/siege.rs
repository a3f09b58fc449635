//! Rams and catapults against gates and walls. All of it is house rules.

use std::sync::Arc;

use super::movement::STRAIGHT;
use super::{Battle, Turn};
use crate::event::{Event, Observer};
use crate::ground::{Surface, Tile};
use crate::melee::gear::Traits;
use crate::melee::luck::Luck;
use crate::skirmish::field::{Gait, is_fortification};

/// A wall falls for this many tiles to each side of where it is hit.
const BREACH_TILES: i32 = 1;

impl<O: Observer> Battle<'_, O> {
    /// While its infantry has no way in, the attacker's ram or catapult works on
    /// the nearest gate, or failing that the nearest wall. False if it has no such work.
    pub(super) fn besiege(&mut self, turn: &mut Turn) -> bool {
        let figure = self.figure(turn.id);
        let machine = figure.profile.kit.weapons.iter().find(|weapon| weapon.traits.has(Traits::BREACHES));
        let Some(machine) = machine.filter(|_| figure.side == self.game.attacker && !self.field.is_bare) else {
            return false;
        };
        let on_foot = Turn { gait: Gait { is_cavalry: false, ..turn.gait }, ..*turn };
        let Some(tile) = self.weak_point(turn).filter(|_| self.way_to_enemy_mm(&on_foot).is_none()) else {
            return false;
        };
        let aim = self.field.centre_of(tile);
        let reach_mm = machine
            .missile
            .as_ref()
            .map_or(self.game.constants.reach_mm + self.field.tile_mm, |missile| missile.range_mm);
        if !turn.start.is_within(reach_mm, aim)
            && self.push_toward(turn, aim + (turn.start - aim).with_length(reach_mm * 3 / 4))
        {
            self.note_progress(turn.id, STRAIGHT, (aim - self.figure(turn.id).at).length());
        }
        let at = self.figure(turn.id).at;
        let is_ready = at == turn.start || machine.missile.as_ref().is_none_or(|missile| missile.shoots_after_moving);
        if at.is_within(reach_mm, aim) && is_ready && self.may_attack(turn) {
            self.batter(turn, tile);
        }
        true
    }

    /// A gate before a wall, then one that is damaged already, then the nearest.
    fn weak_point(&self, turn: &Turn) -> Option<usize> {
        let tiles = (0..self.field.tiles.len()).filter(|&tile| is_fortification(self.field.tiles[tile]));
        tiles.min_by_key(|&tile| {
            let way = self.field.centre_of(tile) - turn.start;
            (self.field.tiles[tile] != Surface::Gate, !self.dents.contains(&tile), way.dot(way))
        })
    }

    fn batter(&mut self, turn: &Turn, tile: usize) {
        let (constants, aim, surface) = (&self.game.constants, self.field.centre_of(tile), self.field.tiles[tile]);
        let hit = self.dice.happens(constants.breach_chance);
        self.last_action_turn = self.turn;
        self.face(turn.id, aim);
        self.observer.see(Event::Battered { unit: turn.id, at: aim.into(), hit });
        self.dents.extend(hit.then_some(tile));
        let needed = if surface == Surface::Gate { constants.gate_hits } else { constants.wall_hits };
        if self.dents.iter().filter(|&&dent| dent == tile).count() >= needed as usize {
            self.knock_down(tile, surface);
        }
    }

    /// A gate falls whole; a wall, round the place that was hit.
    fn knock_down(&mut self, tile: usize, surface: Surface) {
        let (aim, tile_mm) = (self.field.centre_of(tile), self.field.tile_mm);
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
        self.flows = [None, None];
    }
}
