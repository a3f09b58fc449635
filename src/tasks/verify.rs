//! `verify`: does this program still play these rows?

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sim_batch::{
    Batch, BatchResults, CampaignJob, Effort, Error, Flags, Job, Meta, Mismatch, Output, Runner, StoredTable,
};
use sim_core::Problem;

use super::{Conclusion, Context, JOB_COMMANDS, Listener, Progress, TaskResult};
use super::{armies, balance, compare, fit, matchups, price, sensitivity, solve, tactics};
use crate::load::{Loaded, ScenarioSource, Shelf, SweepPoints, is_replay_file};
use crate::outputs::{AnalysisMeta, FileKind, Outputs};
use crate::provenance::{Provenance, RulesUsed};

const META_SUFFIX: &str = ".meta.json";
const MOST_META_BYTES: u64 = 256 << 20;

pub struct Request {
    /// A table, or the meta file beside it.
    pub file: PathBuf,
    /// `None` for all cores.
    pub threads: Option<usize>,
}

#[derive(Serialize)]
pub struct Verified {
    pub file: String,
    /// Whether the file is what its meta file describes, and what is played today.
    pub verified: bool,
    /// Whether the file has been changed since it was written.
    pub changed: bool,
    /// The rows that were the same, up to any difference.
    pub rows: u64,
    pub difference: Option<Mismatch>,
    pub made_by: MadeBy,
    /// False for an analysis of another revision of the rules, whose search would go another way from its first battles.
    #[serde(rename = "played")]
    pub was_played: bool,
    #[serde(skip)]
    pub rules: RulesUsed,
}

/// What the meta file says.
#[derive(Serialize)]
pub struct MadeBy {
    pub command: String,
    pub version: String,
    pub revision: u32,
    #[serde(skip)]
    digest: String,
}

enum StoredMeta {
    Job(Box<Meta>),
    Analysis(Box<AnalysisMeta>),
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<Verified, Error> {
    let given = request.file.display().to_string();
    let name = given.strip_suffix(META_SUFFIX).unwrap_or(&given);
    let path = if name == given { &request.file } else { Path::new(name) };
    let unreadable = |error: io::Error| Problem::new(name, format!("cannot read this file: {error}"));
    let table = StoredTable::open(path).map_err(unreadable)?;
    let meta = StoredMeta::beside(path)?;
    let digest = StoredTable::digest(path).map_err(unreadable)?;
    let rules = meta.rules(name)?;
    let made_by = meta.made_by();
    let was_played = matches!(meta, StoredMeta::Job(_)) || made_by.revision == rules.revision;
    let (mut same_lines, mut difference) = (0, None);
    if was_played {
        let played = meta.play(name, request, table.output(name), context);
        // A difference stops the battles by way of an error.
        if !table.has_differed() {
            played?;
        }
        (same_lines, difference) = table.finish().map_err(unreadable)?;
    }
    let changed = digest != made_by.digest;
    let verified = was_played && difference.is_none() && !changed;
    Ok(Verified {
        file: name.to_owned(),
        verified,
        changed,
        rows: same_lines.saturating_sub(1),
        difference,
        made_by,
        was_played,
        rules,
    })
}

impl StoredMeta {
    fn beside(table: &Path) -> Result<Self, Problem> {
        let path = Meta::path_for(table);
        let problem = |cause: String| Problem::new(path.display().to_string(), cause);
        let file = File::open(&path).map_err(|error| {
            let fix = match is_replay_file(table) {
                true => "a replay is checked by `battlesim replay FILE --verify`",
                false => "keep a table and the .meta.json that was written beside it together",
            };
            problem(format!("cannot read what made the rows: {error}")).fix(fix)
        })?;
        let damaged = |error: serde_json::Error| problem(format!("this file is damaged: {error}"));
        let json: Value = serde_json::from_reader(BufReader::new(file.take(MOST_META_BYTES))).map_err(damaged)?;
        if let Some(newer) = json["format"].as_u64().filter(|&format| format > AnalysisMeta::FORMAT.into()) {
            let cause =
                format!("this file is in format {newer}, and this version reads format {}", AnalysisMeta::FORMAT);
            return Err(problem(cause).fix("use a newer battlesim"));
        }
        match json["command"].as_str() {
            Some(command) if JOB_COMMANDS.contains(&command) => Meta::read(&path).map(|meta| Self::Job(meta.into())),
            Some(_) => serde_json::from_value(json).map(Self::Analysis).map_err(damaged),
            None => Err(problem("this file names no command that could be played again".to_owned())),
        }
    }

    fn made_by(&self) -> MadeBy {
        let (command, version, revision, digest) = match self {
            Self::Job(meta) => (&meta.command, &meta.version, meta.revision, &meta.digest),
            Self::Analysis(meta) => (&meta.command, &meta.version, meta.revision, &meta.digest),
        };
        MadeBy { command: command.clone(), version: version.clone(), revision, digest: digest.clone() }
    }

    /// Writes the table again, to `out`. Messages call the table `name`.
    fn play(&self, name: &str, request: &Request, out: Output, context: &mut Context<'_>) -> Result<(), Error> {
        match self {
            Self::Job(meta) if meta.command == Meta::CAMPAIGN => {
                play_job::<CampaignJob>(meta, name, request, out, context)
            }
            Self::Job(meta) => play_job::<Job>(meta, name, request, out, context),
            Self::Analysis(meta) => play_analysis(meta, name, request, out, context.listener()),
        }
    }

    /// Today's revision of the rules that the stored scenario names. Messages call the table `name`.
    fn rules(&self, name: &str) -> Result<RulesUsed, Error> {
        let text = match self {
            Self::Job(meta) => &meta.scenario,
            Self::Analysis(meta) => &meta.scenario.scenario,
        };
        Ok(RulesUsed::of(held_scenario(name, text)?.draft.rule_set()?))
    }
}

fn held_scenario(table: &str, text: &str) -> Result<Loaded, Error> {
    Ok(Loaded::from_text(&format!("the scenario of {table}"), text, &[])?.stored())
}

fn play_job<B: Batch>(
    meta: &Meta,
    name: &str,
    request: &Request,
    mut out: Output,
    context: &mut Context<'_>,
) -> Result<(), Error> {
    let runner = Runner::new(request.threads)?;
    let job: B = stored_job(meta, name, &runner, context)?;
    let progress = context.start_battles(job.expected_battles(meta.shard()));
    if meta.written_by.as_deref() == Some(FileKind::TABLE.flag()) {
        job.play(&runner, None, progress)?.write_table(&mut out)?;
    } else if let Some(shard) = meta.shard() {
        job.play_shard(shard, &runner, Some(&mut out), progress)?;
    } else {
        job.play(&runner, Some(&mut out), progress)?;
    }
    out.finish()
}

fn stored_job<B: Batch>(meta: &Meta, name: &str, runner: &Runner, context: &mut Context<'_>) -> Result<B, Error> {
    let Flags { set, vary, sample, design, sheet, precision } = meta.flags.clone();
    let mut loaded = match &meta.source {
        Some(path) => {
            let cause =
                format!("this sweep varies the roster or the rules, so it is played from {path} as that is today");
            context.warn([Problem::new(name, cause)]);
            context.announce_warnings();
            Loaded::open(&ScenarioSource { path: path.into(), set })?.stored()
        }
        None => held_scenario(name, &meta.scenario)?,
    };
    let sweep = match meta.stored_sweep()? {
        Some(sweep) => sweep,
        None => SweepPoints::new(vary, sample, design.map(PathBuf::from), sheet).load(&mut loaded, meta.seed)?,
    };
    let job = B::new(loaded.draft, sweep, Effort::new(meta.runs, precision)?, meta.seed, runner)?;
    if meta.source.is_none() && job.plan().needs_its_files() {
        let cause = "this sweep varies the roster or the rules, and its meta file has only those of the first point";
        return Err(Problem::new(name, cause).fix("give its command again, and compare the two files").into());
    }
    Ok(job)
}

/// Hears only the progress of a task that is done again to be checked.
struct ProgressOnly<'a>(&'a dyn Listener);

impl Listener for ProgressOnly<'_> {
    fn progress(&self, battles: Option<u64>) -> Progress {
        self.0.progress(battles)
    }
}

fn play_analysis(
    meta: &AnalysisMeta,
    name: &str,
    request: &Request,
    out: Output,
    listener: &dyn Listener,
) -> Result<(), Error> {
    let listener = ProgressOnly(listener);
    let mut context = Context::new(&listener, false);
    context.shelf = Shelf::Held(meta.scenarios());
    context.outputs = Outputs::checking(&meta.written_by, out);
    let mut stored = meta.request.clone();
    if let Some(keys) = stored.as_object_mut() {
        keys.insert("threads".to_owned(), json!(request.threads));
    }
    match meta.command.as_str() {
        "armies" => ask(name, stored, context, armies::run),
        "balance" => ask(name, stored, context, balance::run),
        "compare" => ask(name, stored, context, compare::run),
        "fit" => ask(name, stored, context, fit::run),
        "matchups" => ask(name, stored, context, matchups::run),
        "price" => ask(name, stored, context, price::run),
        "sensitivity" => ask(name, stored, context, sensitivity::run),
        "solve" => ask(name, stored, context, solve::run),
        "tactics" => ask(name, stored, context, tactics::run),
        other => Err(unplayable(name, &format!("`{other}` is no analysis that this version has")).into()),
    }
}

/// Does an analysis again, given its `request` as the meta file of the table `name` holds it.
fn ask<R: DeserializeOwned, T>(
    name: &str,
    request: Value,
    mut context: Context<'_>,
    run: fn(&R, &mut Context<'_>) -> Result<T, Error>,
) -> Result<(), Error> {
    let request = serde_json::from_value(request).map_err(|error| unplayable(name, &error.to_string()))?;
    run(&request, &mut context)?;
    context.outputs.finish()
}

fn unplayable(name: &str, cause: &str) -> Problem {
    Problem::new(name, format!("its meta file's request cannot be played: {cause}"))
}

impl TaskResult for Verified {
    fn command(&self) -> &'static str {
        "verify"
    }

    fn provenance(&self) -> Provenance {
        Provenance::new([self.rules.clone()])
    }

    fn own_keys(&self) -> impl Serialize {
        self
    }

    fn conclusion(&self) -> Conclusion {
        if self.verified { Conclusion::Positive } else { Conclusion::Negative }
    }
}
