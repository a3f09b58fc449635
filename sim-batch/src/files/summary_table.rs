//! The CSV with a row for each summary: each point of a sweep, or each battle of a campaign.

use crate::error::Error;
use crate::files::cells::{self, Cell, Row};
use crate::files::output::Output;
use crate::files::rows::FigureColumns;
use crate::stats::interval::{Mean, Rate};
use crate::stats::summary::Summary;

/// Writes a header, then `rows`, which all have the same columns.
pub(crate) fn write(rows: impl Iterator<Item = Row>, out: &mut Output) -> Result<(), Error> {
    for (index, row) in rows.enumerate() {
        if index == 0 {
            out.write(&cells::line(row.iter().map(|(heading, _)| heading.as_str())))?;
        }
        out.write(&cells::line(row.into_iter().map(|(_, cell)| cell)))?;
    }
    Ok(())
}

/// The `leading` columns, then those of `summary`.
pub(crate) fn row(leading: Row, summary: &Summary, figures: &FigureColumns) -> Row {
    let mut row = leading;
    row.push(("runs".to_owned(), Cell::count(summary.runs)));
    row.push(("seed".to_owned(), Cell::count(summary.seed)));
    for (side, wins) in &summary.wins {
        row.extend(rate_columns(&format!("{side}_win"), wins));
    }
    row.extend(rate_columns("draw", &summary.draws));
    row.extend(mean_columns("steps", Some(&summary.steps)));
    for heading in figures.headings() {
        row.extend(mean_columns(heading, summary.columns.get(heading)));
    }
    row
}

fn rate_columns(name: &str, rate: &Rate) -> [(String, Cell); 3] {
    [
        (format!("{name}_rate"), rate.rate.into()),
        (format!("{name}_low"), rate.low.into()),
        (format!("{name}_high"), rate.high.into()),
    ]
}

/// The columns of a mean and its interval. A unit type that a point lacks has no `mean`, and shows 0.
pub(crate) fn mean_columns(name: &str, mean: Option<&Mean>) -> [(String, Cell); 3] {
    [
        (format!("{name}_mean"), mean.map_or(0.0, |mean| mean.mean).into()),
        (format!("{name}_low"), mean.and_then(|mean| mean.low).into()),
        (format!("{name}_high"), mean.and_then(|mean| mean.high).into()),
    ]
}
