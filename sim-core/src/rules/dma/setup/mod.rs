//! From a scenario's keys to everything that a battle needs, worked out once.

mod briefing;
pub(super) mod deployment;
mod entrances;
pub(super) mod ground;
pub(super) mod keys;
pub(super) mod matchups;
pub(super) mod stats;
mod trait_warnings;
pub(super) mod traits;
pub(super) mod troops;
mod warnings;

use self::keys::{FieldKeys, GroupKeys, SideKeys};
use self::stats::Stats;
use self::troops::Troops;
use super::Dma;
use super::battle::Columns;
use super::constants::Constants;
use super::field::Field;
use super::march::{MOST_MARCH_DAYS, March};
use crate::document::problem::Problems;
use crate::document::reader::Table;
use crate::scenario::sides::{SideDefaults, read_sides, read_units};

/// Each route is searched over the whole field, so their product bounds a battle's memory.
const MOST_ROUTE_CELLS: usize = 64_000_000;

pub(super) fn compile(mut root: Table<'_>, constants: Constants, max_steps: u32) -> Result<Dma, Problems> {
    let report = root.report;
    let field_keys = FieldKeys::read(root.key("field", "The ground").table());
    let unit_types = read_units(&mut root, |table, names| Stats::read(table, names, &constants));
    let names: Vec<_> = unit_types.iter().map(|unit| unit.name.as_str()).collect();
    let sides = read_sides(&mut root, &unit_types, &SideDefaults::PLAIN, SideKeys::read, |table, stats| {
        GroupKeys::read(table, stats, &names)
    });
    drop(root);
    report.check()?;
    let sides = sides.expect("a missing side has been reported");

    let field = Field::new(&field_keys, &constants);
    let group_ranks = deployment::deploy(&sides, &field, report);
    let [first, second] = sides.each_ref().map(|side| {
        March::plan(&side.keys, &constants).ok_or_else(|| {
            let cause = format!("the march of `{}` takes more than {MOST_MARCH_DAYS} days", side.name);
            side.place.problem(cause).fix("shorten it")
        })
    });
    report.check()?;
    let troops = Troops::new(&sides, field_keys.assault);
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
    let game = Dma {
        entrances,
        has_modifiers: has_morale || has_chargers || field.has_hindrances || !troops.matchups.are_all_plain(),
        has_morale,
        columns: Columns::of_edition(report.edition),
        constants,
        max_steps,
        field_keys,
        field,
        unit_types,
        sides,
        marches: [first?, second?],
        group_ranks,
        troops,
    };
    warnings::warn(&game, report);
    trait_warnings::warn(&game, report);
    Ok(game)
}
