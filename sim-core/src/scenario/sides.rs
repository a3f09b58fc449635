//! Sides and groups: the part of a scenario that all rule sets share.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::course::Course;
use super::group_id::{GroupId, GroupNames};
use super::history::read_course;
use super::revision::{Revision, Setter};
use super::size::{MOST_UNITS_A_SIDE, Measure, Size, UnitTerms, read_size};
use super::unit_types::UnitType;
use crate::document::exact::Exact;
use crate::document::fact::Facts;
use crate::document::kinds::{Choice, Decimal, Flag, Keys, Named, Reference, Text, Whole};
use crate::document::node::Node;
use crate::document::path::Path;
use crate::document::problem::{Place, Problems};
use crate::document::reader::{Report, Table};
use crate::engine::dice::Dice;
use crate::engine::friction::{Quality, draw_qualities};
use crate::engine::outcome::{Column, Ledger};
use crate::engine::rules::{Muster, Scale};

/// The key of what sentences call a side or a group.
pub(super) const NAME: &str = "name";
const MOST_GROUPS: usize = 1000;
const MOST_STRENGTH: i64 = 100;
const MOST_FRICTION: i64 = 2;
/// In hundredths, for a scenario with a `scale`. `docs/history.md` tells how it was fitted.
const FRICTION_OF_REAL_MEN: i64 = 50;

/// A side, with the rule set's `keys` for it and for its groups.
#[derive(Debug)]
pub(crate) struct Side<S, G> {
    pub name: String,
    pub place: Place,
    pub edge: Edge,
    /// The share of the side's strength whose loss in battle breaks it.
    pub break_at: Exact,
    /// Whether the side acts as one army; `None` leaves that to the rule set's constant `concerted`.
    pub is_concerted: Option<bool>,
    /// What the side's groups have been multiplied by.
    pub strength: Exact,
    // The next three are the scenario's, and are the same for both sides.
    pub scale: Scale,
    pub friction: Exact,
    pub course: Arc<Course>,
    pub groups: Vec<Group<G>>,
    pub ledger: Ledger,
    pub keys: S,
    pub facts: Facts,
}

#[derive(Debug)]
pub(crate) struct Group<G> {
    pub name: String,
    pub place: Place,
    pub unit_type: usize,
    /// After its side's `strength`.
    pub size: Size,
    written_size: Size,
    terms: UnitTerms,
    pub keys: G,
    pub facts: Facts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edge {
    South,
    North,
}

impl Edge {
    const NAMED: [(&str, Self); 2] = [("south", Self::South), ("north", Self::North)];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// The way toward the other edge, along y.
    pub fn forward(self) -> i32 {
        if self == Self::South { 1 } else { -1 }
    }

    fn opposite(self) -> Self {
        if self == Self::South { Self::North } else { Self::South }
    }
}

impl<S, G> Side<S, G> {
    /// The losses that break the side, out of its whole `worth`.
    pub fn breaking_point(&self, worth: impl Into<u64>) -> u64 {
        let [part, whole] = [self.break_at.0.numer(), self.break_at.0.denom()].map(|&number| number as u64);
        (part * worth.into()).div_ceil(whole)
    }

    /// Refuses a side of more than `most` units, which the message calls by `noun`.
    pub fn check_size(&self, most: u32, noun: &str, fix: &str, report: &Report) {
        let units = self.most_units();
        if units > most {
            let cause = format!("side `{}` has {units} {noun}, and the limit is {most}", self.name);
            report.error(self.place.problem(cause).fix(fix));
        }
    }

    pub fn most_units(&self) -> u32 {
        self.groups.iter().map(|group| group.size.most()).sum()
    }
}

pub(super) fn all_groups<S, G>(sides: &[Side<S, G>; 2]) -> impl Iterator<Item = GroupId> {
    (0..2).flat_map(|side| (0..sides[side].groups.len()).map(move |group| GroupId { side, group }))
}

pub(super) fn group_names<S, G>(sides: &[Side<S, G>; 2]) -> GroupNames {
    let named = |id: GroupId| (id, format!("{}.{}", sides[id.side].name, sides[id.side].groups[id.group].name));
    GroupNames(all_groups(sides).map(named).collect())
}

/// How well each group fights in one battle.
pub(crate) fn qualities<S, G>(sides: &[Side<S, G>; 2], dice: &mut Dice) -> [Vec<Quality>; 2] {
    draw_qualities(sides[0].friction, sides.each_ref().map(|side| side.groups.len()), dice)
}

/// The sides with a revision's armies, strengths, sizes and orders. In an arena a bought side has a group of each unit type, in
/// their order.
pub(crate) fn revised_sides<U, S: Clone, G: Clone>(
    sides: &[Side<S, G>; 2],
    units: &[UnitType<U>],
    revision: Revision<'_>,
    read_group: impl Fn(&mut Table<'_>, Option<&U>) -> G,
    report: &Report,
) -> [Side<S, G>; 2] {
    [0, 1].map(|index| {
        let side = &sides[index];
        let strength = revision.value(&Setter::Strength(index)).unwrap_or(side.strength);
        let sized = |group: &Group<G>, size| Group {
            name: group.name.clone(),
            place: group.place.clone(),
            size,
            keys: group.keys.clone(),
            facts: Facts::new(),
            ..*group
        };
        let revised = |(number, group): (usize, &Group<G>)| {
            let terms = UnitTerms { cost: units[group.unit_type].cost, ..group.terms };
            let set = |(_, measure)| Some((measure, revision.value(&Setter::Size(index, number, measure))?));
            let budget = group.written_size.budget.map(|budget| (Measure::Budget, budget));
            let size = match Measure::ALL.into_iter().find_map(set).or(budget) {
                // One over the limit is enough for the side to be refused.
                Some((measure, amount)) => {
                    Size::of(measure, amount, terms).unwrap_or(Size::counted(MOST_UNITS_A_SIDE + 1))
                }
                None => group.written_size,
            };
            let mut revised = sized(group, size.times(strength, terms));
            if let Some((_, node)) =
                revision.groups.iter().find(|(id, _)| *id == GroupId { side: index, group: number })
            {
                let mut table = Table::at(node, Path::of(&["sides", &side.name, "groups", &group.name]), report);
                revised.keys = read_group(&mut table, Some(&units[group.unit_type].stats));
                // Its unit type and its size have been read already.
                table.abandon();
            }
            revised
        };
        let groups: Vec<_> = match revision.armies[index] {
            Some(army) => army.iter().map(|&(unit, count)| sized(&side.groups[unit], Size::counted(count))).collect(),
            None => side.groups.iter().enumerate().map(revised).collect(),
        };
        let side = Side {
            name: side.name.clone(),
            place: side.place.clone(),
            ledger: Ledger::new(groups.iter().map(|group| (group.unit_type, units[group.unit_type].cost))),
            groups,
            strength,
            is_concerted: revision
                .value(&Setter::Concerted(index))
                .map(|it| it > Exact::whole(0))
                .or(side.is_concerted),
            course: if revision.armies == [None; 2] { side.course.clone() } else { Arc::default() },
            keys: side.keys.clone(),
            facts: Facts::new(),
            ..*side
        };
        check_side(&side, report);
        side
    })
}

impl Muster {
    /// `own_columns` is the rule set's table of its own figures for each side, by name.
    pub fn new<U, S, G, V>(
        units: &[UnitType<U>],
        sides: &[Side<S, G>; 2],
        own_columns: &[(&'static str, V)],
    ) -> Result<Self, Problems> {
        let type_names: Vec<_> = units.iter().map(|unit| unit.name.as_str()).collect();
        let own: Vec<_> = own_columns.iter().map(|&(name, _)| name).collect();
        let columns_of = |side: usize| sides[side].ledger.columns(side, &sides[side].name, &type_names, &own);
        let columns =
            [columns_of(0), columns_of(1), (1..=sides[0].course.fact_count()).map(Column::of_course).collect()]
                .concat();
        let mut names = BTreeSet::new();
        if let Some(twin) = columns.iter().find(|column| !names.insert(&column.name)) {
            let cause = format!("two columns of the results would be called `{}`", twin.name);
            return Err(sides[twin.side].place.problem(cause).fix("rename a side or a unit type").into());
        }
        let groups = || sides.iter().flat_map(|side| &side.groups);
        let type_name = |group: &Group<G>| units[group.unit_type].name.clone();
        Ok(Self {
            scale: sides[0].scale,
            friction: sides[0].friction,
            side_names: [0, 1].map(|side| sides[side].name.clone()),
            fielded_types: groups().map(type_name).collect(),
            bought_types: groups().filter(|group| group.size.budget.is_some()).map(type_name).collect(),
            columns,
        })
    }
}

/// Each group's side, name and table.
pub(super) fn written_groups(document: &Node) -> impl Iterator<Item = (&String, &String, &Node)> {
    let sides = document.get("sides").and_then(Node::entries).into_iter().flatten();
    sides.flat_map(|(side, node)| {
        node.get("groups").and_then(Node::entries).into_iter().flatten().map(move |(name, group)| (side, name, group))
    })
}

/// What differs between rule sets in the keys that they share.
pub(crate) struct SideDefaults<U> {
    pub break_at: Exact,
    /// The men to each figure, unless the scenario has a `[scale]`.
    pub men: u32,
    /// The figures in one unit of a type.
    pub figures: fn(&U) -> u32,
    /// Whether the rules fix how many of a type a side has, so that the side's `strength` does not multiply them.
    pub is_fixed_in_number: fn(&U) -> bool,
}

impl<U> SideDefaults<U> {
    /// A unit is one figure and one man, and a side fights to the last.
    pub const PLAIN: Self = Self { break_at: Exact::whole(1), men: 1, figures: |_| 1, is_fixed_in_number: |_| false };
}

/// Reads `[scale]`, `friction` and `[sides]`; `None` unless there are two. `read_group` is given the group's unit type, if known.
pub(crate) fn read_sides<U, S, G>(
    root: &mut Table<'_>,
    units: &[UnitType<U>],
    defaults: &SideDefaults<U>,
    read_side: impl Fn(&mut Table<'_>) -> S,
    read_group: impl Fn(&mut Table<'_>, Option<&U>) -> G,
) -> Option<[Side<S, G>; 2]> {
    let scale = read_scale(
        root.key("scale", "The men and the metres that the game's units and measures stand for").table(),
        defaults.men,
    );
    let usual_friction = if root.has("scale") { Exact::new(FRICTION_OF_REAL_MEN, 100) } else { Exact::whole(0) };
    let friction = root.key(
        "friction",
        "How much each group's fighting quality varies from battle to battle; by default 0 unless there is a `scale`",
    );
    let friction = friction.read_or(Decimal::between(0, MOST_FRICTION), usual_friction);
    let course = read_course(root);
    let side = |table: &mut Table<'_>| {
        table.shown_if_given(|table| {
            table.key(NAME, "What sentences call the side, such as \"the English\"").read(Text)
        });
        let edge = table.key("edge", "The edge at the side's back; south is y = 0").read(Choice("edge", &Edge::NAMED));
        let break_at = table.key("break_at", "The share of the side's fighting worth whose loss breaks it");
        let break_at = break_at.read_or(Decimal::positive(1), defaults.break_at);
        let (strength, is_concerted) = table.shown_if_given(read_strength_and_concert);
        let keys = read_side(table);
        let terms = |index: usize| {
            let UnitType { cost, stats, .. } = &units[index];
            let is_fixed_in_number = (defaults.is_fixed_in_number)(stats);
            UnitTerms { cost: *cost, men: scale.men * (defaults.figures)(stats), is_fixed_in_number }
        };
        let groups = read_groups(table, |table| read_one_group(table, units, terms, strength, &read_group));
        let side = Side {
            name: table.name().to_owned(),
            place: table.place.clone(),
            edge: Edge::South,
            break_at,
            is_concerted,
            strength,
            scale,
            friction,
            course: Arc::default(),
            ledger: Ledger::new(groups.iter().map(|group| (group.unit_type, units[group.unit_type].cost))),
            groups,
            keys,
            facts: table.take_facts(),
        };
        check_side(&side, table.report);
        Some((side, edge))
    };
    let sides = root.key("sides", "The two sides, by name").read(Named(Keys(side), MOST_GROUPS));
    let (sides, edges): (Vec<_>, Vec<_>) = sides.into_iter().flatten().map(|(_, side)| side).unzip();
    if sides.len() != 2 {
        let cause = format!("a battle has two sides, and this scenario has {}", sides.len());
        let place = sides.get(2).map_or(root.place_of("sides"), |third| &third.place);
        root.report
            .error(place.problem(cause).fix("write [sides.red] and [sides.blue]; allies are groups of one side"));
    }
    let mut sides = sides.try_into().ok()?;
    assign_edges(&mut sides, [edges[0], edges[1]], root.report);
    // A group that could not be read is left out, and the course would then seem to name one that was never written.
    if !root.report.has_errors() {
        let course = Arc::new(Course::read(&course, &group_names(&sides), root.report));
        sides.iter_mut().for_each(|side| side.course = Arc::clone(&course));
    }
    Some(sides)
}

fn read_strength_and_concert(table: &mut Table<'_>) -> (Exact, Option<bool>) {
    let strength = table.key("strength", "Multiplies the size of each of the side's groups; the dice round it");
    let strength = strength.read_or(Decimal::positive(MOST_STRENGTH), Exact::whole(1));
    let strength = match &table.report.strength_factor {
        Some((side, factor)) if side == table.name() => Exact(strength.0 * factor.0),
        _ => strength,
    };
    (strength, table.key("concerted", "Whether the side acts as one army, and not each unit for itself").read(Flag))
}

/// Gives each side its edge. The first is in the south, unless either side says otherwise.
fn assign_edges<S, G>(sides: &mut [Side<S, G>; 2], written: [Option<Edge>; 2], report: &Report) {
    if written[0].is_some() && written[0] == written[1] {
        report.error(sides[1].place.problem("both sides have the same edge").fix("make one south and the other north"));
    }
    let first = written[0].or(written[1].map(Edge::opposite)).unwrap_or(Edge::South);
    for (side, edge) in sides.iter_mut().zip([first, first.opposite()]) {
        side.edge = edge;
        side.facts.insert("edge", edge.name().into());
    }
}

fn read_scale(mut table: Table<'_>, default_men: u32) -> Scale {
    Scale {
        men: table.key("men", "The men that one unit or figure stands for").read_or(Whole(1..=1_000_000), default_men),
        metres: table
            .key("metres", "The metres that one cell, step or centimetre stands for")
            .read(Decimal::positive(1_000_000)),
    }
}

fn check_side<S, G>(side: &Side<S, G>, report: &Report) {
    if side.name.trim().eq_ignore_ascii_case("draw") {
        let cause = "a side cannot be called `draw`, which is what the results call no winner";
        report.error(side.place.problem(cause).fix("rename the side"));
    }
    side.check_size(MOST_UNITS_A_SIDE, "units", "let each unit stand for more men", report);
}

fn read_groups<G>(side: &mut Table<'_>, read: impl Fn(&mut Table<'_>) -> Option<Group<G>>) -> Vec<Group<G>> {
    if side.keys_under("groups").is_empty() {
        let fix = format!("add a table like [{}.groups.line], with a `unit` and a `count`", side.path());
        side.report.error(side.place.problem(format!("side `{}` has no groups", side.name())).fix(fix));
    }
    let groups = side.key("groups", "The side's groups, by name").read(Named(Keys(read), MOST_GROUPS));
    groups.into_iter().flatten().map(|(_, group)| group).collect()
}

fn read_one_group<U, G>(
    table: &mut Table<'_>,
    units: &[UnitType<U>],
    terms: impl Fn(usize) -> UnitTerms,
    strength: Exact,
    read_keys: impl Fn(&mut Table<'_>, Option<&U>) -> G,
) -> Option<Group<G>> {
    let names: Vec<_> = units.iter().map(|unit| unit.name.as_str()).collect();
    let unit_type = table
        .key("unit", "The unit type that the group is made of")
        .required("\"knight\"")
        .read(Reference("unit type", &names));
    table.key(NAME, "What sentences call the group, such as \"Bruce's reserve\"").unshown().read(Text);
    let unit = unit_type.map(|index| &units[index]);
    let terms = unit_type.map(terms);
    let written_size = read_size(table, unit.map(|unit| unit.name.as_str()).zip(terms));
    let size = written_size.zip(terms).map(|(size, terms)| size.times(strength, terms));
    size.inspect(|size| table.show("count", size.mean()));
    if let Some(unit) = unit.filter(|_| size.is_some_and(Size::is_bought))
        && let Some(problem) = unit.missing_cost(&format!("`{}.budget` cannot buy it", table.path()))
    {
        table.report.refuse_unmeant(problem);
    }
    let keys = read_keys(table, unit.map(|unit| &unit.stats));
    Some(Group {
        name: table.name().to_owned(),
        place: table.place.clone(),
        unit_type: unit_type?,
        size: size?,
        written_size: written_size?,
        terms: terms?,
        keys,
        facts: table.take_facts(),
    })
}
