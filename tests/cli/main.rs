//! Tests that drive the real command, as its users do.

mod bad_input;
mod cases;
mod commands;
mod conformance;
mod manual;
mod outputs;
mod saved_files;
mod support;
mod sweeps;
