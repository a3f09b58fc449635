//! Ctrl-C and SIGTERM. Rows are safe at any instant, so the command only tidies up, says how to go on, and exits.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use sim_batch::{Error, Meta, Output};

use crate::shell;

struct Work {
    scratch_files: Vec<PathBuf>,
    can_resume: bool,
}

static WORK: Mutex<Work> = Mutex::new(Work { scratch_files: Vec::new(), can_resume: false });

fn work() -> MutexGuard<'static, Work> {
    WORK.lock().unwrap_or_else(PoisonError::into_inner)
}

/// SIGHUP is left alone, so that `nohup` works. Without a handler a signal still ends the command, only less politely.
#[cfg(unix)]
pub fn handle() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || signals.forever().next().map(|_| stop()));
}

#[cfg(not(unix))]
pub fn handle() {}

#[cfg(unix)]
fn stop() {
    const INTERRUPTED: i32 = 130;
    std::mem::take(&mut work().scratch_files).into_iter().for_each(|path| _ = std::fs::remove_file(path));
    crate::terminal::message(&format!("\ninterrupted{}", advice()));
    std::process::exit(INTERRUPTED);
}

pub fn remove_on_interrupt<'a>(outputs: impl IntoIterator<Item = &'a Output>) {
    work().scratch_files.extend(outputs.into_iter().filter_map(Output::scratch_path));
}

/// From now on an interrupt leaves `rows`, and says how to go on with them.
pub fn keep_for_resuming(rows: &mut Output, job: &Meta, resumes: bool) -> Result<(), Error> {
    let (mut work, scratch) = (work(), rows.scratch_path());
    if rows.begin(job, resumes)? && !resumes {
        crate::terminal::message("note: carrying on from the rows that this same job left when it was interrupted");
    }
    work.scratch_files.retain(|path| Some(path) != scratch.as_ref());
    work.can_resume = rows.is_file();
    Ok(())
}

/// A line to add to the news that a job has stopped, if it can be resumed.
pub fn advice() -> String {
    if work().can_resume {
        format!("\n  help: carry on with: {}", shell::this_command_resumed())
    } else {
        String::new()
    }
}
