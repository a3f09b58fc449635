//! From a scenario's keys to everything that a battle needs, worked out once.

mod briefing;
pub(super) mod deployment;
pub(super) mod keys;
pub(super) mod stats;
mod warnings;

use self::keys::{Engagement, FieldKeys, GroupKeys};
use self::stats::Stats;
use super::constants::Constants;
use super::field::Field;
use super::{Group, MOST_FIGURES_A_SIDE, Side, Skirmish};
use crate::document::key::{Key, Shape};
use crate::document::problem::Problems;
use crate::document::reader::{Report, Table};
use crate::engine::event::SideIndex;
use crate::rules::miniature::kit::Role;
use crate::scenario::sides::{SideDefaults, UnitType, read_sides, read_units};

pub(super) fn compile(mut root: Table<'_>, constants: Constants, max_steps: u32) -> Result<Skirmish, Problems> {
    let report = root.report;
    let field_keys = FieldKeys::read(root.key("field", "The ground").table(), &constants);
    let unit_types = read_units(&mut root, |table, _| Stats::read(table, &constants.melee));
    let sides = read_sides(
        &mut root,
        &unit_types,
        &SideDefaults { figures: |stats: &Stats| stats.crew, ..SideDefaults::PLAIN },
        |_| (),
        |table, stats| GroupKeys::read(table, stats, &constants),
    );
    let names: Vec<_> = sides.iter().flatten().map(|side| side.name.as_str()).collect();
    let attacker = read_side_name(root.key("attacker", "The raiders or the besiegers"), &names).unwrap_or(0);
    let moves_first = read_side_name(root.key("moves_first", "The side that has the first turn"), &names);
    let men_in = |group: &Group| group.size.most() * unit_types[group.unit_type].stats.crew;
    let men = sides.as_ref().map(|sides| sides.each_ref().map(|side| side.groups.iter().map(men_in).sum()));
    // A campaign picks its raiders.
    let raiders = men.filter(|_| !report.is_of_campaign).map(|men: [u32; 2]| men[attacker]);
    let engagement = Engagement::read(&mut root, men, raiders, &constants);
    if let Some(item) = root.get("gear") {
        item.refuse::<()>("gear is changed and added under [constants]", "write [constants.gear.NAME]");
    }
    drop(root);
    sides.iter().flatten().for_each(|side| check_side(side, &unit_types, report));
    report.check()?;
    let sides = sides.expect("a missing side has been reported");

    let field = Field::new(&field_keys, &constants);
    let ranks = deployment::deploy(&sides, &unit_types, &field, &constants, report);
    report.check()?;
    let turns = engagement.map_or(max_steps, |engagement| engagement.turns(&constants).min(max_steps));
    let moves = unit_types
        .iter()
        .flat_map(|unit| [unit.stats.kit.mount.is_some(), false].map(|rides| unit.stats.move_mm(rides)));
    let longest_move_mm = moves.max().unwrap_or(0);
    let game = Skirmish {
        longest_move_mm,
        constants,
        engagement,
        turns,
        attacker,
        moves_first,
        field,
        unit_types,
        sides,
        ranks,
    };
    deployment::check_arrivals(&game, report);
    report.check()?;
    warnings::warn(&game, &field_keys.place, report);
    Ok(game)
}

/// Where the sides could not be read, no name is refused.
fn read_side_name(mut key: Key<'_, '_>, names: &[&str]) -> Option<SideIndex> {
    key.declare(|| Shape::Text).filter(|_| !names.is_empty())?.reference("side", names)
}

fn check_side(side: &Side, unit_types: &[UnitType<Stats>], report: &Report) {
    if side.most_units() > MOST_FIGURES_A_SIDE {
        let cause =
            format!("side `{}` has {} figures, and the limit is {MOST_FIGURES_A_SIDE}", side.name, side.most_units());
        report.error(side.place.problem(cause).fix("use fewer"));
    }
    for role in [Role::Commander, Role::King] {
        let groups = side.groups.iter().filter(|group| unit_types[group.unit_type].stats.role == role);
        if groups.map(|group| group.size.most()).sum::<u32>() > 1 {
            let cause = format!(
                "`{}` has more than one {}, and the death of any of them loses the battle",
                side.name,
                role.name()
            );
            report.warn(side.place.problem(cause).fix("give the others a unit type with no `role`"));
        }
    }
}
