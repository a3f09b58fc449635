//! What a `legend` or `relief` entry says of its cells.

use crate::document::exact::Exact;
use crate::document::key::{Kind, Shape};
use crate::document::kinds::{Choice, Decimal, Whole, survey};
use crate::document::reader::{Item, Table};
use crate::engine::ground::Surface;
use crate::rules::dma::constants::MOST_HEIGHT;

const KINDS: [(&str, Surface); 6] = [
    ("wood", Surface::Forest),
    ("stakes", Surface::Stakes),
    ("water", Surface::Water),
    ("rough", Surface::Rough),
    ("open", Surface::Open),
    ("forest", Surface::Forest),
];
const HEIGHTS: Whole<i32> = Whole(-MOST_HEIGHT..=MOST_HEIGHT);

/// The ground that one entry lays. Whatever it leaves out stays as it lies beneath.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GroundKeys {
    pub height: Option<i32>,
    pub mud: Option<Exact>,
    pub surface: Option<Surface>,
}

impl GroundKeys {
    #[rustfmt::skip]
    pub fn read(table: &mut Table<'_>) -> Self {
        let needs_height = !table.has("mud") && !table.has("kind");
        let height = table.key("height", "The height of this ground; negative in a ditch").required_if(needs_height, "-1").read(HEIGHTS);
        let depths = Decimal::between(0, MOST_HEIGHT.into());
        Self {
            height,
            mud: table.key("mud", "The depth of mud in the roll for getting stuck; it changes no height").read(depths),
            surface: table.key("kind", "What covers this ground, such as wood or water").read(Choice("kind of ground", &KINDS)),
        }
    }
}

/// A height, or a table of [`GroundKeys`]. It is read together with its sign.
pub(super) struct LegendEntry;

impl Kind<'_> for LegendEntry {
    type Value = (char, GroundKeys);

    fn read(&self, item: &Item<'_>) -> Option<Self::Value> {
        let ground = match item.is_table() {
            true => GroundKeys::read(&mut item.table()),
            false => GroundKeys { height: Some(HEIGHTS.read(item)?), ..GroundKeys::default() },
        };
        Some((item.path().keys().last()?.chars().next()?, ground))
    }

    fn shape(&self) -> Shape {
        Shape::AnyOf(vec![HEIGHTS.shape(), Shape::Table(survey(GroundKeys::read))])
    }
}
