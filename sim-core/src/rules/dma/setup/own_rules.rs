//! Holds a game's own rules against its units: who can hurt anybody, whether a formula can fail, and what is left idle.

use std::collections::BTreeSet;

use crate::document::exact::Exact;
use crate::document::reader::Report;
use crate::document::spelling::{is_slip_for, suggestion};
use crate::formula::Span;
use crate::rules::dma::Side;
use crate::rules::dma::keys::formulas::Rule;
use crate::rules::dma::keys::mechanics::Mechanics;
use crate::rules::dma::keys::stats::Stats;
use crate::rules::dma::keys::words::{Input, Occasion, Word};
use crate::rules::dma::mechanics::table::Table;
use crate::scenario::unit_types::UnitType;

/// Every unit type, and every group that has its own stats, with what a message calls it.
type Everybody<'a> = Vec<(&'a str, &'a Stats)>;
/// Whether a unit has some stat of the house's.
type HasIt = fn(&Stats) -> bool;

pub(super) fn apply(
    mechanics: &Mechanics,
    types: &mut [UnitType<Stats>],
    sides: &mut [Side; 2],
    levels: i32,
    report: &Report,
) {
    let groups = sides.iter().flat_map(|side| &side.groups).filter(|group| group.keys.has_own_stats);
    let of_groups = groups.map(|group| (types[group.unit_type].name.as_str(), &group.keys.stats));
    let everybody: Everybody<'_> =
        types.iter().map(|unit| (unit.name.as_str(), &unit.stats)).chain(of_groups).collect();
    for rule in mechanics.rules() {
        check(rule, &everybody, levels, report);
        check_tags(rule, &everybody, report);
    }
    refuse_missing_stats(mechanics, &everybody, report);
    warn_of_idle_traits(mechanics, types, report);
    if let Some(shot) = mechanics.shot.as_ref().filter(|_| mechanics.has_shot)
        && everybody.iter().all(|(_, stats)| stats.range < 2)
    {
        let problem = shot.place_of("").0.problem("`mechanics.shot` has no effect, because no unit has a range");
        report.refuse_idle(problem.fix("give those who shoot a `range` of 2 or more, or remove it"));
    }
    if mechanics.is_won_on_points {
        let fielded: BTreeSet<_> = sides.iter().flat_map(|side| &side.groups).map(|group| group.unit_type).collect();
        let lacking =
            fielded.into_iter().filter_map(|index| types[index].missing_cost("its loss cannot be scored in points"));
        lacking.for_each(|problem| report.refuse_unmeant(problem));
    }
    let [blow, shot] = [&mechanics.blow, &mechanics.shot]
        .map(|rule| rule.as_ref().map(|rule| (rule, widest(rule, everybody.iter(), levels))));
    let groups = sides.iter_mut().flat_map(|side| &mut side.groups).map(|group| &mut group.keys.stats);
    for stats in types.iter_mut().map(|unit| &mut unit.stats).chain(groups) {
        let may_hurt = |(rule, anybody): &(&Rule, Vec<Span>)| {
            let spans = against(rule, rule.spans([&*stats; 2], levels), anybody);
            rule.formula.bounds(&spans).is_none_or(|damage| damage.most > Exact::whole(0))
        };
        let is_armed = blow.as_ref().map_or(stats.is_armed, may_hurt);
        let is_shooter = shot.as_ref().map_or(stats.is_shooter, |shot| stats.range >= 2 && may_hurt(shot));
        (stats.is_armed, stats.is_shooter) = (is_armed, is_shooter);
    }
}

/// The span of each input over all of `units`, whether as the unit or as its target.
fn widest<'a>(rule: &Rule, units: impl Iterator<Item = &'a (&'a str, &'a Stats)>, levels: i32) -> Vec<Span> {
    let union = |all: Vec<Span>, own: Vec<Span>| all.into_iter().zip(own).map(|(all, own)| all.union(own)).collect();
    units.map(|&(_, stats)| rule.spans([stats; 2], levels)).reduce(union).unwrap_or_default()
}

/// The spans of the units' `own` inputs, with those of their `targets`.
fn against(rule: &Rule, own: Vec<Span>, targets: &[Span]) -> Vec<Span> {
    let spans = rule.formula.inputs.iter().zip(own).zip(targets);
    spans.map(|((input, own), &theirs)| if input.is_of_target() { theirs } else { own }).collect()
}

/// Reports the first unit, or pair of them, for which the rule can fail. One look at all together mostly clears them.
fn check(rule: &Rule, everybody: &Everybody<'_>, levels: i32, report: &Report) {
    let units = everybody.iter().filter(|(_, stats)| match rule.occasion {
        Occasion::Shot => stats.range >= 2,
        // A unit that dies of its first wound never tests, and never heals.
        Occasion::MoraleTest | Occasion::Rally | Occasion::Recovery => stats.health() > 1,
        Occasion::Blow => true,
    });
    let anybody = widest(rule, everybody.iter(), levels);
    let are_sound = |own| rule.formula.bounds(&against(rule, own, &anybody)).is_some();
    if units.clone().next().is_none() || are_sound(widest(rule, units.clone(), levels)) {
        return;
    }
    for unit in units.filter(|(_, stats)| !are_sound(rule.spans([stats; 2], levels))) {
        for target in if rule.occasion.is_attack() { &everybody[..] } else { std::slice::from_ref(unit) } {
            if let Err((fault, words)) = Table::of(rule, [unit.1, target.1], levels).check() {
                return report.error(rule.problem(&fault, &circumstances(rule, [unit.0, target.0], &words)));
            }
        }
    }
}

/// Such as ``, when `orc` attacks `ghost` with alive = 3``.
fn circumstances(rule: &Rule, [unit, target]: [&str; 2], words: &[(Word, Exact)]) -> String {
    let value = |(name, word)| Some(format!("{name} = {}", words.iter().find(|known| known.0 == word)?.1));
    let values: Vec<_> = Word::named(rule.occasion).filter_map(value).collect();
    let who = if rule.occasion.is_attack() {
        format!(", when `{unit}` attacks `{target}`")
    } else {
        format!(", for `{unit}`")
    };
    if values.is_empty() { who } else { format!("{who} with {}", values.join(", ")) }
}

fn check_tags(rule: &Rule, everybody: &Everybody<'_>, report: &Report) {
    for input in &rule.formula.inputs {
        let Input::Tag(_, tag) = input else { continue };
        if everybody.iter().any(|(_, stats)| stats.has_tag(tag)) {
            continue;
        }
        let known: BTreeSet<_> = everybody.iter().flat_map(|(_, stats)| stats.tags()).collect();
        let (place, path) = rule.place_of(tag);
        let problem = place.problem(format!("`{path}` names the tag `{tag}`, which no unit type has"));
        match known.iter().find(|other| is_slip_for(tag, other) || is_slip_for(other, tag)) {
            Some(near) => report.refuse_unmeant(problem.fix(format!("did you mean `{near}`?"))),
            None => report.warn(problem.fix(format!("add it to a unit type's `tags`; {}", suggestion(tag, known)))),
        }
    }
}

/// Other games have stats with these names, so a formula that finds only the house's default has lost a column.
fn refuse_missing_stats(mechanics: &Mechanics, everybody: &Everybody<'_>, report: &Report) {
    let stats: [(&str, HasIt); 6] = [
        ("attack", |it| it.attack > 0),
        ("defence", |it| it.defence > 0),
        ("damage", |it| it.traits.damage.is_some()),
        ("charge", |it| it.traits.charge.is_some()),
        ("morale", |it| it.traits.morale.is_some()),
        ("leadership", |it| it.traits.leadership.is_some()),
    ];
    for (key, _) in stats.into_iter().filter(|(_, has_it)| !everybody.iter().any(|(_, stats)| has_it(stats))) {
        if let Some(rule) = mechanics.rules().find(|rule| rule.names_house_stat(key)) {
            let (place, path) = rule.place_of(key);
            let problem = place.problem(format!("`{path}` names `{key}`, which no unit type has"));
            report.refuse_idle(problem.fix("give it to them, or list it with a default in `mechanics.stats`"));
        }
    }
}

/// Warns once of each of the house's traits that the game's own rules have replaced, and that they do not name.
fn warn_of_idle_traits(mechanics: &Mechanics, types: &[UnitType<Stats>], report: &Report) {
    let replaced: [(&str, &Option<Rule>, &str, HasIt); 6] = [
        ("attack", &mechanics.blow, "blow", |it| it.attack > 0),
        ("attack_vs", &mechanics.blow, "blow", |it| !it.traits.attack_vs.is_empty()),
        ("defence_vs", &mechanics.blow, "blow", |it| !it.traits.defence_vs.is_empty()),
        ("charge", &mechanics.blow, "blow", |it| it.traits.charge.is_some()),
        ("damage", &mechanics.blow, "blow", |it| it.damage() > 1),
        ("morale", &mechanics.morale, "morale", |it| it.traits.morale.is_some()),
    ];
    for (key, rule, table, has_it) in replaced {
        if rule.is_some()
            && !mechanics.rules().any(|rule| rule.names_house_stat(key))
            && let Some(unit) = types.iter().find(|unit| has_it(&unit.stats))
        {
            let cause =
                format!("`{key}`, which `{}` has, is a house rule that `mechanics.{table}` replaces", unit.name);
            let fix = if key.ends_with("_vs") {
                "ask `is(\"tag\")` or `target.is(\"tag\")` in a formula"
            } else {
                "name it in a formula"
            };
            report.warn(unit.place.problem(cause).fix(format!("{fix}, or remove it")));
        }
    }
}
