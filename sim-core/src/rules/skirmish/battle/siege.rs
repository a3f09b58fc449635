//! Rams and catapults against gates and walls. All of it is house rules.

use std::sync::Arc;

use super::movement::{ROUNDABOUT, STRAIGHT};
use super::{Battle, Turn};
use crate::engine::event::{Event, Observer};
use crate::engine::ground::{Surface, Tile};
use crate::engine::point::Point;
use crate::rules::miniature::gear::Traits;
use crate::rules::miniature::luck::Luck;
use crate::rules::skirmish::field::{Gait, is_fortification};
use crate::rules::skirmish::flow::Flow;

/// A wall falls for this many tiles to each side of where it is hit.
const BREACH_TILES: i32 = 1;

impl<O: Observer> Battle<'_, O> {
    /// While its infantry has no way in, the attacker's ram or catapult works on a gate or a wall. False if it has no such work.
    pub(super) fn besiege(&mut self, turn: &mut Turn) -> bool {
        let figure = self.figure(turn.id);
        let machine = figure.stats.kit.weapons.iter().find(|weapon| weapon.traits.has(Traits::BREACHES));
        let Some(machine) = machine.filter(|_| figure.side == self.game.attacker && !self.field.is_bare) else {
            return false;
        };
        let on_foot = Turn { gait: Gait { is_cavalry: false, ..turn.gait }, ..*turn };
        let is_shut_out = self.way_to_enemy_mm(&on_foot).is_none();
        let Some((tile, foot)) = is_shut_out.then(|| self.weak_point(&on_foot)).flatten() else { return false };
        let aim = self.field.centre_of(tile);
        let reach_mm = machine
            .missile
            .as_ref()
            .map_or(self.game.constants.reach_mm + self.field.tile_mm, |missile| missile.range_mm);
        if !turn.start.is_within(reach_mm, aim) {
            let straight = aim + (turn.start - aim).with_length(reach_mm * 3 / 4);
            let detour = (!self.field.is_clear(turn.start, straight, turn.gait))
                .then(|| Flow::new(&self.field, turn.gait, [foot].into_iter()));
            let waypoint = detour.as_ref().and_then(|flow| flow.waypoint(&self.field, turn.start, turn.gait, 1));
            if self.push_toward(turn, waypoint.unwrap_or(straight)) {
                let at = self.figure(turn.id).at;
                match detour.and_then(|flow| flow.distance(&self.field, at)) {
                    Some(way_mm) => self.note_progress(turn.id, ROUNDABOUT, way_mm),
                    None => self.note_progress(turn.id, STRAIGHT, (aim - at).length()),
                }
            }
        }
        let at = self.figure(turn.id).at;
        let is_ready = at == turn.start || machine.missile.as_ref().is_none_or(|missile| missile.shoots_after_moving);
        if at.is_within(reach_mm, aim) && is_ready && self.may_attack(turn) {
            self.batter(turn, tile);
        }
        true
    }

    /// A tile that the infantry can get to, with the place from which: one that would open a way in, then
    /// a gate, then one that is damaged already, then the one on the shortest way to the enemy.
    fn weak_point(&self, on_foot: &Turn) -> Option<(usize, Point)> {
        let (field, from_enemy) = (&self.field, self.flows[0].as_ref()?);
        let from_here = Flow::new(field, on_foot.gait, [on_foot.start].into_iter());
        let (_, enemy) = self.best_enemy(on_foot.id, i32::MAX, |_, enemy, _| Some((0, enemy.at)))?;
        let beside = |flow: &Flow, tile: usize| {
            let places = field.neighbours(tile).map(|next| field.centre_of(next));
            places.filter_map(|at| Some((flow.distance(field, at)?, at))).min_by_key(|found| found.0)
        };
        let tiles = (0..field.tiles.len()).filter(|&tile| is_fortification(field.tiles[tile]));
        let best =
            tiles.filter_map(|tile| Some((tile, beside(&from_here, tile)?))).min_by_key(|&(tile, (way_mm, _))| {
                let onward_mm = 2 * (enemy - field.centre_of(tile)).length();
                (
                    beside(from_enemy, tile).is_none(),
                    field.tiles[tile] != Surface::Gate,
                    !self.dents.contains(&tile),
                    way_mm + onward_mm,
                )
            });
        best.map(|(tile, (_, foot))| (tile, foot))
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
