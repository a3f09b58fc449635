//! Axes, ranges and shards from the text that the command line gives for them.

use sim_core::{Draft, Exact, Override, Path, Problem};

use crate::error::Error;
use crate::sweep::MOST_POINTS;
use crate::sweep::axis::Axis;
use crate::sweep::hypercube::{self, Dimension};
use crate::sweep::points::Sweep;
use crate::sweep::shard::{MOST_PARTS, Shard};
use crate::sweep::span::{Span, Tunable};

/// With ends below this, the width of a span cannot overflow.
const END_LIMIT: u64 = i64::MAX as u64 / 4;
const AXIS_FLAG: &str = "--vary";
const VALUE_FORMS: &str = "values look like 4..12, 0.2..0.3:0.025 or steppe,swamp";

impl Axis {
    /// Reads `PATH=VALUES`: a list, with commas, of values and of ranges like `4..12` or `0.2..0.3:0.025`.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let name = format!("{AXIS_FLAG} {text}");
        let malformed = |cause: String| Problem::new(&name, cause).fix(format!("write PATH=VALUES; {VALUE_FORMS}"));
        let (_, heading, list) = Path::split_assignment(text).map_err(malformed)?;
        let mut values = Vec::new();
        for entry in split_list(list) {
            if entry.is_empty() {
                return Err(malformed("the list of values is empty, or has an empty entry".to_owned()));
            }
            let room = MOST_POINTS.saturating_sub(values.len());
            values.extend(expand(&name, entry, room)?);
        }
        let change = |value: &String| Override::parse(AXIS_FLAG, &format!("{heading}={value}"));
        Self::of_changes(&name, heading, values.iter().map(change).collect::<Result<_, _>>()?)
    }
}

impl Span {
    /// Reads `PATH=LOW..HIGH`, and checks that `draft` can take both ends. Messages will name it after `flag`.
    pub fn parse(flag: &'static str, text: &str, draft: &Draft) -> Result<Self, Error> {
        let malformed = |cause: &str| {
            Problem::new(format!("{flag} {text}"), cause).fix("write PATH=LOW..HIGH, as in units.knight.defence=4..12")
        };
        let (path, heading, range) = Path::split_assignment(text).map_err(|cause| malformed(&cause))?;
        let ends = ends_of(range).ok_or_else(|| malformed("this is not a range of numbers"))?;
        if ends[0] >= ends[1] {
            return Err(malformed("the range is empty, or runs backwards").into());
        }
        let name = format!("{flag} {heading}");
        let mut span = Self { heading: heading.to_owned(), name, path, ends, is_whole: false };
        for end in ends {
            span.is_whole = draft.compile_with(&[span.change(end)?])?.is_whole(&span.path);
        }
        span.is_whole |= ends.iter().all(|&end| Exact::from_millionths(end).denominator() == 1)
            && draft.is_own_whole_number(&span.path);
        Ok(span)
    }
}

impl Tunable {
    /// Reads `PATH=LEAST..MOST`, with any `:STEP`, and checks that `draft` can take those values.
    pub fn parse(flag: &'static str, text: &str, draft: &Draft) -> Result<Self, Error> {
        let (range, step) = text.rsplit_once(':').filter(|(_, step)| !step.contains('=')).unzip();
        let span = Span::parse(flag, range.unwrap_or(text), draft)?;
        let Some(step) = step else {
            let step = if span.is_whole { span.finest_step() } else { 10_i64.pow((span.width() / 10).max(1).ilog10()) };
            return Ok(Self { span, step });
        };
        let step = number(step)
            .and_then(|step| i64::try_from(step.millionths()).ok())
            .filter(|step| (1..=span.width()).contains(step));
        let problem =
            || Problem::new(format!("{flag} {text}"), "the step is not a number above 0 and within the range");
        let step =
            step.ok_or_else(|| problem().fix("write PATH=LEAST..MOST:STEP, as in units.knight.defence=8..12:0.5"))?;
        draft.compile_with(&[span.change(span.ends[0] + step)?])?;
        Ok(Self { span, step })
    }
}

impl Sweep {
    /// A Latin hypercube of `points` points over each `PATH=VALUES`: every path is cut into that many
    /// equal parts, and each part is tried once. A plain range of a fractional value is continuous.
    pub fn latin_hypercube(vary: &[String], points: usize, seed: u64, draft: &Draft) -> Result<Self, Error> {
        let mut dimensions = Vec::new();
        for text in vary {
            let is_plain_range = Path::split_assignment(text).is_ok_and(|(_, _, values)| ends_of(values).is_some());
            dimensions.push(if is_plain_range {
                Dimension::Range { span: Span::parse(AXIS_FLAG, text, draft)?, name: format!("{AXIS_FLAG} {text}") }
            } else {
                Dimension::Values(Axis::parse(text)?)
            });
        }
        Ok(hypercube::sample(dimensions, points, seed)?)
    }
}

impl Shard {
    /// Reads `I/N`.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let read = || {
            let (part, of) = text.split_once('/')?;
            Self::new(part.trim().parse().ok()?, of.trim().parse().ok()?).ok()
        };
        read().ok_or_else(|| {
            let fix = format!("write I/N for part I of N, counted from 1, as in 2/8; N is at most {MOST_PARTS}");
            Problem::new(format!("--shard {text}"), "there is no such part").fix(fix)
        })
    }
}

/// Splits at the commas that are outside brackets and quotes.
fn split_list(list: &str) -> Vec<&str> {
    let mut depth = 0_i32;
    let mut quote = None;
    let mut previous = ',';
    let is_separator = |character: char| {
        match (quote, character) {
            (Some(open), _) if character == open && previous != '\\' => quote = None,
            // An apostrophe inside a bare word opens nothing.
            (None, '"' | '\'') if !previous.is_alphanumeric() => quote = Some(character),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth -= 1,
            _ => {}
        }
        previous = character;
        character == ',' && depth == 0 && quote.is_none()
    };
    list.split(is_separator).map(str::trim).collect()
}

fn number(text: &str) -> Option<Exact> {
    Exact::parse(text.trim()).map(|(number, _)| number)
}

/// Splits `FIRST..REST`, if it begins with a number.
fn split_range(text: &str) -> Option<(Exact, &str)> {
    let (first, rest) = text.split_once("..")?;
    Some((number(first)?, rest))
}

/// The number after `..`. In `1...5` it could be 5 or .5, so a third dot is refused.
fn last_number(text: &str) -> Option<Exact> {
    if text.starts_with('.') { None } else { number(text) }
}

/// The ends of `LOW..HIGH`, in millionths.
fn ends_of(range: &str) -> Option<[i64; 2]> {
    let (low, rest) = split_range(range)?;
    let as_end = |number: Exact| i64::try_from(number.millionths()).ok().filter(|end| end.unsigned_abs() < END_LIMIT);
    Some([as_end(low)?, as_end(last_number(rest)?)?])
}

/// The values of `entry` if it is a range, or else the entry itself. More than `room` values are refused.
fn expand(name: &str, entry: &str, room: usize) -> Result<Vec<String>, Problem> {
    let Some((first, rest)) = split_range(entry) else { return Ok(vec![entry.to_owned()]) };
    let refuse = |cause: &str, fix: &str| Err(Problem::new(name, format!("`{entry}` {cause}")).fix(fix));
    let (last, step) = match rest.split_once(':') {
        Some((last, step)) => (last_number(last), number(step)),
        None => (last_number(rest), Some(Exact::whole(1))),
    };
    let (Some(last), Some(step)) = (last, step) else {
        return refuse("is not a range of numbers", VALUE_FORMS);
    };
    let first = first.millionths();
    let length = last.millionths() - first;
    let step = step.millionths();
    if step == 0 {
        return refuse("has a step of 0", "give a step of at least 0.000001");
    }
    if !rest.contains(':') && length % step != 0 {
        return refuse("needs a step", "add one after a colon, as in 0.2..0.3:0.025");
    }
    if length.signum() == -step.signum() {
        return refuse("runs backwards and holds no value", "write the lower end first, or give a negative step");
    }
    let count = length / step + 1;
    if count > room as i128 {
        let cause = format!("has {count} values, and a sweep has at most {MOST_POINTS} points");
        return refuse(&cause, "take a larger step");
    }
    Ok((0..count).map(|index| Exact::from_millionths((first + index * step) as i64).to_string()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(list: &str) -> Vec<String> {
        Axis::parse(&format!("x={list}")).unwrap().levels.iter().map(|level| level.value.to_string()).collect()
    }

    #[test]
    fn ranges_include_both_ends_and_print_cleanly() {
        assert_eq!(values("0.2..0.3:0.025"), ["0.2", "0.225", "0.25", "0.275", "0.3"]);
        assert_eq!(values("-1..1"), ["-1", "0", "1"]);
        assert_eq!(values("9..4:-2, 0.50"), ["9", "7", "5", "0.5"]);
    }

    #[test]
    fn commas_inside_quotes_and_brackets_do_not_split() {
        assert_eq!(values(r#"[1, 2],"a,b",king's men,../x.toml"#), ["[1, 2]", "a,b", "king's men", "../x.toml"]);
    }
}
