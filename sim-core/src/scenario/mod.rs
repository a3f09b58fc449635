//! Scenarios: read as a [`Draft`], checked once, then played many times.

pub(crate) mod algorithm;
mod arena;
pub(crate) mod arrival;
mod balance;
mod campaign;
mod campaign_entries;
mod check;
mod condition;
mod course;
mod draft;
mod enlist;
mod expect;
pub(crate) mod factions;
mod group_id;
mod hidden;
mod history;
mod legality;
pub(crate) mod map;
pub mod migrate;
mod naming;
pub(crate) mod own_rules;
pub(crate) mod plan;
mod purchase;
pub(crate) mod ranks;
mod redrawn;
pub(crate) mod revision;
mod roster;
mod roster_scale;
pub(crate) mod rule_set;
mod side_orders;
pub(crate) mod sides;
pub(crate) mod size;
pub(crate) mod survey;
mod uncertain;
pub(crate) mod unit_types;
mod unmeant;
mod variant;
mod written;

use std::sync::Arc;

pub use arena::{Arena, Lineup};
pub use balance::{Balance, FactionBand};
pub use campaign::{Campaign, Stop};
pub use draft::Draft;
pub use enlist::is_rule_of_side;
pub use expect::{Expectation, Subject};
pub use factions::{Amount, Duty, Faction, Limit, Offer};
pub use history::{History, Record};
pub use naming::Naming;
pub use purchase::Purchase;
pub use roster::RosterFile;
pub use side_orders::{Frame, GroupOrders, SideOrders};
pub use survey::TopKeys;
pub use uncertain::Uncertain;
pub use variant::{Setters, Variant};
pub use written::WrittenValue;

use self::redrawn::Redrawn;
use self::rule_set::{Compiled, Game, RuleSet};
use crate::describe::briefing::Briefing;
use crate::describe::stage::{Stage, TypeCard};
use crate::document::constant::Constant;
use crate::document::exact::Exact;
use crate::document::fact::Facts;
use crate::document::key::Declared;
use crate::document::node::Node;
use crate::document::path::Path;
use crate::document::problem::Problem;
use crate::document::spelling::suggestion;
use crate::engine::dice::{Dice, Purpose};
use crate::engine::event::Event;
use crate::engine::ground::Ground;
use crate::engine::odds::{Odds, Situation};
use crate::engine::outcome::{Column, Outcome};
use crate::engine::rules::Scale;
use crate::sheets::roster::RosterLayout;

/// A checked, immutable scenario. A battle is a pure function of the scenario, a seed and a run number.
pub struct Scenario {
    name: String,
    description: Option<String>,
    rules: &'static RuleSet,
    compiled: Compiled,
    expectations: Vec<Expectation>,
    balance: Option<Balance>,
    target: Balance,
    factions: Vec<Faction>,
    history: Option<History>,
    warnings: Vec<Problem>,
    whole_paths: Vec<Path>,
    document: Node,
    roster_layout: Option<Arc<RosterLayout>>,
    redrawn: Option<Redrawn>,
}

impl Scenario {
    /// Plays battle `run` of `seed`.
    pub fn play(&self, seed: u64, run: u64) -> Outcome {
        self.play_for(Purpose::Battle, seed, run)
    }

    /// Plays battle `run` of `seed`, with the dice that are kept for `purpose`.
    pub fn play_for(&self, purpose: Purpose, seed: u64, run: u64) -> Outcome {
        self.with_drawn_values(purpose, seed, run, |game| game.play(Dice::new(seed, purpose, run)))
    }

    /// Plays the same battle as [`Self::play`], and shows `observer` every event.
    pub fn watch(&self, seed: u64, run: u64, mut observer: impl FnMut(Event)) -> Outcome {
        let dice = Dice::new(seed, Purpose::Battle, run);
        self.with_drawn_values(Purpose::Battle, seed, run, |game| game.watch(dice, &mut observer))
    }

    /// The values that each battle draws for itself. The other methods describe the scenario with its written values.
    pub fn uncertain(&self) -> &[Uncertain] {
        self.redrawn.as_ref().map_or(&[], |redrawn| &redrawn.uncertainty.values)
    }

    fn with_drawn_values(
        &self,
        purpose: Purpose,
        seed: u64,
        run: u64,
        play: impl FnOnce(&dyn Game) -> Outcome,
    ) -> Outcome {
        let Some(redrawn) = &self.redrawn else { return play(&*self.compiled.game) };
        redrawn.with_game(self, (purpose, seed, run), |values, game, columns| {
            uncertain::with_shared_columns(play(game), values, columns, self.columns())
        })
    }

    /// The values that a battle draws, and the scenario compiled with them; `None` if nothing is uncertain.
    pub(crate) fn draw(&self, purpose: Purpose, seed: u64, run: u64) -> Option<(Vec<Exact>, Arc<Self>)> {
        Some(self.redrawn.as_ref()?.read_again(self, purpose, seed, run))
    }

    /// The scenario's `name`, or else its file's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The scenario's `description`.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// The rule set that plays the scenario.
    pub fn rules(&self) -> &'static RuleSet {
        self.rules
    }

    /// The keys of a unit type that are numbers of which one more point means something.
    pub fn stats(&self) -> Vec<&'static str> {
        self.unit_keys(|key| key.is_stat)
    }

    /// The [stats](Self::stats) that multiply something. Each is a number, or a table of numbers by tag.
    pub fn multipliers(&self) -> Vec<&'static str> {
        self.unit_keys(|key| key.is_multiplier)
    }

    /// The keys of a unit type that most types leave out.
    pub fn traits(&self) -> Vec<&'static str> {
        self.unit_keys(|key| key.is_trait)
    }

    fn unit_keys(&self, is_wanted: fn(&Declared) -> bool) -> Vec<&'static str> {
        let keys = own_rules::OwnRules::of(&self.document).unit_keys(survey::RuleSetKeys::of(self.rules).of_unit());
        keys.into_iter().filter(is_wanted).map(|key| key.name).collect()
    }

    /// The most steps that a battle can last.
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

    /// The `[expect]` bands on the battle between the two sides.
    pub fn expectations(&self) -> &[Expectation] {
        &self.expectations
    }

    /// What `[expect]` says of the whole game.
    pub fn balance(&self) -> Option<&Balance> {
        self.balance.as_ref()
    }

    /// What the game should be made: as its [`balance`](Self::balance) says, and otherwise even and with a use for every
    /// unit type.
    pub fn target(&self) -> &Balance {
        &self.target
    }

    /// The factions; none if an army may buy anything.
    pub fn factions(&self) -> &[Faction] {
        &self.factions
    }

    /// The unit types, as a buyer sees them.
    pub fn offers(&self) -> Vec<Offer> {
        self.compiled.game.offers()
    }

    /// What the scenario's units and measures stand for.
    pub fn scale(&self) -> Scale {
        self.compiled.muster.scale
    }

    /// How much each group's fighting quality varies from battle to battle.
    pub fn friction(&self) -> Exact {
        self.compiled.muster.friction
    }

    /// What is recorded of the real battle, if the scenario is of one.
    pub fn history(&self) -> Option<&History> {
        self.history.as_ref()
    }

    /// Things in the scenario that are allowed, but are probably mistakes.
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

    /// The names and the ground, which are all that a teller of a battle needs besides its events.
    pub fn stage(&self) -> Stage {
        let briefing = self.briefing();
        Stage {
            name: self.name().to_owned(),
            rules: self.rules().name.to_owned(),
            side_names: self.side_names().clone(),
            group_names: [0, 1].map(|side| briefing.sides[side].groups.keys().cloned().collect()),
            unit_types: briefing.units.iter().map(|(name, facts)| self.type_card(name, facts)).collect(),
            ground: self.ground(),
        }
    }

    fn type_card(&self, name: &str, facts: &Facts) -> TypeCard {
        let is_fielded_by =
            |side| self.columns().iter().any(|column| column.side == side && column.unit_type.as_deref() == Some(name));
        let notable = facts.iter().filter(|(_, fact)| fact.is_notable());
        TypeCard {
            name: name.to_owned(),
            is_fielded: [0, 1].map(is_fielded_by),
            facts: notable.map(|(&key, fact)| [key.to_owned(), fact.to_string()]).collect(),
        }
    }

    /// The exact chances between two unit types.
    pub fn odds(&self, attacker: &str, defender: &str, situation: impl Into<Situation>) -> Result<Odds, Problem> {
        let units = self.briefing().units;
        let find = |name: &str| {
            let advice = || suggestion(name, units.keys().map(String::as_str));
            units
                .get_index_of(name)
                .ok_or_else(|| Problem::new(name, "the scenario has no such unit type").fix(advice()))
        };
        self.compiled.game.odds([find(attacker)?, find(defender)?], &situation.into())
    }

    /// The unit types that some group has, in the order of the roster.
    pub fn fielded_types(&self) -> Vec<String> {
        self.briefing().units.into_keys().filter(|name| self.compiled.muster.fielded_types.contains(name)).collect()
    }
}
