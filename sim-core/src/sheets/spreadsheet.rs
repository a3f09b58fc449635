//! A workbook or a CSV file, and the search for the table in it. Rosters and designs are both found here.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::sheet::{Sheet, tidy};
use super::table::SheetTable;
use crate::document::problem::Problem;
use crate::document::spelling::suggestion;

/// A row's number, from 1, and a column's index, from 0.
pub type CellPosition = (u64, usize);

/// All that was read from one file.
#[derive(Clone, Debug)]
pub struct Spreadsheet {
    /// What messages call the file.
    pub name: String,
    /// The sheets of a workbook, or the ways of splitting a CSV file.
    pub tabs: Vec<Tab>,
}

/// A sheet's text, and what that text does not tell.
#[derive(Clone, Debug)]
pub struct Tab {
    /// Every cell of a merged range holds the range's text.
    pub sheet: Sheet,
    /// Only a workbook's sheets have one.
    pub title: Option<String>,
    /// The whole sheet is hidden.
    pub is_hidden: bool,
    /// By number.
    pub hidden_rows: BTreeSet<u64>,
    /// By index.
    pub hidden_columns: BTreeSet<usize>,
    /// The cells of merged ranges, but for the first of each.
    pub merged: BTreeSet<CellPosition>,
    /// The cells whose text cannot be taken at its word.
    pub doubts: BTreeMap<CellPosition, Doubt>,
    /// Reported if this tab is the one that is read.
    pub error: Option<Problem>,
    /// Likewise.
    pub warnings: Vec<Problem>,
}

/// Why a cell's text may not be what its author sees or means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// A formula with no result, or with a placeholder for one.
    Uncalculated,
    /// A formula whose result is there, but may not have been calculated.
    MaybeStale,
    /// A date or a time, which spreadsheets make of entries such as 1/3.
    Date,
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
    /// The fix for a file with no header.
    pub header_advice: &'a str,
    /// The fix for a workbook with several tables.
    pub choice_advice: &'a str,
}

/// A row or a column that could be a table's header.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub tab: usize,
    /// Whether the headings run down a column.
    pub is_transposed: bool,
    /// The header's index among the sheet's rows, or among its columns if it is transposed.
    pub line: usize,
    headings: usize,
}

impl Header {
    /// Greater for a likelier header. A column of headings may be only a glossary, so a row with several beats it.
    fn rank(&self) -> (bool, usize, bool) {
        (!self.is_transposed && self.headings > 1, self.headings, !self.is_transposed)
    }
}

impl From<Sheet> for Tab {
    fn from(sheet: Sheet) -> Self {
        Self {
            sheet,
            title: None,
            is_hidden: false,
            hidden_rows: BTreeSet::new(),
            hidden_columns: BTreeSet::new(),
            merged: BTreeSet::new(),
            doubts: BTreeMap::new(),
            error: None,
            warnings: Vec::new(),
        }
    }
}

impl Spreadsheet {
    /// Sheets of which only the text is known.
    pub fn of_sheets(name: &str, sheets: Vec<Sheet>) -> Self {
        Self { name: name.to_owned(), tabs: sheets.into_iter().map(Tab::from).collect() }
    }

    /// The table on each chosen sheet. There is at least one.
    pub fn tables(&self, choice: &SheetChoice, search: &TableSearch<'_>) -> Result<Vec<SheetTable<'_>>, Problem> {
        let is_workbook = self.tabs.iter().any(|tab| tab.title.is_some());
        if let SheetChoice::Named(titles) = choice
            && is_workbook
        {
            return titles.iter().map(|title| self.table_titled(title, search)).collect();
        }
        let headers: Vec<_> = (0..self.tabs.len()).filter_map(|tab| self.header_of(tab, search)).collect();
        let is_visible = |header: &Header| !self.tabs[header.tab].is_hidden;
        let best = headers.iter().min_by_key(|one| Reverse((is_visible(one) && one.headings > 0, one.rank())));
        let Some(best) = best else {
            let error = self.tabs.iter().find_map(|tab| tab.error.clone());
            return Err(error.unwrap_or_else(|| no_header(&self.name, search)));
        };
        // One stray heading on a sheet of notes does not make a table.
        let is_table = |header: &Header| is_workbook && is_visible(header) && header.headings >= best.headings.min(2);
        let rivals: Vec<_> = headers.iter().filter(|header| header.tab == best.tab || is_table(header)).collect();
        if *choice == SheetChoice::All && is_visible(best) {
            return rivals.iter().map(|&&header| SheetTable::new(&self.tabs[header.tab], header)).collect();
        }
        let mut table = SheetTable::new(&self.tabs[best.tab], *best)?;
        let title = |header: &Header| format!("`{}`", self.tabs[header.tab].title.as_deref().unwrap_or_default());
        if !is_visible(best) {
            let cause =
                format!("the sheet {} is hidden, and is read since no other has a {}", title(best), search.noun);
            table.warnings.push(Problem::new(&self.name, cause).fix(search.choice_advice));
        } else if rivals.len() > 1 {
            let titles: Vec<_> = rivals.iter().map(|header| title(header)).collect();
            let cause = format!(
                "the sheets {} each hold a {}, and only {} is read",
                titles.join(", "),
                search.noun,
                title(best)
            );
            table.warnings.push(Problem::new(&self.name, cause).fix(search.choice_advice));
        }
        Ok(vec![table])
    }

    fn table_titled(&self, title: &str, search: &TableSearch<'_>) -> Result<SheetTable<'_>, Problem> {
        let titles = self.tabs.iter().map(|tab| tab.title.as_deref().unwrap_or_default());
        let Some(tab) = titles.clone().position(|own| own.trim().to_lowercase() == title.trim().to_lowercase()) else {
            return Err(Problem::new(&self.name, format!("there is no sheet `{title}`")).fix(suggestion(title, titles)));
        };
        let header = self.header_of(tab, search).ok_or_else(|| no_header(&self.tabs[tab].sheet.name, search))?;
        SheetTable::new(&self.tabs[tab], header)
    }

    /// The best header on a sheet, and the first of those that are equally good.
    fn header_of(&self, tab: usize, search: &TableSearch<'_>) -> Option<Header> {
        let header = |is_transposed, line, mut cells: Vec<&str>| {
            cells.sort_unstable();
            cells.dedup();
            Some(Header { tab, is_transposed, line, headings: (search.count_headings)(&cells)? })
        };
        let mut headers = Vec::new();
        let mut columns = BTreeMap::<usize, Vec<&str>>::new();
        for (index, (_, cells)) in self.tabs[tab].sheet.rows.iter().enumerate() {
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
        let corner = self.tabs[tab].sheet.rows[best.line].1.iter().position(|cell| !tidy(cell).is_empty());
        let is_better = |one: &Header| one.is_transposed && Some(one.line) == corner && one.headings > best.headings;
        Some(headers.into_iter().find(is_better).unwrap_or(best))
    }
}

fn no_header(place: &str, search: &TableSearch<'_>) -> Problem {
    Problem::new(place, format!("the {} has no header", search.noun)).fix(search.header_advice)
}
