//! Many battles: the parallel runner, statistics and result files.
//!
//! It knows no rule set by name. Every result is the same at any thread count.
//!
//! ```
//! use sim_batch::{Axis, Effort, Job, Runner, Sweep};
//!
//! let text = r#"
//!     rules = "dma"
//!     field = { width = 9, length = 9 }
//!     units.spearman = { attack = 5, defence = 5, speed = 1 }
//!     sides.red.groups.line = { unit = "spearman", count = 5 }
//!     sides.blue.groups.line = { unit = "spearman", count = 5 }
//! "#;
//! let draft = sim_core::Draft::parse("example", text)?;
//! let count = sim_core::Path::of(&["sides", "red", "groups", "line", "count"]);
//! let sweep = Sweep::grid(vec![Axis::new(count, [2, 9])?])?;
//! let runner = Runner::new(None)?;
//! let effort = Effort::new(200, None)?;
//! let seed = 0;
//! let results = Job::new(draft, sweep, effort, seed, &runner)?.play(&runner, None, |_| ())?;
//! let red_wins: Vec<_> = results.summaries().map(|summary| summary.wins["red"]).collect();
//! assert!(red_wins[0].high < 0.5 && red_wins[1].low > 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod analysis;
pub mod gate;

mod error;
mod files;
mod job;
mod stats;
mod sweep;

pub use analysis::{units_as_toml, write_roster};
pub use error::Error;
pub use files::comparison::{Mismatch, StoredTable};
pub use files::meta::{Flags, Meta};
pub use files::output::Output;
pub use job::batch::{Batch, BatchResults};
pub use job::battles::Job;
pub use job::campaign::{BattleStanding, CampaignJob, CampaignResults, Snowball, Standing};
pub use job::effort::Effort;
pub use job::merge::Parts;
pub use job::places::{Places, Squares};
pub use job::plan::JobPlan;
pub use job::record::{AgainstRecord, Placing};
pub use job::results::Results;
pub use job::runner::Runner;
pub use stats::distributions::{Highlights, Sketch};
pub use stats::histogram::Histogram;
pub use stats::interval::{Mean, Rate};
pub use stats::spread::{Explained, Spread, ValueSpread};
pub use stats::summary::Summary;
pub use sweep::axis::Axis;
pub use sweep::design::DesignRequest;
pub use sweep::points::Sweep;
pub use sweep::shard::Shard;
pub use sweep::span::{Span, Tunable};
