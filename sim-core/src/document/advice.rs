//! What a problem says about the caller's own choices, as opposed to a file.
//!
//! The libraries word these for any caller. The command line words them again, with its flags and commands.

use std::fmt;

/// Something that the caller chooses, and that a problem can be about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Anchor,
    Axes,
    Battle,
    Budget,
    Column,
    Overrides,
    Precision,
    Range,
    Resume,
    Runs,
    Sample,
    Seed,
    Shard,
    Side,
    TargetScore,
    Tolerance,
}

/// A fix that is made by asking for something else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    AddBandsOrBaseline,
    AddBattles,
    ArmOrDropRange,
    ChooseAnchor,
    ChooseUnits,
    CostOrLeaveOutUnit,
    DropRange,
    JobForEachRoster,
    MakeParts,
    MoreRuns,
    PlayAsCampaign,
    PlayMatchups,
    PlayMissingParts,
    /// With the setting in which the parts differ, if it is one.
    PlayPartsAlike(Option<Setting>),
    RecordBaselineAgain,
    /// With the setting that has changed, if it is one.
    RestoreOrStartAgain(Option<Setting>),
    SampleGrid,
    SaveReplay,
    StartAgain,
    WatchBattle,
    WriteRowsToFile,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Anchor => "anchor",
            Self::Axes => "axes",
            Self::Battle => "battle",
            Self::Budget => "budget",
            Self::Column => "column",
            Self::Overrides => "overrides",
            Self::Precision => "precision",
            Self::Range => "range",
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
            Self::ArmOrDropRange => "give it an `attack` and a `range`, or ask for no range",
            Self::ChooseAnchor => "choose a `priced` unit type as the anchor",
            Self::ChooseUnits => "choose which of them take part",
            Self::CostOrLeaveOutUnit => "give it a cost, or leave it out",
            Self::DropRange => "ask for no range",
            Self::JobForEachRoster => "make a job of each roster",
            Self::MakeParts => "parts are made by playing a job's shards",
            Self::MoreRuns => "allow more runs",
            Self::PlayAsCampaign => "play it as a campaign",
            Self::PlayMatchups => "playing their matchups measures them",
            Self::PlayMissingParts => "play each of them, and name them all",
            Self::PlayPartsAlike(_) => "play every part of the same job",
            Self::RecordBaselineAgain => "restore it, or record it again",
            Self::RestoreOrStartAgain(_) => "put that back as it was, or start again without resuming",
            Self::SampleGrid => "take larger steps, or play a sample of it",
            Self::SaveReplay => "make one by saving a battle's recording",
            Self::StartAgain => "start again without resuming",
            Self::WatchBattle => "watching one shows why",
            Self::WriteRowsToFile => "write the job's rows to a file",
        })
    }
}
