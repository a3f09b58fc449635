//! `schema` and `completions`: support for editors and shells.

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;
use sim_batch::Error;

use crate::args::Args;
use crate::terminal;

pub fn completions(shell: Shell) -> Result<(), Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "battlesim", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))
}

pub fn schema() -> Result<(), Error> {
    terminal::print(&format!("{:#}\n", json!(sim_core::json_schema())))
}
