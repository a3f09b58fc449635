//! Values that reach no unit, because something else in the scenario stands in their place.

use indexmap::IndexSet;

use super::enlist::{ARMY, enlist};
use super::sides::written_groups;
use super::{Draft, Scenario, Uncertain};
use crate::document::exact::Exact;
use crate::document::node::Node;
use crate::document::overrides::Override;
use crate::document::path::{GROUP_SIZES, Path};
use crate::document::problem::{Place, Problem};
use crate::document::write::as_cell;

/// Each constant that is only a default, with the key by which a side overrides it.
const DEFAULTS_OF_SIDES: [(&str, &str); 2] = [("concerted", "concerted"), ("army_breaks_at", "break_at")];
/// On the grid this takes the place of `attack`, except in shots.
const MELEE: &str = "melee_attack";

impl Draft {
    /// The problems with overrides, `changes` and `uncertain` values that reach no unit in any of the `battles`.
    /// A campaign's battles have been laid over `base`.
    pub(super) fn hidden_values(
        &self,
        changes: &[Override],
        uncertain: &[Uncertain],
        base: &Node,
        battles: &[Node],
    ) -> Vec<Problem> {
        let ranges = uncertain.iter().map(|value| (&value.path, &value.place));
        let fixed = self.overrides.iter().map(|change| (&change.path, &change.node.place)).chain(ranges);
        let mut problems: Vec<_> = fixed.clone().filter_map(|(path, place)| unfielded(path, place, battles)).collect();
        let varied = changes.iter().map(|change| (&change.path, &change.node.place));
        for (path, place) in fixed.chain(varied) {
            let rivals = overriding_keys(path, battles).or_else(|| overriding_battles(path, base, battles));
            let rivals = Vec::from_iter(IndexSet::<_>::from_iter(rivals.unwrap_or_default()));
            let Some(first) = rivals.first() else { continue };
            let cause = format!("`{path}` has no effect, because it is overridden by {}", rivals.join(", "));
            problems.push(
                place.problem(cause).fix(format!("change {first} instead, or remove it")).of_idle_key().unmeant(),
            );
        }
        problems
    }
}

impl Scenario {
    /// A warning if `path` is a value of a unit type that no group has.
    pub fn warning_of_unfielded(&self, path: &Path) -> Option<Problem> {
        unfielded(path, &Place::named(path.to_string()), std::slice::from_ref(&self.document))
    }
}

/// The path and the table of each group of `unit`, in each of the `battles`.
fn groups_of<'a>(unit: &str, battles: &'a [Node]) -> impl Iterator<Item = (Path, &'a Node)> {
    let groups = battles.iter().flat_map(written_groups);
    groups
        .filter(move |(.., group)| group.get("unit").is_some_and(|own| as_cell(own).to_string() == unit))
        .map(|(side, name, group)| (Path::of(&["sides", side, "groups", name]), group))
}

fn unfielded(path: &Path, place: &Place, battles: &[Node]) -> Option<Problem> {
    let ["units", unit, ..] = path.keys()[..] else { return None };
    let problem = || place.problem(format!("this changes no battle, because no group has `{unit}` for its unit"));
    groups_of(unit, battles).next().is_none().then(problem)
}

/// The keys of groups or sides that take the place of `path`; `None` if some group or side has no such key.
fn overriding_keys(path: &Path, battles: &[Node]) -> Option<Vec<String>> {
    let keys: Vec<_> = match path.keys()[..] {
        ["units", unit, key, ref inner @ ..] => {
            let of_type = battles[0].find(&["units", unit])?;
            let own = |(group_path, group): (Path, &Node)| {
                let own = overrides(group, of_type, key, inner).then(|| group_path.key(key));
                let holder = if group.get(MELEE).is_some() { group_path } else { Path::of(&["units", unit]) };
                own.or_else(|| (key == "attack" && uses_only_melee_attack(group, of_type)).then(|| holder.key(MELEE)))
            };
            let has_units = |(_, group): &(Path, &Node)| {
                GROUP_SIZES.iter().filter_map(|key| group.get(key)).any(|size| as_cell(size).to_string() != "0")
            };
            groups_of(unit, battles).filter(has_units).map(own).collect::<Option<_>>()?
        }
        ["constants", name] => {
            let (_, key) = DEFAULTS_OF_SIDES.iter().find(|(constant, _)| *constant == name)?;
            let sides = battles.iter().filter_map(|battle| battle.get("sides")?.entries()).flatten();
            sides.map(|(name, side)| side.get(key).map(|_| Path::of(&["sides", name, key]))).collect::<Option<_>>()?
        }
        _ => return None,
    };
    Some(keys.iter().map(|key| format!("`{key}`")).collect())
}

/// Where each battle of a campaign gives its own value for `path`; `None` if some battle does not.
fn overriding_battles(path: &Path, base: &Node, battles: &[Node]) -> Option<Vec<String>> {
    // A campaign's name is not passed on to its battles.
    let shared = &base.at(path).filter(|_| path.keys() != ["name"])?.place;
    let own = |battle: &Node| {
        let own = battle.at(path).filter(|own| !own.place.is_same(shared))?;
        Some(format!("the battle's own value at {}", own.place))
    };
    battles.iter().map(own).collect()
}

/// Whether a group has its own value for `key` of its unit type, or for the `inner` keys of that.
fn overrides(group: &Node, of_type: &Node, key: &str, inner: &[&str]) -> bool {
    let Some(own) = group.get(key) else { return false };
    // A group's table is laid over that of its type, entry by entry.
    match (own.entries(), inner.first(), of_type.get(key).and_then(Node::entries)) {
        (Some(own), Some(&entry), _) => own.contains_key(entry),
        (Some(own), None, Some(all)) => !all.is_empty() && all.keys().all(|entry| own.contains_key(entry)),
        _ => true,
    }
}

fn uses_only_melee_attack(group: &Node, of_type: &Node) -> bool {
    let value = |key| group.get(key).or_else(|| of_type.get(key));
    let range = value("range").and_then(|range| Exact::parse(&as_cell(range).to_string()));
    value(MELEE).is_some() && range.is_none_or(|(range, _)| range < Exact::whole(2))
}

/// An `army` may replace a side from the command line. In the file, whatever it replaces was written for nothing.
pub(super) fn replaced_by_army(root: &Node) -> Vec<Problem> {
    let mut problems = Vec::new();
    if let Some(mut enlisted) = root.get(ARMY).map(|_| root.clone())
        && enlist(&mut enlisted).is_ok()
    {
        find_replaced(root, &Path::default(), &enlisted, &mut problems);
    }
    problems
}

fn find_replaced(node: &Node, path: &Path, enlisted: &Node, problems: &mut Vec<Problem>) {
    let holds_groups = matches!(path.keys()[..], [] | ["sides"] | ["sides", _] | ["sides", _, "groups"]);
    if holds_groups || node.has_any(&|inner| enlisted.holds(&inner.place)) {
        for (segment, inner) in node.children() {
            find_replaced(inner, &path.with(segment), enlisted, problems);
        }
    } else {
        let problem = node.place.problem(format!("`{path}` has no effect, because `{ARMY}` replaces the side"));
        problems.push(problem.fix(format!("remove it, or write the side's groups in place of `{ARMY}`")).unmeant());
    }
}
