//! `replay`: one battle, told step by step.

use sim_batch::Error;

use crate::args::ReplayArgs;
use crate::load::Loaded;
use crate::terminal;
use crate::view::account::Account;

/// How many maps are drawn after the first, unless `--every` says.
const MAPS: u32 = 5;

pub fn run(args: &ReplayArgs) -> Result<(), Error> {
    let (scenario, warnings) = Loaded::open(&args.scenario)?.compile()?;
    terminal::warn(&warnings);
    let (seed, run) = (args.seed.seed, args.run);
    let map_every = args.every.unwrap_or_else(|| scenario.play(seed, run).steps.div_ceil(MAPS).max(MAPS));
    terminal::print(&format!("{}: battle {run} of seed {seed}\n", scenario.name()))?;
    let mut account = Account::new(&scenario, map_every, args.verbose);
    let mut printed = Ok(());
    let outcome = scenario.watch(seed, run, |event| {
        if printed.is_ok() {
            printed = account.see(&event).map_or(Ok(()), |text| terminal::print(&text));
        }
    });
    printed.and_then(|()| terminal::print(&account.finish(&outcome)))
}
