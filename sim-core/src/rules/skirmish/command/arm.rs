//! The arms of a skirmish army.

/// What a plan uses a unit type for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arm {
    /// Those who close with the enemy, and shoot only on the way.
    Fighters,
    /// Those who fight from a distance by choice, and all machines.
    Shooters,
    /// Leaders, civilians and the unarmed.
    Followers,
}
