//! A unit type's gear, role and crew.

use crate::document::exact::Exact;
use crate::document::fact::Fact;
use crate::document::kinds::Choice;
use crate::document::reader::Table;
use crate::rules::miniature::Melee;
use crate::rules::miniature::gear::{Weapon, WeaponFlags};
use crate::rules::miniature::kit::{Kit, Role};
use crate::rules::skirmish::field::Gait;
use crate::scenario::algorithm::{Algorithm, read_algorithm};
use crate::scenario::unit_types::read_cost;

/// A unit type.
#[derive(Clone, Debug)]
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

    /// Whether the figure can fight from a distance with `weapon`. House: a man who has something to strike with
    /// throws his javelins only on his way in.
    pub fn shoots_from_afar(&self, weapon: &Weapon) -> bool {
        let can_strike = || self.kit.weapons.iter().any(|weapon| weapon.flags.has(WeaponFlags::STRIKES));
        weapon.missile.is_some() && (!weapon.flags.has(WeaponFlags::THROWN) || !can_strike())
    }

    pub fn standing_gait(&self) -> Gait {
        Gait { pace_mm: 0, is_cavalry: self.kit.mount.is_some() || self.kit.machine().is_some() }
    }
}
