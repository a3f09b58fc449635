//! How a commander draws up the figures whose groups have no `at`. All of it is house rules.

use crate::engine::point::Point;
use crate::rules::skirmish::command::arm::Arm;
use crate::rules::skirmish::command::plan::Part;
use crate::rules::skirmish::stats::Stats;
use crate::rules::skirmish::{Group, Skirmish};

/// A group as it comes to this battle.
#[derive(Clone, Copy)]
pub(super) struct Contingent<'a> {
    /// The group's index on its side.
    pub index: usize,
    pub group: &'a Group,
    pub stats: &'a Stats,
    pub part: &'a Part,
    pub count: u32,
}

/// A side's figures in ranks, before they are put on the table.
#[derive(Default)]
pub(super) struct BattleOrder {
    /// Each figure's group, and its place: `x` is beside the centre, and `y` behind the front.
    pub places: Vec<(usize, Point)>,
    /// The distance from the front rank to where one more rank would stand behind the last.
    pub depth_mm: i32,
}

impl BattleOrder {
    /// The fighters form one line, as wide as they can, with the riders on both wings. The shooters stand behind them,
    /// and leaders and civilians last. The order of the file plays no part.
    pub fn by_plan(game: &Skirmish, mut contingents: Vec<Contingent<'_>>) -> Self {
        contingents.sort_by_key(|it| {
            (it.part.arm as u8, it.stats.kit.mount.is_some(), it.part.precedence, it.group.unit_type)
        });
        let mut order = Self::default();
        for line in contingents.chunk_by(|one, next| one.part.arm == next.part.arm) {
            order.add_line(game, line);
        }
        order
    }

    /// Each group stands behind the one before: fighters in the order of the file, then shooters, then leaders and
    /// civilians.
    pub fn as_written(game: &Skirmish, mut contingents: Vec<Contingent<'_>>) -> Self {
        contingents.sort_by_key(|it| (it.part.arm == Arm::Followers, it.part.arm == Arm::Shooters));
        let mut order = Self::default();
        for contingent in contingents {
            order.add_line(game, &[contingent]);
        }
        order
    }

    /// Adds figures side by side, the first in the middle and the later ones on both sides. A group with a `front` has
    /// that many files, and stands behind if they are not to be had. All other figures share out the rest evenly.
    fn add_line(&mut self, game: &Skirmish, line: &[Contingent<'_>]) {
        let spacing = game.constants.reach_mm;
        let table_files = (game.field.size.x / spacing) as u32 + 1;
        let own_files = |it: &Contingent<'_>| it.group.keys.front.map(|front| front.min(it.count).min(table_files));
        let loose: u32 = line.iter().filter(|it| own_files(it).is_none()).map(|it| it.count).sum();
        let mut free_files = table_files - loose.min(table_files / 2);
        let (abreast, behind): (Vec<Contingent<'_>>, Vec<_>) = line
            .iter()
            .partition(|it| free_files.checked_sub(own_files(it).unwrap_or(0)).map(|left| free_files = left).is_some());
        let block_files: u32 = abreast.iter().filter_map(own_files).sum();
        let loose_files = loose.min(table_files - block_files);
        let front_mm = self.depth_mm;
        let mut put = |group: usize, file: u32, rank: u32| {
            let y = front_mm + rank as i32 * spacing;
            self.places.push((group, Point { x: beside_centre(file, block_files + loose_files, spacing), y }));
            self.depth_mm = self.depth_mm.max(y + spacing);
        };
        let (mut files_taken, mut loose_placed, mut file, mut rank) = (0, 0, 0, 0);
        for it in &abreast {
            if let Some(files) = own_files(it) {
                (0..it.count).for_each(|number| put(it.index, files_taken + number % files, number / files));
                files_taken += files;
                continue;
            }
            for _ in 0..it.count {
                let begins_file = loose_placed * loose_files % loose < loose_files;
                (file, rank) = if begins_file { (files_taken, 0) } else { (file, rank + 1) };
                put(it.index, file, rank);
                files_taken += u32::from(begins_file);
                loose_placed += 1;
            }
        }
        if !behind.is_empty() {
            self.add_line(game, &behind);
        }
    }
}

/// Where a file stands, of `files` that are counted outward from the middle, on each side in turn.
fn beside_centre(file: u32, files: u32, spacing: i32) -> i32 {
    let from_middle = if file.is_multiple_of(2) { -(file as i32) / 2 } else { (file as i32 + 1) / 2 };
    from_middle * spacing - if files.is_multiple_of(2) { spacing / 2 } else { 0 }
}
