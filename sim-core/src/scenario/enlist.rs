//! `army.SIDE = { pikeman = 20, knight = 5 }`: a side that is bought, and drawn up by the rule set's defaults.
//!
//! An army is rewritten as ordinary groups before the scenario is read, so every command can play a bought one.

use super::size::MOST_UNITS_A_SIDE;
use super::uncertain;
use crate::document::key::{Kind, Shape};
use crate::document::kinds::{Named, Whole};
use crate::document::node::{Entries, Node, Value};
use crate::document::path::Path;
use crate::document::problem::Problem;
use crate::document::spelling::suggestion;

pub(super) const ARMY: &str = "army";
/// The keys that a side keeps when both armies are bought. Its others were about a battle that is not played.
const RULES_OF_A_SIDE: [&str; 3] = ["edge", "break_at", "concerted"];
const MAKE_UP_OF_A_SIDE: [&str; 2] = ["groups", "strength"];
const BANDS_OF_THE_SIDES: [&str; 3] = ["win_rate", "draw_rate", "mean"];

pub(super) fn shape() -> Shape {
    Named(Named(Whole(0..=MOST_UNITS_A_SIDE), usize::MAX), 2).shape()
}

/// Whether `path` is one of the keys that `side` keeps when both armies are bought.
pub fn is_rule_of_side(path: &Path, side: &str) -> bool {
    RULES_OF_A_SIDE.iter().any(|key| *path == Path::of(&["sides", side, key]))
}

/// Whether the document has any bands on a battle between its sides.
pub(super) fn has_bands_of_sides(document: &Node) -> bool {
    let bands = document.get("expect").and_then(Node::entries);
    bands.is_some_and(|bands| BANDS_OF_THE_SIDES.iter().any(|&key| bands.contains_key(key)))
}

/// Puts each army of the document's `army` table in its side's place. Doing it again changes nothing.
pub(super) fn enlist(document: &mut Node) -> Result<(), Problem> {
    let Some(top) = document.entries_mut() else { return Ok(()) };
    let Some(written) = top.get(ARMY).cloned() else { return Ok(()) };
    let malformed = |node: &Node| {
        let problem = node.place.problem(format!("an army cannot be {}", node.describe()));
        problem.fix("give each unit type's number, as in army.red = { pikeman = 20, knight = 5 }")
    };
    let armies = written.entries().ok_or_else(|| malformed(&written))?;
    drop_expectations(top);
    let sides = top.entry("sides".to_owned()).or_insert_with(|| Node::empty_table(&written.place));
    let Some(sides) = sides.entries_mut() else { return Ok(()) };
    let are_both_bought = armies.len() == 2;
    let is_kept =
        |key: &str| if are_both_bought { RULES_OF_A_SIDE.contains(&key) } else { !MAKE_UP_OF_A_SIDE.contains(&key) };
    for (name, army) in armies {
        let counts = army.entries().filter(|counts| !counts.is_empty()).ok_or_else(|| malformed(army))?;
        if sides.len() == 2 && !sides.contains_key(name) {
            let advice = suggestion(name, sides.keys().map(String::as_str));
            return Err(army.place.problem(format!("there is no side `{name}`")).fix(advice));
        }
        if sides.len() != 2 {
            sides.retain(|side, _| armies.contains_key(side));
        }
        let mut side = Node::empty_table(&army.place);
        let kept = sides.get(name).and_then(Node::entries).into_iter().flatten().filter(|(key, _)| is_kept(key));
        for (key, node) in kept {
            side.overlay(node.clone().under(key));
        }
        for (unit, count) in counts {
            side.overlay(group(unit, "count", count.clone()).under(unit).under("groups"));
        }
        sides.insert(name.clone(), side);
        for enemy in sides.values_mut() {
            stop_watching(enemy, name);
        }
    }
    uncertain::table::forget(
        document,
        |path| matches!(path.keys()[..], ["sides", side, key, ..] if armies.contains_key(side) && !is_kept(key)),
    );
    Ok(())
}

/// A group of one unit type, with `size` under `size_key`.
pub(super) fn group(unit: &str, size_key: &str, size: Node) -> Node {
    let mut group = Node { value: Value::Text(unit.to_owned()), place: size.place.clone() }.under("unit");
    group.overlay(size.under(size_key));
    group
}

/// Drops what was expected or recorded of the sides as they were written.
pub(super) fn drop_expectations(top: &mut Entries) {
    top.shift_remove("history");
    if let Some(bands) = top.get_mut("expect").and_then(Node::entries_mut) {
        bands.retain(|key, _| !BANDS_OF_THE_SIDES.contains(&key.as_str()));
    }
}

/// Frees the plans of `side` from the groups of the `bought` side, which may be gone. A bought army advances from the
/// start, so an entry that waits for that fires at once. A plan ends before any other entry that waits on that army.
fn stop_watching(side: &mut Node, bought: &str) {
    let groups = side.entries_mut().and_then(|side| side.get_mut("groups")?.entries_mut());
    for group in groups.into_iter().flat_map(|groups| groups.values_mut()) {
        let plan = group.entries_mut().and_then(|group| group.get_mut("plan"));
        let Some(Node { value: Value::List(entries), .. }) = plan else { continue };
        let watched = |entry: &Node| match &entry.get("when")?.value {
            Value::Text(when) => Some(when.trim().strip_prefix(bought)?.strip_prefix('.')?.to_lowercase()),
            _ => None,
        };
        for entry in entries.iter_mut().filter(|entry| watched(entry).is_some_and(|when| when.ends_with("advances"))) {
            entry.entries_mut().expect("it has a `when`").shift_remove("when");
        }
        entries.truncate(entries.iter().position(|entry| watched(entry).is_some()).unwrap_or(entries.len()));
    }
}
