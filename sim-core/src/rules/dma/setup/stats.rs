//! A unit type's stats, under the grid's own melee or the miniature one.

use std::sync::Arc;

use super::keys::Orders;
use super::matchups::Matchup;
use super::traits::{MOST_RANGE, MOUNTED, Traits};
use crate::document::exact::Exact;
use crate::document::fact::Fact;
use crate::document::key::{Kind, Shape};
use crate::document::kinds::{Decimal, Whole};
use crate::document::reader::{Item, Table};
use crate::document::spelling::keyword;
use crate::engine::dice::Chance;
use crate::rules::dma::chances::{Factor, POINT, Points, points};
use crate::rules::dma::constants::Constants;
use crate::rules::miniature::Melee;
use crate::rules::miniature::body::Body;
use crate::rules::miniature::gear::{Weapon, WeaponFlags};
use crate::rules::miniature::kit::{Kit, Role};
use crate::rules::miniature::strike::{Aspect, Strike};
use crate::scenario::sides::read_cost;

const MOST_STAT: u32 = 10_000;
const MOST_SPEED: u32 = 100;
const MOST_UPKEEP: i64 = 1_000_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Stats {
    /// Its unit type's name, as a tag.
    name_tag: String,
    pub attack: Points,
    /// Under miniature melee it only says whether the unit has a weapon to strike with.
    pub melee_attack: Points,
    /// Otherwise it follows `attack`.
    has_own_melee_attack: bool,
    pub defence: Points,
    pub speed: u32,
    pub hits: u32,
    pub range: u32,
    pub upkeep: Exact,
    pub orders: Orders,
    /// Its gear and rank, under miniature melee.
    pub kit: Option<Arc<Kit>>,
    pub traits: Traits,
}

impl Stats {
    /// A unit type, with its cost.
    pub fn read(table: &mut Table<'_>, type_names: &[&str], constants: &Constants) -> (Self, Exact) {
        if !constants.is_miniature {
            table.require("attack", "5");
        }
        let defaults =
            Self { name_tag: keyword(table.name()), hits: 1, range: 1, upkeep: Exact::whole(1), ..Self::default() };
        let mut stats = defaults.with_numbers(table, false);
        let cost = read_cost(table, Exact::whole(1));
        stats.orders = Orders::read(table, Orders::default(), type_names);
        stats.kit = read_kit(table, constants);
        if let Some(kit) = &stats.kit {
            let has_weapon = kit.weapons.iter().any(|weapon| weapon.flags.has(WeaponFlags::STRIKES));
            stats.melee_attack = if has_weapon { POINT } else { 0 };
            table.show("melee_attack", Fact::None);
        }
        stats.traits = table.traits(|table| stats.traits.amended(table, type_names));
        (stats, cost)
    }

    /// With the stats that a group gives in place of these.
    pub fn overridden(&self, table: &mut Table<'_>, type_names: &[&str]) -> Self {
        let mut stats = self.clone().with_numbers(table, true);
        if self.kit.is_some() {
            stats.melee_attack = self.melee_attack;
        }
        stats.traits = self.traits.amended(table, type_names);
        stats
    }

    /// What the table leaves out is as in `self`.
    #[rustfmt::skip]
    fn with_numbers(self, table: &mut Table<'_>, is_group: bool) -> Self {
        let attack = table.key("attack", "Its attack").stat().read_or(Rating, self.attack);
        let melee_attack = if self.has_own_melee_attack { self.melee_attack } else { attack };
        Self {
            attack,
            has_own_melee_attack: self.has_own_melee_attack || table.has("melee_attack"),
            melee_attack: table.key("melee_attack", "Its attack on an adjacent enemy").stat().read_or(Rating, melee_attack),
            defence: table.key("defence", "Its defence").required_unless(is_group, "5").stat().read_or(Rating, self.defence),
            speed: table.key("speed", "Cells a step").required_unless(is_group, "1").stat().read_or(Whole(0..=MOST_SPEED), self.speed),
            hits: table.key("hits", "Hits that kill it").stat().read_or(Whole(1..=MOST_STAT), self.hits),
            range: table.key("range", "It shoots if this is 2 or more").stat().read_or(Whole(0..=MOST_RANGE), self.range),
            upkeep: table.key("upkeep", "Supply needed each day").read_or(Decimal::between(0, MOST_UPKEEP), self.upkeep),
            ..self
        }
    }

    /// Whether it is the same in all that a group can override.
    pub fn is_like(&self, other: &Self) -> bool {
        let numbers = |it: &Self| (it.attack, it.melee_attack, it.defence, it.speed, it.hits, it.range, it.upkeep);
        numbers(self) == numbers(other) && self.traits == other.traits
    }

    /// Its unit type's name is one, and so is `mounted` for a miniature with a mount.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        let rides = self.kit.as_ref().is_some_and(|kit| kit.mount.is_some());
        self.traits.tags.iter().chain([&self.name_tag]).map(String::as_str).chain(rides.then_some(MOUNTED))
    }

    /// A cell with no comma is read as a tag for each word, so a tag of several words may be all of those.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags().any(|own| own == tag) || tag.split('_').eq(self.traits.tags.iter().map(String::as_str))
    }

    /// The tags of others that its traits name.
    pub fn named_tags(&self) -> impl Iterator<Item = &str> {
        let Traits { attack_vs, defence_vs, braces, .. } = &self.traits;
        attack_vs.keys().chain(defence_vs.keys()).chain(braces).map(String::as_str)
    }

    /// The same unit with no shots left.
    pub fn spent(&self) -> Self {
        Self { attack: 0, range: 1, ..self.clone() }
    }

    /// House: a fighter has an attack above 0.
    pub fn is_fighter(&self) -> bool {
        self.attack > 0 || self.melee_attack > 0
    }

    #[inline]
    pub fn shoots(&self) -> bool {
        self.attack > 0 && self.range >= 2
    }

    /// Whether its blows can hurt a man of that type, once he is on foot and at a stand.
    pub fn can_strike(&self, target: &Self) -> bool {
        match (&self.kit, &target.kit) {
            (Some(kit), Some(target)) => {
                kit.best_blow(Body::fresh(kit, 1), target, Body::fresh(target, 1).dismounted(), false).is_some()
            }
            _ => self.melee_attack > 0 && Matchup::between(self, target).attack != Factor::ZERO,
        }
    }

    /// House: the unit's `range` in cells stands for the full range of its farthest missile, or of a bow if it has none.
    pub fn grid_shot(&self, melee: &Melee, cells: u32, aspect: Aspect, lands: Chance) -> Option<Strike> {
        let kit = self.kit.as_ref()?;
        let range_mm = |weapon: &&Weapon| weapon.missile.as_ref().map(|missile| missile.range_mm);
        let weapon = kit
            .weapons
            .iter()
            .filter(|weapon| weapon.missile.is_some() && !weapon.flags.has(WeaponFlags::STRIKES))
            .max_by_key(range_mm);
        let weapon = weapon.unwrap_or_else(|| melee.bow());
        let distance_mm = i64::from(range_mm(&weapon)?) * i64::from(cells) / i64::from(self.range.max(1));
        let mut strike = Strike::shot(melee, kit, weapon, aspect, i32::try_from(distance_mm).ok()?)?;
        strike.lands = lands;
        Some(strike)
    }
}

/// Gear is checked wherever `melee` is given, so that a sweep can try both kinds, but is used only in miniature melee.
fn read_kit(table: &mut Table<'_>, constants: &Constants) -> Option<Arc<Kit>> {
    let Some(melee) = &constants.melee else {
        let fix = "add `melee = \"skirmish\"` at the top of the file";
        return table.get("gear")?.refuse("gear is used only in miniature melee", fix);
    };
    if !constants.is_miniature {
        table.unshown(|table| Kit::read(table, melee, Role::Warrior));
        return None;
    }
    Some(Arc::new(Kit::read(table, melee, Role::Warrior)))
}

/// An attack or a defence.
#[derive(Clone, Copy)]
struct Rating;

impl Kind<'_> for Rating {
    type Value = Points;

    fn read(&self, item: &Item<'_>) -> Option<Points> {
        Decimal::between(0, MOST_STAT.into()).read(item).map(points)
    }

    fn shape(&self) -> Shape {
        Decimal::between(0, MOST_STAT.into()).shape()
    }

    fn fact(&self, value: &Points) -> Fact {
        Exact::from_millionths(*value as i64).into()
    }
}
