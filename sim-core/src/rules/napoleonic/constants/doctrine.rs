//! The numbers by which units and armies decide what to do.

use super::{cm, share};
use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::House;
use crate::engine::dice::Chance;

pub(crate) struct Doctrine {
    pub deploy_mm: i32,
    pub square_margin_mm: i32,
    pub screen_mm: i32,
    pub reserve_commits_at: i32,
    /// Whether a side with no `concerted` key of its own acts as one army.
    pub concerted: bool,
    pub longest_bombardment: u32,
    pub volley_mm: i32,
    pub defence_mm: i32,
    pub feint_mm: i32,
    pub feint_draws: Chance,
}

impl Doctrine {
    #[rustfmt::skip]
    pub(super) fn read(c: &mut ConstantReader<'_>) -> Self {
        let mut length = |name, default, meaning| cm(c, House, name, default, meaning);
        Self {
            deploy_mm: length("deploy_cm", "70", "A unit leaves march column, and heeds a feint, this near the enemy"),
            volley_mm: length("volley_cm", "21", "A line halts to fire at this range"),
            square_margin_mm: length("square_margin_cm", "10", "Infantry forms square this far beyond cavalry's reach"),
            screen_mm: length("screen_cm", "12", "How far before their battalion its chains work"),
            defence_mm: length("defence_cm", "40", "A defender goes to help against an enemy this near its post"),
            feint_mm: length("feint_cm", "60", "How far a feigned flight runs"),
            concerted: c.flag(House, "concerted", true, "Whether a side acts as one army, unless it has a `concerted` of its own"),
            reserve_commits_at: share(c, House, "reserve_commits_at", "0.25", "Reserves go in once either army is this share of the way to its breaking point"),
            longest_bombardment: c.whole(House, "longest_bombardment", 60, 0..=100, "The most turns that a concerted attack waits while its guns fire") as u32,
            feint_draws: c.chance(House, "feint_draws", "0.3", "The chance, each turn, that a defending group goes after a feigned flight"),
        }
    }
}
