//! The two rolls of a battle, each as "so many in so many".

use super::constants::Constants;

impl Constants {
    /// Rulebook: `defence × depth / (defence × depth + speed × 10)`.
    pub(super) fn stuck_chance(&self, defence: u32, speed: u32, depth: u32) -> (u64, u64) {
        let drag = u64::from(defence) * u64::from(depth);
        (drag, drag + u64::from(speed) * self.stuck_speed_weight as u64)
    }

    /// House: an unfed unit's attack counts for less.
    pub(super) fn weakened(&self, (force, total): (u64, u64)) -> (u64, u64) {
        let weakened = force * self.unfed_attack.millionths() as u64 / 1000;
        (weakened, weakened + (total - force) * 1000)
    }

    /// House: `attack × f / (attack × f + defence × 10)`, where
    /// `f = max(1, 10 + height_bonus × levels above the target)`.
    pub(super) fn hit_chance(&self, attack: u32, defence: u32, levels_above: i32) -> (u64, u64) {
        let weight = (self.attack_weight + self.height_bonus * levels_above).max(self.least_attack_weight);
        let force = u64::from(attack) * weight as u64;
        (force, force + u64::from(defence) * self.defence_weight as u64)
    }
}
