//! The page of `check`: failures first, each with its baseline over the battles of today.

use sim_batch::gate::{Band, Drift, FigureShift, RateShift};

use super::Section;
use super::analyses::fitted;
use super::chart::{Axis, Chart, Picture, Plot, Row, Rows, Unit};
use crate::view::check::{Checked, Finding, verdict};
use crate::view::report::Report;
use crate::view::table::Table;
use crate::view::words::{percent, points, spaced};

pub fn render(checks: &[Checked], warnings: &[String]) -> String {
    let mut table = Table::new(["check", "measure", "baseline", "now", "difference", "95% interval"]);
    let mut sections = Vec::new();
    for check in checks {
        let charts = match &check.finding {
            Finding::Baseline { drift, .. } => {
                numbers(drift).for_each(|cells| table.row([check.file.clone()].into_iter().chain(cells)));
                drift_charts(drift)
            }
            Finding::Expect(found) => found.bands.iter().map(band_chart).collect(),
            Finding::Error { .. } => Vec::new(),
        };
        sections.push(Section {
            heading: format!("{}: {}", check.file, check.result()),
            passed: Some(check.passed),
            notes: check.details(),
            charts,
            commands: Vec::from_iter(check.replay().map(|command| ("A telling battle".to_owned(), command.to_owned()))),
        });
    }
    sections.sort_by_key(|section| section.passed);
    let report = Report::new(verdict(checks));
    super::report(
        "Have the outcomes moved?",
        &if table.rows.is_empty() { report } else { report.table(table) },
        &sections,
        warnings,
    )
}

fn numbers(drift: &Drift) -> impl Iterator<Item = [String; 5]> {
    let rates = drift.rates.iter().map(|RateShift { measure, shift, .. }| {
        let interval = format!("{} to {}", points(shift.low), points(shift.high));
        [measure.clone(), percent(shift.baseline.rate), percent(shift.current.rate), points(shift.estimate), interval]
    });
    rates.chain(drift.distributions.iter().map(
        |FigureShift { measure, baseline_mean, current_mean, mean_difference, .. }| {
            let interval = mean_difference.map(|it| format!("{:+.2} to {:+.2}", it.low, it.high)).unwrap_or_default();
            let difference = format!("{:+.2}", current_mean - baseline_mean);
            [
                format!("mean {measure}"),
                format!("{baseline_mean:.2}"),
                format!("{current_mean:.2}"),
                difference,
                interval,
            ]
        },
    ))
}

fn drift_charts(drift: &Drift) -> Vec<Chart> {
    let marked = |measure: &str, has_moved| {
        (spaced(measure) + if has_moved { " (moved)" } else { "" }, if has_moved { "warm" } else { "plain" })
    };
    let row = |RateShift { measure, shift, .. }: &RateShift| {
        let ((label, tone), (before, now)) = (marked(measure, shift.moved), (shift.baseline, shift.current));
        let note = format!("from {} to {}", percent(before.rate), percent(now.rate));
        Row {
            ring: Some(before.rate),
            dot: Some(now.rate),
            interval: Some((now.low, now.high)),
            ..Row::new(label, note, tone)
        }
    };
    let rates =
        Rows { axis: Axis::shares("share of battles"), reference: None, rows: drift.rates.iter().map(row).collect() };
    let histogram = |figure: &FigureShift| {
        let ((title, tone), [baseline, current]) = (marked(&figure.measure, figure.shift.moved), &figure.histograms);
        let plot = Plot::histogram(&spaced(&figure.measure), tone, current, Some(baseline));
        Chart::new(title, "", Picture::Plot(plot)).key("outline", "ink", "baseline").key("bar", tone, "now")
    };
    let rates = Chart::new("Who wins", "", Picture::Rows(rates)).key("ring", "ink", "baseline").key(
        "dot",
        "ink",
        "now, with its 95% interval",
    );
    [rates].into_iter().chain(drift.distributions.iter().map(histogram)).collect()
}

fn band_chart(band: &Band) -> Chart {
    let row = Row {
        dot: Some(band.estimate),
        interval: band.low.zip(band.high),
        band: Some((band.expected[0].to_f64(), band.expected[1].to_f64())),
        ..Row::new(band.status.name(), "", if band.status.passes(false) { "cool" } else { "warm" })
    };
    let (label, unit) = if band.is_rate { ("share of battles", Unit::Percent) } else { ("mean", Unit::Plain) };
    Chart::new(&band.path, "", fitted(label, unit, None, vec![row])).key("band", "ink", "expected").key(
        "dot",
        "ink",
        "measured, with its interval",
    )
}
