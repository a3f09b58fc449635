//! The pictures of `campaign`.

use sim_batch::{BattleStanding, CampaignJob, Rate, Standing};

use super::Section;
use super::analyses::fitted;
use super::batch::{outcomes, rate_row};
use super::chart::{Axis, Chart, Picture, Plot, Row, Rows, Sample, Unit};
use crate::view::analyses::change;

/// More points than this are left to the table.
const MOST_POINTS: usize = 60;

pub fn sections(job: &CampaignJob, standings: &[Standing]) -> Vec<Section> {
    vec![Section::of(if job.sweep().axes().is_empty() {
        one_point(job, &standings[0])
    } else {
        many_points(job, standings)
    })]
}

fn one_point(job: &CampaignJob, standing: &Standing) -> Vec<Chart> {
    let (names, outcomes) = (job.campaign().side_names(), outcomes(job.campaign().side_names()));
    let labels = [format!("{} ahead", names[0]), format!("{} ahead", names[1]), "level".to_owned()];
    let rates = [&standing.ahead[0], &standing.ahead[1], &standing.level];
    let rows =
        labels.into_iter().zip(&outcomes).zip(rates).map(|((label, (_, tone)), rate)| rate_row(label, tone, rate));
    let ahead = Rows { axis: Axis::shares("share of campaigns"), reference: None, rows: rows.collect() };
    let by_battle = || Axis::round("battle", Unit::Whole, [1.0, standing.battles.len() as f64]);
    let curve = |value: &dyn Fn(&BattleStanding) -> Option<[f64; 3]>| -> Vec<Sample> {
        let sample =
            |(battle, number)| value(battle).map(|[y, low, high]| Sample { x: f64::from(number), y, low, high });
        standing.battles.iter().zip(1..).filter_map(sample).collect()
    };
    let figures = |rate: Rate| [rate.rate, rate.low, rate.high];
    let mut charts = vec![Chart::new("Who wins more battles", "Each stroke is a 95% interval.", Picture::Rows(ahead))];

    let mut snowball = Plot::new(by_battle(), Axis::shares(&outcomes[0].0));
    snowball.curve("plain", &curve(&|battle| Some(figures(battle.summary.wins[0]))));
    (0..2)
        .for_each(|first| snowball.curve(outcomes[first].1, &curve(&|battle| battle.after_first[first].map(figures))));
    let chart = Chart::new(
        "Does the first victory snowball?",
        "If it does, the outer lines stay apart. Each band is a 95% interval.",
        Picture::Plot(snowball),
    );
    charts.push(
        (0..2)
            .fold(chart, |chart, first| {
                chart.key("dot", outcomes[first].1, format!("after {} won the first", names[first]))
            })
            .key("dot", "plain", "in all"),
    );

    let strengths = names.each_ref().map(|side| {
        curve(&|battle| {
            battle
                .summary
                .columns
                .get(&format!("{side}_strength"))
                .map(|it| [it.mean, it.low.unwrap_or(it.mean), it.high.unwrap_or(it.mean)])
        })
    });
    let most = strengths.iter().flatten().map(|sample| sample.high);
    let mut plot = Plot::new(by_battle(), Axis::round("mean strength afterwards", Unit::Plain, most.chain([0.0])));
    (0..2).for_each(|side| plot.curve(outcomes[side].1, &strengths[side]));
    let chart = Chart::new("Strength", "What each side has ready after each battle.", Picture::Plot(plot));
    charts.push((0..2).fold(chart, |chart, side| chart.key("dot", outcomes[side].1, &names[side])));
    charts
}

fn many_points(job: &CampaignJob, standings: &[Standing]) -> Vec<Chart> {
    let (side, tone) = (&job.campaign().side_names()[0], outcomes(job.campaign().side_names())[0].1);
    let label = |point| {
        job.sweep().values(point).map(|(path, value)| format!("{path} = {value}")).collect::<Vec<_>>().join(", ")
    };
    let points = || standings.iter().enumerate().take(MOST_POINTS);
    let rows = points().map(|(point, standing)| rate_row(label(point), tone, &standing.ahead[0])).collect();
    let worth = points().filter_map(|(point, standing)| {
        let found = standing.snowball?.difference;
        Some(Row {
            bar: Some(found.estimate),
            interval: Some((found.low, found.high)),
            ..Row::new(label(point), change(&found), "plain")
        })
    });
    let ahead = Rows { axis: Axis::shares("share of campaigns"), reference: Some(0.5), rows };
    let worth = Some(worth.collect::<Vec<_>>()).filter(|rows| !rows.is_empty()).map(|rows| {
        let picture = fitted("points of win rate in the last battle", Unit::Points, Some(0.0), rows);
        Chart::new("What the first victory is worth", "Each stroke is a 95% interval.", picture)
    });
    [Chart::new(format!("{side} wins more battles"), "Each stroke is a 95% interval.", Picture::Rows(ahead))]
        .into_iter()
        .chain(worth)
        .collect()
}
