//! The colours of marks, as the style sheets name them.

use std::fmt;

#[derive(Clone, Copy, Default)]
pub enum Tone {
    Warm,
    Cool,
    /// Grey.
    #[default]
    Plain,
    /// The colour of the text.
    Ink,
}

impl Tone {
    /// Cool below 0, and otherwise warm.
    pub fn of_sign(value: f64) -> Self {
        if value < 0.0 { Self::Cool } else { Self::Warm }
    }
}

impl fmt::Display for Tone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Warm => "warm",
            Self::Cool => "cool",
            Self::Plain => "plain",
            Self::Ink => "ink",
        })
    }
}

/// Warm, then cool, unless the sides' names say otherwise.
pub fn side_tones([first, second]: &[String; 2]) -> [Tone; 2] {
    if first.eq_ignore_ascii_case("blue") || second.eq_ignore_ascii_case("red") {
        [Tone::Cool, Tone::Warm]
    } else {
        [Tone::Warm, Tone::Cool]
    }
}

/// One of the things that a chart compares.
pub struct Series {
    pub label: String,
    pub tone: Tone,
}

/// Each side's wins, then the draws.
pub fn outcome_series(sides: &[String; 2]) -> [Series; 3] {
    let tones = side_tones(sides);
    let wins = |side: usize| Series { label: format!("{} wins", sides[side]), tone: tones[side] };
    [wins(0), wins(1), Series { label: "draw".to_owned(), tone: Tone::Plain }]
}
