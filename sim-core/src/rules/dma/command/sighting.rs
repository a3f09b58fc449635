//! What an army can see of the enemy's deployment: the groups that the scenario has placed.

use std::ops::RangeInclusive;

use super::commands::Command;
use super::options::Intelligence;
use super::preferences::is_rider;
use crate::engine::event::SideIndex;
use crate::rules::dma::space::grid::Rect;

#[derive(Debug)]
pub(super) struct Sighting {
    /// Twice the x of the middle of his worth. A command that is not placed is taken to stand in the middle of the field.
    pub doubled_centre: i32,
    /// The columns in which he may stand.
    pub columns: RangeInclusive<i32>,
    /// The x of each of his riders who is placed, from west to east.
    pub riders: Vec<i32>,
}

impl Sighting {
    pub fn none(field: Rect) -> Self {
        Self { doubled_centre: field.west + field.east, columns: field.columns(), riders: Vec::new() }
    }

    pub fn of(enemy: SideIndex, known: &Intelligence<'_>) -> Self {
        let unseen = Self::none(known.field);
        let (mut sum, mut total, mut extent, mut riders) = (0, 0, Rect::EMPTY, Vec::new());
        let worth = |command: &Command| command.size * known.appraisal.merits[command.kind].worth;
        for command in known.commands.all[known.commands.of_side(enemy)].iter().filter(|command| worth(command) > 0) {
            let cells = &known.places[enemy][command.groups[0]];
            let doubled: i64 = cells.iter().map(|at| 2 * i64::from(at.x)).sum();
            let centre = doubled.checked_div(cells.len() as i64).unwrap_or(unseen.doubled_centre.into());
            sum += i128::from(worth(command)) * i128::from(centre);
            total += i128::from(worth(command));
            let own = cells.iter().map(|&at| Rect::at(at)).reduce(Rect::union);
            extent = extent.union(own.unwrap_or(known.field));
            if is_rider(&command.first(known.sides).keys) {
                riders.extend(cells.iter().map(|at| at.x));
            }
        }
        riders.sort_unstable();
        match (sum + total / 2).checked_div(total) {
            Some(centre) => Self { doubled_centre: centre as i32, columns: extent.columns(), riders },
            None => unseen,
        }
    }
}
