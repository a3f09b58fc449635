//! The `[uncertain]` table as it is written, and what overrides do to it.

use super::range::Uncertain;
use crate::document::exact::Exact;
use crate::document::key::{Kind, Shape};
use crate::document::kinds::Decimal;
use crate::document::node::{Entries, Node, Value};
use crate::document::overrides::Override;
use crate::document::path::{Path, Segment};
use crate::document::problem::{Problem, Problems, shortened};
use crate::document::reader::{Item, Report, Table};

const KEY: &str = "uncertain";
const MOST_VALUES: usize = 100;
const LARGEST: i64 = 1_000_000_000_000;
/// How many keys deep the schema follows a path that is written without quotes.
const MOST_KEYS_IN_SCHEMA: usize = 7;
/// The top keys that cannot be uncertain: they are no part of a battle, or must be the same in all battles.
const CERTAIN_KEYS: [&str; 14] = [
    "format",
    "rules",
    "name",
    "description",
    "roster",
    "roster_sheet",
    "roster_headings",
    "roster_scale",
    "scale",
    "history",
    "expect",
    "factions",
    "army",
    KEY,
];
const EXAMPLE: &str = "write \"sides.red.strength\" = [0.8, 1.6], or [least, likeliest, most]";

/// Declares the table for the schema and for suggestions. It has been taken out before the other keys are read.
pub(in crate::scenario) fn declare(root: &mut Table<'_>) {
    let shape = || {
        let range = Shape::List { entry: numbers().shape().into(), least: 2, most: 3 };
        let nested = |inner: Shape, _| Shape::AnyOf(vec![range.clone(), Shape::Named(inner.into())]);
        Shape::Named((1..MOST_KEYS_IN_SCHEMA).fold(range.clone(), nested).into())
    };
    root.key(
        KEY,
        "For each path, the range that every battle draws it from: [least, most] or [least, likeliest, most]",
    )
    .declare(shape);
}

fn numbers() -> Decimal {
    Decimal::between(-LARGEST, LARGEST)
}

/// Makes `change`. Giving an uncertain path a value makes it certain, and giving it a range replaces the old one.
pub(in crate::scenario) fn apply(change: &Override, document: &mut Node) -> Result<(), Problem> {
    let (["uncertain", _, ..], Some(Segment::Key(first))) = (&change.path.keys()[..], change.path.0.get(1)) else {
        change.apply(document)?;
        forget(document, |path| path.overlaps(&change.path));
        return Ok(());
    };
    let rest = change.path.0[2..].iter();
    let name = rest.fold(first.clone(), |name, segment| joined(&name, segment));
    for (name, node) in flattened(name, change.node.clone()) {
        if let Ok(own) = parse_path(&name) {
            forget(document, |path| path.overlaps(&own));
        }
        document.overlay(node.under(&name).under(KEY));
    }
    Ok(())
}

/// The paths that the document gives a range.
pub(in crate::scenario) fn paths(document: &Node) -> impl Iterator<Item = Path> + use<> {
    let entries = document.get(KEY).and_then(Node::entries).cloned().unwrap_or_default();
    entries.into_iter().flat_map(|(name, node)| flattened(name, node)).filter_map(|(name, _)| parse_path(&name).ok())
}

/// Removes the range of each path for which `is_certain` holds.
pub(in crate::scenario) fn forget(document: &mut Node, is_certain: impl Fn(&Path) -> bool) {
    let Some(entries) = document.entries_mut().and_then(|top| top.get_mut(KEY)?.entries_mut()) else { return };
    let ranges = std::mem::take(entries).into_iter().flat_map(|(name, node)| flattened(name, node));
    entries.extend(ranges.filter(|(name, _)| !parse_path(name).is_ok_and(|path| is_certain(&path))));
}

/// Writes `values` back into the document's `[uncertain]`.
pub(in crate::scenario) fn restore(values: &[Uncertain], document: &mut Node) {
    for value in values {
        document.overlay(value.node().under(&value.name).under(KEY));
    }
}

/// Takes `[uncertain]` out of the document, and reads it.
pub(super) fn take(document: &mut Node) -> Result<Vec<Uncertain>, Problems> {
    let Some(table) = document.entries_mut().and_then(|top| top.shift_remove(KEY)) else { return Ok(Vec::new()) };
    let found = table.describe();
    let Value::Table(entries) = table.value else {
        return Err(table.place.problem(format!("`{KEY}` cannot be {found}")).fix(EXAMPLE).into());
    };
    let ranges: Vec<_> = entries.into_iter().flat_map(|(name, node)| flattened(name, node)).collect();
    if ranges.len() > MOST_VALUES {
        let cause = format!("`{KEY}` has {} values, and the limit is {MOST_VALUES}", ranges.len());
        return Err(table.place.problem(cause).into());
    }
    let report = Report::default();
    let mut values = Vec::<Uncertain>::new();
    for (name, node) in &ranges {
        let Some(value) = read(name, &Item::at(node, Path::of(&[KEY, name]), &report)) else { continue };
        if let Some(earlier) = values.iter().find(|earlier| earlier.path.overlaps(&value.path)) {
            let cause = format!("`{}` is uncertain already, at {}", earlier.name, earlier.place);
            report.error(node.place.problem(cause).fix("keep one of them"));
        }
        values.push(value);
    }
    report.check().map(|()| values)
}

fn read(name: &str, item: &Item<'_>) -> Option<Uncertain> {
    let path = match parse_path(name) {
        Ok(path) => path,
        Err(cause) => return item.refuse(format!("`{}` is not a path: {cause}", shortened(name)), EXAMPLE),
    };
    // A unit type may be named by a number, but the columns of the results hang on it.
    if CERTAIN_KEYS.contains(&path.keys()[0]) || matches!(path.keys()[..], [.., "groups", _, "unit"]) {
        return item.refuse(format!("`{name}` cannot be uncertain"), "only a number of the battle itself can");
    }
    let items = if item.is_list() { item.list(usize::MAX) } else { Vec::new() };
    if !(2..=3).contains(&items.len()) {
        return item.refuse(format!("`{name}` needs a range of two or three numbers"), EXAMPLE);
    }
    // A fraction such as 1/3 is rounded to millionths, as every draw is.
    let number = |item| numbers().read(item).map(|number| Exact::from_millionths(number.millionths() as i64));
    let numbers: Vec<_> = items.iter().map(number).collect::<Option<_>>()?;
    let ends = [numbers[0], numbers[numbers.len() - 1]];
    if !numbers.is_sorted() {
        let order = "write [least, most], or [least, likeliest, most]";
        return item.refuse(format!("the range of `{name}` is out of order"), order);
    }
    Some(Uncertain::new(name, path, ends, (numbers.len() == 3).then(|| numbers[1]), item.place()))
}

fn parse_path(name: &str) -> Result<Path, String> {
    if name.contains(char::is_control) {
        return Err("it has a tab or a line break".to_owned());
    }
    match Path::split_assignment(&format!("{name}="))? {
        (path, _, "") => Ok(path),
        _ => Err("it has a `=`".to_owned()),
    }
}

/// Each range under `name`, by its whole path. A path that is written without quotes makes tables within tables.
fn flattened(name: String, node: Node) -> Entries {
    match node.value {
        Value::Table(entries) if !entries.is_empty() => {
            entries.into_iter().flat_map(|(key, inner)| flattened(joined(&name, &Segment::Key(key)), inner)).collect()
        }
        _ => [(name, node)].into(),
    }
}

fn joined(name: &str, segment: &Segment) -> String {
    let dot = if matches!(segment, Segment::Key(_)) { "." } else { "" };
    format!("{name}{dot}{}", Path::default().with(segment.clone()))
}
