//! This rule set's keys in a scenario file, and their limits.

use super::stats::Stats;
use crate::document::exact::Exact;
use crate::document::problem::Place;
use crate::document::reader::{Item, Table};
use crate::document::spelling::keyword;
use crate::engine::ground::Position;
use crate::rules::dma::constants::{Constants, MOST_HEIGHT, Terrain};
use crate::rules::dma::march::MOST_MARCH_DAYS;
use crate::rules::dma::space::grid::Rect;
use crate::scenario::arrival::Arrival;
use crate::scenario::map::Map;
use crate::scenario::sides::MOST_UNITS_A_SIDE;

const MOST_CELLS_ACROSS: i32 = 1000;
const MOST_RELIEF_ENTRIES: usize = 10_000;
const MOST_LEGS: usize = 1000;
const MOST_WAIT: u32 = 1_000_000;
const MOST_SUPPLY: Exact = Exact::whole(1_000_000_000_000);
const ZERO: Exact = Exact::whole(0);

#[derive(Debug)]
pub(crate) struct FieldKeys {
    pub(crate) terrain: Terrain,
    pub width: i32,
    pub length: i32,
    pub assault: bool,
    pub relief: Vec<Patch>,
    pub place: Place,
}

/// A rectangle of one height.
#[derive(Debug)]
pub(crate) struct Patch {
    pub area: Rect,
    pub height: i32,
}

impl FieldKeys {
    /// Rulebook: a battle in swamp is fought at height -1. Reading: wherever the relief gives no other.
    pub fn base_height(&self, constants: &Constants) -> i32 {
        if self.terrain == Terrain::Swamp { constants.swamp_height } else { 0 }
    }

    pub fn read(mut table: Table<'_>) -> Self {
        let terrain = table.get("terrain").and_then(|item| read_terrain(&item)).unwrap_or(Terrain::Steppe);
        let map = Map::read(&mut table, "-1", |item| item.whole(-MOST_HEIGHT..=MOST_HEIGHT));
        let is_drawn = table.keys().contains(&"map");
        let [width, length] = [("width", 0), ("length", 1)].map(|(key, axis)| {
            let item = if is_drawn { table.get(key) } else { table.require(key, "30") };
            let drawn = map.as_ref().map(|map| map.size()[axis]);
            item.and_then(|item| item.whole(drawn.unwrap_or(1)..=MOST_CELLS_ACROSS))
                .or(drawn)
                .unwrap_or(MOST_CELLS_ACROSS)
        });
        let drawn = map.into_iter().flat_map(|map| map.patches([width, length])).map(|(x, y, height)| Patch {
            area: Rect { west: x.start, east: x.end - 1, south: y.start, north: y.end - 1 },
            height,
        });
        let read_patch = |item: &Item<'_>| {
            let mut table = item.table();
            let (x, y) = (read_span(&mut table, "x", width), read_span(&mut table, "y", length));
            let height = table.require("height", "-1")?.whole(-MOST_HEIGHT..=MOST_HEIGHT)?;
            let ((west, east), (south, north)) = (x?, y?);
            Some(Patch { area: Rect { west, east, south, north }, height })
        };
        let relief = drawn.chain(table.list("relief", MOST_RELIEF_ENTRIES).iter().filter_map(read_patch)).collect();
        let assault = table.flag("assault").unwrap_or(false);
        Self { terrain, width, length, assault, relief, place: table.place.clone() }
    }
}

fn read_span(table: &mut Table<'_>, key: &'static str, cells: i32) -> Option<(i32, i32)> {
    table.require(key, "[0, 9]")?.span(|end| end.whole(0..=cells - 1))
}

/// Rulebook: troops cannot enter mountains.
fn read_terrain(item: &Item<'_>) -> Option<Terrain> {
    if keyword(item.text()?).starts_with("mountain") {
        return item.refuse("troops cannot enter mountains", "cross them by a pass: terrain = \"pass\"");
    }
    item.choice("terrain", &Terrain::ALL.map(|terrain| (terrain.name(), terrain)))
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
}

impl Algorithm {
    const ALL: [Self; 6] = [Self::Advance, Self::Hold, Self::Skirmish, Self::Flank, Self::Hunt, Self::SiegeTower];

    pub fn name(self) -> &'static str {
        ["advance", "hold", "skirmish", "flank", "hunt", "siege_tower"][self as usize]
    }
}

/// How a unit behaves: set by its type, and overridden by its group.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Orders {
    pub algorithm: Algorithm,
    /// The unit type that it hunts.
    pub prey: Option<usize>,
}

impl Orders {
    pub fn read(table: &mut Table<'_>, inherited: Self, type_names: &[&str]) -> Self {
        let choices = Algorithm::ALL.map(|algorithm| (algorithm.name(), algorithm));
        let algorithm = table.get("algorithm").and_then(|item| item.choice("algorithm", &choices));
        let prey = table.get("prey").and_then(|item| item.reference("unit type", type_names));
        Self { algorithm: algorithm.unwrap_or(inherited.algorithm), prey: prey.or(inherited.prey) }
    }
}

#[derive(Debug)]
pub(crate) struct SideKeys {
    pub supply: Option<Exact>,
    pub(crate) march: Vec<Leg>,
}

/// A part of a march, in cells or in days; the other is 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub terrain: Terrain,
    pub cells: Exact,
    pub days: u32,
}

impl SideKeys {
    pub fn read(table: &mut Table<'_>) -> Self {
        Self {
            supply: table.get("supply").and_then(|item| item.decimal(ZERO..=MOST_SUPPLY)),
            march: table.list("march", MOST_LEGS).iter().filter_map(read_leg).collect(),
        }
    }
}

fn read_leg(item: &Item<'_>) -> Option<Leg> {
    let mut table = item.table();
    let terrain = table.require("terrain", "\"desert\"").and_then(|item| read_terrain(&item));
    let Some(days) = table.get("days") else {
        let cells = table.require("cells", "10")?.decimal(ZERO..=Exact::whole(1_000_000))?;
        return Some(Leg { terrain: terrain?, cells, days: 0 });
    };
    if table.get("cells").is_some() {
        return item.refuse(format!("`{}` has both cells and days", item.path()), "keep one of them");
    }
    Some(Leg { days: days.whole(0..=MOST_MARCH_DAYS)?, cells: ZERO, terrain: terrain? })
}

#[derive(Debug)]
pub(crate) struct GroupKeys {
    pub at: Option<(Position, Place)>,
    pub front: Option<u32>,
    pub reserve: bool,
    pub arrival: Option<Arrival>,
    pub wait: u32,
    pub orders: Orders,
}

impl GroupKeys {
    pub fn read(table: &mut Table<'_>, stats: Option<&Stats>, type_names: &[&str]) -> Self {
        let at = table.get("at").and_then(|item| {
            let [x, y] = item.pair("[x, y]")?.map(|coordinate| coordinate.whole(0..=MOST_CELLS_ACROSS - 1));
            Some((Position { x: x?, y: y? }, item.place().clone()))
        });
        let orders = Orders::read(table, stats.map(|stats| stats.orders).unwrap_or_default(), type_names);
        if orders.algorithm == Algorithm::Hunt && orders.prey.is_none() && stats.is_some() {
            table.require("prey", "\"archer\"");
        }
        let (reserve, arrival) = (table.flag("reserve").unwrap_or(false), Arrival::read(table));
        if reserve && arrival.is_some() {
            let cause = format!("`{}` is a reserve, and also arrives at a set step or edge", table.path());
            table.report.error(table.place.problem(cause).fix("keep one of them"));
        }
        Self {
            at,
            arrival,
            reserve,
            front: table.whole("front", 1..=MOST_UNITS_A_SIDE),

            wait: table.whole("wait", 0..=MOST_WAIT).unwrap_or(0),
            orders,
        }
    }
}
