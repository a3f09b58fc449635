//! This rule set's keys in a scenario file, and their limits.

use super::script::{COMPASS, MOST_ENTRIES, Recipient, Script};
use super::stats::{MOST_FIGURES, Stats};
use crate::document::exact::Exact;
use crate::document::fact::Fact;
use crate::document::key::{Key, Kind, Shape};
use crate::document::kinds::{Choice, Coordinates, Decimal, Dependent, Flag, List, Placed, Text, Whole};
use crate::document::problem::Place;
use crate::document::reader::{Item, Table};
use crate::engine::dice::Chance;
use crate::engine::drill::Formation;
use crate::engine::ground::Surface;
use crate::engine::point::Point;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::constants::Constants;
use crate::rules::napoleonic::field::Field;
use crate::rules::napoleonic::geometry::{Base, Heading};
use crate::rules::napoleonic::{to_cm, to_mm};
use crate::scenario::algorithm::{Algorithm, read_algorithm};
use crate::scenario::arrival::{Arrival, read_wait};
use crate::scenario::map::FeatureReader;
use crate::scenario::plan::Plan;
use crate::scenario::ranks::read_front;
use crate::scenario::sides::Edge;

const MOST_TURNS: u32 = 1_000_000;
const MOST_WIDTH_CM: i64 = 20_000;
const MOST_LENGTH_CM: i64 = 1000;
const LEAST_FIELD_CM: i64 = 10;
const MOST_CHAINS: i32 = 10;
const MOST_COMMANDED_GROUPS: usize = 1000;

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

pub(super) fn read_field(mut table: Table<'_>) -> Field {
    let mut read_mm = |key, meaning, default, most| {
        to_mm(table.key(key, meaning).read_or(Decimal::between(LEAST_FIELD_CM, most), Exact::whole(default)))
    };
    let x = read_mm("width", "The table's centimetres from west to east", 240, MOST_WIDTH_CM);
    let y = read_mm("length", "The table's centimetres from south to north", 180, MOST_LENGTH_CM);
    let size = [x, y].map(to_cm);
    let features = FeatureReader { surfaces: &FEATURES, size, largest: MOST_WIDTH_CM, example: "[20, 45]", to_mm }
        .read(&mut table);
    Field::new(Point { x, y }, &features)
}

#[derive(Clone, Debug)]
pub(crate) struct SideKeys {
    /// The side wins if it is unbeaten at the end of this turn.
    pub holds_until: Option<u32>,
}

impl SideKeys {
    pub fn read(table: &mut Table<'_>, max_steps: u32) -> Self {
        let key = table.key("holds_until", "The side wins if it is unbeaten at the end of this turn");
        let holds_until = key.read(Whole(1..=MOST_TURNS));
        if holds_until.is_some_and(|turn| turn > max_steps) {
            table.refuse_idle(&["holds_until"], "it is after the last turn", "lower it, or raise `max_steps`");
        }
        Self { holds_until }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct GroupKeys {
    pub stats: Stats,
    /// The figures in a unit before the group's were shared out.
    pub written_figures: i32,
    /// The chance that a unit has one figure fewer than `stats` says, where the side's `strength` leaves a part of one.
    pub short_by_one: Option<Chance>,
    pub at: Option<(Point, Place)>,
    pub front: Option<u32>,
    pub facing: Option<Heading>,
    pub formation: Formation,
    pub algorithm: Algorithm,
    pub plan: Plan<Algorithm>,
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
        let arm = stats.arm;
        let formation = read_formation(table, arm);
        let at = table.key("at", "[x, y] of the west end of the group's front, in centimetres");
        let at = at.read(Placed(Coordinates(Decimal::between(0, MOST_WIDTH_CM))));
        let [fewest, most] = constants.company_figures;
        let companies = Dependent { in_schema: Whole(1..=MOST_FIGURES), here: Whole(fewest..=most) };
        let chain_figures =
            table.key("chain_figures", "Figures in each skirmish chain").unshown().read_or(companies, fewest);
        let keys = Self {
            stats,
            written_figures: stats.figures,
            short_by_one: None,
            formation,
            at: at.map(|([x, y], item)| (Point { x: to_mm(x), y: to_mm(y) }, item.place().clone())),
            front: read_front(table, super::MOST_UNITS_A_SIDE),
            facing: table
                .key("facing", "The way the group faces: a compass point, or degrees from north")
                .read(Bearing),
            algorithm: read_algorithm(table, &Algorithm::NAMED, Algorithm::Advance),
            plan: Plan::read(table, &Algorithm::NAMED),
            is_reserve: table.key("reserve", "Whether the group is held back as a reserve").read_or(Flag, false),
            wait: read_wait(table),
            arrival: Arrival::read(table),
            script: read_script(table.key("orders", "The cards that the group lays, turn by turn"), arm, false),
            chains: read_chains(table, &stats, chain_figures),
            chain_figures,
            chain_script: read_script(
                table.key("chain_orders", "The cards of the group's chains, turn by turn"),
                arm,
                true,
            ),
            aims_at_generals: table
                .key("aims_at_generals", "Whether a unit gives up one roll of its fire to aim at an enemy general")
                .unshown()
                .read(Flag),
            commands: read_commands(table, arm),
        };
        if keys.chains == 0 {
            table.refuse_idle(&["chain_figures", "chain_orders"], "the group has no chains", "add `chains = 1`");
        }
        if arm == Arm::General {
            table.refuse_idle(&["status", "morale"], "a general does not fight", "remove it");
        }
        if arm == Arm::General || arm.is_cavalry() {
            table.refuse_idle(&["aims_at_generals"], "only infantry and batteries fire", "remove it");
        }
        keys
    }

    /// The turn at whose start the group comes on; 0 if it is there from the first.
    pub fn arrives(&self) -> u32 {
        self.arrival.map_or(0, |arrival| arrival.step)
    }

    /// The way that the group faces at first: as written, or else away from the edge that it comes from.
    pub fn heading(&self, own: Edge) -> Heading {
        let border = self.arrival.unwrap_or(Arrival { step: 0, from: None }).border(own);
        self.facing.unwrap_or(Heading::of(border.inward()))
    }

    /// The frontage, as x, and the depth, as y, of one of the group's units at the start.
    pub fn extent(&self, constants: &Constants) -> Point {
        self.stats.extent(self.stats.figures, self.formation, constants)
    }

    /// The base of one of the group's units at the start.
    pub fn base(&self, centre: Point, own: Edge, constants: &Constants) -> Base {
        Base { centre, way: self.heading(own).way(), half: self.extent(constants).scaled(1, 2) }
    }
}

/// A point of the compass, or degrees.
struct Bearing;

impl Bearing {
    const POINTS: Choice<'static, i32> = Choice("direction", &COMPASS);
    const DEGREES: Whole<i32> = Whole(0..=360);
}

impl Kind<'_> for Bearing {
    type Value = Heading;

    fn read(&self, item: &Item<'_>) -> Option<Heading> {
        let is_named = item.text()?.starts_with(char::is_alphabetic);
        let degrees = if is_named { Self::POINTS.read(item) } else { Self::DEGREES.read(item) };
        degrees.map(Heading::new)
    }

    fn shape(&self) -> Shape {
        Shape::AnyOf(vec![Self::POINTS.shape(), Self::DEGREES.shape()])
    }

    fn fact(&self, heading: &Heading) -> Fact {
        heading.degrees().into()
    }
}

fn read_script(mut key: Key<'_, '_>, arm: Arm, is_chain: bool) -> Script {
    let turn = || Shape::AnyOf(vec![Shape::Text, List(Text, 2).shape()]);
    let item = key.declare(|| Shape::List { entry: turn().into(), least: 0, most: MOST_ENTRIES });
    Script::read(item, Recipient { arm, is_chain })
}

fn read_formation(table: &mut Table<'_>, arm: Arm) -> Formation {
    let written =
        table.key("formation", "The group's formation at the start").read(Placed(Choice("formation", &FORMATIONS)));
    let Some((formation, item)) = written else { return Formation::Line };
    if !arm.can_form(formation) {
        item.refuse::<()>(
            format!("{} cannot be in {}", arm.name(), formation.name()),
            "a battery is `limbered` or `unlimbered`, cavalry has no square, and a general no formation",
        );
    }
    formation
}

fn read_chains(table: &mut Table<'_>, stats: &Stats, chain_figures: i32) -> i32 {
    let chains =
        table.key("chains", "Skirmish chains that each battalion sends out").read_or(Whole(0..=MOST_CHAINS), 0);
    let refuse = |cause: &str, fix: &str| table.report.error(table.place_of("chains").problem(cause).fix(fix));
    if chains > 0 && stats.arm != Arm::Infantry {
        refuse("only a battalion sends out chains", "take the key out");
    } else if chains * chain_figures >= stats.figures {
        let figures = stats.figures;
        let cause =
            format!("{chains} chains of {chain_figures} figures would leave nothing of a battalion of {figures}");
        refuse(&cause, "send out fewer, or give it `formation = \"dispersed\"`");
    }
    chains
}

fn read_commands(table: &mut Table<'_>, arm: Arm) -> Option<Vec<(String, Place)>> {
    let key = table.key("commands", "The groups that a general commands").unshown();
    let (names, item) = key.read(Placed(List(Placed(Text), MOST_COMMANDED_GROUPS)))?;
    if arm != Arm::General {
        return item.refuse("only a general commands other groups", "put `commands` on the general's group");
    }
    Some(names.into_iter().map(|(name, item)| (name, item.place().clone())).collect())
}
