//! A group's `plan`: orders that wait for a condition. The same code serves every rule set.
//!
//! A rule set reads each group's [`Plan`], links them into [`Plans`], and asks a [`PlanProgress`] at the start of each step
//! which orders are due. The rule set has only to describe the battle as a [`Situation`], and to obey the orders.

mod progress;
mod warnings;
mod words;

use std::cell::LazyCell;
use std::sync::Arc;

pub(crate) use self::progress::{PlanProgress, Situation};
use self::words::OrderWords;
use super::condition::{Sign, When, WhenWords};
use super::course::Course;
pub(crate) use super::group_id::GroupId;
use super::sides::{Side, all_groups, group_names};
use crate::document::exact::Exact;
use crate::document::fact::Fact;
use crate::document::kinds::{Keys, List};
use crate::document::problem::{Place, Problem};
use crate::document::reader::{Report, Table};

const MOST_ENTRIES: usize = 100;

/// What a group can be told to do. `A` is the rule set's algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order<A> {
    Follow(A),
    /// Go to this place, in the measure of the rule set's `at`, and then defend it.
    Go([Exact; 2]),
    /// Leave the field over the side's own edge, in good order.
    Withdraw,
    /// Run as though routing, but stay on the field.
    Feign,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry<A, G = GroupId> {
    when: When<G>,
    pub order: Order<A>,
    /// The order as events give it.
    pub words: Arc<str>,
    pub place: Place,
}

/// One group's entries, as they were written.
#[derive(Clone, Debug)]
pub(crate) struct Plan<A>(Vec<Entry<A, String>>);

impl<A: Copy + PartialEq> Plan<A> {
    pub fn read(table: &mut Table<'_>, algorithms: &[(&str, A)]) -> Self {
        let read_entry = |table: &mut Table<'_>| {
            let when =
                table.key("when", "What the order waits for: arrived, step N, enemy within N, lost N%, or SIDE.GROUP advances, is engaged or routs");
            let when = when.read_or(WhenWords, When::AtOnce);
            let order = table.key("do", "The order: an algorithm, go X,Y, withdraw or feign").required("\"advance\"");
            let (order, words) = order.read(OrderWords(algorithms))?;
            Some(Entry { when, order, words: words.into(), place: table.place.clone() })
        };
        let entries = table
            .key("plan", "The group's later orders, each given once and in turn")
            .read(List(Keys(read_entry), MOST_ENTRIES));
        let mut plan = Self(entries.unwrap_or_default());
        for index in 1..plan.0.len() {
            if matches!((plan.0[index - 1].order, &plan.0[index].when), (Order::Go(_), When::AtOnce)) {
                plan.0[index].when = When::Arrived;
            }
        }
        if !plan.0.is_empty() {
            table.show("plan", Fact::List(plan.0.iter().map(|entry| entry.describe().as_str().into()).collect()));
        }
        plan
    }

    pub fn orders(&self) -> impl Iterator<Item = Order<A>> {
        self.0.iter().map(|entry| entry.order)
    }
}

/// The plans of all the groups that have one, and what else a battle is watched for.
#[derive(Debug)]
pub(crate) struct Plans<A> {
    all: Vec<(GroupId, Vec<Entry<A>>)>,
    course: Arc<Course>,
}

impl<A> Default for Plans<A> {
    fn default() -> Self {
        Self { all: Vec::new(), course: Arc::default() }
    }
}

impl<A: Copy> Plans<A> {
    /// Finds the groups that the entries name, and checks that each `go` stays within the field's north-east `corner`.
    pub fn link<S, G>(
        sides: &[Side<S, G>; 2],
        plan_of: impl Fn(&G) -> &Plan<A>,
        corner: [Exact; 2],
        report: &Report,
    ) -> Self {
        let names = LazyCell::new(|| group_names(sides));
        let find = |name: &str, place: &Place| {
            names.find(name).ok_or_else(|| {
                let cause = format!("a plan waits for `{name}`, and there is no such group");
                place.problem(cause).fix(names.suggestion(name))
            })
        };
        let mut plans = Vec::new();
        for id in all_groups(sides) {
            let written = &plan_of(&sides[id.side].groups[id.group].keys).0;
            let linked =
                written.iter().map(|entry| entry.linked(find, corner).map_err(|problem| report.error(problem)));
            if !written.is_empty() {
                plans.push((id, linked.flatten().collect()));
            }
        }
        Self { all: plans, course: Arc::clone(&sides[0].course) }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }
}

impl<A: Copy> Entry<A, String> {
    fn linked(
        &self,
        find: impl Fn(&str, &Place) -> Result<GroupId, Problem>,
        [east, north]: [Exact; 2],
    ) -> Result<Entry<A>, Problem> {
        if let Order::Go([x, y]) = self.order
            && (x > east || y > north)
        {
            let fix = format!("x runs from 0 to {east} and y from 0 to {north}");
            return Err(self.place.problem(format!("`{}` leads off the field", self.words)).fix(fix));
        }
        let when = match self.when {
            When::AtOnce => When::AtOnce,
            When::Arrived => When::Arrived,
            When::Step(step) => When::Step(step),
            When::EnemyWithin(distance) => When::EnemyWithin(distance),
            When::Lost(share) => When::Lost(share),
            When::Shows(ref name, sign) => When::Shows(find(name, &self.place)?, sign),
        };
        Ok(Entry { when, order: self.order, words: Arc::clone(&self.words), place: self.place.clone() })
    }

    fn describe(&self) -> String {
        match self.when {
            When::AtOnce => self.words.to_string(),
            _ => format!("{} when {}", self.words, self.when),
        }
    }
}
