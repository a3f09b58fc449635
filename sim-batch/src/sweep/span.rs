//! A range of numbers for one path, to be searched or sampled.

use sim_core::{Draft, Exact, Override, Path, Problem};

use crate::error::Error;

/// The number 1, in the millionths that a span counts in.
pub(crate) const ONE: i64 = 1_000_000;
/// With ends below this, the width of a span cannot overflow.
const END_LIMIT: i64 = i64::MAX / 4;
/// A range of fractions is searched in about this many steps.
const STEPS_IN_RANGE: i64 = 1000;

/// A path with the ends of a range of numbers.
#[derive(Clone, Debug)]
pub struct Span {
    /// The path, as the user typed it if it came from text.
    pub(crate) heading: String,
    /// What messages call the span.
    pub(crate) name: String,
    pub(crate) path: Path,
    /// The low end and the high end, in millionths.
    pub(crate) ends: [i64; 2],
    pub(crate) is_whole: bool,
}

impl Span {
    /// The range of `path` from `low` to `high`, to six decimal places. Checks that `draft` can take both ends.
    ///
    /// ```
    /// use sim_batch::Span;
    /// use sim_core::{Draft, Exact, Path};
    ///
    /// let draft = Draft::parse("duel", r#"
    ///     rules = "dma"
    ///     field = { width = 1, length = 2 }
    ///     units.knight = { attack = 8, defence = 10, speed = 1 }
    ///     sides.red.groups.one = { unit = "knight", count = 1 }
    ///     sides.blue.groups.one = { unit = "knight", count = 1 }
    /// "#)?;
    /// let defence = Path::of(&["units", "knight", "defence"]);
    /// assert!(Span::new(defence.clone(), Exact::whole(4), Exact::whole(12), &draft).is_ok());
    /// assert!(Span::new(defence, Exact::whole(-4), Exact::whole(12), &draft).is_err());
    /// # Ok::<(), sim_core::Problems>(())
    /// ```
    pub fn new(path: Path, low: Exact, high: Exact, draft: &Draft) -> Result<Self, Error> {
        let heading = path.to_string();
        let problem = |cause: &str| Problem::new(format!("{heading}={low}..{high}"), cause);
        let (Some(low), Some(high)) = (as_end(low), as_end(high)) else {
            return Err(problem("an end of the range is too large").into());
        };
        let ends = ordered([low, high]).map_err(problem)?;
        Self { name: heading.clone(), heading, path, ends, is_whole: false }.checked(draft)
    }

    /// Compiles `draft` at both ends, which also tells whether the value must be whole.
    pub(super) fn checked(mut self, draft: &Draft) -> Result<Self, Error> {
        for end in self.ends {
            self.is_whole = draft.compile_with(&[self.change(end)?])?.is_whole(&self.path);
        }
        Ok(self)
    }

    pub(crate) fn change(&self, millionths: i64) -> Result<Override, Problem> {
        let value = Exact::from_millionths(millionths);
        Ok(Override::new(self.path.clone(), value)?.called(format!("{}={value}", self.name)))
    }

    /// `PATH=VALUE`, for the rows of an analysis.
    pub(crate) fn label(&self, millionths: i64) -> String {
        format!("{}={}", self.heading, Exact::from_millionths(millionths))
    }

    pub(crate) fn width(&self) -> i64 {
        self.ends[1] - self.ends[0]
    }

    /// The finest difference worth trying: 1, or a power of ten about a thousandth of the range.
    pub(crate) fn finest_step(&self) -> i64 {
        if self.is_whole { ONE } else { 10_i64.pow((self.width() / STEPS_IN_RANGE).max(1).ilog10()) }
    }

    /// The value `part / whole` of the way along, to the nearest of the finest steps.
    pub(crate) fn at(&self, part: u64, whole: u64) -> i64 {
        if part == whole {
            return self.ends[1];
        }
        let width = i128::from(self.width());
        let step = i128::from(self.finest_step());
        let steps = (2 * width * i128::from(part) / i128::from(whole) + step) / (2 * step);
        self.ends[0] + (steps * step).min(width) as i64
    }
}

/// `number` in millionths, unless it is too large to be the end of a span.
pub(super) fn as_end(number: Exact) -> Option<i64> {
    let millionths = number.millionths();
    (millionths.abs() < i128::from(END_LIMIT)).then_some(millionths as i64)
}

/// The ends, or why they make no range.
pub(super) fn ordered([low, high]: [i64; 2]) -> Result<[i64; 2], &'static str> {
    if low < high { Ok([low, high]) } else { Err("the range is empty, or runs backwards") }
}
