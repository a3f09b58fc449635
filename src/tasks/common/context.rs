//! How a task reaches its caller while it works: warnings, progress and open files.

use std::path::PathBuf;

use sim_batch::analysis::SoFar;
use sim_batch::{Error, Meta, Output};

use crate::load::Shelf;
use crate::outputs::{FileKind, Outputs, Wanted};

/// A callback that is told each time how many more battles are done, and is dropped when the last one is.
pub type Progress = Box<dyn FnMut(u64) + Send>;

/// What a caller may want to hear before the result. By default it hears nothing.
pub trait Listener {
    fn warning(&self, _warning: &str) {}

    /// Says that battles are about to be played, and how many if that is known.
    fn progress(&self, _battles: Option<u64>) -> Progress {
        Box::new(|_| ())
    }

    /// Says that an analysis has begun, with what to show if it is interrupted. `None` says that it has ended.
    fn analysis_under_way(&self, _so_far: Option<SoFar>) {}

    /// Names files that are half written, and should be removed if the process is interrupted.
    fn scratch_files(&self, _paths: Vec<PathBuf>) {}

    /// Calls [`Output::begin`], after which an interrupt should leave the rows. The listener makes the call so that it
    /// can hold off an interrupt meanwhile.
    fn begin_rows(&self, rows: &mut Output, job: &Meta, resumes: bool) -> Result<(), Error> {
        rows.begin(job, resumes)?;
        Ok(())
    }
}

/// The surroundings of one task.
pub struct Context<'a> {
    listener: &'a dyn Listener,
    warnings: Vec<String>,
    /// How many of the warnings the listener has heard.
    announced: usize,
    /// The overrides that make the battles a what-if, each as `PATH=VALUE`. A page has them in its heading.
    pub changes: Vec<String>,
    /// Where an analysis gets its scenarios.
    pub shelf: Shelf,
    /// The open files, which the caller finishes once the task has returned.
    pub outputs: Outputs,
}

impl<'a> Context<'a> {
    /// If the caller `prints_json`, no file may go to standard output.
    pub fn new(listener: &'a dyn Listener, prints_json: bool) -> Self {
        Self {
            listener,
            warnings: Vec::new(),
            announced: 0,
            changes: Vec::new(),
            shelf: Shelf::Files,
            outputs: Outputs::new(prints_json),
        }
    }

    pub(in crate::tasks) fn listener(&self) -> &'a dyn Listener {
        self.listener
    }

    /// Every warning so far.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Keeps warnings for the result. The listener hears them before the next battles, or when the caller chooses.
    pub fn warn(&mut self, warnings: impl IntoIterator<Item = impl ToString>) {
        self.warnings.extend(warnings.into_iter().map(|warning| warning.to_string()));
    }

    /// Tells the listener of the warnings that it has not heard.
    pub fn announce_warnings(&mut self) {
        for warning in &self.warnings[self.announced..] {
            self.listener.warning(warning);
        }
        self.announced = self.warnings.len();
    }

    /// Opens the `wanted` files, none of which may be among the `inputs`.
    pub fn open_outputs(&mut self, wanted: &[Wanted<'_>], inputs: &[PathBuf]) -> Result<(), Error> {
        self.outputs.open(wanted, inputs, None)?;
        self.listener.scratch_files(self.outputs.scratch_paths());
        Ok(())
    }

    /// Opens the files of `job`, and marks any rows as its own, so that it can be resumed.
    pub fn open_job_outputs(
        &mut self,
        wanted: &[Wanted<'_>],
        inputs: &[PathBuf],
        job: &Meta,
        resumes: bool,
    ) -> Result<(), Error> {
        self.outputs.open(wanted, inputs, Some(FileKind::ROWS))?;
        self.listener.scratch_files(self.outputs.scratch_paths());
        match self.outputs.file(FileKind::ROWS) {
            Some(rows) => self.listener.begin_rows(rows, job, resumes),
            None => Ok(()),
        }
    }

    /// Starts the progress. Warnings come first, so that nobody waits for a long job to learn that it was set up
    /// wrongly.
    pub fn start_battles(&mut self, battles: Option<u64>) -> Progress {
        self.announce_warnings();
        self.listener.progress(battles)
    }
}
