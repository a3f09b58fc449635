//! What has happened to a figure so far.

use super::Melee;
use super::gear::Weapon;
use super::kit::Kit;
use super::strike::{Harm, Hit};
use crate::engine::event::Fate;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Seat {
    OnFoot,
    Mounted,
    /// The mount falls on the next turn.
    Falling,
}

/// The state of a figure. If it has several men, hits fall on one until he is out, and then on the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Body {
    pub men: u16,
    pub light_wounds: u8,
    pub has_lost_helmet: bool,
    pub seat: Seat,
    /// A bit for each of the kit's weapons that has been thrown or dropped.
    pub gone: u32,
}

impl Body {
    pub fn fresh(kit: &Kit, men: u32) -> Self {
        let seat = if kit.mount.is_some() { Seat::Mounted } else { Seat::OnFoot };
        Self { men: men as u16, light_wounds: 0, has_lost_helmet: false, seat, gone: 0 }
    }

    pub fn dismounted(self) -> Self {
        Self { seat: Seat::OnFoot, ..self }
    }

    /// Which of two duellists has put the other out, if either has.
    pub fn winner(bodies: [Self; 2]) -> Option<usize> {
        bodies.iter().position(|body| body.is_out()).map(|loser| 1 - loser)
    }

    pub fn is_out(self) -> bool {
        self.men == 0
    }

    pub fn is_mounted(self) -> bool {
        self.seat != Seat::OnFoot
    }

    /// The weapons that the figure still has, with their places in the kit.
    pub fn weapons(self, kit: &Kit) -> impl Iterator<Item = (usize, &Weapon)> {
        kit.weapons.iter().enumerate().filter(move |(slot, _)| self.gone >> slot & 1 == 0)
    }

    /// Rulebook: hit in the body, an animal falls on the next turn. Returns whether this figure's mount falls now.
    pub fn begin_turn(&mut self) -> bool {
        let falls = self.seat == Seat::Falling;
        if falls {
            self.seat = Seat::OnFoot;
        }
        falls
    }

    /// Takes a hit, and says what became of the man if it put him out.
    pub fn suffer(&mut self, hit: Hit, melee: &Melee) -> Option<Fate> {
        self.has_lost_helmet |= hit.tears_helmet;
        self.light_wounds += u8::from(hit.harm == Harm::Light);
        let fate = match hit.harm {
            // House: two light wounds make a heavy one.
            Harm::Light if self.light_wounds >= melee.wounds_to_heavy => Fate::HeavilyWounded,
            Harm::Heavy => Fate::HeavilyWounded,
            Harm::Stunned => Fate::Stunned,
            Harm::Killed => Fate::Killed,
            Harm::MountWounded | Harm::MountKilled => {
                self.seat = if hit.harm == Harm::MountKilled { Seat::OnFoot } else { Seat::Falling };
                return None;
            }
            Harm::None | Harm::Light => return None,
        };
        *self = Self { men: self.men - 1, light_wounds: 0, has_lost_helmet: false, ..*self };
        Some(fate)
    }
}
