//! The order cards that a unit lays in a turn, with their distances and directions.

use super::geometry::Heading;
use crate::engine::drill::{Card, Formation};
use crate::engine::event::Attack;

/// How far a change of front turns if its card does not say.
const DEFAULT_WHEEL_DEGREES: i32 = 90;
#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    pub card: Card,
    /// The most millimetres to move, or the degrees to turn.
    pub amount: Option<i32>,
    pub toward: Option<Heading>,
    pub ammunition: Option<Attack>,
}

impl From<Card> for Order {
    fn from(card: Card) -> Self {
        Self { card, amount: None, toward: None, ammunition: None }
    }
}

impl Order {
    pub fn up_to(card: Card, amount: i32) -> Self {
        Self { amount: Some(amount), ..card.into() }
    }

    pub fn turn(clockwise: i32) -> Self {
        Self::up_to(if clockwise < 0 { Card::Left } else { Card::Right }, clockwise.abs())
    }

    pub fn form(formation: Formation) -> Self {
        [Card::Line, Card::Column, Card::Square, Card::March, Card::Disperse][formation as usize].into()
    }

    /// The one that it forms, if any.
    pub fn formation(self) -> Option<Formation> {
        match self.card {
            Card::Line => Some(Formation::Line),
            Card::Column => Some(Formation::Column),
            Card::Square => Some(Formation::Square),
            Card::March => Some(Formation::March),
            Card::Disperse => Some(Formation::Dispersed),
            _ => None,
        }
    }

    /// The degrees to its right that it turns, if it is a change of front.
    pub fn wheel(self) -> Option<i32> {
        let degrees = self.amount.unwrap_or(DEFAULT_WHEEL_DEGREES);
        match self.card {
            Card::Right => Some(degrees),
            Card::Left => Some(-degrees),
            _ => None,
        }
    }
}

/// Rulebook: two cards are laid for two different actions in one turn. Reading: otherwise one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cards(pub Order, pub Option<Order>);

impl Cards {
    pub fn one(order: impl Into<Order>) -> Self {
        Self(order.into(), None)
    }

    pub fn two(first: impl Into<Order>, second: impl Into<Order>) -> Self {
        Self(first.into(), Some(second.into()))
    }

    pub fn iter(self) -> impl Iterator<Item = Order> {
        [Some(self.0), self.1].into_iter().flatten()
    }

    pub fn has(self, card: Card) -> bool {
        self.iter().any(|order| order.card == card)
    }

    pub fn goes_forward(self) -> bool {
        self.iter().any(|order| matches!(order.card, Card::Walk | Card::Quick | Card::Attack))
    }
}
