//! Paths to values, such as `units."man at arms".defence` or `field.relief[0].height`.

use std::fmt;

use toml::de::DeValue;
use toml_writer::ToTomlKey;

use super::spelling::{composed, keyword};

/// No key of any rule set lies deeper.
const DEEPEST: usize = 16;
/// The keys that can give a group's size. A group has only one of them.
pub(crate) const GROUP_SIZES: [&str; 3] = ["count", "budget", "men"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Segment {
    Key(String),
    Index(usize),
}

/// The path to one value of a scenario. Two spellings of a path are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path(pub(crate) Vec<Segment>);

impl Path {
    /// Splits `PATH=REST` into the path, the path as it was typed, and the rest.
    pub fn split_assignment(text: &str) -> Result<(Self, &str, &str), String> {
        let mut path = Self::default();
        let mut rest = text;
        while path.0.len() < DEEPEST {
            let (key, after) = take_key(rest.trim_start())?;
            path = path.key(&if path.holds_names() { composed(&key) } else { keyword(&key) });
            rest = after.trim_start();
            while let Some(inside) = rest.strip_prefix('[') {
                let (index, after) =
                    take_index(inside).ok_or("a position in a list is a number from 0, as in `relief[0]`")?;
                path.0.push(Segment::Index(index));
                rest = after.trim_start();
            }
            if let Some(value) = rest.strip_prefix('=') {
                return Ok((path, text[..text.len() - rest.len()].trim(), value));
            }
            rest = rest.strip_prefix('.').ok_or("there is no `=` after the path")?;
        }
        Err("the path is too deep".to_owned())
    }

    /// The path with these keys, taken as they are. So a keyword must be spelt as the manual spells it.
    pub fn of(keys: &[&str]) -> Self {
        keys.iter().fold(Self::default(), |path, key| path.key(key))
    }

    /// Whether setting one of the two paths would change the other's value.
    pub fn overlaps(&self, other: &Self) -> bool {
        let are_rivals = match (&self.keys()[..], &other.keys()[..]) {
            ([our_group @ .., ours], [their_group @ .., theirs]) => {
                our_group == their_group && GROUP_SIZES.contains(ours) && GROUP_SIZES.contains(theirs)
            }
            _ => false,
        };
        are_rivals || self.0.iter().zip(&other.0).all(|(ours, theirs)| ours == theirs)
    }

    /// The path to `key` in the table at this path.
    #[must_use]
    pub fn key(&self, key: &str) -> Self {
        self.with(Segment::Key(key.to_owned()))
    }

    /// The path to an entry, counted from 0, of the list at this path.
    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.with(Segment::Index(index))
    }

    pub(crate) fn with(&self, segment: Segment) -> Self {
        Self(self.0.iter().cloned().chain([segment]).collect())
    }

    /// The segments for pattern matching, with `[]` for any position in a list.
    pub fn keys(&self) -> Vec<&str> {
        self.0.iter().map(|segment| if let Segment::Key(key) = segment { key.as_str() } else { "[]" }).collect()
    }

    /// What the keys of the table at this path name, if an override may not add one: unit types, sides or groups.
    pub(crate) fn kind_of_names(&self) -> Option<&'static str> {
        match self.keys()[..] {
            ["units"] => Some("unit type"),
            ["sides"] => Some("side"),
            ["sides", _, "groups"] => Some("group"),
            _ => None,
        }
    }

    /// Whether the keys of the table at this path are the user's own names, and so must keep their spelling.
    pub(crate) fn holds_names(&self) -> bool {
        let keys = self.keys();
        // A campaign's battle is laid over its scenario, and has the same keys.
        let keys = keys.strip_prefix(&["battles", "[]"]).unwrap_or(&keys);
        matches!(
            keys,
            ["units" | "sides" | "factions" | "army"]
                | ["army", _]
                | ["factions", _, "limits"]
                | ["expect", "factions", _]
                | ["sides", _, "groups"]
                | ["expect" | "history", _]
                | ["history", _, _]
                | ["uncertain", ..]
                | ["field", "legend"]
                | ["campaign", "sides" | "holdings"]
        )
    }
}

/// The number before the first `]`, and the text after the bracket.
fn take_index(text: &str) -> Option<(usize, &str)> {
    let (index, rest) = text.split_once(']')?;
    Some((index.trim().parse().ok()?, rest))
}

/// The first key of a path, and the text after it. A bare key may hold spaces, because a shell strips the quotes from
/// `units."man at arms"`.
fn take_key(text: &str) -> Result<(String, &str), String> {
    let Some(quote) = text.chars().next().filter(|first| ['"', '\''].contains(first)) else {
        let (key, rest) = text.split_at(text.find(['.', '[', '=']).unwrap_or(text.len()));
        return if key.is_empty() {
            Err("a key is missing from the path".to_owned())
        } else {
            Ok((key.trim().to_owned(), rest))
        };
    };
    let quoted_until = |end: usize| {
        let parsed = DeValue::parse(&text[..=end]).ok()?;
        Some((parsed.get_ref().as_str()?.to_owned(), &text[end + 1..]))
    };
    let mut ends = text.match_indices(quote).skip(1);
    ends.find_map(|(end, _)| quoted_until(end)).ok_or_else(|| "a quote in the path is not closed".to_owned())
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Key(key) => write!(f, "{}{}", if position > 0 { "." } else { "" }, key.to_toml_key())?,
                Segment::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> (String, &str) {
        let (path, _, value) = Path::split_assignment(text).unwrap();
        (path.to_string(), value)
    }

    #[test]
    fn keywords_are_respelt_and_names_are_not() {
        assert_eq!(split("Units.Knight.Defense=12"), ("units.Knight.defence".to_owned(), "12"));
    }

    #[test]
    fn names_may_be_quoted_or_not() {
        assert_eq!(split("units.Man at arms.hits=2"), split(r#"units."Man at arms".hits=2"#));
        assert_eq!(split(r#"units."=1.\"x\"".hits=a=b"#), (r#"units.'=1."x"'.hits"#.to_owned(), "a=b"));
    }

    #[test]
    fn lists_are_indexed() {
        assert_eq!(split("field.relief[0].x[1]=-1"), ("field.relief[0].x[1]".to_owned(), "-1"));
    }

    #[test]
    fn broken_paths_are_refused() {
        for text in ["", "a", "=1", "a..b=1", "a[x]=1", "a[0=1", "\"a=1", "a[0]b=1"] {
            assert!(Path::split_assignment(text).is_err(), "{text}");
        }
    }
}
