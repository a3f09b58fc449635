//! An army as so many of each unit type.

/// A legal army of one faction.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::analysis) struct BoughtArmy {
    pub faction: usize,
    /// Each unit type's index among the scenario's, with its count, in the order of the indices.
    pub units: Vec<(usize, u32)>,
}

/// Armies, each with how often it is fielded.
pub(in crate::analysis) type Mix = Vec<(BoughtArmy, f64)>;

impl BoughtArmy {
    /// Stands for a side of the scenario that is kept as it was written.
    pub const KEPT_SIDE: Self = Self { faction: usize::MAX, units: Vec::new() };

    pub fn is_kept_side(&self) -> bool {
        self.units.is_empty()
    }

    pub fn set(&mut self, unit: usize, count: u32) {
        match self.units.binary_search_by_key(&unit, |&(own, _)| own) {
            Ok(at) if count == 0 => _ = self.units.remove(at),
            Ok(at) => self.units[at].1 = count,
            Err(at) if count > 0 => self.units.insert(at, (unit, count)),
            Err(_) => {}
        }
    }

    pub fn has_types_of(&self, other: &Self) -> bool {
        self.units.iter().map(|&(unit, _)| unit).eq(other.units.iter().map(|&(unit, _)| unit))
    }

    pub fn count(&self, unit: usize) -> u32 {
        self.units.iter().find(|(own, _)| *own == unit).map_or(0, |&(_, count)| count)
    }

    pub fn has(&self, unit: usize) -> bool {
        self.count(unit) > 0
    }

    pub fn cost(&self, costs: &[f64]) -> f64 {
        self.units.iter().map(|&(unit, count)| f64::from(count) * costs[unit]).sum()
    }

    /// The share of the army's cost that a unit type has. An army that costs nothing has no shares.
    pub fn share(&self, unit: usize, costs: &[f64]) -> f64 {
        f64::from(self.count(unit)) * costs[unit] / self.cost(costs).max(f64::MIN_POSITIVE)
    }
}

/// The share of its money that a `mix` spends on a unit type, counting how often each army is fielded.
pub(in crate::analysis) fn share_in_mix(mix: &Mix, unit: usize, costs: &[f64]) -> f64 {
    mix.iter().map(|(army, share)| share * army.share(unit, costs)).sum()
}
