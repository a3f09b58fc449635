//! The arms of a skirmish army.

/// What a unit type is for, which decides where a concerted side puts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arm {
    Foot,
    Riders,
    /// Those who fight from a distance by choice, and all machines.
    Shooters,
    /// Leaders, civilians and the unarmed.
    Followers,
}

impl Arm {
    pub fn fights_hand_to_hand(self) -> bool {
        matches!(self, Self::Foot | Self::Riders)
    }
}
