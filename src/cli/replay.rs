//! `cardring replay`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use serde::Serialize;

use super::Exit;
use crate::assignment::Assignment;
use crate::finding::{Counterexample, Verdict};
use crate::grade::{Grader, ReplayBundle, Store};
use crate::marks::Fold;
use crate::report::{self, RunJson};
use crate::schedule::Schedule;
use crate::submission::Class;
use crate::util::disk;
use crate::util::folder::Folder;

/// Run a program again under one schedule, and show the steps that lead to each fault
#[derive(clap::Args)]
#[command(after_help = "Feedback gives this command for each finding that came from a schedule. \
Run it in the folder that `grade` wrote, or in the folder with the student's source.

Example:
  cardring replay -a n-player --deck tie --schedule 5")]
pub struct Replay {
    /// The folder that `grade` wrote, or one student's work
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The student's id
    #[arg(long, value_name = "ID")]
    student: Option<String>,
    /// The name of one of the assignment's decks, or of an exercise's cases
    #[arg(long, visible_alias = "case", value_name = "NAME")]
    deck: String,
    /// The schedule's number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    schedule: u64,
    /// Also save the files that the program wrote
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Leave out the steps, which take a few seconds to find
    #[arg(long)]
    no_shrink: bool,
    /// Print the run as JSON
    #[arg(long)]
    json: bool,
    /// The assignment: a built-in name, or a folder made by `init`. It is not needed in a folder
    /// that `grade` wrote
    #[arg(short, long, value_name = "NAME|DIR")]
    assignment: Option<PathBuf>,
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    run: RunJson<'a>,
    accounts: &'a [Counterexample],
}

const WHICH: &str =
    "say which assignment this is, with `-a`, or run this in the folder that `grade` wrote";

/// Whose program to replay, and under what rules.
struct Subject {
    assignment: Assignment,
    work: PathBuf,
    id: Option<String>,
}

impl Replay {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let Subject { assignment, work, id } = match Store::open(&self.path) {
            Ok(store) => self.stored(&store)?,
            Err(_) => self.own_work()?,
        };
        let class = Class::single(&work, &[assignment.folder.path()])?;
        let student = &class.students[0];
        let (id, work) = (id.as_ref().unwrap_or(&student.identity.id), class.unpack(student)?);
        let schedule = (self.deck.as_str(), Schedule(self.schedule));
        let mut replay =
            Grader::new(&assignment).replay(id, work.path(), schedule, !self.no_shrink)?;
        let runs = [replay.run.clone()];
        let mistakes = Fold::new(&runs, |_| true).mistakes.into_iter();
        let told =
            Verdict { findings: mistakes.map(|it| it.finding).collect(), ..runs[0].verdict() };
        replay
            .counterexamples
            .retain(|it| told.findings.iter().any(|found| found.check == it.check));
        if let Some(folder) = &self.out {
            for (name, bytes) in &replay.files {
                disk::write(&folder.join(name), bytes)?;
            }
        }
        if self.json {
            let (run, accounts) = (RunJson::from(&replay.run), &replay.counterexamples);
            writeln!(out, "{}", report::json(&Document { run, accounts })?)?;
        } else {
            write!(out, "{}", report::replay(&replay.run, &told, &replay.counterexamples))?;
        }
        Ok(Exit::passing(told.passes()))
    }

    fn stored(&self, store: &Store) -> anyhow::Result<Subject> {
        let header = store.header()?;
        let memo = store.memo()?;
        let student = self.student.as_ref().map(|id| memo.owner_of(id).to_owned());
        let id = match (&student, header.students.as_slice()) {
            (Some(id), all) if all.contains(id) => id,
            (Some(id), _) => bail!("{} holds no student `{id}`", self.path.display()),
            (None, [only]) => only,
            (None, _) => bail!("say whose run to replay, with `--student ID`"),
        };
        let kept = ReplayBundle(store.kept(id));
        ensure!(
            kept.work().is_dir(),
            "no schedule found a fault in the work of `{id}`, so a copy was not kept; give the \
             path of the work itself in place of this folder"
        );
        let copy = [store.assignment(), kept.old_assignment()].into_iter().find(|it| it.is_dir());
        // The command in a report names the assignment as it was typed somewhere else.
        let named = self.assignment.clone().filter(|it| copy.is_none() || Folder::find(it).is_ok());
        let name = named.or(copy).unwrap_or_else(|| header.assignment.into());
        Ok(Subject { assignment: Assignment::open(name)?, work: kept.work(), id: Some(id.clone()) })
    }

    /// There is no default assignment, since the built-in assignments have decks of the same names.
    fn own_work(&self) -> anyhow::Result<Subject> {
        let name = self.assignment.as_ref().context(WHICH)?;
        let near = Folder::find(name).is_err().then(|| Folder::near(&self.path, name)).flatten();
        let assignment = Assignment::open(near.as_ref().unwrap_or(name))?;
        // In the folder where `grade` was run, the work is in a folder named after the student.
        let named = self.student.as_ref().map(|id| self.path.join(id));
        let is_the_work = |folder: &PathBuf| {
            folder.is_dir() && near.is_none() && !assignment.folder.is_built_in()
        };
        let work = named.filter(is_the_work).unwrap_or_else(|| self.path.clone());
        Ok(Subject { assignment, work, id: self.student.clone() })
    }
}
