//! What an army may buy: the factions, and the limits on each unit type. No battle depends on them.

use std::fmt;

use super::size::MOST_UNITS_A_SIDE;
use crate::document::exact::Exact;
use crate::document::key::{Kind, Shape};
use crate::document::kinds::{ByName, Keys, List, Named, Placed, Reference, Text, Whole};
use crate::document::reader::{Item, Table};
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
    pub(super) factions: Vec<String>,
}

/// What a unit type says of who may buy it.
#[derive(Debug)]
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

/// The factions that the unit types name, with the `written` table of `[factions]` laid over them.
pub(super) fn read(written: Option<Item<'_>>, offers: &[Offer]) -> Vec<Faction> {
    let names: Vec<_> = offers.iter().map(|offer| offer.name.as_str()).collect();
    let is_shared = |name: &String| EVERY_FACTION.contains(&name.to_lowercase().as_str());
    let members = |faction: &str| -> Vec<usize> {
        let is_member = |offer: &Offer| offer.factions.iter().any(|own| own == faction || is_shared(own));
        (0..offers.len()).filter(|&unit| is_member(&offers[unit])).collect()
    };
    let with_own_limits = |units: Vec<usize>| units.into_iter().map(|unit| (unit, offers[unit].limit)).collect();
    let mut factions = indexmap::IndexMap::new();
    for name in offers.iter().flat_map(|offer| &offer.factions).filter(|name| !is_shared(name)) {
        factions.entry(name.clone()).or_insert_with(|| with_own_limits(members(name)));
    }
    let one = |table: &mut Table<'_>| {
        let members = members(table.name());
        Some(read_faction(table, &names, members, offers))
    };
    for (name, units) in written.and_then(|item| Named(Keys(one), MOST_FACTIONS).read(&item)).into_iter().flatten() {
        factions.insert(name.to_owned(), units);
    }
    factions.into_iter().map(|(name, units)| Faction { name, units }).collect()
}

pub(super) fn shape() -> Shape {
    Named(Keys(|table: &mut Table<'_>| Some(read_faction(table, &[], Vec::new(), &[]))), MOST_FACTIONS).shape()
}

/// One faction's unit types and their limits. `members` are the types that name this faction themselves.
fn read_faction(table: &mut Table<'_>, names: &[&str], members: Vec<usize>, offers: &[Offer]) -> Vec<(usize, Limit)> {
    let unit_types = || Reference("unit type", names);
    let listed = table.key("units", "The unit types that the faction may buy");
    let mut members =
        listed.required_if(members.is_empty(), "[\"knight\"]").read_or(List(unit_types(), MOST_MEMBERS), members);
    members.sort_unstable();
    members.dedup();
    let mut units: Vec<_> = members.into_iter().map(|unit| (unit, offers[unit].limit)).collect();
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
    units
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
            Text.read(item)?.split([',', ';', '/', '|']).map(str::to_owned).collect()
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
