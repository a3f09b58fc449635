//! Tests that drive the real command, as its users do.

mod analyses;
mod armies;
mod bad_input;
mod balance;
mod buying;
mod campaigns;
mod cases;
mod claims;
mod column_effects;
mod commands;
mod conformance;
mod factions;
mod fingerprints;
mod fit;
mod gate;
mod gate_files;
mod history;
#[cfg(unix)]
mod limits;
mod long_jobs;
mod lost_work;
mod manual;
mod outputs;
mod pages;
mod prices;
mod programs;
mod provenance;
mod random;
mod records;
mod release;
mod replays;
mod revisions;
mod rosters;
mod saved_files;
mod sheets;
#[cfg(unix)]
mod slurm;
mod support;
mod sweeps;
mod tactics;
mod tooling;
mod traits;
mod uncertain;
mod verdicts;
mod verify;
mod workbook;
