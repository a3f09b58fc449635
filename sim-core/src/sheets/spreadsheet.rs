//! A workbook or a CSV file, and the search for the table in it. Rosters and designs are both found here.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::sheet::{Sheet, tidy};
use super::table::SheetTable;
use crate::document::problem::Problem;
use crate::document::spelling::{composed, suggestion};

/// All that was read from one file.
#[derive(Clone, Debug)]
pub struct Spreadsheet {
    /// What messages call the file.
    pub name: String,
    /// The sheets of a workbook, or the ways of splitting a CSV file.
    pub sheets: Vec<Sheet>,
}

/// Which sheets of a workbook to read. A CSV file has no sheets, and ignores it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum SheetChoice {
    /// The visible sheet with the best header.
    #[default]
    Best,
    /// Every visible sheet that has a header.
    All,
    /// The sheets with these titles, even if they are hidden.
    Named(Vec<String>),
}

/// How to know a table's header, and how to speak of the table.
pub struct TableSearch<'a> {
    /// What messages call the table: `roster` or `design`.
    pub noun: &'a str,
    /// How many sure headings there are among these distinct cells; `None` if they cannot be a header.
    pub count_headings: &'a dyn Fn(&[&str]) -> Option<usize>,
    /// Whether these headings are enough for a table of this kind, unlike those of a list of weapons beside a roster.
    pub is_complete: &'a dyn Fn(&[&str]) -> bool,
    /// The fix for a file with no header.
    pub header_advice: &'a str,
    /// The fix for a workbook with several tables.
    pub choice_advice: &'a str,
}

/// A row or a column that could be a table's header.
#[derive(Clone, Copy)]
pub(super) struct HeaderLine {
    pub sheet: usize,
    /// Whether the headings run down a column.
    pub is_transposed: bool,
    /// The header's index among the sheet's rows, or among its columns if it is transposed.
    pub line: usize,
    headings: usize,
    is_complete: bool,
}

impl HeaderLine {
    /// Greater for a likelier header. A column of headings may be only a glossary, so a row with several beats it.
    fn rank(&self) -> (bool, usize, bool) {
        (!self.is_transposed && self.headings > 1, self.headings, !self.is_transposed)
    }
}

impl Spreadsheet {
    /// The table on each chosen sheet. There is at least one.
    pub fn tables(&self, choice: &SheetChoice, search: &TableSearch<'_>) -> Result<Vec<SheetTable<'_>>, Problem> {
        let is_workbook = self.sheets.iter().any(|sheet| sheet.title.is_some());
        if let SheetChoice::Named(titles) = choice
            && is_workbook
        {
            return titles.iter().map(|title| self.table_titled(title, search)).collect();
        }
        let headers: Vec<_> = (0..self.sheets.len()).filter_map(|sheet| self.header_of(sheet, search)).collect();
        let is_visible = |header: &HeaderLine| !self.sheets[header.sheet].is_hidden;
        let best = headers.iter().min_by_key(|one| Reverse((is_visible(one) && one.headings > 0, one.rank())));
        let Some(best) = best else {
            let error = self.sheets.iter().find_map(|sheet| sheet.error.clone());
            return Err(error.unwrap_or_else(|| no_header(&self.name, search)));
        };
        // One stray heading on a sheet of notes does not make a table.
        let is_table =
            |header: &HeaderLine| is_workbook && is_visible(header) && header.headings >= best.headings.min(2);
        let rivals: Vec<_> = headers.iter().filter(|header| header.sheet == best.sheet || is_table(header)).collect();
        if *choice == SheetChoice::All && is_visible(best) {
            return rivals.iter().map(|&&header| SheetTable::new(&self.sheets[header.sheet], header)).collect();
        }
        let mut table = SheetTable::new(&self.sheets[best.sheet], *best)?;
        let title =
            |header: &HeaderLine| format!("`{}`", self.sheets[header.sheet].title.as_deref().unwrap_or_default());
        if !is_visible(best) {
            let cause =
                format!("the sheet {} is hidden, and is read since no other has a {}", title(best), search.noun);
            table.warnings.push(Problem::new(&self.name, cause).fix(search.choice_advice));
        } else if rivals.len() > 1 {
            let titles: Vec<_> = rivals.iter().map(|header| title(header)).collect();
            let cause = format!("the sheets {} each have headings of a {}", titles.join(", "), search.noun);
            if rivals.iter().any(|rival| rival.sheet != best.sheet && rival.is_complete) {
                return Err(Problem::new(&self.name, cause).fix(search.choice_advice));
            }
            let cause = format!("{cause}, and only {} has enough of them to be read", title(best));
            table.warnings.push(Problem::new(&self.name, cause).fix(search.choice_advice));
        }
        Ok(vec![table])
    }

    fn table_titled(&self, title: &str, search: &TableSearch<'_>) -> Result<SheetTable<'_>, Problem> {
        let titles = self.sheets.iter().map(|sheet| sheet.title.as_deref().unwrap_or_default());
        let plain = |title: &str| composed(&title.trim().to_lowercase());
        let Some(sheet) = titles.clone().position(|own| plain(own) == plain(title)) else {
            return Err(Problem::new(&self.name, format!("there is no sheet `{title}`")).fix(suggestion(title, titles)));
        };
        let header = self.header_of(sheet, search).ok_or_else(|| no_header(&self.sheets[sheet].name, search))?;
        SheetTable::new(&self.sheets[sheet], header)
    }

    /// The best header on a sheet, and the first of those that are equally good.
    fn header_of(&self, sheet: usize, search: &TableSearch<'_>) -> Option<HeaderLine> {
        let header = |is_transposed, line, mut cells: Vec<&str>| {
            cells.sort_unstable();
            cells.dedup();
            let headings = (search.count_headings)(&cells)?;
            Some(HeaderLine { sheet, is_transposed, line, headings, is_complete: (search.is_complete)(&cells) })
        };
        let mut headers = Vec::new();
        let mut columns = BTreeMap::<usize, Vec<&str>>::new();
        for (index, (_, cells)) in self.sheets[sheet].rows.iter().enumerate() {
            let filled = cells.iter().map(|cell| tidy(cell)).enumerate().filter(|(_, cell)| !cell.is_empty());
            headers.extend(header(false, index, filled.clone().map(|(_, cell)| cell).collect()));
            for (column, cell) in filled {
                columns.entry(column).or_default().push(cell);
            }
        }
        // A CSV file that is split at the wrong separator has one column.
        if columns.len() > 1 {
            headers.extend(columns.into_iter().filter_map(|(column, cells)| header(true, column, cells)));
        }
        let best = *headers.iter().min_by_key(|header| Reverse(header.rank()))?;
        if best.is_transposed {
            return Some(best);
        }
        // A row of names can pass for a header, since `knight` is a key too. A better column at its corner wins.
        let corner = self.sheets[sheet].rows[best.line].1.iter().position(|cell| !tidy(cell).is_empty());
        let is_better =
            |one: &HeaderLine| one.is_transposed && Some(one.line) == corner && one.headings > best.headings;
        Some(headers.into_iter().find(is_better).unwrap_or(best))
    }
}

fn no_header(place: &str, search: &TableSearch<'_>) -> Problem {
    Problem::new(place, format!("the {} has no header", search.noun)).fix(search.header_advice)
}
