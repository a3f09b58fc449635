//! The seam between a rule set and a campaign: what it carries from one battle to the next.

use std::any::Any;

use crate::dice::Dice;
use crate::outcome::Outcome;
use crate::rule_set::{Game, Rules};
use crate::text::reader::Table;

/// A column that a campaign adds for each side, and what its figure is divided by.
pub(crate) type Measure = (&'static str, u64);

/// How a rule set takes survivors into a battle, and returns them.
pub(crate) trait CampaignRules: Rules {
    /// The keys of a `[[battles]]` entry that are about what follows it, and no part of its scenario.
    const BATTLE_KEYS: &[&str] = &[];
    const MEASURES: &[Measure];
    /// What the `[campaign]` table says.
    type Terms: Send + Sync;
    /// Both sides, between battles. A group that they do not know yet joins as the scenario gives it.
    type Forces;

    /// `entries` has those keys for each of `battles`. A side's groups keep their numbers from battle to battle.
    fn read_terms(battles: &[Self], table: &mut Table<'_>, entries: &mut [Table<'_>]) -> Self::Terms;

    fn raise(terms: &Self::Terms) -> Self::Forces;

    /// Plays this scenario as battle `index`, and all that follows it. Returns each side's [`Self::MEASURES`] too.
    fn fight(
        &self,
        index: usize,
        terms: &Self::Terms,
        forces: &mut Self::Forces,
        dice: Dice,
    ) -> (Outcome, [Vec<u64>; 2]);
}

/// [`CampaignRules`] behind one dynamic call for each campaign.
pub(crate) trait Series: Send + Sync {
    fn play(&self, seed: u64, run: u64) -> Vec<(Outcome, [Vec<u64>; 2])>;
}

struct Linked<R: CampaignRules> {
    battles: Vec<R>,
    terms: R::Terms,
}

impl<R: CampaignRules> Series for Linked<R> {
    fn play(&self, seed: u64, run: u64) -> Vec<(Outcome, [Vec<u64>; 2])> {
        let mut forces = R::raise(&self.terms);
        let fight = |(index, battle): (usize, &R)| {
            battle.fight(index, &self.terms, &mut forces, Dice::of_campaign(seed, run, index))
        };
        self.battles.iter().enumerate().map(fight).collect()
    }
}

/// Joins compiled battles, all of one rule set, into a series.
pub(crate) type Link = fn(Vec<Box<dyn Game>>, &mut Table<'_>, &mut [Table<'_>]) -> Box<dyn Series>;

pub(crate) fn link<R: CampaignRules>(
    games: Vec<Box<dyn Game>>,
    table: &mut Table<'_>,
    entries: &mut [Table<'_>],
) -> Box<dyn Series> {
    let typed = |game: Box<dyn Game>| *(game as Box<dyn Any>).downcast::<R>().expect("a campaign has one rule set");
    let battles: Vec<_> = games.into_iter().map(typed).collect();
    Box::new(Linked { terms: R::read_terms(&battles, table, entries), battles })
}
