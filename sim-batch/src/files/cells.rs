//! CSV cells that stay what they are in a spreadsheet.

use sim_core::Fact;

/// One cell of a table of results.
pub struct Cell(String);

/// Cells with their headings, in the order of the columns.
pub(crate) type Row = Vec<(String, Cell)>;

impl Cell {
    pub(crate) fn count(count: u64) -> Self {
        Self(count.to_string())
    }

    /// The cell for a value. Unlike text, a negative number never gains an apostrophe.
    pub(crate) fn fact(fact: &Fact) -> Self {
        match fact {
            Fact::Number(number) => Self(number.to_string()),
            Fact::Flag(flag) => Self(flag.to_string()),
            other => Self::from(other.to_string().as_str()),
        }
    }

    pub(crate) fn is(&self, written: &[u8]) -> bool {
        self.0.as_bytes() == written
    }

    pub(crate) fn empty() -> Self {
        Self(String::new())
    }
}

/// Text that a spreadsheet would take for a formula gains a leading apostrophe.
impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
        Self(if is_formula { format!("'{text}") } else { text.to_owned() })
    }
}

/// A statistic, to six decimal places at most.
impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        let text = format!("{number:.6}");
        match text.trim_end_matches('0').trim_end_matches('.') {
            "-0" => Self("0".to_owned()),
            trimmed => Self(trimmed.to_owned()),
        }
    }
}

impl From<Option<f64>> for Cell {
    fn from(number: Option<f64>) -> Self {
        number.map_or_else(Self::empty, Self::from)
    }
}

/// A line of `headings`, or else the first heading that would be written twice.
pub(crate) fn distinct_line<'a>(headings: impl Iterator<Item = &'a str>) -> Result<Vec<u8>, String> {
    let cells: Vec<_> = headings.map(Cell::from).collect();
    let mut seen = std::collections::BTreeSet::new();
    if let Some(twin) = cells.iter().find(|cell| !seen.insert(&cell.0)) {
        return Err(twin.0.clone());
    }
    Ok(line(cells))
}

/// One line of CSV, with its line break.
pub(crate) fn line(cells: impl IntoIterator<Item = impl Into<Cell>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells.into_iter().map(|cell| cell.into().0)).expect("memory takes any record");
    writer.into_inner().expect("memory takes any record")
}

/// Part of a line of CSV: each cell, quoted if need be, and a comma after it.
pub(crate) fn with_commas(cells: Vec<Cell>) -> Vec<u8> {
    if cells.is_empty() {
        return Vec::new();
    }
    let mut text = line(cells.into_iter().chain([Cell::empty()]));
    text.pop();
    text
}
