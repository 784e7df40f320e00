//! `cardring report`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::Exit;
use super::outputs::{Outputs, warn};
use crate::assignment::Assignment;
use crate::grade::{Header, Store};
use crate::marks::Entries;
use crate::submission::{MANUAL_MARKS, OVERRIDES};
use crate::util::disk;
use crate::util::folder::MANIFEST;
use crate::util::text;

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
        self.dirs.iter().try_for_each(|dir| Store::open_whole(dir).map(drop))?;
        let store = Store::create(dir, false)?;
        let merges = !only.is_some_and(|only| disk::same(only, dir));
        if merges {
            store.merge(&self.dirs)?;
        }
        let mut header = store.header()?;
        update(&mut header, self.assignment.as_deref())?;
        store.save_header(&header)?;
        for shard in self.dirs.iter().filter(|shard| !disk::same(shard, dir)) {
            carry_entries(shard, dir, &store, &header)?;
        }
        self.outputs.write(dir, &store, &header, false, out)
    }
}

/// Copies the files of entries that `to` lacks. It fails if a student's entries would still be
/// left behind.
fn carry_entries(from: &Path, to: &Path, store: &Store, header: &Header) -> anyhow::Result<()> {
    let class = store.class(header);
    let entered = |dir: &Path| {
        let mut entries = Entries::load(dir, &header.scheme.rubric)?;
        entries.assign(&class).map(|()| entries)
    };
    let theirs = entered(from)?;
    for (name, bytes) in Entries::files(from) {
        let is_blank = name == Path::new(OVERRIDES) && theirs.overrides.is_empty()
            || name == Path::new(MANUAL_MARKS) && theirs.manual.is_empty();
        if !is_blank {
            disk::offer(&to.join(name), bytes)?;
        }
    }
    let ours = entered(to)?;
    let lost = text::list(
        class.iter().filter(|it| theirs.has_more_than(&ours, &it.id)).map(|it| it.title()),
    );
    ensure!(
        lost.is_empty(),
        "{}: has entries for {lost}; copy them into {MANUAL_MARKS} or {OVERRIDES} in {}",
        from.display(),
        to.display()
    );
    Ok(())
}

/// Takes the marking from the assignment that is `named`, or else from the graded one as it now
/// stands.
pub(super) fn update(header: &mut Header, named: Option<&Path>) -> anyhow::Result<()> {
    let graded = Some(PathBuf::from(&header.assignment));
    let gone = |path: &PathBuf| path.is_absolute() && !path.join(MANIFEST).exists();
    let Some(path) = named.map(Path::to_owned).or(graded.filter(|path| !gone(path))) else {
        warn(
            "the assignment's folder is gone, so the stored copy of its rubric is used; \
                 give the folder's new place with -a",
        );
        return Ok(());
    };
    let assignment = Assignment::open(path)?;
    if assignment.fingerprint()?.of_class() != header.fingerprint {
        // A built-in assignment changes with cardring, and that unsettles nobody's marks.
        header.is_outdated = !assignment.folder.is_built_in();
        warn(
            "more than the rubric has changed in the assignment since this work was graded; \
                 run `grade` again to apply the other changes",
        );
    }
    let mut scheme = assignment.scheme();
    // Results of formats 1 and 2 have only this to say what was hidden when they were made.
    scheme.hidden.append(&mut header.scheme.hidden);
    (header.scheme, header.assignment) = (scheme, assignment.folder.locator());
    Ok(())
}
