//! Exact odds between two unit types, on the field's own ground: level, and in a swamp at its depth.

mod duels;
mod miniature;
mod when;

use indexmap::IndexMap;

use self::duels::Meeting;
use super::Dma;
use super::keys::stats::Stats;
use super::mechanics::contest::Circumstances;
use super::mechanics::damage::Damage;
use crate::document::advice::{Remedy, Setting};
use crate::document::exact::Exact;
use crate::document::problem::Problem;
use crate::engine::dice::Chance;
use crate::engine::event::Attack;
use crate::engine::odds::{Odds, Situation};

/// The chance of each amount of damage is listed up to here.
const MOST_LISTED_DAMAGE: u32 = 10_000_000;

pub(super) fn odds(game: &Dma, unit_types: [usize; 2], situation: &Situation) -> Result<Odds, Problem> {
    let name = game.unit_types[unit_types[0]].name.as_str();
    let stats = unit_types.map(|index| &game.unit_types[index].stats);
    let meeting = Meeting::new(game, stats);
    let cells = situation.range.map(|range| read_range(range, name, stats[0])).transpose()?.filter(|&cells| cells > 1);
    let mut circumstances = meeting.circumstances(0, if cells.is_some() { Attack::Shot } else { Attack::Blow });
    circumstances.distance = cells.unwrap_or(1) as i32;
    let conditions = when::apply(&situation.when, stats, meeting.encounters[0].pairing.is_braced, &mut circumstances)?;
    let obstacle = cells.and_then(|cells| why_no_shot(stats[0], cells));
    let attack = cells.map_or("one blow".to_owned(), |cells| format!("one shot from {cells} cells"));
    let attack = attack + &conditions + obstacle.unwrap_or_default();
    let (damage, steps) = match obstacle {
        Some(_) => (Damage::Rolls { models: 1, chance: (0, 1), each: 1 }, Vec::new()),
        None => single_attack(game, &meeting, stats, &circumstances)?,
    };
    if let (Some(melee), Some(ours), Some(theirs), &Damage::Rolls { chance, .. }) =
        (&game.constants.melee, &stats[0].kit, &stats[1].kit, &damage)
    {
        if let Some(word) = situation.when.first() {
            return Err(Problem::about(Setting::Situation, word, "the odds of miniature melee do not take it")
                .fix("leave it out"));
        }
        let shot = cells.map(|cells| (attack, cells, Chance::of_ratio(chance)));
        return miniature::odds(melee, name, stats, [ours, theirs], meeting.free, shot);
    }
    let chances = damage.chances();
    let most = chances[chances.len() - 1].0;
    if most > MOST_LISTED_DAMAGE {
        let cause = format!("its attack can do {most} damage, and chances are listed up to {MOST_LISTED_DAMAGE}");
        return Err(Problem::new(name, cause).fix("write `target.health` for a blow that always kills"));
    }
    let mut listed = vec![0.0; most as usize + 1];
    chances.iter().for_each(|&(amount, chance)| listed[amount as usize] = chance);
    Ok(Odds {
        attack,
        strike: IndexMap::from([
            ("miss", listed[0]),
            ("hit", listed[1..].iter().fold(0.0, |sum, chance| sum + chance).min(1.0)),
        ]),
        mean: Some(chances.iter().map(|&(amount, chance)| f64::from(amount) * chance).sum()),
        damage: listed,
        steps: steps.into_iter().collect(),
        ..meeting.duels()
    })
}

/// The damage, and the mean of each step if it is a formula's. The situation may be one that no battle here can bring about.
fn single_attack<'m>(
    game: &Dma,
    meeting: &'m Meeting<'_>,
    stats: [&Stats; 2],
    circumstances: &Circumstances,
) -> Result<(Damage<'m>, Vec<(String, f64)>), Problem> {
    let is_shot = circumstances.attack.is_shot();
    let rule = if is_shot { &game.mechanics.shot } else { &game.mechanics.blow };
    let Some((rule, table)) = rule.as_ref().zip(meeting.encounters[0].table(is_shot)) else {
        return Ok((meeting.encounters[0].damage(stats, circumstances, &game.constants), Vec::new()));
    };
    let (results, means) =
        table.results_and_means(|word| circumstances.count(word, stats)).map_err(|fault| rule.problem(&fault, ""))?;
    Ok((Damage::Formula(std::borrow::Cow::Owned(results)), means))
}

fn read_range(range: Exact, name: &str, stats: &Stats) -> Result<u32, Problem> {
    let problem = |cause: String| Problem::about(Setting::Range, range, cause);
    match u32::try_from(range.numerator()).ok().filter(|&cells| cells > 0 && range.denominator() == 1) {
        None => Err(problem("a range on the grid is a whole number of cells".to_owned()).fix("give 1 or more")),
        Some(2..) if !stats.shoots() => Err(problem(format!("`{name}` does not shoot")).remedy(Remedy::ArmOrDropRange)),
        Some(cells) => Ok(cells),
    }
}

fn why_no_shot(shooter: &Stats, cells: u32) -> Option<&'static str> {
    if cells > shooter.range {
        Some(", which is beyond its range")
    } else if Some(cells) < shooter.traits.min_range {
        Some(", which is within its least range")
    } else {
        (shooter.traits.ammunition == Some(0)).then_some(", for which it has no ammunition")
    }
}
