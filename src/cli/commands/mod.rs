//! The subcommands, one a file.

mod bench;
mod explain;
mod inspect;
mod run;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Find who sees whom and who hears what in one frame
    Run(run::Run),
    /// Say why one agent does or does not see another
    Explain(explain::Explain),
    /// Say what a level file holds
    Inspect(inspect::Inspect),
    /// Time sight frames of a moving crowd
    Bench(bench::Bench),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Run(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Inspect(command) => command.run(),
            Self::Bench(command) => command.run(),
        }
    }
}
