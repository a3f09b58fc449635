//! How a commander draws up the groups that have no `at`. All of it is house rules.

use std::cmp::Reverse;

use crate::engine::point::Point;
use crate::rules::miniature::kit::Role;
use crate::rules::skirmish::arm::Arm;
use crate::rules::skirmish::setup::stats::Stats;
use crate::rules::skirmish::{Group, Skirmish};

/// A group as it comes to this battle.
#[derive(Clone, Copy)]
pub(super) struct Contingent<'a> {
    /// The group's index on its side.
    pub index: usize,
    pub group: &'a Group,
    pub stats: &'a Stats,
    pub count: u32,
}

/// A side's groups in ranks, before they are put on the table.
#[derive(Default)]
pub(super) struct BattleOrder {
    /// Each figure's group, and its place: `x` is east of the centre, and `y` behind the front.
    pub places: Vec<(usize, Point)>,
    /// The distance from the front rank to where one more rank would stand behind the last.
    pub depth_mm: i32,
}

impl BattleOrder {
    /// The foot form one line, as wide as they can, with the heaviest in the centre and the riders on both wings.
    /// The shooters stand behind them, and leaders and civilians last. The order of the file plays no part.
    pub fn by_role(game: &Skirmish, mut contingents: Vec<Contingent<'_>>) -> Self {
        let line_of = |it: &Contingent<'_>| match it.stats.arm() {
            Arm::Foot | Arm::Riders => 0,
            Arm::Shooters => 1,
            Arm::Followers => 2,
        };
        contingents.sort_by_key(|it| {
            let unit = &game.unit_types[it.group.unit_type];
            let is_mounted = it.stats.kit.mount.is_some();
            (
                line_of(it),
                is_mounted,
                it.stats.move_mm(is_mounted),
                Reverse(it.stats.kit.weight_kg),
                &unit.name,
                &it.group.name,
            )
        });
        let mut order = Self::default();
        for line in contingents.chunk_by(|one, next| line_of(one) == line_of(next)) {
            order.add_line(game, line);
        }
        order
    }

    /// Each group stands behind the one before: fighters in the order of the file, then shooters, then leaders and
    /// civilians.
    pub fn as_written(game: &Skirmish, mut contingents: Vec<Contingent<'_>>) -> Self {
        contingents.sort_by_key(|it| (it.stats.role != Role::Warrior, it.stats.is_shooter()));
        let mut order = Self::default();
        for contingent in contingents {
            let files = contingent.group.keys.front.unwrap_or(u32::MAX).min(contingent.count).min(table_files(game));
            order.add_side_by_side(game, &[(contingent, files)]);
        }
        order
    }

    /// Adds groups side by side, in as few ranks as the table allows. Groups for which it is still too narrow stand
    /// behind.
    fn add_line(&mut self, game: &Skirmish, line: &[Contingent<'_>]) {
        let most_files = table_files(game);
        let files_in = |it: &Contingent<'_>, ranks: u32| {
            it.group.keys.front.unwrap_or(it.count.div_ceil(ranks)).min(it.count).min(most_files)
        };
        let fewest_ranks = line.iter().map(|it| it.count).sum::<u32>().div_ceil(most_files);
        let fits = |&ranks: &u32| line.iter().map(|it| files_in(it, ranks)).sum::<u32>() <= most_files;
        let ranks = (fewest_ranks..=2 * fewest_ranks).find(fits).unwrap_or(fewest_ranks);
        let mut abreast = Vec::new();
        let mut files_taken = 0;
        for contingent in line {
            let files = files_in(contingent, ranks);
            if files_taken + files > most_files {
                self.add_side_by_side(game, &std::mem::take(&mut abreast));
                files_taken = 0;
            }
            abreast.push((*contingent, files));
            files_taken += files;
        }
        self.add_side_by_side(game, &abreast);
    }

    /// Adds groups, each with its number of files. The first takes the middle files, and each later one those on both
    /// sides.
    fn add_side_by_side(&mut self, game: &Skirmish, groups: &[(Contingent<'_>, u32)]) {
        let spacing = game.constants.reach_mm;
        let all_files = groups.iter().map(|&(_, files)| files as i32).sum::<i32>();
        let east_of_centre = |file: i32| {
            let from_middle = if file % 2 == 0 { -file / 2 } else { (file + 1) / 2 };
            from_middle * spacing - if all_files % 2 == 0 { spacing / 2 } else { 0 }
        };
        let front_mm = self.depth_mm;
        let mut first_file = 0;
        for &(Contingent { index, count, .. }, files) in groups {
            for number in 0..count {
                let x = east_of_centre((first_file + number % files) as i32);
                self.places.push((index, Point { x, y: front_mm + (number / files) as i32 * spacing }));
            }
            self.depth_mm = self.depth_mm.max(front_mm + count.div_ceil(files) as i32 * spacing);
            first_file += files;
        }
    }
}

fn table_files(game: &Skirmish) -> u32 {
    (game.field.size.x / game.constants.reach_mm) as u32 + 1
}
