//! Reading what users give: scenarios, rosters, designs, baselines and replays, from disk or built in.

pub mod baselines;
pub mod builtin;

mod battle;
mod decode;
mod held;
mod inputs;
mod points;
mod scenario;
mod sheets;
mod shelf;
mod workbook;

pub use self::battle::{Battle, is_replay_file};
pub use self::decode::read_text;
pub(crate) use self::decode::{decode, with_plain_line_breaks};
pub use self::held::HeldScenario;
pub use self::inputs::Inputs;
pub(crate) use self::inputs::{TEXT_SHEETS, WORKBOOKS};
pub use self::points::SweepPoints;
pub use self::scenario::{Loaded, STANDARD_INPUT, STANDARD_INPUT_NAME, ScenarioSource, is_standard_input};
pub use self::sheets::has_extension;
pub(crate) use self::sheets::{closing_quote, declared_separator, separators};
pub use self::shelf::Shelf;
pub(crate) use self::workbook::package::{WORKBOOK_PART, attribute, find_part, sheet_parts};
