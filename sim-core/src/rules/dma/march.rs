//! The march before the battle: how long it takes, and who does not survive it.

use num_rational::Ratio;

use super::constants::{Constants, Terrain};
use super::keys::{MOST_MARCH_DAYS, MarchLeg, SideKeys};
use super::ration::{Ration, ration};
use crate::document::exact::Exact;
use crate::engine::dice::Dice;

/// Days spent on one terrain.
#[derive(Clone, Copy, Debug)]
pub(super) struct MarchStretch {
    pub terrain: Terrain,
    pub days: u32,
}

/// One side's march.
#[derive(Debug)]
pub(super) struct March {
    pub stretches: Vec<MarchStretch>,
    supply: Option<Ration>,
}

impl March {
    /// Neighbouring legs of one terrain count as one. `None` if the march would take more than [`MOST_MARCH_DAYS`].
    pub fn plan(keys: &SideKeys, constants: &Constants) -> Option<Self> {
        let stretch =
            |legs: &[MarchLeg]| Some(MarchStretch { terrain: legs[0].terrain, days: days_for(legs, constants)? });
        let stretches =
            keys.march.chunk_by(|one, next| one.terrain == next.terrain).map(stretch).collect::<Option<_>>()?;
        let march = Self { stretches, supply: keys.supply.map(ration) };
        (march.days() <= MOST_MARCH_DAYS).then_some(march)
    }

    pub fn days(&self) -> u32 {
        self.stretches.iter().map(|stretch| stretch.days).sum()
    }

    /// Marches the `living`, who are fed in the order given. Returns those who die, and the survivors who went unfed on
    /// the last day.
    pub fn suffer<U: Copy>(
        &self,
        mut living: Vec<U>,
        upkeep: impl Fn(U) -> Ration,
        constants: &Constants,
        dice: &mut Dice,
    ) -> (Vec<U>, Vec<U>) {
        let death = constants.unsupplied_death;
        let mut dead = Vec::new();
        let mut unfed = Vec::new();
        for stretch in &self.stretches {
            let extra = extra_need(stretch.terrain, constants);
            for _ in 0..stretch.days {
                let mut supply = DaySupply(self.supply);
                supply.try_feed(ration(constants.army_upkeep) + extra);
                let mut anyone_at_risk = false;
                unfed.clear();
                dead.extend(living.extract_if(.., |unit| {
                    let is_fed = supply.try_feed(upkeep(*unit) + extra);
                    // Rulebook: a pass is as deadly as hunger. Reading: both together are one roll.
                    let at_risk = !is_fed || stretch.terrain == Terrain::Pass;
                    anyone_at_risk |= at_risk;
                    let dies = at_risk && dice.chance(death.numerator() as u64, death.denominator() as u64);
                    if !is_fed && !dies {
                        unfed.push(*unit);
                    }
                    dies
                }));
                if !anyone_at_risk || death.numerator() == 0 {
                    break;
                }
            }
        }
        (dead, unfed)
    }
}

/// House: legs of one terrain take `cells / speed` days, and only their sum is rounded up.
fn days_for(legs: &[MarchLeg], constants: &Constants) -> Option<u32> {
    let exact = |number: Exact| Ratio::new(i128::from(number.numerator()), i128::from(number.denominator()));
    let speed = exact(constants.march_speed[legs[0].terrain as usize]) * exact(constants.laden_speed);
    let days: Ratio<i128> = legs.iter().map(|leg| exact(leg.cells) / speed + i128::from(leg.days)).sum();
    u32::try_from(days.ceil().to_integer()).ok().filter(|&days| days <= MOST_MARCH_DAYS)
}

/// Rulebook: in desert and swamp each unit, and the army itself, needs one more.
fn extra_need(terrain: Terrain, constants: &Constants) -> Ration {
    match terrain {
        Terrain::Desert => ration(constants.desert_upkeep),
        Terrain::Swamp => ration(constants.swamp_upkeep),
        Terrain::Steppe | Terrain::Forest | Terrain::Pass => 0,
    }
}

/// What is left of a day's supply; `None` is unlimited.
struct DaySupply(Option<Ration>);

impl DaySupply {
    /// House: a unit that cannot be fed in full takes nothing.
    fn try_feed(&mut self, need: Ration) -> bool {
        let is_enough = self.0.is_none_or(|left| left >= need);
        if is_enough {
            self.0 = self.0.map(|left| left - need);
        }
        is_enough
    }
}
