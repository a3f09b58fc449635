//! How many units a group has, and how many figures are in each.

use super::stats::{MOST_FIGURES, Stats};
use crate::document::exact::{Exact, MILLION};
use crate::engine::dice::{Chance, Dice};
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::{Group, Side};
use crate::scenario::size::Size;

/// Sets the figures in each unit of a group that is given in men, or whose side has a `strength`. Such a group has the
/// nearest whole number of units, and they share its figures. Units are few and large, so a tenth less should not mean
/// one battle in ten without the guns.
pub(super) fn share_out_figures(side: &mut Side) {
    let men_to_a_figure = side.scale.men;
    for keys in side.groups.iter_mut().map(|group| &mut group.keys) {
        (keys.stats.figures, keys.short_by_one) = (keys.written_figures, None);
    }
    for group in side.groups.iter_mut().filter(|group| group.keys.stats.arm != Arm::General && group.size.most() > 0) {
        if side.strength != Exact::whole(1) && !group.size.is_bought() {
            share_out_by_the_dice(group, men_to_a_figure);
        } else if let Some(men) = group.size.men {
            let each = men_to_a_figure * group.size.fewest;
            group.keys.stats.figures = ((men + each / 2) / each).clamp(1, MOST_FIGURES as u32) as i32;
        }
    }
}

/// Parts of a figure are left to the dice, so that the group is right on average. Amounts are in millionths.
fn share_out_by_the_dice(group: &mut Group, men_to_a_figure: u32) {
    let units = group.size.mean().millionths() as i64;
    let figures = match group.size.men {
        Some(men) => i64::from(men) * MILLION / i64::from(men_to_a_figure),
        None => units * i64::from(group.keys.stats.figures),
    };
    let nearest = (units + MILLION / 2) / MILLION;
    let fewest_that_hold_them = (figures - 1) / (i64::from(MOST_FIGURES) * MILLION) + 1;
    let count = nearest.max(fewest_that_hold_them).clamp(1, group.size.most().into());
    let each = (figures / count).min(i64::from(MOST_FIGURES) * MILLION);
    let rounded_up = ((each + MILLION - 1) / MILLION).max(1);
    group.size = Size::counted(count as u32);
    group.facts.insert("count", (count as u32).into());
    group.keys.stats.figures = rounded_up as i32;
    group.keys.short_by_one = Some(Chance::from_millionths(rounded_up * MILLION - each));
}

/// Rolls the units that a group has in one battle.
pub(crate) fn raise(group: &Group, dice: &mut Dice) -> impl Iterator<Item = Stats> {
    let keys = &group.keys;
    let units = (0..group.size.roll(dice)).map(move |_| {
        let is_short = keys.short_by_one.is_some_and(|chance| dice.happens(chance));
        Stats { figures: keys.stats.figures - i32::from(is_short), ..keys.stats }
    });
    units.filter(|stats| stats.figures > 0)
}
