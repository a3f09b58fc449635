//! From a scenario's keys to everything that a battle needs, worked out once.

mod briefing;
mod entrances;
mod going;
mod own_rules;
pub(super) mod routes;
mod trait_warnings;
mod troop_builder;
pub(super) mod troops;
mod warnings;

use std::sync::Arc;

use super::command::appraisal::Appraisal;
use super::command::commands::Commands;
use super::command::deployment::{Groundwork, Muster, Places, no_room};
use super::command::options::{Intelligence, Options};
use super::command::plan::BattlePlan;
use super::constants::Constants;
use super::field::Field;
use super::keys::mechanics::Mechanics;
use super::keys::stats::Stats;
use super::keys::{FieldKeys, GroupKeys, MOST_MARCH_DAYS, SideKeys};
use super::march::March;
use super::{Dma, Group, Side};
use crate::document::exact::Exact;
use crate::document::problem::Problems;
use crate::document::reader::{Report, Table};
use crate::engine::lots::Lots;
use crate::scenario::factions::{Duty, Offer};
use crate::scenario::plan::{GroupId, Plans};
use crate::scenario::revision::{Holder, Revision, Setter};
use crate::scenario::rule_set::{Game, Sells, read_constants};
use crate::scenario::sides::{SideDefaults, read_sides, revised_sides};
use crate::scenario::unit_types::{UnitType, read_units, revised_units};

/// Each route is searched over the whole field, so routes times cells bounds a battle's memory.
const MOST_ROUTE_CELLS: usize = 256_000_000;
/// The constants that a field is built from.
const CONSTANTS_OF_GROUND: [&str; 4] = ["pass_width", "swamp_height", "bridge_height", "max_climb"];

pub(super) fn compile(mut root: Table<'_>, constants: Constants, max_steps: u32) -> Result<Dma, Problems> {
    let report = root.report;
    let field_keys = FieldKeys::read(root.key("field", "The ground").table());
    let mechanics = Mechanics::read(&mut root, constants.is_miniature);
    let mut unit_types = read_units(&mut root, |table, names| Stats::read(table, names, &constants, &mechanics));
    let names: Vec<_> = unit_types.iter().map(|unit| unit.name.as_str()).collect();
    let sides = read_sides(&mut root, &unit_types, &SideDefaults::PLAIN, SideKeys::read, |table, stats| {
        GroupKeys::read(table, stats, &names, &field_keys, &mechanics)
    });
    drop(root);
    report.check()?;
    let mut sides = sides.expect("a missing side has been reported");

    let field = Field::new(&field_keys, &constants);
    let types = Arc::get_mut(&mut unit_types).expect("they have only just been read");
    own_rules::apply(&mechanics, types, &mut sides, field.levels, report);
    report.check()?;
    let game = assemble(
        (constants.into(), mechanics.into()),
        max_steps,
        field_keys.into(),
        field,
        unit_types,
        (sides, None),
        report,
    )?;
    game.warn(report);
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

    fn warn(&self, report: &Report) {
        warnings::warn(self, report);
        trait_warnings::warn(self, report);
    }

    /// A miniature's gear is fitted to its stats and the constants as they are read.
    fn takes(&self, setter: &Setter) -> bool {
        match setter {
            Setter::Stat(_, key) => {
                self.constants.melee.is_none() && Stats::default().try_to_set(key, Exact::whole(1), &self.mechanics)
            }
            Setter::Constant(name) => self.constants.melee.is_none() && !CONSTANTS_OF_GROUND.contains(&&**name),
            _ => true,
        }
    }

    fn revised(&self, revision: Revision<'_>, report: &Report) -> Result<Box<dyn Game>, Problems> {
        let Self { constants, mechanics, max_steps, field_keys: keys, field, .. } = self;
        let set = |stats: &mut Stats, key: &str, value| _ = stats.try_to_set(key, value, mechanics);
        let mut units = revised_units(&self.unit_types, revision, set);
        let read_group = |table: &mut Table<'_>, stats: Option<&Stats>| {
            let names: Vec<_> = units.iter().map(|unit| unit.name.as_str()).collect();
            GroupKeys::read(table, stats, &names, keys, mechanics)
        };
        let mut sides = revised_sides(&self.sides, &units, revision, read_group, report);
        // No order changes a stat, and these have been held against the game's own rules.
        for &(GroupId { side, group }, _) in revision.groups {
            let (keys, before) = (&mut sides[side].groups[group].keys, &self.sides[side].groups[group].keys);
            (keys.stats, keys.has_own_stats) = (before.stats.clone(), before.has_own_stats);
        }
        if revision.values.iter().any(|value| matches!(value.0, Setter::Stat(..))) {
            for (side, Side { groups, .. }) in sides.iter_mut().enumerate() {
                for (index, Group { unit_type, keys, .. }) in groups.iter_mut().enumerate() {
                    let holders = [Holder::UnitType(*unit_type), Holder::Group(side, index)];
                    for (key, value) in holders.into_iter().flat_map(|holder| revision.stats_of(holder)) {
                        set(&mut keys.stats, key, value);
                    }
                    keys.has_own_stats = !keys.stats.is_like(&units[*unit_type].stats);
                }
            }
            let types = Arc::get_mut(&mut units).expect("they have only just been copied");
            own_rules::apply(mechanics, types, &mut sides, field.levels, report);
        }
        let read = |document| read_constants::<Self>(&mut Table::root(document, report)).0.into();
        let constants = revision.constants.map_or_else(|| constants.clone(), read);
        report.check()?;
        let mut field = field.clone();
        if revision.values.iter().any(|value| matches!(value.0, Setter::Mud(_))) {
            field.lay_mud(keys, |patch| revision.value(&Setter::Mud(patch.entry)).or(patch.ground.mud));
        }
        let changes_blows = |value: &(&Setter, _)| matches!(value.0, Setter::Stat(..) | Setter::Constant(_));
        let has_same_kinds =
            revision.armies == [None; 2] && revision.groups.is_empty() && !revision.values.iter().any(changes_blows);
        let earlier = has_same_kinds.then_some(&self.appraisal);
        Ok(Box::new(assemble(
            (constants, mechanics.clone()),
            *max_steps,
            keys.clone(),
            field,
            units,
            (sides, earlier),
            report,
        )?))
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
    (constants, mechanics): (Arc<Constants>, Arc<Mechanics>),
    max_steps: u32,
    field_keys: Arc<FieldKeys>,
    field: Field,
    unit_types: Arc<[UnitType<Stats>]>,
    (sides, earlier): ([Side; 2], Option<&Appraisal>),
    report: &Report,
) -> Result<Dma, Problems> {
    let are_concerted = sides.each_ref().map(|side| side.is_concerted.unwrap_or(constants.tactics.is_concerted));
    let groundwork = Groundwork::new(&sides, &field, report);
    let corner = [field.grid.width, field.grid.length].map(|cells| Exact::whole((cells - 1).into()));
    let plans = Plans::link(&sides, |keys| &keys.plan, corner, report);
    let [first, second] = sides.each_ref().map(|side| {
        March::plan(&side.keys, &constants).ok_or_else(|| {
            let cause = format!("the march of `{}` takes more than {MOST_MARCH_DAYS} days", side.name);
            side.place.problem(cause).fix("shorten it")
        })
    });
    report.check()?;
    let commands = Commands::form(&sides);
    let appraisal = Appraisal::new(&sides, &commands, &constants, &mechanics, field.levels, earlier);
    let intelligence = Intelligence {
        sides: &sides,
        commands: &commands,
        appraisal: &appraisal,
        mechanics: &mechanics,
        places: &groundwork.written,
        field: field.open,
    };
    let options = [0, 1].map(|side| intelligence.options(side, are_concerted[side]));
    let typical_places = deploy_typically(&intelligence, &options, &groundwork, &field, report);
    let troops = troop_builder::build(&intelligence, are_concerted, &field, field_keys.assault, &constants);
    let routes = troops.routes.len();
    let most_routes = MOST_ROUTE_CELLS / (field.grid.width * field.grid.length) as usize;
    if routes > most_routes {
        let cause = format!("the armies need {routes} different routes, and a field of this size allows {most_routes}");
        let fix = "use fewer different ranges and prey, or a smaller field";
        return Err(field_keys.place.problem(cause).fix(fix).into());
    }
    let has_morale = troops.all.iter().any(|troop| troop.morale > 0);
    let has_chargers = constants.is_miniature || troops.all.iter().any(|troop| troop.can_charge);
    let entrances = sides.each_ref().map(|side| entrances::entrances(side, &field, constants.max_climb, report));
    report.check()?;
    Ok(Dma {
        plans,
        entrances,
        has_charges: has_chargers || !appraisal.encounters.are_all_plain(),
        has_morale,
        tells_health: mechanics.rules().next().is_some() || troops.all.iter().any(|troop| troop.stats.models() > 1),
        constants,
        mechanics,
        max_steps,
        field_keys,
        field,
        unit_types,
        sides,
        marches: [first?, second?],
        commands,
        appraisal,
        options,
        groundwork,
        typical_places,
        troops,
    })
}

/// If every group at its largest finds room under this plan, it will under any.
fn deploy_typically(
    &Intelligence { sides, commands, .. }: &Intelligence<'_>,
    options: &[Options; 2],
    groundwork: &Groundwork,
    field: &Field,
    report: &Report,
) -> Places {
    let mut taken = groundwork.taken.clone();
    [0, 1].map(|side| {
        let groups = &sides[side].groups;
        let counts: Vec<_> = groups.iter().map(|group| group.size.most()).collect();
        let plan = BattlePlan::draw(&options[side], &mut Lots::Typical);
        let muster = Muster { side, counts: &counts, plan: &plan, is_concerted: options[side].is_concerted };
        let places = groundwork.deploy(&muster, (sides, commands, field), &mut taken);
        for (group, cells) in groups.iter().zip(&places) {
            if group.keys.starts_on_field() && cells.len() < group.size.most() as usize {
                report.error(no_room(group));
            }
        }
        places
    })
}
