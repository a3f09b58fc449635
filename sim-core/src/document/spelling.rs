//! Forgiving keywords, and suggestions for those that are still wrong.

use unicode_normalization::UnicodeNormalization;

const AMERICAN_TO_BRITISH: [(&str, &str); 7] = [
    ("meters", "metres"),
    ("defense", "defence"),
    ("armor", "armour"),
    ("armored", "armoured"),
    ("center", "centre"),
    ("ax", "axe"),
    ("poleax", "poleaxe"),
];
/// The most known names that a suggestion lists.
const LISTED_NAMES: usize = 16;
/// A longer word is no slip of the pen, and comparing it would be slow.
const LONGEST_COMPARED: usize = 200;

/// A user's text with its accents composed, so that names which look alike are equal.
pub fn composed(written: &str) -> String {
    if written.is_ascii() { written.to_owned() } else { written.nfc().collect() }
}

/// The one spelling of a keyword: lower case, British, with underscores, and with its accents composed.
pub fn keyword(written: &str) -> String {
    let lower = composed(&written.trim().to_lowercase());
    let british = |word| AMERICAN_TO_BRITISH.iter().find(|(american, _)| *american == word).map_or(word, |pair| pair.1);
    lower.split(['_', '-', ' ']).map(british).collect::<Vec<_>>().join("_")
}

/// A regular expression for every spelling that [`keyword`] reads as one of `keywords`.
pub(crate) fn spellings_pattern<'a>(keywords: impl Iterator<Item = &'a str>) -> String {
    let in_any_case = |word: &str| -> String {
        word.chars().map(|letter| format!("[{}{}]", letter.to_lowercase(), letter.to_uppercase())).collect()
    };
    let word = |british: &str| match AMERICAN_TO_BRITISH.iter().find(|pair| pair.1 == british) {
        Some((american, _)) => format!("({}|{})", in_any_case(british), in_any_case(american)),
        None => in_any_case(british),
    };
    let patterns: Vec<_> = keywords.map(|name| name.split('_').map(word).collect::<Vec<_>>().join("[-_ ]")).collect();
    format!("^ *({}) *$", patterns.join("|"))
}

/// A regular expression for any word that [`keyword`] would respell.
pub(crate) fn other_spellings_pattern() -> String {
    format!("[-A-Z ]|(^|_)({})(_|$)", AMERICAN_TO_BRITISH.map(|(american, _)| american).join("|"))
}

/// The known name that `written` is most likely a slip for.
pub(crate) fn nearest<'a>(written: &str, known: &[&'a str]) -> Option<&'a str> {
    let written = keyword(written);
    if written.len() > LONGEST_COMPARED {
        return None;
    }
    let slips = |name: &str| strsim::osa_distance(&written, &keyword(name));
    let is_part = |name: &str| written.len() >= 3 && keyword(name).contains(&written);
    let closest = known.iter().copied().min_by_key(|name| slips(name))?;
    if slips(closest) <= written.chars().count().div_ceil(3) {
        return Some(closest);
    }
    known.iter().copied().find(|name| is_part(name))
}

/// Whether the keyword `written` is so near `name` that it was probably meant for it.
pub(crate) fn is_slip_for(written: &str, name: &str) -> bool {
    let allowed = if name.len() > 5 { 2 } else { 1 };
    let is_start = written.len() >= 3 && name.starts_with(written);
    // Another first letter makes another word: `height` is no slip for `knight`, nor `count` for `mount`.
    let starts_alike = written.chars().next() == name.chars().next()
        || written.len().abs_diff(name.len()) == 1 && name.ends_with(written);
    is_start || (starts_alike && written.len() <= LONGEST_COMPARED && strsim::osa_distance(written, name) <= allowed)
}

/// Advice for an unknown name: the nearest known one, or else all of them.
pub fn suggestion<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    if let Some(name) = nearest(written, &known) {
        return format!("did you mean `{name}`?");
    }
    match known.len() {
        0 => "none is defined".to_owned(),
        1..=LISTED_NAMES => format!("known here: {}", known.join(", ")),
        all => format!("known here: {} and {} more", known[..LISTED_NAMES].join(", "), all - LISTED_NAMES),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_ignore_case_and_nationality() {
        assert_eq!(["Defense", "Knight-Armor", "MAX steps"].map(keyword), ["defence", "knight_armour", "max_steps"]);
    }

    #[test]
    fn a_slip_gets_one_name_and_nonsense_gets_the_list() {
        let known = ["attack", "defence", "max_steps"];
        assert_eq!(suggestion("atack", known), "did you mean `attack`?");
        assert_eq!(suggestion("steps", known), "did you mean `max_steps`?");
        assert_eq!(suggestion("colour", known), "known here: attack, defence, max_steps");
    }
}
