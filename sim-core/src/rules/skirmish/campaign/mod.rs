//! "Between battles": what a skirmish does to its survivors, and what their states do before the next.

mod columns;
mod market;
mod reinforcement;
mod state;
mod terms;

use std::cmp::Reverse;

use self::columns::{COLUMNS, SideResult};
use self::state::{Fitness, Realm, Soldier, State};
use self::terms::{Sequel, Terms};
use super::battle::{self, FigureResult};
use super::setup::keys::Engagement;
use super::stats::Stats;
use super::{MOST_FIGURES_A_SIDE, Skirmish};
use crate::document::reader::Table;
use crate::engine::campaign::{CampaignRules, Measure};
use crate::engine::dice::Dice;
use crate::engine::event::{Fate, Observer, SideIndex};
use crate::engine::outcome::Outcome;
use crate::rules::miniature::kit::{Kit, Role};
use crate::rules::skirmish::setup::deployment::Recruit;

impl CampaignRules for Skirmish {
    type Terms = Terms;
    type Forces = Realm;

    fn measures() -> Vec<Measure> {
        COLUMNS.iter().map(|&(name, denominator, _)| (name, denominator)).collect()
    }

    fn read_terms(battles: &[Self], table: &mut Table<'_>, entries: &mut [Table<'_>]) -> Terms {
        Terms::read(battles, table, entries)
    }

    fn raise(terms: &Terms) -> Realm {
        Realm::new(terms)
    }

    fn fight(
        &self,
        index: usize,
        terms: &Terms,
        realm: &mut Realm,
        mut dice: Dice,
        observer: impl Observer,
    ) -> (Outcome, [Vec<u64>; 2]) {
        let sequel = &terms.sequels[index];
        for side in 0..2 {
            self.take_in_new_groups(side, &mut realm.states[side], &mut dice);
        }
        let outcome = self.play_battle(sequel, realm, dice, observer);
        if let Some(winner) = outcome.winner {
            pass_holding(terms, sequel, realm, winner);
        }
        for _ in 0..sequel.dates {
            self.change_date(terms, realm);
        }
        for (side, state) in realm.states.iter_mut().enumerate() {
            self.keep_civilians(side, state);
            self.dub_knights(state);
        }
        (outcome, [0, 1].map(|side| self.finish_row(realm, side)))
    }
}

impl Skirmish {
    fn soldier_of(&self, side: SideIndex, group: usize) -> Soldier {
        let Stats { ref kit, role, crew, .. } = *self.stats_of(side, group);
        let Kit { stripes, is_sniper, is_knight, .. } = *kit;
        Soldier { group, crew, stripes, is_sniper, is_knight, is_civilian: role.is_civilian(), fitness: Fitness::Fit }
    }

    fn take_in_new_groups(&self, side: SideIndex, state: &mut State, dice: &mut Dice) {
        for (index, group) in self.sides[side].groups.iter().enumerate().skip(state.groups_known) {
            let soldier = self.soldier_of(side, index);
            let count = group.size.roll(dice);
            state.soldiers.extend(std::iter::repeat_n(soldier, count as usize));
            state.joined += count * soldier.crew;
        }
        state.groups_known = self.sides[side].groups.len();
    }

    /// The most warriors that a side may bring. Rulebook: a raid has 15 raiders, and a castle room for 15.
    fn most_warriors(&self, sequel: &Sequel, realm: &Realm, side: SideIndex) -> u32 {
        let prize = sequel.prize.map(|prize| realm.holdings[prize]);
        match self.engagement {
            Some(Engagement::Raid) if side == self.attacker => self.constants.most_raiders,
            Some(Engagement::Siege) if prize.is_some_and(|it| it.is_castle_of(side)) => {
                self.constants.campaign.castle_warriors
            }
            _ => MOST_FIGURES_A_SIDE,
        }
    }

    fn play_battle(&self, sequel: &Sequel, realm: &mut Realm, dice: Dice, observer: impl Observer) -> Outcome {
        let [(first_called, first), (second_called, second)] =
            [0, 1].map(|side| self.line_up(side, &realm.states[side].soldiers, self.call_up(sequel, realm, side)));
        let called = [first_called, second_called];
        let recruits = [first, second];
        let (outcome, results) = battle::play_with(self, dice, &recruits, observer);
        for ((state, called), results) in realm.states.iter_mut().zip(called).zip(results) {
            for (index, result) in called.into_iter().zip(results) {
                if let Some(result) = result {
                    state.died += self.apply_result(&mut state.soldiers[index], result);
                }
            }
            let dead_civilians = state.soldiers.iter().filter(|soldier| soldier.is_civilian && soldier.crew == 0);
            state.civilians_owed.extend(dead_civilians.map(|soldier| soldier.group));
            state.soldiers.retain(|soldier| soldier.crew > 0);
        }
        outcome
    }

    /// The indices of the soldiers who come to the battle: leaders first, and then by their stripes. House: where the
    /// engagement limits their number, the first in that order come.
    fn call_up(&self, sequel: &Sequel, realm: &Realm, side: SideIndex) -> Vec<usize> {
        let soldiers = &realm.states[side].soldiers;
        let mut fit: Vec<_> = (0..soldiers.len()).filter(|&index| soldiers[index].fitness == Fitness::Fit).collect();
        fit.sort_by_key(|&index| {
            (self.stats_of(side, soldiers[index].group).role == Role::Warrior, Reverse(soldiers[index].stripes))
        });
        let mut room = self.most_warriors(sequel, realm, side);
        let mut called = Vec::with_capacity(fit.len());
        for index in fit {
            let room_needed = if soldiers[index].is_civilian { 0 } else { soldiers[index].crew };
            if room_needed <= room {
                room -= room_needed;
                called.push(index);
            }
        }
        called
    }

    /// Sorts the soldiers who are `called` by the groups in which they stand, and makes a recruit of each.
    ///
    /// Rulebook: the commander is a warrior whom the player appoints. House: while a side's commander is dead, wounded
    /// or captive, the warrior with the most stripes stands in his place, in his own gear.
    fn line_up(&self, side: SideIndex, soldiers: &[Soldier], called: Vec<usize>) -> (Vec<usize>, Vec<Recruit>) {
        let mut recruits: Vec<_> =
            called.into_iter().map(|index| (index, self.recruit(side, soldiers[index]))).collect();
        let groups = &self.sides[side].groups;
        let is_command =
            |&group: &usize| self.stats_of(side, group).role == Role::Commander && groups[group].size.fewest > 0;
        if let Some(group) = (0..groups.len()).find(is_command)
            && recruits.iter().all(|(_, recruit)| recruit.stats.role != Role::Commander)
            && let Some((_, deputy)) =
                recruits.iter_mut().find(|(_, recruit)| recruit.stats.role == Role::Warrior && recruit.stats.crew == 1)
        {
            deputy.group = group;
            deputy.stats.role = Role::Commander;
        }
        recruits.sort_by_key(|(_, recruit)| recruit.group);
        recruits.into_iter().unzip()
    }

    fn recruit(&self, side: SideIndex, Soldier { group, stripes, is_sniper, is_knight, .. }: Soldier) -> Recruit {
        Recruit {
            group,
            stats: self.stats_of(side, group).ranked(stripes, is_sniper, is_knight, &self.constants.melee),
        }
    }

    /// Returns how many of the soldier's men died. Rulebook: a survivor gains a stripe for a melee won, and becomes a
    /// sniper for three targets hit.
    fn apply_result(&self, soldier: &mut Soldier, result: FigureResult) -> u32 {
        if result.fate == Some(Fate::Killed) {
            return std::mem::take(&mut soldier.crew);
        }
        // Reading: a knight, who has 4 to 6 stripes, gains no seventh.
        let most = if soldier.is_knight { *self.constants.melee.knight_stripes.end() } else { u32::MAX };
        soldier.stripes = (soldier.stripes + u32::from(result.has_earned_stripe)).min(most);
        soldier.is_sniper |= result.has_earned_sniper;
        soldier.fitness = match (result.is_captured, result.fate, self.constants.campaign.healing_dates) {
            (true, ..) => Fitness::Captive,
            (_, Some(Fate::HeavilyWounded), dates @ 1..) => Fitness::Wounded(dates),
            _ => Fitness::Fit,
        };
        0
    }

    /// Rulebook: a knight has 4 to 6 stripes and five servants. Reading: servants are civilians, or warriors who are
    /// not professionals.
    fn dub_knights(&self, state: &mut State) {
        let melee = &self.constants.melee;
        let is_free = |soldier: &Soldier| soldier.fitness != Fitness::Captive;
        let servants = state.civilians()
            + state.men(|it| is_free(it) && !it.is_civilian && it.stripes < melee.professional_stripes);
        let places = servants.checked_div(self.constants.campaign.knight_servants).unwrap_or(u32::MAX);
        let free_places = places.saturating_sub(state.men(|soldier| soldier.is_knight));
        let is_worthy =
            |soldier: &&mut Soldier| soldier.is_plain_warrior() && melee.knight_stripes.contains(&soldier.stripes);
        for soldier in state.soldiers.iter_mut().filter(is_worthy).take(free_places as usize) {
            soldier.is_knight = true;
        }
    }

    /// Returns a side's columns, and starts the counts of those who joined and died afresh for the next row.
    fn finish_row(&self, realm: &mut Realm, index: SideIndex) -> Vec<u64> {
        let state = &mut realm.states[index];
        let result = SideResult { index, state, all_holdings: &realm.holdings, melee: &self.constants.melee };
        let values = COLUMNS.iter().map(|(_, _, value)| value(&result)).collect();
        state.joined = 0;
        state.died = 0;
        values
    }
}

/// House: the winner takes the prize. If none is named, under feudal division he takes back a holding of his own, or
/// else the loser's least.
fn pass_holding(terms: &Terms, sequel: &Sequel, realm: &mut Realm, winner: SideIndex) {
    let losers = realm.holdings.iter().enumerate().filter(|(_, holding)| terms.is_feudal && holding.holder != winner);
    let least = losers.min_by_key(|(_, holding)| (holding.lord != winner, holding.kind)).map(|(index, _)| index);
    if let Some(prize) = sequel.prize.or(least) {
        realm.holdings[prize].holder = winner;
    }
}
