//! Some battles of one variant of a scenario, and the rows that an analysis writes for them.

use std::ops::Range;

use sim_core::{Column, Draft, Exact, Override, Problem, Problems, Purchase, Purpose, Scenario, SideIndex, Uncertain};

use crate::files::cells::Cell;
use crate::files::rows::{self, FigureSource, RowFormat};
use crate::stats::distributions::SideFigures;

/// A column's heading, and how its value follows from what is tried and on which dice.
type TrialColumn = (&'static str, fn(&str, Purpose) -> Cell);
/// A column's heading, and where its value is among an outcome's figures.
type FigureColumn = (&'static str, fn(SideFigures) -> usize);

/// The columns before those that every battle has.
const TRIAL_COLUMNS: [TrialColumn; 2] = [
    ("trial", |label, _| label.into()),
    ("dice", |_, purpose| if purpose == Purpose::Battle { "battle" } else { "confirmation" }.into()),
];
/// The columns after them.
const FIGURE_COLUMNS: [FigureColumn; 4] = [
    ("first_start", |figures| figures.start[0]),
    ("first_lost", |figures| figures.lost[0]),
    ("second_start", |figures| figures.start[1]),
    ("second_lost", |figures| figures.lost[1]),
];

/// A watched figure is counted in millionths, since it may be a cost.
pub(super) const WATCHED_PARTS: u64 = 1_000_000;

/// What an analysis's rows have after the columns that all analyses share.
#[derive(Clone, Debug, Default)]
pub struct ExtraColumns {
    /// The names of some of the scenario's columns.
    pub figures: Vec<String>,
    /// The values that its battles draw.
    pub uncertain: Vec<Uncertain>,
}

/// Some battles of one scenario.
#[derive(Clone)]
pub(super) struct Trial<'a> {
    /// What is being tried, for the rows and for errors.
    pub label: String,
    pub draft: &'a Draft,
    pub variation: Variation<'a>,
    pub purpose: Purpose,
    pub runs: Range<u64>,
}

/// How a trial's scenario is made from its draft.
#[derive(Clone)]
pub(super) enum Variation<'a> {
    Changes(Vec<Override>),
    Armies([Purchase<'a>; 2]),
    /// The changes, with one side's numbers multiplied by `factor`.
    Strength {
        changes: Vec<Override>,
        side: &'a str,
        factor: Exact,
    },
}

/// What an analysis keeps of a battle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct BattleResult {
    pub run: u64,
    pub winner: Option<SideIndex>,
    pub end: &'static str,
    pub steps: u32,
    pub lost: [u64; 2],
    /// The figure that the lab watches, in [`WATCHED_PARTS`]; 0 if there is none.
    pub watched: i64,
}

impl<'a> Trial<'a> {
    /// It has no runs yet.
    pub fn new(label: impl Into<String>, draft: &'a Draft, changes: Vec<Override>) -> Self {
        Self {
            label: label.into(),
            draft,
            variation: Variation::Changes(changes),
            purpose: Purpose::Battle,
            runs: 0..0,
        }
    }

    /// The scenario with no changes.
    pub fn unchanged(draft: &'a Draft) -> Self {
        Self::new("as it is", draft, Vec::new())
    }

    pub fn with_runs(self, runs: Range<u64>) -> Self {
        Self { runs, ..self }
    }

    pub fn compile(&self) -> Result<Scenario, Problems> {
        match &self.variation {
            Variation::Changes(changes) => self.draft.compile_with(changes),
            Variation::Strength { changes, side, factor } => self.draft.compile_with_strength(changes, side, *factor),
            Variation::Armies(armies) => self.draft.compile_with_armies(*armies),
        }
    }

    pub fn header(extra: &ExtraColumns) -> Result<Vec<u8>, Problem> {
        let figures = FIGURE_COLUMNS.iter().map(|column| column.0).chain(extra.new_figures());
        let trailing = figures.chain(extra.uncertain.iter().map(|value| value.name.as_str()));
        rows::header(TRIAL_COLUMNS.iter().map(|column| column.0), trailing)
    }

    /// `scenario` is the trial's own.
    pub fn row_format(&self, scenario: &Scenario, seed: u64, extra: &ExtraColumns) -> RowFormat {
        extra.row_format(&self.label, self.purpose, scenario, scenario.columns(), seed)
    }
}

impl ExtraColumns {
    /// For the battles of a trial with this `label`. `columns` are those of the armies that play, on the `scenario`'s ground.
    pub(super) fn row_format(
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

    /// Sides that are called `first` and `second` have some of their columns in the rows already.
    fn new_figures(&self) -> impl Iterator<Item = &str> {
        self.figures.iter().map(String::as_str).filter(|name| FIGURE_COLUMNS.iter().all(|column| column.0 != *name))
    }
}

impl BattleResult {
    /// 2 for a win, 1 for a draw.
    pub fn half_points(&self, side: SideIndex) -> u8 {
        match self.winner {
            Some(winner) if winner == side => 2,
            Some(_) => 0,
            None => 1,
        }
    }

    pub fn with_sides_swapped(self) -> Self {
        Self { winner: self.winner.map(|side| 1 - side), lost: [self.lost[1], self.lost[0]], ..self }
    }
}

/// A number to six decimal places.
pub(super) fn to_exact(number: f64) -> Exact {
    Exact::from_millionths((number * 1e6).round() as i64)
}
