//! The `[[battles]]` tables: what they may say, and what of one passes to the next.

use crate::document::advice::Remedy;
use crate::document::kinds::Whole;
use crate::document::node::{Entries, Node, Value};
use crate::document::path::Path;
use crate::document::problem::{Problem, Problems};
use crate::document::reader::{Report, Table};
use crate::document::spelling::is_slip_for;
use crate::scenario::rule_set::RuleSet;
use crate::scenario::sides::written_groups;

const MOST_BATTLES: usize = 1000;
/// The keys that must be the same in every battle.
pub(crate) const FIXED_KEYS: [&str; 13] = [
    "format",
    "rules",
    "roster",
    "roster_sheet",
    "roster_headings",
    "roster_scale",
    "units",
    "factions",
    "army",
    "scale",
    "uncertain",
    "campaign",
    "battles",
];

/// The keys whose values a group brings with it from battle to battle. Its first battle settles them.
pub(super) fn muster_keys(rules: &RuleSet) -> Vec<&'static str> {
    [&["count", "budget", "men", "unit"], rules.carried_keys].concat()
}

/// Each `[[battles]]` table without its `repeat`, and the number of times to play it.
pub(super) fn read_entries(list: Option<Node>, base: &Node) -> Result<Vec<(Node, usize)>, Problems> {
    let place = list.as_ref().map_or(&base.place, |list| &list.place).clone();
    let entries = match list.map(|list| list.value) {
        Some(Value::List(entries)) if !entries.is_empty() && entries.iter().all(|entry| entry.entries().is_some()) => {
            entries
        }
        _ => {
            return Err(place.problem("a campaign needs its battles").remedy(Remedy::AddBattles).into());
        }
    };
    let report = Report::default();
    let read = |(index, mut entry): (usize, Node)| {
        let own = split_off(&mut entry, &["repeat"]);
        (entry, read_repeat(&mut Table::at(&own, Path::of(&["battles"]).index(index), &report)))
    };
    let entries: Vec<_> = entries.into_iter().enumerate().map(read).collect();
    if entries.iter().map(|entry| entry.1).sum::<usize>() > MOST_BATTLES {
        report.error(place.problem(format!("a campaign has at most {MOST_BATTLES} battles")));
    }
    report.check().map(|()| entries)
}

pub(crate) fn read_repeat(entry: &mut Table<'_>) -> usize {
    entry.key("repeat", "How many times in a row the battle is played").read_or(Whole(1..=MOST_BATTLES as u32), 1)
        as usize
}

pub(super) fn split_off(entry: &mut Node, keys: &[&str]) -> Node {
    let taken: Entries = entry
        .entries_mut()
        .into_iter()
        .flat_map(|entries| keys.iter().filter_map(|key| entries.shift_remove_entry(*key)).collect::<Vec<_>>())
        .collect();
    Node { value: Value::Table(taken), place: entry.place.clone() }
}

pub(super) fn check_entry(entry: &Node, base: &Node, muster_keys: &[&str], has_survivors: bool) -> Result<(), Problem> {
    if let Some((key, node)) = FIXED_KEYS.into_iter().find_map(|key| Some((key, entry.get(key)?))) {
        return Err(node
            .place
            .problem(format!("`{key}` cannot change from battle to battle"))
            .fix("move it above the first [[battles]]"));
    }
    let is_known = |side, name| written_groups(base).any(|old| (old.0, old.1) == (side, name));
    for (_, name, group) in written_groups(entry).filter(|&(side, name, _)| has_survivors && is_known(side, name)) {
        if let Some((key, node)) = muster_keys.iter().find_map(|key| Some((key, group.get(key)?))) {
            let cause = format!("`{name}` comes to this battle as the last one left it, so its `{key}` cannot be set");
            return Err(node.place.problem(cause).fix("fresh troops are a new group"));
        }
    }
    Ok(())
}

/// Reports a slip for a key that only a battle has, which the scenario's reader cannot suggest.
pub(super) fn misspelt_key(entry: &Node, sequel_keys: &[&str]) -> Option<Problem> {
    entry.entries()?.iter().filter(|(key, _)| *key != "name").find_map(|(key, node)| {
        let meant = ["repeat"].iter().chain(sequel_keys).find(|known| is_slip_for(key, known))?;
        Some(node.place.problem(format!("unknown key `{key}` in a battle")).fix(format!("did you mean `{meant}`?")))
    })
}

/// Carries the groups of a battle's `document` into `base`, for the battles after it. A new group stays whole, as this
/// battle gave it. Any other keeps only its `muster_keys` from this battle.
pub(super) fn keep_groups(base: &mut Node, document: &Node, muster_keys: &[&str]) {
    for (side, name, group) in written_groups(document) {
        let is_known = written_groups(base).any(|old| (old.0, old.1) == (side, name));
        let kept = if is_known { split_off(&mut group.clone(), muster_keys) } else { group.clone() };
        base.overlay([name, "groups", side, "sides"].into_iter().fold(kept, Node::under));
    }
}
