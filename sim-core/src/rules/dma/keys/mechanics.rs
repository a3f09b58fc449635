//! `[mechanics]`: a game's own rules. What it leaves out stays the house rule.

use std::sync::Arc;

use super::formulas::{NAME_ADVICE, Rule, Steps};
use super::stats::Stats;
use super::words::{Input, Names, Occasion, OwnNumbers, Word, is_house_stat};
use crate::document::exact::Exact;
use crate::document::key::{Shape, lasting};
use crate::document::kinds::{Choice, Named, OwnNumber, Placed};
use crate::document::reader::{Item, Report, Table};
use crate::formula::is_name;
use crate::scenario::own_rules::{MECHANICS, MOST_OWN_STATS};

/// The house's stats that other games have too, with another meaning. A game may take their names for its own.
pub(super) const RATINGS: [&str; 3] = ["attack", "melee_attack", "defence"];
const BORROWED: [&str; 4] = ["damage", "charge", "morale", "leadership"];
/// The other keys of a unit type or a group, a roster's own headings, and the words of a formula's grammar.
#[rustfmt::skip]
const TAKEN: [&str; 34] = [
    "cost", "upkeep", "tags", "attack_vs", "defence_vs", "braces", "algorithm", "prey", "faction", "limit", "gear", "mount",
    "stripes", "knight", "sniper", "crew", "unit",
    "count", "budget", "men", "at", "front", "reserve", "wait", "arrives", "from", "plan", "surprised", "name", "target",
    "true", "false", "and", "or",
];

/// The order in which units take their turns in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Turns {
    #[default]
    Shuffled,
    Sides,
    Alternating,
}

#[derive(Debug, Default)]
pub(crate) struct Mechanics {
    pub stats: OwnNumbers,
    pub blow: Option<Rule>,
    pub shot: Option<Rule>,
    pub morale: Option<Rule>,
    pub rally: Option<Rule>,
    pub recovery: Option<Rule>,
    pub turns: Turns,
    pub is_won_on_points: bool,
    /// Whether `blow` is written, even if with a mistake; and the same for `shot`.
    pub has_blow: bool,
    pub has_shot: bool,
}

impl Mechanics {
    #[rustfmt::skip]
    pub fn read(root: &mut Table<'_>, is_miniature: bool) -> Self {
        let report = root.report;
        let mut table = root.key(MECHANICS, "A game's own stats, dice, turns and victory, in place of the house rules").table();
        let numbers = || Named(Placed(OwnNumber), MOST_OWN_STATS);
        let stats = table.key("stats", "The game's own stats, each with the value that a unit has unless it gives one").read(numbers()).unwrap_or_default();
        let values = table.key("values", "Numbers of the game as a whole, which its formulas can name").read(numbers()).unwrap_or_default();
        let mut steps = |key, meaning, needed: &[&str], optional: &[&str]| {
            let item = table.key(key, meaning).declare(|| Shape::Named(Shape::Text.into()))?;
            Steps::read(&item, needed, optional, report)
        };
        let blow = steps("blow", "The steps of one attack hand to hand, each a formula; `damage` is what the target loses", &["damage"], &[]);
        let shot = steps("shot", "The steps of one shot, each a formula; by default those of `blow`", &["damage"], &[]);
        let morale = steps("morale", "The steps of a test of morale, each a formula; `rout`, `waver` and `rally` are true or false", &["rout", "waver"], &["rally"]);
        let recovery = steps("recovery", "The steps of healing, each a formula; `heal` is the hits that a unit regains at its turn", &["heal"], &[]);
        let orders = [("shuffled", Turns::Shuffled), ("sides", Turns::Sides), ("alternating", Turns::Alternating)];
        let turns = table.key("turns", "Whether the units of both sides act in a shuffled order, a whole side at a time, or one of each in turn").read_or(Choice("order of turns", &orders), Turns::Shuffled);
        let is_won_on_points = table.key("victory", "Whether a battle that nobody wins in the field is drawn, or is won by the side that destroyed more cost").read_or(Choice("kind of victory", &[("field", false), ("points", true)]), false);
        if is_miniature {
            for key in ["blow", "shot", "morale", "recovery"].into_iter().filter(|key| table.has(key)) {
                let problem = table.place_of(key).problem(format!("`{MECHANICS}.{key}` cannot be played with miniature melee"));
                report.error(problem.fix("remove it, or remove `melee = \"skirmish\"`"));
            }
        }
        let has_blow = table.has("blow");
        let own_stats = own_numbers(&stats, |name| BORROWED.contains(&name) || (has_blow && RATINGS.contains(&name)), &[]);
        let own_values = own_numbers(&values, |_| false, &own_stats);
        let rule = |steps: &Option<Arc<Steps>>, occasion| steps.as_ref()?.rule(&Names { occasion, stats: &own_stats, values: &own_values }, report);
        let mechanics = Self {
            blow: rule(&blow, Occasion::Blow),
            shot: rule(if table.has("shot") { &shot } else { &blow }, Occasion::Shot),
            morale: rule(&morale, Occasion::MoraleTest),
            rally: rule(&morale.clone().filter(|steps| steps.has("rally")), Occasion::Rally),
            recovery: rule(&recovery, Occasion::Recovery),
            stats: own_stats.clone(),
            turns,
            is_won_on_points,
            has_blow,
            has_shot: table.has("shot"),
        };
        mechanics.check_shot(blow.as_deref(), report);
        if morale.as_ref().is_some_and(|steps| steps.has("rally") && !steps.has("rout")) {
            let problem = table.place_of("morale").problem("`mechanics.morale.rally` has no effect, because only a unit that routs tries it");
            report.refuse_unmeant(problem.fix("add a step `rout`, or remove it: a unit stops wavering at its next test"));
        }
        for (key, meant) in [("melee", "blow"), ("attack", "blow"), ("combat", "blow"), ("shooting", "shot"), ("ranged", "shot"), ("healing", "recovery")] {
            if let Some(item) = table.has(key).then(|| table.get(key)).flatten() {
                item.refuse::<()>(format!("unknown key `{key}` in `{MECHANICS}`"), format!("did you mean `{meant}`?"));
            }
        }
        blow.inspect(|steps| steps.report_unused(mechanics.blow.iter(), &["damage"], report));
        shot.inspect(|steps| steps.report_unused(mechanics.shot.iter(), &["damage"], report));
        morale.inspect(|steps| steps.report_unused(mechanics.morale.iter().chain(&mechanics.rally), &["rout", "waver", "rally"], report));
        recovery.inspect(|steps| steps.report_unused(mechanics.recovery.iter(), &["heal"], report));
        mechanics.warn_of_unnamed(&stats, |input| if let Input::OwnStat(_, index) = input { Some(*index) } else { None }, report);
        mechanics.warn_of_unnamed(&values, |input| if let Input::Value(index, _) = input { Some(*index) } else { None }, report);
        mechanics
    }

    /// A `shot` is often a copy of the `blow`, and keeps names that mean nothing in it, or something else.
    fn check_shot(&self, blow: Option<&Steps>, report: &Report) {
        let Some(shot) = self.shot.as_ref().filter(|_| self.has_shot) else { return };
        for (name, _) in Word::named(Occasion::Shot).filter(|&(_, word)| word.is_of_blows() && shot.asks(word)) {
            let (place, path) = shot.place_of(name);
            report.warn(
                place.problem(format!("`{path}` names `{name}`, which is never true of a shot")).fix("remove it"),
            );
        }
        for name in blow.into_iter().flat_map(Steps::names).filter(|name| shot.names_house_stat(name)) {
            let (place, path) = shot.place_of(name);
            let problem = place.problem(format!("`{name}` in `{path}` is the unit's stat, and not the step of `blow`"));
            report.refuse_unmeant(problem.fix("give `shot` such a step of its own, or rename that of `blow`"));
        }
    }

    pub fn stat_names(&self) -> Vec<&'static str> {
        self.stats.iter().map(|&(name, _)| name).collect()
    }

    /// A unit's `morale`, unless the game's own takes the place of the house's.
    pub fn house_morale(&self, stats: &Stats) -> Option<u32> {
        stats.traits.morale.filter(|_| self.morale.is_none())
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        [&self.blow, &self.shot, &self.morale, &self.rally, &self.recovery].into_iter().flatten()
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.rules().flat_map(|rule| &rule.formula.inputs)
    }

    /// Whether a unit's morale can hang on a leader's being near.
    pub fn heeds_leaders(&self, stats: &Stats) -> bool {
        self.house_morale(stats).is_some() || self.rules().any(|rule| rule.asks(Word::Leader))
    }

    fn warn_of_unnamed(&self, written: &[Written<'_>], index_of: fn(&Input) -> Option<usize>, report: &Report) {
        for (index, (_, (_, item))) in written.iter().enumerate() {
            if !self.inputs().any(|input| index_of(input) == Some(index)) {
                let problem =
                    item.place().problem(format!("`{}` has no effect, since no formula names it", item.path()));
                report.warn(problem.fix("use it in a formula, or remove it"));
            }
        }
    }
}

/// One of a game's own numbers: its name, its value, and where it is written.
type Written<'a> = (&'a str, (Exact, Item<'a>));

/// Reports each name that a formula could not use, or that means something already.
fn own_numbers(written: &[Written<'_>], may_borrow: impl Fn(&str) -> bool, stats: &[(&str, Exact)]) -> OwnNumbers {
    let check = |(name, (_, item)): &Written<'_>| {
        let refuse = |why: &str, fix: &str| {
            item.refuse::<()>(format!("`{}` cannot have that name, since {why}", item.path()), fix)
        };
        if !is_name(name) {
            refuse("a formula could not use it", NAME_ADVICE);
        } else if Word::is_any_named(name) {
            let is_of_hits = ["health", "wounds"].contains(name);
            let fix = if is_of_hits { "rename it; a column of hit points is the unit's `hits`" } else { "rename it" };
            refuse("a formula asks the battle for that", fix);
        } else if (is_house_stat(name) && !may_borrow(name)) || stats.iter().any(|stat| stat.0 == *name) {
            refuse("it is a stat already", "a formula can name it as it is, so remove it here, or rename it");
        } else if TAKEN.contains(name) {
            refuse("that is a key of a unit type or a group", "rename it");
        }
    };
    written.iter().for_each(check);
    written.iter().map(|(name, (value, _))| (lasting(name), *value)).collect()
}
