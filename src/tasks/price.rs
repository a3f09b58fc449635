//! `price`: what should each unit cost?

use std::path::PathBuf;

use sim_batch::analysis::{self, Price, Prices, Status, Tabular};
use sim_batch::{Error, write_roster};

use super::common::analysis::analyse;
use super::common::roster_output;
use super::{Analysis, Context, Findings, matchups};
use crate::load::{Loaded, has_extension};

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
    let mut roster = None;
    if let Some(path) = &request.roster {
        roster = Some((roster_output::open(path, &scenario, &loaded.inputs.files, context)?, path));
    }
    let units = request.matchups.unit_names(&scenario);
    let analysis = analyse(batch, &scenario, &loaded.inputs, context, |lab| {
        analysis::price(lab, &loaded.draft, &units, request.matchups.budget, request.anchor.as_deref())
    })?;
    if let Some((kind, path)) = roster {
        let file = context.outputs.file(kind).expect("it was opened above");
        write_roster(&scenario, &analysis.findings, has_extension(path, &["csv"]), file)?;
        context.outputs.write_digest(kind)?;
    }
    Ok(analysis)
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
