//! A unit type's stats, under the grid's own melee or the miniature one.

use std::sync::Arc;

use super::StandingOrders;
use super::mechanics::{Mechanics, RATINGS};
use super::traits::{MOST_RANGE, MOUNTED, Traits};
use crate::document::exact::Exact;
use crate::document::fact::Fact;
use crate::document::key::{Kind, Shape};
use crate::document::kinds::{Decimal, OwnNumber, Whole};
use crate::document::problem::Place;
use crate::document::reader::{Item, Table};
use crate::document::spelling::keyword;
use crate::rules::dma::constants::Constants;
use crate::rules::dma::rating::{POINT, Rating, rating};
use crate::rules::miniature::gear::WeaponFlags;
use crate::rules::miniature::kit::{Kit, Role};
use crate::scenario::own_rules::OWN_STAT;
use crate::scenario::unit_types::read_cost;

const MOST_STAT: u32 = 10_000;
const MOST_SPEED: u32 = 100;
const MOST_UPKEEP: i64 = 1_000_000;
pub(super) const GEAR_DECIDES: &str = "gear decides the blows of miniature melee";

#[derive(Clone, Debug, Default)]
pub(crate) struct Stats {
    /// Its unit type's name, as a tag.
    name_tag: Arc<str>,
    pub attack: Rating,
    /// Under miniature melee it only says whether the unit has a weapon to strike with.
    pub melee_attack: Rating,
    /// If false, `melee_attack` follows `attack` when a group overrides that.
    has_own_melee_attack: bool,
    pub defence: Rating,
    pub speed: u32,
    pub hits: u32,
    pub range: u32,
    /// Whether `range` is written, whatever its value.
    pub has_range: bool,
    pub upkeep: Exact,
    pub orders: StandingOrders,
    /// Where the unit type's `prey` is written, if it has one.
    pub prey_place: Option<Place>,
    /// Its gear and rank, under miniature melee.
    pub kit: Option<Arc<Kit>>,
    pub traits: Traits,
    /// Whether it has the tag `mounted`, which a battle asks too often to look up.
    pub is_mounted: bool,
    /// Whether its blows can hurt anybody, and whether its shots can.
    pub is_armed: bool,
    pub is_shooter: bool,
    /// Its value of each of the game's own stats.
    pub own: Vec<Exact>,
}

impl Stats {
    /// Reads a unit type's stats, and its cost.
    pub fn read(
        table: &mut Table<'_>,
        type_names: &[&str],
        constants: &Constants,
        mechanics: &Mechanics,
    ) -> (Self, Option<Exact>) {
        let read = |table: &mut Table<'_>| Self::read_of_house(table, type_names, constants, mechanics.has_blow);
        let (mut stats, cost) = table.without(mechanics.stat_names(), read);
        stats.own = mechanics.stats.iter().map(|&(_, default)| default).collect();
        (stats.completed(table, mechanics), cost)
    }

    fn read_of_house(
        table: &mut Table<'_>,
        type_names: &[&str],
        constants: &Constants,
        has_own_blow: bool,
    ) -> (Self, Option<Exact>) {
        if !constants.is_miniature && !has_own_blow {
            table.require("attack", "5");
        }
        let defaults = Self {
            name_tag: keyword(table.name()).into(),
            hits: 1,
            range: 1,
            upkeep: Exact::whole(1),
            ..Self::default()
        };
        let mut stats = defaults.with_numbers(table, false, has_own_blow);
        for rating in RATINGS {
            if has_own_blow && !table.has(rating) {
                table.hide(rating);
            }
        }
        let cost = read_cost(table, None);
        stats.orders = StandingOrders::read(table, StandingOrders::default(), type_names);
        stats.prey_place = table.has("prey").then(|| table.place_of("prey").clone());
        stats.kit = read_kit(table, constants);
        if let Some(kit) = &stats.kit {
            let has_weapon = kit.weapons.iter().any(|weapon| weapon.flags.has(WeaponFlags::STRIKES));
            stats.melee_attack = if has_weapon { POINT } else { 0 };
            table.show("melee_attack", Fact::None);
            table.warn_of_idle(&["melee_attack"], GEAR_DECIDES);
        }
        stats.traits = table.traits(|table| stats.traits.amended(table, type_names));
        (stats, cost)
    }

    /// These stats, with any that a group's table gives in their place.
    pub fn overridden(&self, table: &mut Table<'_>, type_names: &[&str], mechanics: &Mechanics) -> Self {
        let mut stats = table.without(mechanics.stat_names(), |table| self.clone().with_numbers(table, true, true));
        if self.kit.is_some() {
            stats.melee_attack = self.melee_attack;
        }
        stats.traits = table.without(mechanics.stat_names(), |table| self.traits.amended(table, type_names));
        stats.completed(table, mechanics)
    }

    /// Reads the game's own stats, and works out what follows from the house's.
    fn completed(mut self, table: &mut Table<'_>, mechanics: &Mechanics) -> Self {
        for (value, &(name, _)) in self.own.iter_mut().zip(&mechanics.stats) {
            *value = table.key(name, OWN_STAT).stat().read_or(OwnNumber, *value);
        }
        if self.kit.is_some() {
            for key in ["models", "strikes_back"].into_iter().filter(|key| table.has(key)) {
                let problem = table.place_of(key).problem(format!("`{key}` cannot be played with miniature melee"));
                table
                    .report
                    .error(problem.fix("remove it: there each of a unit's `hits` is a man, and all answer blows"));
            }
        }
        self.is_mounted = self.has_tag(MOUNTED);
        self.arm();
        self
    }

    fn arm(&mut self) {
        self.is_armed = self.melee_attack > 0;
        self.is_shooter = self.attack > 0 && self.range >= 2;
    }

    /// Sets the stat that has this `key`, if that is a number and can be set without reading the rest again.
    pub fn try_to_set(&mut self, key: &str, value: Exact, mechanics: &Mechanics) -> bool {
        let (whole, traits) = (value.numerator() as u32, &mut self.traits);
        if let Some(index) = mechanics.stat_names().iter().position(|&own| own == key) {
            self.own.get_mut(index).into_iter().for_each(|own| *own = value);
            return true;
        }
        match key {
            "attack" if self.has_own_melee_attack => self.attack = rating(value),
            "attack" => (self.attack, self.melee_attack) = (rating(value), rating(value)),
            "melee_attack" => self.melee_attack = rating(value),
            "defence" => self.defence = rating(value),
            "speed" => self.speed = whole,
            "hits" => self.hits = whole,
            "range" => self.range = whole,
            "upkeep" => self.upkeep = value,
            "charge" => traits.charge = (value != Exact::whole(0)).then_some(value),
            "damage" => traits.damage = Some(whole),
            "strikes" => traits.strikes = Some(whole),
            "strikes_back" => traits.strikes_back = Some(whole),
            "models" => traits.models = Some(whole),
            "min_range" => traits.min_range = Some(whole),
            "reload" => traits.reload = Some(whole),
            "ammunition" => traits.ammunition = Some(whole),
            "splash" => traits.splash = Some(whole),
            "morale" => traits.morale = Some(whole),
            "leadership" => traits.leadership = Some(whole),
            _ => return false,
        }
        self.arm();
        true
    }

    /// Reads the numbers that every unit has. Those that the table leaves out stay as they are.
    #[rustfmt::skip]
    fn with_numbers(self, table: &mut Table<'_>, is_group: bool, has_own_blow: bool) -> Self {
        let attack = table.key("attack", "A unit's attack, which is weighed against its target's defence in the chance to hit").stat().read_or(RatingNumber, self.attack);
        let melee_attack = if self.has_own_melee_attack { self.melee_attack } else { attack };
        Self {
            attack,
            has_range: self.has_range || table.has("range"),
            has_own_melee_attack: self.has_own_melee_attack || table.has("melee_attack"),
            melee_attack: table.key("melee_attack", "A unit's attack on an adjacent enemy, in place of `attack`").stat().read_or(RatingNumber, melee_attack),
            defence: table.key("defence", "A unit's defence, which is weighed against an attack in the chance to hit").required_unless(is_group || has_own_blow, "5").stat().read_or(RatingNumber, self.defence),
            speed: table.key("speed", "Cells that a unit moves in a step").required_unless(is_group, "1").stat().read_or(Whole(0..=MOST_SPEED), self.speed),
            hits: table.key("hits", "Hits that it takes to kill a unit, or each of its `models`").stat().read_or(Whole(1..=MOST_STAT), self.hits),
            range: table.key("range", "Cells that a unit's shots reach; below 2 it does not shoot").stat().read_or(Whole(0..=MOST_RANGE), self.range),
            upkeep: table.key("upkeep", "Supply that a unit needs on each day of a march").read_or(Decimal::between(0, MOST_UPKEEP), self.upkeep),
            ..self
        }
    }

    /// Whether the two are equal in all that a group can override.
    pub fn is_like(&self, other: &Self) -> bool {
        let numbers = |it: &Self| (it.attack, it.melee_attack, it.defence, it.speed, it.hits, it.range, it.upkeep);
        numbers(self) == numbers(other) && self.traits == other.traits && self.own == other.own
    }

    /// The tags that are written, the unit type's name, and `mounted` for a miniature with a mount.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        let rides = self.kit.as_ref().is_some_and(|kit| kit.mount.is_some());
        self.traits.tags.iter().map(String::as_str).chain([&*self.name_tag]).chain(rides.then_some(MOUNTED))
    }

    /// A spreadsheet's cell with no comma is read as a tag for each word, so a tag of several words also matches all
    /// the written tags together.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags().any(|own| own == tag)
            || tag.split('_').eq(self.traits.tags.iter().map(String::as_str))
            || self.tag_with_part(tag).is_some()
    }

    /// A written tag that has `part` beside a slash. Stored scenarios may separate their tags so.
    pub fn tag_with_part(&self, part: &str) -> Option<&str> {
        let mut tags = self.traits.tags.iter().map(String::as_str);
        tags.find(|tag| tag.contains('/') && parts(tag).any(|own| own == part))
    }

    /// Whether an entry of `braces` is for this unit. Stored scenarios may separate those by slashes too.
    pub fn is_braced_by(&self, entry: &str) -> bool {
        self.has_tag(entry) || parts(entry).any(|part| self.has_tag(part))
    }

    /// The tags of others that its traits name.
    pub fn named_tags(&self) -> impl Iterator<Item = &str> {
        let Traits { attack_vs, defence_vs, braces, .. } = &self.traits;
        attack_vs.keys().chain(defence_vs.keys()).chain(braces.iter()).map(String::as_str)
    }

    /// The stats that the unit has when its ammunition is gone.
    pub fn spent(&self) -> Self {
        Self { attack: 0, range: 1, is_shooter: false, ..self.clone() }
    }

    /// House: a fighter has an attack above 0, or can hurt somebody by the game's own formulas.
    pub fn is_fighter(&self) -> bool {
        self.attack > 0 || self.is_armed || self.is_shooter
    }

    #[inline]
    pub fn shoots(&self) -> bool {
        self.is_shooter
    }

    /// The fewest cells from which a shooter would choose to shoot.
    pub fn shortest_shot(&self) -> u32 {
        self.traits.min_range.unwrap_or(0).max(2).min(self.range)
    }

    #[inline]
    pub fn models(&self) -> u32 {
        self.traits.models.unwrap_or(1)
    }

    /// The hits of all its models, which are pooled.
    #[inline]
    pub fn health(&self) -> u32 {
        self.models() * self.hits
    }

    /// The models that it has with so much `health` left.
    #[inline]
    pub fn alive(&self, health: u32) -> u32 {
        if health <= self.hits { health.min(1) } else { health.div_ceil(self.hits) }
    }

    #[inline]
    pub fn strikes_back(&self) -> u32 {
        self.traits.strikes_back.unwrap_or(0)
    }

    #[inline]
    pub fn damage(&self) -> u32 {
        self.traits.damage.unwrap_or(1)
    }

    #[inline]
    pub fn strikes(&self) -> u32 {
        self.traits.strikes.unwrap_or(1)
    }
}

fn parts(tag: &str) -> impl Iterator<Item = &str> {
    tag.split('/').map(|part| part.trim_matches('_'))
}

/// Gear is checked wherever `melee` is given, so that a sweep can try both kinds, but is used only in miniature melee.
fn read_kit(table: &mut Table<'_>, constants: &Constants) -> Option<Arc<Kit>> {
    let Some(melee) = &constants.melee else {
        let fix = "add `melee = \"skirmish\"` at the top of the file";
        return table.get("gear")?.refuse("gear is used only in miniature melee", fix);
    };
    if !constants.is_miniature {
        table.unshown(|table| Kit::read(table, melee, Role::Warrior));
        return None;
    }
    Some(Arc::new(Kit::read(table, melee, Role::Warrior)))
}

/// How an attack or a defence is written.
struct RatingNumber;

impl Kind<'_> for RatingNumber {
    type Value = Rating;

    fn read(&self, item: &Item<'_>) -> Option<Rating> {
        Decimal::between(0, MOST_STAT.into()).read(item).map(rating)
    }

    fn shape(&self) -> Shape {
        Decimal::between(0, MOST_STAT.into()).shape()
    }

    fn fact(&self, value: &Rating) -> Fact {
        Exact::from_millionths(*value as i64).into()
    }
}
