//! What one attack does, given the attacker, the target and the circumstances. All of it is house rules.
//!
//! Nothing here knows of a battle or rolls a die. So the battle and `odds` take the chance to hit from one copy of the
//! rules, in `contest`, and a new modifier reaches both. Under miniature melee, blows and wounds are `rules/miniature`.
//!
//! An army judges units by `estimates`, which are averages of the same chances.

pub(super) mod contest;
pub(super) mod duel;
pub(super) mod estimates;
pub(super) mod missile;
pub(super) mod pairing;
