//! The exact result of repeated blows: a fight to the death in which each blow is one roll of the house's, and neither
//! runs. It keeps only the states that it still needs, so it can go through far more hits than a `bout`.

use std::collections::VecDeque;

use super::damage::hits;
use crate::engine::odds::{Duel, both};

/// A unit, reduced to what a duel depends on.
#[derive(Clone, Copy)]
pub(crate) struct Duellist {
    /// The chance that it is not stuck at a turn.
    pub free: f64,
    /// The chance that one of its blows hits.
    pub hit: f64,
    pub strikes: usize,
    /// The number of its opponent's hits that kill it.
    pub lives: usize,
}

impl Duellist {
    /// The chance of each number of hits in a turn.
    fn turn(self) -> Vec<f64> {
        let mut chances: Vec<_> = hits(vec![self.hit; self.strikes]).into_iter().map(|it| it * self.free).collect();
        chances[0] += 1.0 - self.free;
        chances
    }
}

/// How a duel ends from the start of a step, for each state that one step or a charge can lead to from the opening one.
pub(crate) struct Duels {
    pair: [Duellist; 2],
    /// The last row is for an unhurt attacker, and each earlier row for one life fewer. A row is indexed by the
    /// defender's lives.
    rows: VecDeque<Vec<Duel>>,
}

impl Duels {
    /// Each duellist has a turn in each step. Who goes first matters only if both turns would kill.
    pub fn solve(pair: [Duellist; 2]) -> Self {
        let [ours, theirs] = pair.map(Duellist::turn);
        let mut duels = Self { pair, rows: VecDeque::new() };
        for lives in 1..=pair[0].lives {
            if duels.rows.len() > theirs.len() {
                duels.rows.pop_front();
            }
            duels.rows.push_back(vec![Duel::WON_BY[0]]);
            for enemy_lives in 1..=pair[1].lives {
                let steps = (0..ours.len()).flat_map(|dealt| (0..theirs.len()).map(move |taken| (dealt, taken)));
                let results = steps.skip(1).map(|(dealt, taken)| {
                    (duels.after([lives, enemy_lives], dealt, taken), both(ours[dealt], theirs[taken]))
                });
                let duel = Duel::mix(results);
                duels.rows.back_mut().expect("one has just been added").push(duel);
            }
        }
        duels
    }

    /// The result once the attacker has `dealt` and `taken` these hits. `lives[0]` must be those of the last row.
    fn after(&self, lives: [usize; 2], dealt: usize, taken: usize) -> Duel {
        match (dealt >= lives[1], taken >= lives[0]) {
            (true, true) => Duel::mix(Duel::WON_BY.map(|won| (won, 1.0))),
            (true, false) => Duel::WON_BY[0],
            (false, true) => Duel::WON_BY[1],
            (false, false) => self.rows[self.rows.len() - 1 - taken][lives[1] - dealt],
        }
    }

    /// The result when the two begin a step face to face.
    pub fn toe_to_toe(&self) -> Duel {
        self.after(self.pair.map(|one| one.lives), 0, 0)
    }

    /// The result when the attacker ends a move beside the defender, whose turn in that step is as likely to be over as
    /// not. `first_strike` is the chance that the attacker is hit before it strikes, and `first_blow` that its own
    /// first blow hits.
    pub fn after_approach(&self, first_strike: f64, first_blow: f64) -> Duel {
        let [attacker, defender] = self.pair;
        let lives = [attacker.lives, defender.lives];
        let mut blows = vec![attacker.hit; attacker.strikes];
        blows[0] = first_blow;
        let mut answer: Vec<_> = defender.turn().into_iter().map(|chance| chance / 2.0).collect();
        answer[0] += 0.5;
        let mut results = Vec::new();
        for (struck, chance) in hits(vec![first_strike]).into_iter().enumerate() {
            for (dealt, dealt_chance) in hits(blows.clone()).into_iter().enumerate() {
                for (taken, taken_chance) in answer.iter().enumerate() {
                    let duel = match (struck >= lives[0], dealt >= lives[1]) {
                        (true, _) => Duel::WON_BY[1],
                        (false, true) => Duel::WON_BY[0],
                        (false, false) => self.after(lives, dealt, struck + taken),
                    };
                    results.push((duel, both(chance, both(dealt_chance, *taken_chance))));
                }
            }
        }
        Duel::mix(results)
    }
}
