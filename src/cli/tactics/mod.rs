//! `battlesim tactics`.

mod page;
mod text;

use battlesim::tasks::tactics::{self, Request};
use battlesim::tasks::{Conclusion, Context};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sim_batch::Error;
use sim_batch::analysis::OrderKind;

use super::common::command::Command;
use super::common::flags::{BatchFlags, name};
use super::common::present;

/// Would other orders do better, and how much army are they worth?
#[derive(clap::Args)]
pub struct TacticsArgs {
    /// The side whose orders are searched
    #[arg(long, value_name = "NAME", value_parser = name)]
    side: String,
    /// Try only these kinds of change [default: all]
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', value_parser = kind_parser())]
    only: Vec<OrderKind>,
    #[command(flatten)]
    batch: BatchFlags,
}

fn kind_parser() -> impl TypedValueParser<Value = OrderKind> {
    let named = |name: String| OrderKind::ALL.into_iter().find(|kind| kind.name() == name).expect("it is one of these");
    PossibleValuesParser::new(OrderKind::ALL.map(OrderKind::name)).map(named)
}

impl Command for TacticsArgs {
    fn execute(&self, context: &mut Context<'_>) -> Result<Conclusion, Error> {
        let request = Request { batch: self.batch.request(), side: self.side.clone(), kinds: self.only.clone() };
        let analysis = tactics::run(&request, context)?;
        present::finish_analysis(context, &analysis, text::report, page::sections)
    }
}
