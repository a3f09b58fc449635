//! From a scenario's keys to everything that a battle needs, worked out once.

mod briefing;
pub(super) mod deployment;
pub(super) mod keys;
mod warnings;

use indexmap::IndexSet;

use self::deployment::Overflow;
use self::deployment::footing::Footing;
use self::keys::{Engagement, FieldKeys, GroupKeys};
use super::command::kinds::appraise;
use super::constants::{Constants, MOST_FIELD_STEPS};
use super::field::Field;
use super::stats::Stats;
use super::{Group, MOST_FIGURES_A_SIDE, Side, Skirmish};
use crate::document::key::{Key, Shape};
use crate::document::problem::Problems;
use crate::document::reader::{Report, Table};
use crate::engine::event::SideIndex;
use crate::engine::point::Point;
use crate::rules::miniature::kit::Role;
use crate::scenario::factions::{Duty, Offer};
use crate::scenario::plan::Plans;
use crate::scenario::revision::Revision;
use crate::scenario::rule_set::{Game, Sells};
use crate::scenario::sides::{SideDefaults, read_sides, revised_sides};
use crate::scenario::unit_types::{UnitType, read_units, revised_units};

pub(super) fn compile(mut root: Table<'_>, constants: Constants, max_steps: u32) -> Result<Skirmish, Problems> {
    let report = root.report;
    let field_keys = FieldKeys::read(root.key("field", "The table's size and ground").table(), &constants);
    let unit_types = read_units(&mut root, |table, _| Stats::read(table, &constants.melee));
    let sides = read_sides(
        &mut root,
        &unit_types,
        &SideDefaults {
            figures: |stats: &Stats| stats.crew,
            is_fixed_in_number: |stats| matches!(stats.role, Role::Commander | Role::King),
            ..SideDefaults::PLAIN
        },
        |_| (),
        |table, stats| GroupKeys::read(table, stats, &constants),
    );
    let names: Vec<_> = sides.iter().flatten().map(|side| side.name.as_str()).collect();
    let attacker = read_side_name(root.key("attacker", "The side that raids or besieges"), &names).unwrap_or(0);
    let moves_first = read_side_name(root.key("moves_first", "The side that has the first turn"), &names);
    let men_in = |group: &Group| group.size.most() * unit_types[group.unit_type].stats.crew;
    let men = sides.as_ref().map(|sides| sides.each_ref().map(|side| side.groups.iter().map(men_in).sum()));
    // A campaign picks its raiders.
    let raiders = men.filter(|_| !report.is_of_campaign).map(|men: [u32; 2]| men[attacker]);
    let engagement = Engagement::read(&mut root, men, raiders, &constants);
    let has_machines = unit_types.iter().any(|unit| unit.stats.kit.machine().is_some());
    if !has_machines && !matches!(engagement, Some(Engagement::Raid | Engagement::Siege)) {
        let fix = "set `engagement` to one of those; `moves_first` names the side that begins";
        root.refuse_idle(&["attacker"], "this is no `raid` or `siege`", fix);
    }
    if let Some(item) = root.get("gear") {
        item.refuse::<()>("gear is changed and added under [constants]", "write [constants.gear.NAME]");
    }
    drop(root);
    sides.iter().flatten().for_each(|side| check_side(side, &unit_types, report));
    report.check()?;
    let sides = sides.expect("a missing side has been reported");

    let least_table = (!field_keys.is_width_given && field_keys.features.is_empty()).then_some(field_keys.size);
    let size = least_table.map_or(field_keys.size, |table| widened(table, &sides, &constants));
    let field = Field::new(size, &field_keys.features, &constants);
    let turns = engagement.map_or(max_steps, |engagement| engagement.turns(&constants).min(max_steps));
    let moves = unit_types
        .iter()
        .flat_map(|unit| [unit.stats.kit.mount.is_some(), false].map(|rides| unit.stats.move_mm(rides)));
    let longest_move_mm = moves.max().unwrap_or(0);
    let game = Skirmish {
        is_concerted: sides.each_ref().map(|side| side.is_concerted.unwrap_or(constants.concerted)),
        plans: Plans::default(),
        longest_move_mm,
        constants: constants.into(),
        engagement,
        turns,
        attacker,
        moves_first,
        field,
        least_table,
        unit_types,
        sides,
        kinds: Default::default(),
        footing: Default::default(),
        places: Default::default(),
    };
    let game = draw_up(game, Overflow::Crosses, report)?;
    warnings::warn(&game, &field_keys.place, report);
    Ok(game)
}

impl Sells for Skirmish {
    fn offers(&self) -> Vec<Offer> {
        self.unit_types.iter().map(|unit| unit.offer(duty(&unit.stats))).collect()
    }

    fn warn(&self, report: &Report) {
        warnings::warn(self, &self.sides[0].place, report);
    }

    fn revised(&self, revision: Revision<'_>, report: &Report) -> Result<Box<dyn Game>, Problems> {
        let unit_types = revised_units(&self.unit_types, revision, |_, _, _| {});
        let read_group = |table: &mut Table<'_>, stats: Option<&Stats>| GroupKeys::read(table, stats, &self.constants);
        let sides = revised_sides(&self.sides, &unit_types, revision, read_group, report);
        sides.iter().for_each(|side| check_side(side, &self.unit_types, report));
        let raiders = &sides[self.attacker];
        let men = raiders.groups.iter().map(|group| group.size.most() * self.unit_types[group.unit_type].stats.crew);
        let most = self.constants.most_raiders;
        if self.engagement == Some(Engagement::Raid) && men.sum::<u32>() > most {
            report.error(raiders.place.problem(format!("a raid has at most {most} raiders")));
        }
        report.check()?;
        let is_bought = revision.armies != [None; 2];
        let size = self.least_table.filter(|_| !is_bought).map(|table| widened(table, &sides, &self.constants));
        let game = Self {
            is_concerted: sides.each_ref().map(|side| side.is_concerted.unwrap_or(self.constants.concerted)),
            constants: self.constants.clone(),
            field: match size.filter(|&size| size != self.field.size) {
                Some(size) => Field::new(size, &[], &self.constants),
                None => self.field.clone(),
            },
            unit_types,
            sides,
            plans: Default::default(),
            kinds: Default::default(),
            footing: Default::default(),
            places: Default::default(),
            ..*self
        };
        let overflow = if is_bought { Overflow::IsLeftOut } else { Overflow::Crosses };
        Ok(Box::new(draw_up(game, overflow, report)?))
    }
}

fn duty(stats: &Stats) -> Duty {
    match stats.role {
        Role::Commander | Role::King => Duty::Alone(stats.role.name()),
        Role::Warrior if !stats.kit.weapons.is_empty() => Duty::Fights,
        Role::Warrior | Role::Civilian => Duty::Supports,
    }
}

/// Works out all that depends on the armies.
fn draw_up(mut game: Skirmish, overflow: Overflow, report: &Report) -> Result<Skirmish, Problems> {
    let corner = [game.field.size.x, game.field.size.y].map(|mm| game.constants.melee.measures.steps(mm));
    game.plans = Plans::link(&game.sides, |keys| &keys.plan, corner, report);
    let types = game.sides.each_ref().map(|side| {
        side.groups.iter().map(|group| group.unit_type).collect::<IndexSet<_>>().into_iter().collect::<Vec<_>>()
    });
    game.kinds = [0, 1].map(|side| appraise(&game.constants.melee, &game.unit_types, &types[side], &types[1 - side]));
    game.footing = [0, 1].map(|side| Footing::of(&game, side));
    game.places = deployment::deploy(&game, overflow, report);
    report.check()?;
    deployment::check_arrivals(&game, report);
    report.check()?;
    Ok(game)
}

/// House: the rulebook's table holds about 1,000 figures a side, and is widened for more.
fn widened(table: Point, sides: &[Side; 2], constants: &Constants) -> Point {
    let step_mm = constants.melee.measures.step_mm;
    let steps = (deployment::width_needed_mm(sides, table, constants) + step_mm - 1) / step_mm;
    Point { x: table.x.max(steps.min(MOST_FIELD_STEPS) * step_mm), ..table }
}

/// Reads a key that names a side. If the sides could not be read, `names` is empty and no name is refused.
fn read_side_name(mut key: Key<'_, '_>, names: &[&str]) -> Option<SideIndex> {
    key.declare(|| Shape::Text).filter(|_| !names.is_empty())?.reference("side", names)
}

fn check_side(side: &Side, unit_types: &[UnitType<Stats>], report: &Report) {
    side.check_size(MOST_FIGURES_A_SIDE, "figures", "use fewer", report);
    for role in [Role::Commander, Role::King] {
        let groups = side.groups.iter().filter(|group| unit_types[group.unit_type].stats.role == role);
        if groups.map(|group| group.size.most()).sum::<u32>() > 1 {
            let cause = format!(
                "`{}` has more than one {}, and the death of any of them loses the battle",
                side.name,
                role.name()
            );
            report.refuse_unmeant(side.place.problem(cause).fix("give the others a unit type with no `role`"));
        }
    }
}
