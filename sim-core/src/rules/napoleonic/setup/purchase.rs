//! Bought armies, on a field and unit types that have been compiled already.

use super::{assemble, check_size};
use crate::document::problem::Problems;
use crate::document::reader::Report;
use crate::engine::rules::{BoughtArmies, Muster};
use crate::rules::napoleonic::Napoleonic;
use crate::rules::napoleonic::arm::Arm;
use crate::scenario::factions::{Duty, Offer};
use crate::scenario::rule_set::Sells;
use crate::scenario::sides::with_armies;

impl Sells for Napoleonic {
    fn offers(&self) -> Vec<Offer> {
        let duty = |arm: Arm| if arm == Arm::General { Duty::Supports } else { Duty::Fights };
        self.unit_types.iter().map(|unit| unit.offer(duty(unit.stats.arm))).collect()
    }

    fn with_armies(&self, armies: BoughtArmies<'_>, report: &Report) -> Result<(Self, Muster), Problems> {
        let Self { constants, max_steps, field, unit_types, sides, .. } = self;
        let sides = with_armies(sides, unit_types, armies, report);
        sides.iter().for_each(|side| check_size(side, report));
        report.check()?;
        assemble(constants.clone(), *max_steps, field.clone(), unit_types.clone(), sides, report)?.with_muster()
    }
}
