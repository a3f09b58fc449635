//! What one attack does, given the attacker, the target and the circumstances.
//!
//! `damage` says that for the battle, for `odds` and for the tactics alike: by the house's roll in `contest`, or by a
//! `table` of a game's own formula. Nothing here knows of a battle. Under miniature melee, blows and wounds are
//! `rules/miniature`.
//!
//! An army judges units by `estimates`, which are averages of the same damage.

pub(super) mod bout;
pub(super) mod contest;
pub(super) mod damage;
pub(super) mod duel;
pub(super) mod estimates;
mod memo;
pub(super) mod missile;
pub(super) mod pairing;
pub(super) mod table;
