//! Questions that take many different battles to answer: what changed, what evens it, what beats what.

mod compare;
mod curve;
mod equilibrium;
mod lab;
mod market;
mod matchups;
mod morris;
mod price;
mod score;
mod sensitivity;
mod solve;
mod tournament;

pub use compare::{Comparison, Shift, Variant, compare};
pub use lab::Lab;
pub(crate) use lab::exact;
pub use matchups::{Matchups, matchups};
pub use morris::{Factor, Ranking, house_rules, rank};
pub use price::{Counter, Price, Prices, Status, price};
pub use score::{Estimate, Score};
pub use sensitivity::{StatWorth, StatsWorth, worth_of_stats};
pub use solve::{Solution, Tried, solve};

use crate::{Error, Output, cells};

/// The result of an analysis, as a table.
pub trait Tabular {
    /// Headings, then rows.
    fn table(&self) -> (Vec<&'static str>, Vec<Vec<Cell>>);

    /// Writes the table as CSV.
    fn write_table(&self, out: &mut Output) -> Result<(), Error> {
        let (headings, rows) = self.table();
        out.write(&cells::line(headings))?;
        rows.into_iter().try_for_each(|row| out.write(&cells::line(row.into_iter().map(|cell| cell.0))))
    }
}

/// One cell of a [`Tabular`] result.
pub struct Cell(String);

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self(cells::text(text))
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        Self(cells::number(number))
    }
}

impl From<Option<f64>> for Cell {
    fn from(number: Option<f64>) -> Self {
        Self(number.map(cells::number).unwrap_or_default())
    }
}

/// A row of [`Cell`]s.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($crate::analysis::Cell::from($cell)),*] };
}
use row;
