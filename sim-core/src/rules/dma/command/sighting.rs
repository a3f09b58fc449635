//! What an army can see of the enemy's deployment: the groups that the scenario has placed.

use std::ops::RangeInclusive;

use super::commands::Command;
use super::options::Intelligence;
use crate::engine::event::SideIndex;
use crate::rules::dma::space::grid::Rect;

#[derive(Debug)]
pub(super) struct Sighting {
    /// Twice the x of the middle of his worth.
    pub doubled_centre: i32,
    /// The columns of an even line whose worth would be as spread out as his. So a few stragglers do not widen it.
    pub columns: RangeInclusive<i32>,
}

impl Sighting {
    pub fn none(field: Rect) -> Self {
        Self { doubled_centre: field.west + field.east, columns: field.columns() }
    }

    pub fn of(enemy: SideIndex, known: &Intelligence<'_>) -> Self {
        let worth = |command: &Command| command.size * known.appraisal.merits[command.kind].worth;
        let cells = |command: &Command| &known.places[enemy][command.groups[0]];
        let commands = known.commands.all[known.commands.of_side(enemy)].iter().filter(|command| worth(command) > 0);
        if commands.clone().all(|command| cells(command).is_empty()) {
            return Self::none(known.field);
        }
        // A command that is not placed may stand in any column.
        let files = |command: &Command| match &cells(command)[..] {
            [] => Vec::from_iter(known.field.columns()),
            cells => cells.iter().map(|at| at.x).collect(),
        };
        let mean = |of_file: &dyn Fn(i32) -> i32| {
            let (mut sum, mut total) = (0, 0);
            for command in commands.clone() {
                let files = files(command);
                let values: i128 = files.iter().map(|&x| i128::from(of_file(x))).sum();
                sum += i128::from(worth(command)) * values / files.len() as i128;
                total += i128::from(worth(command));
            }
            ((sum + total / 2) / total) as i32
        };
        let doubled_centre = mean(&|x| 2 * x);
        // In an even line, a unit is on average a quarter of the width from the centre.
        let doubled_half_width = mean(&|x| 2 * (2 * x - doubled_centre).abs());
        let [west, east] = [doubled_centre - doubled_half_width + 1, doubled_centre + doubled_half_width];
        Self { doubled_centre, columns: west.div_euclid(2)..=east / 2 }
    }
}
