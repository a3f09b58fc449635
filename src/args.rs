//! The command line.

use std::path::PathBuf;

use clap::{Parser, Subcommand, value_parser};
use sim_core::Exact;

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
    Run(BatchArgs),
    /// How does that change across these values?
    Sweep(SweepArgs),
    /// What are the exact chances between two unit types?
    Odds(OddsArgs),
    /// What happened in that battle?
    Replay(ReplayArgs),
    /// Check a scenario, and draw its field and deployment
    Show(ShowArgs),
    /// List the built-in scenarios
    List(Format),
    /// Copy a built-in scenario to a file that you can edit
    New(NewArgs),
    /// List a rule set's constants, with their origins
    Rules(RulesArgs),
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
pub struct BatchArgs {
    #[command(flatten)]
    pub scenario: ScenarioArgs,
    /// Battles to play (at each point of a sweep)
    #[arg(long, value_name = "N", default_value_t = 1000, allow_negative_numbers = true, value_parser = whole_number)]
    pub runs: u64,
    #[command(flatten)]
    pub seed: Seed,
    /// Threads to use; they change no result [default: all cores]
    #[arg(long, value_name = "T", value_parser = value_parser!(u16).range(1..=MOST_THREADS))]
    pub threads: Option<u16>,
    /// Write a row for each battle; - is standard output
    #[arg(long, value_name = "FILE.csv")]
    pub out: Option<PathBuf>,
    /// Write the rates and means, a row for each point
    #[arg(long, value_name = "FILE.csv")]
    pub summary: Option<PathBuf>,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Debug, clap::Args)]
pub struct SweepArgs {
    /// Values for a path: 4..12, 0.2..0.3:0.025 or steppe,swamp; several make a grid
    #[arg(long, value_name = "PATH=VALUES", required = true)]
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
    #[command(flatten)]
    pub scenario: ScenarioArgs,
    #[command(flatten)]
    pub seed: Seed,
    /// Which battle, counted from 0: the `run` column of the CSV
    #[arg(long, value_name = "I", default_value_t = 0, allow_negative_numbers = true, value_parser = whole_number)]
    pub run: u64,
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
    /// The rule set, dma or skirmish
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
