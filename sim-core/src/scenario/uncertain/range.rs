//! One uncertain value, and how it is drawn.

use xxhash_rust::xxh3::xxh3_64;

use crate::document::exact::{Exact, MILLION};
use crate::document::node::{Node, Value};
use crate::document::overrides::Override;
use crate::document::path::Path;
use crate::document::problem::{Place, Problem};
use crate::engine::dice::{Dice, Purpose};

/// A value that each battle draws for itself.
#[derive(Clone, Debug)]
pub struct Uncertain {
    /// The path as it was written, which heads the value's column.
    pub name: String,
    /// The path of the value in the scenario.
    pub path: Path,
    /// The least that can be drawn.
    pub least: Exact,
    /// The peak of a triangular distribution; `None` if all values are equally likely.
    pub likeliest: Option<Exact>,
    /// The most that can be drawn.
    pub most: Exact,
    /// Whether the rules allow only whole numbers at this path.
    pub is_whole: bool,
    pub(in crate::scenario) place: Place,
    /// Chooses the value's dice, so that its draws stay the same when other values are added or fixed.
    path_hash: u64,
}

impl Uncertain {
    pub(super) fn new(
        name: &str,
        path: Path,
        [least, most]: [Exact; 2],
        likeliest: Option<Exact>,
        place: &Place,
    ) -> Self {
        let path_hash = xxh3_64(path.to_string().as_bytes());
        Self { name: name.to_owned(), path, least, likeliest, most, is_whole: false, place: place.clone(), path_hash }
    }

    /// What battle `run` draws first. A battle draws again only if the rules refuse its values together.
    pub fn first_draw(&self, purpose: Purpose, seed: u64, run: u64) -> Exact {
        self.draw(&mut self.dice(purpose, seed, run))
    }

    pub(super) fn dice(&self, purpose: Purpose, seed: u64, run: u64) -> Dice {
        Dice::of_uncertain_value(seed, purpose, run, self.path_hash)
    }

    /// Draws one value. A triangle reaches 0 one step beyond each end, so that a whole value can take its ends.
    pub(super) fn draw(&self, dice: &mut Dice) -> Exact {
        let last = self.steps_to(self.most);
        loop {
            let steps = dice.below(last + 1);
            let is_kept = match self.likeliest.map(|likeliest| self.steps_to(likeliest)) {
                None => true,
                Some(peak) if steps <= peak => dice.chance(steps + 1, peak + 1),
                Some(peak) => dice.chance(last - steps + 1, last - peak + 1),
            };
            if is_kept {
                return self.after(steps);
            }
        }
    }

    /// The likeliest value, or else the middle one.
    pub(super) fn centre(&self) -> Exact {
        self.likeliest.unwrap_or_else(|| self.after(self.steps_to(self.most) / 2))
    }

    /// The distance between two values that can be drawn, in millionths.
    fn step(&self) -> i64 {
        if self.is_whole { MILLION } else { 1 }
    }

    fn steps_to(&self, number: Exact) -> u64 {
        (number.millionths() - self.least.millionths()) as u64 / self.step() as u64
    }

    fn after(&self, steps: u64) -> Exact {
        Exact::from_millionths(self.least.millionths() as i64 + steps as i64 * self.step())
    }

    /// A fractional value within the range, to try on the rules; `None` unless both ends are whole.
    pub(super) fn half_above_least(&self) -> Option<Exact> {
        let has_whole_ends = self.least.denominator() == 1 && self.most.denominator() == 1;
        has_whole_ends.then(|| Exact::new(2 * self.least.numerator() + 1, 2))
    }

    pub(super) fn make_whole(&mut self) -> Result<(), Problem> {
        self.is_whole = true;
        match self.likeliest.filter(|likeliest| likeliest.denominator() > 1) {
            Some(likeliest) => {
                let cause = format!("`{}` is a whole number, so its likeliest cannot be {likeliest}", self.name);
                Err(self.place.problem(cause))
            }
            None => Ok(()),
        }
    }

    pub(super) fn write(&self, number: Exact, document: &mut Node) -> Result<(), Problem> {
        let node = Node { value: Value::Number(number.to_string()), place: self.place.clone() };
        Override { path: self.path.clone(), node }.apply(document)
    }

    /// The range as a scenario writes it.
    pub(super) fn node(&self) -> Node {
        let numbers = [Some(self.least), self.likeliest, Some(self.most)].into_iter().flatten();
        let items = numbers.map(|number| Node { value: Value::Number(number.to_string()), place: self.place.clone() });
        Node { value: Value::List(items.collect()), place: self.place.clone() }
    }
}
