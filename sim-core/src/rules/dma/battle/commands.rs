//! What is known of each command during a battle: how much of it stands, and where.

use super::morale::Spirit;
use super::{Battle, Unit};
use crate::engine::event::{Observer, SideIndex, UnitId};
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
}

/// What a command does in one step.
#[derive(Clone, Copy)]
pub(super) struct MarchOrder {
    /// The most cells that its units move.
    pub cells: i32,
    /// Whether the enemy is ahead, with nothing between to go round.
    pub is_straight: bool,
    /// Whether none of it can have anything to do with an enemy in this step.
    pub is_far: bool,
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
    /// How far a unit at `depth` is ahead of the heads of its files on average, in hundredths of a cell.
    #[inline]
    pub fn lead(&self, depth: i32) -> i64 {
        100 * i64::from(depth * self.heads - self.heads_depth_total) / i64::from(self.heads.max(1))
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
        Self { troop, part, present: 0, standing: 0, keeps_ranks, stand: Stand::default(), march: None }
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
        self.commands.iter_mut().for_each(|command| command.stand = Stand::default());
        let forward = self.game.sides.each_ref().map(|side| side.edge.forward());
        let enemy_columns = [1, 0].map(|enemy| self.boards[enemy].bounds().columns());
        for &id in &self.order {
            let Unit { troop, cell, morale, .. } = self.units[id.index()];
            if morale.spirit != Spirit::Routing {
                let at = self.field.grid.position(cell);
                let depth = at.y * forward[troop.side];
                let ahead = self.field.grid.step(cell, self.game.forward(troop.side));
                let is_head = enemy_columns[troop.side].contains(&at.x) && !self.boards[troop.side].contains(ahead);
                let stand = &mut self.commands[troop.command].stand;
                stand.count += 1;
                stand.extent = stand.extent.union(Rect::at(at));
                stand.depth_total += depth;
                if is_head {
                    stand.heads += 1;
                    stand.heads_depth_total += depth;
                }
                if stand.foremost.is_none_or(|(_, foremost)| depth > foremost) {
                    stand.foremost = Some((id, depth));
                }
            }
        }
    }

    /// A side's commands that had anybody standing on the field at the latest survey.
    pub(super) fn commands_on_field(&self, side: SideIndex) -> impl Iterator<Item = &CommandState<'a>> + Clone {
        self.commands[self.game.commands.of_side(side)].iter().filter(|command| command.stand.count > 0)
    }
}
