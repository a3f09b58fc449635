//! Building a scenario anew for each battle, with the uncertain values that the battle draws.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use super::revision::Setter;
use super::rule_set::Game;
use super::uncertain::Uncertainty;
use super::variant::Setters;
use super::{Scenario, check};
use crate::document::exact::Exact;
use crate::engine::dice::Purpose;
use crate::engine::outcome::Column;

/// So many scenarios are kept for the battles that draw the same whole numbers again.
const MOST_KEPT: usize = 64;

/// What a scenario with uncertain values needs to build itself anew for each battle.
pub(super) struct Redrawn {
    pub uncertainty: Uncertainty,
    pub strength_factor: Option<(String, Exact)>,
    /// One for each value. With `None`, the scenario is read again.
    pub setters: Option<Setters>,
    /// Those of a revised game whose costs are the written ones.
    pub columns: Vec<Column>,
    pub kept: RwLock<BTreeMap<Vec<Exact>, Arc<Scenario>>>,
}

impl Redrawn {
    /// Gives `act` the values that battle `run` of `scenario` draws, the game that has them, and that game's columns.
    pub fn with_game<T>(
        &self,
        scenario: &Scenario,
        (purpose, seed, run): (Purpose, u64, u64),
        act: impl FnOnce(Vec<Exact>, &dyn Game, &[Column]) -> T,
    ) -> T {
        let Some(setters) = &self.setters else {
            let (values, drawn) = self.read_again(scenario, purpose, seed, run);
            return act(values, &*drawn.compiled.game, drawn.columns());
        };
        let scaled = |(setter, &number): (&Setter, &Exact)| match (setter, &self.strength_factor) {
            (&Setter::Strength(side), Some((name, by))) if *name == scenario.side_names()[side] => {
                Exact(number.0 * by.0)
            }
            _ => number,
        };
        let build = |numbers: &[Exact]| scenario.variant(setters, setters.0.iter().zip(numbers).map(scaled));
        let (values, variant) = self.uncertainty.draw(purpose, seed, run, build);
        act(values, &*variant.game, variant.columns().unwrap_or(&self.columns))
    }

    /// The values that battle `run` draws, and the `scenario` as it reads with them.
    pub fn read_again(
        &self,
        scenario: &Scenario,
        purpose: Purpose,
        seed: u64,
        run: u64,
    ) -> (Vec<Exact>, Arc<Scenario>) {
        self.uncertainty.draw(purpose, seed, run, |numbers| {
            if let Some(kept) = self.kept.read().unwrap_or_else(PoisonError::into_inner).get(numbers) {
                return Some(Arc::clone(kept));
            }
            let document = self.uncertainty.document_with(numbers).ok()?;
            let drawn = Arc::new(check::check_drawn(scenario.rules, document, &self.strength_factor).ok()?);
            if numbers.iter().all(|number| number.denominator() == 1) {
                let mut kept = self.kept.write().unwrap_or_else(PoisonError::into_inner);
                if kept.len() < MOST_KEPT {
                    kept.insert(numbers.to_vec(), Arc::clone(&drawn));
                }
            }
            Some(drawn)
        })
    }
}
