//! Ranges for the numbers that are not the rulebook's, so that their effects can be ranked.

use sim_core::{Draft, Exact, Fact, Origin, Override, Path, Problem, Scenario};

use super::omission::{Omission, Reason};
use super::stats::{FieldedStat, fielded_stats};
use crate::analysis::lab::{Lab, Trial};
use crate::error::Error;
use crate::sweep::span::{ONE, Span};

/// A house rule is varied by this percentage of its value each way, and a whole number by at least 1.
const SPREAD_PERCENT: i64 = 25;
/// Battles at each end of a house rule's range, to see whether it comes into play at all.
const SCREENING_RUNS: u64 = 40;

/// A scenario's constants that are not the rulebook's, the stats of its unit types, and its sides' `break_at`.
#[derive(Clone, Debug)]
pub struct HouseRules {
    /// The ranges of the values that change some battle.
    pub spans: Vec<Span>,
    /// The values that are not worth ranking, or cannot be varied.
    pub left_out: Vec<Omission>,
}

/// A number that might be varied.
struct Candidate {
    path: Path,
    value: Exact,
    /// The least and the most, in millionths.
    bounds: [i64; 2],
    is_whole: bool,
}

impl HouseRules {
    /// Finds a range for each house rule, except for those that overlap one of the `given` ranges.
    pub fn find(lab: &mut Lab<'_>, draft: &Draft, given: &[Span]) -> Result<Self, Error> {
        let scenario = draft.compile()?;
        let mut left_out = Vec::new();
        let mut candidates = constants(&scenario, &mut left_out);
        for FieldedStat { path, value, .. } in fielded_stats(&scenario, &mut left_out) {
            // The scenario says whether a value must be whole only if the value is written in it.
            let written = draft.compile_variant(&[Override::new(path.clone(), value)?]);
            let is_whole = written.is_ok_and(|scenario| scenario.is_whole(&path)) || draft.is_own_whole_number(&path);
            // A unit with no speed or no attack at all is another kind of unit.
            let least = if is_whole && value >= Exact::whole(1) { ONE } else { i64::MIN };
            candidates.push(Candidate { path, value, bounds: [least, i64::MAX], is_whole });
        }
        candidates.extend(breaking_points(&scenario));
        candidates.retain(|candidate| given.iter().all(|span| !span.path.overlaps(&candidate.path)));
        left_out.retain(|omission| given.iter().all(|span| span.path.to_string() != omission.path));

        let spans: Vec<_> = candidates.into_iter().map(|candidate| candidate.span(draft)).collect::<Result<_, _>>()?;
        let (spans, fixed): (Vec<_>, Vec<_>) = spans.into_iter().partition(|span| span.width() > 0);
        left_out.extend(fixed.iter().map(|span| Omission::new(&span.path, Reason::Limit)));
        let mut found = Self { spans: Vec::new(), left_out };
        for (matters, span) in which_matter(lab, draft, &spans)?.into_iter().zip(spans) {
            if matters {
                found.spans.push(span);
            } else {
                found.left_out.push(Omission::new(&span.path, Reason::NoEffect));
            }
        }
        Ok(found)
    }
}

fn constants(scenario: &Scenario, left_out: &mut Vec<Omission>) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for constant in scenario.constants().iter().filter(|constant| constant.origin_in_force() != Origin::Rulebook) {
        let path = Path::of(&["constants"].into_iter().chain(constant.name.split('.')).collect::<Vec<_>>());
        if constant.is_whole && *constant.bounds.end() == Exact::whole(1) {
            left_out.push(Omission::new(&path, Reason::Switch));
        } else {
            let bounds = [constant.bounds.start(), constant.bounds.end()].map(|end| end.millionths() as i64);
            candidates.push(Candidate { path, value: constant.value, bounds, is_whole: constant.is_whole });
        }
    }
    candidates
}

fn breaking_points(scenario: &Scenario) -> impl Iterator<Item = Candidate> {
    scenario.briefing().sides.into_iter().filter_map(|(name, side)| {
        let &Fact::Number(value) = side.facts.get("break_at")? else { return None };
        Some(Candidate { path: Path::of(&["sides", &name, "break_at"]), value, bounds: [0, ONE], is_whole: false })
    })
}

impl Candidate {
    /// The range about the candidate's value. An end at which the scenario does not compile, as when it would overload
    /// a figure, is replaced by the value itself.
    fn span(self, draft: &Draft) -> Result<Span, Problem> {
        let Self { path, bounds: [least, most], is_whole, .. } = self;
        let value = self.value.millionths() as i64;
        let mut spread = value.abs() * SPREAD_PERCENT / 100;
        if is_whole {
            spread = ((spread + ONE / 2) / ONE).max(1) * ONE;
        }
        let heading = path.to_string();
        let ends = [(value - spread).max(least), (value + spread).min(most)];
        let mut span = Span { path, name: heading.clone(), heading, ends, is_whole };
        for end in 0..2 {
            if draft.compile_variant(&[span.change(span.ends[end])?]).is_err() {
                span.ends[end] = value;
            }
        }
        Ok(span)
    }
}

/// For each span, whether some battle goes differently at an end of it.
fn which_matter(lab: &mut Lab<'_>, draft: &Draft, spans: &[Span]) -> Result<Vec<bool>, Error> {
    let mut trials = vec![Trial::unchanged(draft)];
    for span in spans {
        for end in span.ends {
            trials.push(Trial::new(span.label(end), draft, vec![span.change(end)?]));
        }
    }
    let mut matters = vec![false; spans.len()];
    lab.play_paired(&trials, 0..SCREENING_RUNS, |index, before, after| matters[index / 2] |= before != after)?;
    Ok(matters)
}
