//! Pages: each one file that works offline. Their templates, styles and scripts are in `web/`.

pub mod analyses;
pub mod batch;
pub mod campaign;
pub mod check;
pub mod viewer;

mod chart;
mod packing;

use askama::Template;

use self::chart::Chart;
use crate::shell;
use crate::view::report::{Block, Report};

const BASE_STYLE: &str = include_str!("../../web/styles/base.css");
const REPORT_STYLE: &str =
    concat!(include_str!("../../web/styles/report.css"), include_str!("../../web/styles/charts.css"));

/// Pictures that belong together, with the words that go with them.
#[derive(Default)]
pub struct Section {
    heading: String,
    /// Whether it is a check that passed, if it is a check.
    passed: Option<bool>,
    notes: Vec<String>,
    charts: Vec<Chart>,
    /// Each with what it is for.
    commands: Vec<(String, String)>,
}

impl Section {
    fn of(charts: Vec<Chart>) -> Self {
        Self { charts, ..Self::default() }
    }
}

#[derive(Template)]
#[template(path = "report.html")]
struct ReportPage<'a> {
    title: &'a str,
    report: &'a Report,
    sections: &'a [Section],
    warnings: &'a [String],
    command: String,
}

/// The verdict, then the pictures, then the numbers and the command.
pub fn report(title: &str, report: &Report, sections: &[Section], warnings: &[String]) -> String {
    rendered(&ReportPage { title, report, sections, warnings, command: shell::this_command() })
}

fn rendered(page: &impl Template) -> String {
    page.render().expect("a page in memory can be written") + "\n"
}

/// The style classes of the two sides: warm, then cool, unless their names say otherwise.
fn side_tones(names: [&str; 2]) -> [&'static str; 2] {
    let is_called = |side: usize, colour: &str| names[side].eq_ignore_ascii_case(colour);
    if is_called(0, "blue") || is_called(1, "red") { ["cool", "warm"] } else { ["warm", "cool"] }
}
