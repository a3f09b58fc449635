//! Where the groups that arrive late come on. This is a house rule.

use crate::document::reader::Report;
use crate::engine::point::Point;
use crate::rules::dma::field::Field;
use crate::rules::dma::space::grid::Cell;
use crate::rules::dma::{Group, Side};

/// For each of a side's groups, the cells of the edge on which it arrives, the nearest to its `at` first. They reach as
/// far as its `front` allows, or up to a wall or water. A group that is there from the start has none.
pub(super) fn entrances(side: &Side, field: &Field, max_climb: i32, report: &Report) -> Vec<Vec<Cell>> {
    let open = field.open;
    let cell = |at: Point| field.grid.cell(at.into());
    let origin = Point { x: open.west, y: open.south };
    let corner = Point { x: open.east - open.west, y: open.north - open.south };
    let entrance = |group: &Group| {
        let Some(border) = group.keys.arrival.map(|arrival| arrival.border(side.edge)) else { return Vec::new() };
        let wanted = group.keys.at.as_ref().map_or(corner.scaled(1, 2), |(at, _)| Point::from(*at) - origin);
        let middle = origin + border.nearest(wanted, corner);
        if field.is_water(cell(middle)) {
            let cause = format!("group `{}` would arrive in the water at [{}, {}]", group.name, middle.x, middle.y);
            report.error(group.place.problem(cause).fix("give it another `at` or `from`").of_room());
        }
        let outward = |way: Point| {
            let is_joined = |from: Point, to: Point| {
                open.contains(to.into())
                    && !field.is_water(cell(to))
                    && (field.height(cell(from)) - field.height(cell(to))).abs() <= max_climb
            };
            std::iter::successors(Some(middle), move |&at| Some(at + way).filter(|&next| is_joined(at, next)))
                .collect::<Vec<_>>()
        };
        let mut places = [outward(Point::default() - border.along()), outward(border.along()).split_off(1)].concat();
        places.sort_by_key(|&at| (at - middle).length());
        places.into_iter().take(group.keys.front.map_or(usize::MAX, |front| front as usize)).map(cell).collect()
    };
    side.groups.iter().map(entrance).collect()
}
