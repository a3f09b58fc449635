//! A grid of scores, coloured by how far each is from one half.

/// Blue and orange stay apart in every common kind of colour blindness.
const LOW: [f64; 3] = [5.0, 90.0, 160.0];
const EVEN: [f64; 3] = [247.0, 247.0, 247.0];
const HIGH: [f64; 3] = [178.0, 72.0, 0.0];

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
        self.columns.iter().any(|name| name.chars().count() > 4)
    }

    pub fn gradient(&self) -> String {
        format!("linear-gradient(to right,{},{},{})", colour(0.0), colour(0.5), colour(1.0))
    }
}

impl HeatCell {
    pub fn colour(&self) -> String {
        colour(self.score)
    }

    pub fn is_dark(&self) -> bool {
        (self.score - 0.5).abs() > 0.41
    }
}

fn colour(score: f64) -> String {
    let (end, depth) = (if score < 0.5 { LOW } else { HIGH }, 2.0 * (score - 0.5).abs());
    let [red, green, blue] =
        [0, 1, 2].map(|channel| (EVEN[channel] + (end[channel] - EVEN[channel]) * depth).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
