//! The rules of `docs/rules-napoleonic.md`. Positions in events are millimetres.

mod backwards;
mod chains;
mod command;
mod concert;
mod doctrine;
mod fatigue;
mod fire;
mod generals;
mod melee;
mod mirrors;
mod orders;
mod plans;
mod properties;
mod relations;
mod worth;

use sim_core::{Card, Condition, Event, Scenario};

use crate::support::{Battle, compile, sides, try_compile, watch};

/// Every wavering test is passed.
const STEADY: &str = "constants.steady_on=0";
/// Every roll of a musket hits.
const DEADLY: [&str; 2] = ["constants.fire.musket.zone_1_hits_on=1", "constants.fire.musket.zone_2_hits_on=1"];

/// A battalion is 12.8 cm wide and 0.6 deep, a squadron 16 and 0.6, and a battery 8 and 3. Red faces north.
fn text(red: &[&str], blue: &[&str]) -> String {
    let start = "rules = 'napoleonic'
        constants = { army_breaks_at = 1, taken_in_pursuit_on = 7, stalemate_turns = 1000 }
        field = { width = 1000, length = 1000 }
        [units]
        foot = { arm = 'infantry' }
        horse = { arm = 'light_cavalry' }
        heavy = { arm = 'heavy_cavalry' }
        guns = { arm = 'foot_artillery' }
        horse_guns = { arm = 'horse_artillery' }
        heavy_guns = { arm = 'heavy_artillery' }
        general = { arm = 'general' }\n";
    format!("{start}{}", sides(red, blue))
}

fn scene(red: &[&str], blue: &[&str], changes: &[&str]) -> Scenario {
    compile(&text(red, blue), changes)
}

/// A scene on a table of 240 by 240, where an army breaks and a stalemate is called as usual.
fn action(red: &[&str], blue: &[&str], changes: &[&str]) -> Scenario {
    let usual = ["constants.army_breaks_at=0.3", "constants.stalemate_turns=15"];
    scene(red, blue, &[&["field.width=240", "field.length=240"], &usual[..], changes].concat())
}

fn refusal(red: &[&str], changes: &[&str]) -> String {
    try_compile(&text(red, &[FAR_OFF]), changes).err().expect("it should be refused")
}

/// An enemy who takes no part.
const FAR_OFF: &str = "foot 980 999, algorithm = 'hold'";

/// Red's group alone on the table, for so many turns.
fn drill(group: &str, turns: u32, changes: &[&str]) -> Battle {
    watch(&scene(&[group], &[FAR_OFF], &[&[format!("max_steps={turns}").as_str()], changes].concat()), 0)
}

/// In how many of `runs` battles `is_so` holds.
fn count(scenario: &Scenario, runs: u64, is_so: impl Fn(&Battle) -> bool) -> u64 {
    (0..runs).filter(|&run| is_so(&watch(scenario, run))).count() as u64
}

impl Battle {
    /// How far a unit went east and north in each turn in which it moved.
    fn strides(&self, id: u32) -> Vec<(u32, i32, i32)> {
        let mut track = self.track(id);
        track.reverse();
        track.dedup_by_key(|place| place.0);
        track.reverse();
        track.windows(2).map(|pair| (pair[1].0, pair[1].1 - pair[0].1, pair[1].2 - pair[0].2)).collect()
    }

    fn cards(&self, id: u32) -> Vec<(u32, Card)> {
        self.pick(|event| {
            if let Event::Ordered { unit, card } = *event
                && unit.0 == id
            {
                Some(card)
            } else {
                None
            }
        })
        .collect()
    }

    /// The first turn in which a unit came into a condition.
    fn became(&self, id: u32, wanted: Condition) -> Option<u32> {
        self.pick(|event| (*event == Event::Became { unit: sim_core::UnitId(id), condition: wanted }).then_some(()))
            .next()
            .map(|found| found.0)
    }

    fn recovered(&self, id: u32, wanted: Condition) -> Option<u32> {
        self.pick(|event| (*event == Event::Recovered { unit: sim_core::UnitId(id), condition: wanted }).then_some(()))
            .next()
            .map(|found| found.0)
    }

    /// The figures that a unit lost in a turn, short of its last.
    fn lost(&self, id: u32, turn: u32) -> u32 {
        let losses = self.pick(|event| {
            if let Event::Lost { unit, count, .. } = *event
                && unit.0 == id
            {
                Some(count)
            } else {
                None
            }
        });
        losses.filter(|loss| loss.0 == turn).map(|loss| loss.1).sum()
    }

    fn formations(&self, id: u32) -> Vec<(u32, (sim_core::Formation, i32, i32))> {
        self.pick(|event| match *event {
            Event::Formed { unit, formation, frontage, depth } if unit.0 == id => Some((formation, frontage, depth)),
            _ => None,
        })
        .collect()
    }
}
