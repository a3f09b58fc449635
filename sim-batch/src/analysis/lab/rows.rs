//! The rows that an analysis writes, one for each battle.

use sim_core::{Column, Problem, Purpose, Scenario, Uncertain};

use crate::files::cells::Cell;
use crate::files::rows::{self, FigureSource, RowFormat};
use crate::stats::distributions::SideFigures;

/// A column's heading, and how its value follows from what is tried and on which dice.
type TrialColumn = (&'static str, fn(&str, Purpose) -> Cell);
/// A column's heading, and where its value is among an outcome's figures.
type FigureColumn = (&'static str, fn(SideFigures) -> usize);

/// The columns that come before those that every battle has.
const TRIAL_COLUMNS: [TrialColumn; 2] = [
    ("trial", |label, _| label.into()),
    ("dice", |_, purpose| if purpose == Purpose::Battle { "battle" } else { "confirmation" }.into()),
];
/// The columns that come after those that every battle has. They say `first` and `second`, since the sides' names may
/// differ between trials.
const FIGURE_COLUMNS: [FigureColumn; 4] = [
    ("first_start", |figures| figures.start[0]),
    ("first_lost", |figures| figures.lost[0]),
    ("second_start", |figures| figures.start[1]),
    ("second_lost", |figures| figures.lost[1]),
];

/// What an analysis's rows have after the columns that all analyses share.
#[derive(Clone, Debug, Default)]
pub struct ExtraColumns {
    /// The names of those of the scenario's columns that are written too.
    pub figures: Vec<String>,
    /// The uncertain values, each of which gets a column for what a battle drew.
    pub uncertain: Vec<Uncertain>,
}

impl ExtraColumns {
    pub(super) fn header(&self) -> Result<Vec<u8>, Problem> {
        let figures = FIGURE_COLUMNS.iter().map(|column| column.0).chain(self.new_figures());
        let trailing = figures.chain(self.uncertain.iter().map(|value| value.name.as_str()));
        rows::header(TRIAL_COLUMNS.iter().map(|column| column.0), trailing)
    }

    /// The format of the rows of a trial with this `label`. `columns` are those of the armies that play, which need not
    /// be the `scenario`'s own.
    pub(in crate::analysis) fn row_format(
        &self,
        label: &str,
        purpose: Purpose,
        scenario: &Scenario,
        columns: &[Column],
        seed: u64,
    ) -> RowFormat {
        let leading = TRIAL_COLUMNS.map(|(heading, value)| (heading.to_owned(), value(label, purpose)));
        let figures = SideFigures::find(columns);
        let shared = FIGURE_COLUMNS.map(|(_, index)| Some(FigureSource { index: index(figures), denominator: 1 }));
        let sources = shared.into_iter().chain(self.new_figures().map(|name| FigureSource::find(columns, name)));
        let own = scenario.uncertain();
        let drawn = self.uncertain.iter().map(|value| own.iter().position(|own| own.path == value.path));
        RowFormat::new(leading.into(), seed, scenario.side_names(), sources.collect(), drawn.collect())
    }

    /// The extra figures that the shared columns lack. Sides that are called `first` and `second` have some of theirs
    /// there already.
    fn new_figures(&self) -> impl Iterator<Item = &str> {
        self.figures.iter().map(String::as_str).filter(|name| FIGURE_COLUMNS.iter().all(|column| column.0 != *name))
    }
}
