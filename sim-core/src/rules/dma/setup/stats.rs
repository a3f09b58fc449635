//! A unit type's stats, under the grid's own melee or the miniature one.

use std::sync::Arc;

use super::keys::Orders;
use crate::document::exact::Exact;
use crate::document::fact::Fact;
use crate::document::kinds::{Decimal, Whole};
use crate::document::reader::Table;
use crate::engine::dice::Chance;
use crate::rules::dma::constants::Constants;
use crate::rules::miniature::Melee;
use crate::rules::miniature::body::Body;
use crate::rules::miniature::gear::{Traits, Weapon};
use crate::rules::miniature::kit::{Kit, Role};
use crate::rules::miniature::strike::{Aspect, Strike};
use crate::scenario::sides::read_cost;

const MOST_STAT: u32 = 10_000;
const MOST_SPEED: u32 = 100;
const MOST_RANGE: u32 = 1000;
const MOST_UPKEEP: i64 = 1_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Stats {
    pub attack: u32,
    /// Under miniature melee it only says whether the unit has a weapon to strike with.
    pub melee_attack: u32,
    pub defence: u32,
    pub speed: u32,
    pub hits: u32,
    pub range: u32,
    pub upkeep: Exact,
    pub orders: Orders,
    /// Its gear and rank, under miniature melee.
    pub kit: Option<Arc<Kit>>,
}

impl Stats {
    /// With its cost.
    pub fn read(table: &mut Table<'_>, type_names: &[&str], constants: &Constants) -> (Self, Exact) {
        let points = || Whole(0..=MOST_STAT);
        let attack =
            table.key("attack", "Its attack").required_if(!constants.is_miniature, "5").stat().read_or(points(), 0);
        let mut stats = Self {
            attack,
            melee_attack: table.key("melee_attack", "Its attack on an adjacent enemy").stat().read_or(points(), attack),
            defence: table.key("defence", "Its defence").required("5").stat().read_or(points(), 0),
            speed: table.key("speed", "Cells a step").required("1").stat().read_or(Whole(0..=MOST_SPEED), 0),
            hits: table.key("hits", "Hits that kill it").stat().read_or(Whole(1..=MOST_STAT), 1),
            range: table.key("range", "It shoots if this is 2 or more").stat().read_or(Whole(0..=MOST_RANGE), 1),
            upkeep: table
                .key("upkeep", "Supply needed each day")
                .read_or(Decimal::between(0, MOST_UPKEEP), Exact::whole(1)),
            orders: Orders::default(),
            kit: None,
        };
        let cost = read_cost(table, Exact::whole(1));
        stats.orders = Orders::read(table, Orders::default(), type_names);
        stats.kit = read_kit(table, constants);
        if let Some(kit) = &stats.kit {
            stats.melee_attack = kit.weapons.iter().any(|weapon| weapon.traits.has(Traits::STRIKES)).into();
            table.show("melee_attack", Fact::None);
        }
        (stats, cost)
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
            _ => self.melee_attack > 0,
        }
    }

    /// House: the unit's `range` in cells stands for the full range of its farthest missile, or of a bow if it has none.
    pub fn grid_shot(&self, melee: &Melee, cells: u32, aspect: Aspect, lands: Chance) -> Option<Strike> {
        let kit = self.kit.as_ref()?;
        let range_mm = |weapon: &&Weapon| weapon.missile.as_ref().map(|missile| missile.range_mm);
        let weapon = kit
            .weapons
            .iter()
            .filter(|weapon| weapon.missile.is_some() && !weapon.traits.has(Traits::STRIKES))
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
