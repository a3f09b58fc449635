//! An army's plan: each group's role, where it stands, whom it prefers to attack, and how it keeps to the line. All of
//! it is house rules.
//!
//! The plan follows from the two armies and the field alone, with no dice. So it is made once for a scenario, costs a
//! battle nothing, and can be shown before one is played. The price is that every battle follows the same plan. What
//! depends on the course of a battle is in `battle/tactics`.

pub(super) mod deployment;
pub(super) mod preferences;
pub(super) mod roles;
pub(super) mod stances;
