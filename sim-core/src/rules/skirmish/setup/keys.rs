//! This rule set's keys in a scenario file, and their limits.

use crate::document::exact::Exact;
use crate::document::kinds::{Choice, Coordinates, Decimal, Dependent, Flag, Placed};
use crate::document::problem::Place;
use crate::document::reader::Table;
use crate::engine::ground::Surface;
use crate::engine::point::Point;
use crate::rules::skirmish::constants::{Constants, MOST_FIELD_STEPS};
use crate::rules::skirmish::stats::Stats;
use crate::scenario::algorithm::{Algorithm, read_algorithm};
use crate::scenario::arrival::{Arrival, read_wait};
use crate::scenario::map::{Feature, FeatureReader};
use crate::scenario::plan::Plan;
use crate::scenario::ranks::read_front;
use crate::scenario::size::MOST_UNITS_A_SIDE;

const MOST_AT_STEPS: i64 = 100;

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

pub(super) struct FieldKeys {
    /// The north-east corner.
    pub size: Point,
    pub features: Vec<Feature>,
    pub is_width_given: bool,
    pub place: Place,
}

impl FieldKeys {
    /// Rulebook: the field is at most 10 × 14 steps.
    pub fn read(mut table: Table<'_>, constants: &Constants) -> Self {
        let to_mm = |steps| constants.melee.measures.mm(steps);
        let largest = MOST_FIELD_STEPS.into();
        let axes =
            [("width", "The table's steps from west to east"), ("length", "The table's steps from south to north")];
        let size = [0, 1].map(|axis| {
            let (key, meaning) = axes[axis];
            let most = constants.largest_field_steps[axis].into();
            let steps = Dependent { in_schema: Decimal::between(1, largest), here: Decimal::between(1, most) };
            table.key(key, meaning).read_or(steps, Exact::whole(most))
        });
        let features =
            FeatureReader { surfaces: &FEATURES, size, largest, example: "[2, 4.5]", to_mm }.read(&mut table);
        let [x, y] = size.map(to_mm);
        Self { size: Point { x, y }, features, is_width_given: table.has("width"), place: table.place.clone() }
    }
}

/// The kind of fight, which sets the clock.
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

    /// The turns that the engagement's clock allows. Reading: only whole turns count.
    pub fn turns(self, constants: &Constants) -> u32 {
        (constants.engagement_minutes[self as usize] / constants.turn_minutes) as u32
    }

    /// Rulebook: the raiders are at most 15, and a battle is longer only if a side has over 100 soldiers.
    /// `men` is `None` if the sides could not be read.
    pub fn read(
        root: &mut Table<'_>,
        men: Option<[u32; 2]>,
        raiders: Option<u32>,
        constants: &Constants,
    ) -> Option<Self> {
        let engagements = Self::ALL.map(|engagement| (engagement.name(), engagement));
        let written = root
            .key("engagement", "The kind of fight, which sets how many turns it lasts")
            .read(Placed(Choice("engagement", &engagements)));
        let ((engagement, item), men) = written.zip(men)?;
        let raiders = raiders.unwrap_or(0);
        let most_raiders = constants.most_raiders;
        let large = constants.long_battle_soldiers;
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

#[derive(Clone, Debug)]
pub(crate) struct GroupKeys {
    pub at: Option<(Point, Place)>,
    pub front: Option<u32>,
    pub algorithm: Algorithm,
    pub plan: Plan<Algorithm>,
    pub wait: u32,
    pub arrival: Option<Arrival>,
    pub is_ambush: bool,
}

impl GroupKeys {
    pub fn read(table: &mut Table<'_>, stats: Option<&Stats>, constants: &Constants) -> Self {
        let at = table.key("at", "[x, y] of the west end of the group's front, in steps");
        let at = at.read(Placed(Coordinates(Decimal::between(0, MOST_AT_STEPS))));
        let mm = |steps| constants.melee.measures.mm(steps);
        Self {
            at: at.map(|([x, y], item)| (Point { x: mm(x), y: mm(y) }, item.place().clone())),
            front: read_front(table, MOST_UNITS_A_SIDE),
            arrival: Arrival::read(table),
            algorithm: read_algorithm(
                table,
                &Algorithm::NAMED,
                stats.map_or(Algorithm::Advance, |stats| stats.algorithm),
            ),
            wait: read_wait(table),
            is_ambush: table.key("ambush", "Whether the group lies hidden until it can attack").read_or(Flag, false),
            plan: Plan::read(table, &Algorithm::NAMED),
        }
    }
}
