//! The groups that the scenario places with `at`.

use super::room::{Claim, Room};
use super::{Places, no_room};
use crate::document::problem::Problem;
use crate::document::reader::Report;
use crate::engine::ground::Position;
use crate::rules::dma::field::Field;
use crate::rules::dma::space::board::Board;
use crate::rules::dma::{Group, Side};
use crate::scenario::ranks::Ranks;

/// Their cells, which are added to `taken`. Any other group has none.
pub(super) fn place(sides: &[Side; 2], field: &Field, taken: &mut Board, report: &Report) -> Places {
    let mut wishes = Vec::new();
    for (index, side) in sides.iter().enumerate() {
        for (number, group) in side.groups.iter().enumerate().filter(|(_, group)| group.keys.starts_on_field()) {
            match ranks_as_written(group, side, field) {
                Some(Ok(ranks)) => wishes.push((index, number, ranks)),
                Some(Err(problem)) => report.error(problem.of_room()),
                None => {}
            }
        }
    }
    let claim = |&(side, group, ranks): &(usize, usize, Ranks)| {
        Claim::new(ranks.positions(sides[side].groups[group].size.most()).collect(), ranks.backward)
    };
    let mut claims: Vec<_> = wishes.iter().map(claim).collect();
    Room { field, taken, mainland: None }.settle(&mut claims);
    let mut places = sides.each_ref().map(|side| vec![Vec::new(); side.groups.len()]);
    for (claim, (side, number, ranks)) in claims.into_iter().zip(wishes) {
        let group = &sides[side].groups[number];
        if claim.is_met() {
            warn_if_front_moved(group, ranks, &claim.cells, report);
        } else {
            report.error(no_room(group));
        }
        places[side][number] = claim.cells;
    }
    places
}

fn ranks_as_written(group: &Group, side: &Side, field: &Field) -> Option<Result<Ranks, Problem>> {
    let (corner, place) = group.keys.at.as_ref()?;
    let whole = field.grid.whole();
    if !whole.contains(*corner) {
        let cause = format!("group `{}` starts at [{}, {}], off the field", group.name, corner.x, corner.y);
        let fix = format!("x runs from 0 to {} and y from 0 to {}", whole.east, whole.north);
        return Some(Err(place.problem(cause).fix(fix)));
    }
    let front = group.keys.front.map_or(field.grid.width - corner.x, |front| front as i32);
    Some(Ok(Ranks { corner: *corner, front, spacing: 1, backward: -side.edge.forward() }))
}

/// Further ranks give way as a group grows, but a front rank that cannot stand as written is more likely a slip.
fn warn_if_front_moved(group: &Group, wanted: Ranks, cells: &[Position], report: &Report) {
    let mut front_rank = wanted.positions(group.size.most()).take(wanted.front as usize);
    let is_written_front_moved = group.keys.front.is_some() && front_rank.any(|at| !cells.contains(&at));
    if is_written_front_moved || !cells.contains(&wanted.corner) {
        let cause = format!(
            "the front rank of group `{}` is partly on cells that are taken, in the water or off the field",
            group.name
        );
        let fix = "those units stand nearby; change its `at` or `front` if that is not meant";
        report.warn(group.place.problem(cause).fix(fix));
    }
}
