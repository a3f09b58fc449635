//! One battle, turn by turn.

mod chains;
pub(super) mod columns;
mod ending;
mod fire;
mod front_index;
mod generals;
mod manoeuvre;
mod melee;
mod morale;
mod muster;
mod plans;
mod rout;
mod tactics;
mod unit;

use self::ending::Army;
use self::front_index::FrontIndex;
use self::melee::Contact;
pub(super) use self::muster::{Forces, Survivor, play_with};
use self::tactics::{Posture, Sighting};
use self::unit::{Presence, Unit};
use super::Napoleonic;
use super::constants::Constants;
use super::geometry::{Base, Heading, Lane};
use crate::engine::dice::Dice;
use crate::engine::drill::Formation;
use crate::engine::event::{Condition, Event, Fate, Observer, SideIndex, UnitId};
use crate::engine::outcome::Outcome;
use crate::engine::point::Point;
use crate::scenario::plan::PlanProgress;

struct Battle<'a, O> {
    game: &'a Napoleonic,
    constants: &'a Constants,
    dice: Dice,
    observer: O,
    /// Every unit of both sides, in the order of mustering. A unit's id is its index here.
    units: Vec<Unit<'a>>,
    /// Each side's troops on the field. Generals stand in nobody's way, and are kept apart.
    fronts: [FrontIndex; 2],
    /// The same of their cavalry alone, which every battalion looks for in every turn.
    cavalry: [FrontIndex; 2],
    generals: [Vec<usize>; 2],
    armies: [Army; 2],
    /// How each side's attack stands.
    postures: [Posture; 2],
    /// What each unit of a concerted side saw as this turn began.
    sightings: Vec<Option<Sighting>>,
    progress: PlanProgress,
    /// The attacks that have reached their targets in this turn.
    contacts: Vec<Contact>,
    /// Each general who has been near a unit as it took losses in this turn, with that unit.
    exposures: Vec<(usize, usize)>,
    turn: u32,
    /// The last turn in which anything happened that could lead to a result.
    last_progress: u32,
    unit_steps: u64,
}

pub(super) fn play(game: &Napoleonic, dice: Dice, observer: impl Observer) -> Outcome {
    Battle::muster(game, dice, observer, &Forces::default()).play_to_end()
}

fn unit_id(id: usize) -> UnitId {
    UnitId(id as u32)
}

impl<O: Observer> Battle<'_, O> {
    fn play_to_end(&mut self) -> Outcome {
        let mut order = Vec::with_capacity(self.units.len());
        let mut hits = Vec::with_capacity(self.units.len());
        loop {
            if let Some(conclusion) = self.check_end() {
                return self.finish(conclusion);
            }
            self.begin_turn(&mut order);
            for &id in &order {
                self.lay_cards(id);
            }
            for &id in &order {
                self.carry_out(id);
            }
            for &id in &order {
                self.attack(id);
            }
            self.exchange_fire(&order, &mut hits);
            self.fight_melees();
            self.risk_generals();
            self.test_the_wavering(&order);
            for &id in &order {
                self.tire(id);
            }
        }
    }

    /// Brings on the arrivals, gives the orders that are due, and draws the `order` in which everybody moves.
    fn begin_turn(&mut self, order: &mut Vec<usize>) {
        self.turn += 1;
        self.observer.see(Event::Step { number: self.turn });
        self.bring_on_arrivals();
        self.follow_plans();
        order.clear();
        order.extend((0..self.units.len()).filter(|&id| self.units[id].presence == Presence::Present));
        for &id in &*order {
            self.units[id].begin_turn();
        }
        self.take_stock(order);
        self.dice.shuffle(order);
        self.unit_steps += order.len() as u64;
    }

    fn roll_d6(&mut self) -> i32 {
        self.dice.below(6) as i32 + 1
    }

    fn roll_2d6(&mut self) -> i32 {
        self.roll_d6() + self.roll_d6()
    }

    /// The troops of `side`, other than unit `id` itself, that may be within `distance_mm` of it.
    fn near_unit(&self, id: usize, side: SideIndex, distance_mm: i32) -> impl Iterator<Item = usize> {
        let base = &self.units[id].base;
        self.fronts[side].near(base.centre, distance_mm + base.radius()).filter(move |&other| other != id)
    }

    /// The enemy's cavalry that may be within `distance_mm` of a unit.
    fn cavalry_near(&self, id: usize, distance_mm: i32) -> impl Iterator<Item = usize> {
        let Unit { base, side, .. } = &self.units[id];
        self.cavalry[1 - side].near(base.centre, distance_mm + base.radius())
    }

    /// The distance and the id of the first unit of `side` along a lane, of those that `counts` picks.
    fn first_in(
        &self,
        lane: Lane,
        length_mm: i32,
        side: SideIndex,
        counts: impl Fn(usize) -> bool,
    ) -> Option<(i32, usize)> {
        let half_mm = (lane.head_mm + length_mm) / 2;
        let found = self.fronts[side].near(lane.from + lane.way.times(half_mm), half_mm + 1 + lane.half_width);
        let found = found.filter(|&id| counts(id));
        found.filter_map(|id| Some((lane.distance_to(&self.units[id].base).filter(|&mm| mm <= length_mm)?, id))).min()
    }

    /// Makes a `change` to each index that a unit belongs in.
    fn tell_fronts(&mut self, id: usize, change: impl Fn(&mut FrontIndex, &Base)) {
        let unit = &self.units[id];
        if !unit.is_general() {
            change(&mut self.fronts[unit.side], &unit.base);
        }
        if unit.arm.is_cavalry() {
            change(&mut self.cavalry[unit.side], &unit.base);
        }
    }

    fn place(&mut self, id: usize, centre: Point) {
        let unit = &mut self.units[id];
        if std::mem::replace(&mut unit.base.centre, centre) != centre {
            self.tell_fronts(id, |front, base| front.update(id, base));
            self.observer.see(Event::Moved { unit: unit_id(id), to: centre.into() });
        }
    }

    fn face(&mut self, id: usize, heading: Heading) {
        let unit = &mut self.units[id];
        if std::mem::replace(&mut unit.heading, heading) != heading {
            unit.base.way = heading.way();
            self.observer.see(Event::Turned { unit: unit_id(id), facing: unit.base.way.0.into() });
        }
    }

    /// Works out a unit's base again, after a change of its formation or its numbers.
    fn reshape(&mut self, id: usize) {
        let unit = &mut self.units[id];
        // Routers are a crowd, no wider than their line was.
        let spread = if unit.is_broken() && !unit.has_guns { Formation::Line } else { unit.formation };
        let extent = unit.stats.extent(unit.figures, spread, self.constants);
        unit.base.half = extent.scaled(1, 2);
        self.tell_fronts(id, |front, base| front.update(id, base));
        let unit = &self.units[id];
        self.observer.see(Event::Formed {
            unit: unit_id(id),
            formation: unit.formation,
            frontage: extent.x,
            depth: extent.y,
        });
    }

    fn announce(&mut self, id: usize, condition: Condition, has_it: bool) {
        let unit = unit_id(id);
        self.observer.see(if has_it {
            Event::Became { unit, condition }
        } else {
            Event::Recovered { unit, condition }
        });
    }

    /// Takes up to `count` figures from a unit.
    fn inflict(&mut self, by: Option<usize>, id: usize, count: i32, fate: Fate) {
        let unit = &mut self.units[id];
        let count = count.min(unit.figures);
        if count <= 0 || unit.presence != Presence::Present {
            return;
        }
        unit.figures -= count;
        unit.lost_this_turn += count;
        self.armies[unit.side].count_loss(unit, count as u32, fate);
        if let Some(killer) = by.map(|by| &self.units[by]) {
            self.armies[killer.side].counts[killer.line].kills += count as u32;
        }
        self.last_progress = self.turn;
        self.expose_generals(id);
        if self.units[id].figures == 0 {
            return self.remove(id, fate);
        }
        self.observer.see(Event::Lost { unit: unit_id(id), count: count as u32, fate });
        self.reshape(id);
    }

    fn remove(&mut self, id: usize, fate: Fate) {
        let unit = &mut self.units[id];
        unit.presence = Presence::Gone(fate);
        self.tell_fronts(id, |front, _| front.remove(id));
        self.observer.see(Event::Left { unit: unit_id(id), fate });
    }
}
