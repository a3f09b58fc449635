//! Weight classes and mounts, as data. Every cell becomes a constant.

use super::gear_table::Sourced;
use super::{Measures, PRICES};
use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::{self, House, Reading, Rulebook};
use crate::document::exact::Exact;
use crate::engine::dice::Chance;

/// A weight class: the greatest load in it, and how far a figure of it moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Class {
    pub name: &'static str,
    /// `None` if the class bears any load.
    pub most_kg: Option<Exact>,
    pub move_mm: i32,
}

#[derive(Clone, Debug)]
pub(crate) struct Mount {
    pub name: &'static str,
    /// The weight classes of its riders, lightest first.
    pub classes: Vec<Class>,
    pub price: Exact,
    pub most_crew: u32,
    /// The share of the hits that fall on the animal and not on the man.
    pub hit_share: Chance,
    /// The share of the hits on the animal that fall where it can be killed.
    pub vital_share: Chance,
    pub is_barded: bool,
    /// Rulebook: an elephant is hurt only at the eyes and ears.
    pub has_thick_hide: bool,
}

/// A name, the greatest load, and the move in steps and fingers.
type ClassRow = (&'static str, Option<Sourced>, (&'static str, i32));

struct MountRow(&'static str, &'static [ClassRow], Sourced, (i32, Origin), &'static str, &'static str);

const FOOT: [ClassRow; 3] = [
    ("light_foot", Some(("12", Rulebook)), ("2", 0)),
    ("medium_foot", Some(("18", Rulebook)), ("1", 1)),
    ("heavy_foot", Some(("24", Rulebook)), ("1", 0)),
];
const LIGHT_RIDER: ClassRow = ("light_rider", Some(("15", Rulebook)), ("3", 1));
const HEAVY_RIDER: ClassRow = ("heavy_rider", Some(("32", Rulebook)), ("2", 1));
/// Reading: "fully armed" is a heavy rider's load.
const FULLY_ARMED: Option<Sourced> = Some(("32", Reading));

/// Name, classes, price, most men, share of hits, and vital share of those.
#[rustfmt::skip]
const MOUNTS: &[MountRow] = &[
    MountRow("horse",        &[LIGHT_RIDER, HEAVY_RIDER],                          ("1/3", Rulebook), (1, House),    "0.3", "0.2"),
    MountRow("barded_horse", &[("heavy_rider", Some(("32", Rulebook)), ("2", 0))], ("1/2", House),    (1, House),    "0.3", "0.2"),
    MountRow("camel",        &[("rider", None, ("2", 0))],                         ("1/2", Rulebook), (2, House),    "0.4", "0.2"),
    MountRow("chariot",      &[("crew", FULLY_ARMED, ("2", 1))],                   ("5/3", Reading),  (3, House),    "0.4", "0.2"),
    MountRow("cart",         &[("crew", FULLY_ARMED, ("2", 1))],                   ("5/3", Reading),  (4, House),    "0.4", "0.2"),
    MountRow("ox",           &[("crew", None, ("1", 0))],                          ("4/3", House),    (4, House),    "0.4", "0.2"),
    MountRow("elephant",     &[("crew", FULLY_ARMED, ("2", 0))],                   ("2", Rulebook),   (5, Rulebook), "0.75", "0.05"),
];

pub(crate) const MOST_CREW: i32 = 10;

pub(super) fn read_foot_classes(c: &mut ConstantReader<'_>, measures: Measures) -> [Class; 3] {
    FOOT.map(|row| read_class(c, row, measures))
}

#[rustfmt::skip]
pub(super) fn read(c: &mut ConstantReader<'_>, measures: Measures) -> Vec<Mount> {
    let vital_meaning = "Share of the hits on this mount that kill it: on its head, or an elephant's eyes and ears";
    let mount = |&MountRow(name, classes, price, crew, hit_share, vital_share): &MountRow| {
        c.within(name, |c| Mount {
            name,
            classes: classes.iter().map(|&row| read_class(c, row, measures)).collect(),
            price: c.decimal(price.1, "price", price.0, PRICES, "The price of this mount in coins, with any vehicle or barding"),
            most_crew: c.whole(crew.1, "most_crew", crew.0, 1..=MOST_CREW, "The most men that this mount carries") as u32,
            hit_share: c.chance(House, "hit_share", hit_share, "Share of the hits on a rider that fall on this mount"),
            vital_share: c.chance(House, "vital_share", vital_share, vital_meaning),
            is_barded: name == "barded_horse",
            has_thick_hide: name == "elephant",
        })
    };
    MOUNTS.iter().map(mount).collect()
}

fn read_class(c: &mut ConstantReader<'_>, (name, most_kg, pace): ClassRow, measures: Measures) -> Class {
    c.within(name, |c| Class {
        name,
        most_kg: most_kg.map(|(kg, origin)| {
            c.decimal(origin, "most_kg", kg, "0"..="10000", "The heaviest load of this weight class, in kilograms")
        }),
        move_mm: measures.read(c, Rulebook, "move", pace, "How far a figure of this weight class moves in a turn"),
    })
}
