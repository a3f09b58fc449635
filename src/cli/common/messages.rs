//! Every error, warning and note reaches the user through here, on standard error.

use std::io::Write;

pub fn error(text: &str) {
    plain(&format!("error: {text}"));
}

pub fn warning(text: &str) {
    plain(&format!("warning: {text}"));
}

pub fn note(text: &str) {
    plain(&format!("note: {text}"));
}

/// Prints `text` as it is. A message that cannot be shown is no reason to fail.
pub fn plain(text: &str) {
    _ = writeln!(anstream::stderr(), "{text}");
}
