//! A Latin hypercube: each dimension is cut into as many equal parts as there are points, and each part is tried once.

use sim_core::{Dice, Problem, Purpose, Setting};

use crate::sweep::MOST_POINTS;
use crate::sweep::axis::Axis;
use crate::sweep::points::Sweep;
use crate::sweep::span::{ONE, Span};

/// The number of places within its part on which a point can fall.
const PLACES_IN_PART: u64 = 1 << 20;

/// What one path is sampled from.
pub(super) enum Dimension {
    Values(Axis),
    /// A continuous range, whose axis messages will call `name`.
    Range {
        span: Span,
        name: String,
    },
}

pub(super) fn sample(dimensions: Vec<Dimension>, points: usize, seed: u64) -> Result<Sweep, Problem> {
    if !(1..=MOST_POINTS).contains(&points) {
        return Err(Problem::about(Setting::Sample, points, format!("a sweep has from 1 to {MOST_POINTS} points")));
    }
    let mut axes = Vec::new();
    for (dimension, stream) in dimensions.into_iter().zip(0..) {
        let mut dice = Dice::new(seed, Purpose::Design, stream);
        let mut places: Vec<_> =
            (0..points as u64).map(|part| part * PLACES_IN_PART + dice.below(PLACES_IN_PART)).collect();
        dice.shuffle(&mut places);
        axes.push(dimension.at(&places)?);
    }
    Sweep::listed(axes)
}

impl Dimension {
    /// An axis with the value at each of `places`.
    fn at(self, places: &[u64]) -> Result<Axis, Problem> {
        let all_places = places.len() as u128 * u128::from(PLACES_IN_PART);
        let picks = |choices: u128| places.iter().map(move |&place| u128::from(place) * choices / all_places);
        match self {
            Self::Values(axis) => {
                let levels = picks(axis.levels.len() as u128).map(|pick| axis.levels[pick as usize].clone()).collect();
                Ok(Axis { levels, ..axis })
            }
            Self::Range { span, name } => {
                let step = if span.is_whole { ONE } else { 1 };
                let choices = (span.width() / step + 1) as u128;
                let changes = picks(choices).map(|pick| span.change(span.ends[0] + pick as i64 * step));
                Axis::of_changes(&name, &span.heading, changes.collect::<Result<_, _>>()?)
            }
        }
    }
}
