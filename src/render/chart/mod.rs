//! Charts laid out in percentages, so that they fit any width while their text keeps its size.

mod axis;
mod bins;
mod field;
mod heat;
mod plot;
mod rows;
mod tone;

pub use axis::{Axis, Unit};
pub use field::{FieldMap, MapWindow};
pub use heat::{HeatCell, HeatMap};
pub use plot::{Plot, PlotPoint};
pub use rows::{Row, Rows};
pub use tone::{Series, Tone, outcome_series, side_tones};

pub const INTERVAL_CAPTION: &str = "Each stroke is a 95% interval.";

pub struct Chart {
    pub title: String,
    /// How to read the chart.
    pub caption: String,
    pub keys: Vec<LegendEntry>,
    pub picture: Picture,
}

pub enum Picture {
    Rows(Rows),
    Plot(Plot),
    Heat(HeatMap),
    Field(FieldMap),
}

macro_rules! pictures {
    ($($variant:ident($kind:ty)),*) => {$(
        impl From<$kind> for Picture {
            fn from(picture: $kind) -> Self {
                Self::$variant(picture)
            }
        }
    )*};
}

pictures!(Rows(Rows), Plot(Plot), Heat(HeatMap), Field(FieldMap));

/// One entry of a legend.
pub struct LegendEntry {
    /// Style classes: the kind of mark, and its tone.
    pub classes: String,
    pub text: String,
}

impl Chart {
    pub fn new(title: impl Into<String>, caption: impl Into<String>, picture: impl Into<Picture>) -> Self {
        Self { title: title.into(), caption: caption.into(), keys: Vec::new(), picture: picture.into() }
    }

    /// Adds to the legend. `mark` is a style class, such as `dot`, `ring` or `band`.
    pub fn key(mut self, mark: &str, tone: Tone, text: impl Into<String>) -> Self {
        self.keys.push(LegendEntry { classes: format!("{mark} {tone}"), text: text.into() });
        self
    }

    /// Whether the chart is small enough to stand beside another.
    pub fn is_small(&self) -> bool {
        matches!(&self.picture, Picture::Plot(plot) if plot.is_small)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.picture, Picture::Field(_))
    }
}
