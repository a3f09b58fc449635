//! What is wrong with a user's input, and where.

use std::fmt;
use std::sync::Arc;

/// Longer lines are not quoted whole.
const QUOTED_CHARACTERS: usize = 120;
/// More problems than this are counted, not listed.
const LISTED_PROBLEMS: usize = 20;

/// A file's name and text, or a command-line flag (which has no text).
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: Option<String>,
}

/// A position in a file, a whole file, or a flag.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub source: Arc<Source>,
    pub offset: Option<usize>,
}

impl Place {
    /// A place that has no lines, such as a flag.
    pub fn named(name: impl Into<String>) -> Self {
        Self { source: Arc::new(Source { name: name.into(), text: None }), offset: None }
    }

    pub fn problem(&self, cause: impl Into<String>) -> Problem {
        Problem { place: self.clone(), cause: cause.into(), fix: None, is_of_idle_key: false }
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
        self.line().map_or(Ok(()), |(number, _)| write!(f, ":{number}"))
    }
}

/// One error or warning: its place, its cause and, where known, the likely fix.
///
/// `{}` prints it on one line; `{:#}` also quotes the line of the file.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) place: Place,
    cause: String,
    fix: Option<String>,
    /// It warns of a key that has no effect here, and that another battle of a campaign may need.
    pub(crate) is_of_idle_key: bool,
}

impl Problem {
    /// A problem with something that has no lines, such as a flag or a whole file.
    pub fn new(place: impl Into<String>, cause: impl Into<String>) -> Self {
        Place::named(place).problem(cause)
    }

    /// Adds the likely fix.
    #[must_use]
    pub fn fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(fix.into());
        self
    }

    pub(crate) fn of_idle_key(self) -> Self {
        Self { is_of_idle_key: true, ..self }
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.place, &other.place);
        (&ours.source.name, ours.offset, &self.cause) == (&theirs.source.name, theirs.offset, &other.cause)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", printable(&self.place.to_string()), printable(&self.cause))?;
        if !f.alternate() {
            return self.fix.as_ref().map_or(Ok(()), |fix| write!(f, "; {}", printable(fix)));
        }
        if let Some((number, line)) = self.place.line() {
            write!(f, "\n{number:>6} | {}", printable(&shortened(line.trim())))?;
        }
        self.fix.as_ref().map_or(Ok(()), |fix| write!(f, "\n  help: {}", printable(fix)))
    }
}

pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Control characters from a file must not reach a terminal.
fn printable(text: &str) -> String {
    text.replace('\t', " ").replace(char::is_control, "\u{fffd}")
}

/// Every error found in one input.
#[derive(Clone, Debug)]
pub struct Problems(pub(crate) Vec<Problem>);

impl Problems {
    /// Says in which `part` of the input they arise, where their lines alone do not.
    pub(crate) fn within(mut self, part: &str) -> Self {
        self.0.iter_mut().for_each(|problem| problem.cause = format!("in {part}, {}", problem.cause));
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
