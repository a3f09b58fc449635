//! The traits of a unit type or a group. Each is absent by default, and all are house rules.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::document::exact::Exact;
use crate::document::fact::Fact;
use crate::document::key::{Kind, Shape};
use crate::document::kinds::{Decimal, List, Named, Text, Whole};
use crate::document::reader::{Item, Table};
use crate::document::spelling::keyword;
use crate::rules::dma::multiplier::Multiplier;

/// The tag that stands for any missile in `defence_vs`.
pub(crate) const SHOT: &str = "shot";
/// Stakes are costly to a unit with this tag.
pub(crate) const MOUNTED: &str = "mounted";

const MOST_TAGS: usize = 100;
const MOST_DAMAGE: u32 = 10_000;
const MOST_STRIKES: u32 = 10;
const MOST_MODELS: u32 = 1000;
const MOST_RELOAD: u32 = 1000;
const MOST_AMMUNITION: u32 = 1_000_000;
const MOST_SPLASH: u32 = 10;
const MOST_MORALE: u32 = 10;
const MOST_LEADERSHIP: u32 = 100;
pub(super) const MOST_RANGE: u32 = 1000;

/// Tags are held in the one spelling that `keyword` gives, so that they can be compared. The lists are shared, since
/// every troop of every varied battle has a copy.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Traits {
    pub tags: Arc<[String]>,
    pub attack_vs: Arc<IndexMap<String, Exact>>,
    pub defence_vs: Arc<IndexMap<String, Exact>>,
    pub charge: Option<Exact>,
    pub braces: Arc<[String]>,
    pub damage: Option<u32>,
    pub strikes: Option<u32>,
    pub strikes_back: Option<u32>,
    pub models: Option<u32>,
    pub min_range: Option<u32>,
    pub reload: Option<u32>,
    pub ammunition: Option<u32>,
    pub splash: Option<u32>,
    pub morale: Option<u32>,
    pub leadership: Option<u32>,
}

impl Traits {
    /// These traits, with any that the table gives in their place.
    #[rustfmt::skip]
    pub fn amended(&self, table: &mut Table<'_>, type_names: &[&str]) -> Self {
        let tags = || Tags { type_names };
        let mut traits = Self {
            tags: table.key("tags", "Words by which other units' traits can name this unit").read_or(tags(), self.tags.to_vec()).into(),
            attack_vs: table.key("attack_vs", "For each tag, multiplies a unit's attack on a target that has it").multiplier().read_or(TagFactors(&self.attack_vs), IndexMap::clone(&self.attack_vs)).into(),
            defence_vs: table.key("defence_vs", "For each tag, multiplies a unit's defence against an attacker that has it; `shot` is any missile").multiplier().read_or(TagFactors(&self.defence_vs), IndexMap::clone(&self.defence_vs)).into(),
            charge: table.key("charge", "Multiplies the attack of a blow that ends a move; 0 is no charge").multiplier().read_or_inherit(factor(), self.charge),
            braces: table.key("braces", "Tags of the enemies whose charge on its front a steady unit cancels, and whom it strikes first").read_or(tags(), self.braces.to_vec()).into(),
            damage: table.key("damage", "How many of a target's `hits` a unit takes with each hit").stat().read_or_inherit(Whole(1..=MOST_DAMAGE), self.damage),
            strikes: table.key("strikes", "Attacks that a unit makes in a turn").stat().read_or_inherit(Whole(1..=MOST_STRIKES), self.strikes),
            strikes_back: table.key("strikes_back", "Blows that a unit answers in a step, at once").stat().read_or_inherit(Whole(0..=MOST_STRIKES), self.strikes_back),
            models: table.key("models", "The models in a unit, each of `hits`, which stand on one cell and are bought as one").stat().read_or_inherit(Whole(1..=MOST_MODELS), self.models),
            min_range: table.key("min_range", "The fewest cells from which a unit can shoot").stat().read_or_inherit(Whole(0..=MOST_RANGE), self.min_range),
            reload: table.key("reload", "Steps for which a unit cannot shoot after a turn in which it has").stat().read_or_inherit(Whole(0..=MOST_RELOAD), self.reload),
            ammunition: table.key("ammunition", "Shots that a unit has for the whole battle").stat().read_or_inherit(Whole(0..=MOST_AMMUNITION), self.ammunition),
            splash: table.key("splash", "Cells round its target within which a shot also attacks every unit, friends included").stat().read_or_inherit(Whole(0..=MOST_SPLASH), self.splash),
            morale: table.key("morale", "How much a unit bears before it runs, from 1 to 10; without it a unit never runs").stat().read_or_inherit(Whole(1..=MOST_MORALE), self.morale),
            leadership: table.key("leadership", "Cells within which a leader steadies friends; his fall shakes those who have no other").stat().read_or_inherit(Whole(0..=MOST_LEADERSHIP), self.leadership),
        };
        // People write 0 for "none". Nobody means a charge that cancels the blow.
        if traits.charge.take_if(|charge| *charge == Exact::whole(0)).is_some() {
            table.show("charge", Fact::None);
        }
        traits
    }
}

fn factor() -> Decimal {
    Decimal::between(0, Multiplier::MOST)
}

/// A list of words, or one text as a spreadsheet's cell holds them.
struct Tags<'n> {
    type_names: &'n [&'n str],
}

impl Tags<'_> {
    /// Without commas or slashes, each word is a tag, unless together they name a unit type.
    fn split<'t>(&self, cell: &'t str) -> Vec<&'t str> {
        const SEPARATORS: [char; 5] = [',', ';', '+', '|', '\n'];
        let is_name = || self.type_names.iter().any(|name| keyword(name) == keyword(cell));
        if cell.contains(SEPARATORS) || cell.contains('/') || is_name() {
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
struct TagFactors<'i>(&'i IndexMap<String, Exact>);

impl Kind<'_> for TagFactors<'_> {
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
