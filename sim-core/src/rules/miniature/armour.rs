//! What covers each spot of a man, and what gets through it.

use super::gear::{Armour, Protection};
use crate::engine::dice::Chance;

/// Each zone of a man is cut into this many spots, so that a piece can cover part of one.
pub(super) const SPOTS: usize = 6;

const PLATES: u8 = Protection::Plates.bit();
const KNIGHT_ARMOUR: u8 = Protection::KnightArmour.bit();

/// The layers over one spot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cover {
    /// A set of [`Protection`]s.
    pub layers: u8,
    /// A halberd or a poleaxe pierces it only when swung with both hands: knight's armour, or mail with plates.
    pub needs_both_hands: bool,
    pub blunts: Chance,
    pub tear_chance: Chance,
}

/// What an attack can get through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Penetration {
    /// A set of [`Protection`]s.
    pub pierces: u8,
    pub is_missile: bool,
    /// The attack is made with a halberd or a poleaxe by a man who also holds a shield.
    pub lacks_a_hand: bool,
}

impl Cover {
    pub const BARDING: Self =
        Self { layers: KNIGHT_ARMOUR, needs_both_hands: true, blunts: Chance::NEVER, tear_chance: Chance::NEVER };

    pub fn of<'a>(pieces: impl Iterator<Item = &'a Armour>, zone: usize, spot: usize) -> Self {
        let mut cover = Self::default();
        let mut has_overlay = false;
        for piece in pieces {
            let from_end = if piece.is_on_a_limb { SPOTS - 1 - spot } else { spot };
            if (from_end as i32) < piece.covers[zone] {
                cover.layers |= piece.protection.bit();
                cover.blunts = Chance::from_millionths(cover.blunts.millionths() + piece.blunts.millionths());
                cover.tear_chance = cover.tear_chance.max(piece.tear_chance);
                has_overlay |= piece.is_overlay;
            }
        }
        cover.needs_both_hands = cover.has(Protection::KnightArmour) || (has_overlay && cover.has(Protection::Mail));
        cover
    }

    pub fn has(self, protection: Protection) -> bool {
        self.layers & protection.bit() != 0
    }

    /// Reading: a blow must pierce the plates and what lies under them; for a missile the plates' list decides.
    /// Rulebook: a halberd or poleaxe needs both hands for knight's armour, or mail with plates.
    #[inline]
    pub fn is_pierced_by(self, penetration: Penetration) -> bool {
        let layers = if penetration.is_missile && self.layers & PLATES != 0 {
            self.layers & (PLATES | KNIGHT_ARMOUR)
        } else {
            self.layers
        };
        layers & !penetration.pierces == 0 && !(penetration.lacks_a_hand && self.needs_both_hands)
    }
}
