//! Rosters: unit types from a TOML file, or from a spreadsheet as people keep them.

use crate::document::node::{Entries, Node, Value};
use crate::document::problem::{Place, Problem, Problems};
use crate::document::sheet::{NumberReader, Sheet, tidy};
use crate::document::spelling::{is_slip_for, keyword};

const NAME_HEADINGS: [&str; 6] = ["name", "unit", "unit_name", "unit_type", "type", "units"];
const NOTE_HEADINGS: [&str; 9] =
    ["note", "notes", "comment", "comments", "description", "remark", "remarks", "source", "id"];
/// Shorthand that is too far from its stat to pass for a slip, but must not be ignored as a note.
const SHORTHAND: [(&str, &str); 8] = [
    ("atk", "attack"),
    ("def", "defence"),
    ("spd", "speed"),
    ("hp", "hits"),
    ("rng", "range"),
    ("price", "cost"),
    ("points", "cost"),
    ("pts", "cost"),
];

/// What a roster file holds.
#[derive(Clone, Debug)]
pub enum RosterFile {
    /// TOML.
    Toml {
        /// What messages call it.
        name: String,
        /// Its text.
        text: String,
    },
    /// The sheets of a workbook, or the ways of splitting a CSV file. The one with the most stats in its header is read.
    Sheets(Vec<Sheet>),
}

/// The `[units]` of a roster.
#[derive(Clone, Debug)]
pub(crate) struct Roster {
    pub units: Node,
    pub warnings: Vec<Problem>,
}

impl Roster {
    /// `keys` are those that a unit type can have; `place` is where the roster is named.
    pub fn read(file: &RosterFile, keys: &[&str], place: &Place) -> Result<Self, Problems> {
        let sheets = match file {
            RosterFile::Toml { name, text } => {
                return Ok(Self { units: toml_units(&Node::parse(name, text)?)?, warnings: Vec::new() });
            }
            RosterFile::Sheets(sheets) => sheets,
        };
        let stats_in = |cells: &[String]| cells.iter().filter(|cell| keys.contains(&heading(cell).as_str())).count();
        let rows = sheets
            .iter()
            .flat_map(|sheet| sheet.rows.iter().enumerate().map(move |(index, row)| (sheet, index, &row.1)));
        let headers = rows.filter(|(_, _, cells)| cells.len() > 1 && stats_in(cells) > 0);
        let Some((sheet, header, _)) = headers.min_by_key(|(_, _, cells)| std::cmp::Reverse(stats_in(cells))) else {
            let fix = format!("it needs a row of headings such as: name, {}", keys[..keys.len().min(4)].join(", "));
            return Err(sheets
                .first()
                .map_or(place.clone(), |sheet| Place::named(&sheet.name))
                .problem("the roster has no header")
                .fix(fix)
                .into());
        };
        let mut reader = Reader { sheet, numbers: sheet.number_reader(), errors: Vec::new(), warnings: Vec::new() };
        let units = reader.read_units(header, keys);
        if units.is_empty() && reader.errors.is_empty() {
            reader
                .errors
                .push(sheet.place(sheet.rows[header].0, 0).problem("the roster has no units below its header"));
        }
        let units = Node { value: Value::Table(units), place: Place::named(&sheet.name) };
        if reader.errors.is_empty() {
            Ok(Self { units, warnings: reader.warnings })
        } else {
            Err(Problems(reader.errors))
        }
    }
}

fn toml_units(roster: &Node) -> Result<Node, Problem> {
    let fix = "a roster holds only tables like [units.knight]";
    let mut entries = roster.entries().into_iter().flatten();
    if let Some((key, node)) = entries.clone().find(|(key, node)| *key != "units" || node.entries().is_none()) {
        return Err(node.place.problem(format!("unexpected `{key}` in a roster")).fix(fix));
    }
    entries
        .next()
        .map(|(_, units)| units.clone())
        .ok_or_else(|| roster.place.problem("the roster has no units").fix(fix))
}

/// A heading as a keyword, without a unit in brackets or a mark after it: `Melee Attack (d6)*`.
fn heading(cell: &str) -> String {
    let words = tidy(cell).split(['(', '[']).next().unwrap_or("").trim_matches(|c: char| !c.is_alphanumeric());
    keyword(&words.split_whitespace().collect::<Vec<_>>().join(" "))
}

struct Reader<'a> {
    sheet: &'a Sheet,
    numbers: NumberReader,
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
}

impl Reader<'_> {
    fn read_units(&mut self, header: usize, keys: &[&str]) -> Entries {
        let (sheet, mut units) = (self.sheet, Entries::new());
        let ((header_row, headings), rows) = (&sheet.rows[header], &sheet.rows[header + 1..]);
        let headings: Vec<_> = headings.iter().map(|cell| heading(cell)).collect();
        let Some(names) = self.name_column(header, &headings, keys) else { return units };
        let stats = self.stat_columns(*header_row, &headings, names, keys);
        for (row, cells) in rows {
            let cell = |column: usize| cells.get(column).map_or("", |cell| tidy(cell));
            let (name, place) = (cell(names), sheet.place(*row, names));
            let given: Vec<_> =
                stats.iter().copied().filter(|&column| !["", "-", "–", "—"].contains(&cell(column))).collect();
            let is_header_again =
                !given.is_empty() && given.iter().all(|&column| heading(cell(column)) == headings[column]);
            if let Some(stray) =
                (headings.len()..cells.len()).find(|&column| !cell(column).is_empty() && !given.is_empty())
            {
                let fix = "give the column a heading; a cell that holds the separator, like \"2,5\", needs quotes";
                self.errors.push(sheet.place(*row, stray).problem("this cell has no heading above it").fix(fix));
            } else if is_header_again || (given.is_empty() && name.is_empty()) {
                continue;
            } else if given.is_empty() || ["total", "totals", "sum", "average"].contains(&heading(name).as_str()) {
                self.warnings.push(
                    place
                        .problem(format!("the row `{name}` is not read as a unit type"))
                        .fix("a unit type has a name and stats"),
                );
            } else if name.is_empty() {
                self.errors.push(place.problem("this row has stats but no name").fix("name it, or clear the row"));
            } else {
                let values = given
                    .iter()
                    .filter_map(|&column| Some((headings[column].clone(), self.value(*row, column, cell(column))?)));
                let unit = Node { value: Value::Table(values.collect()), place: place.clone() };
                if let Some(earlier) = units.insert(name.to_owned(), unit) {
                    self.errors.push(
                        place
                            .problem(format!("`{name}` is listed twice"))
                            .fix(format!("the other is at {}", earlier.place)),
                    );
                }
            }
        }
        units
    }

    /// The column headed as a name, or else the first that holds words and no stat.
    fn name_column(&mut self, header: usize, headings: &[String], keys: &[&str]) -> Option<usize> {
        let rows = &self.sheet.rows[header..];
        let holds_words = |column: usize| {
            rows[1..].iter().any(|row| row.1.get(column).is_some_and(|cell| cell.contains(char::is_alphabetic)))
        };
        let is_free =
            |heading: &str| !keys.contains(&heading) && (heading == "id" || !NOTE_HEADINGS.contains(&heading));
        let headed = NAME_HEADINGS.iter().find_map(|name| headings.iter().position(|heading| heading == name));
        let found =
            headed.or_else(|| (0..headings.len()).find(|&column| is_free(&headings[column]) && holds_words(column)));
        if found.is_none() {
            self.errors.push(
                self.sheet.place(rows[0].0, 0).problem("no column holds the units' names").fix("add one headed `name`"),
            );
        }
        found
    }

    fn stat_columns(&mut self, row: u64, headings: &[String], names: usize, keys: &[&str]) -> Vec<usize> {
        let mut stats = Vec::new();
        for (column, heading) in headings.iter().enumerate().filter(|(column, _)| *column != names) {
            let (place, heading) = (self.sheet.place(row, column), heading.as_str());
            let shorthand =
                SHORTHAND.iter().find(|(short, key)| *short == heading && keys.contains(key)).map(|pair| pair.1);
            let meant = shorthand.or_else(|| keys.iter().copied().find(|key| is_slip_for(heading, key)));
            let is_used = self
                .sheet
                .rows
                .iter()
                .any(|other| other.0 > row && other.1.get(column).is_some_and(|cell| !tidy(cell).is_empty()));
            if keys.contains(&heading) && headings[..column].iter().any(|earlier| earlier == heading) {
                self.errors
                    .push(place.problem(format!("there are two columns of `{heading}`")).fix("remove or rename one"));
            } else if keys.contains(&heading) {
                stats.push(column);
            } else if let Some(key) = meant.filter(|_| !NOTE_HEADINGS.contains(&heading)) {
                let fix = format!("did you mean `{key}`? If it is only a note, head it `notes`");
                self.errors.push(place.problem(format!("the column `{heading}` looks like a misspelt stat")).fix(fix));
            } else if is_used && !NOTE_HEADINGS.contains(&heading) {
                self.warnings.push(
                    place
                        .problem(format!("the column `{heading}` is no stat, and is ignored"))
                        .fix("head it `notes` to say so"),
                );
            }
        }
        stats
    }

    fn value(&mut self, row: u64, column: usize, cell: &str) -> Option<Node> {
        let number = self
            .numbers
            .read(cell, || self.sheet.address(row, column))
            .map_err(|problem| self.errors.push(problem))
            .ok()?;
        Some(Node {
            value: number.map_or_else(|| Value::Text(cell.to_owned()), Value::Number),
            place: self.sheet.place(row, column),
        })
    }
}
