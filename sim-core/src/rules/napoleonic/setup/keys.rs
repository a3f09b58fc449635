//! This rule set's keys in a scenario file, and their limits.

use crate::document::exact::Exact;
use crate::document::problem::Place;
use crate::document::reader::{Item, Table};
use crate::engine::drill::Formation;
use crate::engine::ground::Surface;
use crate::engine::point::Point;
use crate::rules::napoleonic::CM;
use crate::rules::napoleonic::constants::Constants;
use crate::rules::napoleonic::field::Field;
use crate::rules::napoleonic::geometry::Heading;
use crate::rules::napoleonic::orders::{COMPASS, Recipient, Script};
use crate::rules::napoleonic::setup::stats::{Arm, Stats};
use crate::scenario::arrival::Arrival;
use crate::scenario::map::{Feature, Map};
use crate::scenario::sides::Edge;

const MOST_FEATURES: usize = 1000;
const MOST_TURNS: u32 = 1_000_000;
const MOST_CM: [i64; 2] = [20_000, 1000];

const FEATURES: [(&str, Surface); 11] = [
    ("open", Surface::Open),
    ("forest", Surface::Forest),
    ("wood", Surface::Forest),
    ("village", Surface::Village),
    ("hill", Surface::GentleHill),
    ("swamp", Surface::Swamp),
    ("stream", Surface::Ford),
    ("ford", Surface::Ford),
    ("river", Surface::Water),
    ("sea", Surface::Water),
    ("bridge", Surface::Bridge),
];
pub(super) const FORMATIONS: [(&str, Formation); 7] = [
    ("line", Formation::Line),
    ("column", Formation::Column),
    ("square", Formation::Square),
    ("march", Formation::March),
    ("dispersed", Formation::Dispersed),
    ("unlimbered", Formation::Line),
    ("limbered", Formation::March),
];

fn mm(item: &Item<'_>, least_cm: i64, most_cm: Exact) -> Option<i32> {
    item.decimal(Exact::whole(least_cm)..=most_cm).map(|cm| (cm.millionths() / 100_000) as i32)
}

pub(super) fn read_field(mut table: Table<'_>) -> Field {
    let [x, y] = [("width", 240, MOST_CM[0]), ("length", 180, MOST_CM[1])].map(|(key, default, most)| {
        table.get(key).and_then(|item| mm(&item, 10, Exact::whole(most))).unwrap_or(default * CM)
    });
    let read_feature = |item: &Item<'_>| {
        let mut table = item.table();
        let spans = [("x", x), ("y", y)].map(|(key, most)| {
            let most = Exact::new(most.into(), CM.into());
            let ends = table.require(key, "[20, 45]")?.span(|end| end.decimal(Exact::whole(0)..=most))?;
            Some(<[_; 2]>::from(ends).map(|cm| (cm.millionths() / 100_000) as i32))
        });
        let surface = table.require("kind", "\"forest\"")?.choice("kind of ground", &FEATURES)?;
        let ([west, east], [south, north]) = (spans[0]?, spans[1]?);
        Some(Feature { surface, south_west: Point { x: west, y: south }, north_east: Point { x: east, y: north } })
    };
    let map = Map::read(&mut table, "\"forest\"", |item| item.choice("kind of ground", &FEATURES));
    let drawn = map.into_iter().flat_map(|map| map.patches([x, y])).map(Feature::from);
    Field::new(
        Point { x, y },
        &drawn.chain(table.list("features", MOST_FEATURES).iter().filter_map(read_feature)).collect::<Vec<_>>(),
    )
}

#[derive(Debug)]
pub(crate) struct SideKeys {
    /// It wins if it is unbeaten at the end of this turn.
    pub holds_until: Option<u32>,
}

impl SideKeys {
    pub fn read(table: &mut Table<'_>) -> Self {
        Self { holds_until: table.whole("holds_until", 1..=MOST_TURNS) }
    }
}

/// What the doctrine does with a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stance {
    Advance,
    Hold,
}

#[derive(Debug)]
pub(crate) struct GroupKeys {
    pub stats: Stats,
    pub at: Option<(Point, Place)>,
    pub front: Option<u32>,
    pub facing: Option<Heading>,
    pub formation: Formation,
    pub stance: Stance,
    pub is_reserve: bool,
    pub wait: u32,
    pub arrival: Option<Arrival>,
    pub script: Script,
    pub chains: i32,
    pub chain_figures: i32,
    pub chain_script: Script,
    pub aims_at_generals: Option<bool>,
    pub commands: Option<Vec<(String, Place)>>,
}

impl GroupKeys {
    pub fn read(table: &mut Table<'_>, unit_type: Option<&Stats>, constants: &Constants) -> Self {
        if unit_type.is_none() {
            table.abandon();
        }
        let stats = unit_type.unwrap_or(&Stats::BATTALION).amended(table);
        let (arm, [fewest, most]) = (stats.arm, constants.company_figures);
        let chain_figures = table.whole("chain_figures", fewest..=most).unwrap_or(fewest);
        let stances = [("advance", Stance::Advance), ("hold", Stance::Hold)];
        Self {
            stats,
            at: table.get("at").and_then(|item| {
                let [x, y] = item.pair("[x, y]")?.map(|cm| mm(&cm, 0, Exact::whole(MOST_CM[0])));
                Some((Point { x: x?, y: y? }, item.place().clone()))
            }),
            front: table.whole("front", 1..=super::MOST_UNITS_A_SIDE),
            facing: table.get("facing").and_then(|item| read_facing(&item)),
            formation: read_formation(table, arm),
            stance: table
                .get("algorithm")
                .and_then(|item| item.choice("algorithm", &stances))
                .unwrap_or(Stance::Advance),
            is_reserve: table.flag("reserve").unwrap_or(false),
            wait: table.whole("wait", 0..=MOST_TURNS).unwrap_or(0),
            arrival: Arrival::read(table),
            script: Script::read(table.get("orders"), Recipient { arm, is_chain: false }),
            chains: table.get("chains").and_then(|item| read_chains(&item, &stats, chain_figures)).unwrap_or(0),
            chain_figures,
            chain_script: Script::read(table.get("chain_orders"), Recipient { arm, is_chain: true }),
            aims_at_generals: table.flag("aims_at_generals"),
            commands: table.get("commands").and_then(|item| read_commands(&item, arm)),
        }
    }

    /// The turn at whose start it comes on; 0 if it is there from the first.
    pub fn arrives(&self) -> u32 {
        self.arrival.map_or(0, |arrival| arrival.step)
    }

    /// The way that it faces at first: as written, or else away from the edge that it comes from.
    pub fn heading(&self, own: Edge) -> Heading {
        let border = self.arrival.unwrap_or(Arrival { step: 0, from: None }).border(own);
        self.facing.unwrap_or(Heading::of(border.inward()))
    }
}

fn read_facing(item: &Item<'_>) -> Option<Heading> {
    let is_named = item.text()?.starts_with(char::is_alphabetic);
    if is_named { item.choice("direction", &COMPASS) } else { item.whole(0..=360) }.map(Heading::new)
}

fn read_formation(table: &mut Table<'_>, arm: Arm) -> Formation {
    let written = table.get("formation").and_then(|item| match item.choice("formation", &FORMATIONS)? {
        formation if arm.can_form(formation) => Some(formation),
        formation => item.refuse(
            format!("{} cannot be in {}", arm.name(), formation.name()),
            "a battery is `limbered` or `unlimbered`, cavalry has no square, and a general no formation",
        ),
    });
    written.unwrap_or(Formation::Line)
}

fn read_chains(item: &Item<'_>, stats: &Stats, chain_figures: i32) -> Option<i32> {
    match item.whole(0..=10)? {
        chains if chains > 0 && stats.arm != Arm::Infantry => {
            item.refuse("only a battalion sends out chains", "take the key out")
        }
        chains if chains * chain_figures >= stats.figures => item.refuse(
            format!(
                "{chains} chains of {chain_figures} figures would leave nothing of a battalion of {}",
                stats.figures
            ),
            "send out fewer, or give it `formation = \"dispersed\"`",
        ),
        chains => Some(chains),
    }
}

fn read_commands(item: &Item<'_>, arm: Arm) -> Option<Vec<(String, Place)>> {
    if arm != Arm::General {
        return item.refuse("only a general commands other groups", "put `commands` on the general's group");
    }
    item.list(1000).iter().map(|name| Some((name.text()?.to_owned(), name.place().clone()))).collect()
}
