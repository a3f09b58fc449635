//! One event, or a battle's result, as a sentence.

use sim_core::{Condition, Ending, Event, Exact, Position, Stage, UnitId};

use super::scene::Scene;
use super::words::{counted, spaced};

/// `None` for an event that is not worth telling. `scene` has every unit that the event names.
pub fn sentence(stage: &Stage, scene: &Scene, event: &Event) -> Option<String> {
    let name = |id: UnitId| {
        let unit = scene.unit(id);
        let title =
            unit.group.map_or(&stage.unit_types[unit.unit_type].name, |group| &stage.group_names[unit.side][group]);
        format!("{} {title} #{}", stage.side_names[unit.side], id.0)
    };
    let place = |at: Position| {
        let [x, y] = [at.x, at.y].map(|coordinate| Exact::new(coordinate.into(), stage.ground.measure.into()));
        format!("[{x}, {y}]")
    };
    Some(match *event {
        Event::Entered { unit, at } => format!("{} comes on at {}", name(unit), place(at)),
        Event::Moved { unit, to } => format!("{} moves to {}", name(unit), place(to)),
        Event::Crawled { unit, to } => format!("{} drags himself to {}", name(unit), place(to)),
        Event::Attacked { unit, target, attack, hit, ref place } => {
            let plainly = if hit { "hits" } else { "misses" };
            let result = place.as_ref().map_or(plainly.to_owned(), |place| format!("hits the {place}"));
            format!("{} {} {} and {result}", name(unit), attack.verb(), name(target))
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

pub fn result(stage: &Stage, ending: &Ending) -> String {
    let winner = ending.winner.map_or("A draw".to_owned(), |side| format!("{} wins", stage.side_names[side]));
    format!("{winner} after {} ({}).", counted(ending.steps.into(), "step"), ending.end)
}
