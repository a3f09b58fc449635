//! From a scenario's text to a compiled battle.

mod briefing;
pub(super) mod keys;
pub(super) mod script;
pub(super) mod stats;
pub(super) mod strength;
mod warnings;

use std::sync::Arc;

use num_integer::Integer;

use self::keys::{GroupKeys, SideKeys, read_field};
use self::stats::Stats;
use super::arm::Arm;
use super::command::{Survey, deployment};
use super::constants::Constants;
use super::field::Field;
use super::{Group, Napoleonic, Side, to_cm};
use crate::document::exact::Exact;
use crate::document::problem::Problems;
use crate::document::reader::{Report, Table};
use crate::document::spelling::suggestion;
use crate::engine::outcome::Ledger;
use crate::scenario::factions::{Duty, Offer};
use crate::scenario::plan::Plans;
use crate::scenario::revision::Revision;
use crate::scenario::rule_set::{Game, Sells};
use crate::scenario::sides::{SideDefaults, read_sides, revised_sides};
use crate::scenario::unit_types::{UnitType, read_cost, read_units, revised_units};

const MOST_UNITS_A_SIDE: u32 = 2000;
const MEN_TO_A_FIGURE: u32 = 40;
/// The largest shared denominator at which costs are kept exact, since their sums must fit 63 bits.
const FINEST_COST: i64 = 10_000_000;

pub(super) fn compile(mut root: Table<'_>, constants: Constants, max_steps: u32) -> Result<Napoleonic, Problems> {
    let report = root.report;
    let field = read_field(root.key("field", "The table's size and ground").table());
    let unit_types = read_units(&mut root, |table, _| (Stats::read(table), read_cost(table, None)));
    let read_group = |table: &mut Table<'_>, stats: Option<&Stats>| GroupKeys::read(table, stats, &constants);
    let defaults = SideDefaults {
        is_fixed_in_number: |stats: &Stats| stats.arm == Arm::General,
        break_at: constants.army_breaks_at,
        men: MEN_TO_A_FIGURE,
        figures: |stats: &Stats| stats.figures as u32,
    };
    let sides = read_sides(&mut root, &unit_types, &defaults, |table| SideKeys::read(table, max_steps), read_group);
    drop(root);
    sides.iter().flatten().for_each(|side| side.check_size(MOST_UNITS_A_SIDE, "units", "use fewer", report));
    report.check()?;
    let mut sides = sides.expect("a missing side has been reported");
    sides.iter_mut().for_each(strength::share_out_figures);
    let game = assemble(constants.into(), max_steps, field.into(), unit_types, sides, report)?;
    warnings::warn(&game, report);
    Ok(game)
}

impl Sells for Napoleonic {
    fn offers(&self) -> Vec<Offer> {
        let duty = |arm: Arm| if arm == Arm::General { Duty::Supports } else { Duty::Fights };
        self.unit_types.iter().map(|unit| unit.offer(duty(unit.stats.arm))).collect()
    }

    fn warn(&self, report: &Report) {
        warnings::warn(self, report);
    }

    fn revised(&self, revision: Revision<'_>, report: &Report) -> Result<Box<dyn Game>, Problems> {
        let Self { constants, max_steps, field, unit_types, sides, .. } = self;
        let unit_types = revised_units(unit_types, revision, |_, _, _| {});
        let read_group = |table: &mut Table<'_>, stats: Option<&Stats>| GroupKeys::read(table, stats, constants);
        let mut sides = revised_sides(sides, &unit_types, revision, read_group, report);
        sides.iter().for_each(|side| side.check_size(MOST_UNITS_A_SIDE, "units", "use fewer", report));
        report.check()?;
        let written = sides.iter_mut().zip(revision.armies).filter(|(_, army)| army.is_none());
        written.for_each(|(side, _)| strength::share_out_figures(side));
        Ok(Box::new(assemble(constants.clone(), *max_steps, field.clone(), unit_types, sides, report)?))
    }
}

/// Works out all that depends on the armies.
fn assemble(
    constants: Arc<Constants>,
    max_steps: u32,
    field: Arc<Field>,
    unit_types: Arc<[UnitType<Stats>]>,
    mut sides: [Side; 2],
    report: &Report,
) -> Result<Napoleonic, Problems> {
    sides.iter_mut().for_each(|side| side.ledger = ledger_by_the_figure(side, &unit_types));
    let commands = sides.each_ref().map(|side| commands(side, report));
    let places = [0, 1].map(|side| {
        let (own, enemy) = (&sides[side], &sides[1 - side]);
        deployment::typical(Survey { own, enemy, field: &field, constants: &constants, max_steps }, report)
    });
    let plans = Plans::link(&sides, |keys| &keys.plan, [field.size.x, field.size.y].map(to_cm), report);
    report.check()?;
    Ok(Napoleonic { constants, max_steps, field, unit_types, sides, places, commands, plans })
}

/// Results count figures, so a figure bears its share of its unit's cost.
fn ledger_by_the_figure(side: &Side, unit_types: &[UnitType<Stats>]) -> Ledger {
    let cost_of_figure = |group: &Group| {
        let unit = &unit_types[group.unit_type];
        Exact(unit.cost.0 / i64::from(unit.stats.figures))
    };
    let shared_denominator = side.groups.iter().try_fold(1, |shared: i64, group| {
        Some(shared.lcm(&cost_of_figure(group).denominator())).filter(|&shared| shared <= FINEST_COST)
    });
    let rounded = |cost: Exact| match shared_denominator {
        Some(_) => cost,
        None => Exact::from_millionths(cost.millionths() as i64),
    };
    Ledger::new(side.groups.iter().map(|group| (group.unit_type, rounded(cost_of_figure(group)))))
}

/// For each of a side's groups, the group of generals that commands it. Rulebook: that is fixed before the battle. A
/// general who names no groups has all the rest.
fn commands(side: &Side, report: &Report) -> Vec<Option<usize>> {
    let mut commands = vec![None; side.groups.len()];
    for (general, group) in side.groups.iter().enumerate() {
        for (name, place) in group.keys.commands.iter().flatten() {
            match side.groups.iter().position(|group| group.name == *name) {
                Some(index) if commands[index].replace(general).is_none_or(|other| other == general) => {}
                Some(_) => {
                    report.error(place.problem(format!("`{name}` has two generals")).fix("give it to one of them"))
                }
                None => report.error(
                    (place.problem(format!("side `{}` has no group `{name}`", side.name)))
                        .fix(suggestion(name, side.groups.iter().map(|group| group.name.as_str()))),
                ),
            }
        }
    }
    let has_the_rest =
        side.groups.iter().position(|group| group.keys.stats.arm == Arm::General && group.keys.commands.is_none());
    commands.into_iter().map(|general| general.or(has_the_rest)).collect()
}
