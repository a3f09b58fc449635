//! What each command does, apart from how it is asked and how it is shown.
//!
//! A task is a function `run` from a request to a result, which knows its own JSON and verdict. It writes the files
//! that hold data, and leaves them open in the [`Context`], so that the caller can add a page and finish all together.

pub mod armies;
pub mod balance;
pub mod baseline;
pub mod campaign;
pub mod check;
pub mod compare;
pub mod fit;
pub mod list;
pub mod matchups;
pub mod merge;
pub mod new;
pub mod odds;
pub mod price;
pub mod replay;
pub mod rules;
pub mod run;
pub mod sensitivity;
pub mod show;
pub mod solve;
pub mod sweep;
pub mod tactics;
pub mod verify;

mod common;

pub use self::common::analysis::{Analysis, Findings};
pub use self::common::batch::{BatchRequest, ResultPaths};
pub use self::common::context::{Context, Listener, Progress};
pub use self::common::job::{JOB_COMMANDS, JobRequest, Played, ShardResult};
pub use self::common::purchases::Purchases;
pub use self::common::rerun::RerunOptions;
pub use self::common::result::{Conclusion, JSON_FORMAT, TaskResult, failure_json};
