//! The `algorithm` of a unit type or a group. The tabletop rule sets share one list, and the grid has a longer one.

use crate::document::kinds::Choice;
use crate::document::reader::Table;

pub(crate) fn read_algorithm<A: Copy + PartialEq>(table: &mut Table<'_>, named: &[(&str, A)], default: A) -> A {
    table
        .key("algorithm", "The way that the units choose their moves and their targets")
        .read_or(Choice("algorithm", named), default)
}

/// How a group behaves on a table. Each rule set's tactics say what that comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Algorithm {
    Advance,
    Hold,
    Defend,
}

impl Algorithm {
    pub const NAMED: [(&str, Self); 3] = [("advance", Self::Advance), ("hold", Self::Hold), ("defend", Self::Defend)];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}
