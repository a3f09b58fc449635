//! What each army has lost, and when it gives up. These are house rules.

use super::Battle;
use super::unit::{Presence, Unit};
use crate::engine::event::{Fate, Observer, SideIndex};
use crate::engine::outcome::{Count, Outcome};
use crate::rules::napoleonic::{Side, WHOLE};

/// Counts are of figures.
pub(super) struct Army {
    pub counts: Vec<Count>,
    /// At the start, with those who arrive late and without generals.
    strength: u32,
    /// At the end of the last turn: those still in the fight, and those who have marched off in good order.
    fighting: u32,
    withdrawn: u32,
    prisoners: u32,
    pub is_all_cavalry: bool,
    pub has_committed_reserve: bool,
}

impl Army {
    pub fn new(side: &Side) -> Self {
        let counts = side.ledger.blank();
        Self {
            counts,
            strength: 0,
            fighting: 0,
            withdrawn: 0,
            prisoners: 0,
            is_all_cavalry: true,
            has_committed_reserve: false,
        }
    }

    pub fn count_start(&mut self, unit: &Unit<'_>) {
        let (count, figures) = (&mut self.counts[unit.line], unit.figures as u32);
        (count.start, count.left) = (count.start + figures, count.left + figures);
        self.strength += if unit.is_general() { 0 } else { figures };
    }

    pub fn count_loss(&mut self, unit: &Unit<'_>, figures: u32, fate: Fate) {
        let count = &mut self.counts[unit.line];
        (count.left, count.lost) = (count.left - figures, count.lost + figures);
        self.prisoners += if fate == Fate::Surrendered { figures } else { 0 };
    }

    /// Lost, or routed and not rallied.
    fn out_of_action(&self) -> u32 {
        self.strength - self.fighting - self.withdrawn
    }
}

impl<O: Observer> Battle<'_, O> {
    /// The winner and the reason, if the battle is over.
    pub(super) fn result(&mut self) -> Option<(Option<SideIndex>, &'static str)> {
        self.take_stock();
        let has_held = |side: usize| self.game.sides[side].keys.holds_until == Some(self.turn);
        match ([0, 1].map(|side| self.defeat(side)), [0, 1].map(has_held)) {
            ([Some(end), None], _) => Some((Some(1), end)),
            ([None, Some(end)], _) => Some((Some(0), end)),
            ([Some(first), Some(second)], _) => {
                // The one that is the further gone gives way first.
                let [one, other] = [0, 1].map(|side| self.nearness_to_breaking(side));
                Some((
                    Some(usize::from(one > other)).filter(|_| one != other),
                    if one > other { first } else { second },
                ))
            }
            (_, [first, second]) if first || second => {
                Some((Some(usize::from(second)).filter(|_| first != second), "held"))
            }
            _ if self.turn >= self.game.max_steps => Some((None, "timeout")),
            _ => (self.turn - self.last_progress >= self.constants.stalemate_turns && !self.is_anybody_holding())
                .then_some((None, "stalemate")),
        }
    }

    fn is_anybody_holding(&self) -> bool {
        self.game.sides.iter().any(|side| side.keys.holds_until.is_some())
    }

    fn take_stock(&mut self) {
        self.armies.iter_mut().for_each(|army| (army.fighting, army.withdrawn, army.is_all_cavalry) = (0, 0, true));
        for unit in self.units.iter().filter(|unit| !unit.is_general() && !unit.is_broken()) {
            let army = &mut self.armies[unit.side];
            match unit.presence {
                Presence::Gone(Fate::Withdrew) => army.withdrawn += unit.figures as u32,
                Presence::Gone(_) => {}
                _ => {
                    army.fighting += unit.figures as u32;
                    army.is_all_cavalry &= unit.arm.is_cavalry();
                }
            }
        }
    }

    fn defeat(&self, side: SideIndex) -> Option<&'static str> {
        let army = &self.armies[side];
        let has_troops_left =
            || self.units.iter().any(|unit| unit.side == side && !unit.is_general() && unit.figures > 0);
        if army.out_of_action() >= self.game.sides[side].breaking_point(army.strength) {
            return Some(if has_troops_left() { "broken" } else { "destroyed" });
        }
        (army.fighting == 0).then_some("withdrew")
    }

    /// When an army breaks, a d6 is rolled for each figure of its routed units on the field, to see whether it is taken.
    pub(super) fn pursue(&mut self, side: SideIndex) {
        for id in 0..self.units.len() {
            let unit = &self.units[id];
            if unit.side == side && unit.is_present() && unit.is_broken() {
                let taken = (0..unit.figures).filter(|_| self.d6() >= self.constants.taken_in_pursuit_on).count();
                self.inflict(None, id, taken as i32, Fate::Surrendered);
            }
        }
    }

    /// A whole is its breaking point.
    pub(super) fn nearness_to_breaking(&self, side: SideIndex) -> i64 {
        let army = &self.armies[side];
        let point = self.game.sides[side].breaking_point(army.strength).max(1);
        i64::from(army.out_of_action()) * i64::from(WHOLE) / i64::from(point)
    }

    pub(super) fn outcome(&self, winner: Option<SideIndex>, end: &'static str) -> Outcome {
        let mut figures = Vec::new();
        for (side, army) in self.armies.iter().enumerate() {
            let total = |measure: fn(&Unit<'_>) -> i32| {
                self.units.iter().filter(|unit| unit.side == side).map(measure).sum::<i32>() as u64
            };
            let own = [
                army.prisoners.into(),
                total(|unit| if unit.presence == Presence::Gone(Fate::Fled) { unit.figures } else { 0 }),
                total(|unit| unit.has_routed.into()),
                total(|unit| unit.is_weakened.into()),
                total(|unit| (unit.arm.is_artillery() && (!unit.has_guns || unit.figures == 0)).into()),
                total(|unit| (unit.is_general() && unit.figures == 0).into()),
            ];
            self.game.sides[side].ledger.write(&army.counts, &own, &mut figures);
        }
        Outcome { winner, end, steps: self.turn, unit_steps: self.unit_steps, figures }
    }
}
