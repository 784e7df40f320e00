//! `cardring report`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;

use super::Exit;
use super::outputs::{Outputs, warn};
use crate::assignment::Assignment;
use crate::grade::{Header, Store};
use crate::marks::Entries;
use crate::util::disk;
use crate::util::folder::MANIFEST;

/// Work out the marks again from stored results, or merge shards, without running anything
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cardring report marks --gradebook canvas.csv
  cardring report shard-1 shard-2 shard-3 --out marks")]
pub struct Report {
    /// A folder that `grade` wrote, or the folder of every shard
    #[arg(value_name = "DIR", required = true)]
    dirs: Vec<PathBuf>,
    /// Write the report to this folder instead. It is required when merging shards
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Take the rubric, deadline and hidden decks from here [default: the assignment that was
    /// graded, as it now stands]
    #[arg(short, long, value_name = "NAME|DIR")]
    assignment: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Report {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let only = self.dirs.first().filter(|_| self.dirs.len() == 1);
        let dir = self
            .out
            .as_ref()
            .or(only)
            .context("to merge several folders, name the merged folder with --out")?;
        self.dirs.iter().try_for_each(|dir| Store::open(dir).map(drop))?;
        let store = Store::create(dir, false)?;
        let merges = !only.is_some_and(|only| disk::same(only, dir));
        if merges {
            store.merge(&self.dirs)?;
        }
        let mut header = store.header()?;
        self.update(&mut header)?;
        store.save_header(&header)?;
        for shard in self.dirs.iter().filter(|shard| !disk::same(shard, dir)) {
            if !Entries::load(shard, &header.scheme.rubric)?.is_empty() {
                warn(format!(
                    "the overrides and manual marks in {} apply only if they are in {} too",
                    shard.display(),
                    dir.display()
                ));
            }
        }
        self.outputs.write(dir, &store, &header, false, out)
    }

    /// Takes the marking from the assignment as it now stands.
    fn update(&self, header: &mut Header) -> anyhow::Result<()> {
        let graded = Some(PathBuf::from(&header.assignment));
        let gone = |path: &PathBuf| path.is_absolute() && !path.join(MANIFEST).exists();
        let Some(path) = self.assignment.clone().or(graded.filter(|path| !gone(path))) else {
            warn(
                "the assignment's folder is gone, so the stored copy of its rubric is used; \
                 give the folder's new place with -a",
            );
            return Ok(());
        };
        let assignment = Assignment::open(path)?;
        if assignment.fingerprint()?.of_class() != header.fingerprint {
            warn(
                "more than the rubric has changed in the assignment since this work was graded; \
                 run `grade` again to apply the other changes",
            );
        }
        (header.scheme, header.assignment) = (assignment.scheme(), assignment.folder.locator());
        Ok(())
    }
}
