//! The formations and order cards of units that are bodies of men.

use serde::Serialize;

/// How a body of men is drawn up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Formation {
    /// Wide and thin; for a battery, unlimbered.
    Line,
    /// A divisional column.
    Column,
    /// Facing all four ways.
    Square,
    /// A march column; for a battery, limbered.
    March,
    /// In open order.
    Dispersed,
}

impl Formation {
    /// The formation in a word or two.
    pub fn name(self) -> &'static str {
        ["line", "column", "square", "march column", "open order"][self as usize]
    }
}

/// An order card. Its value is its number in the rulebook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "`name` says what each is")]
pub enum Card {
    Walk = 1,
    Quick,
    Right,
    Left,
    Line,
    Column,
    Square,
    March,
    Disperse,
    Withdraw,
    Retreat,
    Fire,
    Attack,
}

impl Card {
    /// The order in words.
    pub fn name(self) -> &'static str {
        match self {
            Self::Walk => "forward at a walk",
            Self::Quick => "forward at the quick step",
            Self::Right => "change front right",
            Self::Left => "change front left",
            Self::Line => "form line",
            Self::Column => "form column",
            Self::Square => "form square",
            Self::March => "form march column",
            Self::Disperse => "disperse",
            Self::Withdraw => "withdraw",
            Self::Retreat => "retreat",
            Self::Fire => "stand and fire",
            Self::Attack => "attack",
        }
    }
}
