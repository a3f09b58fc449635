//! The pictures of the analyses.

use sim_batch::analysis::{
    Comparison, Estimate, Factor, Matchups, Price, Prices, Ranking, Score, Solution, StatsWorth,
};

use super::Section;
use super::batch::outcomes;
use super::chart::{Axis, Chart, HeatCell, HeatMap, Picture, Plot, Row, Rows, Sample, Unit};
use crate::view::analyses::{change, score};
use crate::view::words::{decimal, percent};

/// More rows than this are left to the table.
const MOST_ROWS: usize = 12;

/// A result that has pictures.
pub trait Charted {
    fn charts(&self) -> Vec<Chart>;

    fn sections(&self) -> Vec<Section> {
        vec![Section::of(self.charts())]
    }
}

/// Rows on an axis that holds them all, and the reference.
pub(super) fn fitted(label: &str, unit: Unit, reference: Option<f64>, rows: Vec<Row>) -> Picture {
    let axis = Axis::round(label, unit, rows.iter().flat_map(Row::values).chain(reference));
    Picture::Rows(Rows { axis, reference, rows })
}

fn change_row(label: &str, tone: &'static str, found: &Estimate) -> Row {
    Row { bar: Some(found.estimate), interval: Some((found.low, found.high)), ..Row::new(label, change(found), tone) }
}

impl Charted for Comparison {
    fn charts(&self) -> Vec<Chart> {
        let outcomes = outcomes(&[0, 1].map(|side| self.difference.keys()[side].clone()));
        let differences = [self.difference[0], self.difference[1], self.draw_difference];
        let differences =
            outcomes.iter().zip(&differences).map(|((label, tone), found)| change_row(label, tone, found));
        let differences =
            fitted("changed less original, in percentage points", Unit::Points, Some(0.0), differences.collect());
        let [before, after] = [&self.original, &self.changed].map(|it| [it.wins[0], it.wins[1], it.draws]);
        let rate = |at: usize| Row {
            ring: Some(before[at].rate),
            dot: Some(after[at].rate),
            ..Row::new(
                &outcomes[at].0,
                format!("from {} to {}", percent(before[at].rate), percent(after[at].rate)),
                outcomes[at].1,
            )
        };
        let rates = Rows { axis: Axis::shares("share of battles"), reference: None, rows: (0..3).map(rate).collect() };
        vec![
            Chart::new(
                "What the change does",
                "Each stroke is a 95% interval. One that crosses 0 may be chance.",
                differences,
            ),
            Chart::new("Before and after", "", Picture::Rows(rates))
                .key("ring", "ink", "original")
                .key("dot", "ink", "changed"),
        ]
    }
}

impl Charted for Solution {
    fn charts(&self) -> Vec<Chart> {
        let sample = |x: sim_core::Exact, it: &Score| Sample { x: x.to_f64(), y: it.score, low: it.low, high: it.high };
        let samples: Vec<_> = self.tried.iter().map(|tried| sample(tried.value, &tried.score)).collect();
        let x =
            Axis::round(&self.path, if self.whole { Unit::Whole } else { Unit::Plain }, samples.iter().map(|it| it.x));
        let mut plot = Plot::new(x, Axis::shares(format!("score of {}", self.side)));
        if self.solved {
            plot.shade(self.value_low.to_f64(), self.value_high.to_f64());
        }
        plot.level(self.target);
        plot.curve("cool", &samples);
        plot.point("diamond", "warm", &sample(self.value, &self.confirmed));
        let caption =
            format!("The band is a 95% interval, and the dashed line is the target of {}.", percent(self.target));
        let found = if self.solved { "the answer, on fresh battles" } else { "the nearest, on fresh battles" };
        let chart = Chart::new("The search", caption, Picture::Plot(plot))
            .key("dot", "cool", "values tried")
            .key("diamond", "warm", found);
        vec![if self.solved { chart.key("band", "ink", "where the target is met") } else { chart }]
    }
}

impl Charted for Matchups {
    fn charts(&self) -> Vec<Chart> {
        let cell = |name: &String, (other, it): (&String, &Score)| HeatCell {
            score: it.score,
            text: format!("{:.0}{}", 100.0 * it.score, if self.beats[name].contains(other) { "*" } else { "" }),
            tip: format!("{name} against {other}: {}", score(it)),
        };
        let map = HeatMap {
            row_axis: "an army of".to_owned(),
            column_axis: "against an army of".to_owned(),
            scale: "score of the row".to_owned(),
            columns: self.matrix.keys().cloned().collect(),
            rows: self
                .matrix
                .iter()
                .map(|(name, row)| (name.clone(), row.iter().map(|it| cell(name, it)).collect()))
                .collect(),
        };
        let mut ranked: Vec<_> = self.overall.iter().collect();
        ranked.sort_by(|one, other| other.1.score.total_cmp(&one.1.score));
        let row = |(name, it): (&String, &Score)| Row {
            dot: Some(it.score),
            interval: Some((it.low, it.high)),
            ..Row::new(name, score(it), if it.score < 0.5 { "cool" } else { "warm" })
        };
        let overall = Rows {
            axis: Axis::shares("mean score"),
            reference: Some(0.5),
            rows: ranked.into_iter().map(row).collect(),
        };
        vec![
            Chart::new(
                "What beats what",
                "Wins plus half the draws, in percent, at equal cost. * is a win that is beyond chance.",
                Picture::Heat(map),
            ),
            Chart::new("Against all the rest", "Each stroke is a 95% interval.", Picture::Rows(overall)),
        ]
    }
}

impl Charted for Prices {
    fn charts(&self) -> Vec<Chart> {
        let row = |(name, price): (&String, &Price)| {
            let worth = price.fair_cost.map_or("no fair cost".to_owned(), |fair| format!("worth {}", decimal(fair)));
            let anchor = if *name == self.anchor { " (the anchor)" } else { "" };
            Row {
                ring: Some(price.cost).filter(|&cost| cost > 0.0),
                dot: price.fair_cost,
                interval: price.low.zip(price.high),
                ..Row::new(name, format!("costs {}, {worth}{anchor}", decimal(price.cost)), "ink")
            }
        };
        let rows = fitted("cost, on a ratio scale", Unit::Ratio, None, self.units.iter().map(row).collect());
        let caption = "Each stroke spans the costs that are consistent with an even score. A ring to the left of it is a bargain.";
        vec![Chart::new("Cost against fair cost", caption, rows).key("ring", "ink", "cost").key(
            "dot",
            "ink",
            "fair cost",
        )]
    }
}

impl Charted for StatsWorth {
    fn charts(&self) -> Vec<Chart> {
        let rows = self.stats.iter().map(|stat| change_row(&stat.path, tone(stat.change.estimate), &stat.change));
        vec![tornado("What one more point is worth", "Each stroke is a 95% interval.", &self.side, rows.collect())]
    }
}

impl Charted for Ranking {
    fn charts(&self) -> Vec<Chart> {
        let row = |factor: &Factor| {
            let sign = if factor.mean < 0.0 { -1.0 } else { 1.0 };
            let [size, low, high] = [factor.size.estimate, factor.size.low, factor.size.high];
            let label = format!("{}, from {} to {}", factor.path, factor.range[0], factor.range[1]);
            let note = format!("{:.1} points ({:.1} to {:.1})", 100.0 * size, 100.0 * low, 100.0 * high);
            Row {
                bar: Some(sign * size),
                interval: Some((sign * low, sign * high)),
                ..Row::new(label, note, tone(sign))
            }
        };
        let caption = "A bar is the mean size of the effect over the range, drawn the way that it goes on average. Strokes are 95% intervals.";
        vec![tornado("What the outcome hangs on", caption, &self.side, self.ranking.iter().map(row).collect())]
    }
}

fn tone(effect: f64) -> &'static str {
    if effect < 0.0 { "cool" } else { "warm" }
}

fn tornado(title: &str, caption: &str, side: &str, mut rows: Vec<Row>) -> Chart {
    let unshown = rows.split_off(rows.len().min(MOST_ROWS)).len();
    let caption = if unshown == 0 { caption.to_owned() } else { format!("{caption} The table has {unshown} more.") };
    let reach = rows.iter().flat_map(Row::values).fold(0.0, |reach, value| value.abs().max(reach));
    let axis =
        Axis::round(format!("change in the score of {side}, in percentage points"), Unit::Points, [-reach, reach]);
    Chart::new(title, caption, Picture::Rows(Rows { axis, reference: Some(0.0), rows }))
}
