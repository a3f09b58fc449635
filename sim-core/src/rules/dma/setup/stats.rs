//! A unit type's stats, under the grid's own melee or the miniature one.

use std::sync::Arc;

use super::keys::Orders;
use crate::document::exact::Exact;
use crate::document::reader::Table;
use crate::engine::dice::Chance;
use crate::rules::dma::constants::Constants;
use crate::rules::miniature::Melee;
use crate::rules::miniature::body::Body;
use crate::rules::miniature::gear::{Traits, Weapon};
use crate::rules::miniature::kit::{Kit, Role};
use crate::rules::miniature::strike::{Aspect, Strike};

const MOST_STAT: u32 = 10_000;
const MOST_SPEED: u32 = 100;
const MOST_RANGE: u32 = 1000;
const MOST_UPKEEP: Exact = Exact::whole(1_000_000);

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
    pub fn read(table: &mut Table<'_>, type_names: &[&str], constants: &Constants) -> Self {
        // Gear is checked wherever `melee` is given, so that a sweep can try both kinds.
        let kit = constants.melee.as_ref().map(|melee| Kit::read(table, melee, Role::Warrior));
        if let Some(gear) = table.get("gear").filter(|_| kit.is_none()) {
            gear.refuse::<()>(
                "gear is used only in miniature melee",
                "add `melee = \"skirmish\"` at the top of the file",
            );
        }
        let kit = kit.filter(|_| constants.is_miniature).map(Arc::new);
        let attack = if kit.is_some() { table.get("attack") } else { table.require("attack", "5") };
        let attack = attack.and_then(|item| item.whole(0..=MOST_STAT)).unwrap_or(0);
        let melee_attack = table.whole("melee_attack", 0..=MOST_STAT).unwrap_or(attack);
        let can_strike = |kit: &Arc<Kit>| kit.weapons.iter().any(|weapon| weapon.traits.has(Traits::STRIKES));
        let mut required = |key, example, most| table.require(key, example).and_then(|item| item.whole(0..=most));
        Self {
            attack,
            melee_attack: kit.as_ref().map_or(melee_attack, |kit| can_strike(kit).into()),
            defence: required("defence", "5", MOST_STAT).unwrap_or(0),
            speed: required("speed", "1", MOST_SPEED).unwrap_or(0),
            hits: table.whole("hits", 1..=MOST_STAT).unwrap_or(1),
            range: table.whole("range", 0..=MOST_RANGE).unwrap_or(1),
            upkeep: table
                .get("upkeep")
                .and_then(|item| item.decimal(Exact::whole(0)..=MOST_UPKEEP))
                .unwrap_or(Exact::whole(1)),
            orders: Orders::read(table, Orders::default(), type_names),
            kit,
        }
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
