//! Why a battle ended as it did. Every figure is counted from its events.

use std::collections::BTreeMap;

use sim_core::{Condition, Ending, Event, Fate, SideIndex, Stage, UnitId};

use super::profile::Profiles;
use super::scene::Scene;
use super::sentence::{QUARTERS, losses_and_flight, troop_name};
use crate::render::words::{counted, listed, spaced};

/// A circumstance is worth telling if it attended at least one loss in this many.
const NOTABLE_ONE_IN: u64 = 5;
/// The enemy's numbers are worth telling if they were greater by more than one part in this many.
const LARGER_BY_ONE_IN: u64 = 5;

pub struct Reasons<'a> {
    stage: &'a Stage,
    profiles: &'a Profiles,
    step: u32,
    /// The latest hit on each unit in this step.
    hits: BTreeMap<UnitId, Hit>,
    /// What each side has suffered, up to the break.
    harm: [Damage; 2],
    army_break: Option<Break>,
}

#[derive(Clone, Copy)]
struct Hit {
    by: UnitId,
    is_shot: bool,
    is_from_flank: bool,
}

#[derive(Default)]
struct Damage {
    lost: u64,
    /// Losses by what inflicted them, in words.
    by_cause: BTreeMap<String, u64>,
    lost_stuck: u64,
    lost_from_flank: u64,
    surrendered: u64,
    /// The units that have run and not rallied, each with the step in which it ran and the name of its troops.
    routs: BTreeMap<UnitId, (u32, String)>,
    first_leader_lost: Option<(u32, String)>,
}

struct Break {
    side: SideIndex,
    /// The side's losses and flight when it broke, in words.
    state: String,
}

impl<'a> Reasons<'a> {
    pub fn new(stage: &'a Stage, profiles: &'a Profiles) -> Self {
        Self { stage, profiles, step: 0, hits: BTreeMap::new(), harm: Default::default(), army_break: None }
    }

    /// Takes in one event. `scene` is as it was before the event.
    pub fn add(&mut self, scene: &Scene, event: &Event) {
        if self.army_break.is_some() {
            return;
        }
        match *event {
            Event::Step { number } => {
                self.step = number;
                self.hits.clear();
            }
            Event::Attacked { unit, target, attack, hit: true, ref place, .. } => {
                let is_from_flank = place.as_deref().is_some_and(|place| QUARTERS.contains(&place));
                self.hits.insert(target, Hit { by: unit, is_shot: attack.is_shot(), is_from_flank });
            }
            Event::Staked { unit, hit: true } => {
                self.hits.remove(&unit);
            }
            Event::Became { unit: id, condition: Condition::Routing } if !scene.unit(id).is_detachment => {
                let unit = scene.unit(id);
                self.harm[unit.side].routs.insert(id, (self.step, troop_name(self.stage, unit)));
            }
            Event::Recovered { unit, condition: Condition::Routing } => {
                self.harm[scene.unit(unit).side].routs.remove(&unit);
            }
            Event::Lost { unit, count, fate } => self.add_loss(scene, unit, count.into(), fate),
            Event::Left { unit, fate } if fate.is_loss() => self.add_loss(scene, unit, scene.unit(unit).left(), fate),
            Event::Broke { side } => self.army_break = Some(Break { side, state: losses_and_flight(scene, side) }),
            _ => {}
        }
    }

    fn add_loss(&mut self, scene: &Scene, id: UnitId, count: u64, fate: Fate) {
        let unit = scene.unit(id);
        let harm = &mut self.harm[unit.side];
        let hit = self.hits.get(&id);
        let cause = match hit {
            Some(hit) => {
                let attacks = if hit.is_shot { "shots" } else { "blows" };
                Some(format!("from the {attacks} of {}", troop_name(self.stage, scene.unit(hit.by))))
            }
            None => (fate == Fate::DiedOnMarch).then(|| "on the march".to_owned()),
        };
        harm.lost += count;
        if fate == Fate::Surrendered {
            harm.surrendered += count;
        }
        if let Some(cause) = cause {
            *harm.by_cause.entry(cause).or_default() += count;
        }
        if unit.conditions.contains(&Condition::Stuck) {
            harm.lost_stuck += count;
        }
        if hit.is_some_and(|hit| hit.is_from_flank) {
            harm.lost_from_flank += count;
        }
        if self.profiles.of(unit).is_leader {
            harm.first_leader_lost.get_or_insert((self.step, troop_name(self.stage, unit)));
        }
    }

    /// What ended the battle, as a clause. `scene` is the battle's last.
    pub fn cause(&self, scene: &Scene, ending: &Ending) -> String {
        let Some(winner) = ending.winner else { return cause_of_draw(&ending.end) };
        let [won, lost] = [winner, 1 - winner].map(|side| &self.stage.side_names[side]);
        let state =
            self.army_break.as_ref().map_or_else(|| losses_and_flight(scene, 1 - winner), |at| at.state.clone());
        match ending.end.as_str() {
            "broken" | "routed" => format!("{lost} broke, with {state}"),
            "destroyed" => format!("{lost} had nobody left to fight, with {state}"),
            "commander_killed" => format!("{lost} lost its commander, with {state}"),
            "king_killed" => format!("{lost} lost its king, with {state}"),
            "withdrew" => format!("{lost} left the field, with {state}"),
            "points" => format!("neither army was beaten, and {lost} had lost the greater cost, with {state}"),
            "held" => format!("{won} held out until time was up"),
            "outfought" => format!("time was up, and {lost} was the nearer to breaking, with {state}"),
            other => format!("{lost} was beaten ({}), with {state}", spaced(other)),
        }
    }

    /// What ended the battle, and how the loser came to that, in a few sentences.
    pub fn explanation(&self, scene: &Scene, ending: &Ending) -> String {
        let cause = self.cause(scene, ending);
        let Some(winner) = ending.winner else { return format!("Nobody won: {cause}.") };
        let loser = 1 - winner;
        let harm = &self.harm[loser];
        let mut sentences = vec![format!("{} won because {cause}.", self.stage.side_names[winner])];
        let [ours, theirs] = [loser, winner].map(|side| scene.total(side, |unit| unit.strength));
        if theirs > ours + ours / LARGER_BY_ONE_IN {
            sentences.push(format!("{} began with {ours} against {theirs}.", self.stage.side_names[loser]));
        }
        sentences.extend(harm.chief_losses(&self.stage.side_names[loser]));
        if let Some((step, troops)) = &harm.first_leader_lost {
            let when = if *step == 0 { "died on the march".to_owned() } else { format!("fell at step {step}") };
            sentences.push(format!("Its leader, {troops}, {when}."));
        }
        if let Some((step, troops)) = harm.routs.values().min() {
            sentences.push(format!("The rout began with {troops}, at step {step}."));
        }
        sentences.extend(self.pursuit(scene).map(|cost| format!("In the pursuit {cost}.")));
        sentences.join(" ")
    }

    /// What became of an army after it broke, as a clause.
    pub fn pursuit(&self, scene: &Scene) -> Option<String> {
        let side = self.army_break.as_ref()?.side;
        let lost = scene.total(side, |unit| unit.lost).saturating_sub(self.harm[side].lost);
        let [taken, fled] = [Fate::Surrendered, Fate::Fled]
            .map(|fate| scene.total(side, |unit| if unit.fate == Some(fate) { unit.strength } else { 0 }));
        let name = &self.stage.side_names[side];
        let prisoners =
            if taken > 0 { format!(", leaving {} in all", counted(taken, "prisoner")) } else { String::new() };
        Some(format!("{name} lost {lost} more, and {fled} fled{prisoners}"))
    }
}

impl Damage {
    /// The greatest cause of the losses, and any notable circumstance.
    fn chief_losses(&self, side_name: &str) -> Option<String> {
        let (cause, count) = self.by_cause.iter().max_by_key(|&(_, count)| count)?;
        let circumstances = [
            (self.lost_stuck, "while stuck in the ground"),
            (self.lost_from_flank, "from blows on the side or rear"),
            (self.surrendered, "by surrender"),
        ];
        let notable = circumstances.into_iter().filter(|&(count, _)| count > 0 && count * NOTABLE_ONE_IN >= self.lost);
        let notable: Vec<_> = notable.map(|(count, words)| format!("{count} came {words}")).collect();
        let rest = if notable.is_empty() { String::new() } else { format!("; in all, {}", listed(notable)) };
        Some(format!("Of the losses of {side_name} by then, {count} came {cause}{rest}."))
    }
}

fn cause_of_draw(end: &str) -> String {
    match end {
        "stalemate" => "the armies stopped fighting, and came no closer".to_owned(),
        "timeout" => "time was up before either army was beaten".to_owned(),
        "held" => "both armies held out".to_owned(),
        "destroyed" => "neither army had anybody left to fight".to_owned(),
        "broken" | "routed" => "both armies broke at once".to_owned(),
        "withdrew" => "both armies left the field".to_owned(),
        other => spaced(other),
    }
}
