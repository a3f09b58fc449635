//! The columns of a roster's spreadsheet, kept so that it can be written again as its author laid it out.

use indexmap::IndexMap;

use crate::document::fact::Fact;
use crate::sheets::sheet::CellPosition;

/// Each column with its heading as it was written, in order. A TOML roster has none.
#[derive(Clone, Debug, Default)]
pub(crate) struct RosterLayout {
    /// Columns that several sheets share appear once.
    pub columns: Vec<(String, RosterColumn)>,
    /// The cell of each unit type under each column of a stat, such as `cost` or `attack_vs.mounted`, even if it is empty.
    pub cells: IndexMap<(String, String), RosterCell>,
}

/// A cell of a roster's spreadsheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RosterCell {
    /// Its sheet's index among those of the [`Spreadsheet`](crate::Spreadsheet).
    pub sheet: usize,
    /// Its row and its column.
    pub position: CellPosition,
}

/// What a column holds.
#[derive(Clone, Debug)]
pub enum RosterColumn {
    /// The unit types' names.
    Names,
    /// The values of this key.
    Key(String),
    /// One entry of the table under a key, such as `attack_vs` and `mounted`.
    Entry(String, String),
    /// The author's own cells, by unit type.
    Other(IndexMap<String, Fact>),
}

impl RosterLayout {
    /// Adds the columns of one more sheet.
    pub(super) fn extend(&mut self, columns: Vec<(String, RosterColumn)>) {
        let earlier = self.columns.len();
        'columns: for (heading, mut column) in columns {
            for (known_heading, known) in &mut self.columns[..earlier] {
                match (known, &mut column) {
                    (RosterColumn::Names, RosterColumn::Names) => {}
                    (RosterColumn::Key(known), RosterColumn::Key(key)) if known == key => {}
                    (RosterColumn::Entry(known_key, known), RosterColumn::Entry(key, entry))
                        if known_key == key && known == entry => {}
                    (RosterColumn::Other(known), RosterColumn::Other(cells))
                        if *known_heading == heading && !cells.keys().any(|unit| known.contains_key(unit)) =>
                    {
                        known.append(cells);
                    }
                    _ => continue,
                }
                continue 'columns;
            }
            self.columns.push((heading, column));
        }
    }
}
