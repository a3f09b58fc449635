//! The columns that a campaign adds for each side. A new column is one entry in [`COLUMNS`].

use super::state::{Fitness, Soldier, State};
use super::terms::Holding;
use crate::engine::event::SideIndex;
use crate::rules::miniature::Melee;
use crate::rules::skirmish::constants::campaign::COIN;

/// One side after a battle and the changes of date that follow it.
pub(super) struct SideResult<'a> {
    pub index: SideIndex,
    pub state: &'a State,
    /// The holdings of both sides.
    pub all_holdings: &'a [Holding],
    pub melee: &'a Melee,
}

/// A column's name, what its value is divided by, and how that value is got.
type ColumnEntry = (&'static str, u64, fn(&SideResult<'_>) -> u64);

pub(super) const COLUMNS: &[ColumnEntry] = &[
    ("joined", 1, |side| side.state.joined.into()),
    ("died", 1, |side| side.state.died.into()),
    ("strength", 1, |side| side.free_warriors(|soldier| soldier.fitness == Fitness::Fit)),
    ("civilians", 1, |side| side.state.civilians().into()),
    ("recovering", 1, |side| side.free_warriors(|soldier| soldier.fitness != Fitness::Fit)),
    ("captives", 1, |side| side.state.men(|soldier| soldier.fitness == Fitness::Captive).into()),
    ("abroad", 1, |side| side.state.abroad().into()),
    ("stripes", 1, |side| side.free_soldiers().map(|soldier| u64::from(soldier.stripes)).sum()),
    ("snipers", 1, |side| side.free_warriors(|soldier| soldier.is_sniper)),
    ("professionals", 1, |side| side.free_warriors(|soldier| soldier.stripes >= side.melee.professional_stripes)),
    ("knights", 1, |side| side.free_warriors(|soldier| soldier.is_knight)),
    ("holdings", 1, |side| side.all_holdings.iter().filter(|holding| holding.holder == side.index).count() as u64),
    ("houses", 1, |side| side.state.houses.iter().sum::<u32>().into()),
    ("ships", 1, |side| side.state.ships.into()),
    ("coins", COIN, |side| side.state.coins),
    ("foreign_coins", COIN, |side| side.state.foreign_coins),
    ("coins_spent", COIN, |side| side.state.spent),
];

impl SideResult<'_> {
    fn free_soldiers(&self) -> impl Iterator<Item = &Soldier> {
        self.state.soldiers.iter().filter(|soldier| soldier.fitness != Fitness::Captive)
    }

    /// How many men are warriors, are not captives, and are picked by `is_counted`.
    fn free_warriors(&self, is_counted: impl Fn(&Soldier) -> bool) -> u64 {
        let warriors = self.free_soldiers().filter(|soldier| !soldier.is_civilian && is_counted(soldier));
        warriors.map(|soldier| u64::from(soldier.crew)).sum()
    }
}
