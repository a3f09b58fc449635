//! Bought armies, on a field and unit types that have been compiled already.

use super::keys::Engagement;
use super::stats::Stats;
use super::{check_side, draw_up};
use crate::document::problem::Problems;
use crate::document::reader::Report;
use crate::engine::rules::{BoughtArmies, Muster};
use crate::rules::miniature::kit::Role;
use crate::rules::skirmish::Skirmish;
use crate::scenario::factions::{Duty, Offer};
use crate::scenario::rule_set::Sells;
use crate::scenario::sides::with_armies;

impl Sells for Skirmish {
    fn offers(&self) -> Vec<Offer> {
        self.unit_types.iter().map(|unit| unit.offer(duty(&unit.stats))).collect()
    }

    fn with_armies(&self, armies: BoughtArmies<'_>, report: &Report) -> Result<(Self, Muster), Problems> {
        let sides = with_armies(&self.sides, &self.unit_types, armies, report);
        sides.iter().for_each(|side| check_side(side, &self.unit_types, report));
        let raiders = &sides[self.attacker];
        let men = raiders.groups.iter().map(|group| group.size.most() * self.unit_types[group.unit_type].stats.crew);
        let most = self.constants.most_raiders;
        if self.engagement == Some(Engagement::Raid) && men.sum::<u32>() > most {
            report.error(raiders.place.problem(format!("a raid has at most {most} raiders")));
        }
        report.check()?;
        let game = Self {
            constants: self.constants.clone(),
            field: self.field.clone(),
            unit_types: self.unit_types.clone(),
            sides,
            plans: Default::default(),
            places: Default::default(),
            ..*self
        };
        draw_up(game, report)?.with_muster()
    }
}

fn duty(stats: &Stats) -> Duty {
    match stats.role {
        Role::Commander | Role::King => Duty::Alone(stats.role.name()),
        Role::Warrior if !stats.kit.weapons.is_empty() => Duty::Fights,
        Role::Warrior | Role::Civilian => Duty::Supports,
    }
}
