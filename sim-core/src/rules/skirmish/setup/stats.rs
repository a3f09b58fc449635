//! A unit type's gear, role and crew.

use crate::document::exact::Exact;
use crate::document::reader::Table;
use crate::rules::miniature::Melee;
use crate::rules::miniature::body::Body;
use crate::rules::miniature::gear::{Missile, Traits};
use crate::rules::miniature::kit::{Kit, Role};

/// A unit type.
#[derive(Debug)]
pub(crate) struct Stats {
    pub kit: Kit,
    pub role: Role,
    pub crew: u32,
    pub holds: bool,
}

impl Stats {
    /// With the price of its men, gear and mount.
    pub fn read(table: &mut Table<'_>, melee: &Melee) -> (Self, Exact) {
        let role = table.get("role").and_then(|item| item.choice("role", &Role::ALL.map(|role| (role.name(), role))));
        let role = role.unwrap_or(Role::Warrior);
        let kit = Kit::read(table, melee, role);
        let crew = kit.read_crew(table);
        let price = kit.price(crew, melee);
        (Self { kit, role, crew, holds: read_holds(table).unwrap_or(false) }, price)
    }

    /// The same figure, with a rank earned in a campaign.
    pub fn ranked(&self, stripes: u32, is_sniper: bool, is_knight: bool, melee: &Melee) -> Self {
        Self { kit: self.kit.ranked(stripes, is_sniper, is_knight, melee), ..*self }
    }

    /// Its full move in a turn, on its mount or off it.
    pub fn move_mm(&self, is_mounted: bool) -> i32 {
        let pushed = || self.kit.machine().and_then(|machine| machine.pushed_mm);
        if is_mounted { self.kit.class.move_mm } else { pushed().unwrap_or(self.kit.foot_move_mm) }
    }

    /// House: the weapon with which it fights from a distance by choice. A man
    /// who has something to strike with throws his javelins only on his way in.
    pub fn weapon_for_distance(&self, body: Body) -> Option<&Missile> {
        let weapons = || body.weapons(&self.kit).map(|(_, weapon)| weapon);
        let can_strike = || weapons().any(|weapon| weapon.traits.has(Traits::STRIKES));
        weapons()
            .find_map(|weapon| weapon.missile.as_ref().filter(|_| !weapon.traits.has(Traits::THROWN) || !can_strike()))
    }

    pub fn is_shooter(&self) -> bool {
        self.weapon_for_distance(Body::fresh(&self.kit, 1)).is_some()
    }
}

pub(super) fn read_holds(table: &mut Table<'_>) -> Option<bool> {
    table.get("algorithm")?.choice("algorithm", &[("advance", false), ("hold", true)])
}
