//! Scenarios: read as a [`Draft`], checked once, then played many times.

pub(crate) mod army;
mod draft;
mod expect;
pub(crate) mod ranks;

pub use draft::Draft;
pub use expect::{Expectation, Subject};

use crate::briefing::Briefing;
use crate::constant::Constant;
use crate::dice::{Dice, Purpose};
use crate::event::Event;
use crate::ground::Ground;
use crate::odds::Odds;
use crate::outcome::{Column, Outcome};
use crate::problem::Problem;
use crate::rule_set::{Compiled, RuleSet};
use crate::text::node::Node;
use crate::text::path::Path;
use crate::{Exact, suggestion};

/// A checked, immutable scenario. A battle is a pure function of it, a seed and a run number.
pub struct Scenario {
    name: String,
    description: Option<String>,
    rules: &'static RuleSet,
    compiled: Compiled,
    expectations: Vec<Expectation>,
    warnings: Vec<Problem>,
    document: Node,
}

impl Scenario {
    /// Plays battle `run` of `seed`.
    pub fn play(&self, seed: u64, run: u64) -> Outcome {
        self.compiled.game.play(Dice::new(seed, Purpose::Battle, run))
    }

    /// Plays the same battle as [`Self::play`], and shows `observer` every event.
    pub fn watch(&self, seed: u64, run: u64, mut observer: impl FnMut(Event)) -> Outcome {
        self.compiled.game.watch(Dice::new(seed, Purpose::Battle, run), &mut observer)
    }

    /// Its `name`, or else its file's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its `description`.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// The rule set that plays it.
    pub fn rules(&self) -> &'static RuleSet {
        self.rules
    }

    /// No battle lasts longer.
    pub fn max_steps(&self) -> u32 {
        self.compiled.max_steps
    }

    /// The sides, in the order written.
    pub fn side_names(&self) -> &[String; 2] {
        &self.compiled.muster.side_names
    }

    /// What [`Outcome::figures`] holds.
    pub fn columns(&self) -> &[Column] {
        &self.compiled.muster.columns
    }

    /// The rule set's constants, with the values in force here.
    pub fn constants(&self) -> &[Constant] {
        &self.compiled.constants
    }

    /// Its `[expect]` bands.
    pub fn expectations(&self) -> &[Expectation] {
        &self.expectations
    }

    /// What is allowed but cannot be meant.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// The ground before the battle.
    pub fn ground(&self) -> Ground {
        self.compiled.game.ground()
    }

    /// Every value, resolved, and the deployment.
    pub fn briefing(&self) -> Briefing {
        self.compiled.game.briefing()
    }

    /// The exact chances between two unit types. With a `range`, in the
    /// rule set's own measure, the single attack is a shot and not a blow.
    pub fn odds(&self, attacker: &str, defender: &str, range: Option<Exact>) -> Result<Odds, Problem> {
        let units = self.briefing().units;
        let find = |name: &str| {
            let advice = || suggestion(name, units.keys().map(String::as_str));
            units
                .get_index_of(name)
                .ok_or_else(|| Problem::new(name, "the scenario has no such unit type").fix(advice()))
        };
        self.compiled.game.odds([find(attacker)?, find(defender)?], range)
    }

    /// TOML that stands alone and plays the same battles: the roster is inlined,
    /// the overrides are made, and every constant is spelt out.
    pub fn resolved_toml(&self) -> String {
        self.document.to_toml()
    }

    /// A likely reason why changing the value at `path` changed no battle.
    pub fn why_no_effect(&self, path: &Path) -> String {
        let muster = &self.compiled.muster;
        match path.keys()[..] {
            ["units", unit, ..] if !muster.fielded_types.contains(unit) => {
                format!("no group has `{unit}` for its unit")
            }
            ["units", unit, "cost"] if !muster.bought_types.contains(unit) => {
                format!("a cost matters only to a group with a `budget`, and every group of `{unit}` has a `count`")
            }
            ["constants", ..] => {
                "the rule that uses it may never come into play on this ground, with these units".to_owned()
            }
            ["max_steps"] => "every battle may end sooner".to_owned(),
            ["name" | "description" | "expect", ..] => "it is not part of the battle".to_owned(),
            _ => "the rule that uses it may never come into play, or the values may be too close for so few runs"
                .to_owned(),
        }
    }
}
