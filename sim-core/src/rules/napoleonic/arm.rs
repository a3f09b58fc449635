//! The arms of a Napoleonic army.

use crate::engine::drill::Formation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arm {
    Infantry,
    HeavyCavalry,
    LightCavalry,
    FootArtillery,
    HorseArtillery,
    HeavyArtillery,
    General,
}

impl Arm {
    pub const NAMED: [(&str, Self); 8] = [
        ("infantry", Self::Infantry),
        ("heavy_cavalry", Self::HeavyCavalry),
        ("light_cavalry", Self::LightCavalry),
        ("foot_artillery", Self::FootArtillery),
        ("horse_artillery", Self::HorseArtillery),
        ("heavy_artillery", Self::HeavyArtillery),
        ("general", Self::General),
        ("light_artillery", Self::FootArtillery),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    pub fn is_cavalry(self) -> bool {
        matches!(self, Self::HeavyCavalry | Self::LightCavalry)
    }

    pub fn is_artillery(self) -> bool {
        matches!(self, Self::FootArtillery | Self::HorseArtillery | Self::HeavyArtillery)
    }

    pub fn can_form(self, formation: Formation) -> bool {
        match self {
            Self::Infantry => true,
            Self::HeavyCavalry | Self::LightCavalry => formation != Formation::Square,
            Self::General => false,
            _ => matches!(formation, Formation::Line | Formation::March),
        }
    }
}
