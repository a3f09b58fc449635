//! A block of units in ranks, as `at` and `front` describe it.

use crate::document::kinds::Whole;
use crate::document::reader::Table;
use crate::engine::ground::Position;

pub(crate) fn read_front(table: &mut Table<'_>, most_units: u32) -> Option<u32> {
    table.key("front", "The number of units in each of the group's ranks").read(Whole(1..=most_units))
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranks {
    /// The west end of the front rank.
    pub corner: Position,
    /// Units to a rank.
    pub front: i32,
    /// The distance from one unit to the next.
    pub spacing: i32,
    /// 1 or -1: the way along y from one rank to the next behind it.
    pub backward: i32,
}

impl Ranks {
    /// The place of unit `index` out of `count`. A short last rank is centred on those before it.
    pub fn position(self, index: u32, count: u32) -> Position {
        let Self { corner, front, spacing, backward } = self;
        let rank = index as i32 / front;
        let file = index as i32 % front;
        let in_rank = front.min(count as i32 - rank * front);
        let indent = if rank == 0 { 0 } else { (front - in_rank) * spacing / 2 };
        Position { x: corner.x + indent + file * spacing, y: corner.y + rank * backward * spacing }
    }

    pub fn positions(self, count: u32) -> impl Iterator<Item = Position> {
        (0..count).map(move |index| self.position(index, count))
    }
}
