//! What an army may buy: the factions, and the limits on each unit type. No battle depends on them.

use std::collections::BTreeSet;
use std::fmt;

use indexmap::IndexMap;
use unicode_normalization::UnicodeNormalization;

use super::size::MOST_UNITS_A_SIDE;
use crate::document::exact::Exact;
use crate::document::key::{Kind, Shape};
use crate::document::kinds::{ByName, Keys, List, Named, Placed, Reference, Text, Whole};
use crate::document::problem::{Place, Problem};
use crate::document::reader::{Item, Table};
use crate::document::spelling::keyword;
use crate::sheets::roster::{FACTION, LIMIT};

/// The words that, as a unit type's `faction`, mean every faction.
const EVERY_FACTION: [&str; 3] = ["all", "any", "*"];
const MOST_FACTIONS: usize = 100;
const MOST_MEMBERS: usize = 1000;
const PERCENT: i64 = 100;

/// The unit types that one army may be made of.
#[derive(Clone, Debug)]
pub struct Faction {
    /// The faction's name.
    pub name: String,
    /// Each unit type, as an index into the scenario's, with its limit in this faction. They are in the roster's order.
    pub units: Vec<(usize, Limit)>,
}

/// How much of one unit type an army has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limit {
    /// The least that an army must have; `None` if it need have none.
    pub least: Option<Amount>,
    /// The most that an army may have; `None` if only the budget limits it.
    pub most: Option<Amount>,
}

impl Limit {
    /// Whether every army must have some.
    pub fn is_compulsory(self) -> bool {
        self.least.is_some_and(|least| least != Amount::Units(0) && least != Amount::Share(Exact::whole(0)))
    }
}

/// One end of a [`Limit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    /// A number of units.
    Units(u32),
    /// A share of the budget.
    Share(Exact),
}

/// What a unit type is bought for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    /// To fight.
    Fights,
    /// To fight, and to steady others.
    Leads,
    /// The type cannot fight, so no army is made of it.
    Supports,
    /// An army has at most one unit of this role, since his death loses the battle.
    Alone(&'static str),
}

/// A unit type as a buyer sees it.
#[derive(Clone, Debug)]
pub struct Offer {
    /// The unit type's name.
    pub name: String,
    /// What one unit costs.
    pub cost: Exact,
    /// What the type is bought for.
    pub duty: Duty,
    /// The type's own limit, which holds unless a faction gives another.
    pub limit: Limit,
    /// Why no analysis may buy it, if there is a reason.
    pub flaw: Option<Problem>,
    pub(crate) factions: Vec<String>,
    pub(crate) place: Place,
}

impl Offer {
    /// Whether the unit type names any faction itself.
    pub fn names_a_faction(&self) -> bool {
        !self.factions.is_empty()
    }

    /// A problem at the place where the unit type is written.
    pub fn problem(&self, cause: String) -> Problem {
        self.place.problem(cause)
    }
}

/// What a unit type says of who may buy it.
#[derive(Clone, Debug)]
pub(crate) struct Availability {
    pub(super) factions: Vec<String>,
    pub(super) limit: Limit,
}

impl Availability {
    pub(super) fn read(unit: &mut Table<'_>) -> Self {
        let factions =
            unit.key(FACTION, "The factions that may buy this unit type, or \"all\"").read_or(FactionNames, Vec::new());
        let limit = unit.traits(|unit| {
            unit.key(LIMIT, "How many of this type an army may have, as in \"0..6\" or \"..25%\"").read(Limits)
        });
        Self { factions, limit: limit.unwrap_or_default() }
    }
}

/// What the spellings of one faction's name have in common.
pub(super) fn identity(name: &str) -> String {
    let name: String = name.nfkc().filter(|letter| !['.', '\'', '’'].contains(letter)).collect();
    let words = |part: &str| keyword(&part.split_whitespace().collect::<Vec<_>>().join(" "));
    name.split('/').map(words).collect::<Vec<_>>().join("/")
}

/// The factions that the unit types name, with the `written` table of `[factions]` laid over them. Each is called as
/// it is first spelt.
pub(super) fn read(written: Option<Item<'_>>, offers: &[Offer]) -> Vec<Faction> {
    let is_shared = |name: &str| EVERY_FACTION.contains(&identity(name).as_str());
    let tables = written.map(|item| item.table().named(MOST_FACTIONS)).unwrap_or_default();
    let all_names = offers.iter().flat_map(|offer| &offer.factions).map(String::as_str);
    let known: BTreeSet<_> = all_names.chain(tables.iter().map(|(name, _)| *name)).map(identity).collect();
    // A slash is part of a name, unless it stands between factions that are also named alone.
    let is_list = |name: &str| name.split('/').all(|part| known.contains(&identity(part)));
    let mut factions = IndexMap::new();
    let mut shared = Vec::new();
    for (unit, offer) in offers.iter().enumerate() {
        let parts = |name| if is_list(name) { str::split(name, '/').map(str::trim).collect() } else { vec![name] };
        for name in offer.factions.iter().map(String::as_str).flat_map(parts) {
            if is_shared(name) {
                shared.push(unit);
            } else {
                factions.entry(identity(name)).or_insert((name, Vec::new())).1.push(unit);
            }
        }
    }
    let faction = |name: &str, own: &[usize]| Faction {
        name: name.to_owned(),
        units: with_own_limits([own, &shared].concat(), offers),
    };
    let mut factions: IndexMap<_, _> =
        factions.into_iter().map(|(key, (name, own))| (key, faction(name, &own))).collect();
    for (name, item) in tables {
        amend(factions.entry(identity(name)).or_insert_with(|| faction(name, &[])), &mut item.table(), offers);
    }
    factions.into_values().collect()
}

pub(super) fn shape() -> Shape {
    let one = |table: &mut Table<'_>| {
        amend(&mut Faction { name: String::new(), units: Vec::new() }, table, &[]);
        Some(())
    };
    Named(Keys(one), MOST_FACTIONS).shape()
}

fn with_own_limits(mut units: Vec<usize>, offers: &[Offer]) -> Vec<(usize, Limit)> {
    units.sort_unstable();
    units.dedup();
    units.into_iter().map(|unit| (unit, offers[unit].limit)).collect()
}

/// Lays a table of `[factions]` over what the unit types say of that faction.
fn amend(Faction { units, .. }: &mut Faction, table: &mut Table<'_>, offers: &[Offer]) {
    let names: Vec<_> = offers.iter().map(|offer| offer.name.as_str()).collect();
    let unit_types = || Reference("unit type", &names);
    let listed = table.key("units", "The unit types that the faction may buy");
    if let Some(listed) = listed.required_if(units.is_empty(), "[\"knight\"]").read(List(unit_types(), MOST_MEMBERS)) {
        *units = with_own_limits(listed, offers);
        if units.is_empty() {
            let cause = format!("the faction `{}` has no unit types", table.name());
            table.report.refuse_unmeant(table.place_of("units").problem(cause).fix("list some, or remove it"));
        }
    }
    let limits =
        table.key("limits", "For a unit type, how many the faction's army may have, as in \"0..6\" or \"..25%\"");
    for (unit, (limit, item)) in limits.read_or(ByName(unit_types(), Placed(Limits)), Vec::new()) {
        match units.iter_mut().find(|(member, _)| *member == unit) {
            Some((_, own)) => *own = limit,
            None => {
                let cause = format!("`{}` is not a unit type of the faction `{}`", names[unit], table.name());
                item.refuse::<()>(cause, "add it to the faction's `units`, or remove its limit");
            }
        }
    }
}

/// A list of names, or one text as a spreadsheet's cell holds them.
struct FactionNames;

impl Kind<'_> for FactionNames {
    type Value = Vec<String>;
    const IS_SHOWN: bool = false;

    fn read(&self, item: &Item<'_>) -> Option<Vec<String>> {
        let names = if item.is_list() {
            List(Text, MOST_FACTIONS).read(item)?
        } else {
            Text.read(item)?.split([',', ';', '|', '\n']).map(str::to_owned).collect()
        };
        Some(names.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect())
    }

    fn shape(&self) -> Shape {
        Shape::AnyOf(vec![Shape::Text, List(Text, MOST_FACTIONS).shape()])
    }
}

/// A limit written as `LEAST..MOST`, of which either may be left out. One amount alone is the most.
struct Limits;

impl Kind<'_> for Limits {
    type Value = Limit;
    const IS_SHOWN: bool = false;

    fn read(&self, item: &Item<'_>) -> Option<Limit> {
        let ends = if item.is_list() {
            let [least, most] = item.pair("[least, most]")?;
            (least.text()?.to_owned(), most.text()?.to_owned())
        } else {
            ends_of_limit(item.text()?)
        };
        let end = |text: &str| if text.trim().is_empty() { Some(None) } else { Amount::parse(text).map(Some) };
        let Some((least, most)) = end(&ends.0).zip(end(&ends.1)) else {
            let fix = "write numbers of units or shares of the budget, as in \"0..6\", \"1..\" or \"..25%\"";
            return item.refuse(format!("`{}` is not a limit", item.path()), fix);
        };
        let is_backwards = match (least, most) {
            (Some(Amount::Units(least)), Some(Amount::Units(most))) => least > most,
            (Some(Amount::Share(least)), Some(Amount::Share(most))) => least > most,
            _ => false,
        };
        if is_backwards {
            return item.refuse(format!("`{}` runs backwards", item.path()), "write the least first");
        }
        Some(Limit { least, most })
    }

    fn shape(&self) -> Shape {
        let units = || Whole(0..=MOST_UNITS_A_SIDE).shape();
        Shape::AnyOf(vec![Shape::Text, units(), Shape::List { entry: units().into(), least: 2, most: 2 }])
    }
}

/// The least and the most of a limit: `1..6`, `1-6`, `1 to 6`, `1+`, or the most alone.
fn ends_of_limit(text: &str) -> (String, String) {
    let text = text.trim().to_lowercase();
    let open = text.split_once("..").or_else(|| text.split_once('…')).or_else(|| Some((text.strip_suffix('+')?, "")));
    // A hyphen needs both its ends, since some write -1 for no limit.
    let closed = ["-", "−", "—", "to"].iter().find_map(|mark| text.split_once(mark));
    let closed = closed.filter(|(least, most)| Amount::parse(least).is_some() && !most.is_empty());
    match (open, closed.or_else(|| text.split_once('–'))) {
        // In 10-25%, the sign is for both.
        (None, Some((least, most)))
            if most.ends_with('%') && least.trim().parse::<u8>().is_ok_and(|least| least > 0) =>
        {
            (format!("{least}%"), most.to_owned())
        }
        (Some((least, most)), _) | (None, Some((least, most))) => (least.to_owned(), most.to_owned()),
        (None, None) => (String::new(), text.clone()),
    }
}

impl Amount {
    /// Reads a count or a percentage. A fraction below 1 is a share, since a spreadsheet stores a percentage so.
    fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| Exact::parse(text.trim()).map(|(number, _)| number);
        let share = |share: Exact| (Exact::whole(0)..=Exact::whole(1)).contains(&share).then_some(Self::Share(share));
        if let Some(percent) = text.trim().strip_suffix('%') {
            return share(Exact(number(&percent.replace(',', "."))?.0 / PERCENT));
        }
        let number = number(text)?;
        if number.denominator() > 1 {
            return share(number);
        }
        u32::try_from(number.numerator()).ok().filter(|&units| units <= MOST_UNITS_A_SIDE).map(Self::Units)
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Units(units) => write!(f, "{units}"),
            Self::Share(share) => write!(f, "{}%", Exact(share.0 * PERCENT)),
        }
    }
}

/// The limit as a scenario writes it.
impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [least, most] = [self.least, self.most].map(|end| end.map_or(String::new(), |amount| amount.to_string()));
        write!(f, "{least}..{most}")
    }
}
