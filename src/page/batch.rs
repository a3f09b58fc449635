//! The pictures of `run` and `sweep`.

use indexmap::IndexSet;
use sim_batch::{Placing, Rate, Results, Summary};
use sim_core::Fact;

use super::analyses::fitted;
use super::chart::{Axis, Chart, HeatCell, HeatMap, Picture, Plot, Row, Rows, Sample, Unit};
use super::{Section, side_tones};
use crate::view::watch::Watch;
use crate::view::words::{self, interval, percent, spaced};

/// The points of a larger sweep are thinned to this many in a picture.
const MOST_POINTS: usize = 1000;
const MOST_HEAT_CELLS_ACROSS: usize = 60;

pub fn run(results: &Results, watch: &[Watch]) -> Vec<Section> {
    let (names, summary) = (results.job().scenario().side_names(), results.summary(0));
    let tones = side_tones([&names[0], &names[1]]);
    let rows =
        outcomes(names).into_iter().zip(0..).map(|((label, tone), at)| rate_row(label, tone, &rate(&summary, at)));
    let rates = Rows { axis: Axis::shares("share of battles"), reference: None, rows: rows.collect() };
    let [steps, lost @ ..] = results.histograms();
    let histogram = |title: String, label: &str, tone, counts| {
        Chart::new(title, "", Picture::Plot(Plot::histogram(label, tone, counts, None)))
    };
    let mut charts = vec![Chart::new("Who wins", "Each stroke is a 95% interval.", Picture::Rows(rates))];
    charts.push(histogram("How long it takes".to_owned(), "steps", "plain", &steps));
    charts.extend(
        (0..2).map(|side| histogram(format!("Losses of {}", names[side]), "number lost", tones[side], &lost[side])),
    );
    let commands = watch.iter().map(|battle| (battle.summary.clone(), format!("{} --html battle.html", battle.replay)));
    let watch =
        Section { heading: "Battles worth watching".to_owned(), commands: commands.collect(), ..Section::default() };
    [Section::of(charts)].into_iter().chain(against_record(results)).chain([watch]).collect()
}

fn against_record(results: &Results) -> Option<Section> {
    let (history, record) = (results.job().scenario().history()?, results.against_record()?);
    let chart = |figure: &Placing| {
        let (recorded, [low, high]) = (figure.recorded.map(f64::from), figure.middle.map(|men| men as f64));
        let note = format!("{} of battles within the record", percent(figure.within.rate));
        let row = Row {
            dot: Some(figure.median as f64),
            interval: Some((low, high)),
            band: Some(recorded.into()),
            ..Row::new(spaced(&figure.column), note, "ink")
        };
        let picture = fitted("men", Unit::Whole, Some(0.0), vec![row]);
        Chart::new(spaced(&figure.column), "", picture).key("band", "ink", "the record").key(
            "dot",
            "ink",
            "the simulated median, and the middle 90%",
        )
    };
    let notes = [("Conjecture", &history.conjecture), ("Source", &history.sources)];
    let notes = notes.into_iter().flat_map(|(kind, notes)| notes.iter().map(move |note| format!("{kind}: {note}")));
    Some(Section {
        heading: "Against the record".to_owned(),
        notes: notes.collect(),
        ..Section::of(record.figures.iter().map(chart).collect())
    })
}

pub fn sweep(results: &Results) -> Vec<Section> {
    let axes = results.job().sweep().axes().len();
    let charts = match heat_map(results) {
        Some(chart) => vec![chart],
        None => (0..axes).map(|axis| along(results, axis, axes == 1)).collect(),
    };
    vec![Section::of(charts)]
}

/// The two wins and the draw, each with its tone.
pub(super) fn outcomes(names: &[String; 2]) -> [(String, &'static str); 3] {
    let [first, second] = side_tones([&names[0], &names[1]]);
    [(format!("{} wins", names[0]), first), (format!("{} wins", names[1]), second), ("draw".to_owned(), "plain")]
}

fn rate(summary: &Summary, outcome: usize) -> Rate {
    summary.wins.get_index(outcome).map_or(summary.draws, |(_, rate)| *rate)
}

pub(super) fn rate_row(label: String, tone: &'static str, rate: &Rate) -> Row {
    let note = words::rate(rate);
    Row { bar: Some(rate.rate), interval: Some((rate.low, rate.high)), ..Row::new(label, note, tone) }
}

fn value(results: &Results, point: usize, axis: usize) -> (&str, &Fact) {
    results.job().sweep().values(point).nth(axis).expect("the sweep has this axis")
}

/// The rates against one path: a curve if nothing else varies, and otherwise a cloud.
fn along(results: &Results, axis: usize, is_alone: bool) -> Chart {
    let (all, path) = (results.job().sweep().points(), value(results, 0, axis).0);
    let shown = all.min(MOST_POINTS);
    let points: Vec<_> = (0..shown)
        .map(|at| at * all / shown)
        .map(|point| (value(results, point, axis).1, results.summary(point)))
        .collect();
    let outcomes = outcomes(results.job().scenario().side_names());
    let thinned = if shown < all { format!(" {shown} of the {all} points are drawn.") } else { String::new() };
    let number = |fact: &Fact| if let Fact::Number(number) = fact { Some(number.to_f64()) } else { None };
    let Some(xs) = points.iter().map(|(fact, _)| number(fact)).collect::<Option<Vec<_>>>() else {
        return by_name(path, &points, &outcomes[0], &thinned);
    };
    let samples = |outcome: usize| {
        let sample = |(&x, (_, summary))| {
            let Rate { rate, low, high, .. } = rate(summary, outcome);
            Sample { x, y: rate, low, high }
        };
        let mut samples: Vec<_> =
            xs.iter().zip(points.iter().map(|(fact, summary)| (fact, summary))).map(sample).collect();
        samples.sort_by(|one, other| one.x.total_cmp(&other.x));
        samples
    };
    let unit = if xs.iter().all(|x| x.fract() == 0.0) { Unit::Whole } else { Unit::Plain };
    let y = Axis::shares(if is_alone { "share of battles" } else { &outcomes[0].0 });
    let mut plot = Plot { is_small: !is_alone, ..Plot::new(Axis::round(path, unit, xs.iter().copied()), y) };
    plot.level(0.5);
    if !is_alone {
        samples(0).iter().for_each(|sample| plot.point("speck", outcomes[0].1, sample));
        let caption = format!("The other values vary from point to point. Strokes are 95% intervals.{thinned}");
        return Chart::new(path, caption, Picture::Plot(plot));
    }
    let drawn = &outcomes[..if points.iter().any(|(_, summary)| summary.draws.count > 0) { 3 } else { 2 }];
    drawn.iter().enumerate().for_each(|(outcome, (_, tone))| plot.curve(tone, &samples(outcome)));
    let chart = Chart::new("Who wins", format!("Each band is a 95% interval.{thinned}"), Picture::Plot(plot));
    drawn.iter().fold(chart, |chart, (label, tone)| chart.key("dot", tone, label))
}

/// For values that are not numbers: a row for each, with the range over its points.
fn by_name(path: &str, points: &[(&Fact, Summary)], (outcome, tone): &(String, &'static str), thinned: &str) -> Chart {
    let names: IndexSet<_> = points.iter().map(|(fact, _)| fact.to_string()).collect();
    let caption = match names.len() == points.len() {
        true => "Each stroke is a 95% interval.",
        false => "Each stroke runs from the lowest rate to the highest, as the other values vary.",
    };
    let row = |name: String| {
        let rates: Vec<_> =
            points.iter().filter(|(fact, _)| fact.to_string() == name).map(|(_, it)| it.wins[0]).collect();
        if let [only] = &rates[..] {
            return rate_row(name, tone, only);
        }
        let (least, most) =
            rates.iter().fold((1_f64, 0_f64), |(least, most), it| (least.min(it.rate), most.max(it.rate)));
        Row {
            interval: Some((least, most)),
            ..Row::new(name, format!("{} to {}", percent(least), percent(most)), tone)
        }
    };
    let rows = Rows { axis: Axis::shares(outcome), reference: Some(0.5), rows: names.into_iter().map(row).collect() };
    Chart::new(path, format!("{caption}{thinned}"), Picture::Rows(rows))
}

/// `None` unless the sweep is a modest grid of two paths.
fn heat_map(results: &Results) -> Option<Chart> {
    let sweep = Some(results.job().sweep()).filter(|sweep| sweep.axes().len() == 2)?;
    let text = |point, axis| value(results, point, axis).1.to_string();
    let [rows, columns] =
        [0, 1].map(|axis| (0..sweep.points()).map(|point| text(point, axis)).collect::<IndexSet<_>>());
    let across = columns.len();
    let is_grid = rows.len() * across == sweep.points()
        && (0..sweep.points())
            .all(|point| text(point, 0) == rows[point / across] && text(point, 1) == columns[point % across]);
    if !is_grid || rows.len().max(across) > MOST_HEAT_CELLS_ACROSS {
        return None;
    }
    let side = &results.job().scenario().side_names()[0];
    let cell = |point| {
        let Summary { wins, draws, .. } = results.summary(point);
        let tip = format!(
            "{side} wins {} ({}), and {} are drawn",
            percent(wins[0].rate),
            interval(&wins[0]),
            percent(draws.rate)
        );
        let score = wins[0].rate + draws.rate / 2.0;
        HeatCell { score, text: format!("{:.0}", 100.0 * score), tip }
    };
    let map = HeatMap {
        row_axis: value(results, 0, 0).0.to_owned(),
        column_axis: value(results, 0, 1).0.to_owned(),
        scale: format!("score of {side}"),
        columns: columns.into_iter().collect(),
        rows: rows
            .into_iter()
            .zip(0..)
            .map(|(name, row)| (name, (row * across..(row + 1) * across).map(cell).collect()))
            .collect(),
    };
    let caption = "Wins plus half the draws, in percent. The intervals are in the table below.";
    Some(Chart::new(format!("The score of {side}"), caption, Picture::Heat(map)))
}
