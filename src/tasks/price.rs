//! `price`: what should each unit cost?

use std::path::{Path, PathBuf};

use sim_batch::analysis::{self, Price, Prices, Status, Tabular};
use sim_batch::{Error, Output, write_roster};
use sim_core::Problem;

use super::common::analysis::analyse;
use super::{Analysis, Context, Findings, ResultPaths, matchups};
use crate::load::{Inputs, Loaded, has_extension};
use crate::outputs::is_same_file;

pub struct Request {
    pub matchups: matchups::Request,
    /// The unit type whose cost is kept; `None` for the first that can be priced.
    pub anchor: Option<String>,
    /// Where to write the unit types with their fair costs.
    pub roster: Option<PathBuf>,
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<Analysis<Prices>, Error> {
    let batch = &request.matchups.batch;
    let mut loaded = Loaded::open(&batch.scenario)?;
    let scenario = loaded.compile_without_armies()?;
    if let Some(path) = &request.roster {
        check_roster_path(path, &batch.files, &loaded.inputs)?;
    }
    let units = request.matchups.unit_names(&scenario);
    analyse(batch, &scenario, &loaded.inputs, context, |lab| {
        let prices = analysis::price(lab, &loaded.draft, &units, request.matchups.budget, request.anchor.as_deref())?;
        if let Some(path) = &request.roster {
            let mut roster = Output::create(path)?;
            write_roster(&scenario, &prices, has_extension(path, &["csv"]), &mut roster)?;
            roster.finish()?;
        }
        Ok(prices)
    })
}

/// A designer's own roster has notes and comments that the written one would lose.
fn check_roster_path(path: &Path, files: &ResultPaths, inputs: &Inputs) -> Result<(), Problem> {
    let problem = |cause: &str| Problem::new(format!("--write-roster {}", path.display()), cause);
    if !has_extension(path, &["toml", "csv"]) {
        return Err(problem("a roster is written as TOML or CSV").fix("end its name in .toml or .csv"));
    }
    let mut others = inputs.files.iter().chain(&files.rows).chain(&files.table).chain(&files.page);
    if others.any(|other| is_same_file(other, path)) {
        return Err(problem("this command reads or writes that file already").fix("name another file"));
    }
    Ok(())
}

impl Findings for Prices {
    const COMMAND: &'static str = "price";

    fn verdict(&self) -> String {
        let unpriceable = self.units.iter().filter(|(_, price)| price.status == Status::Unpriceable);
        let unpriceable: Vec<_> = unpriceable.map(|(name, _)| name.as_str()).collect();
        if unpriceable.len() == self.units.len() {
            return "None of these unit types can be priced against the others.".to_owned();
        }
        let opening = most_mispriced(self).unwrap_or_else(|| "Every cost is consistent with an even score".to_owned());
        if unpriceable.is_empty() {
            format!("{opening}.")
        } else {
            format!("{opening}; no price exists for {}.", unpriceable.join(", "))
        }
    }

    fn summary_table(&self) -> &dyn Tabular {
        self
    }
}

/// `None` if every cost lies within its even range.
fn most_mispriced(prices: &Prices) -> Option<String> {
    let mispriced = prices.units.iter().filter(|(_, price)| mispricing(price) > 1.0);
    let (name, price) = mispriced.max_by(|(_, one), (_, other)| mispricing(one).total_cmp(&mispricing(other)))?;
    Some(format!("{name} is the most mispriced: it costs {} and is worth {}", price.cost, price.fair_cost?))
}

/// The factor by which a cost lies outside its even range; 1 or less if it does not.
fn mispricing(price: &Price) -> f64 {
    match (price.low, price.high) {
        (Some(low), Some(high)) => (low / price.cost).max(price.cost / high),
        _ => 1.0,
    }
}
