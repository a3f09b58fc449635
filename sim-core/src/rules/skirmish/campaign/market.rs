//! The treasury: what a state buys, and what it must give for its own coins. The prices are the rulebook's.

use std::cmp::Reverse;

use super::state::{Duty, Realm, Soldier, State};
use super::terms::{BuyOrder, Holding, Terms, Ware};
use crate::engine::event::SideIndex;
use crate::rules::miniature::gear::WeaponFlags;
use crate::rules::skirmish::Skirmish;
use crate::rules::skirmish::constants::campaign::{Coins, HoldingKind, coins};

impl Skirmish {
    /// Coins that were paid at the last date are presented, and then each state goes down its list.
    pub(super) fn trade(&self, terms: &Terms, realm: &mut Realm) {
        for side in (0..2).filter(|&side| terms.states[side].presents_coins) {
            while self.redeem(realm, side).is_some() {}
        }
        for side in 0..2 {
            for &order in &terms.states[side].buys {
                while self.buy(realm, side, order).is_some() {}
            }
        }
    }

    /// Rulebook: a state must redeem its coins with its property. House: prisoners first, then a ship, then a castle.
    fn redeem(&self, realm: &mut Realm, bearer: SideIndex) -> Option<()> {
        let constants = &self.constants.campaign;
        let issuer = 1 - bearer;
        let held = realm.states[bearer].foreign_coins;
        let castle =
            realm.holdings.iter().position(|holding| holding.kind == HoldingKind::Castle && holding.holder == issuer);
        let price = match self.ransom(&mut realm.states[bearer], held) {
            Some(price) => price,
            None if realm.states[issuer].ships > 0 && (1..=held).contains(&constants.ship_price) => {
                realm.states[issuer].ships -= 1;
                realm.states[bearer].ships += 1;
                constants.ship_price
            }
            None => {
                let castle = castle.filter(|_| (1..=held).contains(&constants.castle_price))?;
                realm.holdings[castle].holder = bearer;
                constants.castle_price
            }
        };
        realm.states[bearer].foreign_coins -= price;
        realm.states[issuer].coins += price;
        Some(())
    }

    /// Frees the best of a state's men whom `money` can pay for, and returns his price.
    fn ransom(&self, state: &mut State, money: Coins) -> Option<Coins> {
        let price = |soldier: &Soldier| Coins::from(soldier.crew) * self.constants.campaign.prisoner_price;
        let captives =
            state.soldiers.iter_mut().filter(|soldier| soldier.duty == Duty::Captive && price(soldier) <= money);
        let captive = captives.max_by_key(|soldier| soldier.stripes)?;
        captive.duty = Duty::Fit;
        Some(price(captive))
    }

    /// Buys one, if the state wants and can.
    fn buy(&self, realm: &mut Realm, side: SideIndex, BuyOrder { ware, most }: BuyOrder) -> Option<()> {
        let constants = &self.constants.campaign;
        let state = &mut realm.states[side];
        match ware {
            Ware::Prisoners => {
                let price = self.ransom(state, state.coins)?;
                state.coins -= price;
                realm.states[1 - side].foreign_coins += price;
            }
            // Rulebook: a house needs a civilian to settle in it, and five must stay at home.
            Ware::House => {
                let can_spare = state.civilians_at_home > 0 && state.civilians() > constants.fewest_civilians;
                state.pay(constants.house_price, can_spare && state.houses[1] < most)?;
                state.civilians_at_home -= 1;
                state.houses[1] += 1;
            }
            Ware::Ship => {
                state.pay(constants.ship_price, state.ships < most)?;
                state.ships += 1;
            }
            Ware::Castle => {
                let castles = realm
                    .holdings
                    .iter()
                    .filter(|holding| holding.kind == HoldingKind::Castle && holding.holder == side);
                state.pay(constants.castle_price, castles.count() < most as usize)?;
                realm.holdings.push(Holding { kind: HoldingKind::Castle, lord: side, holder: side });
            }
            Ware::Gear { group, from } => self.refit(state, side, [from, group], most)?,
        }
        Some(())
    }

    /// Moves the best men of one group to another, for what its gear and mount cost beyond theirs.
    fn refit(&self, state: &mut State, side: SideIndex, [from, to]: [usize; 2], most: u32) -> Option<()> {
        let melee = &self.constants.melee;
        let old = self.stats_of(side, from);
        let new = self.stats_of(side, to);
        // Rulebook: only a knight wears knight's armour, and only a professional has a barded horse.
        let may_have_it = |soldier: &Soldier| {
            (soldier.is_knight || !new.kit.is_knight)
                && (soldier.stripes >= melee.professional_stripes
                    || new.kit.mount.as_ref().is_none_or(|mount| !mount.is_barded))
        };
        let is_chosen = |soldier: &Soldier| {
            soldier.group == from && soldier.duty == Duty::Fit && soldier.crew == 1 && may_have_it(soldier)
        };
        let mut chosen: Vec<_> = (0..state.soldiers.len()).filter(|&index| is_chosen(&state.soldiers[index])).collect();
        chosen.sort_by_key(|&index| Reverse(state.soldiers[index].stripes));
        let chosen = chosen.get_mut(..new.crew as usize)?;
        let price = coins(new.kit.price(new.crew, melee))
            .saturating_sub(Coins::from(new.crew) * coins(old.kit.price(1, melee)));
        let owned = state.soldiers.iter().filter(|soldier| soldier.group == to).count();
        state.pay(price, from != to && owned < most as usize && old.role.is_civilian() == new.role.is_civilian())?;
        let keeps_bow = new.kit.weapons.iter().any(|weapon| weapon.flags.has(WeaponFlags::BOW));
        let best = state.soldiers[chosen[0]];
        chosen.sort_unstable();
        for &index in chosen.iter().rev() {
            state.soldiers.remove(index);
        }
        state.soldiers.push(Soldier { group: to, crew: new.crew, is_sniper: best.is_sniper && keeps_bow, ..best });
        Some(())
    }
}

impl State {
    /// Pays a merchant, if it `wants` to and can.
    fn pay(&mut self, price: Coins, wants: bool) -> Option<()> {
        if !wants {
            return None;
        }
        self.coins = self.coins.checked_sub(price)?;
        self.spent += price;
        Some(())
    }
}
