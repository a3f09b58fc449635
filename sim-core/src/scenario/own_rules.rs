//! What must be known of a scenario's `[mechanics]` before its rule set reads it: the stats that it adds.

use crate::document::fact::Fact;
use crate::document::key::{Declared, Kind, lasting};
use crate::document::kinds::OwnNumber;
use crate::document::node::Node;
use crate::document::path::Path;
use crate::document::spelling::keyword;
use crate::document::write::as_cell;

pub(crate) const MECHANICS: &str = "mechanics";
pub(crate) const MOST_OWN_STATS: usize = 100;
pub(crate) const OWN_STAT: &str = "A stat of the game's own";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct OwnRules {
    stats: Vec<&'static str>,
    pub has_blow: bool,
}

impl OwnRules {
    pub fn of(document: &Node) -> Self {
        let stats = document.find(&[MECHANICS, "stats"]).and_then(Node::entries).into_iter().flatten();
        Self {
            stats: stats.take(MOST_OWN_STATS).map(|(name, _)| lasting(name)).collect(),
            has_blow: document.find(&[MECHANICS, "blow"]).is_some(),
        }
    }

    /// The keys of a unit type, given those that the rule set has by itself.
    pub fn unit_keys(&self, mut keys: Vec<Declared>) -> Vec<Declared> {
        keys.retain(|key| !self.stats.contains(&key.name));
        for key in keys.iter_mut().filter(|key| self.has_blow && key.name == "defence") {
            key.is_required = false;
        }
        keys.extend(self.stats.iter().map(|&name| Declared {
            name,
            meaning: OWN_STAT,
            shape: OwnNumber.shape(),
            is_stat: true,
            is_multiplier: false,
            is_required: false,
            is_trait: false,
        }));
        keys
    }
}

/// Whether `path` is of a game's own stat or value that is whole wherever it is written. It may be given a fraction, but
/// a draw or a search should not try one.
pub(super) fn is_own_whole_number(document: &Node, path: &Path) -> bool {
    let (list, name) = match path.keys()[..] {
        [MECHANICS, list, name] => (list, name),
        ["units", _, name] | ["sides", _, "groups", _, name] => ("stats", name),
        _ => return false,
    };
    let Some(default) = document.find(&[MECHANICS, list, name]) else { return false };
    let units = document.get("units").into_iter().flat_map(Node::children).filter_map(|(_, unit)| unit.get(name));
    let is_fraction = |node| match as_cell(node) {
        Fact::Number(number) => number.denominator() > 1,
        other => other.to_string().contains('/'),
    };
    !units.chain([default]).chain(document.at(path)).any(is_fraction)
}

pub(super) fn is_won_on_points(document: &Node) -> bool {
    document.find(&[MECHANICS, "victory"]).is_some_and(|victory| keyword(&as_cell(victory).to_string()) == "points")
}
