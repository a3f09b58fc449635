//! Named estimates along one axis, each with its interval.

use super::Axis;

pub struct Rows {
    pub axis: Axis,
    /// A value to draw a line at, such as 0 or one half.
    pub reference: Option<f64>,
    pub rows: Vec<Row>,
}

#[derive(Default)]
pub struct Row {
    pub label: String,
    /// The figures in words.
    pub note: String,
    pub tone: &'static str,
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
    pub fn new(label: impl Into<String>, note: impl Into<String>, tone: &'static str) -> Self {
        Self { label: label.into(), note: note.into(), tone, ..Self::default() }
    }

    /// Every value that its axis must hold.
    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.spans().flat_map(|(_, (from, to))| [from, to])
    }

    /// From the back to the front.
    pub fn marks(&self, axis: &Axis) -> Vec<Mark> {
        let mark = |(kind, (from, to))| {
            let (from, to) = (axis.at(from), axis.at(to));
            Mark { kind, left: from.min(to), width: ((to - from).abs() * 100.0).round() / 100.0 }
        };
        self.spans().map(mark).collect()
    }

    fn spans(&self) -> impl Iterator<Item = (&'static str, (f64, f64))> {
        let point = |value: Option<f64>| value.zip(value);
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
