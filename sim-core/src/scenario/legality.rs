//! Whether an army that is given under `army` is one that a faction may buy.

use indexmap::IndexMap;

use super::arena::STAND_INS;
use super::enlist::ARMY;
use super::{Amount, Draft, Faction, Limit, Offer, Scenario};
use crate::document::exact::Exact;
use crate::document::fact::Fact;
use crate::document::node::Node;
use crate::document::overrides::Override;
use crate::document::problem::{Place, Problem};

/// Allows for errors of rounding in a sum of costs.
const SLACK: f64 = 1e-9;

impl Draft {
    /// What is wrong with each of the user's bought armies in `scenario`, which was compiled with `changes`.
    pub(super) fn army_problems(&self, changes: &[Override], scenario: &Scenario) -> Vec<Problem> {
        let mut bought: IndexMap<_, _> = self.root.get(ARMY).into_iter().flat_map(sides_of).collect();
        for change in self.overrides.iter().chain(changes) {
            match change.path.keys()[..] {
                [ARMY] => bought.extend(sides_of(&change.node)),
                [ARMY, side, ..] => bought.extend([(side, &change.node.place)]),
                _ => {}
            }
        }
        bought.retain(|_, place| place.source.name != STAND_INS);
        bought.into_iter().filter_map(|(side, place)| army_problem(scenario, side, place)).collect()
    }
}

fn sides_of(armies: &Node) -> impl Iterator<Item = (&str, &Place)> {
    armies.entries().into_iter().flatten().map(|(side, army)| (side.as_str(), &army.place))
}

fn army_problem(scenario: &Scenario, side: &str, place: &Place) -> Option<Problem> {
    let offers = scenario.offers();
    let briefing = scenario.briefing();
    let groups = &briefing.sides.get(side)?.groups;
    let count = |offer: &Offer| match groups.get(&offer.name).and_then(|group| group.get("count")) {
        Some(Fact::Number(count)) => *count,
        _ => Exact::whole(0),
    };
    let army = Army { counts: offers.iter().map(count).collect(), offers: &offers };
    let anybody =
        [Faction { name: String::new(), units: offers.iter().map(|offer| offer.limit).enumerate().collect() }];
    let factions = if scenario.factions().is_empty() { &anybody } else { scenario.factions() };
    let problem = |cause: String| {
        let fix = "change it, or write the side as `groups`, which no faction or limit binds";
        place.problem(format!("the army of `{side}` {cause}")).fix(fix)
    };
    let own: Vec<_> = factions.iter().filter(|faction| army.units().all(|unit| faction.has(unit))).collect();
    if own.is_empty() {
        let names: Vec<_> = army.units().map(|unit| format!("`{}`", offers[unit].name)).collect();
        return Some(problem(format!("is illegal: no one faction has {}", names.join(" and "))).unmeant());
    }
    let (within, beyond): (Vec<_>, Vec<_>) =
        own.iter().map(|faction| (faction, army.broken_count(faction))).partition(|(_, broken)| broken.is_none());
    if within.is_empty() {
        return Some(problem(format!("is illegal: {}", beyond[0].1.as_ref()?)).unmeant());
    }
    // An army does not say what its budget was, and a large enough one makes any share legal.
    let shares: Option<Vec<_>> = within.iter().map(|(faction, _)| army.broken_share(faction)).collect();
    Some(problem(shares?.swap_remove(0)))
}

impl Faction {
    fn has(&self, unit: usize) -> bool {
        self.units.iter().any(|(own, _)| *own == unit)
    }
}

struct Army<'a> {
    offers: &'a [Offer],
    /// The number of each of the `offers`.
    counts: Vec<Exact>,
}

impl Army<'_> {
    fn units(&self) -> impl Iterator<Item = usize> {
        (0..self.counts.len()).filter(|&unit| self.counts[unit] > Exact::whole(0))
    }

    fn spent(&self, unit: usize) -> f64 {
        self.counts[unit].to_f64() * self.offers[unit].cost.to_f64()
    }

    /// A limit that the army breaks whatever its budget was, in words.
    fn broken_count(&self, faction: &Faction) -> Option<String> {
        let cost: f64 = self.units().map(|unit| self.spent(unit)).sum();
        let (unit, limit) = faction.units.iter().find(|&&(unit, Limit { least, most })| {
            let is_short = least.is_some_and(|least| match least {
                Amount::Units(units) => self.counts[unit] < Exact::whole(units.into()),
                Amount::Share(share) => self.spent(unit) * (1.0 + SLACK) < share.to_f64() * cost,
            });
            is_short || matches!(most, Some(Amount::Units(units)) if self.counts[unit] > Exact::whole(units.into()))
        })?;
        Some(format!("it has {} `{}`, whose limit is {limit}", self.counts[*unit], self.offers[*unit].name))
    }

    /// A share that the army exceeds unless it has left enough unspent to buy any of its units, in words.
    fn broken_share(&self, faction: &Faction) -> Option<String> {
        let dearest = self.units().map(|unit| self.offers[unit].cost.to_f64()).fold(0.0, f64::max);
        let cost: f64 = self.units().map(|unit| self.spent(unit)).sum();
        faction.units.iter().find_map(|&(unit, limit)| {
            let Some(Amount::Share(share)) = limit.most else { return None };
            let name = &self.offers[unit].name;
            let is_over = self.spent(unit) > share.to_f64() * (cost + dearest);
            is_over.then(|| {
                format!("costs {cost}, and is legal only at a far larger budget: the limit of `{name}` is {limit}")
            })
        })
    }
}
