//! The `[campaign]` table of a skirmish: the two states, their holdings, and what each battle is for.

use crate::document::key::{Kind, Shape};
use crate::document::kinds::{Choice, Decimal, Flag, Keys, List, Named, Placed, Reference, Whole, survey};
use crate::document::reader::{Item, Table};
use crate::document::spelling::{keyword, suggestion};
use crate::engine::event::SideIndex;
use crate::rules::miniature::kit::Role;
use crate::rules::skirmish::Skirmish;
use crate::rules::skirmish::constants::campaign::{Coins, HoldingKind, coins};

const MOST_ENTRIES: usize = 1000;
const MOST_DATES: u32 = 100;
const MOST_COINS: i64 = 1_000_000;

pub(crate) struct Terms {
    pub(super) is_feudal: bool,
    pub(super) holdings: Vec<Holding>,
    pub(super) states: [StateTerms; 2],
    pub(super) sequels: Vec<Sequel>,
}

#[derive(Clone, Copy)]
pub(super) struct Holding {
    pub kind: HoldingKind,
    /// The side to which the holding belongs by right, whoever holds it now.
    pub lord: SideIndex,
    pub holder: SideIndex,
}

impl Holding {
    pub fn is_castle_of(self, side: SideIndex) -> bool {
        self.kind == HoldingKind::Castle && self.holder == side
    }
}

/// What a battle is for, and what follows it.
pub(super) struct Sequel {
    pub prize: Option<usize>,
    pub dates: u32,
}

pub(super) struct StateTerms {
    pub coins: Coins,
    /// The state's civilians at the start, besides any on the field.
    pub civilians: u32,
    /// The group that new warriors join.
    pub recruits: usize,
    /// How many of each date's new figures are civilians, where the state may choose.
    pub new_civilians: u32,
    /// The state's houses in the other side's state, and in third states.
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
    /// The gear and mount of `group`, for men of the group `from`.
    Gear {
        group: usize,
        from: usize,
    },
}

impl Terms {
    pub(super) fn read(battles: &[Skirmish], table: &mut Table<'_>, entries: &mut [Table<'_>]) -> Self {
        let first = &battles[0];
        let sides = first.sides.each_ref().map(|side| side.name.as_str());
        let holdings = Named(Keys(|table: &mut Table<'_>| Some(read_holding(table, &sides))), MOST_ENTRIES);
        let holdings = table.key("holdings", "Towns, castles and villages, by name").read_or(holdings, Vec::new());
        let (names, holdings): (Vec<_>, Vec<_>) = holdings.into_iter().unzip();
        let sources = Choice("reinforcement", &[("state", false), ("holdings", true)]);
        let is_feudal =
            table.key("reinforcement", "Whether the `state` or its `holdings` yield new figures").read(sources);
        if is_feudal == Some(true) && holdings.is_empty() {
            let problem = table.place.problem("reinforcement is by holdings, and there are none");
            table.report.refuse_unmeant(problem.fix("add [campaign.holdings], or make it `state`"));
        }
        let read_sequel = |entry: &mut Table<'_>| Sequel {
            prize: entry.key("prize", "The holding that the battle's winner takes").read(Reference("holding", &names)),
            dates: entry.key("dates", "The changes of date after the battle").read_or(Whole(0..=MOST_DATES), 1),
        };
        let state_keys = || Shape::Named(Shape::Table(survey(|table| StateTerms::read(table, first, 0))).into());
        table.key("sides", "Each side's state: its people, coins and purchases").declare(state_keys);
        let mut states = table.table("sides");
        Self {
            is_feudal: is_feudal.unwrap_or(!holdings.is_empty()),
            states: [0, 1].map(|side| StateTerms::read(&mut states.table(sides[side]), first, side)),
            sequels: entries.iter_mut().map(read_sequel).collect(),
            holdings,
        }
    }
}

fn read_holding(table: &mut Table<'_>, sides: &[&str]) -> Holding {
    let kind = table.key("kind", "The kind of holding, which sets what it yields").required("\"village\"");
    let kind = kind.read_or(Choice("kind of holding", &HoldingKind::NAMED), HoldingKind::Village);
    let lord =
        table.key("owner", "The holding's rightful side").required("\"red\"").read_or(Reference("side", sides), 0);
    let holder = table.key("held_by", "The holding's first holder").read_or(Reference("side", sides), lord);
    Holding { kind, lord, holder }
}

impl StateTerms {
    /// Only the groups of the first battle can be named, since they are in every one.
    fn read(table: &mut Table<'_>, game: &Skirmish, side: SideIndex) -> Self {
        let groups = &game.sides[side].groups;
        let constants = &game.constants.campaign;
        let names: Vec<_> = groups.iter().map(|group| group.name.as_str()).collect();
        let is_plain = |group: &usize| {
            let stats = game.stats_of(side, *group);
            stats.role == Role::Warrior && stats.crew == 1 && !stats.kit.is_knight
        };
        let cheapest =
            (0..groups.len()).filter(is_plain).min_by_key(|&group| game.unit_types[groups[group].unit_type].cost);
        let written =
            table.key("recruits", "The group that new warriors join").read(Placed(Reference("group", &names)));
        if let Some((_, item)) = written.as_ref().filter(|(group, _)| !is_plain(group)) {
            item.refuse::<()>("recruits are single warriors, and no knights", "name another group");
        }
        if cheapest.is_none() {
            let cause = format!("`{}` has no group that its recruits could join", game.sides[side].name);
            table.report.error(
                game.sides[side].place.problem(cause).fix("add a group of plain warriors, with `count = 0` if need be"),
            );
        }
        let recruits = written.map(|(group, _)| group).or(cheapest).unwrap_or(0);
        let orders = List(BuyOrderReader { groups: &names, recruits }, MOST_ENTRIES);
        let buys = table.key("buys", "What the state buys at each date, in order").read_or(orders, Vec::new());
        let mut count =
            |key, meaning, default| table.key(key, meaning).read_or(Whole(0..=MOST_ENTRIES as u32), default);
        Self {
            civilians: count("civilians", "The state's civilians off the field", constants.fewest_civilians),
            new_civilians: count("new_civilians", "How many of each date's new figures are civilians", 0),
            houses: [
                count("houses_with_enemy", "The state's houses in the other side's state", 0),
                count("houses_abroad", "The state's houses in third states", 0),
            ],
            coins: table
                .key("coins", "The state's coins at the start")
                .read(Decimal::between(0, MOST_COINS))
                .map_or(constants.treasury, coins),
            presents_coins: table
                .key("presents_coins", "Whether the state has the other's coins redeemed")
                .read_or(Flag, true),
            recruits,
            buys,
        }
    }
}

/// An entry of `buys`: a name, or `{ what, most, from }`.
struct BuyOrderReader<'a> {
    groups: &'a [&'a str],
    recruits: usize,
}

impl BuyOrderReader<'_> {
    fn read_table(&self, table: &mut Table<'_>) -> Option<BuyOrder> {
        let from = table
            .key("from", "The group whose men are given the gear")
            .read_or(Reference("group", self.groups), self.recruits);
        let most = table
            .key("most", "The state buys until it has this many")
            .read_or(Whole(0..=MOST_ENTRIES as u32), MOST_ENTRIES as u32);
        let what = table
            .key("what", "What to buy: prisoners, a house, a ship, a castle, or a group's gear")
            .required("\"prisoners\"")
            .declare(|| Shape::Text);
        Some(BuyOrder { ware: self.read_ware(&what?, from)?, most })
    }

    fn read_ware(&self, item: &Item<'_>, from: usize) -> Option<Ware> {
        let wares =
            [("prisoners", Ware::Prisoners), ("house", Ware::House), ("ship", Ware::Ship), ("castle", Ware::Castle)];
        let name = item.text()?;
        if let Some(group) = self.groups.iter().position(|group| *group == name) {
            return Some(Ware::Gear { group, from });
        }
        wares.iter().find(|ware| ware.0 == keyword(name)).map(|ware| ware.1).or_else(|| {
            let known = wares.iter().map(|ware| ware.0).chain(self.groups.iter().copied());
            item.refuse(
                format!("`{name}` is neither a group of this side nor anything on the price list"),
                suggestion(name, known),
            )
        })
    }
}

impl Kind<'_> for BuyOrderReader<'_> {
    type Value = BuyOrder;
    const IS_SHOWN: bool = false;

    fn read(&self, item: &Item<'_>) -> Option<BuyOrder> {
        if item.is_table() {
            return self.read_table(&mut item.table());
        }
        Some(BuyOrder { ware: self.read_ware(item, self.recruits)?, most: MOST_ENTRIES as u32 })
    }

    fn shape(&self) -> Shape {
        Shape::AnyOf(vec![Shape::Text, Shape::Table(survey(|table| self.read_table(table)))])
    }
}
