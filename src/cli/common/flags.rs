//! The flags that several commands take, and the requests that they become.

use std::convert::Infallible;
use std::path::PathBuf;

use battlesim::load::ScenarioSource;
use battlesim::tasks::{BatchRequest, Purchases, RerunOptions, ResultPaths};
use clap::value_parser;
use sim_core::{composed, migrate};

const MOST_THREADS: i64 = 1024;
const DEFAULT_RUNS: u64 = 1000;
const DEFAULT_MOST_RUNS_WITH_PRECISION: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct ScenarioFlags {
    /// A TOML file, the name of a built-in scenario, or - for standard input
    scenario: PathBuf,
    /// Override a value, as in units.knight.defence=12; may be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
}

impl ScenarioFlags {
    pub fn source(&self) -> ScenarioSource {
        ScenarioSource { path: self.scenario.clone(), set: without_idle(&self.set) }
    }
}

#[derive(clap::Args)]
pub struct FormatFlag {
    /// Print the result as JSON, for programs
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct ThreadsFlag {
    /// Threads to use; they change no result [default: all cores]
    #[arg(long, value_name = "T", value_parser = value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
}

impl ThreadsFlag {
    pub fn count(&self) -> Option<usize> {
        self.threads.map(usize::from)
    }
}

#[derive(clap::Args)]
pub struct BatchFlags {
    #[command(flatten)]
    scenario: ScenarioFlags,
    /// Battles at each point or matchup; with --precision, the most [default: 1000, or 1000000 with --precision]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole_number)]
    runs: Option<u64>,
    /// Play until each interval is within this much of its estimate, as in 0.01
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    precision: Option<f64>,
    /// The master seed; two seeds share no battles
    #[arg(long, value_name = "S", default_value_t = 0, allow_negative_numbers = true, value_parser = whole_number)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
    /// Write a row for each battle; - is standard output
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Write the command's own table: a row for each point, matchup or unit
    #[arg(long, value_name = "FILE.csv")]
    summary: Option<PathBuf>,
    /// Write the result as one page, with charts
    #[arg(long, value_name = "FILE.html")]
    html: Option<PathBuf>,
    #[command(flatten)]
    pub format: FormatFlag,
}

impl BatchFlags {
    pub fn request(&self) -> BatchRequest {
        self.request_with_default(DEFAULT_RUNS)
    }

    /// The request of a command that plays `runs` battles unless it is told otherwise.
    pub fn request_with_default(&self, runs: u64) -> BatchRequest {
        let default_runs = if self.precision.is_some() { DEFAULT_MOST_RUNS_WITH_PRECISION } else { runs };
        BatchRequest {
            scenario: self.scenario.source(),
            runs: self.runs.unwrap_or(default_runs),
            precision: self.precision,
            seed: self.seed,
            threads: self.threads.count(),
            files: ResultPaths { rows: self.out.clone(), table: self.summary.clone(), page: self.html.clone() },
        }
    }
}

#[derive(clap::Args)]
pub struct RerunFlags {
    /// Override a value, after any that the baseline overrides; may be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// Battles of each scenario [default: the baseline's; 10000 for a new one, or 1000 of a game; for bands, as many as it takes]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole_number)]
    runs: Option<u64>,
    /// The master seed [default: the baseline's, or else 0]
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = whole_number)]
    seed: Option<u64>,
    #[command(flatten)]
    threads: ThreadsFlag,
}

impl RerunFlags {
    pub fn options(&self) -> RerunOptions {
        RerunOptions { set: without_idle(&self.set), runs: self.runs, seed: self.seed, threads: self.threads.count() }
    }
}

/// Leaves out the overrides that ask for nothing, so that no page or stored file repeats them.
pub fn without_idle(set: &[String]) -> Vec<String> {
    set.iter().filter(|change| !migrate::asks_for_todays_rules(change)).cloned().collect()
}

/// Parses the name of something in a scenario.
pub fn name(text: &str) -> Result<String, Infallible> {
    Ok(composed(text))
}

/// Parses a whole number, whose digits may be grouped, as in 10_000.
pub fn whole_number(text: &str) -> Result<u64, String> {
    text.replace('_', "").parse().map_err(|_| "give a whole number in plain digits, such as 10000".to_owned())
}

#[derive(clap::Args)]
pub struct FieldFlags {
    /// Play on the [field] of each of these files or built-in scenarios [default: the scenario's own]
    #[arg(long, value_name = "A.toml,B.toml,...", value_delimiter = ',')]
    fields: Vec<PathBuf>,
}

impl FieldFlags {
    pub fn sources(&self) -> Vec<ScenarioSource> {
        self.fields.iter().map(|path| ScenarioSource { path: path.clone(), set: Vec::new() }).collect()
    }
}

#[derive(clap::Args)]
pub struct PurchaseFlags {
    /// What each army costs; several budgets may be given
    #[arg(long, value_name = "N,M,...", required = true, value_delimiter = ',', allow_negative_numbers = true)]
    budget: Vec<f64>,
    /// The unit types to play [default: all]
    #[arg(long, value_name = "A,B,...", value_parser = name)]
    units: Vec<String>,
    #[command(flatten)]
    fields: FieldFlags,
}

impl PurchaseFlags {
    pub fn request(&self) -> Purchases {
        Purchases { budgets: self.budget.clone(), units: self.units.clone(), fields: self.fields.sources() }
    }
}
