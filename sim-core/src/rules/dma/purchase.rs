//! Bought armies, on a field and unit types that have been compiled already.

use super::Dma;
use super::keys::stats::Stats;
use super::setup::assemble;
use crate::document::problem::Problems;
use crate::document::reader::Report;
use crate::engine::rules::{BoughtArmies, Muster};
use crate::scenario::factions::{Duty, Offer};
use crate::scenario::rule_set::Sells;
use crate::scenario::sides::with_armies;

impl Sells for Dma {
    fn offers(&self) -> Vec<Offer> {
        self.unit_types.iter().map(|unit| unit.offer(duty(&unit.stats))).collect()
    }

    fn with_armies(&self, armies: BoughtArmies<'_>, report: &Report) -> Result<(Self, Muster), Problems> {
        let Self { constants, max_steps, field_keys: keys, field, unit_types: units, sides, .. } = self;
        let sides = with_armies(sides, units, armies, report);
        report.check()?;
        let game = assemble(constants.clone(), *max_steps, keys.clone(), field.clone(), units.clone(), sides, report)?;
        let muster = game.muster()?;
        Ok((game, muster))
    }
}

fn duty(stats: &Stats) -> Duty {
    if !stats.is_fighter() {
        Duty::Supports
    } else if stats.traits.leadership > Some(0) {
        Duty::Leads
    } else {
        Duty::Fights
    }
}
