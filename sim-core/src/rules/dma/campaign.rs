//! House: the survivors march on to the next battle, with their wounds healed and the side's supply.

use super::{Dma, battle};
use crate::document::reader::Table;
use crate::engine::campaign::{CampaignRules, Measure};
use crate::engine::dice::Dice;
use crate::engine::event::Observer;
use crate::engine::outcome::Outcome;

impl CampaignRules for Dma {
    type Terms = ();
    /// For each side, the number of units in each of its groups.
    type Forces = [Vec<u32>; 2];

    fn measures() -> Vec<Measure> {
        vec![("joined", 1), ("strength", 1)]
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
        let values = [0, 1].map(|side| vec![joined[side].into(), forces[side].iter().sum::<u32>().into()]);
        (outcome, values)
    }
}
