//! Ranges for the constants that are not the rulebook's, so that their effects can be ranked.

use sim_core::{Constant, Draft, Exact, Origin, Path, Problem};

use crate::analysis::lab::Lab;
use crate::analysis::trial::Trial;
use crate::error::Error;
use crate::sweep::span::{ONE, Span};

/// A house rule is varied by this share of its value each way, and a whole one by at least 1.
const SPREAD_PERCENT: i64 = 25;
/// Battles at each end of a house rule's range, to see whether it comes into play at all.
const SCREENING_RUNS: u64 = 40;

/// The ranges of the constants that are not the rulebook's and that change some battle of this scenario,
/// other than those that are `given` a range already.
pub fn house_rules(lab: &mut Lab<'_>, draft: &Draft, given: &[Span]) -> Result<Vec<Span>, Error> {
    let scenario = draft.compile()?;
    let mut spans = Vec::new();
    for constant in scenario.constants() {
        let is_switch = constant.is_whole && *constant.bounds.end() == Exact::whole(1);
        if constant.origin_in_force() == Origin::Rulebook || is_switch {
            continue;
        }
        let span = legal_span(constant, draft)?;
        if span.width() > 0 && given.iter().all(|other| other.path != span.path) {
            spans.push(span);
        }
    }
    keep_those_that_matter(lab, draft, spans)
}

/// The range about a constant's value. An end at which the scenario does not compile, as when it would
/// overload a figure, is replaced by the value itself.
fn legal_span(constant: &Constant, draft: &Draft) -> Result<Span, Problem> {
    let [value, least, most] =
        [constant.value, *constant.bounds.start(), *constant.bounds.end()].map(|number| number.millionths() as i64);
    let mut spread = value.abs() * SPREAD_PERCENT / 100;
    if constant.is_whole {
        spread = ((spread + ONE / 2) / ONE).max(1) * ONE;
    }
    let heading = format!("constants.{}", constant.name);
    let mut span = Span {
        path: Path::of(&heading.split('.').collect::<Vec<_>>()),
        name: heading.clone(),
        heading,
        ends: [(value - spread).max(least), (value + spread).min(most)],
        is_whole: constant.is_whole,
    };
    for end in 0..2 {
        if draft.compile_with(&[span.change(span.ends[end])?]).is_err() {
            span.ends[end] = value;
        }
    }
    Ok(span)
}

/// The spans at an end of which some battle goes differently.
fn keep_those_that_matter(lab: &mut Lab<'_>, draft: &Draft, spans: Vec<Span>) -> Result<Vec<Span>, Error> {
    let mut trials = vec![Trial::unchanged(draft)];
    for span in &spans {
        for end in span.ends {
            trials.push(Trial::new(span.label(end), draft, vec![span.change(end)?]));
        }
    }
    let mut matters = vec![false; spans.len()];
    lab.play_paired(&trials, 0..SCREENING_RUNS, |index, before, after| matters[index / 2] |= before != after)?;
    Ok(spans.into_iter().zip(matters).filter_map(|(span, matters)| matters.then_some(span)).collect())
}
