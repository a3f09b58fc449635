//! The points of a sweep.

use serde::{Deserialize, Serialize};
use sim_core::{Exact, Fact, Override, Path, Problem, Problems};

use crate::Error;

pub(crate) const MOST_POINTS: usize = 100_000;
const FLAG: &str = "--vary";
const VALUE_FORMS: &str = "values look like 4..12, 0.2..0.3:0.025 or steppe,swamp";

/// One path, and the values that it takes.
#[derive(Clone, Debug)]
pub struct Axis {
    /// The path as it was typed, which names its column.
    pub(crate) heading: String,
    pub(crate) path: Path,
    pub(crate) levels: Vec<Level>,
    pub(crate) flag: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Level {
    pub value: Fact,
    pub change: Override,
}

impl Level {
    pub fn new(change: Override) -> Self {
        Self { value: change.value(), change }
    }
}

impl Axis {
    /// Reads `PATH=VALUES`: a list, with commas, of values and of ranges like `4..12` or `0.2..0.3:0.025`.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let flag = format!("{FLAG} {text}");
        let malformed = |cause: String| Problem::new(&flag, cause).fix(format!("write PATH=VALUES; {VALUE_FORMS}"));
        let (path, heading, list) = Path::split_assignment(text).map_err(malformed)?;
        let mut values = Vec::new();
        for entry in split_list(list) {
            if entry.is_empty() {
                return Err(malformed("the list of values is empty, or has an empty entry".to_owned()));
            }
            let room = MOST_POINTS.saturating_sub(values.len());
            values.extend(expand(entry, room).map_err(|(cause, fix)| Problem::new(&flag, cause).fix(fix))?);
        }
        let level = |value: String| Override::parse(FLAG, &format!("{heading}={value}")).map(Level::new);
        let levels = values.into_iter().map(level).collect::<Result<_, Problem>>()?;
        Ok(Self { heading: heading.to_owned(), path, levels, flag })
    }

    /// The path that it varies.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its values, as overrides.
    pub fn changes(&self) -> impl Iterator<Item = &Override> {
        self.levels.iter().map(|level| &level.change)
    }
}

/// Splits at the commas that are outside brackets and quotes.
fn split_list(list: &str) -> Vec<&str> {
    let (mut depth, mut quote, mut previous) = (0_i32, None, ',');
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

/// The values of a range, or else the entry itself. An error is a cause and a fix.
fn expand(entry: &str, room: usize) -> Result<Vec<String>, (String, String)> {
    let number = |text: &str| Exact::parse(text.trim()).map(|(number, _)| number.millionths());
    let Some((first, rest)) = entry.split_once("..").and_then(|(first, rest)| Some((number(first)?, rest))) else {
        return Ok(vec![entry.to_owned()]);
    };
    let refuse = |cause: &str, fix: &str| Err((format!("`{entry}` {cause}"), fix.to_owned()));
    let one = Exact::whole(1).millionths();
    let (last, step) = rest.split_once(':').map_or((rest, None), |(last, step)| (last, Some(step)));
    let (Some(last), Some(stride)) = (number(last).filter(|_| !last.starts_with('.')), step.map_or(Some(one), number))
    else {
        return refuse("is not a range of numbers", VALUE_FORMS);
    };
    if stride == 0 {
        return refuse("has a step of 0", "give a step of at least 0.000001");
    }
    if step.is_none() && (last - first) % one != 0 {
        return refuse("needs a step", "add one after a colon, as in 0.2..0.3:0.025");
    }
    if (last - first).signum() == -stride.signum() {
        return refuse("runs backwards and holds no value", "write the lower end first, or give a negative step");
    }
    let count = (last - first) / stride + 1;
    if count > room as i128 {
        return refuse(
            &format!("has {count} values, and a sweep has at most {MOST_POINTS} points"),
            "take a larger step",
        );
    }
    Ok((0..count).map(|index| Exact::from_millionths((first + index * stride) as i64).to_string()).collect())
}

/// The points of a job: a grid, in which the last axis changes fastest, or a list.
/// The default has no axes, and so one point: the scenario as it is.
#[derive(Clone, Debug, Default)]
pub struct Sweep {
    pub(crate) axes: Vec<Axis>,
    /// Each axis then has one level for each point.
    is_list: bool,
}

/// A sweep with every value spelt out, so that it needs no design file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct WrittenSweep {
    is_list: bool,
    axes: Vec<WrittenAxis>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct WrittenAxis {
    path: String,
    flag: String,
    values: Vec<String>,
}

impl WrittenSweep {
    pub fn read(&self) -> Result<Sweep, Problem> {
        let axis = |WrittenAxis { path: heading, flag, values }: &WrittenAxis| {
            let levels: Vec<_> = values
                .iter()
                .map(|value| Override::parse(FLAG, &format!("{heading}={value}")).map(Level::new))
                .collect::<Result<_, _>>()?;
            let is_even = !self.is_list || values.len() == self.axes[0].values.len();
            let first = levels
                .first()
                .filter(|_| is_even)
                .ok_or_else(|| Problem::new(flag, "its values are damaged in the part's .meta.json"))?;
            Ok(Axis { heading: heading.clone(), path: first.change.path().clone(), flag: flag.clone(), levels })
        };
        let axes = self.axes.iter().map(axis).collect::<Result<_, Problem>>()?;
        if self.is_list { Sweep::listed(axes) } else { Sweep::grid(axes) }
    }
}

impl Sweep {
    /// The scenario that goes with it has its roster inlined, so it cannot vary that.
    pub(crate) fn written(&self) -> Result<WrittenSweep, Problem> {
        if let Some(axis) = self.axes.iter().find(|axis| axis.path == Path::of(&["roster"])) {
            return Err(Problem::new(&axis.flag, "a sweep of rosters cannot be cut into shards")
                .fix("make a job of each roster, with --set"));
        }
        let axis = |axis: &Axis| WrittenAxis {
            path: axis.heading.clone(),
            flag: axis.flag.clone(),
            values: axis.changes().map(Override::toml).collect(),
        };
        Ok(WrittenSweep { is_list: self.is_list, axes: self.axes.iter().map(axis).collect() })
    }

    /// The grid over `axes`.
    pub fn grid(axes: Vec<Axis>) -> Result<Self, Problem> {
        let mut points = 1_usize;
        for axis in &axes {
            points = points.saturating_mul(axis.levels.len());
            if points > MOST_POINTS {
                let cause = format!("this makes a grid of {points} points, and the limit is {MOST_POINTS}");
                return Err(Problem::new(&axis.flag, cause).fix("take larger steps, or try --sample"));
            }
        }
        Ok(Self { is_list: false, ..Self::listed(axes)? })
    }

    pub(crate) fn listed(axes: Vec<Axis>) -> Result<Self, Problem> {
        for (index, axis) in axes.iter().enumerate() {
            if let Some(earlier) = axes[..index].iter().find(|earlier| earlier.path.overlaps(&axis.path)) {
                let cause = format!("`{}` is varied already", earlier.heading);
                return Err(Problem::new(&axis.flag, cause).fix("give all its values in one place"));
            }
        }
        Ok(Self { axes, is_list: true })
    }

    /// The paths that it varies, with their values.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// The number of points.
    pub fn points(&self) -> usize {
        self.axes.first().map_or(1, |first| first.levels.len() * self.stride(0))
    }

    /// Each varied path, as it was typed, with its value at `point`.
    pub fn values(&self, point: usize) -> impl Iterator<Item = (&str, &Fact)> {
        self.axes.iter().zip(self.levels(point)).map(|(axis, level)| (axis.heading.as_str(), &level.value))
    }

    pub(crate) fn changes(&self, point: usize) -> Vec<Override> {
        self.levels(point).map(|level| level.change.clone()).collect()
    }

    /// Says at which point `problems` arose, if there are several.
    pub(crate) fn locate(&self, point: usize, problems: Problems) -> Error {
        if self.axes.is_empty() {
            Error::Input(problems)
        } else {
            Error::AtPoint { point: self.describe(point), problems }
        }
    }

    /// The axes along which no point's `fingerprint` changes.
    pub(crate) fn idle_axes(&self, fingerprint: impl Fn(usize) -> u64) -> impl Iterator<Item = &Axis> {
        let is_idle = move |&(index, axis): &(usize, &Axis)| {
            axis.levels.len() > 1
                && (0..self.points()).all(|point| fingerprint(point) == fingerprint(self.at_first_level(point, index)))
        };
        self.axes.iter().enumerate().filter(is_idle).map(|(_, axis)| axis)
    }

    pub(crate) fn describe(&self, point: usize) -> String {
        let values: Vec<_> = self.values(point).map(|(heading, value)| format!("{heading}={value}")).collect();
        format!("point {point} ({})", values.join(", "))
    }

    /// The point that differs from `point` only in having the first value of `axis`; in a list, the first point.
    fn at_first_level(&self, point: usize, axis: usize) -> usize {
        point - self.level_index(point, axis) * self.stride(axis)
    }

    fn levels(&self, point: usize) -> impl Iterator<Item = &Level> {
        self.axes.iter().enumerate().map(move |(index, axis)| &axis.levels[self.level_index(point, index)])
    }

    fn level_index(&self, point: usize, axis: usize) -> usize {
        point / self.stride(axis) % self.axes[axis].levels.len()
    }

    fn stride(&self, axis: usize) -> usize {
        if self.is_list { 1 } else { self.axes[axis + 1..].iter().map(|later| later.levels.len()).product() }
    }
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

    #[test]
    fn the_last_axis_changes_fastest() {
        let sweep = Sweep::grid(["a=1,2", "b=x,y,z"].map(|text| Axis::parse(text).unwrap()).to_vec()).unwrap();
        assert_eq!((sweep.points(), sweep.describe(4)), (6, "point 4 (a=2, b=y)".to_owned()));
        assert_eq!([0, 1].map(|axis| sweep.at_first_level(4, axis)), [1, 3]);
    }
}
