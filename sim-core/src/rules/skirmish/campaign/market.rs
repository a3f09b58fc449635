//! The treasury: what a state buys, and what it must give for its own coins. The prices are the rulebook's.

use std::cmp::Reverse;

use super::state::{Fitness, Realm, Soldier, State};
use super::terms::{BuyOrder, Holding, Terms, Ware};
use crate::engine::event::SideIndex;
use crate::rules::miniature::gear::WeaponFlags;
use crate::rules::skirmish::Skirmish;
use crate::rules::skirmish::constants::campaign::{Coins, HoldingKind, coins};

impl Skirmish {
    /// Each state presents the other's coins that it holds, and then each goes down its list of purchases.
    pub(super) fn trade(&self, terms: &Terms, realm: &mut Realm) {
        for side in (0..2).filter(|&side| terms.states[side].presents_coins) {
            while self.try_redeem(realm, side) {}
        }
        for side in 0..2 {
            for &order in &terms.states[side].buys {
                while self.try_buy(realm, side, order) {}
            }
        }
    }

    /// Rulebook: a state must redeem its coins with its property. House: prisoners first, then a ship, then a castle.
    fn try_redeem(&self, realm: &mut Realm, bearer: SideIndex) -> bool {
        let constants = &self.constants.campaign;
        let issuer = 1 - bearer;
        let held = realm.states[bearer].foreign_coins;
        let can_pay = |price: Coins| (1..=held).contains(&price);
        let price = if let Some(price) = self.ransom(&mut realm.states[bearer], held) {
            price
        } else if realm.states[issuer].ships > 0 && can_pay(constants.ship_price) {
            realm.states[issuer].ships -= 1;
            realm.states[bearer].ships += 1;
            constants.ship_price
        } else if let Some(castle) = realm.holdings.iter_mut().find(|holding| holding.is_castle_of(issuer))
            && can_pay(constants.castle_price)
        {
            castle.holder = bearer;
            constants.castle_price
        } else {
            return false;
        };
        realm.states[bearer].foreign_coins -= price;
        realm.states[issuer].coins += price;
        true
    }

    /// Frees the captive with the most stripes whom `money` can pay for, and returns his price.
    fn ransom(&self, state: &mut State, money: Coins) -> Option<Coins> {
        let price = |soldier: &Soldier| Coins::from(soldier.crew) * self.constants.campaign.prisoner_price;
        let captives =
            state.soldiers.iter_mut().filter(|soldier| soldier.fitness == Fitness::Captive && price(soldier) <= money);
        let captive = captives.max_by_key(|soldier| soldier.stripes)?;
        captive.fitness = Fitness::Fit;
        Some(price(captive))
    }

    /// Buys one of `ware`, if the state has fewer than `most` and can pay.
    fn try_buy(&self, realm: &mut Realm, side: SideIndex, BuyOrder { ware, most }: BuyOrder) -> bool {
        let constants = &self.constants.campaign;
        let state = &mut realm.states[side];
        let castles = realm.holdings.iter().filter(|holding| holding.is_castle_of(side)).count();
        // Rulebook: a house needs a civilian to settle in it, and five must stay at home.
        let has_settler = state.civilians_at_home > 0 && state.civilians() > constants.fewest_civilians;
        match ware {
            Ware::Prisoners => {
                let Some(price) = self.ransom(state, state.coins) else { return false };
                state.coins -= price;
                realm.states[1 - side].foreign_coins += price;
            }
            Ware::House if has_settler && state.houses[1] < most && state.coins >= constants.house_price => {
                state.pay_merchant(constants.house_price);
                state.civilians_at_home -= 1;
                state.houses[1] += 1;
            }
            Ware::Ship if state.ships < most && state.coins >= constants.ship_price => {
                state.pay_merchant(constants.ship_price);
                state.ships += 1;
            }
            Ware::Castle if castles < most as usize && state.coins >= constants.castle_price => {
                state.pay_merchant(constants.castle_price);
                realm.holdings.push(Holding { kind: HoldingKind::Castle, lord: side, holder: side });
            }
            Ware::Gear { group, from } => return self.try_refit(state, side, [from, group], most),
            Ware::House | Ware::Ship | Ware::Castle => return false,
        }
        true
    }

    /// Moves the best men of one group to another, for what its gear and mount cost beyond theirs.
    fn try_refit(&self, state: &mut State, side: SideIndex, [from, to]: [usize; 2], most: u32) -> bool {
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
            soldier.group == from && soldier.fitness == Fitness::Fit && soldier.crew == 1 && may_have_it(soldier)
        };
        let mut chosen: Vec<_> = (0..state.soldiers.len()).filter(|&index| is_chosen(&state.soldiers[index])).collect();
        chosen.sort_by_key(|&index| Reverse(state.soldiers[index].stripes));
        let Some(chosen) = chosen.get_mut(..new.crew as usize) else { return false };
        let price = coins(new.kit.price(new.crew, melee))
            .saturating_sub(Coins::from(new.crew) * coins(old.kit.price(1, melee)));
        let owned = state.soldiers.iter().filter(|soldier| soldier.group == to).count();
        if from == to
            || owned >= most as usize
            || old.role.is_civilian() != new.role.is_civilian()
            || state.coins < price
        {
            return false;
        }
        state.pay_merchant(price);
        let keeps_bow = new.kit.weapons.iter().any(|weapon| weapon.flags.has(WeaponFlags::BOW));
        let best = state.soldiers[chosen[0]];
        chosen.sort_unstable();
        for &index in chosen.iter().rev() {
            state.soldiers.remove(index);
        }
        state.soldiers.push(Soldier { group: to, crew: new.crew, is_sniper: best.is_sniper && keeps_bow, ..best });
        true
    }
}

impl State {
    fn pay_merchant(&mut self, price: Coins) {
        self.coins -= price;
        self.spent += price;
    }
}
