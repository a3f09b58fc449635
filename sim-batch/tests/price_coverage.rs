//! How often `price` is right, on rosters whose fair costs are known without it.

use sim_batch::analysis::{Lab, Price, price};
use sim_batch::{Effort, Runner};
use sim_core::{Draft, Exact, Purchase};

/// Every roster has an anchor, `a`, of this cost, and the cost of `b` is sought.
const ANCHOR_COST: f64 = 10.0;
const FIRST_SEED: u64 = 1000;
const PLAIN: &str = "attack = 5, defence = 5, speed = 1";

struct Case {
    name: &'static str,
    draft: Draft,
    budget: f64,
    truth: f64,
}

impl Case {
    fn new(name: &'static str, [width, length]: [u32; 2], units: &[&str], budget: f64, truth: f64) -> Self {
        let mut text = format!("rules = 'dma'\nfield = {{ width = {width}, length = {length} }}\n");
        for ((name, cost), stats) in [("a", ANCHOR_COST), ("b", 13.0), ("c", 7.0)].iter().zip(units) {
            text += &format!("units.{name} = {{ {stats}, cost = {cost} }}\n");
        }
        Self { name, draft: Draft::parse(name, &text).unwrap(), budget, truth }
    }

    fn twins() -> Self {
        Self::new("twins", [20, 8], &[PLAIN; 2], 200.0, ANCHOR_COST)
    }

    fn triplets() -> Self {
        Self::new("triplets", [8, 4], &[PLAIN; 3], 50.0, ANCHOR_COST)
    }

    /// Units of several hits leave little to chance.
    fn steep() -> Self {
        let units = ["attack = 9, defence = 1, speed = 1, hits = 3", "attack = 9, defence = 1, speed = 1, hits = 4"];
        Self::new("steep", [14, 4], &units, 100.0, STEEP_TRUTH)
    }

    /// Armies of three or four leave much.
    fn shallow() -> Self {
        Self::new("shallow", [8, 4], &[PLAIN, "attack = 9, defence = 7, speed = 1"], 40.0, SHALLOW_TRUTH)
    }

    /// The score of `b` at `cost`, from battles played one by one, over both edges and 25 budgets.
    fn score(&self, cost: f64, runs: u64) -> f64 {
        let mut half_points = 0;
        for part in 0..50 {
            let budget = self.budget * (0.808 + 0.016 * (part / 2) as f64);
            let army = |unit, cost: f64| Purchase { unit, count: Exact::from_millionths((budget / cost * 1e6) as i64) };
            let side = part as usize % 2;
            let mut armies = [army("b", cost), army("a", ANCHOR_COST)];
            armies.swap(0, side);
            let scenario = self.draft.compile_with_armies(armies).unwrap();
            let points = |run| scenario.play(u64::MAX - part, run).winner.map_or(1, |won| 2 * u64::from(won == side));
            half_points += (0..runs / 50).map(points).sum::<u64>();
        }
        half_points as f64 / 2.0 / runs as f64
    }

    /// The cost at which a line through the scores 2% to either side of the truth meets one half.
    fn measured_truth(&self, runs: u64) -> f64 {
        let [cheap, dear] = [0.98, 1.02].map(|factor| self.score(factor * self.truth, runs));
        println!("{}: b scores {cheap:.4} at 2% less and {dear:.4} at 2% more", self.name);
        self.truth * (0.98 + 0.04 * (cheap - 0.5) / (cheap - dear))
    }

    fn price_of_b(&self, runner: &Runner, seed: u64, runs: u64) -> Price {
        let mut lab = Lab::new(runner, seed, Effort::new(runs, None).unwrap(), None, |_| ()).unwrap();
        price(&mut lab, &self.draft, &[], self.budget, None).unwrap().units["b"].clone()
    }

    fn measure(&self) {
        for runs in [200, 1000] {
            self.assert_is_priced_well(runs, 400, 0.93);
        }
    }

    fn assert_is_priced_well(&self, runs: u64, seeds: u64, least_coverage: f64) {
        let runner = Runner::new(Some(1)).unwrap();
        let prices: Vec<_> =
            (FIRST_SEED..FIRST_SEED + seeds).map(|seed| self.price_of_b(&runner, seed, runs)).collect();
        let share =
            |test: &dyn Fn(&Price) -> bool| prices.iter().filter(|price| test(price)).count() as f64 / seeds as f64;
        let covered = share(&|price| (price.low.unwrap()..=price.high.unwrap()).contains(&self.truth));
        let [priced, unsettled] = ["priced", "unsettled"].map(|status| share(&|price| price.status_name == status));
        let errors = prices.iter().filter(|price| price.status_name == "priced");
        let worst = errors.map(|price| (price.fair_cost.unwrap() / self.truth - 1.0).abs()).fold(0.0, f64::max);
        let mut widths: Vec<_> =
            prices.iter().map(|price| (price.high.unwrap() - price.low.unwrap()) / self.truth).collect();
        widths.sort_by(f64::total_cmp);
        let width = widths[widths.len() / 2];
        let figures = format!(
            "{} at {runs} runs: covered {covered:.4}, priced {priced:.4}, unsettled {unsettled:.4}, \
             worst error {worst:.4}, median width {width:.4}",
            self.name
        );
        println!("{figures}");
        assert!(covered >= least_coverage && worst <= 0.1 && priced >= 0.9 && width < 0.1, "{figures}");
    }
}

/// These two are measured by `the_true_costs_are_where_plain_battles_are_even`.
const STEEP_TRUTH: f64 = 12.182;
const SHALLOW_TRUTH: f64 = 13.218;

#[test]
fn prices_are_right_over_a_few_seeds() {
    for case in [Case::triplets(), Case::steep(), Case::shallow()] {
        // At a true 95%, fewer than 25 of 30 has a chance of 0.3%.
        case.assert_is_priced_well(200, 30, 0.83);
    }
}

#[test]
#[ignore = "slow; run by .ci/extended price"]
fn the_true_costs_are_where_plain_battles_are_even() {
    let cases = [(Case::steep(), 500_000), (Case::shallow(), 3_000_000)];
    let measured = cases.each_ref().map(|(case, runs)| case.measured_truth(*runs));
    println!("true costs: {measured:?}");
    for ((case, _), measured) in cases.iter().zip(measured) {
        assert!((measured / case.truth - 1.0).abs() < 0.001, "{}: {measured}", case.name);
    }
}

#[test]
#[ignore = "slow; run by .ci/extended price"]
fn over_400_seeds_for_twins() {
    Case::twins().measure();
}

#[test]
#[ignore = "slow; run by .ci/extended price"]
fn over_400_seeds_for_triplets() {
    Case::triplets().assert_is_priced_well(200, 400, 0.93);
}

#[test]
#[ignore = "slow; run by .ci/extended price"]
fn over_400_seeds_for_a_steep_pair() {
    Case::steep().measure();
}

#[test]
#[ignore = "slow; run by .ci/extended price"]
fn over_400_seeds_for_a_shallow_pair() {
    Case::shallow().measure();
}
