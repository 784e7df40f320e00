//! `cardring completions`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:
  cardring completions bash > ~/.local/share/bash-completion/completions/cardring")]
pub struct Completions {
    /// The shell to complete for
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        // `generate` panics if a write fails, as it does on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "cardring", &mut script);
        out.write_all(&script)?;
        Ok(Exit::Clean)
    }
}
