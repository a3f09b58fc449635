//! `history.course`: what is known to have happened, in a plan's words. It changes no battle.

use super::condition::{When, parse_when};
use super::group_id::{GroupId, GroupNames};
use crate::document::problem::Place;
use crate::document::reader::Report;

const FORMS: &str = "write SIDE.GROUP and then `advances`, `is engaged`, `routs`, `arrived`, `lost 10%` or `enemy within 3`; \
    add `never`, or join two with `before`";

#[derive(Debug, Default)]
pub(crate) struct Course {
    pub(super) watches: Vec<Watch>,
    facts: Vec<Happening>,
}

/// How one fact rests on the watches, which it names by their indices.
#[derive(Clone, Copy, Debug)]
enum Happening {
    Ever(usize),
    Never(usize),
    /// The first is seen in an earlier step than the second, or the second is never seen.
    Before(usize, usize),
}

/// Why some words are no condition.
enum Misreading {
    Words,
    /// A name that no group has.
    Name(String),
}

/// What is watched for: a condition, with the group whose plan it would be in.
type Watch = (GroupId, When<GroupId>);

impl Course {
    /// Reads the words of each fact, and finds the groups that they name.
    pub(super) fn read(written: &[(String, Place)], names: &GroupNames, report: &Report) -> Self {
        let mut course = Self::default();
        for (text, place) in written {
            match course.read_fact(text, names) {
                Ok(fact) => course.facts.push(fact),
                Err(Misreading::Words) => {
                    report.error(place.problem(format!("`{text}` is not something that a battle can show")).fix(FORMS));
                }
                Err(Misreading::Name(name)) => {
                    let cause = format!("`history.course` tells of `{name}`, and there is no such group");
                    report.error(place.problem(cause).fix(names.suggestion(&name)));
                }
            }
        }
        course
    }

    pub fn fact_count(&self) -> usize {
        self.facts.len()
    }

    fn read_fact(&mut self, text: &str, names: &GroupNames) -> Result<Happening, Misreading> {
        let words: Vec<_> = text.split_whitespace().collect();
        let read = |words: &[&str]| read_watch(words, names);
        let mut add = |watch| {
            self.watches.push(watch);
            self.watches.len() - 1
        };
        // A group's name may itself hold one of the words that join or deny, so the plain reading is tried first.
        let mut fact = read(&words).map(|watch| Happening::Ever(add(watch)));
        for (index, word) in words.iter().enumerate() {
            let (before, after) = (&words[..index], &words[index + 1..]);
            if fact.is_err() && word.eq_ignore_ascii_case("before") {
                fact = read(before)
                    .and_then(|first| Ok((first, read(after)?)))
                    .map(|it| Happening::Before(add(it.0), add(it.1)));
            } else if fact.is_err() && word.eq_ignore_ascii_case("never") {
                fact = read(&[before, after].concat()).map(|watch| Happening::Never(add(watch)));
            }
        }
        fact
    }

    /// Whether each fact held, given the step in which each watch first saw its condition.
    pub(super) fn judge(&self, first_seen: &[Option<u32>]) -> impl Iterator<Item = bool> {
        self.facts.iter().map(|&fact| match fact {
            Happening::Ever(watch) => first_seen[watch].is_some(),
            Happening::Never(watch) => first_seen[watch].is_none(),
            Happening::Before(first, second) => {
                first_seen[first].is_some_and(|first| first_seen[second].is_none_or(|second| first < second))
            }
        })
    }
}

/// A plan's condition, after the name of its own group if it has none in it.
fn read_watch(words: &[&str], names: &GroupNames) -> Result<Watch, Misreading> {
    // A supposed name that has a second group or a condition in it is a sentence that has no form here.
    let is_sentence = |name: &str| {
        name.split(' ')
            .skip(1)
            .any(|word| word.contains('.') || ["never", "before", "routs", "advances"].contains(&word))
    };
    let find = |name: &str| {
        let misreading = || if is_sentence(name) { Misreading::Words } else { Misreading::Name(name.to_owned()) };
        names.find(name).ok_or_else(misreading)
    };
    let parts =
        (0..words.len()).find_map(|split| Some((words[..split].join(" "), parse_when(&words[split..].join(" "))?)));
    match parts {
        Some((_, When::Shows(name, sign))) => find(&name).map(|group| (group, When::Shows(group, sign))),
        Some((name, When::Step(step))) if name.is_empty() => Ok((GroupId { side: 0, group: 0 }, When::Step(step))),
        Some((name, _)) if name.is_empty() => Err(Misreading::Words),
        Some((name, When::Arrived)) => Ok((find(&name)?, When::Arrived)),
        Some((name, When::EnemyWithin(distance))) => Ok((find(&name)?, When::EnemyWithin(distance))),
        Some((name, When::Lost(share))) => Ok((find(&name)?, When::Lost(share))),
        _ => Err(Misreading::Words),
    }
}
