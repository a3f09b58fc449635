//! The traits of a unit type or a group. Each is absent by default, and all are house rules.

use indexmap::IndexMap;

use crate::document::exact::Exact;
use crate::document::fact::Fact;
use crate::document::key::{Kind, Shape};
use crate::document::kinds::{Decimal, List, Named, Text, Whole};
use crate::document::reader::{Item, Table};
use crate::document::spelling::keyword;
use crate::rules::dma::chances::Factor;

/// In `defence_vs`, any missile.
pub(crate) const SHOT: &str = "shot";
/// Stakes are costly to a unit with this tag.
pub(crate) const MOUNTED: &str = "mounted";

const MOST_TAGS: usize = 100;
const MOST_DAMAGE: u32 = 10_000;
const MOST_STRIKES: u32 = 10;
const MOST_RELOAD: u32 = 1000;
const MOST_AMMUNITION: u32 = 1_000_000;
const MOST_SPLASH: u32 = 10;
const MOST_MORALE: u32 = 10;
const MOST_LEADERSHIP: u32 = 100;
pub(super) const MOST_RANGE: u32 = 1000;

/// Tags are kept in their one spelling, as keywords are.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Traits {
    pub tags: Vec<String>,
    pub attack_vs: IndexMap<String, Exact>,
    pub defence_vs: IndexMap<String, Exact>,
    pub charge: Option<Exact>,
    pub braces: Vec<String>,
    pub damage: Option<u32>,
    pub strikes: Option<u32>,
    pub min_range: Option<u32>,
    pub reload: Option<u32>,
    pub ammunition: Option<u32>,
    pub splash: Option<u32>,
    pub morale: Option<u32>,
    pub leadership: Option<u32>,
}

impl Traits {
    /// What the table leaves out is as in `self`.
    #[rustfmt::skip]
    pub fn amended(&self, table: &mut Table<'_>, type_names: &[&str]) -> Self {
        let tags = || Tags { type_names };
        Self {
            tags: table.key("tags", "Words that other units' traits can name").read_or(tags(), self.tags.clone()),
            attack_vs: table.key("attack_vs", "Multiplies its attack on a target with that tag").multiplier().read_or(Factors(&self.attack_vs), self.attack_vs.clone()),
            defence_vs: table.key("defence_vs", "Multiplies its defence against an attacker with that tag; `shot` is any missile").multiplier().read_or(Factors(&self.defence_vs), self.defence_vs.clone()),
            charge: table.key("charge", "Multiplies the attack of a blow that ends a move").multiplier().read_or_inherit(factor(), self.charge),
            braces: table.key("braces", "Steady and struck from the front, it cancels the charge of units with these tags and strikes first").read_or(tags(), self.braces.clone()),
            damage: table.key("damage", "Hits that one of its hits takes").stat().read_or_inherit(Whole(1..=MOST_DAMAGE), self.damage),
            strikes: table.key("strikes", "Attacks in a turn").stat().read_or_inherit(Whole(1..=MOST_STRIKES), self.strikes),
            min_range: table.key("min_range", "The least range of its shots").stat().read_or_inherit(Whole(0..=MOST_RANGE), self.min_range),
            reload: table.key("reload", "Steps without a shot after each").stat().read_or_inherit(Whole(0..=MOST_RELOAD), self.reload),
            ammunition: table.key("ammunition", "Its shots in all").stat().read_or_inherit(Whole(0..=MOST_AMMUNITION), self.ammunition),
            splash: table.key("splash", "The radius that a shot also hits, friends included").stat().read_or_inherit(Whole(0..=MOST_SPLASH), self.splash),
            morale: table.key("morale", "From 1 to 10; without it a unit never runs").stat().read_or_inherit(Whole(1..=MOST_MORALE), self.morale),
            leadership: table.key("leadership", "The radius in which it steadies friends; its fall shakes the army").stat().read_or_inherit(Whole(0..=MOST_LEADERSHIP), self.leadership),
        }
    }
}

fn factor() -> Decimal {
    Decimal::between(0, Factor::MOST)
}

/// A list of words, or one text as a spreadsheet's cell holds them.
struct Tags<'n> {
    type_names: &'n [&'n str],
}

impl Tags<'_> {
    /// Without commas, each word is a tag, unless together they name a unit type.
    fn split<'t>(&self, cell: &'t str) -> Vec<&'t str> {
        const SEPARATORS: [char; 6] = [',', ';', '+', '|', '/', '\n'];
        if cell.contains(SEPARATORS) || self.type_names.iter().any(|name| keyword(name) == keyword(cell)) {
            cell.split(SEPARATORS).collect()
        } else {
            cell.split_whitespace().collect()
        }
    }
}

impl Kind<'_> for Tags<'_> {
    type Value = Vec<String>;

    fn read(&self, item: &Item<'_>) -> Option<Vec<String>> {
        let words = if item.is_list() {
            item.list(MOST_TAGS).iter().filter_map(Item::text).collect()
        } else {
            self.split(item.text()?)
        };
        if words.len() > MOST_TAGS {
            return item.refuse(format!("`{}` has more than {MOST_TAGS} tags", item.path()), "use fewer");
        }
        Some(words.into_iter().map(keyword).filter(|tag| !tag.is_empty()).collect())
    }

    fn shape(&self) -> Shape {
        Shape::AnyOf(vec![List(Text, MOST_TAGS).shape(), Shape::Text])
    }

    fn fact(&self, tags: &Vec<String>) -> Fact {
        tags.iter().map(String::as_str).collect::<Vec<_>>().into()
    }
}

/// A factor for each of some tags, laid over those that are inherited.
struct Factors<'i>(&'i IndexMap<String, Exact>);

impl Kind<'_> for Factors<'_> {
    type Value = IndexMap<String, Exact>;

    fn read(&self, item: &Item<'_>) -> Option<Self::Value> {
        let own = Named(factor(), MOST_TAGS).read(item)?.into_iter().map(|(tag, factor)| (tag.to_owned(), factor));
        Some(self.0.clone().into_iter().chain(own).collect())
    }

    fn shape(&self) -> Shape {
        Named(factor(), MOST_TAGS).shape()
    }

    fn fact(&self, factors: &Self::Value) -> Fact {
        Fact::List(factors.iter().map(|(tag, factor)| Fact::Text(format!("{tag} ×{factor}"))).collect())
    }
}
