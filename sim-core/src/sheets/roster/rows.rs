//! Unit types from the rows of a spreadsheet's table.

use std::collections::BTreeSet;

use super::FACTION;
use super::SheetHeader;
use super::cells;
use super::headings::{ATTACK, Headings, Meaning, Stat};
use super::layout::{RosterCell, RosterColumn, RosterLayout};
use crate::document::exact::Exact;
use crate::document::node::{Entries, Node};
use crate::document::problem::{Place, Problem, shortened};
use crate::sheets::table::{SheetCell, SheetRow, SheetTable, heading_keyword};

/// What the sheets read so far have held.
#[derive(Default)]
pub(super) struct RowsRead {
    pub units: Entries,
    pub layout: RosterLayout,
    pub headers: Vec<SheetHeader>,
    pub trait_cells: Vec<(Place, String)>,
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Copy)]
struct HeadedColumn<'a> {
    index: usize,
    heading: SheetCell<'a>,
    meaning: Meaning,
}

struct RowReader<'a, 'r> {
    table: SheetTable<'a>,
    headings: &'r Headings<'r>,
    own_units: &'r [&'r str],
    names: HeadedColumn<'a>,
    stats: Vec<(Stat, HeadedColumn<'a>)>,
    found: &'r mut RowsRead,
}

impl RowsRead {
    pub fn read(&mut self, table: SheetTable<'_>, headings: &Headings<'_>, own_units: &[&str]) {
        let rows = table.rows();
        let column = |(index, heading): (usize, _)| HeadedColumn { index, heading, meaning: Meaning::Unknown };
        let mut columns: Vec<_> = table.columns(&rows).into_iter().map(column).collect();
        for column in &mut columns {
            column.meaning = headings.meaning(column.heading.text);
        }
        let Some(names) = name_column(&table, &rows, &columns) else {
            let problem = table.problem(columns[0].heading, "no column holds the units' names");
            self.errors.push(problem.fix("add one headed `name`"));
            return;
        };
        RowReader { table, headings, own_units, names, stats: Vec::new(), found: self }.read(rows, &columns);
    }
}

/// The column headed as a name, or else the first that holds words and no stat.
fn name_column<'a>(
    table: &SheetTable<'a>,
    rows: &[SheetRow],
    columns: &[HeadedColumn<'a>],
) -> Option<HeadedColumn<'a>> {
    let ranked = columns.iter().filter_map(|column| match column.meaning {
        Meaning::Name { rank } => Some(((rank, table.is_column_hidden(column.heading)), column)),
        _ => None,
    });
    let could_hold_names = |column: &&HeadedColumn<'_>| {
        let is_free = column.meaning == Meaning::Unknown || heading_keyword(column.heading.text) == "id";
        is_free && rows.iter().any(|&row| table.cell(row, column.index).text.contains(char::is_alphabetic))
    };
    ranked.min_by_key(|pair| pair.0).map(|pair| pair.1).or_else(|| columns.iter().find(could_hold_names)).copied()
}

impl<'a> RowReader<'a, '_> {
    fn read(mut self, mut rows: Vec<SheetRow>, columns: &[HeadedColumn<'a>]) {
        let earlier_errors = self.found.errors.len();
        self.found.errors.extend(self.table.drop_summaries(&mut rows, Some(self.names.index)).err());
        self.choose_stats(&rows, columns);
        let numeric = self.stats.iter().filter(|(stat, _)| !self.headings.is_text(stat.key));
        self.table.learn_decimal_mark(&rows, &numeric.map(|(_, column)| column.index).collect::<Vec<_>>());
        self.report_other_columns(&rows, columns);
        if self.stats.is_empty() {
            let keys = self.headings.basic_keys();
            let problem =
                self.table.problem(columns[0].heading, format!("there is no column for `{}`", keys.join("`, `")));
            let fix =
                format!("add them, or say what your headings mean, as in roster_headings.HEADING = \"{}\"", keys[0]);
            return self.found.errors.push(problem.fix(fix));
        }
        self.drop_hidden_twins(&mut rows);
        let last_whole = rows.iter().rposition(|&row| !self.name(row).text.is_empty() && !self.is_incomplete(row));
        let mut unit_rows = Vec::new();
        for (position, &row) in rows.iter().enumerate() {
            if self.is_unit(row, position == 0, Some(position) < last_whole) {
                self.read_unit(row);
                unit_rows.push(row);
            }
        }
        self.refuse_zeros_for_none(&unit_rows);
        self.refuse_leadership_for_morale(&unit_rows);
        let header = self.table.place(columns[0].heading);
        if unit_rows.is_empty() && self.found.errors.len() == earlier_errors {
            self.found.errors.push(header.problem("the roster has no units below its header"));
        }
        self.found
            .headers
            .push(SheetHeader { place: header, keys: self.stats.iter().map(|(stat, _)| stat.key).collect() });
        let stat_headings: Vec<_> = self.stats.iter().map(|(_, column)| column.heading).collect();
        self.table.warn_of_hidden(&unit_rows, &stat_headings);
        let layout = columns.iter().filter_map(|column| self.layout_of(column, &unit_rows)).collect();
        self.found.layout.extend(layout);
        self.found.warnings.extend(self.table.into_warnings());
    }

    fn name(&self, row: SheetRow) -> SheetCell<'a> {
        self.table.cell(row, self.names.index)
    }

    fn column_of(&self, key: &str) -> Option<HeadedColumn<'a>> {
        self.stats.iter().find(|(own, _)| own.key == key).map(|(_, column)| *column)
    }

    fn stat_of(&self, column: &HeadedColumn<'_>) -> Option<&Stat> {
        self.stats.iter().find(|(_, own)| own.index == column.index).map(|(stat, _)| stat)
    }

    /// Finds the column of each stat. Of two for one key, one that is hidden or belongs to another table gives way.
    fn choose_stats(&mut self, rows: &[SheetRow], columns: &[HeadedColumn<'a>]) {
        let mut visible_first = columns.to_vec();
        visible_first.sort_by_key(|column| self.table.is_column_hidden(column.heading));
        for column in visible_first {
            let Some(stat) = self.headings.stat(column.heading.text) else { continue };
            if stat.entry.is_none() && self.headings.is_table(stat.key) {
                let problem = self.table.problem(column.heading, format!("this `{stat}` column names no tag"));
                let fix = format!("give each tag a column of its own, with a heading such as `{stat}.mounted`");
                self.found.errors.push(problem.fix(fix).in_optional_column(column.heading.text));
                continue;
            }
            let Some(&(_, chosen)) = self.stats.iter().find(|(own, _)| *own == stat) else {
                self.stats.push((stat, column));
                continue;
            };
            let between = columns.iter().filter(|other| (chosen.index..column.index).contains(&other.index));
            let is_apart = chosen.index + between.count() < column.index;
            let gaps = |index| {
                rows.iter()
                    .map(move |&row| (row, index))
                    .map(|(row, index)| self.table.cell(row, index).text.is_empty())
            };
            let is_of_other_table = is_apart && gaps(column.index).ne(gaps(chosen.index));
            let fix = "remove or rename one";
            if is_of_other_table || self.table.is_column_hidden(column.heading) {
                let cause =
                    format!("this column is ignored: `{stat}` is read at {}", self.table.address(chosen.heading));
                self.table.warn(column.heading, cause, fix);
            } else {
                let cause = format!("there are two columns of `{stat}`");
                self.found.errors.push(self.table.problem(column.heading, cause).fix(fix));
            }
        }
        self.stats.sort_by_key(|(_, column)| column.index);
    }

    fn report_other_columns(&mut self, rows: &[SheetRow], columns: &[HeadedColumn<'a>]) {
        for &HeadedColumn { index, heading, meaning } in columns {
            if index == self.names.index || matches!(meaning, Meaning::Key(_) | Meaning::Note) {
                continue;
            }
            let written = shortened(heading.text);
            let has_attack = self.column_of(ATTACK).is_some();
            let meant = self.headings.likely_keys(heading.text, has_attack).find(|key| self.column_of(key).is_none());
            if let Some(key) = meant.map(str::to_owned).or_else(|| self.headings.likely_entry(heading.text)) {
                let fix = format!(
                    "did you mean `{key}`? Rename it, or add roster_headings.{written:?} = \"{key}\" to the scenario"
                );
                let cause = format!("the column `{written}` looks like a misspelt stat");
                self.found.errors.push(self.table.problem(heading, cause).fix(fix).in_optional_column(heading.text));
            } else if self.table.is_uncalculated(heading) {
                self.found.errors.extend(self.table.text(heading).err());
            } else if self.headings.has_own_dice {
                let fix = format!("list it in `mechanics.stats`, or add roster_headings.{written:?} = \"notes\"");
                self.table.warn_of_ignored(rows, index, heading, "stat", &fix);
            } else {
                let fix = format!(
                    "say what it means in the scenario: roster_headings.{written:?} = \"notes\", or a key such as \"faction\""
                );
                self.table.warn_of_ignored(rows, index, heading, "stat", &fix);
            }
        }
    }

    /// Many games call their morale `Leadership`, and give it to everybody. Ours is the reach of a leader.
    fn refuse_leadership_for_morale(&mut self, rows: &[SheetRow]) {
        let Some(HeadedColumn { index, heading, .. }) = self.column_of("leadership") else { return };
        let is_filled = |&row: &SheetRow| !cells::is_blank("leadership", self.table.cell(row, index).text);
        let is_of_all = rows.len() > 1 && rows.iter().all(is_filled);
        if is_of_all && self.column_of("morale").is_none() && !self.headings.is_mapped(heading.text) {
            let cause = "`leadership` is the radius in which a leader steadies others, and every unit here has one";
            let fix = match self.headings.has_own_dice {
                true => "if it is a stat of your own, list `leadership` in `mechanics.stats`".to_owned(),
                false => format!(
                    "if it is their courage, add roster_headings.{:?} = \"morale\" to the scenario",
                    heading.text
                ),
            };
            self.found.errors.push(self.table.problem(heading, cause).fix(fix).in_optional_column(heading.text));
        }
    }

    /// Drops each hidden row that has the name of a visible one.
    fn drop_hidden_twins(&mut self, rows: &mut Vec<SheetRow>) {
        let visible = rows.iter().filter(|&&row| !self.table.is_row_hidden(row));
        let visible: BTreeSet<_> = visible.map(|&row| self.name(row).text).collect();
        rows.retain(|&row| {
            let name = self.name(row);
            let is_twin = self.table.is_row_hidden(row) && !name.text.is_empty() && visible.contains(name.text);
            if is_twin {
                let cause = format!("this hidden row is ignored, since `{}` has a visible one", name.text);
                self.table.warn(name, cause, "delete it");
            }
            !is_twin
        });
    }

    /// The row's stats that are not left to their defaults.
    fn given(&self, row: SheetRow) -> Vec<(Stat, SheetCell<'a>)> {
        let cells = self.stats.iter().map(|(stat, column)| (stat.clone(), self.table.cell(row, column.index)));
        cells.filter(|(stat, cell)| !cells::is_blank(stat.key, cell.text)).collect()
    }

    /// Whether the row leaves a required stat empty, and the scenario may not be giving it.
    fn is_incomplete(&self, row: SheetRow) -> bool {
        let is_empty = |key| {
            self.column_of(key).is_some_and(|column| cells::is_blank(key, self.table.cell(row, column.index).text))
        };
        !self.own_units.contains(&self.name(row).text) && self.headings.required_keys().any(is_empty)
    }

    /// Whether the row is a unit type. A caption or scratch work earns a warning.
    fn is_unit(&mut self, row: SheetRow, is_first: bool, has_units_below: bool) -> bool {
        let name = self.name(row);
        // A row that names only a faction is a heading over its unit types.
        let given: Vec<_> = self.given(row).into_iter().filter(|(stat, _)| stat.key != FACTION).collect();
        let is_header_again = given.iter().all(|(stat, cell)| self.headings.stat(cell.text).as_ref() == Some(stat));
        if is_header_again && (name.text.is_empty() || !given.is_empty()) {
            return false;
        }
        let numbers = given.iter().filter(|(_, cell)| !matches!(self.table.number(*cell), Ok(None))).count();
        let is_caption = given.is_empty() || (is_first && name.text.is_empty() && numbers == 0);
        // Several numbers make a unit with something missing, unless they are unlabelled sums below the table.
        let is_unlike_unit =
            if name.text.is_empty() { numbers < 2 || !has_units_below } else { numbers < 2 && self.is_incomplete(row) };
        let is_scratch = row.is_after_gap && is_unlike_unit;
        if (is_caption || is_scratch) && !self.table.is_uncalculated(name) {
            let what = if name.text.is_empty() {
                "this row".to_owned()
            } else {
                format!("the row `{}`", shortened(name.text))
            };
            let needs: Vec<_> = self.headings.required_keys().map(|key| format!("`{key}`")).collect();
            let needs = if needs.is_empty() { "stats".to_owned() } else { needs.join(", ") };
            self.table.warn(
                name,
                format!("{what} is not read as a unit type"),
                &format!("a unit type has a name, and {needs}"),
            );
            return false;
        }
        true
    }

    fn read_unit(&mut self, row: SheetRow) {
        let name = self.name(row);
        let place = self.table.place(name);
        if let Err(problem) = self.table.check_length(row).and_then(|()| self.table.text(name)) {
            return self.found.errors.push(problem);
        }
        if name.text.is_empty() {
            return self
                .found
                .errors
                .push(place.problem("this row has stats but no name").fix("name it, or clear the row"));
        }
        for (stat, column) in &self.stats {
            let (sheet, position) = self.table.sheet_and_position(self.table.cell(row, column.index));
            self.found.layout.cells.insert((name.text.to_owned(), stat.to_string()), RosterCell { sheet, position });
        }
        let mut unit = Node::empty_table(&place);
        for (stat, cell) in self.given(row) {
            let place = self.table.place(cell);
            let column = self.stats.iter().find(|(own, _)| *own == stat).map(|(_, column)| column.heading.text);
            let trait_heading = column.filter(|_| self.headings.is_trait(stat.key));
            self.found.trait_cells.extend(trait_heading.map(|heading| (place.clone(), heading.to_owned())));
            match (cells::value(&self.table, self.headings, stat.key, cell), trait_heading) {
                (Ok(value), _) => {
                    let keys = stat.entry.as_deref().into_iter().chain([stat.key]);
                    unit.overlay(keys.fold(Node { value, place }, Node::under));
                }
                (Err(problem), Some(heading)) => self.found.errors.push(problem.in_optional_column(heading)),
                (Err(problem), None) => self.found.errors.push(problem),
            }
        }
        if let Some(earlier) = self.found.units.insert(name.text.to_owned(), unit) {
            let problem = place.problem(format!("`{}` is listed twice", name.text));
            self.found.errors.push(problem.fix(format!("the other is at {}", earlier.place)));
        }
    }

    /// Refuses a column of multipliers in which 0 seems to stand for "no effect". A column that says that with a 1, or
    /// mostly with empty cells, means its zeros.
    fn refuse_zeros_for_none(&mut self, rows: &[SheetRow]) {
        let by_tag =
            self.stats.iter().filter(|(stat, _)| stat.entry.is_some() && self.headings.is_multiplier(stat.key));
        for (stat, column) in by_tag {
            let all: Vec<_> = rows.iter().map(|&row| self.table.cell(row, column.index)).collect();
            let holding = |number| -> Vec<_> {
                all.iter().filter(|&&cell| cells::exact(&self.table, cell) == Some(Exact::whole(number))).collect()
            };
            let zeros = holding(0);
            let blanks = all.iter().filter(|cell| cells::is_blank(stat.key, cell.text)).count();
            if zeros.len() > blanks && holding(1).is_empty() {
                let rating = stat.key.trim_end_matches("_vs");
                let tag = stat.entry.as_deref().unwrap_or_default();
                let cause = format!("`{stat}` is a multiplier, so 0 would mean no {rating} at all against `{tag}`");
                let fix = "for no effect, leave the cells empty or write 1; where a column has a 1, its zeros are read as meant";
                self.found
                    .errors
                    .push(self.table.problem(*zeros[0], cause).fix(fix).in_optional_column(column.heading.text));
            }
        }
    }

    fn layout_of(&self, column: &HeadedColumn<'a>, unit_rows: &[SheetRow]) -> Option<(String, RosterColumn)> {
        let mut heading = column.heading.text.to_owned();
        let holds = if column.index == self.names.index {
            RosterColumn::Names
        } else if let Some(&Stat { key, ref entry }) = self.stat_of(column) {
            match entry {
                Some(entry) => RosterColumn::Entry(key.to_owned(), entry.clone()),
                None => RosterColumn::Key(key.to_owned()),
            }
        } else {
            if let Meaning::Key(key) = column.meaning {
                // Two columns of one key could not be read again.
                heading = format!("notes ({key})");
            }
            let all = unit_rows.iter().map(|&row| (self.name(row).text, self.table.cell(row, column.index)));
            let filled = all.filter(|(_, cell)| !cell.text.is_empty());
            RosterColumn::Other(filled.map(|(name, cell)| (name.to_owned(), cells::note(&self.table, cell))).collect())
        };
        let is_blank = heading.is_empty() && matches!(&holds, RosterColumn::Other(cells) if cells.is_empty());
        (!is_blank).then_some((heading, holds))
    }
}
