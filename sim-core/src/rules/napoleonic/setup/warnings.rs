//! Set-ups that are allowed, but are probably mistakes.

use super::briefing::units;
use super::keys::GroupKeys;
use crate::document::exact::Exact;
use crate::document::reader::Report;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::{Group, Napoleonic};
use crate::scenario::algorithm::Algorithm;
use crate::scenario::plan::Order;

/// A group of each side, if two of their units overlap at the start.
fn mingled(game: &Napoleonic) -> Option<[&Group; 2]> {
    let [first, second] = [0, 1].map(|side| {
        let present = units(game, side).filter(|(group, _)| group.keys.arrives() == 0);
        let troops = present.filter(|(group, _)| group.keys.stats.arm != Arm::General);
        let edge = game.sides[side].edge;
        troops.map(|(group, centre)| (group, group.keys.base(centre, edge, &game.constants))).collect::<Vec<_>>()
    });
    first.iter().find_map(|(one, base)| {
        second.iter().find(|(_, other)| base.is_within(0, other)).map(|(other, _)| [*one, *other])
    })
}

pub(super) fn warn(game: &Napoleonic, report: &Report) {
    if let Some([one, other]) = mingled(game) {
        let [first, second] = game.sides.each_ref().map(|side| &side.name);
        let cause = format!("`{}` of `{second}` starts on top of the enemy's `{}` of `{first}`", other.name, one.name);
        report.refuse_unmeant(other.place.problem(cause).fix("give it another `at`"));
    }
    for (index, side) in game.sides.iter().enumerate() {
        if units(game, index).all(|(group, _)| group.keys.stats.arm == Arm::General) {
            let cause = format!("`{}` has no troops, so every battle ends at once", side.name);
            report.warn(side.place.problem(cause).fix("give it a battalion, a squadron or a battery"));
        }
        for (place, group) in side.groups.iter().enumerate() {
            let problem = |cause: &str, fix: &str| group.place.problem(format!("`{}` {cause}", group.name)).fix(fix);
            if group.keys.arrives() > game.max_steps {
                report.warn(problem("arrives after the last turn", "raise `max_steps`"));
            }
            let is_idle = group.keys.commands.is_none() && !game.commands[index].contains(&Some(place));
            if group.keys.stats.arm == Arm::General && is_idle {
                report.refuse_idle(problem("commands nobody", "list the groups of each general under `commands`"));
            }
        }
    }
    let goes_forward = |keys: &GroupKeys, order: Option<_>| {
        keys.script.turns() > 0 || order.unwrap_or(Order::Follow(keys.algorithm)) != Order::Follow(Algorithm::Hold)
    };
    game.plans.warn_of_dead_entries(&game.sides, game.max_steps, Exact::whole(0), goes_forward, report);
}
