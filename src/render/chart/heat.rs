//! A grid of scores, coloured by how far each is from one half.

use crate::render::words::EVEN_SCORE;

/// Blue and orange stay apart in every common kind of colour blindness.
const LOW: [f64; 3] = [5.0, 90.0, 160.0];
const EVEN: [f64; 3] = [247.0, 247.0, 247.0];
const HIGH: [f64; 3] = [178.0, 72.0, 0.0];
/// A cell whose score is further than this from even needs light text.
const DARK_FROM_EVEN: f64 = 0.41;
/// Longer names of columns are turned on their sides.
const MOST_LETTERS_UPRIGHT: usize = 4;

pub struct HeatMap {
    pub row_axis: String,
    pub column_axis: String,
    /// What the colours measure.
    pub scale: String,
    pub columns: Vec<String>,
    pub rows: Vec<(String, Vec<HeatCell>)>,
}

pub struct HeatCell {
    pub score: f64,
    pub text: String,
    pub tip: String,
}

impl HeatMap {
    /// Whether the columns' names must be turned on their sides to fit.
    pub fn has_long_names(&self) -> bool {
        self.columns.iter().any(|name| name.chars().count() > MOST_LETTERS_UPRIGHT)
    }

    pub fn gradient(&self) -> String {
        format!("linear-gradient(to right,{},{},{})", colour(0.0), colour(EVEN_SCORE), colour(1.0))
    }
}

impl HeatCell {
    pub fn colour(&self) -> String {
        colour(self.score)
    }

    pub fn is_dark(&self) -> bool {
        (self.score - EVEN_SCORE).abs() > DARK_FROM_EVEN
    }
}

fn colour(score: f64) -> String {
    let end = if score < EVEN_SCORE { LOW } else { HIGH };
    let depth = (score - EVEN_SCORE).abs() / EVEN_SCORE;
    let [red, green, blue] =
        [0, 1, 2].map(|channel| (EVEN[channel] + (end[channel] - EVEN[channel]) * depth).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
