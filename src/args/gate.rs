//! The arguments of `baseline` and `check`.

use std::path::PathBuf;

use super::{Format, Threads, whole_number};

/// What may be changed when a baseline's battles are played again.
#[derive(Debug, clap::Args)]
pub struct Replaying {
    /// Override a value, after any that the baseline overrides; may be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
    /// Battles of each scenario [default: the baseline's; 10000 for a new one; for bands, as many as it takes]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole_number)]
    pub runs: Option<u64>,
    /// The master seed [default: the baseline's, or else 0]
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = whole_number)]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub threads: Threads,
}

#[derive(Debug, clap::Args)]
pub struct BaselineArgs {
    /// A TOML file, or the name of a built-in scenario
    #[arg(required_unless_present = "refresh", requires = "out")]
    pub scenario: Option<PathBuf>,
    /// Where to write the baseline
    #[arg(long, value_name = "FILE.json")]
    pub out: Option<PathBuf>,
    /// Record again every baseline in these folders, or these baselines
    #[arg(long, value_name = "FOLDER", num_args = 1.., conflicts_with_all = ["scenario", "out"])]
    pub refresh: Vec<PathBuf>,
    #[command(flatten)]
    pub replaying: Replaying,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Debug, clap::Args)]
pub struct CheckArgs {
    /// Baselines, scenarios that have `[expect]` bands, or folders of either
    #[arg(value_name = "FILE_OR_FOLDER", required = true)]
    pub paths: Vec<PathBuf>,
    /// Fail unless the rows are the baseline's, byte for byte
    #[arg(long, conflicts_with = "tolerance")]
    pub exact: bool,
    /// Ignore a shift from a baseline unless it is clearly more than this share of the battles, as in 0.02
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub tolerance: Option<f64>,
    #[command(flatten)]
    pub replaying: Replaying,
    /// Write a JUnit report, with a test case for each check
    #[arg(long, value_name = "FILE.xml")]
    pub junit: Option<PathBuf>,
    /// Write a Markdown report, for a job's summary or a pull request
    #[arg(long, value_name = "FILE.md")]
    pub markdown: Option<PathBuf>,
    /// Write the result as one page, with charts
    #[arg(long, value_name = "FILE.html")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub format: Format,
}
