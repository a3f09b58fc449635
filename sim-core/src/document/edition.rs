//! Editions. New rules come only to a scenario that asks for them, so that a stored one keeps its battles.
//!
//! An edition is a list of allowed keys and a table of defaults. Battles never ask which they are of.

use super::kinds::{Dependent, Placed, Whole};
use super::node::Node;
use super::problem::Problems;
use super::reader::{Item, Report, Table};

/// The newest edition of the rules. A scenario that names none is of edition 1.
pub const LATEST_EDITION: u32 = 2;

pub(crate) fn read_edition<'a>(root: &mut Table<'a>) -> Option<(u32, Item<'a>)> {
    let editions = Dependent { in_schema: Whole(1..=LATEST_EDITION), here: Whole(1..=u32::MAX) };
    root.key("edition", "The edition of the rules; 1 if it is left out").read(Placed(editions))
}

/// The edition that a file names. `noun` says what kind of file it is.
pub(crate) fn edition_of(document: &Node, noun: &str) -> Result<u32, Problems> {
    let report = Report::default();
    let mut root = Table::root(document, &report);
    let written = read_edition(&mut root);
    root.abandon();
    if let Some((newer, item)) = written.as_ref().filter(|(edition, _)| *edition > LATEST_EDITION) {
        let cause =
            format!("this {noun} is of edition {newer}, and this version knows editions up to {LATEST_EDITION}");
        item.refuse::<()>(cause, "use a newer battlesim");
    }
    report.check().map(|()| written.map_or(1, |(edition, _)| edition))
}

impl Item<'_> {
    /// Refuses a value that only `edition` and later ones allow. `what` says what is new about it.
    pub fn refuse_before<T>(&self, edition: u32, what: &str) -> Option<T> {
        let cause = format!("`{}` {what} edition {edition}", self.path());
        self.refuse(cause, format!("add `edition = {edition}` at the top of the scenario"))
    }
}
