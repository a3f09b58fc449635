//! The picture of `sensitivity`.

use battlesim::render::chart::{Axis, Chart, INTERVAL_CAPTION, Row, Rows, Tone, Unit};
use battlesim::render::page::Section;
use battlesim::render::words::unsigned_points;
use battlesim::tasks::sensitivity::Sensitivity;
use sim_batch::analysis::{Factor, StatWorth};

/// More rows than this are left to the table.
const MOST_ROWS: usize = 12;
const RANKING_CAPTION: &str = "A bar is the mean size of the effect over the range, drawn the way that it goes on \
    average. Strokes are 95% intervals.";

pub fn sections(sensitivity: &Sensitivity) -> Vec<Section> {
    let chart = match sensitivity {
        Sensitivity::Stats(worth) => {
            let rows = worth.stats.iter().map(stat_row).collect();
            tornado("What one more point is worth", INTERVAL_CAPTION, &worth.side, rows)
        }
        Sensitivity::Ranges { ranking, .. } => {
            let rows = ranking.ranking.iter().map(factor_row).collect();
            tornado("What the outcome hangs on", RANKING_CAPTION, &ranking.side, rows)
        }
    };
    vec![Section::of(vec![chart])]
}

fn stat_row(stat: &StatWorth) -> Row {
    Row::of_change(&stat.path, Tone::of_sign(stat.change.estimate), &stat.change)
}

fn factor_row(factor: &Factor) -> Row {
    let sign = if factor.mean < 0.0 { -1.0 } else { 1.0 };
    let size = &factor.size;
    let label = format!("{}, from {} to {}", factor.path, factor.range[0], factor.range[1]);
    let note = format!(
        "{} points ({} to {})",
        unsigned_points(size.estimate),
        unsigned_points(size.low),
        unsigned_points(size.high)
    );
    Row {
        bar: Some(sign * size.estimate),
        interval: Some((sign * size.low, sign * size.high)),
        ..Row::new(label, note, Tone::of_sign(sign))
    }
}

/// Bars to both sides of 0, on an axis that is as long each way.
fn tornado(title: &str, caption: &str, side: &str, mut rows: Vec<Row>) -> Chart {
    let mut caption = caption.to_owned();
    if rows.len() > MOST_ROWS {
        caption += &format!(" The table has {} more.", rows.len() - MOST_ROWS);
        rows.truncate(MOST_ROWS);
    }
    let reach = rows.iter().flat_map(Row::values).map(f64::abs).fold(0.0, f64::max);
    let label = format!("change in the score of {side}, in percentage points");
    let axis = Axis::padded(label, Unit::Points, [-reach, reach]);
    Chart::new(title, caption, Rows { axis, reference: Some(0.0), rows })
}
