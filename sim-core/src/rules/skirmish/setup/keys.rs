//! This rule set's keys in a scenario file, and their limits.

use super::stats::{Stats, read_holds};
use crate::document::exact::Exact;
use crate::document::problem::Place;
use crate::document::reader::{Item, Table};
use crate::engine::ground::Surface;
use crate::engine::point::Point;
use crate::rules::skirmish::constants::Constants;
use crate::scenario::arrival::Arrival;
use crate::scenario::map::{Feature, Map};
use crate::scenario::sides::MOST_UNITS_A_SIDE;

const MOST_FEATURES: usize = 1000;
const MOST_WAIT: u32 = 1_000_000;
const ZERO: Exact = Exact::whole(0);

const FEATURES: [(&str, Surface); 15] = [
    ("open", Surface::Open),
    ("forest", Surface::Forest),
    ("gentle_hill", Surface::GentleHill),
    ("steep_hill", Surface::SteepHill),
    ("mountain", Surface::SteepHill),
    ("village", Surface::Village),
    ("town", Surface::Town),
    ("river", Surface::Water),
    ("sea", Surface::Water),
    ("swamp", Surface::Swamp),
    ("bridge", Surface::Bridge),
    ("ship", Surface::Bridge),
    ("ford", Surface::Ford),
    ("wall", Surface::Wall),
    ("gate", Surface::Gate),
];

pub(crate) struct FieldKeys {
    /// The north-east corner.
    pub size: Point,
    pub features: Vec<Feature>,
    pub place: Place,
}

impl FieldKeys {
    /// Rulebook: the field is at most 10 × 14 steps.
    pub fn read(mut table: Table<'_>, constants: &Constants) -> Self {
        let mm = |steps| constants.melee.measures.mm(steps);
        let [width, length] = [("width", 0), ("length", 1)].map(|(key, axis)| {
            let most = Exact::whole(constants.largest_field_steps[axis].into());
            table.get(key).and_then(|item| item.decimal(Exact::whole(1)..=most)).unwrap_or(most)
        });
        let read_feature = |item: &Item<'_>| {
            let mut table = item.table();
            let (x, y) = (read_span(&mut table, "x", width), read_span(&mut table, "y", length));
            let surface = table.require("kind", "\"forest\"")?.choice("kind of ground", &FEATURES)?;
            let ([west, east], [south, north]) = (x?.map(mm), y?.map(mm));
            Some(Feature { surface, south_west: Point { x: west, y: south }, north_east: Point { x: east, y: north } })
        };
        let map = Map::read(&mut table, "\"forest\"", |item| item.choice("kind of ground", &FEATURES));
        let drawn = map.into_iter().flat_map(|map| map.patches([mm(width), mm(length)])).map(Feature::from);
        let features = drawn.chain(table.list("features", MOST_FEATURES).iter().filter_map(read_feature)).collect();
        Self { size: Point { x: mm(width), y: mm(length) }, features, place: table.place.clone() }
    }
}

fn read_span(table: &mut Table<'_>, key: &'static str, most: Exact) -> Option<[Exact; 2]> {
    let (from, to) = table.require(key, "[2, 4.5]")?.span(|end| end.decimal(ZERO..=most))?;
    Some([from, to])
}

/// What kind of fight it is, which sets its clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Engagement {
    Battle,
    LongBattle,
    Siege,
    Raid,
}

impl Engagement {
    const ALL: [Self; 4] = [Self::Battle, Self::LongBattle, Self::Siege, Self::Raid];

    pub fn name(self) -> &'static str {
        ["battle", "long_battle", "siege", "raid"][self as usize]
    }

    /// Reading: whole turns only.
    pub fn turns(self, constants: &Constants) -> u32 {
        (constants.engagement_minutes[self as usize] / constants.turn_minutes) as u32
    }

    /// Rulebook: the raiders are at most 15, and a battle is longer only if a side has over 100 soldiers.
    pub fn read(item: &Item<'_>, men: [u32; 2], raiders: Option<u32>, constants: &Constants) -> Option<Self> {
        let engagement = item.choice("engagement", &Self::ALL.map(|engagement| (engagement.name(), engagement)))?;
        let (raiders, most_raiders, large) =
            (raiders.unwrap_or(0), constants.most_raiders, constants.long_battle_soldiers);
        match engagement {
            Self::Raid if raiders > most_raiders => item.refuse(
                format!("a raid has at most {most_raiders} raiders, and this one has {raiders}"),
                "use fewer; the raiders are the first side, unless `attacker` names the other",
            ),
            Self::LongBattle if men.iter().all(|&men| men <= large) => {
                item.refuse(format!("a long battle needs a side of more than {large} soldiers"), "make it a `battle`")
            }
            _ if engagement.turns(constants) == 0 => {
                item.refuse("its clock allows no whole turn", "lower `turn_minutes`")
            }
            _ => Some(engagement),
        }
    }
}

#[derive(Debug)]
pub(crate) struct GroupKeys {
    pub at: Option<(Point, Place)>,
    pub front: Option<u32>,
    pub holds: bool,
    pub wait: u32,
    pub arrival: Option<Arrival>,
    pub is_ambush: bool,
}

impl GroupKeys {
    pub fn read(table: &mut Table<'_>, stats: Option<&Stats>, constants: &Constants) -> Self {
        let at = table.get("at").and_then(|item| {
            let [x, y] = item
                .pair("[x, y]")?
                .map(|steps| Some(constants.melee.measures.mm(steps.decimal(ZERO..=Exact::whole(100))?)));
            Some((Point { x: x?, y: y? }, item.place().clone()))
        });
        Self {
            at,
            front: table.whole("front", 1..=MOST_UNITS_A_SIDE),
            holds: read_holds(table).unwrap_or(stats.is_some_and(|stats| stats.holds)),
            wait: table.whole("wait", 0..=MOST_WAIT).unwrap_or(0),
            arrival: Arrival::read(table),
            is_ambush: table.flag("ambush").unwrap_or(false),
        }
    }
}
