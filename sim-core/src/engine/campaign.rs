//! What a campaign needs of a rule set: what it carries from one battle to the next.

use super::dice::Dice;
use super::event::Observer;
use super::outcome::Outcome;
use super::rules::Rules;
use crate::document::reader::Table;

/// A column that a campaign adds for each side, and what its figure is divided by.
pub(crate) type Measure = (&'static str, u64);

/// How a rule set takes survivors into a battle, and returns them.
pub(crate) trait CampaignRules: Rules {
    /// What the `[campaign]` table says.
    type Terms: Send + Sync;
    /// Both sides, between battles. A group that is new to them joins as the scenario gives it.
    type Forces;

    /// The keys of a group, besides its size and its unit type, whose values pass from one battle to the next.
    const CARRIED_KEYS: &'static [&'static str] = &[];

    /// The columns that a campaign of this rule set adds for each side.
    fn measures() -> Vec<Measure>;

    /// Reads the `[campaign]` table, and in `entries` the keys that say what follows each of `battles`.
    /// A side's groups keep their numbers from battle to battle.
    fn read_terms(battles: &[Self], table: &mut Table<'_>, entries: &mut [Table<'_>]) -> Self::Terms;

    fn raise(terms: &Self::Terms) -> Self::Forces;

    /// Plays this scenario as battle `index`, and all that follows it. Returns each side's [`Self::measures`] too.
    fn fight(
        &self,
        index: usize,
        terms: &Self::Terms,
        forces: &mut Self::Forces,
        dice: Dice,
        observer: impl Observer,
    ) -> (Outcome, [Vec<u64>; 2]);
}
