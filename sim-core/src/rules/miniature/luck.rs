//! Where melee gets its chances from: the dice in a battle, and every possibility in turn for exact odds.
//! So the odds and the battles run the same rules, written once.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::Melee;
use super::body::{Body, Seat};
use super::kit::Kit;
use super::strike::{Harm, Hit, Strike};
use crate::engine::dice::{Chance, Dice};

pub(crate) trait Luck: Sized {
    fn happens(&mut self, chance: Chance) -> bool;

    /// An index, in proportion to the weights; the first if they are all 0.
    fn pick(&mut self, weights: &[u32]) -> usize;

    /// One whole attack on the figure that is `target` (0 or 1) in a fight.
    fn strike(&mut self, melee: &Melee, strike: Strike, _target: usize, kit: &Kit, body: Body) -> Hit {
        strike.roll(melee, kit, body, self)
    }
}

impl Luck for Dice {
    #[inline]
    fn happens(&mut self, chance: Chance) -> bool {
        Dice::happens(self, chance)
    }

    #[inline]
    fn pick(&mut self, weights: &[u32]) -> usize {
        let roll = self.below(weights.iter().sum::<u32>().into()) as u32;
        let mut running_totals = weights.iter().scan(0, |total, weight| {
            *total += weight;
            Some(*total)
        });
        running_totals.position(|total| roll < total).unwrap_or(0)
    }
}

/// What an attack's result depends on: the attack, and its target's index, lost helmet and seat.
type StrikeKey = (Strike, usize, bool, Seat);

/// Runs some code once for each way that its chances can fall.
#[derive(Default)]
pub(crate) struct EveryWay {
    /// The choice taken at each fork of this run, and the next one to try there.
    path: Vec<(usize, Option<usize>)>,
    depth: usize,
    chance: f64,
    /// The results of whole attacks, which would otherwise multiply the ways beyond counting.
    strikes: BTreeMap<StrikeKey, Vec<(Hit, f64)>>,
}

impl EveryWay {
    /// Each different result of `play`, with its chance.
    pub fn results<T: Ord>(&mut self, mut play: impl FnMut(&mut Self) -> T) -> Vec<(T, f64)> {
        let mut results = BTreeMap::new();
        loop {
            self.depth = 0;
            self.chance = 1.0;
            let result = play(self);
            *results.entry(result).or_default() += self.chance;
            let Some(next) = std::iter::from_fn(|| self.path.pop()).find_map(|fork| fork.1) else {
                return results.into_iter().collect();
            };
            self.path.push((next, None));
        }
    }

    /// The chance of each result for a fresh man, and for his mount if he has one.
    pub fn strike_tables(melee: &Melee, strike: Option<Strike>, target: &Kit) -> [IndexMap<&'static str, f64>; 2] {
        let body = Body::fresh(target, 1);
        let harms = Self::default()
            .results(|luck| strike.map_or(Harm::None, |strike| strike.roll(melee, target, body, luck).harm));
        let of =
            |wanted: &[Harm]| harms.iter().filter(|harm| wanted.contains(&harm.0)).fold(0.0, |sum, harm| sum + harm.1);
        let man = [
            ("none", of(&[Harm::None, Harm::MountWounded, Harm::MountKilled])),
            ("light", of(&[Harm::Light])),
            ("heavy", of(&[Harm::Heavy])),
            ("stunned", of(&[Harm::Stunned])),
            ("killed", of(&[Harm::Killed])),
        ];
        let mount = [("wounded", of(&[Harm::MountWounded])), ("killed", of(&[Harm::MountKilled]))];
        [man.into(), mount.into_iter().filter(|_| target.mount.is_some()).collect()]
    }

    /// An index, in proportion to the weights; the first if they are all 0.
    pub fn fork(&mut self, weights: &[f64]) -> usize {
        let possible_from = |first: usize| (first..weights.len()).find(|&index| weights[index] > 0.0);
        let Some(first) = possible_from(0) else { return 0 };
        if self.depth == self.path.len() {
            self.path.push((first, None));
        }
        let (choice, next) = &mut self.path[self.depth];
        *next = possible_from(*choice + 1);
        self.chance *= weights[*choice] / weights.iter().sum::<f64>();
        self.depth += 1;
        *choice
    }
}

impl Luck for EveryWay {
    fn happens(&mut self, chance: Chance) -> bool {
        self.fork(&[chance.millionths() as f64, (Chance::WHOLE - chance.millionths()) as f64]) == 0
    }

    fn pick(&mut self, weights: &[u32]) -> usize {
        self.fork(&weights.iter().map(|&weight| f64::from(weight)).collect::<Vec<_>>())
    }

    fn strike(&mut self, melee: &Melee, strike: Strike, target: usize, kit: &Kit, body: Body) -> Hit {
        let hits = self.strikes.entry((strike, target, body.has_lost_helmet, body.seat)).or_insert_with(|| {
            Self::default().results(|luck| Hit { place: None, ..strike.roll(melee, kit, body, luck) })
        });
        let (hits, chances): (Vec<_>, Vec<_>) = hits.iter().copied().unzip();
        hits[self.fork(&chances)]
    }
}
