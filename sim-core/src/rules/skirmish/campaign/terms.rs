//! The `[campaign]` table of a skirmish: the two states, their holdings, and what each battle is for.

use super::constants::{Coins, HoldingKind, coins};
use crate::document::exact::Exact;
use crate::document::reader::{Item, Table};
use crate::document::spelling::{keyword, suggestion};
use crate::engine::event::SideIndex;
use crate::rules::miniature::kit::Role;
use crate::rules::skirmish::Skirmish;

const MOST_ENTRIES: usize = 1000;

pub(crate) struct Terms {
    pub(super) is_feudal: bool,
    pub(super) holdings: Vec<Holding>,
    pub(super) states: [StateTerms; 2],
    pub(super) sequels: Vec<Sequel>,
}

#[derive(Clone, Copy)]
pub(super) struct Holding {
    pub kind: HoldingKind,
    /// Whose own it is.
    pub lord: SideIndex,
    pub holder: SideIndex,
}

/// What a battle is for, and what follows it.
pub(super) struct Sequel {
    pub prize: Option<usize>,
    pub dates: u32,
}

pub(super) struct StateTerms {
    pub coins: Coins,
    /// Besides any on the field.
    pub civilians: u32,
    /// The group that new warriors join.
    pub recruits: usize,
    /// Of the figures that it may take either way, how many at each date are civilians.
    pub new_civilians: u32,
    /// In the other state, and in third ones.
    pub houses: [u32; 2],
    pub buys: Vec<BuyOrder>,
    pub presents_coins: bool,
}

/// Something that a state buys until it has `most`.
#[derive(Clone, Copy)]
pub(super) struct BuyOrder {
    pub ware: Ware,
    pub most: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Ware {
    Prisoners,
    House,
    Ship,
    Castle,
    /// The gear of this group, for men of another.
    Gear {
        group: usize,
        from: usize,
    },
}

impl Terms {
    pub(super) fn read(battles: &[Skirmish], table: &mut Table<'_>, entries: &mut [Table<'_>]) -> Self {
        let (first, sides) = (&battles[0], battles[0].sides.each_ref().map(|side| side.name.as_str()));
        let read_holding = |(name, item): (&str, Item<'_>)| {
            let mut table = item.table();
            let kind = table
                .require("kind", "\"village\"")
                .and_then(|item| item.choice("kind of holding", &HoldingKind::NAMED));
            let lord = table.require("owner", "\"red\"").and_then(|item| item.reference("side", &sides)).unwrap_or(0);
            let holder = table.get("held_by").and_then(|item| item.reference("side", &sides)).unwrap_or(lord);
            (name.to_owned(), Holding { kind: kind.unwrap_or(HoldingKind::Village), lord, holder })
        };
        let (names, holdings): (Vec<_>, Vec<_>) =
            table.table("holdings").named(MOST_ENTRIES).into_iter().map(read_holding).unzip();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let is_feudal = table
            .get("reinforcement")
            .and_then(|item| item.choice("reinforcement", &[("state", false), ("holdings", true)]));
        if is_feudal == Some(true) && holdings.is_empty() {
            let problem = table.place.problem("reinforcement is by holdings, and there are none");
            table.report.warn(problem.fix("add [campaign.holdings], or make it `state`"));
        }
        let read_sequel = |entry: &mut Table<'_>| Sequel {
            prize: entry.get("prize").and_then(|item| item.reference("holding", &names)),
            dates: entry.whole("dates", 0..=100).unwrap_or(1),
        };
        let mut states = table.table("sides");
        Self {
            is_feudal: is_feudal.unwrap_or(!holdings.is_empty()),
            states: [0, 1].map(|side| StateTerms::read(states.table(sides[side]), first, side)),
            sequels: entries.iter_mut().map(read_sequel).collect(),
            holdings,
        }
    }
}

impl StateTerms {
    /// Only the groups of the first battle can be named, since they are in every one.
    fn read(mut table: Table<'_>, game: &Skirmish, side: SideIndex) -> Self {
        let (groups, constants) = (&game.sides[side].groups, &game.constants.campaign);
        let names: Vec<_> = groups.iter().map(|group| group.name.as_str()).collect();
        let is_plain = |group: &usize| {
            let stats = game.stats_of(side, *group);
            stats.role == Role::Warrior && stats.crew == 1 && !stats.kit.is_knight
        };
        let cheapest =
            (0..groups.len()).filter(is_plain).min_by_key(|&group| game.unit_types[groups[group].unit_type].cost);
        let recruits = table.get("recruits").map_or(cheapest, |item| {
            let group = item.reference("group", &names)?;
            Some(group)
                .filter(is_plain)
                .or_else(|| item.refuse("recruits are single warriors, and no knights", "name another group"))
        });
        if cheapest.is_none() {
            let cause = format!("`{}` has no group that its recruits could join", game.sides[side].name);
            table.report.error(
                game.sides[side].place.problem(cause).fix("add a group of plain warriors, with `count = 0` if need be"),
            );
        }
        let recruits = recruits.unwrap_or(0);
        let buys =
            table.list("buys", MOST_ENTRIES).iter().filter_map(|item| read_purchase(item, &names, recruits)).collect();
        let mut count = |key, default| table.whole(key, 0..=1000).unwrap_or(default);
        Self {
            civilians: count("civilians", constants.fewest_civilians),
            new_civilians: count("new_civilians", 0),
            houses: [count("houses_with_enemy", 0), count("houses_abroad", 0)],
            coins: table
                .get("coins")
                .and_then(|item| item.decimal(Exact::whole(0)..=Exact::whole(1_000_000)))
                .map_or(constants.treasury, coins),
            presents_coins: table.flag("presents_coins").unwrap_or(true),
            recruits,
            buys,
        }
    }
}

/// A name, or `{ what, most, from }`.
fn read_purchase(item: &Item<'_>, groups: &[&str], recruits: usize) -> Option<BuyOrder> {
    let wares =
        [("prisoners", Ware::Prisoners), ("house", Ware::House), ("ship", Ware::Ship), ("castle", Ware::Castle)];
    let ware = |item: &Item<'_>, from: usize| {
        let name = item.text()?;
        let gear = groups.iter().position(|group| *group == name).map(|group| Ware::Gear { group, from });
        gear.or_else(|| wares.iter().find(|ware| ware.0 == keyword(name)).map(|ware| ware.1)).or_else(|| {
            let known = wares.iter().map(|ware| ware.0).chain(groups.iter().copied());
            item.refuse(
                format!("`{name}` is neither a group of this side nor anything on the price list"),
                suggestion(name, known),
            )
        })
    };
    if !item.is_table() {
        return Some(BuyOrder { ware: ware(item, recruits)?, most: MOST_ENTRIES as u32 });
    }
    let mut table = item.table();
    let from = table.get("from").and_then(|item| item.reference("group", groups)).unwrap_or(recruits);
    let most = table.whole("most", 0..=MOST_ENTRIES as u32).unwrap_or(MOST_ENTRIES as u32);
    Some(BuyOrder { ware: ware(&table.require("what", "\"prisoners\"")?, from)?, most })
}
