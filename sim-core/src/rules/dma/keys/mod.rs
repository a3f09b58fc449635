//! This rule set's keys in a scenario file, and their limits. They are read before anything is worked out from them.

pub(super) mod formulas;
mod ground;
pub(super) mod mechanics;
pub(super) mod stats;
pub(super) mod traits;
pub(super) mod words;

use self::ground::{GroundKeys, LegendEntry};
use self::mechanics::Mechanics;
use self::stats::{GEAR_DECIDES, Stats};
use crate::document::exact::Exact;
use crate::document::fact::{Fact, Facts};
use crate::document::key::{Kind, Shape};
use crate::document::kinds::{Coordinates, Decimal, Dependent, Ends, Flag, Keys, List, Placed, Reference, Whole};
use crate::document::problem::Place;
use crate::document::reader::{Item, Table};
use crate::document::spelling::keyword;
use crate::engine::ground::{Position, Surface};
use crate::rules::dma::constants::{Constants, Terrain};
use crate::rules::dma::space::grid::Rect;
use crate::scenario::algorithm::read_algorithm;
use crate::scenario::arrival::{Arrival, read_wait};
use crate::scenario::map::Map;
use crate::scenario::plan::{Order, Plan};
use crate::scenario::ranks::read_front;
use crate::scenario::revision::GroundEntry;
use crate::scenario::size::MOST_UNITS_A_SIDE;

pub(super) const MOST_MARCH_DAYS: u32 = 10_000;
const MOST_CELLS_ACROSS: i32 = 1000;
const MOST_RELIEF_ENTRIES: usize = 10_000;
const MOST_LEGS: usize = 1000;
const MOST_LEG_CELLS: i64 = 1_000_000;
const MOST_SUPPLY: i64 = 1_000_000_000_000;

#[derive(Debug)]
pub(crate) struct FieldKeys {
    pub terrain: Terrain,
    pub width: i32,
    pub length: i32,
    pub assault: bool,
    pub relief: Vec<ReliefPatch>,
    pub place: Place,
    pub facts: Facts,
}

/// A rectangle of one kind of ground.
#[derive(Debug)]
pub(crate) struct ReliefPatch {
    pub area: Rect,
    pub ground: GroundKeys,
    pub entry: GroundEntry,
}

impl FieldKeys {
    /// Rulebook: a battle in swamp is fought at height -1. Reading: wherever the relief gives no other.
    pub fn base_height(&self, constants: &Constants) -> i32 {
        if self.terrain == Terrain::Swamp { constants.swamp_height } else { 0 }
    }

    /// House: a field in forest is all wood.
    pub fn base_surface(&self) -> Surface {
        if self.terrain == Terrain::Forest { Surface::Forest } else { Surface::Open }
    }

    #[rustfmt::skip]
    pub fn read(mut table: Table<'_>) -> Self {
        let terrain =
            table.key("terrain", "The country in which the battle is fought").read_or(TerrainName, Terrain::Steppe);
        let map = Map::read(&mut table, "-1", LegendEntry);
        let is_drawn = table.has("map");
        let axes = [
            ("width", "The field's cells from west to east", 0),
            ("length", "The field's cells from south to north", 1),
        ];
        let [width, length] = axes.map(|(key, meaning, axis)| {
            let drawn = map.as_ref().map(|map| map.size()[axis]);
            let cells = Whole(drawn.unwrap_or(1)..=MOST_CELLS_ACROSS);
            table.key(key, meaning).required_if(!is_drawn, "30").read_or(cells, drawn.unwrap_or(MOST_CELLS_ACROSS))
        });
        let drawn = map.into_iter().flat_map(|map| map.patches([width, length])).map(|(x, y, (sign, ground))| ReliefPatch {
            area: Rect { west: x.start, east: x.end - 1, south: y.start, north: y.end - 1 },
            ground,
            entry: GroundEntry::Sign(sign),
        });
        let patches = List(Keys(|table: &mut Table<'_>| read_patch(table, width, length)), MOST_RELIEF_ENTRIES);
        let listed =
            table.key("relief", "Rectangles of ground, each laid over those before it").read_or(patches, Vec::new());
        let numbered = |(index, (area, ground))| ReliefPatch { area, ground, entry: GroundEntry::Listed(index) };
        Self {
            terrain,
            width,
            length,
            assault: table.key("assault", "Whether the battle is an assault, in which siege towers build bridges and ramps").read_or(Flag, false),
            relief: drawn.chain(listed.into_iter().enumerate().map(numbered)).collect(),
            place: table.place.clone(),
            facts: table.take_facts(),
        }
    }
}

fn read_patch(table: &mut Table<'_>, width: i32, length: i32) -> Option<(Rect, GroundKeys)> {
    let span = |cells: i32| Ends(Dependent { in_schema: Whole(0..=MOST_CELLS_ACROSS - 1), here: Whole(0..=cells - 1) });
    let x = table.key("x", "The rectangle's first and last column, from the west").required("[0, 9]").read(span(width));
    let y = table.key("y", "The rectangle's first and last row, from the south").required("[0, 9]").read(span(length));
    let ground = GroundKeys::read(table);
    let [west, east] = x?;
    let [south, north] = y?;
    Some((Rect { west, east, south, north }, ground))
}

/// Rulebook: troops cannot enter mountains.
struct TerrainName;

impl Kind<'_> for TerrainName {
    type Value = Terrain;

    fn read(&self, item: &Item<'_>) -> Option<Terrain> {
        if keyword(item.text()?).starts_with("mountain") {
            return item.refuse("troops cannot enter mountains", "cross them by a pass: terrain = \"pass\"");
        }
        item.choice("terrain", &Terrain::ALL.map(|terrain| (terrain.name(), terrain)))
    }

    fn shape(&self) -> Shape {
        Shape::Keyword(Terrain::ALL.map(|terrain| terrain.name().to_owned()).into())
    }

    fn fact(&self, terrain: &Terrain) -> Fact {
        terrain.name().into()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Algorithm {
    #[default]
    Advance,
    Hold,
    Skirmish,
    Flank,
    Hunt,
    SiegeTower,
    Defend,
    // Only an entry of a plan gives the next three.
    Go,
    Withdraw,
    Feign,
}

impl Algorithm {
    pub const NAMED: [(&str, Self); 7] = [
        ("advance", Self::Advance),
        ("hold", Self::Hold),
        ("skirmish", Self::Skirmish),
        ("flank", Self::Flank),
        ("hunt", Self::Hunt),
        ("siege_tower", Self::SiegeTower),
        ("defend", Self::Defend),
    ];

    /// Panics for an algorithm that is not in [`Self::NAMED`].
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// Whether a unit with this algorithm defends a post, at once or when it has finished moving.
    pub fn defends(self) -> bool {
        matches!(self, Self::Defend | Self::Go | Self::Feign)
    }
}

/// How a unit behaves: set by its type, and overridden by its group.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StandingOrders {
    pub algorithm: Algorithm,
    /// The unit type that it hunts.
    pub prey: Option<usize>,
}

impl StandingOrders {
    #[rustfmt::skip]
    pub fn read(table: &mut Table<'_>, inherited: Self, type_names: &[&str]) -> Self {
        let unit_types = Reference("unit type", type_names);
        Self {
            algorithm: read_algorithm(table, &Algorithm::NAMED, inherited.algorithm),
            prey: table.key("prey", "The unit type that a unit with the algorithm `hunt` goes for").read_or_inherit(unit_types, inherited.prey),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SideKeys {
    pub supply: Option<Exact>,
    pub march: Vec<MarchLeg>,
    pub is_surprised: bool,
}

/// A part of a march, in cells or in days; the other is 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MarchLeg {
    pub terrain: Terrain,
    pub cells: Exact,
    pub days: u32,
}

impl SideKeys {
    #[rustfmt::skip]
    pub fn read(table: &mut Table<'_>) -> Self {
        let keys = Self {
            supply: table.key("supply", "The supply that the side has for each day of its march").read(Decimal::between(0, MOST_SUPPLY)),
            march: table.key("march", "The legs of the side's march to the battle").read_or(List(Keys(read_leg), MOST_LEGS), Vec::new()),
            is_surprised: read_surprise(table).unwrap_or(false),
        };
        if keys.march.is_empty() {
            table.refuse_idle(&["supply"], "the side does not march", "add a `march`, or remove `supply`");
        }
        keys
    }
}

fn read_surprise(table: &mut Table<'_>) -> Option<bool> {
    table.key("surprised", "Whether the troops begin surprised: less steady, and unable to brace").read(Flag)
}

#[rustfmt::skip]
fn read_leg(table: &mut Table<'_>) -> Option<MarchLeg> {
    let terrain =
        table.key("terrain", "The country that this leg of the march crosses").required("\"desert\"").read(TerrainName);
    let has_days = table.has("days");
    let days = table.key("days", "The days that this leg of the march takes, in place of `cells`").read_or(Whole(0..=MOST_MARCH_DAYS), 0);
    let cells = table.key("cells", "The length of this leg of the march, in cells").required_if(!has_days, "10");
    let cells = cells.read_or(Decimal::between(0, MOST_LEG_CELLS), Exact::whole(0));
    if has_days && table.has("cells") {
        let cause = format!("`{}` has both cells and days", table.path());
        table.report.error(table.place.problem(cause).fix("keep one of them"));
    }
    Some(MarchLeg { terrain: terrain?, cells, days })
}

#[derive(Clone, Debug)]
pub(crate) struct GroupKeys {
    pub at: Option<(Position, Place)>,
    pub front: Option<u32>,
    pub reserve: bool,
    pub arrival: Option<Arrival>,
    pub wait: u32,
    pub orders: StandingOrders,
    pub plan: Plan<Algorithm>,
    /// `None` leaves it to the side's `surprised`.
    pub is_surprised: Option<bool>,
    /// The stats of its unit type, with any that the group overrides.
    pub stats: Stats,
    pub has_own_stats: bool,
}

impl GroupKeys {
    #[rustfmt::skip]
    pub fn read(table: &mut Table<'_>, stats: Option<&Stats>, type_names: &[&str], field: &FieldKeys, mechanics: &Mechanics) -> Self {
        let at = table.key("at", "The cell [x, y] at the west end of the group's front rank");
        let at = at.read(Placed(Coordinates(Whole(0..=MOST_CELLS_ACROSS - 1))));
        let inherited = stats.cloned().unwrap_or_default();
        let mut keys = Self {
            at: at.map(|([x, y], item)| (Position { x, y }, item.place().clone())),
            front: read_front(table, MOST_UNITS_A_SIDE),
            reserve: table.key("reserve", "Whether the group waits off the field until it is needed").read_or(Flag, false),
            wait: read_wait(table),
            arrival: Arrival::read(table),
            orders: StandingOrders::read(table, inherited.orders, type_names),
            plan: Plan::read(table, &Algorithm::NAMED),
            is_surprised: read_surprise(table),
            stats: inherited,
            has_own_stats: false,
        };
        let own = table.shown_if_given(|table| keys.stats.overridden(table, type_names, mechanics));
        keys.has_own_stats = !own.is_like(&keys.stats);
        keys.stats = own;
        if keys.ever_follows(Algorithm::Hunt) && keys.orders.prey.is_none() && stats.is_some() {
            table.require("prey", "\"archer\"");
        }
        if keys.reserve && keys.arrival.is_some() {
            let cause = format!("`{}` is a reserve, and also arrives at a set step or edge", table.path());
            table.report.error(table.place.problem(cause).fix("keep one of them"));
        }
        keys.refuse_idle_keys(table, field);
        keys
    }

    fn refuse_idle_keys(&self, table: &Table<'_>, field: &FieldKeys) {
        if self.reserve {
            let why = "a reserve comes on at the middle of its side's edge";
            table.refuse_idle(&["at", "front"], why, "remove it, or write `arrives` in place of `reserve`");
        }
        if !self.ever_follows(Algorithm::Hunt) {
            table.refuse_idle(&["prey"], "the group does not hunt", "add `algorithm = \"hunt\"`, or remove `prey`");
        }
        if self.stats.kit.is_some() {
            table.refuse_idle(&["melee_attack"], GEAR_DECIDES, "remove it, or give the group another unit type");
        }
        if self.ever_follows(Algorithm::SiegeTower) && !field.assault {
            let cause = format!("group `{}` has siege towers, which build nothing outside an assault", table.name());
            let fix = "set `assault = true` under [field], or give the group another `algorithm`";
            table.report.refuse_idle(table.place_of("algorithm").problem(cause).fix(fix));
        }
    }

    pub fn starts_on_field(&self) -> bool {
        !self.reserve && self.arrival.is_none()
    }

    /// Whether the group follows `algorithm` from the start, or by an entry of its plan.
    pub fn ever_follows(&self, algorithm: Algorithm) -> bool {
        self.orders.algorithm == algorithm || self.plan.orders().any(|order| order == Order::Follow(algorithm))
    }
}
