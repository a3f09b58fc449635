//! Dice, scenarios and rule sets: everything needed to play one battle.
//!
//! There are no files, clocks or threads here, and no floating point in a battle.
//!
//! ```
//! let text = r#"
//!     rules = "dma"
//!     field = { width = 9, length = 9 }
//!     units.knight = { attack = 8, defence = 10, speed = 2 }
//!     units.cart = { attack = 0, defence = 1, speed = 1 }
//!     sides.red.groups.van = { unit = "knight", count = 3 }
//!     sides.blue.groups.train = { unit = "cart", count = 5 }
//! "#;
//! let scenario = sim_core::Draft::parse("example", text)?.compile()?;
//! let (seed, run) = (7, 0);
//! let outcome = scenario.play(seed, run);
//! assert_eq!(outcome.winner, Some(0));
//! assert_eq!(outcome, scenario.watch(seed, run, |event| println!("{event:?}")));
//! # Ok::<(), sim_core::Problems>(())
//! ```

mod briefing;
mod constant;
mod dice;
mod dma;
mod drill;
mod event;
mod exact;
mod ground;
mod melee;
mod napoleonic;
mod odds;
mod outcome;
mod point;
mod problem;
mod recording;
mod rule_set;
mod scenario;
mod series;
mod skirmish;
mod stage;
mod text;

pub use briefing::{Briefing, Fact, Facts, Placement, SideBriefing};
pub use constant::{Constant, Origin};
pub use dice::{Dice, Purpose};
pub use drill::{Card, Formation};
pub use event::{Attack, Condition, Event, Fate, SideIndex, UnitId};
pub use exact::Exact;
pub use ground::{Ground, Position, Surface, Tile};
pub use odds::{Duel, Odds};
pub use outcome::{Column, Outcome};
pub use problem::{Problem, Problems};
pub use recording::{Divergence, Header, Recording};
pub use rule_set::{RULE_SETS, RuleSet};
pub use scenario::{
    Campaign, Draft, Expectation, History, Purchase, Record, RosterFile, Scale, Scenario, Stop, Subject, WrittenValue,
};
pub use stage::{Ending, Stage, TypeCard};
pub use text::overrides::Override;
pub use text::path::Path;
pub use text::sheet::Sheet;
// For this workspace's other crates, and free to change.
#[doc(hidden)]
pub use text::{
    sheet::{NumberReader, Numbers, tidy},
    spelling::{keyword, suggestion},
};

/// Changes whenever some scenario, seed and run number would give another battle.
pub const ENGINE_REVISION: u32 = 1;
