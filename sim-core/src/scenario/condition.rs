//! What a plan waits for, and what `history.course` tells of.

use std::fmt;

use crate::document::exact::Exact;
use crate::document::key::{Kind, Shape};
use crate::document::reader::Item;

const SIGNS: [(&str, Sign); 3] =
    [("advances", Sign::Advances), ("is engaged", Sign::IsEngaged), ("routs", Sign::Routs)];
const CONDITIONS: &str = "write `arrived`, `step 5`, `enemy within 3`, `lost 10%`, or SIDE.GROUP and then `advances`, `is engaged` or `routs`";
/// The largest step, distance or coordinate that a plan may give.
pub(super) const LARGEST_NUMBER: i64 = 1_000_000;
const PERCENT: i64 = 100;

/// What one group can see another do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Advances,
    IsEngaged,
    Routs,
}

/// The condition that an entry waits for. `G` names another group: as it was written, or once it has been found.
#[derive(Clone, Debug)]
pub(super) enum When<G> {
    AtOnce,
    /// The group has reached the place of its latest `go`; or, if it has had none, has come onto the field.
    Arrived,
    Step(u32),
    EnemyWithin(Exact),
    /// The group has lost this share of itself, from 0 to 1.
    Lost(Exact),
    Shows(G, Sign),
}

pub(super) struct WhenWords;

impl Kind<'_> for WhenWords {
    type Value = When<String>;

    fn read(&self, item: &Item<'_>) -> Option<Self::Value> {
        let text = item.text()?.trim();
        parse_when(text).or_else(|| item.refuse(format!("`{text}` is not a condition"), CONDITIONS))
    }

    fn shape(&self) -> Shape {
        Shape::Text
    }
}

pub(super) fn parse_when(text: &str) -> Option<When<String>> {
    for (words, sign) in SIGNS {
        if let Some(name) = without_last_words(text, words) {
            return Some(When::Shows(name.to_owned(), sign));
        }
    }
    let lower = text.to_lowercase().replace('%', " %");
    match lower.split_whitespace().collect::<Vec<_>>()[..] {
        ["arrived"] => Some(When::Arrived),
        ["step", step] => step.parse().ok().filter(|&step| i64::from(step) <= LARGEST_NUMBER).map(When::Step),
        ["enemy", "within", distance] => number(distance, LARGEST_NUMBER).map(When::EnemyWithin),
        ["lost", percent, "%"] => number(percent, PERCENT).map(|percent| When::Lost(Exact(percent.0 / PERCENT))),
        _ => None,
    }
}

/// What stands before `words`, if the text ends with them. A name may have spaces of its own.
fn without_last_words<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    words.rsplit(' ').try_fold(text, |rest, word| {
        let (before, last) = rest.rsplit_once(char::is_whitespace)?;
        last.eq_ignore_ascii_case(word).then(|| before.trim_end())
    })
}

pub(super) fn number(text: &str, most: i64) -> Option<Exact> {
    Exact::parse(text.trim())
        .map(|(number, _)| number)
        .filter(|number| (Exact::whole(0)..=Exact::whole(most)).contains(number))
}

impl fmt::Display for When<String> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtOnce => Ok(()),
            Self::Arrived => f.write_str("arrived"),
            Self::Step(step) => write!(f, "step {step}"),
            Self::EnemyWithin(distance) => write!(f, "enemy within {distance}"),
            Self::Lost(share) => write!(f, "lost {}%", Exact(share.0 * PERCENT)),
            Self::Shows(name, sign) => write!(f, "{name} {}", SIGNS[*sign as usize].0),
        }
    }
}
