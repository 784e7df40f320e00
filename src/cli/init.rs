//! `cardring init` and `cardring export student`, which copy an assignment.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::{AssignmentArg, Exit};
use crate::assignment::Assignment;
use crate::fixtures;
use crate::util::disk;
use crate::util::folder::MANIFEST;
use crate::util::text::{printable, shell_word};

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
        let snapshots = fixtures::built_in_snapshots(&assignment.folder);
        fill(&self.dir, &Vec::from_iter(assignment.folder.files()?.into_iter().chain(snapshots)))?;
        let again = shell_word(&self.dir.join("").to_string_lossy());
        writeln!(out, "Wrote {dir}. Next:")?;
        writeln!(out, "  1. Edit {}.", self.dir.join(MANIFEST).display())?;
        writeln!(out, "  2. Copy {} into your handout.", self.dir.join("handout.md").display())?;
        writeln!(out, "  3. cardring fixtures -a {again}")?;
        writeln!(out, "  4. cardring grade class.zip -a {again} --out marks")?;
        Ok(Exit::Clean)
    }
}

pub(super) fn for_students(
    from: &AssignmentArg,
    dir: &Path,
    out: &mut impl Write,
) -> anyhow::Result<()> {
    let (files, trial) = (from.open()?.files_for_students()?, tempfile::tempdir()?);
    fill(trial.path(), &files)?;
    Assignment::open(trial.path())
        .context("with what is hidden left out, this is no assignment")?;
    fill(dir, &files)?;
    writeln!(out, "Wrote {}. Students can read every file in it:", dir.display())?;
    for (path, _) in &files {
        writeln!(out, "  {}", printable(&path.to_string_lossy()))?;
    }
    let name = Path::new(dir.file_name().unwrap_or(dir.as_os_str())).join("");
    let name = shell_word(&name.to_string_lossy());
    Ok(writeln!(out, "They check their work with: cardring grade --single my-work -a {name}")?)
}

fn fill(dir: &Path, files: &[(PathBuf, Vec<u8>)]) -> anyhow::Result<()> {
    let occupied = fs::read_dir(dir).is_ok_and(|mut entries| entries.next().is_some());
    ensure!(!occupied, "{}: is not empty, and nothing in it will be overwritten", dir.display());
    Ok(files.iter().try_for_each(|(name, bytes)| disk::write(&dir.join(name), bytes))?)
}
