//! The libraries' errors and warnings, reworded with the flag or the command to try.

use sim_batch::Error;
use sim_core::{Problem, Remedy, Setting};

/// The text of an error, for a user of the command.
pub fn error_text(error: &Error) -> String {
    match error {
        Error::Input(problems) => problems.clone().map(reword).to_string(),
        Error::AtPoint { point, problems } => {
            Error::AtPoint { point: point.clone(), problems: problems.clone().map(reword) }.to_string()
        }
        Error::Threads(_) => format!("{error}\n  help: ask for fewer with --threads"),
        _ => error.to_string(),
    }
}

/// The text of each warning, for a user of the command.
pub fn warning_texts(warnings: Vec<Problem>) -> Vec<String> {
    warnings.into_iter().map(|warning| reword(warning).to_string()).collect()
}

pub(crate) fn reword(problem: Problem) -> Problem {
    problem.reworded(flag, remedy_text)
}

fn flag(setting: Setting) -> &'static str {
    match setting {
        Setting::Anchor => "--anchor",
        Setting::Step => "--step",
        Setting::Axes => "--vary",
        Setting::Battle => "--battle",
        Setting::Budget => "--budget",
        Setting::Column => "--on",
        Setting::Overrides => "--set",
        Setting::Precision => "--precision",
        Setting::Range => "--range",
        Setting::Situation => "--when",
        Setting::Resume => "--resume",
        Setting::Runs => "--runs",
        Setting::Sample => "--sample",
        Setting::Seed => "--seed",
        Setting::Shard => "--shard",
        Setting::Side => "--side",
        Setting::TargetScore => "--score",
        Setting::Tolerance => "--tolerance",
    }
}

fn remedy_text(remedy: Remedy) -> String {
    match remedy {
        Remedy::AddBandsOrBaseline => "add some, or record a baseline with `battlesim baseline`".into(),
        Remedy::AddBattles => "add a [[battles]] table for each; `battlesim run` plays a single one".into(),
        Remedy::ArmOrDropRange => "give it a `range` and a shot that can hurt, or leave out --range".into(),
        Remedy::ChooseUnits => "choose them with --units".into(),
        Remedy::CostOrLeaveOutUnit => "give it a cost, or leave it out with --units".into(),
        Remedy::DropRange => "leave out --range".into(),
        Remedy::FinishOrDiscard => "finish that job with --resume, or give --force to discard its rows".into(),
        Remedy::JobForEachRoster => "make a job of each roster, with --set".into(),
        Remedy::MakeParts => "parts are made with --shard".into(),
        Remedy::MoreRuns => "raise --runs".into(),
        Remedy::PlayAsCampaign => "play it with `battlesim campaign`".into(),
        Remedy::PlayMatchups => "`battlesim matchups` measures them".into(),
        Remedy::PlayMissingParts => "play each with its --shard, and name them all".into(),
        Remedy::PlayPartsAlike(None) => remedy.to_string(),
        Remedy::PlayPartsAlike(Some(Setting::Shard)) => "give every part the same N in --shard I/N".into(),
        Remedy::PlayPartsAlike(Some(setting)) => format!("play every part with the same {}", flag(setting)),
        Remedy::RecordBaselineAgain => "restore it, or record it again with `battlesim baseline --force`".into(),
        Remedy::RestoreOrStartAgain(setting) => {
            let changed = setting.map_or("that", flag);
            format!("put {changed} back as it was and --resume, or give --force to discard those rows and start again")
        }
        Remedy::SampleGrid => "take larger steps, or try --sample".into(),
        Remedy::SaveReplay => "make one with `replay SCENARIO --save FILE.replay`".into(),
        Remedy::StartAgain => "--resume cannot carry on from it; move it away, or give --force to discard it".into(),
        Remedy::WatchBattle => "`battlesim replay` shows why".into(),
        Remedy::WriteRowsToFile => "give the job's --out FILE.csv".into(),
    }
}
