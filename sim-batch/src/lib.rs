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
//! let sweep = Sweep::grid(vec![Axis::parse("sides.red.groups.line.count=2,9")?])?;
//! let runner = Runner::new(None)?;
//! let (effort, seed) = (Effort::new(200, None)?, 0);
//! let results = Job::new(draft, sweep, effort, seed, &runner)?.play(&runner, None, |_| ())?;
//! let red_wins: Vec<_> = results.summaries().map(|summary| summary.wins["red"]).collect();
//! assert!(red_wins[0].high < 0.5 && red_wins[1].low > 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod analysis;
pub mod gate;

mod books;
mod campaign;
mod cells;
mod design;
mod effort;
mod error;
mod histogram;
mod interval;
mod job;
mod meta;
mod output;
mod profile;
mod record;
mod results;
mod roster_file;
mod rows;
mod runner;
mod shard;
mod sweep;
mod tally;

pub use campaign::{BattleStanding, CampaignJob, Snowball, Standing};
pub use design::Span;
pub use effort::Effort;
pub use error::Error;
pub use histogram::Histogram;
pub use interval::{Mean, Rate};
pub use job::Job;
pub use meta::{Flags, Meta};
pub use output::Output;
pub use profile::{Highlights, Sketch};
pub use record::{AgainstRecord, Placing};
pub use results::{Results, Summary};
pub use roster_file::write_roster;
pub use runner::Runner;
pub use shard::{Parts, Shard};
pub use sweep::{Axis, Sweep};
