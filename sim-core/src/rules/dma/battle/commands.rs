//! What is known of each command during a battle: how much of it stands, and where.

use std::ops::RangeInclusive;

use super::Battle;
use super::morale::Spirit;
use crate::engine::event::{Observer, SideIndex, UnitId};
use crate::rules::dma::command::commands::Command;
use crate::rules::dma::command::plan::Part;
use crate::rules::dma::setup::troops::Troop;
use crate::rules::dma::space::grid::Rect;

pub(super) struct CommandState<'a> {
    /// The troop as which its first group begins the battle.
    pub troop: &'a Troop,
    pub part: Part,
    /// Its units that have been on the field, in reserve, or due to come on; less any that withdrew.
    pub present: u32,
    /// Those that have neither been lost nor are running.
    pub standing: u32,
    /// Whether it keeps its place in the army until that meets the enemy.
    pub keeps_ranks: bool,
    pub stand: Stand,
    /// How it is to move in this step. `None` leaves that to each unit.
    pub march: Option<MarchOrder>,
    /// Whether it is of the line and has been let go, so that its army has no more to say to it.
    pub is_loose: bool,
}

/// What a command does in one step.
#[derive(Clone, Copy)]
pub(super) struct MarchOrder {
    /// The most cells that its units move.
    pub cells: i32,
    /// Whether the enemy is ahead, with nothing between to go round.
    pub is_straight: bool,
    /// A unit that is farther forward than this has got ahead of its command.
    pub dressed_depth: i32,
    /// Whether it has only to go straight ahead, and none of it can have anything to do with an enemy in this step.
    pub is_far: bool,
    /// Whether the ground before it is level and good, and straight ahead is the way for all of it.
    pub is_easy: bool,
}

impl MarchOrder {
    /// A unit at a `depth` ahead of its command goes a cell less, so that a line that has been disturbed forms again.
    #[inline]
    pub fn cells_from(&self, depth: i32) -> i32 {
        (self.cells - i32::from(depth > self.dressed_depth)).max(0)
    }
}

/// Where a command's standing units are as a step begins. A depth is `y` times the side's way forward.
#[derive(Clone, Copy, Default)]
pub(super) struct Stand {
    pub count: i32,
    pub extent: Rect,
    depth_total: i32,
    /// Its units that are opposite the enemy and have no friend right ahead, and the total of their depths.
    heads: i32,
    heads_depth_total: i32,
    /// The unit that is farthest forward, and its depth.
    pub foremost: Option<(UnitId, i32)>,
}

impl Stand {
    /// The greatest depth that is at most `lead` hundredths of a cell ahead of the heads of its files on average.
    pub fn depth_with_lead(&self, lead: i64) -> i32 {
        let [heads, total] = [self.heads, self.heads_depth_total].map(i64::from);
        (100 * total + (lead + 1) * heads - 1).checked_div_euclid(100 * heads).map_or(i32::MAX, |depth| depth as i32)
    }

    /// The depth of its front rank. A unit or two who have gone ahead do not count.
    pub fn front(self) -> i32 {
        let ranks = (self.count - 1) / (self.extent.east - self.extent.west + 1) + 1;
        let middle = -(-self.depth_total).div_euclid(self.count);
        self.foremost.map_or(0, |(_, depth)| depth.min(middle + ranks / 2))
    }
}

impl<'a> CommandState<'a> {
    pub fn new(troop: &'a Troop, part: Part, keeps_ranks: bool) -> Self {
        Self {
            troop,
            part,
            present: 0,
            standing: 0,
            keeps_ranks,
            stand: Stand::default(),
            march: None,
            is_loose: false,
        }
    }

    pub fn worth_on_field(&self) -> u64 {
        self.stand.count as u64 * self.troop.worth
    }
}

impl<'a, O: Observer> Battle<'a, O> {
    /// Notes that a unit has joined the battle, or has rallied.
    pub(super) fn count_standing(&mut self, troop: &Troop) {
        self.armies[troop.side].worth += troop.worth;
        self.commands[troop.command].standing += 1;
    }

    /// Notes that a unit that stood has routed, or has left the field.
    pub(super) fn count_gone(&mut self, troop: &Troop) {
        self.armies[troop.side].worth -= troop.worth;
        self.commands[troop.command].standing -= 1;
    }

    /// Finds where each command stands.
    pub(super) fn survey(&mut self) {
        let enemy_columns = [1, 0].map(|enemy| self.boards[enemy].bounds().columns());
        for (index, command) in self.game.commands.all.iter().enumerate() {
            self.commands[index].stand = self.stand_of(command, &enemy_columns[command.side]);
        }
    }

    fn stand_of(&self, command: &Command, enemy_columns: &RangeInclusive<i32>) -> Stand {
        let (grid, friends) = (self.field.grid, &self.boards[command.side]);
        let (way, forward) = (self.game.forward(command.side), self.game.sides[command.side].edge.forward());
        let (mut stand, mut foremost) = (Stand::default(), (UnitId(0), i32::MIN));
        for &group in &command.groups {
            let numbers = self.armies[command.side].groups[group].units.clone();
            for (unit, number) in self.units[numbers.start as usize..numbers.end as usize].iter().zip(numbers) {
                if unit.is_on_field && unit.morale.spirit != Spirit::Routing {
                    let at = grid.position(unit.cell);
                    let depth = at.y * forward;
                    let is_head = !friends.contains(grid.step(unit.cell, way)) & enemy_columns.contains(&at.x);
                    stand.count += 1;
                    stand.extent = stand.extent.union(Rect::at(at));
                    stand.depth_total += depth;
                    stand.heads += i32::from(is_head);
                    stand.heads_depth_total += depth * i32::from(is_head);
                    foremost = if depth > foremost.1 { (UnitId(number), depth) } else { foremost };
                }
            }
        }
        Stand { foremost: (stand.count > 0).then_some(foremost), ..stand }
    }

    /// A side's commands that had anybody standing on the field at the latest survey.
    pub(super) fn commands_on_field(&self, side: SideIndex) -> impl Iterator<Item = &CommandState<'a>> + Clone {
        self.commands[self.game.commands.of_side(side)].iter().filter(|command| command.stand.count > 0)
    }
}
