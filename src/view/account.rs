//! A battle told from its events: a line for each step, or for each deed, and maps.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use sim_core::{Attack, Condition, Event, Exact, Fate, Outcome, Position, Scenario, SideIndex, UnitId};

use super::map::{Crop, Style, pattern};
use super::scene::Scene;
use super::words::{counted, spaced};

/// Up to this many units, every deed is told.
const FEW_UNITS: usize = 8;

pub struct Account<'a> {
    scenario: &'a Scenario,
    type_names: Vec<String>,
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
    /// Attempts and hits.
    blows: (u64, u64),
    shots: (u64, u64),
    conditions: BTreeMap<Condition, u64>,
    /// By fate and unit type.
    gone: BTreeMap<Fate, BTreeMap<usize, u64>>,
}

impl<'a> Account<'a> {
    pub fn new(scenario: &'a Scenario, map_every: u32, is_verbose: bool) -> Self {
        let (briefing, ground) = (scenario.briefing(), scenario.ground());
        Self {
            scenario,
            style: Style::new(scenario, &briefing, &ground),
            type_names: briefing.units.into_keys().collect(),
            scene: Scene { ground, units: Vec::new() },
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
            self.notes.extend(self.sentence(event));
        }
        if tells_all {
            self.deeds = Default::default();
        }
        None
    }

    pub fn finish(mut self, outcome: &Outcome) -> String {
        let mut text = self.close_step(true);
        for (side, name) in self.scenario.side_names().iter().enumerate() {
            let (start, lost) =
                (self.scene.count(side, |_| true), self.scene.count(side, |unit| unit.fate.is_some_and(Fate::is_loss)));
            text += &format!("{name} lost {lost} of {start}, and has {} left.\n", start - lost);
        }
        let (names, steps) = (self.scenario.side_names(), counted(outcome.steps.into(), "step"));
        text + &match outcome.winner {
            Some(side) => format!("{} wins after {steps} ({}).\n", names[side], outcome.end),
            None => format!("A draw after {steps} ({}).\n", outcome.end),
        }
    }

    fn count(&mut self, event: &Event) {
        let side = |unit: UnitId| self.scene.unit(unit).side;
        match *event {
            Event::Entered { unit, .. } => self.deeds[side(unit)].arrivals += 1,
            Event::Moved { unit, .. } => self.deeds[side(unit)].moves += 1,
            Event::Attacked { unit, attack, hit, .. } => {
                let deeds = &mut self.deeds[side(unit)];
                let (attempts, hits) = if attack == Attack::Shot { &mut deeds.shots } else { &mut deeds.blows };
                (*attempts, *hits) = (*attempts + 1, *hits + u64::from(hit));
            }
            Event::Became { unit, condition } => {
                self.conditions_seen.extend(self.scene.unit(unit).at.map(|_| condition));
                *self.deeds[side(unit)].conditions.entry(condition).or_default() += 1;
            }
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

    fn sentence(&self, event: &Event) -> Option<String> {
        let name = |id: UnitId| {
            let unit = self.scene.unit(id);
            format!("{} {} #{}", self.scenario.side_names()[unit.side], self.type_names[unit.unit_type], id.0)
        };
        let place = |at: Position| {
            let [x, y] = [at.x, at.y].map(|coordinate| Exact::new(coordinate.into(), self.scene.ground.measure.into()));
            format!("[{x}, {y}]")
        };
        Some(match *event {
            Event::Entered { unit, at } => format!("{} comes on at {}", name(unit), place(at)),
            Event::Moved { unit, to } => format!("{} moves to {}", name(unit), place(to)),
            Event::Crawled { unit, to } => format!("{} drags himself to {}", name(unit), place(to)),
            Event::Attacked { unit, target, attack, hit, place } => {
                let verb = match attack {
                    Attack::Blow => "strikes",
                    Attack::Charge => "charges",
                    Attack::Shot => "shoots",
                };
                let result =
                    place.map_or(if hit { "hits" } else { "misses" }.to_owned(), |place| format!("hits the {place}"));
                format!("{} {verb} at {} and {result}", name(unit), name(target))
            }
            Event::Battered { unit, at, hit } => {
                format!("{} batters {}{}", name(unit), place(at), if hit { "" } else { " in vain" })
            }
            Event::Dropped { unit, ref item } => format!("{} no longer has his {}", name(unit), spaced(item)),
            Event::Thinned { unit, fate } => format!("a man of {} is {}", name(unit), fate.name()),
            Event::Became { unit, condition } => format!("{} is {}", name(unit), condition.name()),
            Event::Recovered { unit, condition: Condition::Hidden } => format!("{} comes out of ambush", name(unit)),
            Event::Left { unit, fate } => format!("{} is {}", name(unit), fate.name()),
            Event::Reshaped { at, tile } => {
                format!("the ground at {} is now: {}", place(at), pattern(tile.surface).map_or("open", |drawn| drawn.1))
            }
            _ => return None,
        })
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
        phrases.extend(deeds.conditions.iter().map(|(condition, count)| format!("{count} {}", condition.name())));
        for (fate, types) in &deeds.gone {
            let types: Vec<_> =
                types.iter().map(|(&unit_type, count)| format!("{count} {}", self.type_names[unit_type])).collect();
            phrases.push(format!("{} {}", types.join(" and "), fate.name()));
        }
        let waiting =
            if self.step == 0 { self.scene.count(side, |unit| unit.at.is_none() && unit.fate.is_none()) } else { 0 };
        phrases.extend((waiting > 0).then(|| format!("{waiting} in reserve")));
        (!phrases.is_empty()).then(|| format!("{}: {}", self.scenario.side_names()[side], phrases.join(", ")))
    }

    fn map(&mut self) -> String {
        let crop = if self.step == 0 { Crop::WholeField } else { Crop::RowsWithUnits };
        let [one, other] = [0, 1].map(|side| {
            format!("{} {}", self.scenario.side_names()[side], self.scene.count(side, |unit| unit.at.is_some()))
        });
        let when = if self.step == 0 { "At the start".to_owned() } else { format!("After step {}", self.step) };
        let map = self.style.draw(&self.scene.ground, self.scene.pieces(), crop);
        let legend = self.style.legend(&self.scene.ground, &Vec::from_iter(self.conditions_seen.iter().copied()));
        let is_new = std::mem::replace(&mut self.legend, legend) != self.legend;
        format!("\n{when}, on the field: {one}, {other}\n{map}{}\n", if is_new { &self.legend } else { "" })
    }
}
