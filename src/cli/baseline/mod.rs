//! `battlesim baseline`.

use std::path::PathBuf;

use battlesim::render::words::{counted, decimal, on_one_line};
use battlesim::tasks::baseline::{self, Action, AnyDrift, Recorded, Request};
use battlesim::tasks::{Conclusion, Context};
use sim_batch::Error;

use super::check::changes::changed_values;
use super::check::text::{figures, game_figures};
use super::common::command::Command;
use super::common::flags::{FormatFlag, RerunFlags};
use super::common::present;

/// Record a scenario's outcomes, for `check` to hold it to
#[derive(clap::Args)]
pub struct BaselineArgs {
    /// A TOML file, the name of a built-in scenario, or - for standard input
    #[arg(required_unless_present = "refresh", requires = "out")]
    scenario: Option<PathBuf>,
    /// Where to write the baseline
    #[arg(long, value_name = "FILE.json")]
    out: Option<PathBuf>,
    /// Record the whole game's balance, between the best armies that cost this, in place of its own battle
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    budget: Option<f64>,
    /// Record again every baseline in these folders, or these baselines
    #[arg(long, value_name = "FOLDER", num_args = 1.., conflicts_with_all = ["scenario", "out", "budget"])]
    refresh: Vec<PathBuf>,
    #[command(flatten)]
    rerun: RerunFlags,
    #[command(flatten)]
    format: FormatFlag,
}

impl Command for BaselineArgs {
    fn execute(&self, context: &mut Context<'_>) -> Result<Conclusion, Error> {
        let action = match (&self.scenario, &self.out) {
            (Some(scenario), Some(out)) => {
                Action::Record { scenario: scenario.clone(), out: out.clone(), budget: self.budget }
            }
            _ => Action::Refresh(self.refresh.clone()),
        };
        let result = baseline::run(&Request { action, options: self.rerun.options() }, context)?;
        present::finish(context, &result, || result.baselines.iter().map(lines).collect())
    }
}

fn lines(recorded: &Recorded) -> String {
    let Recorded { file, scenario, seed, .. } = recorded;
    let what = recorded
        .budget
        .map_or(counted(recorded.runs, "battle"), |budget| format!("the balance, at {},", decimal(budget)));
    let mut line = format!("Recorded {what} of {scenario} from seed {seed} in {file}.");
    if let Some(status) = recorded.status {
        line += &format!(" Against the old one: {}.", status.name());
    }
    let details = |drift: &AnyDrift| match drift {
        AnyDrift::Battle(drift) => [changed_values(&drift.changes), figures(drift)].concat(),
        AnyDrift::Game(drift) => [changed_values(&drift.changes), game_figures(drift)].concat(),
    };
    for detail in recorded.drift.iter().flat_map(details) {
        line += &format!("\n  {}", on_one_line(&detail));
    }
    line + "\n"
}
