//! The numbers of "Between battles". The prices of gear and mounts are in `rules/miniature`.

use crate::document::constant::ConstantReader;
use crate::document::constant::Origin::{House, Rulebook};
use crate::document::exact::Exact;
use crate::rules::miniature::PRICES;

/// Money, in parts so small that every price is a whole number of them.
pub(crate) type Coins = u64;
pub(crate) const COIN: Coins = 3_000_000;

pub(crate) fn coins(amount: Exact) -> Coins {
    (i128::from(amount.numerator()) * i128::from(COIN) / i128::from(amount.denominator())) as Coins
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum HoldingKind {
    Village,
    Castle,
    Town,
}

impl HoldingKind {
    pub const NAMED: [(&str, Self); 3] = [("village", Self::Village), ("castle", Self::Castle), ("town", Self::Town)];
}

/// The figures that a holding, or a whole state, gains at a change of date.
#[derive(Clone, Copy, Default)]
pub(crate) struct Yield {
    pub warriors: u32,
    /// Knights' sons: warriors who come with stripes.
    pub sons: u32,
    pub civilians: u32,
}

pub(crate) struct CampaignConstants {
    pub state_figures: u32,
    /// Indexed by `HoldingKind`: the yield to its own lord, and to a captor.
    pub yields: [[Yield; 2]; 3],
    pub son_stripes: u32,
    pub house_figures: u32,
    pub fewest_civilians: u32,
    pub knight_servants: u32,
    pub castle_warriors: u32,
    pub healing_dates: u32,
    pub treasury: Coins,
    pub prisoner_price: Coins,
    pub house_price: Coins,
    pub ship_price: Coins,
    pub castle_price: Coins,
}

impl CampaignConstants {
    pub fn read(c: &mut ConstantReader<'_>) -> Self {
        let mut price = |name, default, meaning| coins(c.decimal(Rulebook, name, default, PRICES, meaning));
        let prisoner_price = price("prisoner_price", "1/4", "Coins that ransom one prisoner in a campaign");
        let house_price = price("house_price", "1", "Coins for a house in a foreign state");
        let ship_price = price("ship_price", "4", "Coins for a two-masted ship");
        let castle_price = price("castle_price", "5", "Coins for a castle");
        let treasury = price("state_coins", "30", "The coins with which a state begins a campaign");
        let mut count = |origin, name, default, meaning| c.whole(origin, name, default, 0..=100, meaning) as u32;
        Self {
            prisoner_price,
            house_price,
            ship_price,
            castle_price,
            treasury,
            state_figures: count(Rulebook, "state_figures", 3, "The figures that a state gains at a change of date"),
            son_stripes: count(Rulebook, "son_stripes", 2, "The stripes of the knight's son whom a castle yields"),
            house_figures: count(Rulebook, "house_figures", 1, "The figures that a house abroad yields"),
            fewest_civilians: count(Rulebook, "fewest_civilians", 5, "The civilians that a state must keep"),
            knight_servants: count(Rulebook, "knight_servants", 5, "The servants that a knight must have"),
            castle_warriors: count(Rulebook, "castle_warriors", 15, "The warriors that a castle has room for"),
            healing_dates: count(
                House,
                "healing_dates",
                1,
                "The changes of date after which a heavily wounded man returns",
            ),
            yields: c.within("holding", |c| {
                let table = [
                    ("village", [[0, 0, 1], [1, 0, 0]]),
                    ("castle", [[1, 1, 0], [1, 0, 0]]),
                    ("town", [[1, 0, 2], [1, 0, 1]]),
                ];
                table.map(|(kind, [own, captured])| {
                    c.within(kind, |c| {
                        [("own", own), ("captured", captured)].map(|(name, row)| c.within(name, |c| read_yield(c, row)))
                    })
                })
            }),
        }
    }
}

fn read_yield(c: &mut ConstantReader<'_>, [warriors, sons, civilians]: [i32; 3]) -> Yield {
    let mut count = |name, default, meaning| c.whole(Rulebook, name, default, 0..=100, meaning) as u32;
    Yield {
        warriors: count("warriors", warriors, "The warriors that this holding yields at a change of date"),
        sons: count("sons", sons, "The warriors with stripes that this holding yields at a change of date"),
        civilians: count("civilians", civilians, "The civilians that this holding yields at a change of date"),
    }
}
