//! From a scenario's keys to everything that a battle needs, worked out once.

mod briefing;
mod entrances;
pub(super) mod routes;
mod trait_warnings;
mod troop_builder;
pub(super) mod troops;
mod warnings;

use std::sync::Arc;

use super::command::deployment;
use super::command::stances::Station;
use super::constants::Constants;
use super::field::Field;
use super::keys::stats::Stats;
use super::keys::{FieldKeys, GroupKeys, MOST_MARCH_DAYS, SideKeys};
use super::march::March;
use super::{Dma, Group, Side};
use crate::document::exact::Exact;
use crate::document::problem::Problems;
use crate::document::reader::{Report, Table};
use crate::engine::rules::BoughtArmies;
use crate::scenario::factions::{Duty, Offer};
use crate::scenario::plan::Plans;
use crate::scenario::rule_set::{Game, Sells};
use crate::scenario::sides::{SideDefaults, UnitType, read_sides, read_units, with_armies};

/// Each route is searched over the whole field, so routes times cells bounds a battle's memory.
const MOST_ROUTE_CELLS: usize = 64_000_000;

pub(super) fn compile(mut root: Table<'_>, constants: Constants, max_steps: u32) -> Result<Dma, Problems> {
    let report = root.report;
    let field_keys = FieldKeys::read(root.key("field", "The ground").table());
    let unit_types = read_units(&mut root, |table, names| Stats::read(table, names, &constants));
    let names: Vec<_> = unit_types.iter().map(|unit| unit.name.as_str()).collect();
    let sides = read_sides(&mut root, &unit_types, &SideDefaults::PLAIN, SideKeys::read, |table, stats| {
        GroupKeys::read(table, stats, &names, &field_keys)
    });
    drop(root);
    report.check()?;
    let sides = sides.expect("a missing side has been reported");

    let field = Field::new(&field_keys, &constants);
    let game = assemble(constants.into(), max_steps, field_keys.into(), field, unit_types, sides, report)?;
    warnings::warn(&game, report);
    trait_warnings::warn(&game, report);
    Ok(game)
}

impl Sells for Dma {
    fn offers(&self) -> Vec<Offer> {
        let offers = self.unit_types.iter().map(|unit| unit.offer(duty(&unit.stats)));
        offers
            .zip(trait_warnings::flaws(self))
            .map(|(offer, flaw)| Offer { flaw: offer.flaw.or(flaw), ..offer })
            .collect()
    }

    fn with_armies(&self, armies: BoughtArmies<'_>, report: &Report) -> Result<Box<dyn Game>, Problems> {
        let Self { constants, max_steps, field_keys: keys, field, unit_types: units, sides, .. } = self;
        let sides = with_armies(sides, units, armies, report);
        report.check()?;
        let game = assemble(constants.clone(), *max_steps, keys.clone(), field.clone(), units.clone(), sides, report)?;
        Ok(Box::new(game))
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

/// Works out all that depends on the armies.
fn assemble(
    constants: Arc<Constants>,
    max_steps: u32,
    field_keys: Arc<FieldKeys>,
    field: Field,
    unit_types: Arc<[UnitType<Stats>]>,
    sides: [Side; 2],
    report: &Report,
) -> Result<Dma, Problems> {
    let are_concerted = sides.each_ref().map(|side| side.is_concerted.unwrap_or(constants.tactics.is_concerted));
    let group_ranks = deployment::deploy(&sides, are_concerted, &field, report);
    let corner = [field.grid.width, field.grid.length].map(|cells| Exact::whole((cells - 1).into()));
    let plans = Plans::link(&sides, |keys| &keys.plan, corner, report);
    let [first, second] = sides.each_ref().map(|side| {
        March::plan(&side.keys, &constants).ok_or_else(|| {
            let cause = format!("the march of `{}` takes more than {MOST_MARCH_DAYS} days", side.name);
            side.place.problem(cause).fix("shorten it")
        })
    });
    report.check()?;
    let troops = troop_builder::build(&sides, are_concerted, field_keys.assault, &constants.tactics);
    let routes = troops.routes.len();
    let most_routes = MOST_ROUTE_CELLS / (field.grid.width * field.grid.length) as usize;
    if routes > most_routes {
        let cause = format!("the armies need {routes} different routes, and a field of this size allows {most_routes}");
        let fix = "use fewer different ranges and prey, or a smaller field";
        return Err(field_keys.place.problem(cause).fix(fix).into());
    }
    let has_morale = troops.all.iter().any(|troop| troop.morale > 0);
    let has_chargers = constants.is_miniature || troops.all.iter().any(|troop| troop.stats.traits.charge.is_some());
    let entrances = sides.each_ref().map(|side| entrances::entrances(side, &field, constants.max_climb, report));
    report.check()?;
    let have_line = [0, 1].map(|side| troops.of_side(side).any(|troop| troop.station == Station::Line));
    let watches_fighting = |group: &Group| group.keys.orders.algorithm.defends() || group.keys.reserve;
    let has_watchers = sides.iter().flat_map(|side| &side.groups).any(watches_fighting)
        || troops.all.iter().any(|troop| troop.passes.is_some());
    Ok(Dma {
        keeps_news: have_line.contains(&true) || !plans.is_empty() || has_watchers,
        have_line,
        are_concerted,
        plans,
        entrances,
        has_modifiers: has_morale || has_chargers || field.has_hindrances || !troops.pairings.are_all_plain(),
        has_morale,
        constants,
        max_steps,
        field_keys,
        field,
        unit_types,
        sides,
        marches: [first?, second?],
        group_ranks,
        troops,
    })
}
