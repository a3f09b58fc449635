//! `compare`, `solve`, `matchups`, `price` and `sensitivity`.

use std::path::Path;

use serde::Serialize;
use sim_batch::analysis::{self, Lab, Tabular};
use sim_batch::{Error, Output, Span, write_roster};
use sim_core::{Draft, Override, Problem, Scenario};

use super::Answer;
use super::result_files::ResultFiles;
use crate::args::{BatchArgs, CompareArgs, MatchupsArgs, PriceArgs, ScenarioArgs, SensitivityArgs, SolveArgs};
use crate::load::{Inputs, Loaded};
use crate::page::analyses::Charted;
use crate::sheets::has_extension;
use crate::view::report::Report;
use crate::{page, terminal, view};

/// Their intervals rest on the normal curve, which fewer battles do not follow.
const FEWEST_RUNS: u64 = 30;

/// What all the analyses do round their own work.
struct Study<'a> {
    command: &'static str,
    args: &'a BatchArgs,
    /// For its name and its warnings.
    scenario: Scenario,
    inputs: Inputs,
}

#[derive(Serialize)]
struct Titled<'a, T> {
    scenario: &'a str,
    rules: &'a str,
    seed: u64,
    battles: u64,
    verdict: &'a str,
    #[serde(flatten)]
    result: &'a T,
}

impl<'a> Study<'a> {
    fn open(command: &'static str, args: &'a BatchArgs, has_own_armies: bool) -> Result<(Self, Draft), Error> {
        let Loaded { draft, inputs, .. } = Loaded::open(&args.scenario)?;
        let scenario = if has_own_armies { draft.compile()? } else { draft.compile_without_armies()? };
        Ok((Self { command, args, scenario, inputs }, draft))
    }

    fn unit_names(&self) -> Vec<String> {
        self.scenario.briefing().units.into_keys().collect()
    }

    /// Does `work`, writes the files, and prints the report that `render` makes.
    fn conduct<T: Tabular + Charted + Serialize>(
        mut self,
        work: impl FnOnce(&mut Lab<'_>) -> Result<T, Error>,
        render: impl FnOnce(&T) -> Result<Report, Error>,
    ) -> Result<T, Error> {
        let (args, mut warnings) = (self.args, std::mem::take(&mut self.inputs.warnings));
        let (runner, effort) = (args.threads.start()?, args.effort()?);
        let mut files = ResultFiles::create(args.outputs(), args.format.json, &self.inputs.files)?;
        warnings.extend(self.scenario.warnings().iter().map(Problem::to_string));
        warnings.extend(args.runs.filter(|&runs| runs < FEWEST_RUNS).map(|runs| {
            Problem::new(format!("--runs {runs}"), "so few battles give intervals and verdicts that cannot be trusted")
                .fix(format!("play {FEWEST_RUNS} at the very least"))
                .to_string()
        }));
        terminal::warn(&warnings);
        let bar = terminal::progress_bar(None);
        let mut lab = Lab::new(&runner, args.seed.seed, effort, files.rows(), move |battles| bar.inc(battles))?;
        let result = work(&mut lab);
        let (battles, late_warnings) = lab.finish();

        let result = result?;
        let report = render(&result)?;
        terminal::warn(&late_warnings);
        warnings.extend(late_warnings);
        let (scenario, rules, seed) = (self.scenario.name(), self.scenario.rules().name, args.seed.seed);
        let (title, uses_standard_output) =
            (view::analyses::title(&self.scenario, battles, seed), files.uses_standard_output);
        let render_page = || page::report(&title, &report, &result.sections(), &warnings);
        files.finish(|_| None, |table| result.write_table(table), render_page)?;
        if args.format.json {
            terminal::print_json(
                self.command,
                &warnings,
                Titled { scenario, rules, seed, battles, verdict: &report.verdict, result: &result },
            )?;
        } else {
            terminal::report(&format!("{title}\n\n{report}"), uses_standard_output)?;
        }
        Ok(result)
    }
}

pub fn compare(args: &CompareArgs) -> Result<(), Error> {
    let (mut study, original) = Study::open("compare", &args.batch, true)?;
    let own = &args.batch.scenario;
    let mut other = Loaded::open(&ScenarioArgs {
        scenario: args.other.clone().unwrap_or(own.scenario.clone()),
        set: own.set.clone(),
    })?;
    for text in &args.with {
        other.draft.set(Override::parse("--with", text)?);
    }
    other.load_roster(&[])?;
    let (changed, inputs) = (other.draft.clone(), other.inputs.files.clone());
    let known: Vec<_> =
        study.scenario.warnings().iter().map(Problem::to_string).chain(study.inputs.warnings.clone()).collect();
    study.inputs.warnings.extend(other.compile()?.1.into_iter().filter(|warning| !known.contains(warning)));
    study.inputs.files.extend(inputs);
    study
        .conduct(|lab| analysis::compare(lab, &original, &changed), |found| Ok(view::analyses::comparison(found)))
        .map(drop)
}

pub fn solve(args: &SolveArgs) -> Result<Answer, Error> {
    let (study, draft) = Study::open("solve", &args.batch, true)?;
    let span = Span::parse("--for", &args.span, &draft)?;
    let work = |lab: &mut Lab<'_>| analysis::solve(lab, &draft, &span, &args.side, args.score);
    let solution = study.conduct(work, |found| Ok(view::analyses::solution(found)))?;
    Ok(if solution.solved { Answer::Yes } else { Answer::No })
}

pub fn matchups(args: &MatchupsArgs) -> Result<(), Error> {
    let (study, draft) = Study::open("matchups", &args.batch, false)?;
    let units = args.units(&study.unit_names());
    let work = |lab: &mut Lab<'_>| analysis::matchups(lab, &draft, &units, args.budget);
    study.conduct(work, |found| Ok(view::balance::matchups(found))).map(drop)
}

pub fn price(args: &PriceArgs) -> Result<(), Error> {
    let PriceArgs { matchups: args, anchor, write_roster: roster_path } = args;
    let (study, draft) = Study::open("price", &args.batch, false)?;
    if let Some(path) = roster_path {
        check_roster_path(path, &args.batch, &study.inputs)?;
    }
    let units = args.units(&study.unit_names());
    let work = |lab: &mut Lab<'_>| analysis::price(lab, &draft, &units, args.budget, anchor.as_deref());
    let render = |prices: &analysis::Prices| {
        if let Some(path) = roster_path {
            let mut roster = Output::create(path)?;
            write_roster(&draft.compile_without_armies()?, prices, has_extension(path, &["csv"]), &mut roster)?;
            roster.finish()?;
        }
        Ok(view::balance::prices(prices))
    };
    study.conduct(work, render).map(drop)
}

pub fn sensitivity(args: &SensitivityArgs) -> Result<(), Error> {
    let (study, draft) = Study::open("sensitivity", &args.batch, true)?;
    if args.vary.is_empty() && !args.house_rules {
        return study
            .conduct(|lab| analysis::worth_of_stats(lab, &draft), |found| Ok(view::analyses::stats(found)))
            .map(drop);
    }
    let mut spans: Vec<_> =
        args.vary.iter().map(|text| Span::parse("--vary", text, &draft)).collect::<Result<_, _>>()?;
    let work = |lab: &mut Lab<'_>| {
        if args.house_rules {
            let house_rules = analysis::house_rules(lab, &draft, &spans)?;
            spans.extend(house_rules);
        }
        analysis::rank(lab, &draft, &spans, args.trajectories)
    };
    let subject = if args.vary.is_empty() { "the house rules" } else { "these values" };
    study.conduct(work, |found| Ok(view::analyses::ranking(found, subject))).map(drop)
}

/// A designer's own roster has notes and comments that the written one would lose.
fn check_roster_path(path: &Path, args: &BatchArgs, inputs: &Inputs) -> Result<(), Problem> {
    let problem = |cause: &str| Problem::new(format!("--write-roster {}", path.display()), cause);
    if !has_extension(path, &["toml", "csv"]) {
        return Err(problem("a roster is written as TOML or CSV").fix("end its name in .toml or .csv"));
    }
    let mut others = inputs.files.iter().chain(&args.out).chain(&args.summary).chain(&args.html);
    if others.any(|other| super::result_files::is_same_file(other, path)) {
        return Err(problem("this command reads or writes that file already").fix("name another file"));
    }
    Ok(())
}
