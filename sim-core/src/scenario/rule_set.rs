//! A rule set with its type erased, so that a scenario can hold any of them.

use std::any::Any;

use super::factions::Offer;
use super::revision::{Revision, Setter};
use crate::describe::Describe;
use crate::document::constant::{Constant, ConstantReader};
use crate::document::kinds::Whole;
use crate::document::node::Node;
use crate::document::problem::{Place, Problem, Problems};
use crate::document::reader::{Report, Table};
use crate::engine::campaign::{CampaignRules, Measure};
use crate::engine::dice::Dice;
use crate::engine::event::{Audience, Event};
use crate::engine::ground::Ground;
use crate::engine::odds::{Odds, Situation};
use crate::engine::outcome::Outcome;
use crate::engine::rules::{Muster, Rules};

/// A compiled scenario whose armies can be bought, and whose numbers can be set.
pub(crate) trait Sells {
    fn offers(&self) -> Vec<Offer>;

    /// Reports what is allowed in the sides, and is probably a mistake.
    fn warn(&self, report: &Report);

    fn takes(&self, setter: &Setter) -> bool {
        setter.is_shared()
    }

    /// Builds what a revision touches, and shares the rest. Armies are put only into an arena's scenario.
    fn revised(&self, revision: Revision<'_>, report: &Report) -> Result<Box<dyn Game>, Problems>;
}

/// [`Rules`] behind one dynamic call for each battle.
pub(crate) trait Game: Describe + Sells + Any + Send + Sync {
    fn play(&self, dice: Dice) -> Outcome;
    fn watch(&self, dice: Dice, observer: &mut dyn FnMut(Event)) -> Outcome;
    fn ground(&self) -> Ground;
    fn odds(&self, unit_types: [usize; 2], situation: &Situation) -> Result<Odds, Problem>;
    fn muster(&self) -> Result<Muster, Problems>;
}

impl<R: Rules + Describe + Sells> Game for R {
    fn play(&self, dice: Dice) -> Outcome {
        Rules::play(self, dice, Audience::None)
    }

    fn watch(&self, dice: Dice, observer: &mut dyn FnMut(Event)) -> Outcome {
        Rules::play(self, dice, Some(observer))
    }

    fn ground(&self) -> Ground {
        Rules::ground(self)
    }

    fn odds(&self, unit_types: [usize; 2], situation: &Situation) -> Result<Odds, Problem> {
        Rules::odds(self, unit_types, situation).map(Odds::short_of_certainty)
    }

    fn muster(&self) -> Result<Muster, Problems> {
        Rules::muster(self)
    }
}

/// What a rule set makes of a scenario.
pub(crate) struct Compiled {
    pub game: Box<dyn Game>,
    pub muster: Muster,
    pub constants: Vec<Constant>,
    pub max_steps: u32,
}

/// A rule set that a scenario can name.
#[derive(Clone, Copy, Debug)]
pub struct RuleSet {
    /// The value of a scenario's `rules` key.
    pub name: &'static str,
    /// The game that the rule set plays, in words.
    pub title: &'static str,
    /// Counts from 1, and rises whenever some scenario, seed and run number come to give another battle.
    pub revision: u32,
    /// Every word for why a battle ended.
    pub ends: &'static [&'static str],
    pub(crate) sample: &'static str,
    read_constants: fn(&mut Table<'_>) -> Vec<Constant>,
    pub(crate) compile: fn(Table<'_>) -> Result<Compiled, Problems>,
    pub(crate) campaign_measures: fn() -> Vec<Measure>,
    pub(crate) carried_keys: &'static [&'static str],
    pub(crate) link: Link,
}

const MOST_STEPS: u32 = 1_000_000;

impl RuleSet {
    /// The rule set's constants, at their defaults.
    pub fn constants(&self) -> Vec<Constant> {
        let empty = Node::empty_table(&Place::named(self.name));
        (self.read_constants)(&mut Table::root(&empty, &Report::default()))
    }

    pub(crate) const fn of<R: CampaignRules + Describe + Sells>() -> Self {
        Self {
            name: R::NAME,
            title: R::TITLE,
            revision: R::REVISION,
            ends: R::ENDS,
            sample: R::SAMPLE,
            read_constants: |root| read_constants::<R>(root).1,
            compile: compile::<R>,
            campaign_measures: R::measures,
            carried_keys: R::CARRIED_KEYS,
            link: link::<R>,
        }
    }
}

pub(crate) fn read_constants<R: Rules>(root: &mut Table<'_>) -> (R::Constants, Vec<Constant>) {
    let mut reader = ConstantReader::new(root.table("constants"));
    (R::read_constants(&mut reader, root), reader.finish())
}

fn compile<R: Rules + Describe + Sells>(mut root: Table<'_>) -> Result<Compiled, Problems> {
    let max_steps = root
        .key("max_steps", "The most steps that a battle lasts before time is up")
        .read_or(Whole(1..=MOST_STEPS), R::DEFAULT_MAX_STEPS);
    let (values, constants) = read_constants::<R>(&mut root);
    let game = R::compile(root, values, max_steps)?;
    Ok(Compiled { muster: Rules::muster(&game)?, game: Box::new(game), constants, max_steps })
}

/// [`CampaignRules`] behind one dynamic call for each campaign.
pub(crate) trait CampaignGame: Send + Sync {
    fn play(&self, seed: u64, run: u64) -> Vec<(Outcome, [Vec<u64>; 2])>;
    /// Plays as far as battle `index`, and shows `observer` that battle alone.
    fn watch(&self, seed: u64, run: u64, index: usize, observer: &mut dyn FnMut(Event)) -> Outcome;
}

struct Linked<R: CampaignRules> {
    battles: Vec<R>,
    terms: R::Terms,
}

impl<R: CampaignRules> CampaignGame for Linked<R> {
    fn play(&self, seed: u64, run: u64) -> Vec<(Outcome, [Vec<u64>; 2])> {
        let mut forces = R::raise(&self.terms);
        let fight = |(index, battle): (usize, &R)| {
            battle.fight(index, &self.terms, &mut forces, Dice::of_campaign(seed, run, index), Audience::None)
        };
        self.battles.iter().enumerate().map(fight).collect()
    }

    fn watch(&self, seed: u64, run: u64, index: usize, observer: &mut dyn FnMut(Event)) -> Outcome {
        let mut forces = R::raise(&self.terms);
        for (earlier, battle) in self.battles[..index].iter().enumerate() {
            battle.fight(earlier, &self.terms, &mut forces, Dice::of_campaign(seed, run, earlier), Audience::None);
        }
        self.battles[index]
            .fight(index, &self.terms, &mut forces, Dice::of_campaign(seed, run, index), Some(observer))
            .0
    }
}

/// Joins compiled battles, all of one rule set, into a series.
pub(crate) type Link = fn(Vec<Box<dyn Game>>, &mut Table<'_>, &mut [Table<'_>]) -> Box<dyn CampaignGame>;

fn link<R: CampaignRules>(
    games: Vec<Box<dyn Game>>,
    table: &mut Table<'_>,
    entries: &mut [Table<'_>],
) -> Box<dyn CampaignGame> {
    let typed = |game: Box<dyn Game>| *(game as Box<dyn Any>).downcast::<R>().expect("a campaign has one rule set");
    let battles: Vec<_> = games.into_iter().map(typed).collect();
    Box::new(Linked { terms: R::read_terms(&battles, table, entries), battles })
}
