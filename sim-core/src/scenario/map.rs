//! `field.map` and `field.legend`: ground drawn as text, with north at the top.

use std::ops::Range;

use indexmap::IndexMap;

use crate::document::reader::{Item, Table};
use crate::engine::ground::Surface;
use crate::engine::point::Point;

const MOST_ACROSS: usize = 1000;
/// It needs no entry in the legend.
const PLAIN: char = '.';

/// A rectangle of one kind of ground, on a table.
pub(crate) struct Feature {
    pub surface: Surface,
    pub south_west: Point,
    pub north_east: Point,
}

impl From<(Range<i32>, Range<i32>, Surface)> for Feature {
    fn from((x, y, surface): (Range<i32>, Range<i32>, Surface)) -> Self {
        Self { surface, south_west: Point { x: x.start, y: y.start }, north_east: Point { x: x.end, y: y.end } }
    }
}

pub(crate) struct Map<T> {
    /// From the south. `None` is the field's own ground.
    rows: Vec<Vec<Option<T>>>,
}

impl<T: Copy + PartialEq> Map<T> {
    /// `meaning` reads an entry of the legend, and `example` is one.
    pub fn read(field: &mut Table<'_>, example: &str, meaning: impl Fn(&Item<'_>) -> Option<T>) -> Option<Self> {
        let read_entry = |(sign, item): (&str, Item<'_>)| match sign.chars().collect::<Vec<_>>()[..] {
            [sign] => Some((sign, meaning(&item))),
            _ => item.refuse(
                format!("`{sign}` is not one character"),
                "a legend gives the meaning of each character of the map",
            ),
        };
        let legend: IndexMap<_, _> =
            field.table("legend").named(MOST_ACROSS).into_iter().filter_map(read_entry).collect();
        let item = field.get("map")?;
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
        let mut rows = Vec::new();
        for (line, number) in lines.iter().zip(1..) {
            if line.len() != across {
                let cause =
                    format!("row {number} of the map has {} characters, and the first has {across}", line.len());
                return item.refuse(cause, format!("fill it out with `{PLAIN}`; spaces do not count"));
            }
            if let Some((sign, column)) =
                line.iter().zip(1..).find(|(sign, _)| **sign != PLAIN && !legend.contains_key(*sign))
            {
                let cause = format!("`{sign}`, at row {number} and column {column} of the map, is not in the legend");
                return item.refuse(cause, format!("add it, as in `legend = {{ \"{sign}\" = {example} }}`"));
            }
            rows.push(line.iter().map(|sign| legend.get(sign).copied().flatten()).collect());
        }
        rows.reverse();
        Some(Self { rows })
    }

    /// Its characters across, and its rows.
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
