//! `cardring export`.

use std::io::Write;
use std::path::PathBuf;
use std::{env, fs};

use anyhow::Context;

use super::{AssignmentArg, Exit};
use crate::disk;
use crate::platform::autograder;

/// Pack an autograder for a platform
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  cardring export gradescope -a coursework --out autograder.zip")]
pub enum Export {
    /// Pack the assignment and cardring itself as a Gradescope autograder
    #[command(
        after_help = "Example:\n  cardring export gradescope -a coursework --out autograder.zip"
    )]
    Gradescope {
        /// The zip to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// A cardring built for x86-64 Linux [default: this one]
        #[arg(long, value_name = "FILE")]
        binary: Option<PathBuf>,
        #[command(flatten)]
        assignment: AssignmentArg,
    },
}

impl Export {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let Self::Gradescope { out: zip, binary, assignment } = self;
        let assignment = assignment.open()?;
        let path = binary.map_or_else(env::current_exe, Ok)?;
        let binary =
            fs::read(&path).with_context(|| format!("{}: cannot be read", path.display()))?;
        autograder::check_binary(&binary).map_err(|cause| {
            anyhow::anyhow!("{}: {cause}. Build cardring on Ubuntu 22.04, or for x86_64-unknown-linux-musl, and name it with --binary.", path.display())
        })?;
        let mut files = assignment.folder.files()?;
        files.retain(|(name, _)| !disk::same(&assignment.folder.path().join(name), &zip));
        disk::write(&zip, autograder::pack(&binary, &files)?)?;
        writeln!(
            out,
            "Wrote {}. Upload it under Configure Autograder, and set the autograder's points to 100.",
            zip.display()
        )?;
        Ok(Exit::Clean)
    }
}
