//! How many units a group has: a `count`, a `budget` or `men`.

use super::history::MOST_MEN;
use crate::document::exact::{Exact, MILLION};
use crate::document::kinds::{Decimal, Placed, Whole};
use crate::document::reader::Table;
use crate::engine::dice::Dice;

pub(crate) const MOST_UNITS_A_SIDE: u32 = 100_000;
pub(super) const MOST_BUDGET: i64 = 1_000_000_000_000;

/// How many units a group has: `fewest`, and one more with chance `spare / price`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub fewest: u32,
    spare: u64,
    price: u64,
    pub(super) budget: Option<Exact>,
    /// The group's `men`, if its size was given that way.
    pub men: Option<u32>,
}

/// The key by which a group's size is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Count,
    Budget,
    Men,
}

impl Measure {
    pub const ALL: [(&str, Self); 3] = [("count", Self::Count), ("budget", Self::Budget), ("men", Self::Men)];

    pub fn named(key: &str) -> Option<Self> {
        Self::ALL.iter().find(|measure| measure.0 == key).map(|measure| measure.1)
    }
}

impl Size {
    /// `None` if a budget buys more than a side may have.
    pub(super) fn of(measure: Measure, amount: Exact, unit: UnitTerms) -> Option<Self> {
        let whole = amount.numerator() as u32;
        match measure {
            Measure::Count => Some(Self::counted(whole)),
            Measure::Budget => Self::bought(amount, unit.cost),
            Measure::Men => {
                // Men are rounded to the nearest unit, but never away to nothing.
                let count = ((whole + unit.men / 2) / unit.men).clamp(whole.min(1), MOST_UNITS_A_SIDE + 1);
                Some(Self { men: Some(whole), ..Self::counted(count) })
            }
        }
    }

    pub fn counted(count: u32) -> Self {
        Self { fewest: count, spare: 0, price: 1, budget: None, men: None }
    }

    /// The units that `budget` buys; `None` if they are more than a side may have.
    fn bought(budget: Exact, cost: Exact) -> Option<Self> {
        let money = i128::from(budget.numerator()) * i128::from(cost.denominator());
        let price = i128::from(cost.numerator()) * i128::from(budget.denominator());
        let fewest = u32::try_from(money.checked_div(price)?).ok().filter(|&count| count <= MOST_UNITS_A_SIDE)?;
        Some(Self {
            fewest,
            spare: (money % price) as u64,
            price: u64::try_from(price).ok()?,
            budget: Some(budget),
            men: None,
        })
    }

    /// A size that is `strength` times as great on average, with any fraction of a unit left to the dice.
    pub(super) fn times(self, strength: Exact, unit: UnitTerms) -> Self {
        if strength == Exact::whole(1) || unit.is_fixed_in_number {
            return self;
        }
        let million = i128::from(MILLION);
        let millionths = self.mean().millionths() * strength.millionths() / million;
        let grown = |men: u32| (i128::from(men) * strength.millionths() + million / 2) / million;
        let men = self.men.map(|men| grown(men).min(MOST_MEN.into()) as u32);
        // One over the limit is enough for the side to be refused.
        let fewest = (millionths / million).min((MOST_UNITS_A_SIDE + 1).into()) as u32;
        Self { fewest, spare: (millionths % million) as u64, price: MILLION as u64, men, ..self }
    }

    pub fn is_bought(self) -> bool {
        self.budget.is_some()
    }

    pub fn most(self) -> u32 {
        self.fewest + u32::from(self.spare > 0)
    }

    pub fn mean(self) -> Exact {
        let spare_millionths = u128::from(self.spare) * MILLION as u128 / u128::from(self.price);
        Exact::from_millionths(i64::from(self.fewest) * MILLION + spare_millionths as i64)
    }

    /// The number of units in one battle. The dice round any fraction, so that the number is right on average.
    pub fn roll(self, dice: &mut Dice) -> u32 {
        self.fewest + u32::from(dice.chance(self.spare, self.price))
    }
}

/// What the size of a group depends on in its unit type.
#[derive(Clone, Copy, Debug)]
pub(super) struct UnitTerms {
    pub cost: Exact,
    pub men: u32,
    /// Whether the rules fix how many of it a side has, so that the side's `strength` does not multiply them.
    pub is_fixed_in_number: bool,
}

/// Reads whichever of `count`, `budget` and `men` is given. `unit` is the group's unit type by name, if known.
pub(super) fn read_size(table: &mut Table<'_>, unit: Option<(&str, UnitTerms)>) -> Option<Size> {
    let given: Vec<_> = Measure::ALL.into_iter().map(|measure| measure.0).filter(|key| table.has(key)).collect();
    let count = table.key("count", "The number of units in the group").required_if(given.is_empty(), "10");
    let count = count.read(Whole(0..=MOST_UNITS_A_SIDE));
    let budget = table.key("budget", "In place of `count`, a sum that buys the group budget / cost units");
    let budget = budget.read(Placed(Decimal::between(0, MOST_BUDGET)));
    let men = table
        .key("men", "In place of `count`, the group's men, which `scale` turns into units")
        .read(Whole(0..=MOST_MEN));
    if let [one, other, ..] = given[..] {
        let cause =
            format!("`{}` has both a {one} and {}", table.path(), if other == "men" { "men" } else { "a budget" });
        table.report.error(table.place_of(other).problem(cause).fix("keep one of them"));
        return None;
    }
    let (name, unit) = unit?;
    match (budget, men) {
        (Some((budget, item)), _) => Size::of(Measure::Budget, budget, unit).or_else(|| {
            let cost = unit.cost;
            let cause =
                format!("a budget of {budget} buys more than {MOST_UNITS_A_SIDE} of `{name}`, which costs {cost}");
            item.refuse(cause, "lower the budget or raise the cost")
        }),
        (None, Some(men)) => Size::of(Measure::Men, Exact::whole(men.into()), unit),
        (None, None) => count.map(Size::counted),
    }
}
