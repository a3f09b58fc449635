//! `replay`: one battle, told, saved, drawn or verified.

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use serde_json::json;
use sim_batch::{Error, Output};
use sim_core::{Divergence, ENGINE_REVISION, Event, Header, Problem, Recording};

use super::Answer;
use super::result_files::{create_all, finish_together, is_standard_output};
use crate::args::ReplayArgs;
use crate::battle::Battle;
use crate::view::account::Account;
use crate::view::sentence::result;
use crate::{page, terminal};

/// How many maps are drawn after the first, unless `--every` says.
const MAPS: u32 = 5;

pub fn run(args: &ReplayArgs) -> Result<Answer, Error> {
    let (battle, inputs) = Battle::open(args)?;
    terminal::warn(&inputs.warnings);
    if args.verify && matches!(battle, Battle::Live(..)) {
        let problem = Problem::new("--verify", "it plays a saved battle again, and this is a scenario");
        return Err(problem.fix("save one with --save FILE.replay, and verify that").into());
    }
    let saved = args.save.as_ref().map(|_| battle.to_bytes()).transpose()?;
    let page = args.html.as_ref().map(|_| page::viewer::render(&battle).map(String::into_bytes)).transpose()?;
    let files = create_all([("--save", &args.save), ("--html", &args.html)], &inputs.files, args.json)?;
    let write = |(mut file, bytes): (Output, Vec<u8>)| file.write(&bytes).map(|()| file);
    let contents = files.into_iter().zip([saved, page]).filter_map(|(file, bytes)| file.zip(bytes));
    finish_together(contents.map(write).collect::<Result<_, _>>()?)?;

    let is_output_taken = is_standard_output(&args.save) || is_standard_output(&args.html);
    match &battle {
        Battle::Saved(recording) if args.verify => return verify(recording, args, is_output_taken),
        _ if is_output_taken => {}
        _ if args.json => print_events(&battle, &inputs.warnings).map_err(terminal::unwritable)?,
        _ => tell(&battle, args)?,
    }
    Ok(Answer::Yes)
}

fn tell(battle: &Battle, args: &ReplayArgs) -> Result<(), Error> {
    let Header { stage, ending, .. } = battle.header();
    terminal::print(&format!("{}\n", battle.title()))?;
    let mut account = Account::new(stage, args.every.unwrap_or(ending.steps.div_ceil(MAPS).max(MAPS)), args.verbose);
    battle.watch(|event| account.see(&event).map_or(Ok(()), |text| terminal::print(&text)))?;
    terminal::print(&account.finish(ending))
}

fn print_events(battle: &Battle, warnings: &[String]) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line {
        step: u32,
        #[serde(flatten)]
        event: Event,
    }
    fn line(out: &mut impl Write, value: impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut *out, &value)?;
        writeln!(out)
    }
    let Header { stage, ending, seed, run, .. } = battle.header();
    let (mut out, mut step) = (BufWriter::new(io::stdout().lock()), 0);
    let opening = json!({
        "step": 0, "event": "began", "scenario": stage.name, "rules": stage.rules, "seed": seed, "run": run,
        "sides": stage.side_names, "groups": stage.group_names, "measure": stage.ground.measure,
        "unit_types": Vec::from_iter(stage.unit_types.iter().map(|card| &card.name)),
    });
    line(&mut out, terminal::envelope("replay", warnings, opening))?;
    battle.watch(|event| {
        step += u32::from(matches!(event, Event::Step { .. }));
        line(&mut out, Line { step, event })
    })?;
    let winner = ending.winner.map_or("draw", |side| &stage.side_names[side]);
    line(
        &mut out,
        json!({ "step": step, "event": "ended", "winner": winner, "end": ending.end, "steps": ending.steps }),
    )?;
    out.flush()
}

fn verify(recording: &Recording, args: &ReplayArgs, is_output_taken: bool) -> Result<Answer, Error> {
    let (name, header) = (args.scenario.display().to_string(), recording.header());
    let divergence = recording.verify(&name)?;
    let printed = if args.json {
        let difference =
            divergence.as_ref().map(|it| json!({ "step": it.step, "recorded": it.recorded, "replayed": it.replayed }));
        terminal::print_json("replay", &[], json!({ "verified": divergence.is_none(), "difference": difference }))
    } else {
        let text = match &divergence {
            None => {
                format!("{name} plays the same today, event for event: {}\n", result(&header.stage, &header.ending))
            }
            Some(divergence) => describe(&name, divergence, header),
        };
        terminal::report(&text, is_output_taken)
    };
    if divergence.is_some() { Ok(Answer::No) } else { printed.map(|()| Answer::Yes) }
}

fn describe(name: &str, Divergence { step, recorded, replayed, .. }: &Divergence, header: &Header) -> String {
    let what = match [recorded, replayed] {
        [None, None] if *step == 0 => "  the ground or the result is not the same".to_owned(),
        [None, None] => "  the events are the same, but not the result".to_owned(),
        events => {
            let [recorded, replayed] = events
                .map(|event| event.as_ref().map_or("the battle is over".to_owned(), |event| json!(event).to_string()));
            format!("  saved: {recorded}\n  today: {replayed}")
        }
    };
    let engines = format!(
        "It was saved by battlesim {}, engine {}; this is engine {ENGINE_REVISION}.",
        header.version, header.engine
    );
    format!("{name} first differs at step {step}:\n{what}\n{engines}\n")
}
