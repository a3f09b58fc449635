//! The exact result of a duel in which what a blow does may hang on how hurt the two are. Neither runs.
//!
//! A step is a small graph of stages. The duel is solved for each pair of healths, from the least. Healing leads back to
//! greater ones, so with it the whole is gone over again until it settles.

use crate::engine::event::Attack;
use crate::engine::odds::{Duel, both};

/// The most pairs of healths times stages, and the most results of blows that are gone through.
const MOST_STATES: usize = 4_000_000;
const MOST_WORK: usize = 200_000_000;
/// Going over the duel again changes no chance by more than this, once it has settled.
const SETTLED: f64 = 1e-14;

/// One of the two. The attacker is 0.
type Who = usize;
/// An index among the stages. Each leads only to earlier ones.
type StageId = usize;
/// The stage at which a step is over, and the next begins.
const NEXT_STEP: StageId = 0;

/// What a duellist does at a stage.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Deed {
    Heals,
    /// `ends_move` is true of a blow that ends a move, whether or not it is a charge.
    Strikes {
        attack: Attack,
        ends_move: bool,
    },
}

#[derive(Clone, Copy)]
enum Stage {
    StepOver,
    /// Goes to the first with this chance, and otherwise to the second.
    Fork(f64, [StageId; 2]),
    Deed(Who, Deed, StageId),
}

#[derive(Clone, Copy)]
pub(crate) struct Fighter {
    pub health: u32,
    /// The chance that it is not stuck at a turn.
    pub free: f64,
    pub strikes: u32,
    pub strikes_back: u32,
    pub heals: bool,
}

/// A blow that ends a move by the attacker.
#[derive(Clone, Copy)]
pub(crate) struct Approach {
    /// What the blow is, unless the defender braces.
    pub attack: Attack,
    /// The chance that the defender braces.
    pub braces: f64,
}

/// How a duel ends from its start, and from the attacker's approach.
#[derive(Clone, Copy)]
pub(crate) struct Endings {
    pub toe_to_toe: Duel,
    pub after_approach: Duel,
}

pub(crate) struct Bout {
    pair: [Fighter; 2],
    stages: Vec<Stage>,
    start: StageId,
    approach: StageId,
}

impl Bout {
    /// `first` is who begins every step; with `None` that is drawn anew for each.
    pub fn new(pair: [Fighter; 2], first: Option<Who>, approach: Approach) -> Self {
        let mut bout = Self { pair, stages: vec![Stage::StepOver], start: NEXT_STEP, approach: NEXT_STEP };
        let last_turns = [0, 1].map(|who| bout.turn(who, NEXT_STEP));
        let steps = [0, 1].map(|who| bout.turn(who, last_turns[1 - who]));
        let attacker_begins = first.map_or(0.5, |who| if who == 0 { 1.0 } else { 0.0 });
        bout.start = bout.add(Stage::Fork(attacker_begins, steps));
        let rest = bout.add(Stage::Fork(attacker_begins, [last_turns[1], NEXT_STEP]));
        let [braced, unbraced] = [Attack::Blow, approach.attack]
            .map(|attack| bout.blows(0, Deed::Strikes { attack, ends_move: true }, rest));
        let braced = bout.add(Stage::Deed(1, Deed::Strikes { attack: Attack::FirstStrike, ends_move: false }, braced));
        bout.approach = bout.add(Stage::Fork(approach.braces, [braced, unbraced]));
        bout
    }

    fn add(&mut self, stage: Stage) -> StageId {
        self.stages.push(stage);
        self.stages.len() - 1
    }

    fn turn(&mut self, who: Who, next: StageId) -> StageId {
        let blows = self.blows(who, Deed::Strikes { attack: Attack::Blow, ends_move: false }, next);
        let footing = self.add(Stage::Fork(self.pair[who].free, [blows, next]));
        if self.pair[who].heals { self.add(Stage::Deed(who, Deed::Heals, footing)) } else { footing }
    }

    /// A turn's blows, of which the first is `opening`, each with any answer.
    fn blows(&mut self, who: Who, opening: Deed, mut next: StageId) -> StageId {
        let standing = |attack| Deed::Strikes { attack, ends_move: false };
        for blow in (0..self.pair[who].strikes).rev() {
            if blow < self.pair[1 - who].strikes_back {
                next = self.add(Stage::Deed(1 - who, standing(Attack::Answer), next));
            }
            next = self.add(Stage::Deed(who, if blow == 0 { opening } else { standing(Attack::Blow) }, next));
        }
        next
    }

    /// `results` gives what a deed can leave of the health that it bears on, with the chance of each: the doer's own if
    /// it heals, and otherwise the other's. `None` if the duel is too long to work out.
    pub fn solve(&self, results: impl Fn(Who, Deed, [u32; 2]) -> Vec<(u32, f64)>) -> Option<Endings> {
        let [rows, columns] = self.pair.map(|one| one.health as usize);
        let stages = self.stages.len();
        let place = |[ours, theirs]: [u32; 2]| ((ours as usize - 1) * columns + theirs as usize - 1) * stages;
        let mut duels = vec![Duel::DRAWN; Some(rows * columns * stages).filter(|&states| states <= MOST_STATES)?];
        let mut work = 0;
        loop {
            let mut change = 0.0_f64;
            for healths in
                (1..=self.pair[0].health).flat_map(|ours| (1..=self.pair[1].health).map(move |theirs| [ours, theirs]))
            {
                // For each stage: the endings by way of other healths, and the chance of ending the step with these.
                let mut parts: Vec<(Duel, f64)> = Vec::with_capacity(stages);
                for &stage in &self.stages {
                    let add = |(ends, stays): (Duel, f64), (more, also): (Duel, f64), chance| {
                        (ends.plus(more, chance), stays + both(also, chance))
                    };
                    let none = (Duel::default(), 0.0);
                    parts.push(match stage {
                        Stage::StepOver => (Duel::default(), 1.0),
                        Stage::Fork(chance, [one, other]) => {
                            add(add(none, parts[one], chance), parts[other], 1.0 - chance)
                        }
                        Stage::Deed(who, deed, next) => {
                            results(who, deed, healths).into_iter().fold(none, |sum, (left, chance)| {
                                let mut after = healths;
                                after[if deed == Deed::Heals { who } else { 1 - who }] = left;
                                work += 1;
                                let part = match left {
                                    0 => (Duel::WON_BY[who], 0.0),
                                    _ if after == healths => parts[next],
                                    _ => (duels[place(after) + next], 0.0),
                                };
                                add(sum, part, chance)
                            })
                        }
                    });
                }
                let step = Duel::mix([(parts[self.start].0, 1.0)]);
                change = change.max((step.draw - duels[place(healths)].draw).abs());
                for (duel, (ends, stays)) in duels[place(healths)..].iter_mut().zip(parts) {
                    *duel = ends.plus(step, stays);
                }
                if work > MOST_WORK {
                    return None;
                }
            }
            if change < SETTLED || !self.pair.iter().any(|one| one.heals) {
                let whole = place(self.pair.map(|one| one.health));
                // What is left of a draw by going over it only so often is no chance of one.
                let settled = |duel: Duel| {
                    Duel::mix([(
                        Duel {
                            draw: if duel.draw < SETTLED.sqrt() && change < SETTLED { 0.0 } else { duel.draw },
                            ..duel
                        },
                        1.0,
                    )])
                };
                return Some(Endings {
                    toe_to_toe: settled(duels[whole]),
                    after_approach: settled(duels[whole + self.approach]),
                });
            }
        }
    }
}
