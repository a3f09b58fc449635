//! The ground as a scenario gives it: a `map` drawn as text with its `legend`, and rectangular `features`.

use std::ops::Range;

use indexmap::IndexMap;

use crate::document::exact::Exact;
use crate::document::key::{Kind, Shape};
use crate::document::kinds::{Choice, Decimal, Dependent, Ends, Keys, List, Named, Placed};
use crate::document::problem::Place;
use crate::document::reader::{Item, Table};
use crate::engine::ground::Surface;
use crate::engine::point::Point;

const MOST_ACROSS: usize = 1000;
const MOST_FEATURES: usize = 1000;
/// The sign for the field's own ground, which needs no entry in the legend.
const PLAIN: char = '.';

/// A rectangle of one kind of ground, on a table.
pub(crate) struct Feature {
    pub surface: Surface,
    pub south_west: Point,
    pub north_east: Point,
}

impl Feature {
    fn spanning(surface: Surface, [west, east]: [i32; 2], [south, north]: [i32; 2]) -> Self {
        Self { surface, south_west: Point { x: west, y: south }, north_east: Point { x: east, y: north } }
    }
}

pub(crate) struct Map<T> {
    /// The rows, from the south. `None` is the field's own ground.
    rows: Vec<Vec<Option<T>>>,
}

impl<T: Copy + PartialEq> Map<T> {
    /// Reads `map` and `legend`. `meaning` is the kind of the legend's entries, and `example` is one to suggest.
    pub fn read<'a>(field: &mut Table<'a>, example: &str, meaning: impl Kind<'a, Value = T>) -> Option<Self> {
        // A sign whose entry is wrong has been reported, and is not also unknown.
        let signs = field.keys_under("legend");
        let legend = read_legend(field, meaning);
        if !field.has("map") {
            field.refuse_idle(&["legend"], "the field has no `map`", "draw the `map`, or remove the legend");
        }
        let item = field.key("map", "The ground as text, with north at the top").declare(|| Shape::Text)?;
        let lines: Vec<Vec<char>> = item
            .text()?
            .lines()
            .map(|line| line.chars().filter(|sign| !sign.is_whitespace()).collect())
            .filter(|line: &Vec<_>| !line.is_empty())
            .collect();
        let across = lines.first().map_or(0, Vec::len);
        if across == 0 || across.max(lines.len()) > MOST_ACROSS {
            return item.refuse(
                format!("a map has 1 to {MOST_ACROSS} rows, of as many characters"),
                "draw it between ''' and '''",
            );
        }
        for (sign, (_, place)) in legend.iter().filter(|(sign, _)| !lines.iter().any(|line| line.contains(sign))) {
            let problem = place.problem(format!("`{sign}` is in the legend, and nowhere on the map"));
            field.report.warn(problem.fix("draw it, or remove it").of_idle_key());
        }
        let mut rows = Vec::new();
        for (line, number) in lines.iter().zip(1..) {
            if line.len() != across {
                let cause =
                    format!("row {number} of the map has {} characters, and the first has {across}", line.len());
                return item.refuse(cause, format!("fill it out with `{PLAIN}`; spaces do not count"));
            }
            if let Some((sign, column)) = line.iter().zip(1..).find(|(sign, _)| {
                **sign != PLAIN && !legend.contains_key(*sign) && !signs.contains(&&*sign.to_string())
            }) {
                let cause = format!("`{sign}`, at row {number} and column {column} of the map, is not in the legend");
                return item.refuse(cause, format!("add it, as in `legend = {{ \"{sign}\" = {example} }}`"));
            }
            rows.push(line.iter().map(|sign| legend.get(sign).map(|entry| entry.0)).collect());
        }
        rows.reverse();
        Some(Self { rows })
    }

    /// The number of characters in a row, and the number of rows.
    pub fn size(&self) -> [i32; 2] {
        [self.rows[0].len() as i32, self.rows.len() as i32]
    }

    /// Each run of one sign, stretched over a field of `size`: its x, its y and its meaning.
    pub fn patches(&self, size: [i32; 2]) -> Vec<(Range<i32>, Range<i32>, T)> {
        let scaled =
            |index: usize, axis: usize| (index as i64 * i64::from(size[axis]) / i64::from(self.size()[axis])) as i32;
        let mut patches = Vec::new();
        for (y, row) in self.rows.iter().enumerate() {
            let mut x = 0;
            for run in row.chunk_by(PartialEq::eq) {
                patches.extend(
                    run[0].map(|meaning| {
                        (scaled(x, 0)..scaled(x + run.len(), 0), scaled(y, 1)..scaled(y + 1, 1), meaning)
                    }),
                );
                x += run.len();
            }
        }
        patches
    }
}

fn read_legend<'a, K: Kind<'a>>(field: &mut Table<'a>, meaning: K) -> IndexMap<char, (K::Value, &'a Place)> {
    let entries = field
        .key("legend", "The ground that each character of the map stands for")
        .read(Named(Placed(meaning), MOST_ACROSS));
    let by_sign = |(sign, (value, item)): (&str, (K::Value, Item<'a>))| match sign.parse() {
        Ok(sign) => Some((sign, (value, item.place()))),
        Err(_) => item.refuse(
            format!("`{sign}` is not one character"),
            "a legend gives the meaning of each character of the map",
        ),
    };
    entries.into_iter().flatten().filter_map(by_sign).collect()
}

/// Reads the ground of a table that is measured in lengths, not cells.
pub(crate) struct FeatureReader<'k, F> {
    pub surfaces: &'k [(&'k str, Surface)],
    /// The field's width and length, in the scenario's measure.
    pub size: [Exact; 2],
    /// The greatest width or length that any scenario may have.
    pub largest: i64,
    /// A span to suggest, in the scenario's measure.
    pub example: &'static str,
    pub to_mm: F,
}

impl<F: Fn(Exact) -> i32> FeatureReader<'_, F> {
    /// The rectangles that the map draws, followed by those of `features`.
    pub fn read(&self, field: &mut Table<'_>) -> Vec<Feature> {
        let map = Map::read(field, "\"forest\"", Choice("kind of ground", self.surfaces));
        let patches = map.into_iter().flat_map(|map| map.patches(self.size.map(&self.to_mm)));
        let drawn = patches.map(|(x, y, surface)| Feature::spanning(surface, [x.start, x.end], [y.start, y.end]));
        let features = List(Keys(|table: &mut Table<'_>| self.read_one(table)), MOST_FEATURES);
        let listed =
            field.key("features", "Rectangles of one kind of ground; a later one covers an earlier").read(features);
        drawn.chain(listed.into_iter().flatten()).collect()
    }

    fn read_one(&self, table: &mut Table<'_>) -> Option<Feature> {
        let span = |most| {
            Ends(Dependent { in_schema: Decimal::between(0, self.largest), here: Decimal(Exact::whole(0)..=most) })
        };
        let x = table.key("x", "The feature's [west, east] ends").required(self.example).read(span(self.size[0]));
        let y = table.key("y", "The feature's [south, north] ends").required(self.example).read(span(self.size[1]));
        let surface = table.key("kind", "The feature's kind of ground").required("\"forest\"");
        let surface = surface.read(Choice("kind of ground", self.surfaces))?;
        Some(Feature::spanning(surface, x?.map(&self.to_mm), y?.map(&self.to_mm)))
    }
}
