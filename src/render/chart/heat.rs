//! A grid of scores, coloured by how far each is from one half.

use super::tone::Tone;
use crate::render::words::EVEN_SCORE;

const EVEN: [u8; 3] = [247, 247, 247];
/// Below this luminance white text has the better contrast, and above it black. Either is then over 4.5 to 1.
const MIDDLE_LUMINANCE: f64 = 0.179;
/// Longer names of columns are turned on their sides.
const MOST_LETTERS_UPRIGHT: usize = 4;

pub struct HeatMap {
    pub row_axis: String,
    pub column_axis: String,
    /// What the colours measure.
    pub scale: String,
    /// The tones of a score of 1, and of 0.
    pub tones: [Tone; 2],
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
        let stops = [0.0, EVEN_SCORE, 1.0].map(|score| hex(self.channels(score)));
        format!("linear-gradient(to right,{})", stops.join(","))
    }

    pub fn colour(&self, cell: &HeatCell) -> String {
        hex(self.channels(cell.score))
    }

    pub fn is_dark(&self, cell: &HeatCell) -> bool {
        luminance(self.channels(cell.score)) < MIDDLE_LUMINANCE
    }

    fn channels(&self, score: f64) -> [u8; 3] {
        let end = deepest(self.tones[usize::from(score < EVEN_SCORE)]);
        let depth = (score - EVEN_SCORE).abs() / EVEN_SCORE;
        [0, 1, 2]
            .map(|channel| (f64::from(EVEN[channel]) * (1.0 - depth) + f64::from(end[channel]) * depth).round() as u8)
    }
}

fn deepest(tone: Tone) -> [u8; 3] {
    match tone {
        Tone::Warm => [178, 72, 0],
        Tone::Cool => [5, 90, 160],
        Tone::Green => [0, 110, 78],
        Tone::Purple => [112, 52, 150],
        Tone::Gold => [201, 151, 0],
        Tone::Plain => [135, 146, 160],
        Tone::Ink => [29, 35, 41],
    }
}

fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// WCAG's relative luminance.
fn luminance(colour: [u8; 3]) -> f64 {
    let [red, green, blue] = colour.map(|channel| {
        let share = f64::from(channel) / 255.0;
        if share <= 0.04045 { share / 12.92 } else { ((share + 0.055) / 1.055).powf(2.4) }
    });
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}
