//! A group's `orders`: the cards that it lays turn by turn, and how they are written.

use crate::document::exact::Exact;
use crate::document::reader::Item;
use crate::document::spelling::{keyword, suggestion};
use crate::engine::drill::Card;
use crate::engine::event::Attack;
use crate::rules::napoleonic::CM;
use crate::rules::napoleonic::arm::Arm;
use crate::rules::napoleonic::cards::{Cards, LaidCard};
use crate::rules::napoleonic::geometry::Heading;

pub(super) const MOST_ENTRIES: usize = 10_000;
/// A number on a card is read in millionths.
const MILLION: i128 = 1_000_000;
/// The longest move on a card, in millionths of a centimetre.
const LONGEST_MOVE: i128 = 500 * MILLION;
/// The widest wheel on a card, in millionths of a degree.
const WIDEST_WHEEL: i128 = 180 * MILLION;
/// The cards' names, in the order of the rulebook's numbers.
const CARDS: [(&str, Card); 13] = [
    ("walk", Card::Walk),
    ("quick", Card::Quick),
    ("right", Card::Right),
    ("left", Card::Left),
    ("line", Card::Line),
    ("column", Card::Column),
    ("square", Card::Square),
    ("march", Card::March),
    ("disperse", Card::Disperse),
    ("withdraw", Card::Withdraw),
    ("retreat", Card::Retreat),
    ("fire", Card::Fire),
    ("attack", Card::Attack),
];
const SYNONYMS: [(&str, Card); 5] = [
    ("trot", Card::Quick),
    ("unlimber", Card::Line),
    ("limber", Card::March),
    ("stand", Card::Fire),
    ("charge", Card::Attack),
];
pub(super) const COMPASS: [(&str, i32); 8] = [
    ("north", 0),
    ("northeast", 45),
    ("east", 90),
    ("southeast", 135),
    ("south", 180),
    ("southwest", 225),
    ("west", 270),
    ("northwest", 315),
];

#[derive(Clone, Copy, Debug)]
pub(crate) enum ScriptEntry {
    Cards(Cards),
    Doctrine,
    /// For a chain: go back to the battalion.
    Rejoin,
}

/// Entries, each with the number of turns that have been played when it ends.
#[derive(Clone, Debug, Default)]
pub(crate) struct Script(Vec<(u32, ScriptEntry)>);

/// Whom a script is for.
#[derive(Clone, Copy)]
pub(super) struct Recipient {
    pub arm: Arm,
    pub is_chain: bool,
}

impl Script {
    pub(super) fn read(item: Option<Item<'_>>, recipient: Recipient) -> Self {
        let mut turns = 0;
        let read_entry = |item: Item<'_>| {
            let cards = if item.is_list() {
                item.list(2).iter().map(Item::text).collect::<Option<_>>()?
            } else {
                vec![item.text()?]
            };
            let text = cards.join(" + ");
            let (entry, repeats) = match recipient.entry(&text) {
                Ok(entry) => entry,
                Err((cause, fix)) => return item.refuse(format!("in `{}`, {cause}", item.path()), fix),
            };
            turns += u32::from(repeats);
            Some((turns, entry))
        };
        let items = item.map(|item| item.list(MOST_ENTRIES)).unwrap_or_default();
        Self(items.into_iter().filter_map(read_entry).collect())
    }

    /// The entry for the next turn of a unit that has played `turns` turns.
    pub fn after(&self, turns: u32) -> ScriptEntry {
        self.0.get(self.0.partition_point(|&(end, _)| end <= turns)).map_or(ScriptEntry::Doctrine, |&(_, entry)| entry)
    }

    pub fn turns(&self) -> u32 {
        self.0.last().map_or(0, |&(end, _)| end)
    }
}

/// A cause, and its fix.
type Fault = (String, String);

fn fault<T>(cause: impl Into<String>, fix: impl Into<String>) -> Result<T, Fault> {
    Err((cause.into(), fix.into()))
}

impl Recipient {
    fn entry(self, text: &str) -> Result<(ScriptEntry, u16), Fault> {
        let text = text.trim().to_lowercase();
        let repeated = text
            .rsplit_once([' ', '\u{a0}'])
            .and_then(|(rest, last)| Some((rest, last.strip_prefix(['x', '×'])?.parse().ok()?)));
        let (text, repeats) = repeated.filter(|&(_, repeats)| repeats > 0).unwrap_or((&text, 1));
        let entry = match text.split(['+', ',']).map(str::trim).collect::<Vec<_>>()[..] {
            ["doctrine"] => ScriptEntry::Doctrine,
            ["rejoin"] if self.is_chain => ScriptEntry::Rejoin,
            [only] => ScriptEntry::Cards(Cards::one(self.order(only)?)),
            [first, second] => match (self.order(first)?, self.order(second)?) {
                (first, second) if first.card == second.card => {
                    return fault("two cards must be two different actions", "lay one");
                }
                (first, _) if first.card == Card::Attack => {
                    return fault("an attack ends a unit's turn", "lay it second");
                }
                (first, second) => ScriptEntry::Cards(Cards::two(first, second)),
            },
            _ => return fault("a turn has one card or two", "give the others a turn of their own"),
        };
        Ok((entry, repeats))
    }

    fn order(self, text: &str) -> Result<LaidCard, Fault> {
        let mut words = text.split_whitespace();
        let name = keyword(words.next().unwrap_or_default());
        let numbered = name.parse().ok().and_then(|number: usize| CARDS.get(number.checked_sub(1)?));
        let Some(&(name, card)) = numbered.or_else(|| CARDS.iter().chain(&SYNONYMS).find(|card| card.0 == name)) else {
            return fault(format!("there is no card `{name}`"), suggestion(&name, CARDS.iter().map(|card| card.0)));
        };
        let mut order = LaidCard::from(card);
        let is_move = matches!(card, Card::Walk | Card::Quick | Card::Withdraw | Card::Retreat);
        while let Some(word) = words.next() {
            let number = Exact::parse(word).map(|(number, _)| number.millionths()).filter(|&number| number > 0);
            match (word, number) {
                (_, Some(cm @ ..=LONGEST_MOVE)) if is_move => {
                    order.amount = Some((cm * i128::from(CM) / MILLION) as i32)
                }
                (_, Some(degrees @ ..=WIDEST_WHEEL)) if order.wheel().is_some() => {
                    order.amount = Some((degrees / MILLION) as i32)
                }
                ("toward" | "towards", _) if is_move => order.toward = Some(bearing(words.next().unwrap_or_default())?),
                ("shot", _) if card == Card::Fire && self.arm.is_artillery() => {
                    order.ammunition = Some(Attack::RoundShot)
                }
                ("canister", _) if card == Card::Fire && self.arm.is_artillery() => {
                    order.ammunition = Some(Attack::Canister)
                }
                _ => {
                    let fix = "write, for example, \"walk 8\" in centimetres, \"left 45\" in degrees, \"retreat toward west\" or \"fire x3\"";
                    return fault(format!("`{name}` cannot be followed by `{word}`"), fix);
                }
            }
        }
        self.check(name, order).map(|()| order)
    }

    fn check(self, name: &str, order: LaidCard) -> Result<(), Fault> {
        let arm = self.arm;
        let is_free = self.is_chain || self.arm == Arm::General;
        match order.card {
            _ if self.is_chain && order.formation().is_some() => {
                fault("a chain acts only dispersed", "write \"rejoin\" to bring it back")
            }
            _ if order.formation().is_some_and(|formation| !arm.can_form(formation)) => fault(
                format!("{} cannot take the card `{name}`", arm.name()),
                "a battery has `line` and `march`, and cavalry all but `square`",
            ),
            Card::Attack if arm.is_artillery() || arm == Arm::General => {
                fault(format!("{} cannot attack", arm.name()), "take the card out")
            }
            // This restriction is the rulebook's.
            Card::Withdraw if order.toward.is_some() && !arm.is_cavalry() && arm != Arm::General => {
                fault("infantry and batteries withdraw only at right angles to their front", "retreat instead")
            }
            Card::Walk | Card::Quick if order.toward.is_some() && !is_free => fault(
                "a formed unit goes forward only the way that it faces",
                "change front first, as in \"right 30 + walk\"",
            ),
            _ => Ok(()),
        }
    }
}

fn bearing(word: &str) -> Result<Heading, Fault> {
    let named = COMPASS.iter().find(|point| point.0 == word.replace(['-', '_'], "")).map(|point| point.1);
    match named.or(word.parse().ok().filter(|degrees| (0..=360).contains(degrees))) {
        Some(degrees) => Ok(Heading::new(degrees)),
        None => fault(
            format!("`{word}` is no direction"),
            "give a point such as southwest, or degrees clockwise from north",
        ),
    }
}
