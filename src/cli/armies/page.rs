//! The pictures of `armies`.

use battlesim::render::armies::{best_armies_chart, faction_chart};
use battlesim::render::chart::{Axis, Chart, Row, Rows, Tone, Unit};
use battlesim::render::page::Section;
use battlesim::render::words::{EVEN_SCORE, percent, score};
use sim_batch::analysis::{Armies, Use};

pub fn sections(armies: &Armies) -> Vec<Section> {
    let mut charts =
        Vec::from_iter((!armies.factions.is_empty()).then(|| faction_chart("Faction against faction", armies)));
    charts.extend([best_armies_chart(armies), shares(armies), best_with_each(armies)]);
    vec![Section::of(charts)]
}

fn tone(status: Use) -> Tone {
    match status {
        Use::MustTake => Tone::Warm,
        Use::Unwanted | Use::Unavailable => Tone::Cool,
        _ => Tone::Plain,
    }
}

fn shares(armies: &Armies) -> Chart {
    let mut rows = Vec::new();
    for (name, unit) in &armies.units {
        let note = format!("{}, {}", percent(unit.share), unit.status.name());
        rows.push(Row { bar: Some(unit.share), ..Row::new(name, note, tone(unit.status)) });
    }
    Chart::new("What they buy", "", Rows::fitted("share of the money", Unit::Percent, None, rows))
}

fn best_with_each(armies: &Armies) -> Chart {
    let mut rows = Vec::new();
    for (name, unit) in &armies.units {
        let note = unit.best.as_ref().map_or("no legal army has it".to_owned(), score);
        rows.push(Row {
            dot: unit.best.map(|best| best.score),
            interval: unit.best.map(|best| (best.low, best.high)),
            ring: unit.without.map(|without| without.score),
            ..Row::new(name, note, tone(unit.status))
        });
    }
    let axis = Axis::shares(format!("score against {}", armies.against.as_deref().unwrap_or("the best armies")));
    let caption =
        "A dot far to the left is a unit type that no good army wants. A ring far to the left is a must-take.";
    let chart =
        Chart::new("The best army with each unit type", caption, Rows { axis, reference: Some(EVEN_SCORE), rows });
    chart.key("dot", Tone::Ink, "with it, and its 95% interval").key("ring", Tone::Ink, "its faction without it")
}
