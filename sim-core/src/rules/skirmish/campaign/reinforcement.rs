//! A change of date: the wounded return, and each state gains its figures.

use super::state::{Fitness, Realm, Soldier, State};
use super::terms::Terms;
use crate::engine::event::SideIndex;
use crate::rules::skirmish::Skirmish;
use crate::rules::skirmish::constants::campaign::Yield;

impl Skirmish {
    pub(super) fn change_date(&self, terms: &Terms, realm: &mut Realm) {
        for side in 0..2 {
            for soldier in &mut realm.states[side].soldiers {
                soldier.fitness = match soldier.fitness {
                    Fitness::Wounded(..=1) => Fitness::Fit,
                    Fitness::Wounded(dates) => Fitness::Wounded(dates - 1),
                    fitness => fitness,
                };
            }
            let gained = self.gains(terms, realm, side);
            self.enlist(side, terms, &mut realm.states[side], gained);
            self.keep_civilians(side, &mut realm.states[side]);
            self.dub_knights(&mut realm.states[side]);
        }
        self.trade(terms, realm);
    }

    /// Rulebook: a state gains three figures, or under feudal division what its holdings yield. It also gains what the
    /// other state's houses on its land yield, since those figures serve under their host.
    fn gains(&self, terms: &Terms, realm: &Realm, side: SideIndex) -> Yield {
        let constants = &self.constants.campaign;
        let either = realm.states[1 - side].houses[0] * constants.house_figures
            + if terms.is_feudal { 0 } else { constants.state_figures };
        let civilians = terms.states[side].new_civilians.min(either);
        let held = realm.holdings.iter().filter(|holding| terms.is_feudal && holding.holder == side);
        let mut gained = Yield { warriors: either - civilians, sons: 0, civilians };
        for holding in held {
            let more = constants.yields[holding.kind as usize][usize::from(holding.lord != side)];
            gained.warriors += more.warriors;
            gained.sons += more.sons;
            gained.civilians += more.civilians;
        }
        gained
    }

    /// Reading: a recruit brings his group's gear with him, but not its stripes.
    fn enlist(&self, side: SideIndex, terms: &Terms, state: &mut State, gained: Yield) {
        let constants = &self.constants.campaign;
        let recruit =
            |stripes| Soldier { stripes, is_sniper: false, ..self.soldier_of(side, terms.states[side].recruits) };
        state.soldiers.extend(std::iter::repeat_n(recruit(constants.son_stripes), gained.sons as usize));
        state.soldiers.extend(std::iter::repeat_n(recruit(0), gained.warriors as usize));
        let abroad = state.houses[1] * constants.house_figures;
        state.civilians_at_home += gained.civilians;
        state.serving_abroad += abroad;
        state.joined += gained.warriors + gained.sons + gained.civilians + abroad;
    }

    /// Rulebook: each dead civilian is restored, and a state keeps five, out of its warriors or its reinforcements.
    /// Reading: the new civilian joins the dead man's group, so a king has a successor.
    pub(super) fn keep_civilians(&self, side: SideIndex, state: &mut State) {
        while let Some(&group) = state.civilians_owed.last() {
            let civilian = self.soldier_of(side, group);
            if state.men(Soldier::is_plain_warrior) < civilian.crew {
                break;
            }
            for _ in 0..civilian.crew {
                state.try_discharge_warrior();
            }
            state.civilians_owed.pop();
            state.soldiers.push(civilian);
        }
        while state.civilians() < self.constants.campaign.fewest_civilians && state.try_discharge_warrior() {
            state.civilians_at_home += 1;
        }
    }
}

impl State {
    /// Takes a plain warrior out of the army. House: he is the newest of those with the fewest stripes.
    fn try_discharge_warrior(&mut self) -> bool {
        let warriors = self.soldiers.iter().enumerate().rev().filter(|(_, soldier)| soldier.is_plain_warrior());
        let Some((index, _)) = warriors.min_by_key(|(_, soldier)| soldier.stripes) else { return false };
        self.soldiers.remove(index);
        true
    }
}
