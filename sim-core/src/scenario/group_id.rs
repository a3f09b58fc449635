//! How one group is told from the others.

use crate::document::spelling::suggestion;
use crate::engine::event::SideIndex;

/// One group of one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GroupId {
    pub side: SideIndex,
    pub group: usize,
}

/// Every group, with its name as `SIDE.GROUP`.
pub(super) struct GroupNames(pub Vec<(GroupId, String)>);

impl GroupNames {
    pub fn find(&self, name: &str) -> Option<GroupId> {
        self.0.iter().find(|(_, own)| own.split_whitespace().eq(name.split_whitespace())).map(|&(id, _)| id)
    }

    /// What may have been meant by a `name` that no group has.
    pub fn suggestion(&self, name: &str) -> String {
        suggestion(name, self.0.iter().map(|(_, own)| own.as_str()))
    }
}
