//! A range of numbers for one path, to be searched or sampled.

use sim_core::{Draft, Exact, Override, Path, Problem, Problems, Scenario};

/// The number 1, in the millionths that a span counts in.
pub(crate) const ONE: i64 = 1_000_000;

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

/// A value that may be tuned, in steps from the low end of its span.
#[derive(Clone, Debug)]
pub struct Tunable {
    pub(crate) span: Span,
    /// In millionths.
    pub(crate) step: i64,
}

impl Tunable {
    /// The path of the value.
    pub fn path(&self) -> &Path {
        &self.span.path
    }
}

impl Span {
    /// Refuses a key that has no effect at either end of the `spans`. Returns a warning for each span of a unit type that
    /// nobody fields.
    pub fn check_in_use(spans: &[Self], draft: &Draft, scenario: &Scenario) -> Result<Vec<Problem>, Problems> {
        let at = |end: usize| spans.iter().map(|span| span.change(span.ends[end])).collect::<Result<_, _>>();
        draft.check_keys_in_use([at(0)?, at(1)?])?;
        Ok(spans.iter().filter_map(|span| scenario.warning_of_unfielded(&span.path)).collect())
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
