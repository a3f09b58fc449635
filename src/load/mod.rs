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
pub use self::held::HeldScenario;
pub use self::inputs::Inputs;
pub use self::points::SweepPoints;
pub use self::scenario::{Loaded, STANDARD_INPUT, STANDARD_INPUT_NAME, ScenarioSource, is_standard_input};
pub use self::sheets::has_extension;
pub use self::shelf::Shelf;
