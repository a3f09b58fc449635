//! Shows a task's warnings and progress on the terminal.

use std::path::PathBuf;

use battlesim::tasks::{Context, Listener, Progress};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sim_batch::analysis::SoFar;
use sim_batch::{Error, Meta, Output};

use super::{interrupt, messages};

pub fn context(prints_json: bool) -> Context<'static> {
    Context::new(&Terminal, prints_json)
}

struct Terminal;

impl Listener for Terminal {
    fn warning(&self, warning: &str) {
        messages::warning(warning);
    }

    /// A bar on standard error, or a count if the total is not known. It is drawn only on a terminal.
    fn progress(&self, battles: Option<u64>) -> Progress {
        let (bar, template) = match battles {
            Some(battles) => (ProgressBar::new(battles), "{wide_bar} {human_pos} of {human_len} battles, {eta} left"),
            None => (ProgressBar::no_length(), "{spinner} {human_pos} battles in {elapsed}  {wide_msg}"),
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
        Box::new(move |battles| {
            if !bar.is_hidden()
                && let Some(stage) = interrupt::lock_cleanup().analysis.as_ref().map(SoFar::stage)
                && stage != bar.message()
            {
                bar.set_message(stage);
            }
            bar.inc(battles);
        })
    }

    fn analysis_under_way(&self, so_far: Option<SoFar>) {
        interrupt::lock_cleanup().analysis = so_far;
    }

    fn scratch_files(&self, paths: Vec<PathBuf>) {
        interrupt::lock_cleanup().scratch_files.extend(paths);
    }

    fn begin_rows(&self, rows: &mut Output, job: &Meta, resumes: bool) -> Result<(), Error> {
        let found_earlier_rows = interrupt::keep_for_resuming(rows, job, resumes)?;
        if found_earlier_rows && !resumes {
            messages::note("carrying on from the rows that this same job left when it was interrupted");
        }
        Ok(())
    }
}
