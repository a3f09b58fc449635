//! A unit type's gear, role and crew.

use crate::document::exact::Exact;
use crate::document::fact::Fact;
use crate::document::kinds::Choice;
use crate::document::reader::Table;
use crate::rules::miniature::Melee;
use crate::rules::miniature::body::Body;
use crate::rules::miniature::gear::{Missile, WeaponFlags};
use crate::rules::miniature::kit::{Kit, Role};
use crate::rules::skirmish::arm::Arm;
use crate::rules::skirmish::field::Gait;
use crate::scenario::algorithm::{Algorithm, read_algorithm};
use crate::scenario::sides::read_cost;

/// A unit type.
#[derive(Debug)]
pub(crate) struct Stats {
    pub kit: Kit,
    pub role: Role,
    pub crew: u32,
    pub algorithm: Algorithm,
}

impl Stats {
    /// Reads a unit type and its cost, which by default is the price of its men, gear and mount.
    pub fn read(table: &mut Table<'_>, melee: &Melee) -> (Self, Option<Exact>) {
        let role =
            table.key("role", "Whether the figure is a warrior, a civilian, the commander or the king").unshown();
        let role = role.read_or(Choice("role", &Role::ALL.map(|role| (role.name(), role))), Role::Warrior);
        let kit = Kit::read(table, melee, role);
        let mut stats = Self {
            kit,
            role,
            crew: 1,
            algorithm: table.unshown(|table| read_algorithm(table, &Algorithm::NAMED, Algorithm::Advance)),
        };
        table.show("move_cm", Exact::new(stats.move_mm(stats.kit.mount.is_some()).into(), 10));
        // The cost depends on the crew, and is shown before it.
        table.show("cost", Fact::None);
        table.show("role", role.name());
        stats.crew = stats.kit.read_crew(table);
        let cost = read_cost(table, Some(stats.kit.price(stats.crew, melee)));
        (stats, cost)
    }

    /// These stats with a rank that was earned in a campaign.
    pub fn ranked(&self, stripes: u32, is_sniper: bool, is_knight: bool, melee: &Melee) -> Self {
        Self { kit: self.kit.ranked(stripes, is_sniper, is_knight, melee), ..*self }
    }

    /// The figure's full move in a turn, on its mount or off it.
    pub fn move_mm(&self, is_mounted: bool) -> i32 {
        let pushed = || self.kit.machine().and_then(|machine| machine.pushed_mm);
        if is_mounted { self.kit.class.move_mm } else { pushed().unwrap_or(self.kit.foot_move_mm) }
    }

    /// The weapon with which the figure fights from a distance by choice. House: a man who has something to strike with
    /// throws his javelins only on his way in.
    pub fn weapon_for_distance(&self, body: Body) -> Option<&Missile> {
        let weapons = || body.weapons(&self.kit).map(|(_, weapon)| weapon);
        let can_strike = || weapons().any(|weapon| weapon.flags.has(WeaponFlags::STRIKES));
        weapons().find_map(|weapon| {
            weapon.missile.as_ref().filter(|_| !weapon.flags.has(WeaponFlags::THROWN) || !can_strike())
        })
    }

    pub fn is_shooter(&self) -> bool {
        self.weapon_for_distance(Body::fresh(&self.kit, 1)).is_some()
    }

    pub fn arm(&self) -> Arm {
        match self.role {
            Role::Warrior if self.is_shooter() || self.kit.machine().is_some() => Arm::Shooters,
            Role::Warrior if self.kit.weapons.is_empty() => Arm::Followers,
            Role::Warrior if self.kit.mount.is_some() => Arm::Riders,
            Role::Warrior => Arm::Foot,
            Role::Commander | Role::King | Role::Civilian => Arm::Followers,
        }
    }

    pub fn standing_gait(&self) -> Gait {
        Gait { pace_mm: 0, is_cavalry: self.kit.mount.is_some() || self.kit.machine().is_some() }
    }
}
