//! Named estimates along one axis, each with its interval.

use sim_batch::Rate;
use sim_batch::analysis::{Estimate, Score};

use super::axis::{Axis, Unit, to_hundredths};
use super::tone::Tone;
use crate::render::words;

pub struct Rows {
    pub axis: Axis,
    /// A value to draw a line at, such as 0 or one half.
    pub reference: Option<f64>,
    pub rows: Vec<Row>,
}

impl Rows {
    /// The rows on an axis that holds them all, and the reference.
    pub fn fitted(label: &str, unit: Unit, reference: Option<f64>, rows: Vec<Row>) -> Self {
        let axis = Axis::padded(label, unit, rows.iter().flat_map(Row::values).chain(reference));
        Self { axis, reference, rows }
    }
}

#[derive(Default)]
pub struct Row {
    pub label: String,
    /// The figures in words.
    pub note: String,
    pub tone: Tone,
    /// The estimate as a bar from 0.
    pub bar: Option<f64>,
    /// The estimate as a dot.
    pub dot: Option<f64>,
    /// What the estimate is compared with.
    pub ring: Option<f64>,
    pub interval: Option<(f64, f64)>,
    /// Where the estimate should lie.
    pub band: Option<(f64, f64)>,
}

/// One shape on a row's track, in percent of the axis.
pub struct Mark {
    pub kind: &'static str,
    pub left: f64,
    pub width: f64,
}

impl Row {
    pub fn new(label: impl Into<String>, note: impl Into<String>, tone: Tone) -> Self {
        Self { label: label.into(), note: note.into(), tone, ..Self::default() }
    }

    pub fn of_rate(label: impl Into<String>, tone: Tone, rate: &Rate) -> Self {
        Self {
            bar: Some(rate.rate),
            interval: Some((rate.low, rate.high)),
            ..Self::new(label, words::rate(rate), tone)
        }
    }

    /// The row for a score, with its interval, but with neither a bar nor a dot yet.
    pub fn of_score(label: impl Into<String>, tone: Tone, score: &Score) -> Self {
        Self { interval: Some((score.low, score.high)), ..Self::new(label, words::score(score), tone) }
    }

    /// The row for a change of a share.
    pub fn of_change(label: impl Into<String>, tone: Tone, change: &Estimate) -> Self {
        let note = words::change(change);
        Self { bar: Some(change.estimate), interval: Some((change.low, change.high)), ..Self::new(label, note, tone) }
    }

    /// Every value that the row's axis must hold.
    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.spans().flat_map(|(_, (from, to))| [from, to])
    }

    /// The row's shapes, from the back to the front.
    pub fn marks(&self, axis: &Axis) -> Vec<Mark> {
        let mut marks = Vec::new();
        for (kind, (from, to)) in self.spans() {
            let from = axis.position(from);
            let to = axis.position(to);
            marks.push(Mark { kind, left: from.min(to), width: to_hundredths((to - from).abs()) });
        }
        marks
    }

    fn spans(&self) -> impl Iterator<Item = (&'static str, (f64, f64))> {
        let point = |value: Option<f64>| value.map(|value| (value, value));
        let spans = [
            ("band", self.band),
            ("bar", self.bar.map(|value| (0.0, value))),
            ("link", self.ring.zip(self.dot)),
            ("whisker", self.interval),
            ("ring", point(self.ring)),
            ("dot", point(self.dot)),
        ];
        spans.into_iter().filter_map(|(kind, span)| Some((kind, span?)))
    }
}
