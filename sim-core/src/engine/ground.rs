//! The battlefield as anyone may draw it, whatever the rule set.

use serde::Serialize;

/// A place on the field, in the rule set's own measure. `y = 0` is the south edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Position {
    /// From west to east.
    pub x: i32,
    /// From south to north.
    pub y: i32,
}

/// What a tile is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    /// Ground that units can stand on.
    Open,
    /// Not part of the battle, like the sides of a pass.
    Outside,
    /// A bridge.
    Bridge,
    /// Either end of a ramp.
    Ramp,
    /// Trees.
    Forest,
    /// A hill that anybody can climb.
    GentleHill,
    /// A steep hill or a mountain.
    SteepHill,
    /// A few houses.
    Village,
    /// Many houses.
    Town,
    /// A river or the sea.
    Water,
    /// Ground too soft to cross.
    Swamp,
    /// Water shallow enough to wade.
    Ford,
    /// What is left of a wall or a gate.
    Rubble,
    /// A wall of a fortress.
    Wall,
    /// A closed gate.
    Gate,
    /// Ground on which a unit may be stuck.
    Mud,
    /// Stakes, set against horses.
    Stakes,
    /// Rough going.
    Rough,
}

impl Surface {
    /// The surface in a word or two.
    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Outside => "outside the field",
            Self::Bridge => "bridge",
            Self::Ramp => "ramp",
            Self::Forest => "forest",
            Self::GentleHill => "gentle hill",
            Self::SteepHill => "steep hill",
            Self::Village => "village",
            Self::Town => "town",
            Self::Water => "water",
            Self::Swamp => "swamp",
            Self::Ford => "ford",
            Self::Rubble => "rubble",
            Self::Wall => "wall",
            Self::Gate => "gate",
            Self::Mud => "mud",
            Self::Stakes => "stakes",
            Self::Rough => "rough going",
        }
    }
}

/// One square of the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Tile {
    /// The height of the ground, which is negative in a ditch or a swamp.
    pub height: i32,
    /// What the tile is made of.
    pub surface: Surface,
}

/// The ground as a grid of tiles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ground {
    /// Tiles from west to east.
    pub width: usize,
    /// Tiles from south to north.
    pub length: usize,
    /// How far a [`Position`] runs across one tile.
    pub tile_size: i32,
    /// How far a [`Position`] runs in one of the scenario's own measures, such as a cell or a step.
    pub measure: i32,
    /// The tiles, row by row from the south-west corner.
    pub tiles: Vec<Tile>,
}

impl Ground {
    /// The index of the tile that holds `position`.
    pub fn index_of(&self, position: Position) -> usize {
        let along = |coordinate: i32, tiles: usize| ((coordinate / self.tile_size).max(0) as usize).min(tiles - 1);
        along(position.y, self.length) * self.width + along(position.x, self.width)
    }
}
