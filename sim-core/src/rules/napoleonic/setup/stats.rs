//! What a unit is made of, and the ground that it takes up.

use crate::document::kinds::{Choice, Flag, Whole};
use crate::document::reader::Table;
use crate::engine::drill::Formation;
use crate::engine::point::Point;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::constants::Constants;
use crate::rules::napoleonic::part;

pub(crate) const MOST_FIGURES: i32 = 100;
const STATUSES: [&str; 6] = ["A", "B", "C", "D", "E", "F"];

/// A unit's quality. Rulebook: it runs from A, picked troops and veterans, held here as 0, to F, the untrained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TroopStatus(pub usize);

impl TroopStatus {
    pub fn name(self) -> &'static str {
        STATUSES[self.0]
    }
}

/// A unit type, or a group's own version of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stats {
    pub arm: Arm,
    pub figures: i32,
    pub status: TroopStatus,
    /// The unit's morale from 1 to 6, if that is kept apart from its status.
    pub own_morale: Option<i32>,
    /// The ranks that infantry forms in line.
    pub ranks: i32,
    pub has_caissons: bool,
}

impl Stats {
    pub const BATTALION: Self = Self {
        arm: Arm::Infantry,
        figures: 16,
        status: TroopStatus(2),
        own_morale: None,
        ranks: 3,
        has_caissons: true,
    };

    pub fn read(table: &mut Table<'_>) -> Self {
        let arm = table.key("arm", "The kind of troops, which sets how they move and fight").required("\"infantry\"");
        let arm = arm.read_or(Choice("arm", &Arm::NAMED), Arm::Infantry);
        let figures = match arm {
            Arm::Infantry => Self::BATTALION.figures,
            Arm::General => 1,
            _ if arm.is_cavalry() => 8,
            _ => 4,
        };
        let stats = Self { arm, figures, ..Self::BATTALION }.amended(table);
        if arm != Arm::Infantry {
            table.warn_of_idle(&["ranks"], "only infantry forms ranks");
        }
        if !arm.is_artillery() {
            table.warn_of_idle(&["caissons"], "only a battery has them");
        }
        if arm == Arm::General {
            table.warn_of_idle(&["status", "morale"], "a general does not fight");
        }
        Self {
            ranks: table.key("ranks", "The ranks that a battalion forms in line").read_or(Whole(2..=3), stats.ranks),
            has_caissons: table
                .key("caissons", "Whether a battery has a caisson to each gun, which lengthens its march column")
                .read_or(Flag, stats.has_caissons),
            ..stats
        }
    }

    /// These stats, changed by the keys that both a unit type and a group may set.
    pub fn amended(self, table: &mut Table<'_>) -> Self {
        let statuses: Vec<_> = STATUSES.into_iter().zip((0..).map(TroopStatus)).collect();
        let most = if self.arm == Arm::General { 1 } else { MOST_FIGURES };
        Self {
            figures: table.key("figures", "Figures in a unit").stat().read_or(Whole(1..=most), self.figures),
            status: table
                .key("status", "The unit's quality, from A for veterans to F for the untrained")
                .read_or(Choice("status", &statuses), self.status),
            own_morale: table
                .key("morale", "The unit's morale in tests and melees, if not that of its status")
                .stat()
                .read_or_inherit(Whole(1..=6), self.own_morale),
            ..self
        }
    }

    /// Rulebook: where morale is kept, it counts for the tests, and the status for fire. Reading: a unit with none has
    /// 6 for status A, down to 1 for F.
    pub fn morale(&self) -> i32 {
        self.own_morale.unwrap_or(6 - self.status.0 as i32)
    }

    /// The frontage, as x, and the depth, as y, of a unit of `figures` figures.
    pub fn extent(&self, figures: i32, formation: Formation, constants: &Constants) -> Point {
        let sizes = &constants.sizes;
        let is_cavalry = self.arm.is_cavalry();
        let line_mm = match self.arm {
            Arm::Infantry => figures * sizes.infantry_front_mm * 3 / self.ranks,
            _ if is_cavalry => figures * sizes.cavalry_front_mm,
            _ => figures * sizes.battery_front_mm,
        };
        let (x, y) = match formation {
            _ if self.arm == Arm::General => (sizes.line_depth_mm, sizes.line_depth_mm),
            Formation::March => (sizes.march_front_mm, self.march_depth_mm(figures, constants)),
            Formation::Dispersed => (figures * sizes.dispersed_front_mm, sizes.line_depth_mm),
            Formation::Line if self.arm.is_artillery() => (line_mm, sizes.column_depth_mm),
            Formation::Line => (line_mm, sizes.line_depth_mm),
            Formation::Column => (part(line_mm, sizes.column_front), sizes.column_depth_mm),
            Formation::Square => (line_mm / 4, line_mm / 4),
        };
        Point { x, y }
    }

    /// Rulebook: the depth of infantry and cavalry goes by the figure, and that of a battery by whether it has
    /// caissons.
    fn march_depth_mm(&self, figures: i32, constants: &Constants) -> i32 {
        match self.arm {
            Arm::Infantry => figures * constants.sizes.infantry_march_mm,
            arm if arm.is_cavalry() => figures * constants.sizes.cavalry_march_mm,
            _ => constants.sizes.battery_march_mm[usize::from(self.has_caissons)],
        }
    }
}
