//! Ctrl-C and SIGTERM. Rows are safe at any instant, so the command only tidies up, says what it has found or how
//! to go on, and exits.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use sim_batch::analysis::SoFar;
use sim_batch::{Error, Meta, Output};

use super::{interim, invocation, messages};

const INTERRUPTED: i32 = 130;

/// What an interrupt must see to.
pub struct Cleanup {
    /// Half-written files, to be removed.
    pub scratch_files: Vec<PathBuf>,
    can_resume: bool,
    /// The analysis that is under way, whose findings are to be shown.
    pub analysis: Option<SoFar>,
}

impl Cleanup {
    /// A line to add to the message that a job has stopped; empty if it cannot be resumed.
    pub fn resume_advice(&self) -> String {
        if self.can_resume { format!("\n  help: carry on with: {}", invocation::to_resume()) } else { String::new() }
    }
}

static CLEANUP: Mutex<Cleanup> = Mutex::new(Cleanup { scratch_files: Vec::new(), can_resume: false, analysis: None });

pub fn lock_cleanup() -> MutexGuard<'static, Cleanup> {
    CLEANUP.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Handles Ctrl-C, unless it was inherited as ignored, as in a background job. SIGHUP is left to `nohup`. With no
/// handler, a signal still ends the command.
pub fn install_handler() {
    _ = ctrlc::try_set_handler(|| {
        let _held = tidy_up();
        // A shell leaves its loop or script only if the command died of the signal.
        #[cfg(unix)]
        let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
        std::process::exit(INTERRUPTED);
    });
    #[cfg(unix)]
    handle_sigterm();
}

/// Handles SIGTERM, unless it was inherited as ignored. Only Linux tells that without unsafe code.
#[cfg(unix)]
fn handle_sigterm() {
    use signal_hook::consts::SIGTERM;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    if ignored.is_some_and(|signals| signals & (1 << (SIGTERM - 1)) != 0) {
        return;
    }
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGTERM]) else { return };
    std::thread::spawn(move || {
        if signals.forever().next().is_some() {
            let _held = tidy_up();
            std::process::exit(INTERRUPTED);
        }
    });
}

/// Removes the scratch files and reports the interrupt. The caller holds the lock until the process ends, so that the
/// job cannot begin rows in a file that has been removed.
fn tidy_up() -> MutexGuard<'static, Cleanup> {
    let mut cleanup = lock_cleanup();
    for path in cleanup.scratch_files.drain(..) {
        _ = std::fs::remove_file(path);
    }
    messages::plain(&format!("\ninterrupted{}", cleanup.resume_advice()));
    if let Some(so_far) = &cleanup.analysis {
        interim::print(&so_far.interim());
    }
    cleanup
}

/// Does [`Output::begin`], and returns its answer. From then on an interrupt leaves `rows`, and says how to go on.
pub fn keep_for_resuming(rows: &mut Output, job: &Meta, resumes: bool) -> Result<bool, Error> {
    // The lock is held throughout, so that an interrupt cannot remove rows that have just become worth keeping.
    let mut cleanup = lock_cleanup();
    let scratch = rows.scratch_path();
    let found_earlier_rows = rows.begin(job, resumes)?;
    cleanup.scratch_files.retain(|path| Some(path) != scratch.as_ref());
    cleanup.can_resume = rows.is_file();
    Ok(found_earlier_rows)
}
