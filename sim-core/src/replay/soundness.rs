//! Checking that a replay can be told without a panic. A checksum catches damage, but not a file that was written
//! wrongly.

use super::Header;
use crate::engine::event::{Event, UnitId};
use crate::engine::ground::{Ground, Position};
use crate::scenario::size::MOST_UNITS_A_SIDE;

/// The largest coordinate or height allowed. No field reaches it, and sums of such numbers cannot overflow.
const FARTHEST: i32 = 1 << 24;
const MOST_UNIT_TYPES: usize = 1000;
/// Enough for both sides, and as many again for units that are sent out during a battle.
const MOST_UNITS: u32 = 4 * MOST_UNITS_A_SIDE;

/// Checks each event of a file against the header and the events before it.
pub(super) struct EventChecker<'a> {
    header: &'a Header,
    /// Each unit's side.
    sides: Vec<u8>,
    step: u32,
}

impl<'a> EventChecker<'a> {
    /// `None` if the header itself is unsound.
    pub fn new(header: &'a Header) -> Option<Self> {
        let Ground { width, length, tile_size, measure, ref tiles } = header.stage.ground;
        let spans = [width, length].map(|tiles| (tiles as i64).checked_mul(tile_size.into()).unwrap_or(0));
        let is_sound = width.checked_mul(length) == Some(tiles.len())
            && spans
                .into_iter()
                .chain([tile_size, measure].map(i64::from))
                .all(|span| (1..=FARTHEST.into()).contains(&span))
            && tiles.iter().all(|tile| is_near(tile.height))
            && header.stage.unit_types.len() <= MOST_UNIT_TYPES
            && header.ending.winner.is_none_or(|side| side < 2);
        is_sound.then_some(Self { header, sides: Vec::new(), step: 0 })
    }

    pub fn allows(&mut self, event: &Event) -> bool {
        let stage = &self.header.stage;
        let known = |unit: UnitId| unit.index() < self.sides.len();
        let near = |at: Position| is_near(at.x) && is_near(at.y);
        match *event {
            Event::Mustered { unit, side, unit_type } => {
                self.sides.push(side as u8);
                unit.index() + 1 == self.sides.len()
                    && unit.0 < MOST_UNITS
                    && side < 2
                    && unit_type < stage.unit_types.len()
            }
            Event::Step { number } => {
                self.step += 1;
                number == self.step && number <= self.header.ending.steps
            }
            Event::Enrolled { unit, group, .. } => {
                known(unit) && group < stage.group_names[usize::from(self.sides[unit.index()])].len()
            }
            Event::Entered { unit, at }
            | Event::Moved { unit, to: at }
            | Event::Crawled { unit, to: at }
            | Event::Turned { unit, facing: at }
            | Event::Battered { unit, at, .. } => known(unit) && near(at),
            Event::Attacked { unit, target: other, .. } | Event::Transferred { unit, to: other, .. } => {
                known(unit) && known(other)
            }
            Event::Formed { unit, frontage, depth, .. } => known(unit) && is_near(frontage) && is_near(depth),
            Event::Reshaped { at, tile } => near(at) && is_near(tile.height),
            Event::Broke { side } => side < 2,
            Event::Instructed { side, group, .. } => {
                stage.group_names.get(side).is_some_and(|names| group < names.len())
            }
            Event::Dropped { unit, .. }
            | Event::Staked { unit, .. }
            | Event::Health { unit, .. }
            | Event::Healed { unit, .. }
            | Event::Thinned { unit, .. }
            | Event::Became { unit, .. }
            | Event::Recovered { unit, .. }
            | Event::Left { unit, .. }
            | Event::Lost { unit, .. }
            | Event::Ordered { unit, .. } => known(unit),
        }
    }

    pub fn has_seen_every_step(&self) -> bool {
        self.step == self.header.ending.steps
    }
}

fn is_near(number: i32) -> bool {
    (-FARTHEST..=FARTHEST).contains(&number)
}
