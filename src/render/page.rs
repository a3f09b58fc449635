//! Pages: each is one file that works offline. Their templates, styles and scripts are in `web/`.

use askama::Template;

use super::chart::{Chart, Picture};
use super::report::{Passage, Report};
use crate::provenance::Provenance;

pub const BASE_STYLE: &str = include_str!("../../web/styles/base.css");
const REPORT_STYLE: &str =
    concat!(include_str!("../../web/styles/report.css"), include_str!("../../web/styles/charts.css"));

/// Pictures that belong together, with the words that go with them.
#[derive(Default)]
pub struct Section {
    pub heading: String,
    /// For a check, whether it passed.
    pub passed: Option<bool>,
    /// Lines that qualify the verdict, and so stand under it.
    pub beside_verdict: Vec<String>,
    pub notes: Vec<String>,
    pub charts: Vec<Chart>,
    /// What each command is for, and the command.
    pub commands: Vec<(String, String)>,
}

impl Section {
    pub fn of(charts: Vec<Chart>) -> Self {
        Self { charts, ..Self::default() }
    }
}

/// What every page ends with.
pub struct Footer {
    pub made_by: Provenance,
    /// The command that makes the page again.
    pub command: String,
}

/// The verdict, then the pictures, then the numbers.
#[derive(Template)]
#[template(path = "report.html")]
pub struct ReportPage<'a> {
    pub title: &'a str,
    /// The overrides that make the result a what-if.
    pub changes: &'a [String],
    pub report: &'a Report,
    pub sections: &'a [Section],
    pub warnings: &'a [String],
    pub footer: Footer,
}

pub fn to_html(page: &impl Template) -> String {
    page.render().expect("a page in memory can be written") + "\n"
}
