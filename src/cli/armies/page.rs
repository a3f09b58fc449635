//! The pictures of `armies`.

use battlesim::render::armies::with_faction;
use battlesim::render::chart::{Axis, Chart, HeatCell, HeatMap, Row, Rows, Tone, Unit};
use battlesim::render::page::Section;
use battlesim::render::words::{EVEN_SCORE, percent, score, whole_percent};
use sim_batch::analysis::{Armies, FieldedArmy, Score, Use};

pub fn sections(armies: &Armies) -> Vec<Section> {
    let mut charts = Vec::from_iter((!armies.factions.is_empty()).then(|| factions(armies)));
    charts.extend([best_armies(armies), shares(armies), best_with_each(armies)]);
    vec![Section::of(charts)]
}

fn factions(armies: &Armies) -> Chart {
    let mut rows = Vec::new();
    for (name, row) in &armies.factions {
        let cell = |(other, against): (&String, &Score)| HeatCell {
            score: against.score,
            text: if other == name { String::new() } else { whole_percent(against.score) },
            tip: format!("{name} against {other}: {}", if other == name { "even".to_owned() } else { score(against) }),
        };
        rows.push((name.clone(), row.iter().map(cell).collect()));
    }
    let map = HeatMap {
        row_axis: "the best armies of".to_owned(),
        column_axis: "against the best of".to_owned(),
        scale: "score of the row".to_owned(),
        tones: [Tone::Warm, Tone::Cool],
        columns: armies.factions.keys().cloned().collect(),
        rows,
    };
    Chart::new("Faction against faction", "Wins plus half the draws, in percent, when both players choose well.", map)
}

fn best_armies(armies: &Armies) -> Chart {
    let row = |fielded: &FieldedArmy| {
        let label = with_faction(&fielded.army);
        match &fielded.score {
            Some(found) => Row { bar: Some(found.score), ..Row::of_score(label, Tone::Cool, found) },
            None => Row { bar: Some(fielded.share), ..Row::new(label, percent(fielded.share), Tone::Cool) },
        }
    };
    let rows = armies.armies.iter().map(row).collect();
    match &armies.against {
        Some(side) => {
            let rows = Rows { axis: Axis::shares(format!("score against {side}")), reference: Some(EVEN_SCORE), rows };
            Chart::new("The best answers", "On fresh battles. Each stroke is a 95% interval.", rows)
        }
        None => {
            let caption = format!("The best reply found to this mix scores {}.", score(&armies.best_reply));
            Chart::new("The best armies", caption, Rows::fitted("how often to field it", Unit::Percent, None, rows))
        }
    }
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
