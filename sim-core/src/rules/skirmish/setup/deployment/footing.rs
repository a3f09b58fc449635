//! The ground from which a side's figures can reach the fight. All of it is house rules.

use super::claims::{edge_margin_mm, is_own_half};
use crate::engine::event::SideIndex;
use crate::engine::ground::Surface;
use crate::engine::point::Point;
use crate::rules::skirmish::Skirmish;
use crate::rules::skirmish::field::flow::Flow;
use crate::rules::skirmish::field::{Field, Gait};

/// For infantry and for cavalry, whether each tile is fit to deploy on; `None` where any will do.
#[derive(Default)]
pub(crate) struct Footing([Option<Vec<bool>>; 2]);

impl Footing {
    /// A tile is fit if it is no crag, and a way leads from it to where the enemy starts. If the side's half has no
    /// such tile, any will do.
    pub fn of(game: &Skirmish, side: SideIndex) -> Self {
        let field = &game.field;
        Self([false, true].map(|is_cavalry| {
            let groups = game.sides[side].groups.iter().enumerate();
            let mut unplaced = groups.filter(|(_, group)| group.keys.at.is_none() && group.keys.arrival.is_none());
            if field.is_bare
                || !unplaced.any(|(index, _)| game.stats_of(side, index).standing_gait().is_cavalry == is_cavalry)
            {
                return None;
            }
            let gait = Gait { pace_mm: game.constants.steep_hill_mm, is_cavalry };
            let flow = Flow::new(field, gait, &game.constants, enemy_starts(game, 1 - side, gait).into_iter());
            let is_fit = |tile: usize| {
                let at = field.centre_of(tile);
                field.tiles[tile] != Surface::SteepHill
                    && is_own_half(game, side, at)
                    && flow.distance(field, at).is_some()
            };
            Some((0..field.tiles.len()).map(is_fit).collect::<Vec<_>>()).filter(|tiles| tiles.contains(&true))
        }))
    }

    pub fn is_fit(&self, field: &Field, at: Point, gait: Gait) -> bool {
        self.0[usize::from(gait.is_cavalry)]
            .as_ref()
            .is_none_or(|tiles| field.tiles_at(at).iter().any(|&tile| tiles[tile]))
    }
}

/// The places of a side's groups, and the row on which it draws up any that have none.
fn enemy_starts(game: &Skirmish, enemy: SideIndex, gait: Gait) -> Vec<Point> {
    let field = &game.field;
    let groups = &game.sides[enemy].groups;
    let mut places: Vec<_> = groups.iter().filter_map(|group| Some(field.clamp(group.keys.at.as_ref()?.0))).collect();
    if places.len() < groups.len() {
        let from_middle = field.size.y / 2 - edge_margin_mm(field.size, &game.constants);
        places.extend(field.row(field.size.y / 2 - from_middle * game.sides[enemy].edge.forward(), gait));
    }
    places
}
