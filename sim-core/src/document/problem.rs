//! What is wrong with a user's input, and where.

use std::fmt;
use std::sync::Arc;

use super::advice::{Remedy, Setting};
use super::path::Path;

/// Longer lines are not quoted whole.
const QUOTED_CHARACTERS: usize = 120;
/// The most problems that a message lists. The rest are counted.
const LISTED_PROBLEMS: usize = 20;

/// A file's name and text, or the name of something that has no text, such as an override.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: Option<String>,
    /// For a spreadsheet's cell: its sheet, row and column, by which problems are put in order.
    pub cell: Option<(usize, u64, usize)>,
}

/// A position in a file, a whole file, or something that is not a file.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub source: Arc<Source>,
    pub offset: Option<usize>,
}

impl Place {
    /// A place that has no lines, such as an override.
    pub fn named(name: impl Into<String>) -> Self {
        Self { source: Arc::new(Source { name: name.into(), text: None, cell: None }), offset: None }
    }

    pub fn of_cell(address: String, cell: (usize, u64, usize)) -> Self {
        Self { source: Arc::new(Source { name: address, text: None, cell: Some(cell) }), offset: None }
    }

    pub fn problem(&self, cause: impl Into<String>) -> Problem {
        Problem {
            place: self.clone(),
            cause: cause.into(),
            fix: None,
            setting: None,
            is_of_idle_key: false,
            is_unmeant: false,
            missing_key: None,
            is_of_room: false,
            optional_column: None,
            pointer: None,
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.offset == other.offset && self.source.name == other.source.name
    }

    /// The number, counted from 1, and the text of this place's line.
    fn line(&self) -> Option<(usize, &str)> {
        let text = self.source.text.as_deref()?;
        let before = &text[..text.floor_char_boundary(self.offset?)];
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Some((before.matches('\n').count() + 1, text[start..].lines().next().unwrap_or("")))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.source.name)?;
        if let Some((number, _)) = self.line() {
            write!(f, ":{number}")?;
        }
        Ok(())
    }
}

/// One error or warning: its place, its cause and, where known, the likely fix.
///
/// `{}` prints it on one line; `{:#}` also quotes the line of the file.
///
/// ```
/// let text = "rules = 'dma'\nformat = 99";
/// let Err(problems) = sim_core::Draft::parse("new.toml", text)?.compile() else { panic!() };
/// let problem = problems.iter().next().unwrap();
/// assert_eq!((problem.file(), problem.line()), (Some("new.toml"), Some(2)));
/// assert!(problem.message().starts_with("this scenario is in format 99"));
/// assert_eq!(problem.help().as_deref(), Some("use a newer battlesim"));
/// # Ok::<(), sim_core::Problems>(())
/// ```
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) place: Place,
    cause: String,
    fix: Option<Fix>,
    /// The setting that the problem is about. `place` then holds that setting's value.
    setting: Option<Setting>,
    /// Whether this warns of a key that has no effect here, and that another battle may need.
    pub(crate) is_of_idle_key: bool,
    /// Whether it is a warning only in a stored scenario, and otherwise an error.
    pub(crate) is_unmeant: bool,
    /// Whether it says only that an army does not fit its field.
    pub(crate) is_of_room: bool,
    /// The key that the table at `place` lacks.
    pub(crate) missing_key: Option<&'static str>,
    /// The heading of the roster's column that the problem is about, if that column may be only its author's note.
    optional_column: Option<Box<str>>,
    pointer: Option<Box<Pointer>>,
}

/// One character of a line that is to be quoted.
#[derive(Clone, Debug)]
struct Pointer {
    line: String,
    /// The characters before it.
    before: usize,
    /// Whether the line is that of the problem's file.
    is_in_file: bool,
}

impl Pointer {
    /// The line, or as much of it as is near, with a mark below the character.
    fn quotation(&self, margin: &str) -> String {
        let skipped = self.before.saturating_sub(QUOTED_CHARACTERS / 2)
            * usize::from(self.line.chars().count() > QUOTED_CHARACTERS);
        let shown = shortened(&String::from_iter(self.line.chars().skip(skipped)));
        format!("\n{margin:>6} | {}\n       | {}^", printable(&shown), " ".repeat(self.before - skipped))
    }
}

#[derive(Clone, Debug)]
enum Fix {
    Text(String),
    Remedy(Remedy),
}

impl Problem {
    /// A problem with something that has no lines, such as a setting or a whole file.
    pub fn new(place: impl Into<String>, cause: impl Into<String>) -> Self {
        Place::named(place).problem(cause)
    }

    /// Adds the likely fix.
    #[must_use]
    pub fn fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(Fix::Text(fix.into()));
        self
    }

    /// Where the problem is: a file and line, a spreadsheet's cell, an override, or a setting and its value.
    pub fn place(&self) -> String {
        match self.setting {
            Some(setting) => self.place_in(&setting.to_string()),
            None => self.column().map_or(self.place.to_string(), |column| format!("{}:{column}", self.place)),
        }
    }

    /// The name of the TOML file that the problem is in. Any other problem has only a [place](Self::place).
    pub fn file(&self) -> Option<&str> {
        let source = &self.place.source;
        source.text.is_some().then_some(&source.name)
    }

    /// The line of the [file](Self::file), counted from 1; `None` for a problem with the whole file.
    pub fn line(&self) -> Option<usize> {
        self.place.line().map(|(number, _)| number)
    }

    /// The column of the [line](Self::line), counted from 1, for a problem within a formula.
    pub fn column(&self) -> Option<usize> {
        self.pointer.as_ref().filter(|pointer| pointer.is_in_file).map(|pointer| pointer.before + 1)
    }

    /// Points at byte `at` of `text`, which is the value that is written at the problem's place.
    pub(crate) fn pointing(mut self, text: &str, at: usize) -> Self {
        let source = self.place.source.clone();
        // Escapes make the file's text differ from the value, which is then quoted by itself.
        let in_file = source.text.as_deref().zip(self.place.offset).and_then(|(file, key)| {
            let start = key + file.get(key..)?.find(['"', '\''])?;
            let opening = file[start..].trim_start_matches(['"', '\'']).trim_start_matches('\n');
            opening.starts_with(text).then(|| (file, file.len() - opening.len() + at))
        });
        let (whole, at) = in_file.unwrap_or((text, at));
        let start = whole[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let line = whole[start..].lines().next().unwrap_or_default().to_owned();
        self.place.offset = in_file.map(|_| at).or(self.place.offset);
        self.pointer =
            Some(Pointer { line, before: whole[start..at].chars().count(), is_in_file: in_file.is_some() }.into());
        self
    }

    /// What is wrong, without the place or the fix.
    pub fn message(&self) -> &str {
        &self.cause
    }

    /// The likely fix, where one is known.
    pub fn help(&self) -> Option<String> {
        let fix = match self.fix.as_ref()? {
            Fix::Text(text) => text.clone(),
            Fix::Remedy(remedy) => remedy.to_string(),
        };
        Some(match self.override_to_skip_column() {
            Some(change) => format!("{fix}. If this column is only a note, add {change} to the scenario"),
            None => fix,
        })
    }

    /// For a problem with a roster's column that may be only a note: the `PATH=VALUE` that marks it as one.
    pub fn override_to_skip_column(&self) -> Option<String> {
        let heading = self.optional_column.as_deref()?;
        Some(format!("{}=\"notes\"", Path::of(&["roster_headings", heading])))
    }

    /// A problem with the `value` that the caller gave to `setting`.
    pub fn about(setting: Setting, value: impl fmt::Display, cause: impl Into<String>) -> Self {
        Self { setting: Some(setting), ..Self::new(value.to_string(), cause) }
    }

    /// Adds a fix that a command line would word in its own way.
    #[must_use]
    pub fn remedy(self, remedy: Remedy) -> Self {
        Self { fix: Some(Fix::Remedy(remedy)), ..self }
    }

    /// Puts the problem's setting and its remedy into the caller's words.
    #[must_use]
    pub fn reworded(mut self, setting_name: fn(Setting) -> &'static str, remedy_text: fn(Remedy) -> String) -> Self {
        if let Some(setting) = self.setting.take() {
            self.place = Place::named(self.place_in(setting_name(setting)));
        }
        if let Some(Fix::Remedy(remedy)) = self.fix {
            self.fix = Some(Fix::Text(remedy_text(remedy)));
        }
        self
    }

    /// `setting_name`, followed by the setting's value if the problem has one.
    fn place_in(&self, setting_name: &str) -> String {
        match self.place.source.name.as_str() {
            "" => setting_name.to_owned(),
            value => format!("{setting_name} {value}"),
        }
    }

    pub(crate) fn unmeant(self) -> Self {
        Self { is_unmeant: true, ..self }
    }

    pub(crate) fn of_idle_key(self) -> Self {
        Self { is_of_idle_key: true, ..self }
    }

    pub(crate) fn of_room(self) -> Self {
        Self { is_of_room: true, ..self }
    }

    pub(crate) fn in_optional_column(self, heading: &str) -> Self {
        Self { optional_column: Some(heading.into()), ..self }
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.place.is_same(&other.place) && self.cause == other.cause
    }

    /// Whether one of `others` says the same, at whatever place.
    pub(crate) fn is_among(&self, others: &[Self]) -> bool {
        others.iter().any(|other| other.cause == self.cause)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", printable(&self.place()), printable(&self.cause))?;
        if let Some(pointer) = self.pointer.as_ref().filter(|_| f.alternate()) {
            f.write_str(&pointer.quotation(&self.line().map_or(String::new(), |number| number.to_string())))?;
        } else if f.alternate()
            && let Some((number, line)) = self.place.line()
        {
            write!(f, "\n{number:>6} | {}", printable(&shortened(line.trim())))?;
        }
        if let Some(help) = self.help() {
            let separator = if f.alternate() { "\n  help: " } else { "; " };
            write!(f, "{separator}{}", printable(&help))?;
        }
        Ok(())
    }
}

pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `text` without its control characters, which must not pass from a file to a terminal.
fn printable(text: &str) -> String {
    text.replace('\t', " ").replace(char::is_control, "\u{fffd}")
}

/// Every error found in one input.
#[derive(Clone, Debug)]
pub struct Problems(pub(crate) Vec<Problem>);

impl Problems {
    /// The problems, in the order found. There is at least one.
    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.0.iter()
    }

    /// Passes each problem through `change`.
    #[must_use]
    pub fn map(self, change: impl FnMut(Problem) -> Problem) -> Self {
        Self(self.0.into_iter().map(change).collect())
    }

    /// Says in which `part` of the input the problems arise, where their lines alone do not tell.
    pub(crate) fn within(mut self, part: &str) -> Self {
        for problem in &mut self.0 {
            problem.cause = format!("in {part}, {}", problem.cause);
        }
        self
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<_> = self.0.iter().take(LISTED_PROBLEMS).map(|problem| format!("{problem:#}")).collect();
        if self.0.len() > LISTED_PROBLEMS {
            lines.push(format!("and {} more", self.0.len() - LISTED_PROBLEMS));
        }
        f.write_str(&lines.join("\nerror: "))
    }
}

impl std::error::Error for Problems {}

impl std::error::Error for Problem {}
