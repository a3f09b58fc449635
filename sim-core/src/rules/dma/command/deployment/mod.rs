//! Where each unit stands at the start: first those whom the scenario places, and then the others by their army's plan.

mod layout;
mod mainland;
mod room;
mod written;

use self::layout::{Body, Layout};
use self::room::{Claim, Room};
use super::commands::{Command, Commands};
use super::plan::BattlePlan;
use crate::document::problem::Problem;
use crate::document::reader::Report;
use crate::engine::event::SideIndex;
use crate::engine::ground::Position;
use crate::rules::dma::field::Field;
use crate::rules::dma::space::board::Board;
use crate::rules::dma::{Group, Side};
use crate::scenario::sides::Edge;

/// For each side and each of its groups, the cells of its units, the foremost first.
pub(crate) type Places = [Vec<Vec<Position>>; 2];

/// What is settled of the deployment before any plan is drawn.
pub(crate) struct Groundwork {
    /// The cells of the groups that have an `at`, at their largest.
    pub written: Places,
    pub taken: Board,
    /// For each side that has other groups on the field, the ground on which they may stand.
    mainlands: [Option<Board>; 2],
}

/// One side, as it is to be deployed in one battle.
pub(crate) struct Muster<'a> {
    pub side: SideIndex,
    /// The units of each of its groups.
    pub counts: &'a [u32],
    pub plan: &'a BattlePlan,
    pub is_concerted: bool,
}

impl Groundwork {
    pub fn new(sides: &[Side; 2], field: &Field, report: &Report) -> Self {
        let mut taken = Board::new(field.grid);
        let written = written::place(sides, field, &mut taken, report);
        for group in sides.iter().flat_map(|side| &side.groups).filter(|group| is_left_to_plan(group)) {
            let (front, width) = (group.keys.front.unwrap_or(0).min(group.size.most()), field.grid.width);
            if front as i32 > width {
                let cause = format!("group `{}` has a front of {front} on a field {width} wide", group.name);
                report.error(group.place.problem(cause).fix("narrow its `front`, or leave it out").of_room());
            }
        }
        let mainland =
            |side: &Side| side.groups.iter().any(is_left_to_plan).then(|| mainland::mainland(field, side.edge));
        Self { written, taken, mainlands: sides.each_ref().map(mainland) }
    }

    /// The cells of each of a side's groups, which are added to `taken`. They are too few only if the field is full.
    pub fn deploy(
        &self,
        muster: &Muster<'_>,
        (sides, commands, field): (&[Side; 2], &Commands, &Field),
        taken: &mut Board,
    ) -> Vec<Vec<Position>> {
        let Muster { side, counts, plan, is_concerted } = *muster;
        let mut places = self.written[side].clone();
        places.iter_mut().zip(counts).for_each(|(cells, &count)| cells.truncate(count as usize));
        let Some(mainland) = &self.mainlands[side] else { return places };
        let commands = commands.all[commands.of_side(side)].iter().zip(&plan.parts);
        let commands: Vec<_> = commands.filter(|(command, _)| is_left_to_plan(command.first(sides))).collect();
        let body = |&(command, &part): &(&Command, _)| {
            let count = command.groups.iter().map(|&group| counts[group] as usize).sum();
            let front = command.first(sides).keys.front.map(|front| front as usize);
            Body { part, count, front, slots: Vec::with_capacity(count) }
        };
        let mut bodies: Vec<_> = commands.iter().map(body).collect();
        let mut layout = Layout::new(field.open.columns(), plan, &bodies);
        if is_concerted {
            layout.arrange_by_role(&mut bodies)
        } else {
            layout.arrange_in_order(&mut bodies)
        }
        let mut claims = claims(bodies, layout.depth(), sides[side].edge, field.grid.length);
        Room { field, taken, mainland: Some(mainland) }.settle(&mut claims);
        for ((command, _), claim) in commands.into_iter().zip(claims) {
            let mut cells = claim.cells.into_iter();
            command.groups.iter().for_each(|&group| places[group].extend(cells.by_ref().take(counts[group] as usize)));
        }
        places
    }
}

/// An army of this `depth` stands with its back to its edge, and a spare row between if its half has the room.
fn claims(bodies: Vec<Body>, depth: i32, edge: Edge, length: i32) -> Vec<Claim> {
    let front = depth - 1 + i32::from(depth + 1 < length / 2);
    let y = |rank: i32| if edge == Edge::South { front - rank } else { length - 1 - front + rank };
    let wanted = |body: Body| body.slots.iter().map(|slot| Position { x: slot.x, y: y(slot.rank) }).collect();
    bodies.into_iter().map(|body| Claim::new(wanted(body), -edge.forward())).collect()
}

fn is_left_to_plan(group: &Group) -> bool {
    group.keys.starts_on_field() && group.keys.at.is_none()
}

pub(crate) fn no_room(group: &Group) -> Problem {
    let cause = format!("there is no room on the field for the {} units of group `{}`", group.size.most(), group.name);
    group.place.problem(cause).fix("enlarge the field, make the group smaller, or hold it in reserve").of_room()
}
