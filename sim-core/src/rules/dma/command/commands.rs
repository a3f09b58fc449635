//! The bodies in which troops deploy, march and take heart. How a scenario cuts them into groups does not matter.

use std::ops::Range;

use super::preferences::skirmishes;
use crate::engine::event::SideIndex;
use crate::rules::dma::{Group, Side};
use crate::scenario::plan::GroupId;

/// Sizes are in thousandths of a unit.
pub(crate) const THOUSAND: u64 = 1000;

/// A group that has a place, a shape or a plan of its own; or all of a side's other groups that are alike.
#[derive(Debug)]
pub(crate) struct Command {
    pub side: SideIndex,
    /// Indices among the side's groups. There is at least one.
    pub groups: Vec<usize>,
    /// Its index among the kinds of unit: the unit types, and the versions of them that groups have. Those who
    /// skirmish are a kind apart.
    pub kind: usize,
    /// Its units on average, in thousandths. Those who arrive late are unknown until then, and count for none unless
    /// their side has nobody else.
    pub size: u64,
}

impl Command {
    /// The group that speaks for all.
    pub fn first<'a>(&self, sides: &'a [Side; 2]) -> &'a Group {
        &sides[self.side].groups[self.groups[0]]
    }
}

#[derive(Debug)]
pub(crate) struct Commands {
    /// The first side's, then the second's.
    pub all: Vec<Command>,
    /// How many are the first side's.
    firsts: usize,
    /// For each side and each of its groups, the index of its command.
    of_groups: [Vec<usize>; 2],
    /// For each kind, a group of it.
    kinds: Vec<GroupId>,
}

impl Commands {
    pub fn form(sides: &[Side; 2]) -> Self {
        let mut commands = Self { all: Vec::new(), firsts: 0, of_groups: Default::default(), kinds: Vec::new() };
        for (side, Side { groups, .. }) in sides.iter().enumerate() {
            commands.firsts = commands.all.len();
            (0..groups.len()).for_each(|group| commands.enrol(sides, GroupId { side, group }));
        }
        commands
    }

    fn enrol(&mut self, sides: &[Side; 2], id: GroupId) {
        let find = |id: GroupId| &sides[id.side].groups[id.group];
        let group = find(id);
        let is_like = |other: &Group| {
            other.unit_type == group.unit_type
                && other.keys.stats.is_like(&group.keys.stats)
                && skirmishes(other) == skirmishes(group)
        };
        let kind = self.kinds.iter().position(|&other| is_like(find(other))).unwrap_or_else(|| {
            self.kinds.push(id);
            self.kinds.len() - 1
        });
        let takes_it = |it: &Command| it.side == id.side && it.kind == kind && have_like_orders(it.first(sides), group);
        let index = self.all.iter().position(takes_it).unwrap_or_else(|| {
            self.all.push(Command { side: id.side, groups: Vec::new(), kind, size: 0 });
            self.all.len() - 1
        });
        self.all[index].groups.push(id.group);
        let is_on_time = |group: &Group| group.keys.arrival.is_none() && group.size.most() > 0;
        if is_on_time(group) || !sides[id.side].groups.iter().any(is_on_time) {
            self.all[index].size += (group.size.mean().millionths() as u64).div_ceil(THOUSAND);
        }
        self.of_groups[id.side].push(index);
    }

    pub fn index_of(&self, id: GroupId) -> usize {
        self.of_groups[id.side][id.group]
    }

    /// The indices of a side's commands.
    pub fn of_side(&self, side: SideIndex) -> Range<usize> {
        if side == 0 { 0..self.firsts } else { self.firsts..self.all.len() }
    }

    /// A group of each kind.
    pub fn kinds<'a>(&self, sides: &'a [Side; 2]) -> Vec<&'a Group> {
        self.kinds.iter().map(|id| &sides[id.side].groups[id.group]).collect()
    }
}

fn have_like_orders(one: &Group, other: &Group) -> bool {
    let shared = |Group { keys, .. }: &Group| {
        let is_apart =
            keys.at.is_some() || keys.front.is_some() || keys.arrival.is_some() || keys.plan.orders().next().is_some();
        (!is_apart).then_some((keys.orders.algorithm, keys.orders.prey, keys.wait, keys.reserve, keys.is_surprised))
    };
    shared(one).is_some() && shared(one) == shared(other)
}
