//! "Between battles": what a skirmish does to its survivors, and what their states do before the next.

pub(super) mod constants;
mod market;
mod reinforcement;
mod state;
mod terms;

use self::constants::{COIN, HoldingKind};
use self::state::{Duty, Realm, Soldier, State};
use self::terms::{Sequel, Terms};
use super::battle::{self, Return};
use super::setup::keys::Engagement;
use super::setup::stats::Stats;
use super::{MOST_FIGURES_A_SIDE, Skirmish};
use crate::document::reader::Table;
use crate::engine::campaign::{CampaignRules, Measure};
use crate::engine::dice::Dice;
use crate::engine::event::{Fate, SideIndex};
use crate::engine::outcome::Outcome;
use crate::rules::miniature::kit::Role;
use crate::rules::skirmish::setup::deployment::Recruit;

impl CampaignRules for Skirmish {
    const BATTLE_KEYS: &[&str] = &["prize", "dates"];
    #[rustfmt::skip]
    const MEASURES: &[Measure] = &[
        ("joined", 1), ("died", 1), ("strength", 1), ("civilians", 1), ("recovering", 1), ("captives", 1), ("abroad", 1),
        ("stripes", 1), ("snipers", 1), ("professionals", 1), ("knights", 1), ("holdings", 1), ("houses", 1), ("ships", 1),
        ("coins", COIN), ("foreign_coins", COIN), ("coins_spent", COIN),
    ];
    type Terms = Terms;
    type Forces = Realm;

    fn read_terms(battles: &[Self], table: &mut Table<'_>, entries: &mut [Table<'_>]) -> Terms {
        Terms::read(battles, table, entries)
    }

    fn raise(terms: &Terms) -> Realm {
        Realm::new(terms)
    }

    fn fight(&self, index: usize, terms: &Terms, realm: &mut Realm, mut dice: Dice) -> (Outcome, [Vec<u64>; 2]) {
        let sequel = &terms.sequels[index];
        (0..2).for_each(|side| self.take_in_new_groups(side, &mut realm.states[side], &mut dice));
        let outcome = self.give_battle(sequel, realm, dice);
        outcome.winner.into_iter().for_each(|winner| pass_holding(terms, sequel, realm, winner));
        for _ in 0..sequel.dates {
            self.change_date(terms, realm);
        }
        for state in &mut realm.states {
            self.keep_civilians(state);
            self.dub_knights(state);
        }
        (outcome, [0, 1].map(|side| self.close_books(realm, side)))
    }
}

impl Skirmish {
    fn stats_of(&self, side: SideIndex, group: usize) -> &Stats {
        &self.unit_types[self.sides[side].groups[group].unit_type].stats
    }

    fn soldier_of(&self, side: SideIndex, group: usize) -> Soldier {
        let Stats { kit, role, crew, .. } = self.stats_of(side, group);
        let (stripes, is_sniper, is_knight) = (kit.stripes, kit.is_sniper, kit.is_knight);
        Soldier { group, crew: *crew, stripes, is_sniper, is_knight, is_civilian: role.is_civilian(), duty: Duty::Fit }
    }

    fn take_in_new_groups(&self, side: SideIndex, state: &mut State, dice: &mut Dice) {
        for (index, group) in self.sides[side].groups.iter().enumerate().skip(state.groups_known) {
            let (soldier, count) = (self.soldier_of(side, index), group.size.roll(dice));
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
            Some(Engagement::Siege) if prize.is_some_and(|it| it.kind == HoldingKind::Castle && it.holder == side) => {
                self.constants.campaign.castle_warriors
            }
            _ => MOST_FIGURES_A_SIDE,
        }
    }

    fn give_battle(&self, sequel: &Sequel, realm: &mut Realm, dice: Dice) -> Outcome {
        // House: where not all can come, leaders and those with the most stripes do.
        let called = [0, 1].map(|side| {
            let (soldiers, mut room) = (&realm.states[side].soldiers, self.most_warriors(sequel, realm, side));
            let mut called: Vec<_> = (0..soldiers.len()).filter(|&index| soldiers[index].duty == Duty::Fit).collect();
            called.sort_by_key(|&index| {
                (self.stats_of(side, soldiers[index].group).role == Role::Warrior, !soldiers[index].stripes)
            });
            called.retain(|&index| {
                soldiers[index].is_civilian || room.checked_sub(soldiers[index].crew).map(|left| room = left).is_some()
            });
            called.sort_by_key(|&index| soldiers[index].group);
            called
        });
        let recruits = [0, 1].map(|side| {
            let recruit = |&index: &usize| {
                let Soldier { group, stripes, is_sniper, is_knight, .. } = realm.states[side].soldiers[index];
                Recruit {
                    group,
                    stats: self.stats_of(side, group).ranked(stripes, is_sniper, is_knight, &self.constants.melee),
                }
            };
            called[side].iter().map(recruit).collect()
        });
        let (outcome, returns) = battle::play_with(self, dice, &recruits);
        for ((state, called), returns) in realm.states.iter_mut().zip(called).zip(returns) {
            for (index, returned) in
                called.into_iter().zip(returns).filter_map(|(index, returned)| Some((index, returned?)))
            {
                state.died += self.come_home(&mut state.soldiers[index], returned);
            }
            state.soldiers.retain(|soldier| soldier.crew > 0);
        }
        outcome
    }

    /// Rulebook: a survivor gains a stripe for a melee won, and a green one for three targets hit. Returns the men who died.
    fn come_home(&self, soldier: &mut Soldier, returned: Return) -> u32 {
        if returned.fate == Some(Fate::Killed) {
            return std::mem::take(&mut soldier.crew);
        }
        // Reading: a knight, who has 4 to 6 stripes, gains no seventh.
        let most = if soldier.is_knight { *self.constants.melee.knight_stripes.end() } else { u32::MAX };
        soldier.stripes = (soldier.stripes + u32::from(returned.has_earned_stripe)).min(most);
        soldier.is_sniper |= returned.has_earned_sniper;
        soldier.duty = match (returned.is_captured, returned.fate, self.constants.campaign.healing_dates) {
            (true, ..) => Duty::Captive,
            (_, Some(Fate::HeavilyWounded), dates @ 1..) => Duty::Wounded(dates),
            _ => Duty::Fit,
        };
        0
    }

    /// Rulebook: a knight has 4 to 6 stripes and five servants. Reading: they are civilians, or warriors who are not professionals.
    fn dub_knights(&self, state: &mut State) {
        let (melee, is_free) = (&self.constants.melee, |soldier: &Soldier| soldier.duty != Duty::Captive);
        let servants = state.civilians()
            + state.men(|it| is_free(it) && !it.is_civilian && it.stripes < melee.professional_stripes);
        let places = servants.checked_div(self.constants.campaign.knight_servants).unwrap_or(u32::MAX);
        let free_places = places.saturating_sub(state.men(|soldier| soldier.is_knight));
        let is_worthy =
            |soldier: &&mut Soldier| soldier.is_plain_warrior() && melee.knight_stripes.contains(&soldier.stripes);
        state
            .soldiers
            .iter_mut()
            .filter(is_worthy)
            .take(free_places as usize)
            .for_each(|soldier| soldier.is_knight = true);
    }

    fn close_books(&self, realm: &mut Realm, side: SideIndex) -> Vec<u64> {
        let state = &mut realm.states[side];
        let flows = [std::mem::take(&mut state.joined), std::mem::take(&mut state.died)];
        let warriors = |counts: &dyn Fn(&Soldier) -> bool| {
            state.men(|it| !it.is_civilian && it.duty != Duty::Captive && counts(it))
        };
        let stocks = [
            warriors(&|soldier| soldier.duty == Duty::Fit),
            state.civilians(),
            warriors(&|soldier| soldier.duty != Duty::Fit),
            state.men(|soldier| soldier.duty == Duty::Captive),
            state.abroad(),
            state.soldiers.iter().filter(|soldier| soldier.duty != Duty::Captive).map(|soldier| soldier.stripes).sum(),
            warriors(&|soldier| soldier.is_sniper),
            warriors(&|soldier| soldier.stripes >= self.constants.melee.professional_stripes),
            warriors(&|soldier| soldier.is_knight),
            realm.holdings.iter().filter(|holding| holding.holder == side).count() as u32,
            state.houses[0] + state.houses[1],
            state.ships,
        ];
        flows.into_iter().chain(stocks).map(u64::from).chain([state.coins, state.foreign_coins, state.spent]).collect()
    }
}

/// House: the winner takes the prize. If none is named, under feudal division he takes back one of his own, or else the loser's least.
fn pass_holding(terms: &Terms, sequel: &Sequel, realm: &mut Realm, winner: SideIndex) {
    let losers = realm.holdings.iter().enumerate().filter(|(_, holding)| terms.is_feudal && holding.holder != winner);
    let least = losers.min_by_key(|(_, holding)| (holding.lord != winner, holding.kind)).map(|(index, _)| index);
    if let Some(prize) = sequel.prize.or(least) {
        realm.holdings[prize].holder = winner;
    }
}
