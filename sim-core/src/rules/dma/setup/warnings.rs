//! Set-ups that are allowed, but are probably mistakes.

use super::troops::Troop;
use crate::document::reader::Report;
use crate::engine::event::SideIndex;
use crate::rules::dma::constants::Terrain;
use crate::rules::dma::keys::Algorithm;
use crate::rules::dma::space::board::Board;
use crate::rules::dma::space::grid::{Cell, Ways};
use crate::rules::dma::{Dma, Group};

pub(super) fn warn(game: &Dma, report: &Report) {
    let has_fighters = |side| starting_cells(game, side).any(|(troop, _)| troop.stats.is_fighter());
    for (index, side) in game.sides.iter().enumerate() {
        if side.keys.supply.is_some() && side.keys.march.is_empty() {
            let cause = format!("the supply of `{}` has no effect, because the side does not march", side.name);
            report.warn(side.place.problem(cause).fix("add a `march`, or remove `supply`").of_idle_key());
        }
        if !has_fighters(index) {
            let cause =
                format!("`{}` has no fighter on the field or in reserve, so every battle ends at once", side.name);
            let fix = "it needs at least one unit with an attack above 0, and on a pass that unit must stand within it";
            report.warn(side.place.problem(cause).fix(fix));
        }
        for group in &side.groups {
            warn_of_entry(game, group, report);
            warn_of_towers(game, group, report);
            warn_of_weapons(game, index, group, report);
            warn_of_prey(game, index, group, report);
        }
    }
    if has_fighters(0) && has_fighters(1) && !may_meet(game) {
        let cause = "the sides can never meet, so every battle is a draw";
        let fix = "somebody who can attack must be able to get in reach: check weapons, algorithms and walls";
        report.warn(game.field_keys.place.problem(cause).fix(fix));
    }
}

pub(super) fn warn_about(group: &Group, cause: &str, fix: &str, report: &Report) {
    report.warn(group.place.problem(format!("group `{}` {cause}", group.name)).fix(fix));
}

fn warn_of_entry(game: &Dma, group: &Group, report: &Report) {
    let keys = &group.keys;
    if keys.reserve && (keys.at.is_some() || keys.front.is_some()) {
        let cause = format!("group `{}` is a reserve, so its `at` and `front` have no effect", group.name);
        let fix = "a reserve comes on at the middle of its side's edge";
        report.warn(group.place.problem(cause).fix(fix).of_idle_key());
    }
    if keys.arrival.is_some_and(|arrival| arrival.step > game.max_steps) {
        warn_about(group, "arrives after the last step", "raise `max_steps`", report);
    }
}

fn warn_of_towers(game: &Dma, group: &Group, report: &Report) {
    let warn = |cause: &str, fix: &str| warn_about(group, cause, fix, report);
    let field = &game.field_keys;
    let is_tower = group.keys.orders.algorithm == Algorithm::SiegeTower;
    if is_tower && field.assault && field.terrain == Terrain::Swamp && game.constants.swamp_height < 0 {
        let cause = "has siege towers in a swamp assault, and each will bridge its first cell";
        warn(cause, "give them a causeway of height 0");
    }
    if is_tower && !field.assault {
        warn("has siege towers, which build nothing outside an assault", "set `assault = true` under [field]");
    }
}

fn warn_of_weapons(game: &Dma, side: SideIndex, group: &Group, report: &Report) {
    let warn = |cause: &str, fix: &str| warn_about(group, cause, fix, report);
    let stats = &group.keys.stats;
    let threats = game.troops.of_side(1 - side).filter(|enemy| enemy.stats.melee_attack > 0);
    let slower_threats = threats.filter(|enemy| enemy.pace() < stats.speed);
    let needed_range = slower_threats.map(|enemy| enemy.pace() + 2).max().unwrap_or(0);
    if group.keys.orders.algorithm == Algorithm::Skirmish && stats.shoots() && stats.range < needed_range {
        let fix = format!("give it a range of {needed_range} or more");
        warn("skirmishes, and will back away from some enemies before they are in range", &fix);
    }
}

fn warn_of_prey(game: &Dma, side: SideIndex, group: &Group, report: &Report) {
    let warn = |cause: &str, fix: &str| warn_about(group, cause, fix, report);
    let keys = &group.keys;
    let own_prey = game.unit_types[group.unit_type].stats.orders.prey;
    let is_fielded = |prey: &usize| game.sides[1 - side].groups.iter().any(|enemy| enemy.unit_type == *prey);
    if !keys.ever_follows(Algorithm::Hunt) {
        if keys.orders.prey != own_prey {
            warn("has a `prey` but does not hunt", "add `algorithm = \"hunt\"`");
        }
    } else if let Some(prey) = keys.orders.prey.filter(|prey| !is_fielded(prey)) {
        let cause = format!("hunts `{}`, which the enemy does not field", game.unit_types[prey].name);
        warn(&cause, "it will advance on the nearest enemy; name another `prey` if that is not meant");
    }
}

/// Every cell on which one of the side's units may begin, reserves included.
fn starting_cells(game: &Dma, side: SideIndex) -> impl Iterator<Item = (&Troop, Cell)> {
    let groups = game.sides[side].groups.iter().zip(&game.group_ranks[side]).zip(game.troops.of_side(side));
    groups.flat_map(move |((group, ranks), troop)| {
        let arrives = group.keys.reserve && group.size.most() > 0;
        let edge = arrives.then(|| game.edge_row(side).positions()).into_iter().flatten();
        let on_field = ranks.positions(group.size.most()).chain(edge).filter(|&at| game.field.open.contains(at));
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
    let roams_freely = |troop: &Troop| troop.ever_moves() && troop.stats.melee_attack > 0 && field.walls().is_none();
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
            (troop.stats.melee_attack > 0 && strikes_from(cell))
                || (troop.stats.shoots() && shoots_from(cell, troop.stats.range))
        };
        let shooters = game.troops.of_side(side).filter(|troop| troop.ever_moves() && troop.stats.shoots());
        let longest_range = shooters.map(|troop| troop.stats.range).max().unwrap_or(0);
        // Inside an area, the cells nearest to anything outside it lie along its walls.
        let may_shoot_from =
            |cell| targets.contains(cell) || (field.links(cell) != Ways::ALL && shoots_from(cell, longest_range));
        starting_cells(game, side).any(attacks_at_once)
            || roaming_area(game, side, |troop| troop.stats.melee_attack > 0).cells().into_iter().any(strikes_from)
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
