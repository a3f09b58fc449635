//! The order cards that a unit lays in a turn, with their distances and directions.

use super::geometry::Heading;
use crate::engine::drill::{Card, Formation};
use crate::engine::event::Attack;

/// How far a change of front turns if its card does not say.
const DEFAULT_WHEEL_DEGREES: i32 = 90;
/// One card, with what is written on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LaidCard {
    pub card: Card,
    /// The most millimetres to move, or the degrees to turn.
    pub amount: Option<i32>,
    pub toward: Option<Heading>,
    pub ammunition: Option<Attack>,
}

impl From<Card> for LaidCard {
    fn from(card: Card) -> Self {
        Self { card, amount: None, toward: None, ammunition: None }
    }
}

impl LaidCard {
    pub fn up_to(card: Card, amount: i32) -> Self {
        Self { amount: Some(amount), ..card.into() }
    }

    pub fn turn(clockwise: i32) -> Self {
        Self::up_to(if clockwise < 0 { Card::Left } else { Card::Right }, clockwise.abs())
    }

    pub fn form(formation: Formation) -> Self {
        [Card::Line, Card::Column, Card::Square, Card::March, Card::Disperse][formation as usize].into()
    }

    /// The formation that the card orders, if any.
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

    /// The degrees to the right that the card orders, if it is a change of front.
    pub fn wheel(self) -> Option<i32> {
        let degrees = self.amount.unwrap_or(DEFAULT_WHEEL_DEGREES);
        match self.card {
            Card::Right => Some(degrees),
            Card::Left => Some(-degrees),
            _ => None,
        }
    }
}

/// A unit's cards for one turn. Rulebook: two are laid for two different actions. Reading: otherwise one is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cards(pub LaidCard, pub Option<LaidCard>);

impl Cards {
    pub fn one(order: impl Into<LaidCard>) -> Self {
        Self(order.into(), None)
    }

    pub fn two(first: impl Into<LaidCard>, second: impl Into<LaidCard>) -> Self {
        Self(first.into(), Some(second.into()))
    }

    pub fn iter(self) -> impl Iterator<Item = LaidCard> {
        [Some(self.0), self.1].into_iter().flatten()
    }

    pub fn has(self, card: Card) -> bool {
        self.iter().any(|order| order.card == card)
    }

    pub fn goes_forward(self) -> bool {
        self.iter().any(|order| matches!(order.card, Card::Walk | Card::Quick | Card::Attack))
    }
}
