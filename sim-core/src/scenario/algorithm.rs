//! The `algorithm` of a unit type or a group. Each rule set has its own.

use crate::document::kinds::Choice;
use crate::document::reader::Table;

pub(crate) fn read_algorithm<A: Copy + PartialEq>(table: &mut Table<'_>, named: &[(&str, A)], default: A) -> A {
    table
        .key("algorithm", "The way that the units choose their moves and their targets")
        .read_or(Choice("algorithm", named), default)
}
