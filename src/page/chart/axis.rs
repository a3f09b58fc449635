//! A labelled scale with round ticks.

use crate::view::words::{decimal, percent};

/// As many as a phone has room for.
const TICKS: f64 = 5.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Plain,
    /// With ticks at whole numbers only.
    Whole,
    /// Equal ratios take equal room.
    Ratio,
    /// A share, shown as a percentage.
    Percent,
    /// A change of a share, in percentage points.
    Points,
}

#[derive(Clone)]
pub struct Axis {
    pub label: String,
    unit: Unit,
    low: f64,
    high: f64,
}

pub struct Tick {
    /// In percent of the axis.
    pub at: f64,
    pub text: String,
}

impl Axis {
    /// From the least of `values` to the greatest.
    pub fn tight(label: impl Into<String>, unit: Unit, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = values.into_iter().fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let room = if matches!(unit, Unit::Percent | Unit::Points) { 0.01 } else { 0.5 };
        let (low, high) = match (low < high, low == high) {
            (true, _) => (low, high),
            (_, true) if unit == Unit::Ratio => (low / 2.0, high * 2.0),
            (_, true) => (low - room, high + room),
            _ => (1.0, 2.0),
        };
        Self { label: label.into(), unit, low, high }
    }

    /// With room round `values`, but none below 0 unless it is a change.
    pub fn round(label: impl Into<String>, unit: Unit, values: impl IntoIterator<Item = f64>) -> Self {
        let axis = Self::tight(label, unit, values);
        if unit == Unit::Ratio {
            return Self { low: axis.low / 1.3, high: axis.high * 1.3, ..axis };
        }
        let room = (axis.high - axis.low) * 0.06;
        let floor = if axis.low >= 0.0 && unit != Unit::Points { 0.0 } else { f64::MIN };
        Self { low: (axis.low - room).max(floor), high: axis.high + room, ..axis }
    }

    /// From 0% to 100%.
    pub fn shares(label: impl Into<String>) -> Self {
        Self::tight(label, Unit::Percent, [0.0, 1.0])
    }

    /// Where `value` lies, in percent of the axis, to two places.
    pub fn at(&self, value: f64) -> f64 {
        let [value, low, high] =
            [value, self.low, self.high].map(|it| if self.unit == Unit::Ratio { it.ln() } else { it });
        (1e4 * ((value - low) / (high - low)).clamp(0.0, 1.0)).round() / 100.0
    }

    pub fn ticks(&self) -> Vec<Tick> {
        let values = if self.unit == Unit::Ratio && self.high > 8.0 * self.low {
            self.ratio_values()
        } else {
            self.even_values()
        };
        values.into_iter().map(|value| Tick { at: self.at(value), text: self.text(value) }).collect()
    }

    pub fn text(&self, value: f64) -> String {
        match self.unit {
            Unit::Percent => decimal(100.0 * value) + "%",
            Unit::Points if value > 0.0 => format!("+{}", decimal(100.0 * value)),
            Unit::Points => decimal(100.0 * value),
            _ => decimal(value),
        }
    }

    /// An estimate, to as many places as are worth reading.
    pub fn brief(&self, value: f64) -> String {
        if self.unit == Unit::Percent { percent(value) } else { format!("{value:.1}") }
    }

    fn even_values(&self) -> Vec<f64> {
        let rough = (self.high - self.low) / TICKS;
        let step = round_numbers(rough).find(|&step| step >= rough * 0.72).unwrap_or(rough);
        let step = if self.unit == Unit::Whole { step.max(1.0) } else { step };
        let (first, last) = ((self.low / step - 1e-9).ceil() as i64, (self.high / step + 1e-9).floor() as i64);
        (first..=last).map(|index| index as f64 * step).collect()
    }

    fn ratio_values(&self) -> Vec<f64> {
        let within = round_numbers(self.low).skip_while(|&it| it < self.low).take_while(|&it| it <= self.high);
        let all: Vec<_> = within.collect();
        all.iter().copied().step_by(all.len().div_ceil(TICKS as usize + 2).max(1)).collect()
    }
}

/// 1, 2, 5, 10, 20 and so on, from the power of ten at or below `start`.
fn round_numbers(start: f64) -> impl Iterator<Item = f64> {
    let power = start.log10().floor() as i32;
    (power..power + 30).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(axis: &Axis) -> Vec<String> {
        axis.ticks().into_iter().map(|tick| tick.text).collect()
    }

    #[test]
    fn ticks_are_round_and_few() {
        assert_eq!(texts(&Axis::shares("")), ["0%", "20%", "40%", "60%", "80%", "100%"]);
        assert_eq!(texts(&Axis::tight("", Unit::Points, [-0.04, 0.05])), ["-4", "-2", "0", "+2", "+4"]);
        assert_eq!(texts(&Axis::tight("", Unit::Whole, [-0.5, 1.5])), ["0", "1"]);
        assert_eq!(texts(&Axis::tight("", Unit::Ratio, [4.0, 60.0])), ["5", "10", "20", "50"]);
    }

    #[test]
    fn a_single_value_lies_in_the_middle() {
        for unit in [Unit::Plain, Unit::Ratio, Unit::Points] {
            assert_eq!(Axis::tight("", unit, [3.0]).at(3.0), 50.0);
        }
    }
}
