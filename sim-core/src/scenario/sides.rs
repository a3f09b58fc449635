//! Unit types, sides and groups: the part of a scenario that all rule sets share.

use std::collections::BTreeSet;

use super::history::MOST_MEN;
use crate::document::exact::Exact;
use crate::document::fact::{Facts, facts};
use crate::document::problem::{Place, Problems};
use crate::document::reader::{Report, Table};
use crate::engine::dice::Dice;
use crate::engine::outcome::Ledger;
use crate::engine::rules::{Muster, Scale};

const MOST_UNIT_TYPES: usize = 1000;
const MOST_GROUPS: usize = 1000;
const MOST_COST: i64 = 1_000_000;
const MOST_BUDGET: i64 = 1_000_000_000_000;
pub(crate) const MOST_UNITS_A_SIDE: u32 = 100_000;

/// A unit type, with the rule set's `stats`.
#[derive(Debug)]
pub(crate) struct UnitType<U> {
    pub name: String,
    pub cost: Exact,
    pub stats: U,
}

/// A side, with the rule set's `keys` for it and for its groups.
#[derive(Debug)]
pub(crate) struct Side<S, G> {
    pub name: String,
    pub place: Place,
    pub edge: Edge,
    /// The share of its strength whose loss in battle breaks it.
    pub break_at: Exact,
    pub scale: Scale,
    pub groups: Vec<Group<G>>,
    pub ledger: Ledger,
    pub keys: S,
}

#[derive(Debug)]
pub(crate) struct Group<G> {
    pub name: String,
    pub place: Place,
    pub unit_type: usize,
    pub size: Size,
    pub keys: G,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edge {
    South,
    North,
}

impl Edge {
    pub fn name(self) -> &'static str {
        if self == Self::South { "south" } else { "north" }
    }

    /// The way toward the other edge, along y.
    pub fn forward(self) -> i32 {
        if self == Self::South { 1 } else { -1 }
    }

    fn opposite(self) -> Self {
        if self == Self::South { Self::North } else { Self::South }
    }
}

/// How many units a group has: `fewest`, and one more with chance `spare / price`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub fewest: u32,
    spare: u64,
    price: u64,
    budget: Option<Exact>,
    /// If that is how it was given.
    pub men: Option<u32>,
}

impl Size {
    fn counted(count: u32) -> Self {
        Self { fewest: count, spare: 0, price: 1, budget: None, men: None }
    }

    /// `None` if the budget buys more than a side may have.
    fn bought(budget: Exact, cost: Exact) -> Option<Self> {
        let money = i128::from(budget.numerator()) * i128::from(cost.denominator());
        let price = i128::from(cost.numerator()) * i128::from(budget.denominator());
        let fewest = u32::try_from(money.checked_div(price)?).ok().filter(|&count| count <= MOST_UNITS_A_SIDE)?;
        Some(Self {
            fewest,
            spare: (money % price) as u64,
            price: u64::try_from(price).ok()?,
            budget: Some(budget),
            men: None,
        })
    }

    pub fn most(self) -> u32 {
        self.fewest + u32::from(self.spare > 0)
    }

    /// A budget that does not divide evenly is rounded by the dice, so that it is right on average.
    pub fn roll(self, dice: &mut Dice) -> u32 {
        self.fewest + u32::from(dice.chance(self.spare, self.price))
    }
}

impl<S, G> Side<S, G> {
    /// The losses that break it, out of `strength`.
    pub fn breaking_point(&self, strength: u32) -> u32 {
        (self.break_at.0 * i64::from(strength)).ceil().to_integer() as u32
    }

    pub fn most_units(&self) -> u32 {
        self.groups.iter().map(|group| group.size.most()).sum()
    }
}

impl<G> Group<G> {
    /// The facts that every rule set shows of a group.
    pub fn facts<U>(&self, units: &[UnitType<U>]) -> Facts {
        let (unit, size) = (&units[self.unit_type], self.size);
        let spare_millionths = u128::from(size.spare) * 1_000_000 / u128::from(size.price);
        let count = Exact::from_millionths(i64::from(size.fewest) * 1_000_000 + spare_millionths as i64);
        facts! { "unit" => unit.name.as_str(), "count" => count, "budget" => size.budget, "men" => size.men }
    }
}

impl Muster {
    /// `own_measures` are the rule set's own figures for each side.
    pub fn new<U, S, G>(
        units: &[UnitType<U>],
        sides: &[Side<S, G>; 2],
        own_measures: &[&'static str],
    ) -> Result<Self, Problems> {
        let type_names: Vec<_> = units.iter().map(|unit| unit.name.as_str()).collect();
        let columns_of = |side: usize| sides[side].ledger.columns(side, &sides[side].name, &type_names, own_measures);
        let columns = [columns_of(0), columns_of(1)].concat();
        let mut names = BTreeSet::new();
        if let Some(twin) = columns.iter().find(|column| !names.insert(&column.name)) {
            let cause = format!("two columns of the results would be called `{}`", twin.name);
            return Err(sides[twin.side].place.problem(cause).fix("rename a side or a unit type").into());
        }
        let groups = || sides.iter().flat_map(|side| &side.groups);
        let type_name = |group: &Group<G>| units[group.unit_type].name.clone();
        Ok(Self {
            scale: sides[0].scale,
            side_names: [0, 1].map(|side| sides[side].name.clone()),
            fielded_types: groups().map(type_name).collect(),
            bought_types: groups().filter(|group| group.size.budget.is_some()).map(type_name).collect(),
            columns,
        })
    }
}

/// Reads `[units]`. `read_stats` is given every type's name, and returns the
/// stats with the cost that applies when the table gives none.
pub(crate) fn read_units<U>(
    root: &mut Table<'_>,
    mut read_stats: impl FnMut(&mut Table<'_>, &[&str]) -> (U, Exact),
) -> Vec<UnitType<U>> {
    let entries = root.table("units").named(MOST_UNIT_TYPES);
    let names: Vec<_> = entries.iter().map(|entry| entry.0).collect();
    let read = |(name, item): (&str, crate::document::reader::Item<'_>)| {
        let mut table = item.table();
        let (stats, default_cost) = read_stats(&mut table, &names);
        let cost = table.get("cost").and_then(|cost| cost.decimal(Exact::whole(0)..=Exact::whole(MOST_COST)));
        UnitType { name: name.to_owned(), cost: cost.unwrap_or(default_cost), stats }
    };
    entries.into_iter().map(read).collect()
}

/// What differs between rule sets in the keys that they share.
pub(crate) struct SideDefaults<U> {
    pub break_at: Exact,
    /// The men to each figure, unless the scenario has a `[scale]`.
    pub men: u32,
    /// The figures in one unit of a type.
    pub figures: fn(&U) -> u32,
}

impl<U> SideDefaults<U> {
    /// A unit is one figure and one man, and a side fights to the last.
    pub const PLAIN: Self = Self { break_at: Exact::whole(1), men: 1, figures: |_| 1 };
}

/// Reads `[scale]` and `[sides]`; `None` if there are not two. `read_group` is given the group's unit type, if that is known.
pub(crate) fn read_sides<U, S, G>(
    root: &mut Table<'_>,
    units: &[UnitType<U>],
    defaults: &SideDefaults<U>,
    mut read_side: impl FnMut(&mut Table<'_>) -> S,
    mut read_group: impl FnMut(&mut Table<'_>, Option<&U>) -> G,
) -> Option<[Side<S, G>; 2]> {
    let (scale, table) = (read_scale(root.table("scale"), defaults.men), root.table("sides"));
    let men_in = |stats: &U| scale.men * (defaults.figures)(stats);
    let (place, report) = (table.place, table.report);
    let mut edges = Vec::new();
    let mut sides = Vec::new();
    for (name, item) in table.named(MOST_GROUPS) {
        let mut table = item.table();
        let edge =
            table.get("edge").and_then(|edge| edge.choice("edge", &[("south", Edge::South), ("north", Edge::North)]));
        edges.push(edge);
        let shares = Exact::from_millionths(1)..=Exact::whole(1);
        let break_at = table.get("break_at").and_then(|item| item.decimal(shares)).unwrap_or(defaults.break_at);
        let keys = read_side(&mut table);
        let entries = table.table("groups").named(MOST_GROUPS);
        if entries.is_empty() {
            let fix = format!("add a table like [{}.groups.line], with a `unit` and a `count`", table.path());
            report.error(table.place.problem(format!("side `{name}` has no groups")).fix(fix));
        }
        let groups: Vec<_> = entries
            .iter()
            .filter_map(|(name, item)| read_one_group(name, item.table(), units, men_in, &mut read_group))
            .collect();
        let ledger = Ledger::new(groups.iter().map(|group| (group.unit_type, units[group.unit_type].cost)));
        let side = Side {
            name: name.to_owned(),
            place: table.place.clone(),
            edge: Edge::South,
            break_at,
            scale,
            groups,
            ledger,
            keys,
        };
        check_side(&side, report);
        sides.push(side);
    }
    let mut sides: [_; 2] = sides
        .try_into()
        .map_err(|sides: Vec<Side<S, G>>| {
            let cause = format!("a battle has two sides, and this scenario has {}", sides.len());
            let place = sides.get(2).map_or(place, |third| &third.place);
            report.error(place.problem(cause).fix("write [sides.red] and [sides.blue]; allies are groups of one side"));
        })
        .ok()?;
    if edges[0].is_some() && edges[0] == edges[1] {
        report.error(sides[1].place.problem("both sides have the same edge").fix("make one south and the other north"));
    }
    sides[0].edge = edges[0].or(edges[1].map(Edge::opposite)).unwrap_or(Edge::South);
    sides[1].edge = sides[0].edge.opposite();
    Some(sides)
}

fn read_scale(mut table: Table<'_>, default_men: u32) -> Scale {
    let lengths = Exact::from_millionths(1)..=Exact::whole(1_000_000);
    Scale {
        men: table.whole("men", 1..=1_000_000).unwrap_or(default_men),
        metres: table.get("metres").and_then(|item| item.decimal(lengths)),
    }
}

fn check_side<S, G>(side: &Side<S, G>, report: &Report) {
    if side.name.trim().eq_ignore_ascii_case("draw") {
        let cause = "a side cannot be called `draw`, which is what the results call no winner";
        report.error(side.place.problem(cause).fix("rename the side"));
    }
    let units = side.most_units();
    if units > MOST_UNITS_A_SIDE {
        let cause = format!("side `{}` has {units} units, and the limit is {MOST_UNITS_A_SIDE}", side.name);
        report.error(side.place.problem(cause).fix("let each unit stand for more men"));
    }
}

fn read_one_group<U, G>(
    name: &str,
    mut table: Table<'_>,
    units: &[UnitType<U>],
    men_in: impl Fn(&U) -> u32,
    read_keys: &mut impl FnMut(&mut Table<'_>, Option<&U>) -> G,
) -> Option<Group<G>> {
    let names: Vec<_> = units.iter().map(|unit| unit.name.as_str()).collect();
    let unit_type = table.require("unit", "\"knight\"").and_then(|unit| unit.reference("unit type", &names));
    let unit = unit_type.map(|index| &units[index]);
    let size = read_size(&mut table, unit, men_in);
    let keys = read_keys(&mut table, unit.map(|unit| &unit.stats));
    Some(Group { name: name.to_owned(), place: table.place.clone(), unit_type: unit_type?, size: size?, keys })
}

fn read_size<U>(table: &mut Table<'_>, unit: Option<&UnitType<U>>, men_in: impl Fn(&U) -> u32) -> Option<Size> {
    let given: Vec<_> = ["count", "budget", "men"].into_iter().filter_map(|key| Some((key, table.get(key)?))).collect();
    let item = match &given[..] {
        [(one, _), (other, item), ..] => {
            let cause =
                format!("`{}` has both a {one} and {}", table.path(), if *other == "men" { "men" } else { "a budget" });
            return item.refuse(cause, "keep one of them");
        }
        [("budget", item)] => item,
        [("men", item)] => {
            // To the nearest unit, but no men are rounded away to nothing.
            let (men, each) = (item.whole(0..=MOST_MEN)?, men_in(&unit?.stats));
            let count = ((men + each / 2) / each).clamp(men.min(1), MOST_UNITS_A_SIDE + 1);
            return Some(Size { men: Some(men), ..Size::counted(count) });
        }
        _ => return table.require("count", "10")?.whole(0..=MOST_UNITS_A_SIDE).map(Size::counted),
    };
    let (budget, unit) = (item.decimal(Exact::whole(0)..=Exact::whole(MOST_BUDGET))?, unit?);
    Size::bought(budget, unit.cost).or_else(|| {
        let cause = format!(
            "a budget of {budget} buys more than {MOST_UNITS_A_SIDE} of `{}`, which costs {}",
            unit.name, unit.cost
        );
        item.refuse(cause, "lower the budget or raise the cost")
    })
}
