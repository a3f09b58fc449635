//! What `show` and a replay need to know of a scenario, free of its rules.

pub(crate) mod briefing;
pub(crate) mod footprint;
pub(crate) mod stage;

use crate::document::fact::{Facts, facts};
use crate::engine::event::SideIndex;

/// A compiled scenario that can be described for people.
pub(crate) trait Describe {
    fn briefing(&self) -> briefing::Briefing;

    /// Where each of a side's groups stands at the start, for a search of other places.
    fn group_places(&self, side: SideIndex) -> Vec<footprint::GroupPlaces>;

    /// The ways in which any group of a side may be given this algorithm, each as the keys to set.
    fn stances(&self, _side: SideIndex, algorithm: &str) -> Vec<Facts> {
        vec![facts! { "algorithm" => algorithm }]
    }
}
