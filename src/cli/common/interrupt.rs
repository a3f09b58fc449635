//! Ctrl-C and SIGTERM. Rows are safe at any instant, so the command only tidies up, says how to go on, and exits.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use sim_batch::{Error, Meta, Output};

use super::invocation;

/// What an interrupt must see to.
struct Cleanup {
    scratch_files: Vec<PathBuf>,
    can_resume: bool,
}

static CLEANUP: Mutex<Cleanup> = Mutex::new(Cleanup { scratch_files: Vec::new(), can_resume: false });

fn lock_cleanup() -> MutexGuard<'static, Cleanup> {
    CLEANUP.lock().unwrap_or_else(PoisonError::into_inner)
}

/// SIGHUP is left alone, so that `nohup` works. If no handler can be installed, a signal still ends the command.
#[cfg(unix)]
pub fn install_handler() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        if signals.forever().next().is_some() {
            tidy_up_and_exit();
        }
    });
}

#[cfg(not(unix))]
pub fn install_handler() {}

#[cfg(unix)]
fn tidy_up_and_exit() {
    const INTERRUPTED: i32 = 130;
    for path in lock_cleanup().scratch_files.drain(..) {
        _ = std::fs::remove_file(path);
    }
    super::messages::plain(&format!("\ninterrupted{}", resume_advice()));
    std::process::exit(INTERRUPTED);
}

pub fn remove_on_interrupt(paths: Vec<PathBuf>) {
    lock_cleanup().scratch_files.extend(paths);
}

/// Does [`Output::begin`], and returns its answer. From then on an interrupt leaves `rows`, and says how to go on.
pub fn keep_for_resuming(rows: &mut Output, job: &Meta, resumes: bool) -> Result<bool, Error> {
    // Held throughout, so that an interrupt cannot remove rows that have just become worth keeping.
    let mut cleanup = lock_cleanup();
    let scratch = rows.scratch_path();
    let found_earlier_rows = rows.begin(job, resumes)?;
    cleanup.scratch_files.retain(|path| Some(path) != scratch.as_ref());
    cleanup.can_resume = rows.is_file();
    Ok(found_earlier_rows)
}

/// A line to add to the message that a job has stopped; empty if it cannot be resumed.
pub fn resume_advice() -> String {
    if lock_cleanup().can_resume {
        format!("\n  help: carry on with: {}", invocation::to_resume())
    } else {
        String::new()
    }
}
