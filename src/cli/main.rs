//! The command line: `flags` describe a `world`, `commands` put questions to it, and `output` writes the answers.

mod commands;
mod flags;
mod output;
mod world;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// Who sees whom and who hears what, for large crowds.
#[derive(Parser)]
#[command(name = "crowdsense", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let Err(error) = Cli::parse().command.run() else { return ExitCode::SUCCESS };
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::from(if error.is::<flags::Usage>() { 2 } else { 1 })
}
