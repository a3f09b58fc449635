//! The command line.

mod analyses;
mod gate;

use std::path::PathBuf;

use clap::{Parser, Subcommand, value_parser};
use sim_batch::{Effort, Error, Runner};
use sim_core::{Exact, Problem};

pub use self::analyses::{CompareArgs, MatchupsArgs, PriceArgs, SensitivityArgs, SolveArgs};
pub use self::gate::{BaselineArgs, CheckArgs, Replaying};

const MOST_THREADS: i64 = 1024;

/// Plays wargames from seeded dice, thousands of times, and says who wins how often.
#[derive(Debug, Parser)]
#[command(version, after_help = "Start with:\n  battlesim list\n  battlesim run agincourt\n  battlesim new agincourt")]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Who wins, how often, and at what loss?
    Run(RunArgs),
    /// How does that change across these values?
    Sweep(SweepArgs),
    /// Did this change matter?
    Compare(CompareArgs),
    /// Which value makes it even?
    Solve(SolveArgs),
    /// What beats what at equal cost?
    Matchups(MatchupsArgs),
    /// What should each unit cost?
    Price(PriceArgs),
    /// Which numbers does the outcome hang on?
    Sensitivity(SensitivityArgs),
    /// What are the exact chances between two unit types?
    Odds(OddsArgs),
    /// Record a scenario's outcomes, for `check` to hold it to
    Baseline(BaselineArgs),
    /// Have the outcomes moved from their baselines, or left their `[expect]` bands?
    Check(CheckArgs),
    /// What happened in that battle?
    Replay(ReplayArgs),
    /// Who is ahead after a series of battles?
    Campaign(CampaignArgs),
    /// Join the shards of a job
    Merge(MergeArgs),
    /// Check a scenario, and draw its field and deployment
    Show(ShowArgs),
    /// List the built-in scenarios
    List(Format),
    /// Copy a built-in scenario to a file that you can edit
    New(NewArgs),
    /// List a rule set's constants, with their origins
    Rules(RulesArgs),
    /// Print a JSON Schema of scenarios, for completion in editors
    Schema,
    /// Print a script of completions for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Debug, clap::Args)]
pub struct ScenarioArgs {
    /// A TOML file, or the name of a built-in scenario
    pub scenario: PathBuf,
    /// Override a value, as in units.knight.defence=12; may be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
}

#[derive(Debug, clap::Args)]
pub struct Format {
    /// Print the result as JSON, for programs
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, clap::Args)]
pub struct Seed {
    /// The master seed; two seeds share no battles
    #[arg(long, value_name = "S", default_value_t = 0, allow_negative_numbers = true, value_parser = whole_number)]
    pub seed: u64,
}

#[derive(Debug, clap::Args)]
pub struct Threads {
    /// Threads to use; they change no result [default: all cores]
    #[arg(long, value_name = "T", value_parser = value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
}

impl Threads {
    pub fn start(&self) -> Result<Runner, Error> {
        Runner::new(self.threads.map(usize::from))
    }
}

#[derive(Debug, clap::Args)]
pub struct BatchArgs {
    #[command(flatten)]
    pub scenario: ScenarioArgs,
    /// Battles at each point or matchup; with --precision, the most [default: 1000, or 1000000 with --precision]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole_number)]
    pub runs: Option<u64>,
    /// Play until each interval is within this much of its estimate, as in 0.01
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub precision: Option<f64>,
    #[command(flatten)]
    pub seed: Seed,
    #[command(flatten)]
    pub threads: Threads,
    /// Write a row for each battle; - is standard output
    #[arg(long, value_name = "FILE.csv")]
    pub out: Option<PathBuf>,
    /// Write the command's own table: a row for each point, matchup or unit
    #[arg(long, value_name = "FILE.csv")]
    pub summary: Option<PathBuf>,
    /// Write the result as one page, with charts
    #[arg(long, value_name = "FILE.html")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub format: Format,
}

impl BatchArgs {
    /// `--out`, `--summary` and `--html`.
    pub fn outputs(&self) -> [&Option<PathBuf>; 3] {
        [&self.out, &self.summary, &self.html]
    }

    pub fn effort(&self) -> Result<Effort, Problem> {
        Effort::new(self.runs.unwrap_or(if self.precision.is_some() { 1_000_000 } else { 1000 }), self.precision)
    }
}

#[derive(Debug, clap::Args)]
pub struct SweepArgs {
    #[command(flatten)]
    pub points: Points,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Debug, clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub batch: BatchArgs,
    /// Play only part I of N, counted from 1, for `merge` to join
    #[arg(long, value_name = "I/N", conflicts_with_all = ["precision", "summary", "html"])]
    pub shard: Option<String>,
    /// Carry on from the rows that this job has already written to --out
    #[arg(long, requires = "out")]
    pub resume: bool,
}

#[derive(Debug, clap::Args)]
pub struct MergeArgs {
    /// Every part, in any order, each with its .meta.json beside it
    #[arg(value_name = "FILE.csv", required = true)]
    pub parts: Vec<PathBuf>,
    /// Where to write the whole job's rows; - is standard output
    #[arg(long, value_name = "FILE.csv")]
    pub out: PathBuf,
    /// Write the job's table, with a row for each point
    #[arg(long, value_name = "FILE.csv")]
    pub summary: Option<PathBuf>,
    /// Write the result as one page, with charts
    #[arg(long, value_name = "FILE.html")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Debug, clap::Args)]
pub struct Points {
    /// Values for a path: 4..12, 0.2..0.3:0.025 or steppe,swamp; several make a grid
    #[arg(long, value_name = "PATH=VALUES", required_unless_present = "design")]
    pub vary: Vec<String>,
    /// Try a Latin hypercube of N points in place of the whole grid
    #[arg(long, value_name = "N")]
    pub sample: Option<usize>,
    /// Try the points in a table, with a path above each column
    #[arg(long, value_name = "FILE.csv", conflicts_with_all = ["vary", "sample"])]
    pub design: Option<PathBuf>,
}

#[derive(Debug, clap::Args)]
#[command(mut_arg("scenario", |arg| arg.value_name("CAMPAIGN").help("A TOML file with [[battles]], or the name of a built-in campaign")))]
#[command(mut_arg("runs", |arg| arg.help("Campaigns at each point; with --precision, the most [default: 1000]")))]
pub struct CampaignArgs {
    /// Values for a path, as for `sweep`; several make a grid
    #[arg(long, value_name = "PATH=VALUES")]
    pub vary: Vec<String>,
    #[command(flatten)]
    pub batch: BatchArgs,
}

#[derive(Debug, clap::Args)]
pub struct OddsArgs {
    #[command(flatten)]
    pub scenario: ScenarioArgs,
    /// The unit type that strikes or shoots
    pub attacker: String,
    /// The unit type that it attacks
    pub defender: String,
    /// Give the chances of a shot from this far, in steps or cells, and not of a blow
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = distance)]
    pub range: Option<Exact>,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Debug, clap::Args)]
pub struct ReplayArgs {
    /// A TOML file, the name of a built-in scenario, or a FILE.replay
    pub scenario: PathBuf,
    /// Override a value, as in units.knight.defence=12; may be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
    /// The master seed [default: 0]
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = whole_number)]
    pub seed: Option<u64>,
    /// Which battle, counted from 0: the `run` column of the CSV [default: 0]
    #[arg(long, value_name = "I", allow_negative_numbers = true, value_parser = whole_number)]
    pub run: Option<u64>,
    /// Keep the battle in a file that stands alone
    #[arg(long, value_name = "FILE.replay")]
    pub save: Option<PathBuf>,
    /// Write a page on which to watch the battle
    #[arg(long, value_name = "FILE.html")]
    pub html: Option<PathBuf>,
    /// Play a saved battle again, and name the first step that differs
    #[arg(long)]
    pub verify: bool,
    /// Print the events as JSON Lines
    #[arg(long)]
    pub json: bool,
    /// Draw a map every N steps [default: about six maps in all]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub every: Option<u32>,
    /// Tell every move and blow, however large the battle
    #[arg(long)]
    pub verbose: bool,
}

#[derive(Debug, clap::Args)]
pub struct ShowArgs {
    #[command(flatten)]
    pub scenario: ScenarioArgs,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Debug, clap::Args)]
pub struct NewArgs {
    /// The built-in scenario to copy
    pub name: String,
    /// Where to write it; an existing file is never replaced [default: NAME.toml]
    #[arg(long, value_name = "FILE.toml")]
    pub out: Option<PathBuf>,
}

#[derive(Debug, clap::Args)]
pub struct RulesArgs {
    /// The rule set: dma, skirmish or napoleonic
    #[arg(value_name = "RULESET")]
    pub name: String,
    #[command(flatten)]
    pub format: Format,
}

/// Digits may be grouped, as in 10_000.
fn whole_number(text: &str) -> Result<u64, String> {
    text.replace('_', "").parse().map_err(|_| "give a whole number in plain digits, such as 10000".to_owned())
}

fn distance(text: &str) -> Result<Exact, String> {
    let distance = Exact::parse(text).map(|(distance, _)| distance);
    distance
        .filter(|distance| (Exact::whole(0)..=Exact::whole(10_000)).contains(distance))
        .ok_or("give a number from 0 to 10000".to_owned())
}
