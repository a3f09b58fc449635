//! The words of a plan's `do`.

use super::Order;
use crate::document::exact::Exact;
use crate::document::key::{Kind, Shape};
use crate::document::reader::Item;
use crate::document::spelling::{keyword, suggestion};
use crate::scenario::condition::{LARGEST_NUMBER, number};

/// Reads `do`, given the rule set's algorithms by name. An order comes with its usual spelling, for events.
pub(super) struct OrderWords<'c, A>(pub &'c [(&'c str, A)]);

impl<A: Copy> OrderWords<'_, A> {
    fn named(&self) -> impl Iterator<Item = (&str, Order<A>)> {
        let algorithms = self.0.iter().map(|&(name, algorithm)| (name, Order::Follow(algorithm)));
        algorithms.chain([("withdraw", Order::Withdraw), ("feign", Order::Feign)])
    }
}

impl<A: Copy> Kind<'_> for OrderWords<'_, A> {
    type Value = (Order<A>, String);

    fn read(&self, item: &Item<'_>) -> Option<Self::Value> {
        let text = item.text()?.trim();
        let (first_word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        if first_word.eq_ignore_ascii_case("go") {
            let [x, y] =
                parse_place(rest).or_else(|| item.refuse(format!("`{text}` names no place"), "write `go 10,12`"))?;
            return Some((Order::Go([x, y]), format!("go {x},{y}")));
        }
        let spelt = keyword(text);
        let found = self.named().find(|(name, _)| *name == spelt).map(|(name, order)| (order, name.to_owned()));
        found.or_else(|| {
            let fix = suggestion(text, self.named().map(|(name, _)| name).chain(["go X,Y"]));
            item.refuse(format!("`{text}` is not an order"), fix)
        })
    }

    fn shape(&self) -> Shape {
        Shape::AnyOf(vec![Shape::Keyword(self.named().map(|(name, _)| name.to_owned()).collect()), Shape::Text])
    }
}

fn parse_place(text: &str) -> Option<[Exact; 2]> {
    let (x, y) = text.trim().trim_start_matches('[').trim_end_matches(']').split_once(',')?;
    Some([number(x, LARGEST_NUMBER)?, number(y, LARGEST_NUMBER)?])
}
