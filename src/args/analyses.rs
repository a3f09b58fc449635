//! The arguments of the analyses.

use std::path::PathBuf;

use clap::value_parser;

use super::BatchArgs;

#[derive(Debug, clap::Args)]
pub struct CompareArgs {
    #[command(flatten)]
    pub batch: BatchArgs,
    /// The changed scenario, if it is another file
    #[arg(required_unless_present = "with")]
    pub other: Option<PathBuf>,
    /// A change to try; --set applies to both variants
    #[arg(long, value_name = "PATH=VALUE")]
    pub with: Vec<String>,
}

#[derive(Debug, clap::Args)]
pub struct SolveArgs {
    /// The value to find, and where to look
    #[arg(long = "for", value_name = "PATH=LOW..HIGH")]
    pub span: String,
    /// The side whose score it is
    #[arg(long, value_name = "NAME")]
    pub side: String,
    /// The target: wins plus half the draws, as a share of the battles
    #[arg(long, default_value_t = 0.5, allow_negative_numbers = true)]
    pub score: f64,
    #[command(flatten)]
    pub batch: BatchArgs,
}

#[derive(Debug, clap::Args)]
pub struct MatchupsArgs {
    /// What each army costs; it varies by a fifth each way from battle to battle
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub budget: f64,
    /// The unit types to play [default: all]
    #[arg(long, value_name = "A,B,...")]
    units: Vec<String>,
    #[command(flatten)]
    pub batch: BatchArgs,
}

impl MatchupsArgs {
    /// `--units` is split at its commas, unless it is one of the `known` names as it stands.
    pub fn units(&self, known: &[String]) -> Vec<String> {
        let names = self
            .units
            .iter()
            .flat_map(|list| if known.contains(list) { vec![list.as_str()] } else { list.split(',').collect() });
        names.map(|name| name.trim().to_owned()).collect()
    }
}

#[derive(Debug, clap::Args)]
pub struct PriceArgs {
    /// The unit type whose cost is kept [default: the first that can be priced]
    #[arg(long, value_name = "UNIT")]
    pub anchor: Option<String>,
    /// Write the unit types with their fair costs, as TOML or CSV
    #[arg(long, value_name = "FILE")]
    pub write_roster: Option<PathBuf>,
    #[command(flatten)]
    pub matchups: MatchupsArgs,
}

#[derive(Debug, clap::Args)]
pub struct SensitivityArgs {
    /// Rank these ranges, in place of trying one more point of each stat
    #[arg(long, value_name = "PATH=LOW..HIGH")]
    pub vary: Vec<String>,
    /// Rank the constants that are not the rulebook's, each varied by a quarter
    #[arg(long)]
    pub house_rules: bool,
    /// Random walks through the ranges
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u64).range(2..=1000))]
    pub trajectories: u64,
    #[command(flatten)]
    pub batch: BatchArgs,
}
