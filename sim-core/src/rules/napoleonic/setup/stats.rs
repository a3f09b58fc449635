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

/// Rulebook: from A, picked troops and veterans, which is 0, to F, the untrained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Status(pub usize);

impl Status {
    pub fn name(self) -> &'static str {
        STATUSES[self.0]
    }
}

/// A unit type, or a group's own version of one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stats {
    pub arm: Arm,
    pub figures: i32,
    pub status: Status,
    /// From 1 to 6, if it is kept apart from the status.
    pub own_morale: Option<i32>,
    /// Of infantry in line.
    pub ranks: i32,
    pub has_caissons: bool,
}

impl Stats {
    pub const BATTALION: Self =
        Self { arm: Arm::Infantry, figures: 16, status: Status(2), own_morale: None, ranks: 3, has_caissons: true };

    pub fn read(table: &mut Table<'_>) -> Self {
        let arm =
            table.key("arm", "What it is").required("\"infantry\"").read_or(Choice("arm", &Arm::NAMED), Arm::Infantry);
        let figures = match arm {
            Arm::Infantry => Self::BATTALION.figures,
            Arm::General => 1,
            _ if arm.is_cavalry() => 8,
            _ => 4,
        };
        let stats = Self { arm, figures, ..Self::BATTALION }.amended(table);
        Self {
            ranks: table.key("ranks", "Of infantry in line").read_or(Whole(2..=3), stats.ranks),
            has_caissons: table
                .key("caissons", "Whether a battery has one to each gun")
                .read_or(Flag, stats.has_caissons),
            ..stats
        }
    }

    /// With the keys that a group may set, as well as a unit type.
    pub fn amended(self, table: &mut Table<'_>) -> Self {
        let statuses: Vec<_> = STATUSES.into_iter().zip((0..).map(Status)).collect();
        let most = if self.arm == Arm::General { 1 } else { MOST_FIGURES };
        Self {
            figures: table.key("figures", "Figures in a unit").stat().read_or(Whole(1..=most), self.figures),
            status: table
                .key("status", "From A, veterans, to F, the untrained")
                .read_or(Choice("status", &statuses), self.status),
            own_morale: table
                .key("morale", "Kept apart from the status")
                .stat()
                .read_or_inherit(Whole(1..=6), self.own_morale),
            ..self
        }
    }

    /// Rulebook: where morale is kept, it counts for the tests, and the status for fire. Reading: otherwise A is 6 and F is 1.
    pub fn morale(&self) -> i32 {
        self.own_morale.unwrap_or(6 - self.status.0 as i32)
    }

    /// Its frontage as x and its depth as y, with so many figures.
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

    /// Rulebook: infantry and cavalry by the figure, and a battery by whether it has caissons.
    fn march_depth_mm(&self, figures: i32, constants: &Constants) -> i32 {
        match self.arm {
            Arm::Infantry => figures * constants.sizes.infantry_march_mm,
            arm if arm.is_cavalry() => figures * constants.sizes.cavalry_march_mm,
            _ => constants.sizes.battery_march_mm[usize::from(self.has_caissons)],
        }
    }
}
