//! Results go to standard output; progress and messages go to standard error.

use std::io::{self, BufWriter, Write};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use sim_batch::Error;

const JSON_FORMAT: u32 = 1;

/// Prints a result. Colours are dropped unless it goes to a terminal.
pub fn print(text: &str) -> Result<(), Error> {
    anstream::stdout().write_all(text.as_bytes()).map_err(unwritable)
}

/// A message that cannot be shown is no reason to fail.
pub fn message(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| message(&format!("warning: {warning}")));
}

/// `body`'s keys, after those that every command has.
pub fn envelope<'a>(command: &'a str, warnings: &'a [String], body: impl Serialize) -> impl Serialize {
    #[derive(Serialize)]
    struct Envelope<'a, T> {
        format: u32,
        command: &'a str,
        warnings: &'a [String],
        #[serde(flatten)]
        body: T,
    }
    Envelope { format: JSON_FORMAT, command, warnings, body }
}

/// Prints `body` in its [`envelope`].
pub fn print_json(command: &str, warnings: &[String], body: impl Serialize) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer_pretty(&mut out, &envelope(command, warnings, body));
    written.map_err(io::Error::from).and_then(|()| writeln!(out)).and_then(|()| out.flush()).map_err(unwritable)
}

/// Prints a result for people; on standard error if rows have standard output.
pub fn report(text: &str, is_output_taken: bool) -> Result<(), Error> {
    if is_output_taken {
        message(text.trim_end());
        return Ok(());
    }
    print(text)
}

/// A bar on standard error, or a count if the total is not known. It is drawn only on a terminal, and wiped when it is dropped.
pub fn progress_bar(battles: Option<u64>) -> ProgressBar {
    let (bar, template) = match battles {
        Some(battles) => (ProgressBar::new(battles), "{wide_bar} {human_pos} of {human_len} battles, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {human_pos} battles in {elapsed}"),
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    bar.with_style(style).with_finish(indicatif::ProgressFinish::AndClear)
}

pub fn unwritable(source: io::Error) -> Error {
    Error::Write { name: "standard output".to_owned(), source }
}
