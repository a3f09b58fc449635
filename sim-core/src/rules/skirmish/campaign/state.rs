//! A state between battles: its men, its property and its coins.

use super::terms::{Holding, StateTerms, Terms};
use crate::rules::skirmish::constants::campaign::Coins;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fitness {
    Fit,
    /// Holds the changes of date until the man returns.
    Wounded(u32),
    Captive,
}

/// One figure of a group: a man, or a crew.
#[derive(Clone, Copy)]
pub(super) struct Soldier {
    pub group: usize,
    pub crew: u32,
    pub stripes: u32,
    pub is_sniper: bool,
    pub is_knight: bool,
    pub is_civilian: bool,
    pub fitness: Fitness,
}

pub(super) struct State {
    pub soldiers: Vec<Soldier>,
    /// How many of the side's groups have joined.
    pub groups_known: usize,
    /// The civilians who take no part in battles.
    pub civilians_at_home: u32,
    /// The groups of the dead civilians who have yet to be restored.
    pub civilians_owed: Vec<usize>,
    /// The state's houses in the other side's state, and in third states. Each has a civilian settled in it.
    pub houses: [u32; 2],
    /// The figures that the houses in third states have yielded.
    pub serving_abroad: u32,
    pub ships: u32,
    /// The state's own coins that it still has.
    pub coins: Coins,
    /// The other state's coins that this one holds.
    pub foreign_coins: Coins,
    /// The state's own coins that it has paid to merchants.
    pub spent: Coins,
    /// The men who have come to the state since the last row of the results.
    pub joined: u32,
    /// The men who have died since the last row of the results.
    pub died: u32,
}

/// All that a campaign carries from battle to battle.
pub(crate) struct Realm {
    pub(super) states: [State; 2],
    pub(super) holdings: Vec<Holding>,
}

impl Realm {
    pub(super) fn new(terms: &Terms) -> Self {
        Self { states: terms.states.each_ref().map(State::new), holdings: terms.holdings.clone() }
    }
}

impl State {
    fn new(terms: &StateTerms) -> Self {
        Self {
            soldiers: Vec::new(),
            groups_known: 0,
            civilians_at_home: terms.civilians,
            civilians_owed: Vec::new(),
            houses: terms.houses,
            serving_abroad: 0,
            ships: 0,
            coins: terms.coins,
            foreign_coins: 0,
            spent: 0,
            joined: terms.civilians + terms.houses[0] + terms.houses[1],
            died: 0,
        }
    }

    /// How many men are in the figures that `counts` picks.
    pub fn men(&self, counts: impl Fn(&Soldier) -> bool) -> u32 {
        self.soldiers.iter().filter(|soldier| counts(soldier)).map(|soldier| soldier.crew).sum()
    }

    /// The civilians who live in the state, which settlers and prisoners do not.
    pub fn civilians(&self) -> u32 {
        self.civilians_at_home + self.men(|soldier| soldier.is_civilian && soldier.fitness != Fitness::Captive)
    }

    pub fn abroad(&self) -> u32 {
        self.houses[0] + self.houses[1] + self.serving_abroad
    }
}

impl Soldier {
    /// Whether this is a fit warrior who is no knight and not one of a crew.
    pub fn is_plain_warrior(&self) -> bool {
        self.fitness == Fitness::Fit && !self.is_civilian && !self.is_knight && self.crew == 1
    }
}
