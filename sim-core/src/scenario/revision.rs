//! Changes to a scenario that has been read, from which a rule set builds its battles again without reading it anew.
//!
//! A revised game plays the same battles as a scenario that was written so, but cannot describe itself. A path that has
//! no setter is changed in the document, which is then read again.

use super::sides::written_groups;
use super::size::Measure;
use crate::document::exact::Exact;
use crate::document::node::Node;
use crate::document::path::{Path, Segment};
use crate::engine::event::SideIndex;
use crate::engine::rules::BoughtArmies;

#[derive(Clone, Copy, Default)]
pub(crate) struct Revision<'a> {
    pub armies: BoughtArmies<'a>,
    /// Each has been found to lie within the bounds of its key.
    pub values: &'a [(Setter, Exact)],
}

/// A number of a scenario that has been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setter {
    Strength(SideIndex),
    /// Of a side's group.
    Size(SideIndex, usize, Measure),
    Mud(GroundEntry),
    /// Of a unit type, all of whose groups take that stat from it.
    Stat(usize, Stat),
}

/// An entry of a field's `legend`, or of its `relief`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GroundEntry {
    Sign(char),
    Listed(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stat {
    Attack,
    MeleeAttack,
    Defence,
    Speed,
    Hits,
}

const STATS: [(&str, Stat); 5] = [
    ("attack", Stat::Attack),
    ("melee_attack", Stat::MeleeAttack),
    ("defence", Stat::Defence),
    ("speed", Stat::Speed),
    ("hits", Stat::Hits),
];

impl Setter {
    /// The setter of `path` in a `document` that has been checked, if there is one.
    pub(super) fn bind(path: &Path, document: &Node) -> Option<Self> {
        let index = |table: &[&str], name: &str| document.find(table)?.entries()?.get_index_of(name);
        match (&path.keys()[..], &path.0[..]) {
            (["field", "relief", _, "mud"], [_, _, Segment::Index(entry), _]) => {
                Some(Self::Mud(GroundEntry::Listed(*entry)))
            }
            (["field", "legend", sign, "mud"], _) => Some(Self::Mud(GroundEntry::Sign(sign.parse().ok()?))),
            (["sides", side, "strength"], _) => index(&["sides"], side).map(Self::Strength),
            (["sides", side, "groups", group, key], _) => Some(Self::Size(
                index(&["sides"], side)?,
                index(&["sides", side, "groups"], group)?,
                Measure::named(key)?,
            )),
            (["units", unit, key], _) => {
                let &(_, stat) = STATS.iter().find(|stat| stat.0 == *key)?;
                let is_inherited = written_groups(document).all(|(.., group)| group.get(key).is_none());
                index(&["units"], unit).filter(|_| is_inherited).map(|unit| Self::Stat(unit, stat))
            }
            _ => None,
        }
    }

    /// Whether it is of the sides, which every rule set reads alike.
    pub fn is_of_sides(self) -> bool {
        matches!(self, Self::Strength(_) | Self::Size(..))
    }
}

impl Revision<'_> {
    pub fn value(&self, setter: Setter) -> Option<Exact> {
        self.values.iter().find(|value| value.0 == setter).map(|value| value.1)
    }
}
