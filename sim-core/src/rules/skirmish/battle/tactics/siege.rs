//! Where a ram or a catapult goes to work. All of it is house rules.

use super::routes::Goal;
use super::{Battle, Figure, Turn};
use crate::engine::event::Observer;
use crate::engine::ground::Surface;
use crate::engine::point::Point;
use crate::rules::miniature::gear::{Weapon, WeaponFlags};
use crate::rules::skirmish::battle::movement::Gauge;
use crate::rules::skirmish::field::flow::Flow;
use crate::rules::skirmish::field::{Gait, is_fortification};

impl<'a> Figure<'a> {
    pub(super) fn siege_weapon(&self) -> Option<&'a Weapon> {
        self.stats.kit.weapons.iter().find(|weapon| weapon.flags.has(WeaponFlags::BREACHES))
    }
}

impl<O: Observer> Battle<'_, O> {
    /// While the attacker's infantry has no way in, his ram or catapult works on a gate or a wall.
    pub(super) fn try_besiege(&mut self, turn: &mut Turn) -> bool {
        let figure = self.figure(turn.id);
        let is_attacker = figure.side == self.game.attacker && !self.field.is_bare;
        let Some(machine) = is_attacker.then(|| figure.siege_weapon()).flatten() else { return false };
        let on_foot = Turn { gait: Gait { is_cavalry: false, ..turn.gait }, ..*turn };
        if self.way_mm(&on_foot, Goal::Enemy).is_some() {
            return false;
        }
        let from_enemy = self.find_route(&on_foot, Goal::Enemy);
        let Some((tile, foot)) = self.weak_point(&on_foot, &self.routes[from_enemy].flow) else { return false };
        self.is_barred = true;

        let aim = self.field.centre_of(tile);
        let reach_mm = machine
            .missile
            .as_ref()
            .map_or(self.game.constants.reach_mm + self.field.tile_mm, |missile| missile.range_mm);
        if !turn.start.is_within(reach_mm, aim) {
            self.bring_machine_up(turn, aim, foot, reach_mm);
        }
        let at = self.figure(turn.id).at;
        let is_ready = at == turn.start || machine.missile.as_ref().is_none_or(|missile| missile.shoots_after_moving);
        if at.is_within(reach_mm, aim) && is_ready && self.may_attack(turn) {
            self.batter(turn, tile);
        }
        true
    }

    /// Moves to well within `reach_mm` of `aim`; if the straight way is barred, by the way to `foot`.
    fn bring_machine_up(&mut self, turn: &mut Turn, aim: Point, foot: Point, reach_mm: i32) {
        let straight = aim + (turn.start - aim).with_length(reach_mm * 3 / 4);
        let detour = (!self.field.is_clear(turn.start, straight, turn.gait))
            .then(|| Flow::new(&self.field, turn.gait, &self.game.constants, [foot].into_iter()));
        let waypoint = detour.as_ref().and_then(|flow| {
            let hand = self.draw_hand();
            flow.waypoint(&self.field, turn.start, turn.gait, &self.game.constants, hand)
        });
        if self.try_push_toward(turn, waypoint.unwrap_or(straight)) {
            let at = self.figure(turn.id).at;
            match detour.and_then(|flow| flow.distance(&self.field, at)) {
                Some(way_mm) => self.note_progress(turn.id, Gauge::RoundObstacles, way_mm),
                None => self.note_progress(turn.id, Gauge::Straight, (aim - at).length()),
            }
        }
    }

    /// The tile to batter, with the place from which infantry can get at it. A tile that would open a way in comes
    /// first, then a gate, then one that is damaged already, then the one on the shortest way to the enemy.
    fn weak_point(&self, on_foot: &Turn, from_enemy: &Flow) -> Option<(usize, Point)> {
        let field = &self.field;
        let from_here = Flow::new(field, on_foot.gait, &self.game.constants, [on_foot.start].into_iter());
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
                    !self.damaged_tiles.contains(&tile),
                    way_mm + onward_mm,
                )
            });
        best.map(|(tile, (_, foot))| (tile, foot))
    }
}
