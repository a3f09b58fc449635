//! One event, or a battle's result, as a sentence.

use sim_core::{Attack, Condition, Ending, Event, Exact, Position, SideIndex, Stage, UnitId};

use super::scene::{Scene, Unit};
use crate::render::words::{counted, spaced};

/// The places of an attack that say where it came from, and not what it hit.
pub const QUARTERS: [&str; 2] = ["side", "rear"];

/// The event as a sentence; `None` if it is not worth telling. `scene` has every unit that the event names.
pub fn event_sentence(stage: &Stage, scene: &Scene, event: &Event) -> Option<String> {
    let name = |unit| unit_name(stage, scene, unit);
    let place = |at| coordinates(stage, at);
    Some(match *event {
        Event::Entered { unit, at } => format!("{} comes on at {}", name(unit), place(at)),
        Event::Moved { unit, to } => format!("{} moves to {}", name(unit), place(to)),
        Event::Crawled { unit, to } => format!("{} drags himself to {}", name(unit), place(to)),
        Event::Attacked { unit, target, attack, hit, ref place, damage } => {
            let amount = damage.filter(|&damage| damage > 1).map_or(String::new(), |damage| format!(" for {damage}"));
            attack_sentence(&name(unit), &name(target), attack, hit, place.as_deref()) + &amount
        }
        Event::Healed { unit, hits } => format!("{} regains {}", name(unit), counted(hits.into(), "hit")),
        Event::Health { unit, models, .. } if models > 1 => format!("{} has {models} models", name(unit)),
        Event::Staked { unit, hit } => {
            format!("{} rides into stakes {}", name(unit), if hit { "and is hit" } else { "unharmed" })
        }
        Event::Broke { side } => format!("{} breaks, with {}", stage.side_names[side], losses_and_flight(scene, side)),
        Event::Instructed { side, group, ref order } => {
            format!("{} {} has a new order: {order}", stage.side_names[side], stage.group_names[side][group])
        }
        Event::Battered { unit, at, hit } => {
            format!("{} batters {}{}", name(unit), place(at), if hit { "" } else { " in vain" })
        }
        Event::Dropped { unit, ref item } => format!("{} no longer has his {}", name(unit), spaced(item)),
        Event::Thinned { unit, fate } => format!("a man of {} is {}", name(unit), fate.name()),
        Event::Lost { unit, count, fate } => format!("{} has {count} {}", name(unit), fate.name()),
        Event::Transferred { unit, to, count } => format!("{count} of {} go to {}", name(unit), name(to)),
        Event::Ordered { unit, card } => format!("{} is ordered: {}", name(unit), card.name()),
        Event::Became { unit, condition } => format!("{} is {}", name(unit), condition.name()),
        Event::Recovered { unit, condition: Condition::Hidden } => format!("{} comes out of ambush", name(unit)),
        Event::Recovered { unit, condition: Condition::Routing } => format!("{} rallies", name(unit)),
        Event::Left { unit, fate } => format!("{} is {}", name(unit), fate.name()),
        Event::Reshaped { at, tile } => format!("the ground at {} is now: {}", place(at), tile.surface.name()),
        _ => return None,
    })
}

fn attack_sentence(unit: &str, target: &str, attack: Attack, hit: bool, place: Option<&str>) -> String {
    let verb = attack.verb();
    let result = if hit { "hits" } else { "misses" };
    match place {
        _ if attack == Attack::Splash => format!("the splash of {unit} {result} {target}"),
        Some(quarter) if QUARTERS.contains(&quarter) => {
            format!("{unit} {verb} {target} from the {quarter} and {result}")
        }
        Some(part) => format!("{unit} {verb} {target} and hits the {part}"),
        None => format!("{unit} {verb} {target} and {result}"),
    }
}

/// `12 of 80 lost and 30 in flight`.
pub fn losses_and_flight(scene: &Scene, side: SideIndex) -> String {
    let start = scene.total(side, |unit| unit.strength);
    let lost = scene.total(side, |unit| unit.lost);
    match scene.total(side, |unit| if unit.conditions.contains(&Condition::Routing) { unit.left() } else { 0 }) {
        0 => format!("{lost} of {start} lost"),
        running => format!("{lost} of {start} lost and {running} in flight"),
    }
}

/// A unit's side, and its group or else its type.
pub fn troop_name(stage: &Stage, unit: &Unit) -> String {
    let title = match unit.group {
        Some(group) => &stage.group_names[unit.side][group],
        None => &stage.unit_types[unit.unit_type].name,
    };
    format!("{} {title}", stage.side_names[unit.side])
}

pub fn unit_name(stage: &Stage, scene: &Scene, id: UnitId) -> String {
    format!("{} #{}", troop_name(stage, scene.unit(id)), id.0)
}

/// `at` in the scenario's own cells, steps or centimetres.
fn coordinates(stage: &Stage, at: Position) -> String {
    let in_measures = |coordinate: i32| Exact::new(coordinate.into(), stage.ground.measure.into());
    format!("[{}, {}]", in_measures(at.x), in_measures(at.y))
}

/// `red wins after 12 steps`.
pub fn result_clause(stage: &Stage, ending: &Ending) -> String {
    let winner = ending.winner.map_or("A draw".to_owned(), |side| format!("{} wins", stage.side_names[side]));
    format!("{winner} after {}", counted(ending.steps.into(), "step"))
}

/// The result as a sentence, with the `end` of the battle's row.
pub fn ending_sentence(stage: &Stage, ending: &Ending) -> String {
    format!("{} ({}).", result_clause(stage, ending), ending.end)
}
