//! The seam between a rule set and everything else.

use std::any::Any;

use crate::Exact;
use crate::briefing::Briefing;
use crate::constant::{Constant, ConstantReader};
use crate::dice::Dice;
use crate::event::{Event, Observer, Unobserved};
use crate::ground::Ground;
use crate::odds::Odds;
use crate::outcome::Outcome;
use crate::problem::{Place, Problem, Problems};
use crate::scenario::army::Muster;
use crate::series::{CampaignRules, Link, Measure, link};
use crate::text::node::Node;
use crate::text::reader::{Report, Table};

/// Every rule set. A new one is a folder and a line here.
pub static RULE_SETS: &[RuleSet] = &[
    RuleSet::of::<crate::dma::Dma>(),
    RuleSet::of::<crate::skirmish::Skirmish>(),
    RuleSet::of::<crate::napoleonic::Napoleonic>(),
];

/// A rule set. A value of the type is one scenario, compiled and immutable.
pub(crate) trait Rules: Send + Sync + Sized + 'static {
    const NAME: &str;
    const TITLE: &str;
    /// What `max_steps` is when a scenario leaves it out.
    const DEFAULT_MAX_STEPS: u32;
    /// The keys of a unit type, besides `cost`: the headings that a spreadsheet may have.
    const UNIT_KEYS: &[&str];
    /// Those of them that are numbers of which one more point means something.
    const STATS: &[&str];
    /// Every word for why a battle ended.
    const ENDS: &[&str];
    /// A JSON Schema of its own keys, without its constants.
    const SCHEMA: &str;
    type Constants;

    /// `root` is the scenario, whose keys may call for further constants.
    fn read_constants(reader: &mut ConstantReader<'_>, root: &mut Table<'_>) -> Self::Constants;

    /// Reads the rule set's keys from `root`, drops it, and checks the whole.
    fn compile(root: Table<'_>, constants: Self::Constants, max_steps: u32) -> Result<(Self, Muster), Problems>;

    /// The one battle loop, for batches and replays alike.
    fn play(&self, dice: Dice, observer: impl Observer) -> Outcome;

    fn ground(&self) -> Ground;

    fn briefing(&self) -> Briefing;

    /// The exact chances between two unit types, with a shot from `range` if one is given.
    fn odds(&self, unit_types: [usize; 2], range: Option<Exact>) -> Result<Odds, Problem>;
}

/// [`Rules`] behind one dynamic call for each battle.
pub(crate) trait Game: Any + Send + Sync {
    fn play(&self, dice: Dice) -> Outcome;
    fn watch(&self, dice: Dice, observer: &mut dyn FnMut(Event)) -> Outcome;
    fn ground(&self) -> Ground;
    fn briefing(&self) -> Briefing;
    fn odds(&self, unit_types: [usize; 2], range: Option<Exact>) -> Result<Odds, Problem>;
}

impl<R: Rules> Game for R {
    fn play(&self, dice: Dice) -> Outcome {
        Rules::play(self, dice, Unobserved)
    }

    fn watch(&self, dice: Dice, observer: &mut dyn FnMut(Event)) -> Outcome {
        Rules::play(self, dice, observer)
    }

    fn ground(&self) -> Ground {
        Rules::ground(self)
    }

    fn briefing(&self) -> Briefing {
        Rules::briefing(self)
    }

    fn odds(&self, unit_types: [usize; 2], range: Option<Exact>) -> Result<Odds, Problem> {
        Rules::odds(self, unit_types, range)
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
    /// What game it is.
    pub title: &'static str,
    /// A unit type's stats that are counted in points.
    pub stats: &'static [&'static str],
    /// Every word for why a battle ended.
    pub ends: &'static [&'static str],
    /// A JSON Schema of its own keys, without its constants.
    pub schema: &'static str,
    pub(crate) unit_keys: &'static [&'static str],
    read_constants: fn(&mut Table<'_>) -> Vec<Constant>,
    pub(crate) compile: fn(Table<'_>) -> Result<Compiled, Problems>,
    pub(crate) campaign_battle_keys: &'static [&'static str],
    pub(crate) campaign_measures: &'static [Measure],
    pub(crate) link: Link,
}

const MOST_STEPS: u32 = 1_000_000;

impl RuleSet {
    /// Its constants, at their defaults.
    pub fn constants(&self) -> Vec<Constant> {
        (self.read_constants)(&mut Table::root(&Node::empty_table(&Place::named(self.name)), &Report::default()))
    }

    const fn of<R: CampaignRules>() -> Self {
        Self {
            name: R::NAME,
            title: R::TITLE,
            stats: R::STATS,
            ends: R::ENDS,
            schema: R::SCHEMA,
            unit_keys: R::UNIT_KEYS,
            read_constants: |root| read_constants::<R>(root).1,
            compile: compile::<R>,
            campaign_battle_keys: R::BATTLE_KEYS,
            campaign_measures: R::MEASURES,
            link: link::<R>,
        }
    }
}

fn read_constants<R: Rules>(root: &mut Table<'_>) -> (R::Constants, Vec<Constant>) {
    let mut reader = ConstantReader::new(root.table("constants"));
    (R::read_constants(&mut reader, root), reader.finish())
}

fn compile<R: Rules>(mut root: Table<'_>) -> Result<Compiled, Problems> {
    let max_steps = root.whole("max_steps", 1..=MOST_STEPS).unwrap_or(R::DEFAULT_MAX_STEPS);
    let (values, constants) = read_constants::<R>(&mut root);
    let (game, muster) = R::compile(root, values, max_steps)?;
    Ok(Compiled { game: Box::new(game), muster, constants, max_steps })
}
