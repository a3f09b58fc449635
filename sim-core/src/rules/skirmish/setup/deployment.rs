//! Where each group stands at the start.

use super::arrangement;
use super::room::Room;
use super::stats::Stats;
use crate::document::exact::Exact;
use crate::document::problem::Problem;
use crate::document::reader::Report;
use crate::engine::event::SideIndex;
use crate::engine::ground::Position;
use crate::engine::point::Point;
use crate::rules::miniature::kit::Role;
use crate::rules::skirmish::constants::Constants;
use crate::rules::skirmish::field::Field;
use crate::rules::skirmish::{Group, Side, Skirmish};
use crate::scenario::ranks::Ranks;
use crate::scenario::sides::{Edge, UnitType};

/// A figure that a campaign brings, with the rank that he has earned.
pub(crate) struct Recruit {
    pub group: usize,
    pub stats: Stats,
}

struct Occupancy<'a> {
    field: &'a Field,
    constants: &'a Constants,
    unit_types: &'a [UnitType<Stats>],
    /// Every place that a figure may take, with its group and its side.
    taken: Vec<(Point, &'a Group, &'a Side)>,
}

/// Where a group stands at the start.
pub(crate) enum Stand {
    Ranks(Ranks),
    /// One for each figure that it may have.
    Places(Vec<Point>),
}

impl Stand {
    /// The west end of the front, for a side that faces `forward`; `None` if nobody stands there.
    pub fn corner(&self, forward: i32) -> Option<Point> {
        match self {
            Self::Ranks(ranks) => Some(ranks.corner.into()),
            Self::Places(places) => places.iter().copied().min_by_key(|at| (-at.y * forward, at.x)),
        }
    }
}

pub(super) fn deploy(game: &Skirmish, report: &Report) -> [Vec<Stand>; 2] {
    if !game.constants.makes_room {
        let ranks = deploy_in_ranks(game, report);
        if !is_arranged(game) || report.check().is_err() {
            return ranks.map(|groups| groups.into_iter().map(Stand::Ranks).collect());
        }
    }
    arrangement::deploy(game, report)
}

/// Whether figures are placed one by one, and not as whole blocks of ranks.
fn is_arranged(game: &Skirmish) -> bool {
    game.constants.makes_room || game.constants.deploys_for_clock || game.is_concerted.contains(&true)
}

/// How far from its own edge a side's last rank stands.
pub(super) fn edge_margin_mm(size: Point, constants: &Constants) -> i32 {
    constants.melee.measures.step_mm.min(size.y / 8)
}

/// Places the groups that say where they stand, then the others round them.
fn deploy_in_ranks(game: &Skirmish, report: &Report) -> [Vec<Ranks>; 2] {
    let Skirmish { sides, unit_types, field, constants, .. } = game;
    let mut occupancy = Occupancy { field, constants, unit_types, taken: Vec::new() };
    let mut order: Vec<_> =
        (0..2).flat_map(|side| (0..sides[side].groups.len()).rev().map(move |index| (side, index))).collect();
    // From a side's own edge forward: leaders and civilians, shooters, the rest; the first written foremost.
    order.sort_by_key(|&(side, index)| {
        let group = &sides[side].groups[index];
        let stats = &unit_types[group.unit_type].stats;
        (group.keys.at.is_none(), stats.role == Role::Warrior, !stats.is_shooter())
    });
    let mut depths = [edge_margin_mm(field.size, constants); 2];
    let mut placed = Vec::new();
    for (side, index) in order {
        let group = &sides[side].groups[index];
        match occupancy.place(group, &sides[side], &mut depths[side]) {
            Ok(ranks) => placed.push((side, index, ranks)),
            Err(problem) => report.error(problem),
        }
    }
    placed.sort_by_key(|&(_, index, _)| index);
    [0, 1].map(|side| placed.iter().filter(|group| group.0 == side).map(|group| group.2).collect())
}

/// Where `count` figures of a group stand at the start, or come on.
pub(crate) fn places(game: &Skirmish, side: SideIndex, index: usize, count: u32) -> Vec<Point> {
    match (game.sides[side].groups[index].keys.arrival, &game.stands[side][index]) {
        (Some(_), _) if game.constants.makes_room => arrangement::arrival_places(game, side, index, count),
        (Some(_), _) => places_on_border(game, side, index, count),
        (None, Stand::Ranks(ranks)) => ranks.positions(count).map(Point::from).collect(),
        (None, Stand::Places(places)) => places[..count as usize].to_vec(),
    }
}

pub(super) fn places_on_border(game: &Skirmish, side: SideIndex, index: usize, count: u32) -> Vec<Point> {
    let keys = &game.sides[side].groups[index].keys;
    let size = game.field.size;
    let spacing = game.constants.reach_mm;
    let arrival = keys.arrival.expect("only a late group comes over a border");
    let at = keys.at.as_ref().map_or(size.scaled(1, 2), |(at, _)| *at);
    arrival.border(game.sides[side].edge).places(at, size, count, keys.front, Point { x: spacing, y: spacing })
}

fn can_stand(game: &Skirmish, stats: &Stats, at: Point) -> bool {
    game.field.contains(at) && stats.standing_gait().can_enter(game.field.surface(at))
}

pub(super) fn check_arrivals(game: &Skirmish, report: &Report) {
    for (side, Side { groups, .. }) in game.sides.iter().enumerate() {
        for (index, group) in groups.iter().enumerate().filter(|(_, group)| group.keys.arrival.is_some()) {
            let stats = &game.unit_types[group.unit_type].stats;
            if !places(game, side, index, group.size.most()).into_iter().all(|at| can_stand(game, stats, at)) {
                let cause =
                    format!("group `{}` would arrive on ground that it cannot enter, or run off the field", group.name);
                report.error(group.place.problem(cause).fix("give it another `at` or `front`"));
            }
        }
    }
}

/// House: a campaign's groups stand as the scenario has them. A man for whom his group has no place
/// stands on the nearest free one in his side's half; `None` if there is none.
pub(crate) fn place_recruits(game: &Skirmish, recruits: &[Vec<Recruit>; 2]) -> [Vec<Option<Point>>; 2] {
    if is_arranged(game) {
        return arrangement::place_recruits(game, recruits);
    }
    let mut room = Room::new(&game.field, &game.constants);
    [0, 1].map(|side| {
        let groups = recruits[side].chunk_by(|one, next| one.group == next.group);
        groups.flat_map(|members| place_members(game, side, members, &mut room)).collect()
    })
}

/// The places of one group's recruits. Those who are there from the start take theirs from `room`.
fn place_members(game: &Skirmish, side: SideIndex, members: &[Recruit], room: &mut Room<'_>) -> Vec<Option<Point>> {
    let Recruit { group: group_index, stats } = &members[0];
    let group = &game.sides[side].groups[*group_index];
    let count = members.len() as u32;
    let is_late = group.keys.arrival.is_some();
    let written = places(game, side, *group_index, if is_late { count } else { count.min(group.size.most().max(1)) });
    let gait = stats.standing_gait();
    let mut take = |at: &Point| if is_late { can_stand(game, stats, *at) } else { room.take(*at, gait) };
    // A place that is taken stays so, so each search goes on from where the last one round that place stopped.
    let mut searches: Vec<_> = written.iter().map(|&wanted| places_near(game, side, wanted)).collect();
    let place_of = |index: usize| {
        let own = written.get(index).copied().filter(&mut take);
        own.or_else(|| searches[index % written.len()].find(&mut take))
    };
    (0..members.len()).map(place_of).collect()
}

/// The places in the side's own half, the nearest first: those close by, then those farther, then the whole table's.
fn places_near(game: &Skirmish, side: SideIndex, wanted: Point) -> impl Iterator<Item = Point> {
    let size = game.field.size;
    let spacing = game.constants.reach_mm;
    let forward = game.sides[side].edge.forward();
    [2 * spacing, 6 * spacing, size.x + size.y].into_iter().flat_map(move |mm| {
        let columns = (wanted.x - mm).max(0) / spacing..=(wanted.x + mm).min(size.x) / spacing;
        let rows = (wanted.y - mm).max(0) / spacing..=(wanted.y + mm).min(size.y) / spacing;
        let lattice = rows.flat_map(|y| columns.clone().map(move |x| Point { x: x * spacing, y: y * spacing }));
        let mut places: Vec<_> = lattice.filter(|at| (2 * at.y - size.y) * forward < 0).collect();
        places.sort_by_key(|at| (*at - wanted).dot(*at - wanted));
        places
    })
}

/// Every place that the group may take, whichever way its budget is rounded.
fn footprint(ranks: Ranks, group: &Group) -> impl Iterator<Item = Point> {
    let fewer = if group.size.fewest < group.size.most() { group.size.fewest } else { 0 };
    ranks.positions(group.size.most()).chain(ranks.positions(fewer)).map(Point::from)
}

impl<'a> Occupancy<'a> {
    fn place(&mut self, group: &'a Group, side: &'a Side, depth: &mut i32) -> Result<Ranks, Problem> {
        let edge = side.edge;
        let size = self.field.size;
        let spacing = self.constants.reach_mm;
        let backward = -edge.forward();
        let front_from = |x: i32| group.keys.front.map_or((size.x - x).max(0) / spacing + 1, |front| front as i32);
        if group.keys.arrival.is_some() {
            // It takes no ground at the start, and `places` finds where it comes on.
            return Ok(Ranks { corner: Position { x: 0, y: 0 }, front: 1, spacing, backward });
        }
        let ranks = if let Some((corner, place)) = &group.keys.at {
            let ranks = Ranks { corner: (*corner).into(), front: front_from(corner.x), spacing, backward };
            if let Some(cause) = self.obstacle(ranks, group) {
                let fix =
                    format!("move it, or change its `front`; further ranks stand toward the {} edge", edge.name());
                return Err(place.problem(format!("group `{}` of `{}` {cause}", group.name, side.name)).fix(fix));
            }
            ranks
        } else {
            let count = group.size.most().max(1) as i32;
            let front = front_from(0).min(count);
            let centred = |front_depth: i32| {
                let y = if edge == Edge::South { front_depth } else { size.y - front_depth };
                Ranks { corner: Position { x: (size.x - (front - 1) * spacing) / 2, y }, front, spacing, backward }
            };
            let mut depths = (*depth + (count - 1) / front * spacing..=size.y).step_by(spacing as usize);
            let front_depth =
                depths.find(|&depth| self.obstacle(centred(depth), group).is_none()).ok_or_else(|| {
                    let cause =
                        format!("there is no room on the field for the {count} figures of group `{}`", group.name);
                    group.place.problem(cause).fix("make the group smaller, narrow its `front`, or place it with `at`")
                })?;
            *depth = front_depth + spacing;
            centred(front_depth)
        };
        self.taken.extend(footprint(ranks, group).map(|at| (at, group, side)));
        Ok(ranks)
    }

    /// Why the group cannot stand there, if it cannot.
    fn obstacle(&self, ranks: Ranks, group: &Group) -> Option<String> {
        let gait = self.unit_types[group.unit_type].stats.standing_gait();
        let steps = |mm| -> Exact { self.constants.melee.measures.steps(mm) };
        footprint(ranks, group).find_map(|at| {
            let cause = if !self.field.contains(at) {
                format!(
                    "runs off the field, which is {} by {} steps,",
                    steps(self.field.size.x),
                    steps(self.field.size.y)
                )
            } else if !gait.can_enter(self.field.surface(at)) {
                "stands on ground that it cannot enter".to_owned()
            } else {
                let (_, other, side) =
                    self.taken.iter().find(|other| at.is_within(self.constants.base_mm - 1, other.0))?;
                format!("overlaps group `{}` of `{}`", other.name, side.name)
            };
            Some(format!("{cause} at [{}, {}]", steps(at.x), steps(at.y)))
        })
    }
}
