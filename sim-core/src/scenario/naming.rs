//! What sentences about a scenario call its sides and groups, and what they count in.

use std::collections::BTreeMap;

use super::Scenario;
use super::sides::{NAME, written_groups};
use crate::document::node::Node;
use crate::document::write::as_cell;

/// How people are told of a battle. It bears on no result.
#[derive(Clone, Debug)]
pub struct Naming {
    /// The sides' keys, in the order written.
    pub keys: [String; 2],
    /// Each side's `name`, if it has one.
    pub names: [Option<String>; 2],
    /// The `name` of each group that has one, by the keys of its side and of itself.
    pub groups: BTreeMap<[String; 2], String>,
    /// The men to a unit or a figure, if the battle is a real one: it has a `scale` or a `[history]`.
    pub men: Option<u32>,
}

impl Naming {
    /// That of sides which have only their keys.
    pub fn plain(keys: &[String; 2]) -> Self {
        Self { keys: keys.clone(), names: [None, None], groups: BTreeMap::new(), men: None }
    }

    pub(super) fn written(document: &Node, keys: &[String; 2]) -> Self {
        let name = |table: &Node| {
            let name = as_cell(table.get(NAME)?).to_string().replace(char::is_control, " ");
            Some(name.trim().to_owned()).filter(|name| !name.is_empty())
        };
        let names = keys.each_ref().map(|key| name(document.find(&["sides", key])?));
        let groups =
            written_groups(document).filter_map(|(side, key, group)| Some(([side.clone(), key.clone()], name(group)?)));
        Self { names, groups: groups.collect(), ..Self::plain(keys) }
    }
}

impl Scenario {
    /// How people are told of its battles.
    pub fn naming(&self) -> Naming {
        let is_real = self.history().is_some() || self.document.get("scale").is_some();
        Naming { men: is_real.then(|| self.scale().men), ..Naming::written(&self.document, self.side_names()) }
    }
}
