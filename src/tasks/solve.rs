//! `solve`: which value gives a side this score?

use serde::{Deserialize, Serialize};
use sim_batch::analysis::{self, Solution};
use sim_batch::{Error, Span};

use super::common::analysis::analyse;
use super::common::caveats::mostly_undecided;
use super::{Analysis, BatchRequest, Conclusion, Context, Findings};
use crate::render::words::{percent, score};

#[derive(Serialize, Deserialize)]
pub struct Request {
    #[serde(flatten)]
    pub batch: BatchRequest,
    /// `PATH=LOW..HIGH`, which can be read only beside the scenario.
    pub span: String,
    pub side: String,
    pub target_score: f64,
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<Analysis<Solution>, Error> {
    let mut loaded = context.shelf.open(&request.batch.scenario)?;
    let scenario = loaded.compile()?;
    let span = Span::parse("--for", &request.span, &loaded.draft)?;
    loaded.inputs.warn(Span::check_in_use(std::slice::from_ref(&span), &loaded.draft, &scenario)?);
    analyse(&request.batch, request, &scenario, &loaded.inputs, Vec::new(), context, |lab| {
        analysis::solve(lab, &loaded.draft, &span, &request.side, request.target_score)
    })
}

impl Findings for Solution {
    const COMMAND: &'static str = "solve";

    fn verdict(&self) -> String {
        let side = &self.side;
        let answer = format!("{} = {}", self.path, self.value);
        let target = percent(self.target);
        let confirmed = score(&self.confirmed);
        let verdict = if !self.solved {
            format!(
                "No value in the range gives {side} a score of {target}; the nearest is {answer}, with {confirmed}."
            )
        } else if self.confirmed.admits(self.target) && self.tried.iter().all(|tried| tried.score.admits(self.target)) {
            format!(
                "The values tie: none that was tried clearly misses {target}, and {answer} gives {side} {confirmed} on fresh battles."
            )
        } else if self.confirmed.admits(self.target) {
            format!("{answer} gives {side} a score of {confirmed} on fresh battles.")
        } else {
            let kind = if self.whole { "whole number" } else { "value found" };
            format!(
                "{answer} is the nearest {kind} to a score of {target}, but misses it: it gives {side} {confirmed} on fresh battles."
            )
        };
        match mostly_undecided(&self.undecided) {
            Some(warning) => format!("{warning} A draw scores one half. {verdict}"),
            None => verdict,
        }
    }

    fn conclusion(&self) -> Conclusion {
        if self.solved { Conclusion::Positive } else { Conclusion::Negative }
    }
}
