//! Charts laid out in percentages, so that they fit any width while their text keeps its size.

mod axis;
mod heat;
mod plot;
mod rows;

pub use axis::{Axis, Unit};
pub use heat::{HeatCell, HeatMap};
pub use plot::{Plot, Sample};
pub use rows::{Row, Rows};

pub struct Chart {
    pub title: String,
    /// How to read it.
    pub caption: String,
    pub keys: Vec<Key>,
    pub picture: Picture,
}

pub enum Picture {
    Rows(Rows),
    Plot(Plot),
    Heat(HeatMap),
}

/// One entry of a legend.
pub struct Key {
    /// Style classes: the kind of mark, and its tone.
    pub look: String,
    pub text: String,
}

impl Chart {
    pub fn new(title: impl Into<String>, caption: impl Into<String>, picture: Picture) -> Self {
        Self { title: title.into(), caption: caption.into(), keys: Vec::new(), picture }
    }

    pub fn key(mut self, mark: &str, tone: &str, text: impl Into<String>) -> Self {
        self.keys.push(Key { look: format!("{mark} {tone}"), text: text.into() });
        self
    }

    /// Whether it is small enough to stand beside another.
    pub fn is_small(&self) -> bool {
        matches!(&self.picture, Picture::Plot(plot) if plot.is_small)
    }
}
