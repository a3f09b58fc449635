//! Two unit types face to face, and how a fight to the end between them goes.

use crate::engine::event::Attack;
use crate::engine::ground::Surface;
use crate::engine::odds::{Duel, Odds};
use crate::rules::dma::Dma;
use crate::rules::dma::field::stuck_chance;
use crate::rules::dma::keys::mechanics::Turns;
use crate::rules::dma::keys::stats::Stats;
use crate::rules::dma::mechanics::bout::{Approach, Bout, Deed, Endings, Fighter};
use crate::rules::dma::mechanics::contest::Circumstances;
use crate::rules::dma::mechanics::damage::Encounter;
use crate::rules::dma::mechanics::duel::{Duellist, Duels};
use crate::rules::dma::mechanics::table::Table;
use crate::rules::dma::rating::POINT;

/// The states of a plain duel between two units that have the most hits allowed, and one strike each.
const MOST_PLAIN_STATES: usize = 100_000_000;

/// Of each pair, the attacker's comes first.
pub(super) struct Meeting<'g> {
    game: &'g Dma,
    stats: [&'g Stats; 2],
    pub encounters: [Encounter; 2],
    /// The chance that each is not stuck at a turn.
    pub free: [f64; 2],
}

impl<'g> Meeting<'g> {
    pub fn new(game: &'g Dma, stats: [&'g Stats; 2]) -> Self {
        let depth = game.field_keys.base_height(&game.constants).min(0).unsigned_abs();
        let stuck = stats.map(|stats| stuck_chance(stats, u64::from(depth) * POINT, &game.constants));
        Self {
            game,
            stats,
            encounters: [0, 1]
                .map(|who| Encounter::between([stats[who], stats[1 - who]], &game.mechanics, game.field.levels)),
            free: stuck.map(|(wins, total)| 1.0 - wins as f64 / total.max(1) as f64),
        }
    }

    fn pair(&self, who: usize) -> [&'g Stats; 2] {
        [self.stats[who], self.stats[1 - who]]
    }

    pub fn circumstances(&self, who: usize, attack: Attack) -> Circumstances {
        Circumstances {
            surfaces: [self.game.field_keys.base_surface(); 2],
            ..Circumstances::usual(attack, self.pair(who))
        }
    }

    /// Odds that have only the duels, if those are not too long to work out.
    pub fn duels(&self) -> Odds {
        let mechanics = &self.game.mechanics;
        let approach = Approach {
            attack: if self.is_in_open() { Attack::Charge } else { Attack::Blow },
            // One who is stuck does not brace.
            braces: if self.encounters[0].pairing.is_braced { self.free[1] } else { 0.0 },
        };
        let is_plain = mechanics.blow.is_none()
            && mechanics.recovery.is_none()
            && self.stats.iter().all(|stats| stats.models() == 1 && stats.strikes_back() == 0);
        let (orders, attacking_first) = match mechanics.turns {
            Turns::Shuffled if is_plain => (self.plain_duel(approach).map(|endings| [endings; 2]), false),
            Turns::Shuffled => (self.bout(None, approach).map(|endings| [endings; 2]), false),
            _ => (self.bout(Some(0), approach).zip(self.bout(Some(1), approach)).map(Into::into), true),
        };
        let either =
            |duel: fn(Endings) -> Duel| orders.map(|orders: [Endings; 2]| Duel::mix(orders.map(|it| (duel(it), 1.0))));
        Odds {
            duel: either(|it| it.toe_to_toe),
            duel_attacking_first: orders.filter(|_| attacking_first).map(|[first, _]| first.toe_to_toe),
            duel_charging: either(|it| it.after_approach).filter(|_| self.game.constants.combat.move_and_strike),
            ..Odds::default()
        }
    }

    fn is_in_open(&self) -> bool {
        self.game.field_keys.base_surface() != Surface::Forest
    }

    fn chances(&self, who: usize, circumstances: Circumstances) -> Vec<(u32, f64)> {
        self.encounters[who].damage(self.pair(who), &circumstances, &self.game.constants).chances()
    }

    fn plain_duel(&self, Approach { attack, braces }: Approach) -> Option<Endings> {
        let hit = |who, attack| {
            self.chances(who, self.circumstances(who, attack)).iter().find(|it| it.0 > 0).map_or(0.0, |it| it.1)
        };
        let pair = [0, 1].map(|who| Duellist {
            free: self.free[who],
            hit: hit(who, Attack::Blow),
            strikes: self.stats[who].strikes() as usize,
            lives: self.stats[who].hits.div_ceil(self.stats[1 - who].damage()) as usize,
        });
        let states: usize = pair.iter().map(|one| one.lives * one.strikes).product();
        let duels = (states <= MOST_PLAIN_STATES).then(|| Duels::solve(pair))?;
        let [braced, unbraced] =
            [duels.after_approach(pair[1].hit, pair[0].hit), duels.after_approach(0.0, hit(0, attack))];
        Some(Endings {
            toe_to_toe: duels.toe_to_toe(),
            after_approach: Duel::mix([(braced, braces), (unbraced, 1.0 - braces)]),
        })
    }

    fn bout(&self, first: Option<usize>, approach: Approach) -> Option<Endings> {
        let recovery = self.game.mechanics.recovery.as_ref();
        let recoveries = self.stats.map(|stats| Some(Table::of(recovery.filter(|_| stats.hits > 1)?, [stats; 2], 0)));
        let recoveries = recoveries.map(|table| table.filter(|table| table.may_be_positive));
        let fighters = [0, 1].map(|who| Fighter {
            health: self.stats[who].health(),
            free: self.free[who],
            strikes: self.stats[who].strikes(),
            strikes_back: self.stats[who].strikes_back(),
            heals: recoveries[who].is_some(),
        });
        Bout::new(fighters, first, approach).solve(|who, deed, healths| {
            let health = [healths[who], healths[1 - who]];
            let usual = |attack| Circumstances { health, ..self.circumstances(who, attack) };
            match (deed, &recoveries[who]) {
                (Deed::Strikes { attack, ends_move }, _) => {
                    let circumstances = Circumstances {
                        has_moved: ends_move,
                        is_charging: ends_move && self.is_in_open(),
                        ..usual(attack)
                    };
                    let chances = self.chances(who, circumstances).into_iter();
                    chances.map(|(damage, chance)| (health[1].saturating_sub(damage), chance)).collect()
                }
                (Deed::Heals, Some(table)) => {
                    let most = health[0].next_multiple_of(self.stats[who].hits);
                    let chances = table.results(|word| usual(Attack::Blow).count(word, self.pair(who))).chances();
                    chances.into_iter().map(|(healed, chance)| (most.min(health[0] + healed), chance)).collect()
                }
                (Deed::Heals, None) => vec![(health[0], 1.0)],
            }
        })
    }
}
