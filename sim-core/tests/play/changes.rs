//! The changes that should do red no harm.

use crate::armies::{Lots, STATUSES};
use crate::games;
use crate::setup::{Group, Rules, Setup, UnitType};

pub struct Change {
    pub name: String,
    pub setup: Setup,
    /// Whether it should do red no good either.
    pub is_neutral: bool,
}

impl Change {
    pub fn neutral(name: &str, setup: Setup) -> Self {
        Self { name: name.to_owned(), setup, is_neutral: true }
    }

    fn gain(name: &str, setup: Setup) -> Self {
        Self { is_neutral: false, ..Self::neutral(name, setup) }
    }
}

pub fn draw(setup: &Setup, lots: &mut Lots) -> Vec<Change> {
    let changed = |change: &dyn Fn(&mut Setup)| {
        let mut setup = setup.clone();
        change(&mut setup);
        setup
    };
    let red = &setup.armies[0];
    let any_group = |lots: &mut Lots| lots.between(0..=red.len() as u32 - 1) as usize;
    let mut changes = Vec::new();
    for &(name, improve) in improvements(setup.rules) {
        let first = any_group(lots);
        let mut units = (0..red.len()).map(|offset| red[(first + offset) % red.len()].unit);
        if let Some((unit, better)) = units.find_map(|unit| Some((unit, improve(setup.unit_types[unit].clone())?))) {
            changes.push(Change::gain(name, changed(&|setup| setup.unit_types[unit] = better.clone())));
        }
    }
    let grown = any_group(lots);
    let few = if setup.rules == Rules::Napoleonic { 1 } else { lots.between(1..=3) };
    changes.push(Change::gain("more", changed(&|setup| setup.armies[0][grown].count += few)));
    let (mob, count) = mob(setup.rules, lots);
    changes.push(Change::gain("mob", changed(&|setup| setup.add_group(0, mob.clone(), count))));
    if setup.rules == Rules::Napoleonic {
        // A first squadron or battery changes how the whole army fights.
        for (name, arm, figures) in [("poor squadron", "'light_cavalry'", 6), ("poor battery", "'foot_artillery'", 3)] {
            let unit = UnitType::default().other("arm", arm).other("status", "'F'").number("figures", figures);
            changes.push(Change::gain(name, changed(&|setup| setup.add_group(0, unit.clone(), 1))));
        }
    }
    changes.push(Change::gain("leader", changed(&|setup| setup.add_group(0, leader(setup.rules), 1))));
    let largest = (0..red.len()).max_by_key(|&group| red[group].count).unwrap();
    let split = changed(&|setup| {
        let Group { unit, count, .. } = red[largest];
        setup.armies[0][largest].count -= count / 2;
        setup.armies[0].push(Group { name: "half".to_owned(), unit, count: count / 2 });
    });
    changes.push(Change::neutral("split", split));
    let cell = if setup.rules == Rules::Napoleonic { 2 } else { 1 };
    changes.push(Change::neutral("wider", changed(&|setup| setup.width += cell)));
    changes.push(Change::neutral("longer", changed(&|setup| setup.length += cell)));
    changes
}

/// A better version of a unit type, if it can be bettered in this way.
type Improvement = (&'static str, fn(UnitType) -> Option<UnitType>);

fn improvements(rules: Rules) -> &'static [Improvement] {
    match rules {
        Rules::Dma => &[
            ("attack", |unit| one_more(unit, "attack")),
            ("melee attack", |unit| one_more(unit, "melee_attack")),
            ("defence", |unit| one_more(unit, "defence")),
            ("hits", |unit| one_more(unit, "hits")),
            ("speed", |unit| one_more(unit, "speed")),
            ("range", |unit| one_more(unit, "range")),
            ("morale", |unit| one_more(unit, "morale")),
        ],
        Rules::Regiments => &[
            ("models", |unit| one_more(unit, "models")),
            ("hits", |unit| one_more(unit, "hits")),
            ("attacks", |unit| one_more(unit, "attacks")),
            ("skill", |unit| one_less(unit, "skill")),
            ("pierce", |unit| one_more(unit, "pierce")),
            ("save", |unit| one_less(unit, "save")),
            ("speed", |unit| one_more(unit, "speed")),
            ("range", |unit| one_more(unit, "range")),
            ("courage", |unit| one_more(unit, "courage")),
        ],
        Rules::Champions => &[
            ("hits", |unit| one_more(unit, "hits")),
            ("power", |unit| one_more(unit, "power")),
            ("armour", |unit| one_more(unit, "armour")),
            ("evasion", |unit| one_more(unit, "evasion")),
            ("strikes back", |unit| one_more(unit, "strikes_back")),
            ("speed", |unit| one_more(unit, "speed")),
            ("range", |unit| one_more(unit, "range")),
        ],
        // Gear is a sure gain only while its weight does not slow a man, as the rulebook has it.
        Rules::Skirmish => &[
            ("stripe", |unit| one_more(unit, "stripes")),
            ("spare knife", |unit| with_gear(unit, "knife")),
            ("spare sling", |unit| with_gear(unit, "sling")),
            ("spare bow", |unit| with_gear(unit, "bow")),
            ("spare sword", |unit| with_gear(unit, "sword")),
            ("spare javelin", |unit| with_gear(unit, "javelin")),
            ("spare crossbow", |unit| with_gear(unit, "crossbow")),
            ("leather", |unit| with_gear(unit, "leather")),
            ("helmet", |unit| with_gear(unit, "open_helmet")),
        ],
        Rules::Napoleonic => &[
            ("figure", |unit| one_more(unit, "figures")),
            ("status", |unit| {
                let status = STATUSES.iter().position(|status| *status == unit.others["status"])?;
                Some(unit.other("status", STATUSES[status.checked_sub(1)?]))
            }),
        ],
    }
}

fn one_more(unit: UnitType, key: &'static str) -> Option<UnitType> {
    let value = *unit.numbers.get(key)?;
    Some(unit.number(key, value + 1))
}

fn one_less(unit: UnitType, key: &'static str) -> Option<UnitType> {
    let value = *unit.numbers.get(key)?;
    Some(unit.number(key, value - 1))
}

/// A figure with one more item, unless it has one of that kind or the weight would slow it.
fn with_gear(mut unit: UnitType, item: &'static str) -> Option<UnitType> {
    let kind = |item: &'static str| item.rsplit('_').next();
    let before = load_class(&unit);
    let is_new = unit.gear.iter().all(|own| kind(own) != kind(item));
    unit.gear.push(item);
    (is_new && load_class(&unit) == before).then_some(unit)
}

/// How many of the rulebook's limits of load a figure is over.
fn load_class(unit: &UnitType) -> usize {
    let kilograms = |item: &&str| match *item {
        "knife" | "sling" => 0.5,
        "javelin" => 1.0,
        "lance" | "halberd" | "closed_helmet" => 3.0,
        "crossbow" => 4.0,
        "shield" | "leather" => 6.0,
        "mail" => 8.0,
        _ => 2.0,
    };
    let load: f64 = unit.gear.iter().map(kilograms).sum();
    let limits: &[f64] = if unit.others.contains_key("mount") { &[15.0, 32.0] } else { &[12.0, 18.0, 24.0] };
    limits.iter().filter(|&&limit| load > limit).count()
}

fn mob(rules: Rules, lots: &mut Lots) -> (UnitType, u32) {
    let unit = UnitType::default();
    match rules {
        Rules::Dma => {
            let peasant = unit.number("attack", 2).number("defence", 3).number("speed", 1);
            (peasant.number("hits", lots.between(1..=2)).number("morale", lots.between(2..=3)), lots.between(6..=20))
        }
        Rules::Regiments => {
            let levy = unit.number("models", 10).number("speed", 1).number("skill", 6);
            (levy.number("courage", lots.between(3..=5)), lots.between(2..=6))
        }
        Rules::Champions => {
            let levy = unit.number("hits", lots.between(4..=8)).number("speed", 1).number("die", 3);
            (levy, lots.between(4..=12))
        }
        Rules::Skirmish => (UnitType { gear: vec!["club"], ..unit }, lots.between(3..=8)),
        Rules::Napoleonic => {
            (unit.other("arm", "'infantry'").other("status", "'F'").number("figures", 12), lots.between(1..=2))
        }
    }
}

fn leader(rules: Rules) -> UnitType {
    let unit = UnitType::default();
    match rules {
        Rules::Dma => {
            let marshal = unit.number("attack", 7).number("defence", 12).number("speed", 1).number("hits", 4);
            marshal.number("morale", 9).number("leadership", 5)
        }
        Rules::Regiments => {
            games::roster(rules).into_iter().find(|unit| unit.numbers.contains_key("leadership")).unwrap()
        }
        // The game has no morale, so its leader is only one good fighter.
        Rules::Champions => unit.number("hits", 30).number("speed", 1).number("power", 5).number("armour", 4),
        // A commander's death loses the battle by the rulebook, so he is a risk and no sure gain.
        Rules::Skirmish => UnitType { gear: vec!["sword", "shield", "open_helmet"], ..unit }.number("stripes", 3),
        Rules::Napoleonic => unit.other("arm", "'general'"),
    }
}
