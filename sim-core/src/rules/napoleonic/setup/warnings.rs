//! Set-ups that are allowed, but are probably mistakes.

use super::briefing::units;
use crate::document::reader::Report;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::{Group, Napoleonic};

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
        report.warn(other.place.problem(cause).fix("give it another `at`"));
    }
    for (index, side) in game.sides.iter().enumerate() {
        if units(game, index).all(|(group, _)| group.keys.stats.arm == Arm::General) {
            let cause = format!("`{}` has no troops, so every battle ends at once", side.name);
            report.warn(side.place.problem(cause).fix("give it a battalion, a squadron or a battery"));
        }
        if side.keys.holds_until.is_some_and(|turn| turn > game.max_steps) {
            let cause = format!("`{}` is to hold until after the last turn", side.name);
            report.warn(side.place.problem(cause).fix("raise `max_steps`"));
        }
        for (place, group) in side.groups.iter().enumerate() {
            let warn =
                |cause: &str, fix: &str| report.warn(group.place.problem(format!("`{}` {cause}", group.name)).fix(fix));
            if group.keys.arrives() > game.max_steps {
                warn("arrives after the last turn", "raise `max_steps`");
            }
            if group.keys.chains == 0 && group.keys.chain_script.turns() > 0 {
                warn("has `chain_orders` and no chains", "add `chains = 1`");
            }
            if group.keys.stats.arm == Arm::General && !game.commands[index].contains(&Some(place)) {
                warn("commands nobody", "list the groups of each general under `commands`");
            }
        }
    }
}
