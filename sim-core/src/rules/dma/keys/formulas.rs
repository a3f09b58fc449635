//! A table of `[mechanics]` that holds the steps of a formula, and the errors that point into them.

use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::stats::Stats;
use super::words::{Input, Names, Occasion, Word};
use crate::document::path::Path;
use crate::document::problem::{Place, Problem};
use crate::document::reader::{Item, Report};
use crate::document::spelling::is_slip_for;
use crate::formula::{Fault, Formula, MOST_STEPS, Span, Syntax, is_name};

/// What the battle takes from the steps on each occasion. The cap keeps damage within 32 bits.
fn result_of(occasion: Occasion, has_step: impl Fn(&str) -> bool) -> &'static str {
    match (occasion, has_step("rout"), has_step("waver")) {
        (Occasion::Blow | Occasion::Shot, ..) => "max(0, min(floor(damage), 1000000000))",
        (Occasion::Recovery, ..) => "max(0, min(floor(heal), 1000000000))",
        (Occasion::Rally, ..) => "if(rally, 1)",
        (Occasion::MoraleTest, true, true) => "if(rout, 2, if(waver, 1))",
        (Occasion::MoraleTest, true, false) => "if(rout, 2, 0)",
        (Occasion::MoraleTest, false, _) => "if(waver, 1)",
    }
}

/// The results of a morale test.
pub(crate) const WAVERS: u32 = 1;
pub(crate) const ROUTS: u32 = 2;

#[derive(Debug)]
struct Step {
    name: String,
    text: String,
    place: Place,
    syntax: Syntax,
}

/// The steps of one table, as they are written.
#[derive(Debug)]
pub(super) struct Steps {
    path: Path,
    steps: Vec<Step>,
}

/// What a game's own rules say happens on one occasion.
#[derive(Debug)]
pub(crate) struct Rule {
    pub occasion: Occasion,
    pub formula: Arc<Formula<Input>>,
    /// Rules with one fingerprint have the same results for the same inputs.
    pub fingerprint: u128,
    written: Arc<Steps>,
}

impl Steps {
    /// Reads a table, which must have one of the steps `needed`, and may have those that are `optional`.
    pub fn read(item: &Item<'_>, needed: &[&str], optional: &[&str], report: &Report) -> Option<Arc<Self>> {
        let entries = item.table().named(MOST_STEPS);
        let is_written = |name: &str| entries.iter().any(|entry| entry.0 == name);
        let mut unwritten = needed.iter().chain(optional).filter(|name| !is_written(name));
        let slip = unwritten.find_map(|meant| Some((meant, entries.iter().rfind(|it| is_slip_for(it.0, meant))?)));
        if item.is_table() && !needed.iter().any(|name| is_written(name)) {
            let cause = format!("`{}` needs a step `{}`", item.path(), needed.join("` or `"));
            return match slip {
                Some((meant, (_, entry))) => entry.refuse(cause, format!("did you mean `{meant}`?")),
                None => item.refuse(cause, format!("add one such as `{} = \"d6 >= 4\"`", needed[0])),
            };
        }
        let read = |(name, entry): &(&str, Item<'_>)| {
            if !is_name(name) {
                return entry.refuse(format!("`{name}` cannot be the name of a step"), NAME_ADVICE);
            }
            let text = entry.text()?;
            let problem = |fault: Fault| problem_in(&fault, entry.path(), text, entry.place(), "");
            let syntax = Syntax::parse(text).map_err(|fault| report.error(problem(fault))).ok()?;
            Some(Step { name: (*name).to_owned(), text: text.to_owned(), place: entry.place().clone(), syntax })
        };
        let steps: Vec<_> = entries.iter().map(read).collect();
        Some(Arc::new(Self {
            path: item.path().clone(),
            steps: steps.into_iter().collect::<Option<_>>().filter(|_| item.is_table())?,
        }))
    }

    pub fn has(&self, name: &str) -> bool {
        self.steps.iter().any(|step| step.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().map(|step| step.name.as_str())
    }

    /// The rule for one occasion, of only those steps that it needs.
    pub fn rule(self: &Arc<Self>, names: &Names<'_>, report: &Report) -> Option<Rule> {
        let result = result_of(names.occasion, |name| self.has(name));
        let syntax = Syntax::parse(result).expect("a result is a formula");
        let link = |steps: &[&Step]| {
            let steps: Vec<_> =
                steps.iter().map(|step| (step.name.as_str(), &step.syntax)).chain([("", &syntax)]).collect();
            let report_all = |faults: Vec<Fault>| faults.iter().for_each(|fault| report.error(self.problem(fault, "")));
            Formula::link(&steps, names).map_err(report_all).ok()
        };
        let mut formula = link(&Vec::from_iter(&self.steps))?;
        let needed: Vec<_> =
            self.steps.iter().zip(formula.steps()).filter(|(_, step)| step.1).map(|(step, _)| step).collect();
        if needed.len() < self.steps.len() {
            formula = link(&needed)?;
        }
        let mut hasher = Xxh3::new();
        for text in needed.iter().flat_map(|step| [&step.name[..], &step.text]).chain([result]) {
            hasher.update(text.as_bytes());
            // No text has this byte.
            hasher.update(&[u8::MAX]);
        }
        Some(Rule {
            occasion: names.occasion,
            formula: formula.into(),
            fingerprint: hasher.digest128(),
            written: self.clone(),
        })
    }

    /// Reports each step that none of the `rules` needs. One that is nearly among the `results` was meant for it.
    pub fn report_unused<'r>(&self, rules: impl Iterator<Item = &'r Rule> + Clone, results: &[&str], report: &Report) {
        let is_used = |step: &&Step| rules.clone().any(|rule| rule.formula.steps().any(|(name, _)| name == step.name));
        for step in self.steps.iter().filter(|step| !is_used(step)) {
            let problem =
                step.place.problem(format!("`{}` has no effect, since no step uses it", self.path.key(&step.name)));
            match results.iter().find(|result| !self.has(result) && is_slip_for(&step.name, result)) {
                Some(meant) => report.refuse_unmeant(problem.fix(format!("did you mean `{meant}`?"))),
                None => report.warn(problem.fix(format!("use it on the way to `{}`, or remove it", results[0]))),
            }
        }
    }

    fn problem(&self, fault: &Fault, circumstances: &str) -> Problem {
        let step = self.steps.iter().find(|step| step.name == fault.step);
        // The result is no step of the user's, so its faults fall to his last.
        let (step, at) = step.map_or((&self.steps[self.steps.len() - 1], 0), |step| (step, fault.at));
        problem_in(&Fault { at, ..fault.clone() }, &self.path.key(&step.name), &step.text, &step.place, circumstances)
    }
}

pub(super) const NAME_ADVICE: &str =
    "a name has letters, digits and `_`, begins with a letter, and is no die such as `d6`";

fn problem_in(fault: &Fault, path: &Path, text: &str, place: &Place, circumstances: &str) -> Problem {
    let (cause, fix) = fault.cause_and_fix();
    let character = text[..fault.at].chars().count() + 1;
    place
        .problem(format!("{cause} at character {character} of `{path}`{circumstances}"))
        .fix(fix)
        .pointing(text, fault.at)
}

impl Rule {
    /// The values that each of its inputs can have for a unit and its target, on a field with so many `levels`.
    pub fn spans(&self, pair: [&Stats; 2], levels: i32) -> Vec<Span> {
        self.formula.inputs.iter().map(|input| input.span(self.occasion, pair, levels)).collect()
    }

    pub fn asks(&self, word: Word) -> bool {
        self.formula.inputs.contains(&Input::Word(word))
    }

    pub fn names_house_stat(&self, name: &str) -> bool {
        self.formula.inputs.iter().any(|input| input.is_house_stat(name))
    }

    /// `circumstances` end the sentence that says what is wrong.
    pub fn problem(&self, fault: &Fault, circumstances: &str) -> Problem {
        self.written.problem(fault, circumstances)
    }

    /// Where its first step that has `text` in it is written, and that step's path.
    pub fn place_of(&self, text: &str) -> (&Place, Path) {
        let Steps { path, steps } = &*self.written;
        let step = steps.iter().find(|step| step.text.to_lowercase().contains(text)).unwrap_or(&steps[0]);
        (&step.place, path.key(&step.name))
    }
}
