//! `[roster_scale]`: the scale that the unit types were made for.

use crate::document::exact::Exact;
use crate::document::kinds::{Decimal, Whole};
use crate::document::node::Node;
use crate::document::problem::Problem;
use crate::document::reader::Table;
use crate::engine::rules::Scale;

pub(super) const SCALE_KEY: &str = "roster_scale";
/// The factors beyond which two scales are far apart. That of metres is smaller, as speeds and ranges hang on it.
const FAR_IN_MEN: f64 = 5.0;
const FAR_IN_METRES: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct RosterScale {
    men: Option<u32>,
    metres: Option<Exact>,
}

impl RosterScale {
    pub fn read(root: &mut Table<'_>) -> Self {
        let mut table = root.key(SCALE_KEY, "The scale that the unit types were made for").table();
        Self {
            men: table.key("men", "The men to a unit or figure that the roster assumes").read(Whole(1..=1_000_000)),
            metres: table
                .key("metres", "The metres to a cell, step or centimetre that the roster assumes")
                .read(Decimal::positive(1_000_000)),
        }
    }

    /// A warning for each key of the `written` scale that is far from the roster's.
    pub fn warnings(self, scale: Scale, written: &Node) -> Vec<Problem> {
        let whole = |men: u32| Exact::whole(men.into());
        let measures = [
            ("men", Some(whole(scale.men)), self.men.map(whole), FAR_IN_MEN, "how soon a unit falls or runs"),
            ("metres", scale.metres, self.metres, FAR_IN_METRES, "its speeds and ranges"),
        ];
        let mut warnings = Vec::new();
        for (key, here, made_for, far, doubtful) in measures {
            let node = written.get(key);
            let (Some(node), Some(here), Some(made_for)) = (node, here, made_for) else { continue };
            let [one, other] = [here, made_for].map(Exact::to_f64);
            if one > far * other || other > far * one {
                let cause = format!("`scale.{key}` is {here}, and the roster was made for a scale of {made_for} {key}");
                let fix = format!("choose a nearer scale, or check {doubtful} against your sources");
                warnings.push(node.place.problem(cause).fix(fix));
            }
        }
        warnings
    }
}
