//! Curves, points and histograms on two axes.

use sim_batch::Histogram;

use super::{Axis, Unit};
use crate::view::words::percent;

const MOST_BINS: u64 = 40;
/// A longer curve is drawn without its points.
const MOST_DOTS_ON_A_CURVE: usize = 60;

pub struct Plot {
    pub x: Axis,
    pub y: Axis,
    pub shapes: Vec<Shape>,
    pub dots: Vec<Dot>,
    pub is_small: bool,
}

/// An SVG path in a box of 100 × 100.
pub struct Shape {
    pub look: String,
    pub path: String,
    pub tip: String,
}

pub struct Dot {
    pub look: String,
    pub left: f64,
    pub bottom: f64,
    pub tip: String,
}

/// An estimate at one value of x.
#[derive(Clone, Copy)]
pub struct Sample {
    pub x: f64,
    pub y: f64,
    pub low: f64,
    pub high: f64,
}

impl Plot {
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, shapes: Vec::new(), dots: Vec::new(), is_small: false }
    }

    /// `current` as bars, and `baseline` as an outline over them.
    pub fn histogram(label: &str, tone: &str, current: &Histogram, baseline: Option<&Histogram>) -> Self {
        let values =
            || [Some(current), baseline].into_iter().flatten().flat_map(Histogram::counts).map(|(value, _)| value);
        let (least, most) = (values().min().unwrap_or(0), values().max().unwrap_or(0));
        let width = (most - least) / MOST_BINS + 1;
        let binned = |histogram: &Histogram| {
            let (mut shares, total) = (vec![0.0; ((most - least) / width + 1) as usize], histogram.total() as f64);
            histogram
                .counts()
                .for_each(|(value, count)| shares[((value - least) / width) as usize] += count as f64 / total);
            shares
        };
        let (bars, outline) = (binned(current), baseline.map(binned).unwrap_or_default());
        let edge = |bin: usize| least as f64 + bin as f64 * width as f64 - 0.5;
        // One or two values would otherwise fill the chart.
        let room = if bars.len() < 3 { 1.0 } else { 0.0 };
        let x = Axis::tight(label, Unit::Whole, [(edge(0) - room).max(-0.5), edge(bars.len()) + room]);
        let y = Axis::round("share of battles", Unit::Percent, bars.iter().chain(&outline).copied().chain([0.0]));
        let mut plot = Self { is_small: true, ..Self::new(x, y) };
        for (bin, &share) in bars.iter().enumerate().filter(|(_, share)| **share > 0.0) {
            let (from, to) = (edge(bin), edge(bin + 1));
            let values = if width == 1 { format!("{}", from + 0.5) } else { format!("{} to {}", from + 0.5, to - 0.5) };
            let corners = [(from, 0.0), (from, share), (to, share), (to, 0.0)];
            plot.shape("column", tone, corners, format!("{values}: {}", percent(share)));
        }
        if !outline.is_empty() {
            let tops =
                outline.iter().enumerate().flat_map(|(bin, &share)| [(edge(bin), share), (edge(bin + 1), share)]);
            let corners = [(edge(0), 0.0)].into_iter().chain(tops).chain([(edge(outline.len()), 0.0)]);
            plot.shape("outline", "ink", corners, String::new());
        }
        plot
    }

    /// A line through `samples`, which are in order of x, in the band of their intervals.
    pub fn curve(&mut self, tone: &str, samples: &[Sample]) {
        let edge = samples.iter().map(|it| (it.x, it.high)).chain(samples.iter().rev().map(|it| (it.x, it.low)));
        self.shape("area", tone, edge, String::new());
        self.shape("line", tone, samples.iter().map(|it| (it.x, it.y)), String::new());
        if samples.len() <= MOST_DOTS_ON_A_CURVE {
            // One point has no band to show its interval.
            let draw = if samples.len() == 1 { Self::point } else { Self::dot };
            samples.iter().for_each(|sample| draw(self, "dot", tone, sample));
        }
    }

    /// One estimate, with its interval as a stroke.
    pub fn point(&mut self, mark: &str, tone: &str, sample: &Sample) {
        self.shape("stroke", tone, [(sample.x, sample.low), (sample.x, sample.high)], String::new());
        self.dot(mark, tone, sample);
    }

    /// A dashed line across, at `y`.
    pub fn level(&mut self, y: f64) {
        self.shape("reference", "ink", [(f64::MIN, y), (f64::MAX, y)], String::new());
    }

    /// A shaded stretch of x.
    pub fn shade(&mut self, from: f64, to: f64) {
        self.shape("shade", "ink", [(from, f64::MIN), (from, f64::MAX), (to, f64::MAX), (to, f64::MIN)], String::new());
    }

    fn dot(&mut self, mark: &str, tone: &str, &Sample { x, y, low, high }: &Sample) {
        let [estimate, low, high] = [y, low, high].map(|value| self.y.brief(value));
        let tip = format!("{}: {estimate} ({low} to {high})", self.x.text(x));
        self.dots.push(Dot { look: format!("{mark} {tone}"), left: self.x.at(x), bottom: self.y.at(y), tip });
    }

    fn shape(&mut self, kind: &str, tone: &str, corners: impl IntoIterator<Item = (f64, f64)>, tip: String) {
        let corners: Vec<_> =
            corners.into_iter().map(|(x, y)| format!("{} {:.2}", self.x.at(x), 100.0 - self.y.at(y))).collect();
        self.shapes.push(Shape { look: format!("{kind} {tone}"), path: format!("M{}", corners.join("L")), tip });
    }
}
