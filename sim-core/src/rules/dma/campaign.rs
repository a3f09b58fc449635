//! House: the survivors march on to the next battle, with their wounds healed and the side's supply.

use super::{Dma, battle};
use crate::document::reader::Table;
use crate::engine::campaign::{CampaignRules, Measure};
use crate::engine::dice::Dice;
use crate::engine::event::Observer;
use crate::engine::outcome::Outcome;

/// One side after a battle of a campaign.
struct SideResult<'a> {
    /// The units that joined it for this battle.
    joined: u32,
    /// The units left in each group.
    groups: &'a [u32],
}

/// A column's name, what its value is divided by, and how that value is got.
type ColumnEntry = (&'static str, u64, fn(&SideResult<'_>) -> u64);

const COLUMNS: &[ColumnEntry] =
    &[("joined", 1, |side| side.joined.into()), ("strength", 1, |side| side.groups.iter().sum::<u32>().into())];

impl CampaignRules for Dma {
    type Terms = ();
    /// For each side, the units of each group.
    type Forces = [Vec<u32>; 2];

    fn measures() -> Vec<Measure> {
        COLUMNS.iter().map(|&(name, denominator, _)| (name, denominator)).collect()
    }

    fn read_terms(_: &[Self], _: &mut Table<'_>, _: &mut [Table<'_>]) {}

    fn raise((): &()) -> Self::Forces {
        Default::default()
    }

    fn fight(
        &self,
        _: usize,
        (): &(),
        forces: &mut Self::Forces,
        mut dice: Dice,
        observer: impl Observer,
    ) -> (Outcome, [Vec<u64>; 2]) {
        let joined = [0, 1].map(|side| {
            let known = forces[side].len();
            forces[side].extend(self.sides[side].groups[known..].iter().map(|group| group.size.roll(&mut dice)));
            forces[side][known..].iter().sum::<u32>()
        });
        let outcome = battle::play_with(self, dice, forces, observer);
        let values = [0, 1].map(|side| {
            let result = SideResult { joined: joined[side], groups: &forces[side] };
            COLUMNS.iter().map(|(_, _, value)| value(&result)).collect()
        });
        (outcome, values)
    }
}
