//! Set-ups that are allowed, but are probably mistakes.

use super::trait_warnings::useless_weapon;
use super::troops::Troop;
use crate::document::exact::Exact;
use crate::document::reader::Report;
use crate::engine::event::SideIndex;
use crate::rules::dma::constants::Terrain;
use crate::rules::dma::keys::{Algorithm, GroupKeys};
use crate::rules::dma::space::board::Board;
use crate::rules::dma::space::grid::{Cell, Ways};
use crate::rules::dma::{Dma, Group};
use crate::scenario::plan::Order;

pub(super) fn warn(game: &Dma, report: &Report) {
    let has_fighters = |side| starting_cells(game, side).any(|(troop, _)| troop.stats.is_fighter());
    for (index, side) in game.sides.iter().enumerate() {
        if !has_fighters(index) {
            let cause =
                format!("`{}` has no fighter on the field or in reserve, so every battle ends at once", side.name);
            let fix = "it needs at least one unit whose attack can hurt, and on a pass that unit must stand within it";
            report.warn(side.place.problem(cause).fix(fix));
        }
        for group in &side.groups {
            if group.keys.arrival.is_some_and(|arrival| arrival.step > game.max_steps) {
                warn_about(group, "arrives after the last step", "raise `max_steps`", report);
            }
            warn_of_towers(game, group, report);
            warn_of_weapons(game, index, group, report);
            warn_of_prey(game, index, group, report);
        }
    }
    refuse_prey_of_no_hunter(game, report);
    let goes_forward = |keys: &GroupKeys, order: Option<_>| {
        keys.stats.speed > 0 && order.unwrap_or(Order::Follow(keys.orders.algorithm)) != Order::Follow(Algorithm::Hold)
    };
    game.plans.warn_of_dead_entries(&game.sides, game.max_steps, Exact::whole(1), goes_forward, report);
    if has_fighters(0) && has_fighters(1) && !may_meet(game) {
        let cause = "the sides can never meet, so every battle is a draw";
        let fix = "somebody who can attack must be able to get in reach: check weapons, algorithms and walls";
        report.warn(game.field_keys.place.problem(cause).fix(fix));
    }
}

pub(super) fn warn_about(group: &Group, cause: &str, fix: &str, report: &Report) {
    report.warn(group.place.problem(format!("group `{}` {cause}", group.name)).fix(fix));
}

fn refuse_idle(group: &Group, cause: &str, fix: &str, report: &Report) {
    report.refuse_idle(group.place.problem(format!("group `{}` {cause}", group.name)).fix(fix));
}

fn warn_of_towers(game: &Dma, group: &Group, report: &Report) {
    let field = &game.field_keys;
    let is_tower = group.keys.orders.algorithm == Algorithm::SiegeTower;
    if is_tower && field.assault && field.terrain == Terrain::Swamp && game.constants.swamp_height < 0 {
        let cause = "has siege towers in a swamp assault, and each will bridge its first cell";
        warn_about(group, cause, "give them a causeway of height 0", report);
    }
}

fn warn_of_weapons(game: &Dma, side: SideIndex, group: &Group, report: &Report) {
    let stats = &group.keys.stats;
    let threats = game.troops.of_side(1 - side).filter(|enemy| enemy.stats.is_armed);
    let slower_threats = threats.filter(|enemy| enemy.pace() < stats.speed);
    let needed_range = slower_threats.map(|enemy| enemy.pace() + 2).max().unwrap_or(0);
    if group.keys.orders.algorithm == Algorithm::Skirmish && stats.shoots() && stats.range < needed_range {
        let fix = format!("give it a range of {needed_range} or more");
        warn_about(group, "skirmishes, and will back away from some enemies before they are in range", &fix, report);
    }
    if let Some((cause, fix)) = useless_weapon(stats, game) {
        refuse_idle(group, cause, fix, report);
    }
}

fn warn_of_prey(game: &Dma, side: SideIndex, group: &Group, report: &Report) {
    let keys = &group.keys;
    let is_fielded = |prey: &usize| game.sides[1 - side].groups.iter().any(|enemy| enemy.unit_type == *prey);
    if let Some(prey) = keys.orders.prey.filter(|prey| keys.ever_follows(Algorithm::Hunt) && !is_fielded(prey)) {
        let cause = format!("hunts `{}`, which the enemy does not field", game.unit_types[prey].name);
        let fix = "it will advance on the nearest enemy; name another `prey` if that is not meant";
        warn_about(group, &cause, fix, report);
    }
}

fn refuse_prey_of_no_hunter(game: &Dma, report: &Report) {
    for (index, unit) in game.unit_types.iter().enumerate() {
        let groups = || game.sides.iter().flat_map(|side| &side.groups).filter(|group| group.unit_type == index);
        let is_idle = groups().next().is_some() && !groups().any(|group| group.keys.ever_follows(Algorithm::Hunt));
        if let Some(place) = &unit.stats.prey_place
            && is_idle
            && unit.stats.orders.algorithm != Algorithm::Hunt
        {
            let problem = place.problem(format!("`{}` has a `prey`, but none of its groups hunts", unit.name));
            report.refuse_idle(problem.fix("add `algorithm = \"hunt\"`, or remove `prey`"));
        }
    }
}

/// Every cell on which one of the side's units may begin, reserves included.
fn starting_cells(game: &Dma, side: SideIndex) -> impl Iterator<Item = (&Troop, Cell)> {
    let groups = game.sides[side].groups.iter().zip(&game.typical_places[side]).zip(game.troops.of_side(side));
    groups.flat_map(move |((group, cells), troop)| {
        let arrives = group.keys.reserve && group.size.most() > 0;
        let edge = arrives.then(|| game.edge_row(side).positions()).into_iter().flatten();
        let on_field = cells.iter().copied().chain(edge).filter(|&at| game.field.open.contains(at));
        let late = game.entrances[side][troop.group].iter().copied().filter(|_| group.size.most() > 0);
        on_field.map(|at| game.field.grid.cell(at)).chain(late).map(move |cell| (troop, cell))
    })
}

/// False only if no attack can ever be made; friends in the way are not considered.
fn may_meet(game: &Dma) -> bool {
    if !game.plans.is_empty() || game.troops.all.iter().any(|troop| troop.algorithm == Algorithm::SiegeTower) {
        return true;
    }
    let field = &game.field;
    let grid = game.field.grid;
    let roams_freely = |troop: &Troop| troop.ever_moves() && troop.stats.is_armed && field.walls().is_none();
    if (0..2).flat_map(|side| starting_cells(game, side)).any(|(troop, _)| roams_freely(troop)) {
        return true;
    }
    (0..2).any(|side| {
        let mut targets = roaming_area(game, 1 - side, |_| true);
        for (_, cell) in starting_cells(game, 1 - side) {
            targets.insert(cell);
        }
        let strikes_from =
            |cell: Cell| targets.contains(cell) || !(targets.around(cell) & field.links(cell)).is_empty();
        let shoots_from = |cell: Cell, range: u32| targets.has_any_within(range as i32, grid.position(cell));
        let attacks_at_once = |(troop, cell): (&Troop, Cell)| {
            (troop.stats.is_armed && strikes_from(cell))
                || (troop.stats.shoots() && shoots_from(cell, troop.stats.range))
        };
        let shooters = game.troops.of_side(side).filter(|troop| troop.ever_moves() && troop.stats.shoots());
        let longest_range = shooters.map(|troop| troop.stats.range).max().unwrap_or(0);
        // Inside an area, the cells nearest to anything outside it lie along its walls.
        let may_shoot_from =
            |cell| targets.contains(cell) || (field.links(cell) != Ways::ALL && shoots_from(cell, longest_range));
        starting_cells(game, side).any(attacks_at_once)
            || roaming_area(game, side, |troop| troop.stats.is_armed).cells().into_iter().any(strikes_from)
            || roaming_area(game, side, |troop| troop.stats.shoots()).cells().into_iter().any(may_shoot_from)
    })
}

/// The cells that the side's chosen troops can walk to.
fn roaming_area(game: &Dma, side: SideIndex, is_chosen: impl Fn(&Troop) -> bool) -> Board {
    let mut area = Board::new(game.field.grid);
    let walkers = starting_cells(game, side).filter(|(troop, _)| troop.ever_moves() && is_chosen(troop));
    let mut unexplored: Vec<_> = walkers.map(|(_, cell)| cell).collect();
    while let Some(cell) = unexplored.pop() {
        area.insert(cell);
        for way in game.field.links(cell) & !area.around(cell) {
            let next = game.field.grid.step(cell, way);
            area.insert(next);
            unexplored.push(next);
        }
    }
    area
}
