//! `replay`: one battle, to be told, saved, drawn or verified.

use std::io::{self, Write};
use std::path::PathBuf;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::json;
use sim_batch::Error;
use sim_core::{
    CampaignBattle, Divergence, Event, Exact, Header, Problem, Problems, RULE_SETS, Replayable, from_stored,
};

use super::{Conclusion, Context, TaskResult};
use crate::load::{Battle, Inputs, Loaded, ScenarioSource, is_replay_file, is_standard_input};
use crate::outputs::{Contents, FileKind};
use crate::provenance::{Provenance, RulesUsed};

const REPLAY: FileKind = FileKind::new("--save", Contents::Replay);

pub struct Request {
    /// A scenario, a campaign, or a replay file, which takes no overrides, seed or run.
    pub source: ScenarioSource,
    pub seed: Option<u64>,
    pub run: Option<u64>,
    /// Which battle of a campaign, counted from 1.
    pub battle: Option<usize>,
    /// Whether to play a saved battle again by today's rules.
    pub verify: bool,
    /// Where to keep the battle.
    pub save: Option<PathBuf>,
    /// The page, which the task opens and the caller writes.
    pub page: Option<PathBuf>,
}

/// A battle whose events can be watched. Its JSON is the first of [`Self::write_events`]'s lines.
pub struct ReplayResult {
    pub battle: Battle,
    /// What messages call the file or the scenario.
    name: String,
    /// What the battle drew for each uncertain value, by path.
    pub drawn: IndexMap<String, Exact>,
}

/// A saved battle beside the same battle played today.
pub struct Verification {
    pub name: String,
    /// `None` if nothing differs.
    pub divergence: Option<Divergence>,
    /// Today's revision of the rules.
    pub rules: RulesUsed,
}

pub fn run(request: &Request, context: &mut Context<'_>) -> Result<ReplayResult, Error> {
    let source = &request.source;
    let battle = if !is_standard_input(&source.path) && is_replay_file(&source.path) {
        let (battle, inputs) = read_saved(request)?;
        open_files(request, inputs, context)?;
        context.changes = battle.header().changes();
        battle
    } else {
        let mut loaded = Loaded::open(source)?;
        let played = compile(&mut loaded, request.battle)?;
        if request.verify {
            return Err(not_a_saved_battle().into());
        }
        open_files(request, loaded.inputs, context)?;
        let (seed, run) = (request.seed.unwrap_or_default(), request.run.unwrap_or_default());
        Battle::Live { source: played, seed, run, header: Default::default() }
    };
    if let Some(file) = context.outputs.file(REPLAY) {
        file.write(&battle.to_bytes(&source.set)?)?;
    }
    let mut result = ReplayResult { battle, name: source.path.display().to_string(), drawn: IndexMap::new() };
    result.drawn = match &result.battle {
        Battle::Live { source, seed, run, .. } => source.drawn(*seed, *run),
        Battle::Saved(recording) => {
            let Header { seed, run, .. } = *recording.header();
            result.saved_source().map(|source| source.drawn(seed, run)).unwrap_or_default()
        }
    };
    Ok(result)
}

fn compile(loaded: &mut Loaded, battle: Option<usize>) -> Result<Box<dyn Replayable>, Problems> {
    if !loaded.draft.is_campaign() {
        if let Some(number) = battle {
            let problem = Problem::new(format!("--battle {number}"), "this scenario is one battle, not a campaign");
            return Err(problem.fix("--run chooses among its battles").into());
        }
        return Ok(Box::new(loaded.compile()?));
    }
    let campaign = loaded.draft.compile_campaign(&[])?;
    loaded.inputs.warn(campaign.warnings());
    let Some(number) = battle else {
        let fix = format!("choose one with --battle, from 1 to {}", campaign.battles().len());
        return Err(Problem::new(campaign.name(), "this is a campaign, not one battle").fix(fix).into());
    };
    Ok(Box::new(CampaignBattle::new(campaign, number)?))
}

fn open_files(request: &Request, inputs: Inputs, context: &mut Context<'_>) -> Result<(), Error> {
    context.warn(&inputs.warnings);
    context.announce_warnings();
    let wanted = [(REPLAY, request.save.as_deref()), (FileKind::PAGE, request.page.as_deref())];
    context.open_outputs(&wanted, &inputs.files)
}

fn read_saved(request: &Request) -> Result<(Battle, Inputs), Problems> {
    let source = &request.source;
    if request.seed.is_some() || request.run.is_some() || request.battle.is_some() || !source.set.is_empty() {
        let cause = "a replay file holds one battle, which cannot be changed";
        let problem = Problem::new(source.path.display().to_string(), cause);
        return Err(problem.fix("leave out --seed, --run, --battle and --set").into());
    }
    Battle::from_replay_file(&source.path)
}

fn not_a_saved_battle() -> Problem {
    Problem::new("--verify", "it plays a saved battle again, and this is a scenario")
        .fix("save one with --save FILE.replay, and verify that")
}

impl ReplayResult {
    /// Plays a saved battle again by today's rules.
    pub fn verify(&self) -> Result<Verification, Error> {
        let Battle::Saved(recording) = &self.battle else { return Err(not_a_saved_battle().into()) };
        let divergence = recording.verify(&self.name)?;
        let rules = RulesUsed::of(self.saved_source()?.rule_set());
        Ok(Verification { name: self.name.clone(), divergence, rules })
    }

    /// The battle as JSON Lines: an opening line, each event, and the ending.
    pub fn write_events(&self, warnings: &[String], out: &mut impl Write) -> io::Result<()> {
        write_line(out, self.json(warnings))?;
        let mut step = 0;
        self.battle.watch(|event| {
            if matches!(event, Event::Step { .. }) {
                step += 1;
            }
            write_line(out, EventKeys { step, event })
        })?;
        let Header { stage, ending, .. } = self.battle.header();
        let winner = ending.winner.map_or("draw", |side| &stage.side_names[side]);
        let last =
            json!({ "step": step, "event": "ended", "winner": winner, "end": ending.end, "steps": ending.steps });
        write_line(out, last)
    }

    /// The rules that played a saved battle; `None` if this version lacks them. The battle can be told even so.
    fn saved_rules(&self) -> Option<RulesUsed> {
        let Header { stage, revision, .. } = self.battle.header();
        let rules = RULE_SETS.iter().find(|rules| rules.name == stage.rules)?;
        Some(RulesUsed { name: rules.name, revision: *revision })
    }

    fn saved_source(&self) -> Result<Box<dyn Replayable>, Problems> {
        from_stored(&self.name, &self.battle.header().scenario)
    }
}

#[derive(Serialize)]
struct EventKeys {
    step: u32,
    #[serde(flatten)]
    event: Event,
}

fn write_line(out: &mut impl Write, value: impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, &value)?;
    writeln!(out)
}

impl TaskResult for ReplayResult {
    fn command(&self) -> &'static str {
        "replay"
    }

    fn provenance(&self) -> Provenance {
        match &self.battle {
            Battle::Live { source, .. } => Provenance::new([RulesUsed::of(source.rule_set())]),
            Battle::Saved(_) => Provenance::new(self.saved_rules()),
        }
    }

    fn own_keys(&self) -> impl Serialize {
        let Header { stage, seed, run, .. } = self.battle.header();
        let unit_types: Vec<_> = stage.unit_types.iter().map(|card| &card.name).collect();
        let mut keys = json!({
            "step": 0,
            "event": "began",
            "scenario": stage.name,
            "rules": stage.rules,
            "seed": seed,
            "run": run,
            "sides": stage.side_names,
            "groups": stage.group_names,
            "measure": stage.ground.measure,
            "unit_types": unit_types,
        });
        if let Some(number) = self.battle.header().battle_of_campaign() {
            keys["battle"] = json!(number);
        }
        if !self.drawn.is_empty() {
            keys["uncertain"] = json!(self.drawn);
        }
        keys
    }
}

impl TaskResult for Verification {
    fn command(&self) -> &'static str {
        "replay"
    }

    fn provenance(&self) -> Provenance {
        Provenance::new([self.rules.clone()])
    }

    fn own_keys(&self) -> impl Serialize {
        let keys =
            |first: &Divergence| json!({ "step": first.step, "recorded": first.recorded, "replayed": first.replayed });
        json!({ "verified": self.divergence.is_none(), "difference": self.divergence.as_ref().map(keys) })
    }

    fn conclusion(&self) -> Conclusion {
        if self.divergence.is_none() { Conclusion::Positive } else { Conclusion::Negative }
    }
}
