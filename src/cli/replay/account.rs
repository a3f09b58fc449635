//! A battle told from its events: a line for each step, or for each event, and maps.

use std::collections::{BTreeMap, BTreeSet};

use battlesim::render::map::{Crop, MapStyle};
use battlesim::render::words::counted;
use sim_core::{Condition, Ending, Event, Fate, SideIndex, Stage, UnitId};

use super::scene::Scene;
use super::sentence::{ending_sentence, event_sentence};
use crate::cli::common::present::in_side_colour;

/// Up to this many units, every event is told.
const FEW_UNITS: usize = 8;
const HEADING_WIDTH: usize = 10;

pub struct Account<'a> {
    stage: &'a Stage,
    style: MapStyle,
    scene: Scene,
    map_every: u32,
    is_verbose: bool,
    step: u32,
    /// What each side has done in this step.
    counts: [StepCounts; 2],
    /// This step's events that are told one by one.
    sentences: Vec<String>,
    /// The first of the steps in a row in which nothing happened.
    idle_since: Option<u32>,
    conditions_seen: BTreeSet<Condition>,
    /// The legend last printed; it is repeated only when it changes.
    legend: String,
}

#[derive(Default)]
struct StepCounts {
    moves: u64,
    arrivals: u64,
    /// Of the strength of units that fight on.
    losses: u64,
    blows: Attacks,
    shots: Attacks,
    conditions: BTreeMap<Condition, u64>,
    /// Units that left the battle, by fate and unit type.
    gone: BTreeMap<Fate, BTreeMap<usize, u64>>,
}

#[derive(Default)]
struct Attacks {
    attempts: u64,
    hits: u64,
}

impl<'a> Account<'a> {
    pub fn new(stage: &'a Stage, map_every: u32, is_verbose: bool) -> Self {
        Self {
            stage,
            style: MapStyle::new(stage, in_side_colour),
            scene: Scene { ground: stage.ground.clone(), units: Vec::new() },
            map_every,
            is_verbose,
            step: 0,
            counts: Default::default(),
            sentences: Vec::new(),
            idle_since: None,
            conditions_seen: BTreeSet::new(),
            legend: String::new(),
        }
    }

    /// Takes in one event, and returns the text of a step once that is over.
    pub fn add(&mut self, event: &Event) -> Option<String> {
        if let Event::Step { number } = *event {
            let text = self.close_step(self.step.is_multiple_of(self.map_every));
            self.step = number;
            return Some(text);
        }
        self.scene.apply(event);
        self.count(event);
        let tells_every_event = self.step > 0 && (self.is_verbose || self.scene.units.len() <= FEW_UNITS);
        if tells_every_event || matches!(event, Event::Reshaped { .. } | Event::Battered { .. }) {
            self.sentences.extend(event_sentence(self.stage, &self.scene, event));
        }
        if tells_every_event {
            // The counts would say it twice.
            self.counts = Default::default();
        }
        None
    }

    pub fn finish(mut self, ending: &Ending) -> String {
        let mut text = self.close_step(true);
        for (side, name) in self.stage.side_names.iter().enumerate() {
            let start = self.scene.total(side, |unit| unit.strength);
            let lost = self.scene.total(side, |unit| unit.lost);
            text += &format!("{name} lost {lost} of {start}, and has {} left.\n", start - lost);
        }
        format!("{text}{}\n", ending_sentence(self.stage, ending))
    }

    fn count(&mut self, event: &Event) {
        let side = |unit: UnitId| self.scene.unit(unit).side;
        match *event {
            Event::Entered { unit, .. } => self.counts[side(unit)].arrivals += 1,
            Event::Moved { unit, .. } => self.counts[side(unit)].moves += 1,
            Event::Attacked { unit, attack, hit, .. } => {
                let counts = &mut self.counts[side(unit)];
                let attacks = if attack.is_shot() { &mut counts.shots } else { &mut counts.blows };
                attacks.attempts += 1;
                attacks.hits += u64::from(hit);
            }
            Event::Became { unit, condition } => {
                if self.scene.unit(unit).at.is_some() {
                    self.conditions_seen.insert(condition);
                }
                *self.counts[side(unit)].conditions.entry(condition).or_default() += 1;
            }
            Event::Lost { unit, count, .. } => self.counts[side(unit)].losses += u64::from(count),
            Event::Left { unit, fate } => {
                let by_type = self.counts[side(unit)].gone.entry(fate).or_default();
                *by_type.entry(self.scene.unit(unit).unit_type).or_default() += 1;
            }
            _ => {}
        }
    }

    fn close_step(&mut self, draws_map: bool) -> String {
        let mut lines: Vec<_> = (0..self.counts.len()).filter_map(|side| self.side_summary(side)).collect();
        self.counts = Default::default();
        lines.append(&mut self.sentences);

        let is_idle = lines.is_empty() && self.step > 0;
        let mut text = self.idle_steps(is_idle, draws_map);
        let mut heading = if self.step == 0 { "Before".to_owned() } else { format!("Step {}", self.step) };
        for line in lines {
            text += &format!("{heading:<HEADING_WIDTH$} {line}\n");
            heading.clear();
        }
        if draws_map {
            text += &self.map();
        }
        text
    }

    /// Steps in which nothing happens share one line, which is due when something happens or a map is drawn.
    fn idle_steps(&mut self, is_idle: bool, draws_map: bool) -> String {
        if is_idle {
            self.idle_since.get_or_insert(self.step);
            if !draws_map {
                return String::new();
            }
        }
        let Some(first) = self.idle_since.take() else { return String::new() };
        let last = if is_idle { self.step } else { self.step - 1 };
        let heading = if first == last { format!("Step {first}") } else { format!("Steps {first}-{last}") };
        format!("{heading:<HEADING_WIDTH$} nothing happens\n")
    }

    /// `None` if the side did nothing that was counted.
    fn side_summary(&self, side: SideIndex) -> Option<String> {
        let is_before_battle = self.step == 0;
        let mut phrases = self.counts[side].phrases(self.stage, is_before_battle);
        if is_before_battle {
            let in_reserve = self.scene.total(side, |unit| u64::from(unit.at.is_none() && unit.fate.is_none()));
            if in_reserve > 0 {
                phrases.push(format!("{in_reserve} in reserve"));
            }
        }
        if phrases.is_empty() { None } else { Some(format!("{}: {}", self.stage.side_names[side], phrases.join(", "))) }
    }

    fn map(&mut self) -> String {
        let on_field = |side: SideIndex| {
            let strength = self.scene.total(side, |unit| if unit.at.is_some() { unit.left() } else { 0 });
            format!("{} {strength}", self.stage.side_names[side])
        };
        let when = if self.step == 0 { "At the start".to_owned() } else { format!("After step {}", self.step) };
        let crop = if self.step == 0 { Crop::WholeField } else { Crop::RowsWithUnits };
        let mut text = format!("\n{when}, on the field: {}, {}\n", on_field(0), on_field(1));
        text += &self.style.draw(&self.scene.ground, self.scene.pieces(), crop);

        let conditions: Vec<_> = self.conditions_seen.iter().copied().collect();
        let legend = self.style.legend(&self.scene.ground, &conditions);
        if legend != self.legend {
            text += &legend;
            self.legend = legend;
        }
        text + "\n"
    }
}

impl StepCounts {
    fn phrases(&self, stage: &Stage, is_before_battle: bool) -> Vec<String> {
        let mut phrases = Vec::new();
        if self.arrivals > 0 {
            phrases.push(format!("{} {}", self.arrivals, if is_before_battle { "on the field" } else { "came on" }));
        }
        if self.moves > 0 {
            phrases.push(format!("{} moved", self.moves));
        }
        for (attacks, noun) in [(&self.shots, "shot"), (&self.blows, "blow")] {
            if attacks.attempts > 0 {
                phrases.push(format!("{} of {} hit", attacks.hits, counted(attacks.attempts, noun)));
            }
        }
        if self.losses > 0 {
            phrases.push(format!("{} lost", self.losses));
        }
        for (condition, count) in &self.conditions {
            phrases.push(format!("{count} {}", condition.name()));
        }
        for (fate, by_type) in &self.gone {
            let units =
                by_type.iter().map(|(&unit_type, count)| format!("{count} {}", stage.unit_types[unit_type].name));
            phrases.push(format!("{} {}", units.collect::<Vec<_>>().join(" and "), fate.name()));
        }
        phrases
    }
}
