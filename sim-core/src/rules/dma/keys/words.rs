//! The names that a formula of `[mechanics]` may use, and the values that each can have.

use super::stats::Stats;
use crate::document::exact::Exact;
use crate::formula::{Span, Vocabulary};

/// `army_lost` is counted in so many parts. Every whole number up to 16 divides it.
pub(crate) const PARTS_OF_ARMY: i32 = 720_720;
const MOST_FRIENDS: i32 = 8;
const OF_TARGET: &str = "target.";

/// When a formula is worked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Occasion {
    Blow,
    Shot,
    MoraleTest,
    Rally,
    Recovery,
}

impl Occasion {
    pub fn is_attack(self) -> bool {
        matches!(self, Self::Blow | Self::Shot)
    }
}

/// The unit that a formula is worked for, which is 0; or its target, which is 1.
pub(crate) type Who = usize;

/// Something that a formula can ask of the battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Word {
    Alive(Who),
    Health(Who),
    Wavering(Who),
    Moved,
    Charging,
    FirstStrike,
    Answering,
    Side,
    Rear,
    Distance,
    Height,
    Cover,
    Lost,
    Wounds,
    Leader,
    Friends,
    ArmyLost,
}

const OF_UNIT: [(&str, Word); 3] =
    [("alive", Word::Alive(0)), ("health", Word::Health(0)), ("wavering", Word::Wavering(0))];
const OF_ATTACK: [(&str, Word); 12] = [
    ("target.alive", Word::Alive(1)),
    ("target.health", Word::Health(1)),
    ("target.wavering", Word::Wavering(1)),
    ("moved", Word::Moved),
    ("charging", Word::Charging),
    ("first_strike", Word::FirstStrike),
    ("answering", Word::Answering),
    ("side", Word::Side),
    ("rear", Word::Rear),
    ("distance", Word::Distance),
    ("height", Word::Height),
    ("cover", Word::Cover),
];
const OF_MORALE: [(&str, Word); 5] = [
    ("lost", Word::Lost),
    ("wounds", Word::Wounds),
    ("leader", Word::Leader),
    ("friends", Word::Friends),
    ("army_lost", Word::ArmyLost),
];

impl Word {
    pub fn named(occasion: Occasion) -> impl Iterator<Item = (&'static str, Self)> {
        let own: &[_] = match occasion {
            Occasion::Blow | Occasion::Shot => &OF_ATTACK,
            Occasion::MoraleTest | Occasion::Rally => &OF_MORALE,
            Occasion::Recovery => &[],
        };
        OF_UNIT.iter().chain(own).copied()
    }

    pub fn is_any_named(name: &str) -> bool {
        OF_UNIT.iter().chain(&OF_ATTACK).chain(&OF_MORALE).any(|word| word.0 == name)
    }

    pub fn is_of_blows(self) -> bool {
        matches!(self, Self::Charging | Self::FirstStrike | Self::Answering | Self::Side | Self::Rear)
    }

    /// The number that a formula sees, for the `count` that the battle gives.
    pub fn value(self, count: i32) -> Exact {
        if self == Self::ArmyLost { Exact::new(count.into(), PARTS_OF_ARMY.into()) } else { Exact::whole(count.into()) }
    }

    /// `levels` is the greatest difference in height on the field.
    pub fn span(self, occasion: Occasion, pair: [&Stats; 2], levels: i32) -> Span {
        let [unit, _] = pair;
        let is_test = occasion == Occasion::MoraleTest;
        match self {
            Self::Alive(who) => Span::whole(1, pair[who].models()),
            Self::Health(who) => Span::whole(1, pair[who].health()),
            Self::Charging | Self::FirstStrike | Self::Answering | Self::Side | Self::Rear => {
                Span::whole(0, occasion == Occasion::Blow)
            }
            Self::Wavering(_) | Self::Moved | Self::Cover | Self::Leader => Span::whole(0, 1),
            Self::Distance if occasion == Occasion::Blow => Span::whole(1, 1),
            Self::Distance => Span::whole(1, unit.range.max(1) + unit.traits.splash.unwrap_or(0)),
            Self::Height => Span::whole(-levels, levels),
            // Where each hit is a model, no unit tests without having lost one.
            Self::Lost => Span::whole(is_test && unit.hits == 1 && unit.models() > 1, unit.models() - 1),
            Self::Wounds => Span::whole(is_test, unit.health()),
            Self::Friends => Span::whole(0, MOST_FRIENDS),
            Self::ArmyLost => Span { denominator: PARTS_OF_ARMY as u64, ..Span::whole(0, 1) },
        }
    }
}

/// A stat's name, and its value for a unit.
type HouseStat = (&'static str, fn(&Stats) -> Exact);

fn whole(number: u32) -> Exact {
    Exact::whole(number.into())
}

const HOUSE_STATS: [HouseStat; 17] = [
    ("attack", |it| Exact::from_millionths(it.attack as i64)),
    ("melee_attack", |it| Exact::from_millionths(it.melee_attack as i64)),
    ("defence", |it| Exact::from_millionths(it.defence as i64)),
    ("speed", |it| whole(it.speed)),
    ("hits", |it| whole(it.hits)),
    ("range", |it| whole(it.range)),
    ("models", |it| whole(it.models())),
    ("strikes", |it| whole(it.strikes())),
    ("strikes_back", |it| whole(it.strikes_back())),
    ("damage", |it| whole(it.damage())),
    ("charge", |it| it.traits.charge.unwrap_or(whole(1))),
    ("min_range", |it| whole(it.traits.min_range.unwrap_or(0))),
    ("reload", |it| whole(it.traits.reload.unwrap_or(0))),
    ("ammunition", |it| whole(it.traits.ammunition.unwrap_or(0))),
    ("splash", |it| whole(it.traits.splash.unwrap_or(0))),
    ("morale", |it| whole(it.traits.morale.unwrap_or(0))),
    ("leadership", |it| whole(it.traits.leadership.unwrap_or(0))),
];

pub(super) fn is_house_stat(name: &str) -> bool {
    HOUSE_STATS.iter().any(|stat| stat.0 == name)
}

/// What a name in a formula stands for. An index is into the house's stats, or the game's own stats or values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    HouseStat(Who, usize),
    OwnStat(Who, usize),
    Value(usize, Exact),
    Tag(Who, String),
    Word(Word),
}

impl Input {
    pub fn span(&self, occasion: Occasion, pair: [&Stats; 2], levels: i32) -> Span {
        Span::exactly(match *self {
            Self::HouseStat(who, index) => HOUSE_STATS[index].1(pair[who]),
            Self::OwnStat(who, index) => pair[who].own[index],
            Self::Value(_, value) => value,
            Self::Tag(who, ref tag) => Exact::whole(pair[who].has_tag(tag).into()),
            Self::Word(word) => return word.span(occasion, pair, levels),
        })
    }

    pub fn is_of_target(&self) -> bool {
        use Word::{Alive, Health, Wavering};
        matches!(
            self,
            Self::HouseStat(1, _)
                | Self::OwnStat(1, _)
                | Self::Tag(1, _)
                | Self::Word(Alive(1) | Health(1) | Wavering(1))
        )
    }

    pub fn is_house_stat(&self, name: &str) -> bool {
        matches!(*self, Self::HouseStat(_, index) if HOUSE_STATS[index].0 == name)
    }
}

/// The game's own stats with their defaults, or its values.
pub(crate) type OwnNumbers = Vec<(&'static str, Exact)>;

/// The names that mean something on one occasion.
pub(super) struct Names<'a> {
    pub occasion: Occasion,
    pub stats: &'a OwnNumbers,
    pub values: &'a OwnNumbers,
}

impl Names<'_> {
    /// Whom a name is about, and the rest of it.
    fn split<'n>(&self, name: &'n str) -> (Who, &'n str) {
        name.strip_prefix(OF_TARGET).filter(|_| self.occasion.is_attack()).map_or((0, name), |rest| (1, rest))
    }
}

impl Vocabulary for Names<'_> {
    type Input = Input;

    fn find(&self, name: &str) -> Option<Input> {
        let (who, stat) = self.split(name);
        let word = Word::named(self.occasion).find(|word| word.0 == name).map(|word| Input::Word(word.1));
        word.or_else(|| self.stats.iter().position(|own| own.0 == stat).map(|index| Input::OwnStat(who, index)))
            .or_else(|| HOUSE_STATS.iter().position(|own| own.0 == stat).map(|index| Input::HouseStat(who, index)))
            .or_else(|| {
                self.values.iter().position(|own| own.0 == name).map(|index| Input::Value(index, self.values[index].1))
            })
    }

    fn tag(&self, function: &str, tag: &str) -> Option<Input> {
        let (who, function) = self.split(function);
        (function == "is").then(|| Input::Tag(who, tag.to_owned()))
    }

    fn names(&self) -> Vec<String> {
        let stats = self.stats.iter().map(|own| own.0).chain(HOUSE_STATS.iter().map(|own| own.0));
        let of_target = stats.clone().filter(|_| self.occasion.is_attack()).map(|name| format!("{OF_TARGET}{name}"));
        let others = self.values.iter().map(|own| own.0).chain(Word::named(self.occasion).map(|word| word.0));
        stats.chain(others).map(str::to_owned).chain(of_target).collect()
    }

    fn why_not_here(&self, name: &str) -> Option<&'static str> {
        if name.trim_start_matches(OF_TARGET) == "cost" {
            Some("a cost must not change how a unit fights; give it a stat of its own for that")
        } else if self.occasion.is_attack() && name.contains('.') && !name.starts_with(OF_TARGET) {
            Some("write `target.` before a stat of the target, and nothing before one of the attacker")
        } else if !self.occasion.is_attack()
            && (name.starts_with(OF_TARGET) || OF_ATTACK.iter().any(|word| word.0 == name))
        {
            Some("only a `blow` or a `shot` has a target and a situation")
        } else {
            OF_MORALE.iter().any(|word| word.0 == name).then_some("it is known only in `mechanics.morale`")
        }
    }

    fn how_to_add(&self) -> &'static str {
        "a column of your sheet counts once it is listed with its default in `mechanics.stats`; any other number goes in `mechanics.values`"
    }
}
