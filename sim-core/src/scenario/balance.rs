//! The keys of `[expect]` that are about the whole game: its factions, and the unit types that good armies use.

use num_rational::Ratio;

use super::factions::{Faction, Offer, identity};
use super::size::MOST_BUDGET;
use super::unit_types::MOST_UNIT_TYPES;
use crate::document::exact::Exact;
use crate::document::key::{Kind, Shape};
use crate::document::kinds::{Decimal, Ends, Flag, List, Reference};
use crate::document::reader::{Item, Table};
use crate::document::spelling::suggestion;

/// What is expected of the whole game, whatever its sides.
#[derive(Clone, Debug)]
pub struct Balance {
    /// What each army costs; 0 if that is not written.
    pub budget: Exact,
    /// A band for each score of one faction against another that is expected.
    pub factions: Vec<FactionBand>,
    /// The unit types that some good army must use.
    pub used: Vec<usize>,
    /// The least that a good army scores against the best armies.
    pub good_score: Exact,
}

/// The band in which one faction's score against another should lie.
#[derive(Clone, Debug)]
pub struct FactionBand {
    /// The faction whose score it is, and its opponent.
    pub pair: [usize; 2],
    /// The lowest and the highest score, both included.
    pub band: [Exact; 2],
}

/// What a game is held to unless it says otherwise: the band of every faction's score, and the least score of a good army.
const USUAL_BAND: [Exact; 2] = [Exact(Ratio::new_raw(2, 5)), Exact(Ratio::new_raw(3, 5))];
const USUAL_GOOD_SCORE: Exact = USUAL_BAND[0];

fn is_for_sale(factions: &[Faction], unit: usize) -> bool {
    factions.is_empty() || factions.iter().flat_map(|own| &own.units).any(|&(own, _)| own == unit)
}

impl Balance {
    /// What is written, if anything is; and the same with even factions and a use for every unit type, unless it says
    /// otherwise of those.
    pub(super) fn read(mut table: Table<'_>, offers: &[Offer], factions: &[Faction]) -> (Option<Self>, Self) {
        let unit_names: Vec<_> = offers.iter().map(|offer| offer.name.as_str()).collect();
        let faction_names: Vec<_> = factions.iter().map(|faction| faction.name.as_str()).collect();
        let [has_bands, has_used] = ["factions", "used"].map(|key| table.has(key));
        let budget = table.key("budget", "What each army may cost when `check` tests `factions` and `used`");
        let budget = budget.required_if(has_bands || has_used, "500").read(Decimal::positive(MOST_BUDGET));
        let bands = table.key("factions", "The band for the score of each faction's best armies against another's");
        let bands = bands.read_or(FactionBands(&faction_names), Vec::new());
        let used = table.key("used", "The unit types that some good army must use, or true for all");
        let used = used.read_or(UsedUnits { names: &unit_names, factions }, Vec::new());
        let good_score = table.key("good_score", "The least score against the best armies at which an army is good");
        let good_score = good_score.read_or(Decimal::between(0, 1), USUAL_GOOD_SCORE);
        let written = Self { budget: budget.unwrap_or_default(), factions: bands, used, good_score };
        let mut target = written.clone();
        if !has_bands {
            let pairs = (0..factions.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
            target.factions = pairs.map(|pair| FactionBand { pair, band: USUAL_BAND }).collect();
        }
        if !has_used {
            target.used = (0..offers.len()).filter(|&unit| is_for_sale(factions, unit)).collect();
        }
        ((!written.factions.is_empty() || !written.used.is_empty()).then_some(written), target)
    }
}

/// One band for all pairs of factions; or a table by faction, with one band against all others or one for each.
struct FactionBands<'n>(&'n [&'n str]);

impl FactionBands<'_> {
    fn band() -> Ends<Decimal> {
        Ends(Decimal::between(0, 1))
    }

    /// The entries of a table whose keys are factions, in any of their spellings.
    fn by_faction<'a>(&self, table: &Item<'a>) -> Vec<(usize, Item<'a>)> {
        let find = |(name, entry): (&str, Item<'a>)| match self.0.iter().position(|own| identity(own) == identity(name))
        {
            Some(faction) => Some((faction, entry)),
            None => entry.refuse(format!("there is no faction `{name}`"), suggestion(name, self.0.iter().copied())),
        };
        table.table().named(usize::MAX).into_iter().filter_map(find).collect()
    }
}

impl Kind<'_> for FactionBands<'_> {
    type Value = Vec<FactionBand>;
    const IS_SHOWN: bool = false;

    fn read(&self, item: &Item<'_>) -> Option<Vec<FactionBand>> {
        let count = self.0.len();
        if count < 2 {
            let cause = format!("a band on factions needs two or more, and the scenario has {count}");
            return item.refuse(cause, "add [factions.NAME] tables, or a `faction` column to the roster");
        }
        let against_all = |first: usize, band| {
            (0..count)
                .filter(move |&second| second != first)
                .map(move |second| FactionBand { pair: [first, second], band })
        };
        if !item.is_table() {
            // The band holds for both factions of a pair, so it is narrowed to what both scores can meet.
            let [low, high] = Self::band().read(item)?;
            let least = low.max(Exact(Exact::whole(1).0 - high.0));
            let band = [least, Exact(Exact::whole(1).0 - least.0)];
            if band[0] > band[1] {
                return item
                    .refuse("no two factions can both score in this band", "give one round 0.5, as in [0.4, 0.6]");
            }
            let all = (0..count).flat_map(|first| against_all(first, band));
            return Some(all.filter(|expected| expected.pair[0] < expected.pair[1]).collect());
        }
        let mut bands = Vec::new();
        for (first, entry) in self.by_faction(item) {
            if !entry.is_table() {
                bands.extend(against_all(first, Self::band().read(&entry)?));
                continue;
            }
            for (second, band) in self.by_faction(&entry) {
                let band = Self::band().read(&band)?;
                if first == second {
                    return entry.refuse("a faction is always even with itself", "name another as its opponent");
                }
                bands.push(FactionBand { pair: [first, second], band });
            }
        }
        Some(bands)
    }

    fn shape(&self) -> Shape {
        let band_or_named = |inner: Shape| Shape::AnyOf(vec![Self::band().shape(), Shape::Named(inner.into())]);
        band_or_named(band_or_named(Self::band().shape()))
    }
}

/// A list of unit types, or `true` for all that an army can buy.
struct UsedUnits<'n> {
    names: &'n [&'n str],
    factions: &'n [Faction],
}

impl UsedUnits<'_> {
    fn listed(&self) -> List<Reference<'_>> {
        List(Reference("unit type", self.names), MOST_UNIT_TYPES)
    }
}

impl Kind<'_> for UsedUnits<'_> {
    type Value = Vec<usize>;
    const IS_SHOWN: bool = false;

    fn read(&self, item: &Item<'_>) -> Option<Vec<usize>> {
        let is_for_sale = |unit: &usize| is_for_sale(self.factions, *unit);
        if !item.is_list() {
            let all = if Flag.read(item)? { 0..self.names.len() } else { 0..0 };
            return Some(all.filter(is_for_sale).collect());
        }
        let units = self.listed().read(item)?;
        if let Some(&unit) = units.iter().find(|unit| !is_for_sale(unit)) {
            let cause = format!("`{}` is in no faction, so no army can use it", self.names[unit]);
            return item.refuse(cause, "add it to a faction, or take it out of this list");
        }
        Some(units)
    }

    fn shape(&self) -> Shape {
        Shape::AnyOf(vec![Shape::Flag, self.listed().shape()])
    }
}
