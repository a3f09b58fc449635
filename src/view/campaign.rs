//! The summary of `campaign`.

use sim_batch::{CampaignJob, Standing};
use sim_core::Campaign;

use super::analyses::change;
use super::report::Report;
use super::run::leader;
use super::table::Table;
use super::words::{counted, mean, percent, rate, spaced};

pub fn title(job: &CampaignJob, standings: &[Standing], seed: u64) -> String {
    let (campaign, runs) = (job.campaign(), standings.iter().map(|standing| standing.runs).sum());
    format!(
        "{} ({}): {} from seed {seed}, with 95% intervals",
        campaign.name(),
        campaign.rules().name,
        counted(runs, "campaign")
    )
}

pub fn report(job: &CampaignJob, standings: &[Standing]) -> Report {
    if job.sweep().axes().is_empty() { one_point(job.campaign(), &standings[0]) } else { many_points(job, standings) }
}

fn one_point(campaign: &Campaign, standing: &Standing) -> Report {
    let [one, other] = campaign.side_names();
    let sided = |what: &str| [one, other].map(|side| format!("{side} {what}"));
    let mut battles =
        Table::new([["battle".to_owned()].as_slice(), &sided("wins"), &["draws".to_owned()], &sided("lost")].concat());
    for (battle, number) in standing.battles.iter().zip(1..) {
        let is_unnamed = battle.name == format!("battle {number}");
        let (summary, name) =
            (&battle.summary, if is_unnamed { number.to_string() } else { format!("{number} {}", battle.name) });
        let losses = [one, other].map(|side| mean(&summary.columns[&format!("{side}_lost")]));
        battles.row(
            [name, rate(&summary.wins[0]), rate(&summary.wins[1]), percent(summary.draws.rate)]
                .into_iter()
                .chain(losses),
        );
    }
    let mut at_the_end = Table::new(["at the end", one, other]);
    let last = &standing.battles[standing.battles.len() - 1].summary.columns;
    // These count what happened in one battle, not where the sides stand.
    let is_flow = |measure: &&str| ["joined", "died", "disbanded"].contains(measure) || measure.starts_with("units_");
    for measure in campaign.measures().filter(|measure| !is_flow(measure)) {
        let means = [one, other].map(|side| &last[&format!("{side}_{measure}")]);
        if measure == "strength" || means.iter().any(|figure| figure.max > 0.0) {
            at_the_end.row([spaced(measure)].into_iter().chain(means.map(mean)));
        }
    }
    let ahead = format!(
        "{one} wins more battles in {} of campaigns, {other} in {}, and {} are level.",
        rate(&standing.ahead[0]),
        rate(&standing.ahead[1]),
        percent(standing.level.rate)
    );
    let snowball = standing.snowball.map(|found| {
        format!("{one} wins the last battle in {} of the campaigns in which it won the first, and in {} of those in which it lost that.", rate(&found.after_winning), rate(&found.after_losing))
    });
    Report::new(verdict(standing)).table(battles).table(at_the_end).lines([ahead].into_iter().chain(snowball))
}

fn verdict(standing: &Standing) -> String {
    let ahead = match leader(standing.share_of_decided()).and_then(|side| standing.ahead.get_index(side)) {
        Some((side, ahead)) => format!("{side} is ahead after {} of campaigns.", rate(ahead)),
        None => "Neither side is clearly ahead.".to_owned(),
    };
    let snowball = standing.snowball.map(|found| match found.difference {
        it if it.low > 0.0 => format!(" The first victory snowballs: it is worth {} in the last battle.", change(&it)),
        it if it.high < 0.0 => {
            format!(" The first victory is dearly bought: it is worth {} in the last battle.", change(&it))
        }
        it => format!(" The first victory has no clear effect on the last battle: {}.", change(&it)),
    });
    ahead + &snowball.unwrap_or_default()
}

fn many_points(job: &CampaignJob, standings: &[Standing]) -> Report {
    let (sweep, [one, other]) = (job.sweep(), job.campaign().side_names());
    let figures =
        [format!("{one} ahead"), format!("{other} ahead"), "level".to_owned(), "worth of the first victory".to_owned()];
    let mut table = Table::new(sweep.values(0).map(|(path, _)| path.to_owned()).chain(figures));
    for (point, standing) in standings.iter().enumerate() {
        let snowball = standing.snowball.map_or("-".to_owned(), |found| change(&found.difference));
        let figures = [rate(&standing.ahead[0]), rate(&standing.ahead[1]), percent(standing.level.rate), snowball];
        table.row(sweep.values(point).map(|(_, value)| value.to_string()).chain(figures));
    }
    let (least, most) = standings
        .iter()
        .fold((1_f64, 0_f64), |(least, most), it| (least.min(it.ahead[0].rate), most.max(it.ahead[0].rate)));
    let points = counted(standings.len() as u64, "point");
    Report::new(format!("{one} is ahead after {} to {} of campaigns, over {points}.", percent(least), percent(most)))
        .table(table)
}
