//! The `algorithm` of a unit type or a group. Each rule set has its own, and all have `defend` from edition 2.

use crate::document::kinds::Choice;
use crate::document::reader::Table;

pub(crate) fn read_algorithm<A: Copy + PartialEq>(table: &mut Table<'_>, named: &[(&str, A)], default: A) -> A {
    let algorithm = table.key("algorithm", "How it behaves").read_or(Choice("algorithm", named), default);
    if table.report.edition < 2 && named.contains(&("defend", algorithm)) {
        table.get("algorithm").and_then(|item| item.refuse_before::<()>(2, "can be `defend` only in"));
    }
    algorithm
}
