//! Changes to what groups do: stances, waits and plans.

use std::collections::BTreeSet;

use sim_core::{Fact, Facts, Path, SideOrders};

use super::orders::{OrderChange, OrderKind, group_path, toml, written};

/// The whole army's wait is lengthened by the length of a battle divided by each of these.
const ARMY_WAIT_DIVISORS: [u32; 6] = [32, 16, 8, 4, 2, 1];
/// One group's wait is lengthened by the length of a battle divided by each of these.
const GROUP_WAIT_DIVISORS: [u32; 4] = [16, 8, 4, 2];
/// A plan waits until the enemy is within the field's length divided by each of these.
const NEARNESS_DIVISORS: [i32; 2] = [10, 4];
/// A flank march keeps away from the edge by the field's width divided by this.
const FLANK_DIVISOR: i32 = 10;
/// The orders by which a plan may stand its ground. The first that the rule set has is used.
const STANDING_ORDERS: [&str; 2] = ["defend", "hold"];

/// Those to whom an order is given.
struct Addressees {
    name: String,
    groups: Vec<usize>,
    is_army: bool,
}

/// What the changes are made from.
pub(super) struct Behaviour<'a> {
    pub side_orders: &'a SideOrders,
    /// The groups that are given orders of their own, the largest first.
    pub singled_out: &'a [usize],
    pub stances: &'a [Facts],
    /// About how long a battle lasts.
    pub steps: u32,
}

impl Behaviour<'_> {
    pub fn changes(&self) -> Vec<OrderChange> {
        let mut changes = self.concert();
        for addressees in self.addressees() {
            changes.extend(self.stances.iter().map(|stance| self.stance(&addressees, stance)));
            changes.extend(self.waits(&addressees));
            changes.extend(self.plans(&addressees));
        }
        changes
    }

    fn addressees(&self) -> Vec<Addressees> {
        let groups = &self.side_orders.groups;
        let army = Addressees { name: "the army".to_owned(), groups: (0..groups.len()).collect(), is_army: true };
        let alone =
            |&group: &usize| Addressees { name: groups[group].name.clone(), groups: vec![group], is_army: false };
        [army].into_iter().chain(self.singled_out.iter().map(alone)).collect()
    }

    fn concert(&self) -> Vec<OrderChange> {
        let path = Path::of(&["sides", &self.side_orders.side, "concerted"]).to_string();
        let change = |(is_concerted, words): (bool, &str)| {
            OrderChange::new(OrderKind::Stances, format!("the army: {words}"), [(path.clone(), written(is_concerted))])
        };
        [(true, "act as one"), (false, "each for himself")].map(change).into()
    }

    fn stance(&self, to: &Addressees, stance: &Facts) -> OrderChange {
        let words: Vec<_> = stance.values().map(Fact::to_string).collect();
        let values = to.groups.iter().flat_map(|&group| {
            stance.iter().map(move |(key, value)| (group_path(self.side_orders, group, key), written(value.clone())))
        });
        OrderChange::new(OrderKind::Stances, format!("{}: {}", to.name, words.join(" ")), values)
    }

    /// Longer and shorter waits. Every group's moves by the same number of steps, so that an army keeps its timing.
    fn waits(&self, to: &Addressees) -> Vec<OrderChange> {
        let divisors = if to.is_army { &ARMY_WAIT_DIVISORS[..] } else { &GROUP_WAIT_DIVISORS };
        let longest = to.groups.iter().map(|&group| self.side_orders.groups[group].wait as i32).max().unwrap_or(0);
        let longer = divisors.iter().map(|&divisor| self.steps.div_ceil(divisor) as i32);
        let shifts: BTreeSet<_> = longer.chain([-longest, -longest / 2]).filter(|&shift| shift != 0).collect();
        let change = |shift: i32| {
            let words = match longest {
                0 => format!("{}: wait {shift}", to.name),
                _ => format!("{}: wait {} {}", to.name, shift.abs(), if shift > 0 { "more" } else { "less" }),
            };
            let wait = |group: usize| written(self.side_orders.groups[group].wait.saturating_add_signed(shift));
            let values = to.groups.iter().map(|&group| (group_path(self.side_orders, group, "wait"), wait(group)));
            OrderChange::new(OrderKind::Waits, words, values)
        };
        shifts.into_iter().map(change).collect()
    }

    fn plans(&self, to: &Addressees) -> Vec<OrderChange> {
        let is_known = |order: &&str| self.stances.iter().any(|stance| stance["algorithm"] == Fact::from(*order));
        let Some(stand) = STANDING_ORDERS.into_iter().find(is_known) else { return Vec::new() };
        let frame = self.side_orders.frame;
        let [near, far] =
            NEARNESS_DIVISORS.map(|divisor| format!("enemy within {}", frame.written((frame.length / divisor).max(1))));
        let midway = format!("step {}", self.steps.div_ceil(2));
        let mut plans = vec![
            (format!("{stand}, and advance when {near}"), plan([(None, stand), (Some(&near), "advance")])),
            (format!("{stand}, and advance when {far}"), plan([(None, stand), (Some(&far), "advance")])),
        ];
        let main_body = self.singled_out.iter().find(|group| !to.groups.contains(group));
        if let Some(&main_body) = main_body {
            let engaged = format!("{}.{} is engaged", self.side_orders.side, self.side_orders.groups[main_body].name);
            let then_advance = |first: &str| plan([(None, first), (Some(&engaged), "advance")]);
            plans.push((format!("{stand}, and advance when {engaged}"), then_advance(stand)));
            let margin = frame.width / FLANK_DIVISOR;
            for (flank, across) in [("west", margin), ("east", frame.width - 1 - margin)] {
                let [x, y] = frame.at(across, frame.length / 2);
                let words = format!("go round the {flank} flank, and advance when {engaged}");
                plans.push((words, then_advance(&format!("go {x},{y}"))));
            }
            let words = format!("feign flight when {near}, and turn at {midway}");
            plans.push((words, plan([(Some(&near), "feign"), (Some(&midway), "advance")])));
        }
        let change = |(words, plan): (String, String)| {
            let values = to.groups.iter().map(|&group| (group_path(self.side_orders, group, "plan"), plan.clone()));
            OrderChange::new(OrderKind::Plans, format!("{}: {words}", to.name), values)
        };
        plans.into_iter().map(change).collect()
    }
}

/// A plan as TOML. Each entry is a condition, if it has one, and an order.
fn plan(entries: [(Option<&str>, &str); 2]) -> String {
    let entry = |(when, order): (Option<&str>, &str)| match when {
        Some(when) => format!("{{ when = {}, do = {} }}", toml(when), toml(order)),
        None => format!("{{ do = {} }}", toml(order)),
    };
    format!("[{}]", entries.map(entry).join(", "))
}
