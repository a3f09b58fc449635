//! The ground that a group takes at the start.

use crate::engine::ground::Position;

/// The rectangle that a group covers at the start, as its own side sees it, in the measure of [`Position`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// The x of its west end.
    pub west: i32,
    /// The distance from the side's own edge to the group's front.
    pub ahead: i32,
    /// From west to east, with the room that a neighbour must leave.
    pub width: i32,
    /// From front to rear, with the room that a neighbour must leave.
    pub depth: i32,
    /// The units in its front rank.
    pub front: u32,
}

/// Where one group's units stand, as a rule set tells it.
pub(crate) struct GroupPlaces {
    /// For each unit, the west end of its front. There are none if the group starts off the field.
    pub corners: Vec<Position>,
    /// The width and depth of one unit, with the room that a neighbour must leave.
    pub unit_size: Position,
}

impl GroupPlaces {
    /// The rectangle round the units, if there are any. `ahead_of` turns a y into a distance from the side's own edge.
    pub fn footprint(&self, ahead_of: impl Fn(i32) -> i32) -> Option<Footprint> {
        let across = || self.corners.iter().map(|corner| corner.x);
        let along = || self.corners.iter().map(|corner| ahead_of(corner.y));
        let west = across().min()?;
        let ahead = along().max()?;
        Some(Footprint {
            west,
            ahead,
            width: across().max()? - west + self.unit_size.x,
            depth: ahead - along().min()? + self.unit_size.y,
            front: along().filter(|&distance| distance == ahead).count() as u32,
        })
    }
}
