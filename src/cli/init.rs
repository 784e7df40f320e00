//! `cardring init`.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::ensure;

use super::{AssignmentArg, Exit};
use crate::fixtures;
use crate::util::disk;
use crate::util::folder::MANIFEST;
use crate::util::text::shell_word;

/// Copy an assignment into a new folder, for you to edit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cardring init coursework -a n-player")]
pub struct Init {
    /// The folder to make, which must be new or empty
    dir: PathBuf,
    #[command(flatten)]
    from: AssignmentArg,
}

impl Init {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let assignment = self.from.open()?;
        let dir = self.dir.display();
        let occupied = fs::read_dir(&self.dir).is_ok_and(|mut entries| entries.next().is_some());
        ensure!(!occupied, "{dir}: is not empty, and `init` overwrites nothing");
        let snapshots = fixtures::built_in_snapshots(&assignment.folder);
        for (name, bytes) in assignment.folder.files()?.into_iter().chain(snapshots) {
            disk::write(&self.dir.join(name), bytes)?;
        }
        let again = shell_word(&self.dir.join("").to_string_lossy());
        writeln!(out, "Wrote {dir}. Next:")?;
        writeln!(out, "  1. Edit {}.", self.dir.join(MANIFEST).display())?;
        writeln!(out, "  2. Copy {} into your handout.", self.dir.join("handout.md").display())?;
        writeln!(out, "  3. cardring fixtures -a {again}")?;
        writeln!(out, "  4. cardring grade class.zip -a {again} --out marks")?;
        Ok(Exit::Clean)
    }
}
