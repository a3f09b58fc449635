//! What a problem says about the caller's own choices, as opposed to a file.
//!
//! The libraries word these for any caller. The command line words them again, with its flags and commands.

use std::fmt;

/// Something that the caller chooses, and that a problem can be about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// The unit type whose cost a search of prices keeps fixed.
    Anchor,
    /// The number of which balanced costs are multiples.
    Step,
    /// The paths that a sweep varies, with their values.
    Axes,
    /// Which battle of a campaign to replay.
    Battle,
    /// What each bought army may cost.
    Budget,
    /// The column of the results that an analysis measures.
    Column,
    /// The overrides that are made to the scenario.
    Overrides,
    /// How narrow the intervals must be before play stops.
    Precision,
    /// The distance of the shot whose odds are asked for.
    Range,
    /// Carrying on from the rows that a job has already written.
    Resume,
    /// The number of battles to play.
    Runs,
    /// The number of points to sample from a sweep.
    Sample,
    /// The master seed.
    Seed,
    /// Which part of a job to play.
    Shard,
    /// The side that an analysis is about.
    Side,
    /// What holds of the attack whose odds are asked for, such as that it is a charge.
    Situation,
    /// The score that a search aims for.
    TargetScore,
    /// How far the outcomes may shift from a baseline.
    Tolerance,
}

/// A fix that is made by asking for something else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Give a check something to hold the scenario to.
    AddBandsOrBaseline,
    /// Give a campaign its `[[battles]]`.
    AddBattles,
    /// Let the attacker shoot, or ask for the odds of a blow.
    ArmOrDropRange,
    /// Choose which unit types take part.
    ChooseUnits,
    /// Give a unit type a cost, or leave it out.
    CostOrLeaveOutUnit,
    /// Ask for the odds of a blow, not of a shot.
    DropRange,
    /// Finish an interrupted job, or discard its rows.
    FinishOrDiscard,
    /// Play each roster as a job of its own.
    JobForEachRoster,
    /// Play the job in shards, so that there are parts to merge.
    MakeParts,
    /// Allow more runs.
    MoreRuns,
    /// Play the scenario as a campaign.
    PlayAsCampaign,
    /// Measure the unit types by playing their matchups.
    PlayMatchups,
    /// Play the shards that a merge lacks.
    PlayMissingParts,
    /// Play every shard with the same settings. Holds the setting in which they differ, if one is to blame.
    PlayPartsAlike(Option<Setting>),
    /// Restore a damaged baseline, or record it again.
    RecordBaselineAgain,
    /// Undo a change to an interrupted job, or start it again. Holds the changed setting, if one is to blame.
    RestoreOrStartAgain(Option<Setting>),
    /// Play a sample of a grid that is too large.
    SampleGrid,
    /// Save a battle as a replay file.
    SaveReplay,
    /// Move or discard a half-written file that no job can carry on from.
    StartAgain,
    /// Watch one battle to see why all were drawn.
    WatchBattle,
    /// Write a job's rows to a file, from which it can be resumed.
    WriteRowsToFile,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Anchor => "anchor",
            Self::Step => "step",
            Self::Axes => "axes",
            Self::Battle => "battle",
            Self::Budget => "budget",
            Self::Column => "column",
            Self::Overrides => "overrides",
            Self::Precision => "precision",
            Self::Range => "range",
            Self::Situation => "situation",
            Self::Resume => "resuming",
            Self::Runs => "runs",
            Self::Sample => "sample",
            Self::Seed => "seed",
            Self::Shard => "shard",
            Self::Side => "side",
            Self::TargetScore => "target score",
            Self::Tolerance => "tolerance",
        })
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AddBandsOrBaseline => "add some, or record a baseline",
            Self::AddBattles => "add a [[battles]] table for each, or play it as a single battle",
            Self::ArmOrDropRange => "give it a `range` and a shot that can hurt, or ask for no range",
            Self::ChooseUnits => "choose which of them take part",
            Self::CostOrLeaveOutUnit => "give it a cost, or leave it out",
            Self::DropRange => "ask for no range",
            Self::FinishOrDiscard => "resume that job, or discard its rows",
            Self::JobForEachRoster => "make a job of each roster",
            Self::MakeParts => "parts are made by playing a job's shards",
            Self::MoreRuns => "allow more runs",
            Self::PlayAsCampaign => "play it as a campaign",
            Self::PlayMatchups => "playing their matchups measures them",
            Self::PlayMissingParts => "play each of them, and name them all",
            Self::PlayPartsAlike(_) => "play every part of the same job",
            Self::RecordBaselineAgain => "restore it, or record it again",
            Self::RestoreOrStartAgain(_) => "put that back as it was, or discard the interrupted rows",
            Self::SampleGrid => "take larger steps, or play a sample of it",
            Self::SaveReplay => "make one by saving a battle's recording",
            Self::StartAgain => "move it away, or discard it",
            Self::WatchBattle => "watching one shows why",
            Self::WriteRowsToFile => "write the job's rows to a file",
        })
    }
}
