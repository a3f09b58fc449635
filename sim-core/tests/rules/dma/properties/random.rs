//! Random scenarios, each with what the referee must know of it.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use sim_core::Position;

/// Only a group of the last type arrives late, so that the referee can tell late troops from reserves.
pub const TYPES: [&str; 4] = ["a", "b", "c", "late"];
pub const LATE: usize = 3;
pub const MAX_STEPS: u32 = 300;

// The constants by which the referee judges.
pub const SLOW_COST: u32 = 2;
pub const RALLY_DISTANCE: i32 = 3;
pub const PURSUIT_STEPS: u32 = 8;
pub const SURPRISE_STEPS: u32 = 4;

/// How much of the rules a scenario uses.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// No traits, surprise or kinds of ground, so that the referee can also judge the choice of targets.
    Plain,
    Full,
}

#[derive(Clone)]
pub struct Case {
    pub text: String,
    pub detail: Detail,
    pub types: [UnitType; 4],
    pub sides: [Side; 2],
    /// The south-west and the north-east corner of each patch of mud.
    pub mud: Vec<[Position; 2]>,
}

impl std::fmt::Debug for Case {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.text)
    }
}

#[derive(Clone, Debug)]
pub struct UnitType {
    pub attack: i32,
    pub melee_attack: i32,
    pub speed: i32,
    pub hits: i32,
    pub range: i32,
    pub traits: Traits,
    keys: String,
}

#[derive(Clone, Debug, Default)]
pub struct Traits {
    pub tags: Vec<&'static str>,
    pub braces: Vec<&'static str>,
    pub charge: Option<i32>,
    pub damage: Option<i32>,
    pub strikes: Option<i32>,
    pub min_range: Option<i32>,
    pub reload: Option<i32>,
    pub ammunition: Option<i32>,
    pub splash: Option<i32>,
    pub morale: Option<i32>,
    keys: String,
}

#[derive(Clone, Debug)]
pub struct Side {
    pub break_at_tenths: usize,
    pub is_concerted: bool,
    pub is_surprised: bool,
    /// The step of its late group.
    pub arrives: u32,
    keys: String,
}

fn traits() -> impl Strategy<Value = Traits> {
    let maybe = |values| prop::option::weighted(0.4, values);
    let numbers = [0..4, 1..4, 1..4, 0..4, 0..3, 0..6, 0..3, 0..5].map(maybe);
    let tags = |all: &[&'static str]| subsequence(all.to_vec(), 0..=2);
    let factors = || select(&["", "", "mounted = 2.5", "foot = 0.5, b = 3", "a = 0"][..]);
    let morale = prop::option::weighted(0.8, 1..8);
    (numbers, morale, tags(&["foot", "mounted"]), tags(&["mounted", "a", "b"]), factors(), factors()).prop_map(
        |(numbers, morale, tags, braces, attack_vs, defence_vs)| {
            let names = ["charge", "damage", "strikes", "min_range", "reload", "ammunition", "splash", "leadership"];
            let mut keys = format!(
                ", tags = {tags:?}, braces = {braces:?}, attack_vs = {{ {attack_vs} }}, defence_vs = {{ {defence_vs} }}"
            );
            for (name, value) in names.into_iter().zip(numbers).chain([("morale", morale)]) {
                keys.extend(value.map(|value| format!(", {name} = {value}")));
            }
            let [charge, damage, strikes, min_range, reload, ammunition, splash, _] = numbers;
            Traits { tags, braces, charge, damage, strikes, min_range, reload, ammunition, splash, morale, keys }
        },
    )
}

fn unit_type(detail: Detail) -> impl Strategy<Value = UnitType> {
    let algorithm = select(vec!["advance", "advance", "hold", "skirmish", "flank", "hunt", "siege_tower", "defend"]);
    (0..9, 0..9, 0..9, 0..5, 1..4, -4..7, algorithm, traits()).prop_map(
        move |(attack, melee_attack, defence, speed, hits, range, algorithm, traits)| {
            let range = i32::max(range, 1);
            let (traits, fraction) = if detail == Detail::Plain { (Traits::default(), "") } else { (traits, ".25") };
            let keys = format!(
                "attack = {attack}, melee_attack = {melee_attack}, defence = {defence}{fraction}, speed = {speed}, \
                 hits = {hits}, range = {range}, cost = 1.5, algorithm = '{algorithm}', prey = 'a'{}",
                traits.keys
            );
            UnitType { attack, melee_attack, speed, hits, range, traits, keys }
        },
    )
}

fn side(detail: Detail) -> impl Strategy<Value = Side> {
    let group = (0..LATE, 0..9, any::<bool>(), 0..5, -9..5).prop_map(|(unit, size, is_bought, reserve, wait)| {
        let (key, wait) = (if is_bought { "budget" } else { "count" }, i32::max(wait, 0));
        format!("{{ unit = '{}', {key} = {size}, reserve = {}, wait = {wait} }}", TYPES[unit], reserve == 0)
    });
    let late = (-4..5_i32, 1..20_u32, select(&["north", "east", "south", "west"][..]));
    (prop::collection::vec(group, 1..4), late, 0..30, 0..5, 3..=10_usize, any::<bool>(), 0..4).prop_map(
        move |(groups, (late, arrives, from), supply, days, break_at_tenths, is_concerted, surprise)| {
            let mut keys = format!(
                "supply = {supply}\nmarch = [{{ terrain = 'desert', days = {days} }}]\nbreak_at = {}\n",
                break_at_tenths as f64 / 10.0
            );
            keys.extend(groups.iter().zip('p'..).map(|(group, name)| format!("groups.{name} = {group}\n")));
            if late > 0 {
                keys += &format!(
                    "groups.late = {{ unit = 'late', count = {late}, arrives = {arrives}, from = '{from}' }}\n"
                );
            }
            let is_surprised = detail == Detail::Full && surprise == 0;
            keys += &format!("concerted = {is_concerted}\nsurprised = {is_surprised}\n");
            Side { break_at_tenths, is_concerted, is_surprised, arrives, keys }
        },
    )
}

/// The field's keys, and its patches of mud.
fn field(detail: Detail) -> impl Strategy<Value = (String, Vec<[Position; 2]>)> {
    let terrain = select(&["steppe", "swamp", "pass", "forest"][..]);
    // The wide fields put the armies across the boundary between two words of a board.
    let width = prop_oneof![8..20_i32, 60..66, 124..130];
    (terrain, width, 10..20_i32, any::<bool>()).prop_flat_map(move |(terrain, width, length, assault)| {
        let kinds = ["", "", "mud = 1.5", "kind = 'wood'", "kind = 'rough'", "kind = 'stakes'", "kind = 'water'"];
        let patch = (-5..3, 0..70, 0..length, 0..3, -6..7, select(kinds.to_vec())).prop_map(
            move |(from_centre, across, y, deep, height, kind): (i32, i32, i32, i32, i32, &str)| {
                let from = Position { x: (width / 2 + from_centre).max(0), y };
                let to = Position { x: (from.x + across).min(width - 1), y: (y + deep).min(length - 1) };
                let ground = if detail == Detail::Plain || kind.is_empty() {
                    format!("height = {height}")
                } else {
                    kind.to_owned()
                };
                let keys = format!("{{ x = [{}, {}], y = [{}, {}], {ground} }}", from.x, to.x, from.y, to.y);
                (keys, ground.starts_with("mud").then_some([from, to]))
            },
        );
        prop::collection::vec(patch, 0..5).prop_map(move |patches| {
            let (relief, mud): (Vec<_>, Vec<_>) = patches.into_iter().unzip();
            let relief = relief.join(", ");
            let keys = format!(
                "terrain = '{terrain}'\nwidth = {width}\nlength = {length}\nassault = {assault}\nrelief = [{relief}]"
            );
            (keys, mud.into_iter().flatten().collect())
        })
    })
}

pub fn case(detail: Detail) -> impl Strategy<Value = Case> {
    let types = [(); 4].map(|()| unit_type(detail));
    (field(detail), types, [side(detail), side(detail)]).prop_map(move |((field, mud), types, sides)| {
        let mut text = format!("rules = 'dma'\nmax_steps = {MAX_STEPS}\n[field]\n{field}\n[units]\n");
        text.extend(TYPES.iter().zip(&types).map(|(name, unit)| format!("{name} = {{ {} }}\n", unit.keys)));
        text += &format!("[sides.red]\n{}[sides.blue]\n{}", sides[0].keys, sides[1].keys);
        text += &format!(
            "[constants]\nslow_cost = {SLOW_COST}\nrally_distance = {RALLY_DISTANCE}\npursuit_steps = {PURSUIT_STEPS}\n\
                 surprise_steps = {SURPRISE_STEPS}\nbeaten_share = 1\nrally_die = 12\n"
        );
        Case { text, detail, types, sides, mud }
    })
}
