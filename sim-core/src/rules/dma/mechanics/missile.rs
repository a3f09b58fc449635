//! What a shot on the grid is under the miniature rules.

use crate::engine::dice::Chance;
use crate::rules::dma::keys::stats::Stats;
use crate::rules::miniature::Melee;
use crate::rules::miniature::gear::{Weapon, WeaponFlags};
use crate::rules::miniature::strike::{Aspect, Strike};

/// The shooter's `range` in cells stands for the full range of its farthest missile, or of a bow if it has none.
pub(crate) fn miniature_shot(
    shooter: &Stats,
    melee: &Melee,
    cells: u32,
    aspect: Aspect,
    lands: Chance,
) -> Option<Strike> {
    let kit = shooter.kit.as_ref()?;
    let range_mm = |weapon: &&Weapon| weapon.missile.as_ref().map(|missile| missile.range_mm);
    let is_missile = |weapon: &&Weapon| weapon.missile.is_some() && !weapon.flags.has(WeaponFlags::STRIKES);
    let weapon = kit.weapons.iter().filter(is_missile).max_by_key(range_mm).unwrap_or_else(|| melee.bow());
    let distance_mm = i64::from(range_mm(&weapon)?) * i64::from(cells) / i64::from(shooter.range.max(1));
    let mut strike = Strike::shot(melee, kit, weapon, aspect, i32::try_from(distance_mm).ok()?)?;
    strike.lands = lands;
    Some(strike)
}
