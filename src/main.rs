//! The `battlesim` command. `cli` turns arguments into requests, and the library's results into text and pages.

mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
