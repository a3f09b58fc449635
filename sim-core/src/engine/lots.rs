//! The draws by which an army chooses among plans that are about as good.

use std::ops::RangeInclusive;

use super::dice::{Chance, Dice};

pub(crate) enum Lots<'a> {
    Drawn(&'a mut Dice),
    /// Every draw gives its middle value. This is the plan that `show` describes.
    Typical,
}

impl Lots<'_> {
    pub fn between<T: Copy + Into<i64> + TryFrom<i64>>(&mut self, range: RangeInclusive<T>) -> T {
        let [least, most] = [*range.start(), *range.end()].map(Into::into);
        let span = (most - least) as u64;
        let offset = match self {
            Self::Drawn(dice) => dice.below(span + 1),
            Self::Typical => span / 2,
        };
        T::try_from(least + offset as i64).unwrap_or(*range.end())
    }

    pub fn is_heads(&mut self) -> bool {
        self.between(0..=1) == 1
    }

    pub fn happens(&mut self, chance: Chance) -> bool {
        self.between(0..=Chance::WHOLE - 1) < chance.millionths()
    }

    /// `amount`, multiplied or divided by at most `percent` hundredths.
    pub fn blur(&mut self, amount: u64, percent: u64) -> u64 {
        let span = percent as i64 - 100;
        match self.between(-span..=span) {
            up @ 0.. => amount * (100 + up as u64) / 100,
            down => amount * 100 / (100 + down.unsigned_abs()),
        }
    }
}
