//! A battle told from its events: a line for each step, or for each deed, and maps.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use sim_core::{Condition, Ending, Event, Fate, SideIndex, Stage, UnitId};

use super::map::{Crop, Style};
use super::scene::Scene;
use super::sentence::{result, sentence};
use super::words::counted;

/// Up to this many units, every deed is told.
const FEW_UNITS: usize = 8;

pub struct Account<'a> {
    stage: &'a Stage,
    style: Style,
    scene: Scene,
    map_every: u32,
    is_verbose: bool,
    step: u32,
    /// What each side has done in this step.
    deeds: [Deeds; 2],
    /// Sentences of this step that are told whatever the battle's size.
    notes: Vec<String>,
    /// The first of the steps in a row in which nothing happened.
    idle_since: Option<u32>,
    conditions_seen: BTreeSet<Condition>,
    /// The legend last printed; it is repeated only when it grows.
    legend: String,
}

#[derive(Default)]
struct Deeds {
    moves: u64,
    arrivals: u64,
    /// Of the strength of units that fight on.
    losses: u64,
    /// Attempts and hits.
    blows: (u64, u64),
    shots: (u64, u64),
    conditions: BTreeMap<Condition, u64>,
    /// By fate and unit type.
    gone: BTreeMap<Fate, BTreeMap<usize, u64>>,
}

impl<'a> Account<'a> {
    pub fn new(stage: &'a Stage, map_every: u32, is_verbose: bool) -> Self {
        Self {
            stage,
            style: Style::new(stage),
            scene: Scene { ground: stage.ground.clone(), units: Vec::new() },
            map_every,
            is_verbose,
            step: 0,
            deeds: Default::default(),
            notes: Vec::new(),
            idle_since: None,
            conditions_seen: BTreeSet::new(),
            legend: String::new(),
        }
    }

    /// Takes in one event, and returns the text of a step once that is over.
    pub fn see(&mut self, event: &Event) -> Option<String> {
        if let Event::Step { number } = *event {
            let text = self.close_step(self.step.is_multiple_of(self.map_every));
            self.step = number;
            return Some(text);
        }
        self.scene.apply(event);
        self.count(event);
        let tells_all = self.step > 0 && (self.is_verbose || self.scene.units.len() <= FEW_UNITS);
        if tells_all || matches!(event, Event::Reshaped { .. } | Event::Battered { .. }) {
            self.notes.extend(sentence(self.stage, &self.scene, event));
        }
        if tells_all {
            self.deeds = Default::default();
        }
        None
    }

    pub fn finish(mut self, ending: &Ending) -> String {
        let mut text = self.close_step(true);
        for (side, name) in self.stage.side_names.iter().enumerate() {
            let (start, lost) =
                (self.scene.total(side, |unit| unit.strength), self.scene.total(side, |unit| unit.lost));
            text += &format!("{name} lost {lost} of {start}, and has {} left.\n", start - lost);
        }
        format!("{text}{}\n", result(self.stage, ending))
    }

    fn count(&mut self, event: &Event) {
        let side = |unit: UnitId| self.scene.unit(unit).side;
        match *event {
            Event::Entered { unit, .. } => self.deeds[side(unit)].arrivals += 1,
            Event::Moved { unit, .. } => self.deeds[side(unit)].moves += 1,
            Event::Attacked { unit, attack, hit, .. } => {
                let deeds = &mut self.deeds[side(unit)];
                let (attempts, hits) = if attack.is_shot() { &mut deeds.shots } else { &mut deeds.blows };
                (*attempts, *hits) = (*attempts + 1, *hits + u64::from(hit));
            }
            Event::Became { unit, condition } => {
                self.conditions_seen.extend(self.scene.unit(unit).at.map(|_| condition));
                *self.deeds[side(unit)].conditions.entry(condition).or_default() += 1;
            }
            Event::Lost { unit, count, .. } => self.deeds[side(unit)].losses += u64::from(count),
            Event::Left { unit, fate } => {
                *self.deeds[side(unit)]
                    .gone
                    .entry(fate)
                    .or_default()
                    .entry(self.scene.unit(unit).unit_type)
                    .or_default() += 1;
            }
            _ => {}
        }
    }

    fn close_step(&mut self, draws_map: bool) -> String {
        let mut lines: Vec<_> = (0..2).filter_map(|side| self.tell_deeds(side)).collect();
        lines.append(&mut self.notes);
        let mut text = String::new();
        let is_idle = lines.is_empty() && self.step > 0;
        if is_idle {
            self.idle_since.get_or_insert(self.step);
        }
        if let Some(first) = self.idle_since.take_if(|_| draws_map || !is_idle) {
            let last = self.step - u32::from(!is_idle);
            let steps = if first == last { format!("Step {first}") } else { format!("Steps {first}-{last}") };
            text += &format!("{steps:<10} nothing happens\n");
        }
        let heading = if self.step == 0 { "Before".to_owned() } else { format!("Step {}", self.step) };
        for (index, line) in lines.iter().enumerate() {
            text += &format!("{:<10} {line}\n", if index == 0 { &heading } else { "" });
        }
        if draws_map { text + &self.map() } else { text }
    }

    fn tell_deeds(&mut self, side: SideIndex) -> Option<String> {
        let deeds = take(&mut self.deeds[side]);
        let arrive = if self.step == 0 { "on the field" } else { "came on" };
        let numbers = [(deeds.arrivals, arrive), (deeds.moves, "moved")];
        let mut phrases: Vec<_> =
            numbers.iter().filter(|(count, _)| *count > 0).map(|(count, verb)| format!("{count} {verb}")).collect();
        for ((attempts, hits), noun) in [(deeds.shots, "shot"), (deeds.blows, "blow")] {
            phrases.extend((attempts > 0).then(|| format!("{hits} of {} hit", counted(attempts, noun))));
        }
        phrases.extend((deeds.losses > 0).then(|| format!("{} lost", deeds.losses)));
        phrases.extend(deeds.conditions.iter().map(|(condition, count)| format!("{count} {}", condition.name())));
        for (fate, types) in &deeds.gone {
            let types: Vec<_> = types
                .iter()
                .map(|(&unit_type, count)| format!("{count} {}", self.stage.unit_types[unit_type].name))
                .collect();
            phrases.push(format!("{} {}", types.join(" and "), fate.name()));
        }
        let waiting = if self.step == 0 {
            self.scene.total(side, |unit| u64::from(unit.at.is_none() && unit.fate.is_none()))
        } else {
            0
        };
        phrases.extend((waiting > 0).then(|| format!("{waiting} in reserve")));
        (!phrases.is_empty()).then(|| format!("{}: {}", self.stage.side_names[side], phrases.join(", ")))
    }

    fn map(&mut self) -> String {
        let crop = if self.step == 0 { Crop::WholeField } else { Crop::RowsWithUnits };
        let [one, other] = [0, 1].map(|side| {
            format!(
                "{} {}",
                self.stage.side_names[side],
                self.scene.total(side, |unit| unit.left() * u64::from(unit.at.is_some()))
            )
        });
        let when = if self.step == 0 { "At the start".to_owned() } else { format!("After step {}", self.step) };
        let map = self.style.draw(&self.scene.ground, self.scene.pieces(), crop);
        let legend = self.style.legend(&self.scene.ground, &Vec::from_iter(self.conditions_seen.iter().copied()));
        let is_new = std::mem::replace(&mut self.legend, legend) != self.legend;
        format!("\n{when}, on the field: {one}, {other}\n{map}{}\n", if is_new { &self.legend } else { "" })
    }
}
