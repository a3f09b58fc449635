//! The pictures of `matchups`.

use battlesim::render::chart::{Axis, Chart, HeatCell, HeatMap, INTERVAL_CAPTION, Row, Rows, Tone};
use battlesim::render::page::Section;
use battlesim::render::words::{EVEN_SCORE, score, whole_percent};
use sim_batch::analysis::Matchups;

pub fn sections(matchups: &Matchups) -> Vec<Section> {
    vec![Section::of(vec![matrix(matchups), overall(matchups)])]
}

fn matrix(matchups: &Matchups) -> Chart {
    let mut rows = Vec::new();
    for (name, row) in &matchups.matrix {
        let mut cells = Vec::new();
        for (other, against) in row {
            let star = if matchups.beats[name].contains(other) { "*" } else { "" };
            cells.push(HeatCell {
                score: against.score,
                text: whole_percent(against.score) + star,
                tip: format!("{name} against {other}: {}", score(against)),
            });
        }
        rows.push((name.clone(), cells));
    }
    let map = HeatMap {
        row_axis: "an army of".to_owned(),
        column_axis: "against an army of".to_owned(),
        scale: "score of the row".to_owned(),
        tones: [Tone::Warm, Tone::Cool],
        columns: matchups.matrix.keys().cloned().collect(),
        rows,
    };
    let caption = "Wins plus half the draws, in percent, at equal cost. * is a win that is beyond chance.";
    Chart::new("What beats what", caption, map)
}

fn overall(matchups: &Matchups) -> Chart {
    let mut best_first: Vec<_> = matchups.overall.iter().collect();
    best_first.sort_by(|(_, one), (_, other)| other.score.total_cmp(&one.score));
    let mut rows = Vec::new();
    for (name, overall) in best_first {
        rows.push(Row {
            dot: Some(overall.score),
            ..Row::of_score(name, Tone::of_sign(overall.score - EVEN_SCORE), overall)
        });
    }
    let rows = Rows { axis: Axis::shares("mean score"), reference: Some(EVEN_SCORE), rows };
    Chart::new("Against all the rest", INTERVAL_CAPTION, rows)
}
