//! The few events that tell a battle's story, for the viewer's timeline.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use sim_core::{Attack, Condition, Ending, Event, SideIndex, Stage, UnitId};

use super::profile::Profiles;
use super::reasons::Reasons;
use super::scene::Scene;
use super::sentence::{event_sentence, losses_and_flight, troop_name, unit_name};

/// Figures of one group who run, rally or come on within this many steps of each other make one turning point.
const SAME_WAVE_STEPS: u32 = 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Moment {
    Shot,
    Contact,
    Charge,
    Arrival,
    Order,
    Ground,
    Leader,
    Rout,
    Rally,
    Break,
    Pursuit,
    End,
}

#[derive(Serialize)]
pub struct TurningPoint {
    step: u32,
    kind: Moment,
    side: Option<SideIndex>,
    text: String,
}

pub struct TurningPoints<'a> {
    stage: &'a Stage,
    profiles: &'a Profiles,
    step: u32,
    points: Vec<TurningPoint>,
    /// The turning points that are marked only the first time, each with the troops or the ground that it is about.
    marked: BTreeSet<(Moment, String)>,
    /// The latest step in which each group ran, rallied or came on.
    latest: BTreeMap<(Moment, String), u32>,
    /// The step in which an army broke, and its side.
    army_break: Option<(u32, SideIndex)>,
}

impl<'a> TurningPoints<'a> {
    pub fn new(stage: &'a Stage, profiles: &'a Profiles) -> Self {
        Self {
            stage,
            profiles,
            step: 0,
            points: Vec::new(),
            marked: BTreeSet::new(),
            latest: BTreeMap::new(),
            army_break: None,
        }
    }

    /// Takes in one event. `scene` is as it was before the event.
    pub fn add(&mut self, scene: &Scene, event: &Event) {
        if let Event::Step { number } = *event {
            self.step = number;
        }
        if self.step == 0 {
            return;
        }
        let stage = self.stage;
        let sentence = || event_sentence(stage, scene, event).unwrap_or_default();
        match *event {
            Event::Left { unit, fate } if fate.is_loss() && self.profiles.of(scene.unit(unit)).is_leader => {
                self.mark(Moment::Leader, Some(scene.unit(unit).side), format!("a leader falls: {}", sentence()));
            }
            // After the break everybody runs, and every rider charges.
            _ if self.army_break.is_some() => {}
            Event::Attacked { unit, target, attack, .. } => self.add_attack(scene, unit, target, attack),
            Event::Entered { unit, .. } => self.add_wave(scene, unit, Moment::Arrival, "fresh troops"),
            Event::Became { unit, condition: Condition::Routing } => {
                self.add_wave(scene, unit, Moment::Rout, "a rout");
            }
            Event::Recovered { unit, condition: Condition::Routing } => {
                self.add_wave(scene, unit, Moment::Rally, "a rally");
            }
            Event::Instructed { side, .. } => self.mark(Moment::Order, Some(side), sentence()),
            Event::Reshaped { tile, .. } => self.mark_first(Moment::Ground, tile.surface.name(), None, sentence),
            Event::Broke { side } => {
                self.army_break = Some((self.step, side));
                self.mark(Moment::Break, Some(side), sentence());
            }
            _ => {}
        }
    }

    fn add_attack(&mut self, scene: &Scene, unit: UnitId, target: UnitId, attack: Attack) {
        let side = Some(scene.unit(unit).side);
        let [ours, theirs] = [unit, target].map(|id| troop_name(self.stage, scene.unit(id)));
        if attack.is_shot() {
            self.mark_first(Moment::Shot, "", side, || format!("first shots: {ours} at {theirs}"));
            return;
        }
        self.mark_first(Moment::Contact, "", side, || format!("first contact: {ours} against {theirs}"));
        if attack == Attack::Charge {
            self.mark_first(Moment::Charge, &ours, side, || format!("a charge: {ours} against {theirs}"));
        }
    }

    /// Marks a rout, a rally or an arrival. Single figures share one mark for a wave. A body of men has its own, unless
    /// another of its group has had one in this step.
    fn add_wave(&mut self, scene: &Scene, id: UnitId, kind: Moment, title: &str) {
        let unit = scene.unit(id);
        if unit.is_detachment {
            return;
        }
        let troops = troop_name(self.stage, unit);
        let before = self.latest.insert((kind, troops.clone()), self.step);
        if before == Some(self.step) {
            return;
        }
        if unit.strength > 1 && kind != Moment::Arrival {
            self.mark(kind, Some(unit.side), format!("{title}: {}", unit_name(self.stage, scene, id)));
        } else if before.is_none_or(|step| self.step - step > SAME_WAVE_STEPS) {
            self.mark(kind, Some(unit.side), format!("{title}: {troops}"));
        }
    }

    fn mark_first(&mut self, kind: Moment, whose: &str, side: Option<SideIndex>, text: impl FnOnce() -> String) {
        if self.marked.insert((kind, whose.to_owned())) {
            self.mark(kind, side, text());
        }
    }

    fn mark(&mut self, kind: Moment, side: Option<SideIndex>, text: String) {
        self.points.push(TurningPoint { step: self.step, kind, side, text });
    }

    /// The turning points, in the order of their steps. `scene` is the battle's last.
    pub fn finish(mut self, scene: &Scene, ending: &Ending, reasons: &Reasons<'_>) -> Vec<TurningPoint> {
        if let Some(((broke_in, side), cost)) = self.army_break.zip(reasons.pursuit(scene)) {
            let step = (broke_in + 1).min(self.step);
            self.points.push(TurningPoint {
                step,
                kind: Moment::Pursuit,
                side: Some(side),
                text: format!("the pursuit: {cost}"),
            });
        } else if let Some(winner) = ending.winner.filter(|_| ending.end == "broken") {
            // Where nobody is pursued, the break is the end.
            let loser = 1 - winner;
            let text = format!("{} breaks, with {}", self.stage.side_names[loser], losses_and_flight(scene, loser));
            self.mark(Moment::Break, Some(loser), text);
        }
        let result = ending.winner.map_or("a draw".to_owned(), |side| format!("{} wins", self.stage.side_names[side]));
        self.mark(Moment::End, ending.winner, format!("the end: {result}"));
        self.points.sort_by_key(|point| point.step);
        self.points
    }
}
