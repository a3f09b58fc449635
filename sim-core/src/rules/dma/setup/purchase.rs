//! Bought armies, on a field and unit types that have been compiled already.

use super::assemble;
use super::stats::Stats;
use crate::document::problem::Problems;
use crate::document::reader::Report;
use crate::engine::rules::{Armies, Muster};
use crate::rules::dma::Dma;
use crate::rules::dma::battle;
use crate::scenario::factions::{Duty, Offer};
use crate::scenario::rule_set::Sells;
use crate::scenario::sides::with_armies;

impl Sells for Dma {
    fn offers(&self) -> Vec<Offer> {
        self.unit_types.iter().map(|unit| unit.offer(duty(&unit.stats))).collect()
    }

    fn with_armies(&self, armies: Armies<'_>, report: &Report) -> Result<(Self, Muster), Problems> {
        let Self { constants, max_steps, field_keys, field, unit_types, sides, .. } = self;
        let sides = with_armies(sides, unit_types, armies, report);
        report.check()?;
        let game = assemble(
            constants.clone(),
            *max_steps,
            field_keys.clone(),
            field.clone(),
            unit_types.clone(),
            sides,
            report,
        )?;
        let muster = Muster::new(&game.unit_types, &game.sides, &battle::columns::names())?;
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
