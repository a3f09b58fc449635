//! `price`: what should each unit cost?

use std::path::PathBuf;

use sim_batch::analysis::{self, Price, Prices, Status, Tabular};
use sim_batch::{Error, write_roster};

use super::common::analysis::analyse;
use super::common::caveats::mostly_undecided;
use super::common::roster_output;
use super::{Analysis, Context, Findings, matchups};
use crate::load::has_extension;
use crate::render::words::{EVEN_SCORE, cost, listed, percent};

pub struct Request {
    pub matchups: matchups::Request,
    /// The unit type whose cost is kept; `None` for the first that can be priced.
    pub anchor: Option<String>,
    /// Where to write the unit types with their fair costs.
    pub roster: Option<PathBuf>,
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<Analysis<Prices>, Error> {
    let batch = &request.matchups.batch;
    let (loaded, scenario) = request.matchups.load()?;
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
        mostly_undecided(&self.undecided).map_or(String::new(), |warning| warning + " ") + &verdict(self)
    }

    fn summary_table(&self) -> &dyn Tabular {
        self
    }
}

fn verdict(prices: &Prices) -> String {
    let names = |test: fn(&Price) -> bool| -> Vec<&String> {
        prices.units.iter().filter(|(_, price)| test(price)).map(|(name, _)| name).collect()
    };
    let unpriceable = names(|price| price.status == Status::Unpriceable);
    if unpriceable.len() == prices.units.len() {
        return "None of these unit types can be priced against the others.".to_owned();
    }
    let unsettled = names(Price::is_unsettled);
    let rough = names(|price| price.status == Status::Plateau && !price.is_unsettled());
    let mut clauses = Vec::from_iter(most_mispriced(prices).or_else(|| most_uneven(prices)));
    if !unsettled.is_empty() {
        let opening = if clauses.is_empty() { "The" } else { "the" };
        clauses.push(format!(
            "{opening} price is unsettled for {}, as fresh battles did not confirm it",
            listed(unsettled)
        ));
    }
    if clauses.is_empty() {
        let other = if unpriceable.is_empty() { "" } else { " that could be priced" };
        clauses.push(format!("Every cost{other} is consistent with an even score"));
    }
    if !rough.is_empty() {
        clauses.push(format!("only a wide range was found for {}", listed(rough)));
    }
    if !unpriceable.is_empty() {
        let outcome = if prices.undecided.is_most() { "was found" } else { "exists" };
        clauses.push(format!("no price {outcome} for {}", listed(unpriceable)));
    }
    clauses.join("; ") + "."
}

/// `None` if every cost with a confirmed price lies within its interval.
fn most_mispriced(prices: &Prices) -> Option<String> {
    let mut mispriced: Vec<_> =
        prices.units.iter().filter(|(_, price)| !price.is_unsettled() && mispricing(price) > 1.0).collect();
    mispriced.sort_by(|(_, one), (_, other)| mispricing(other).total_cmp(&mispricing(one)));
    let ((name, price), others) = mispriced.split_first()?;
    let could_be_worse = |other: &Price| greatest_mispricing(other) >= mispricing(price);
    let tied: Vec<_> = others.iter().filter(|(_, other)| could_be_worse(other)).map(|(name, _)| name).collect();
    let tie = if tied.is_empty() { String::new() } else { format!(", in a tie with {}", listed(tied)) };
    Some(format!(
        "{name} is the most mispriced{tie}: it costs {} and is worth {}",
        cost(price.cost),
        cost(price.fair_cost?)
    ))
}

/// Costs that each lie within their intervals may still be far from even together.
fn most_uneven(prices: &Prices) -> Option<String> {
    let settled = prices.units.iter().filter(|(_, price)| !price.is_unsettled());
    let scores = settled.filter_map(|(name, price)| Some((name, price.before?)));
    let uneven = scores.filter(|(_, before)| before.is_far_from(EVEN_SCORE)).map(|(name, before)| (name, before.score));
    let (name, score) =
        uneven.max_by(|one, other| (one.1 - EVEN_SCORE).abs().total_cmp(&(other.1 - EVEN_SCORE).abs()))?;
    Some(format!("No one cost is clearly wrong, but {name} scores {} at the present costs", percent(score)))
}

/// The factor between a cost and the far end of its interval.
fn greatest_mispricing(price: &Price) -> f64 {
    price.low.zip(price.high).map_or(1.0, |(low, high)| (high / price.cost).max(price.cost / low))
}

/// The factor by which a cost lies outside its even range; 1 or less if it does not.
fn mispricing(price: &Price) -> f64 {
    match (price.low, price.high) {
        (Some(low), Some(high)) => (low / price.cost).max(price.cost / high),
        _ => 1.0,
    }
}
