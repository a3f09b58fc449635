//! What `show` and a replay need to know of a scenario, free of its rules.

pub(crate) mod briefing;
pub(crate) mod stage;

/// A compiled scenario that can be described for people.
pub(crate) trait Describe {
    fn briefing(&self) -> briefing::Briefing;
}
