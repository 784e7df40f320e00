//! `cardring grade`.

use std::collections::BTreeMap;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::outputs::{Outputs, warn};
use super::{Exit, progress};
use crate::assignment::Assignment;
use crate::games::ring::Fixture;
use crate::grade::{Options, Shard, Store, may_run};
use crate::marks::Entries;
use crate::platform::open_class;
use crate::sandbox::{self, Limits, Protections};
use crate::schedule::Schedules;
use crate::submission::{Class, Identity};
use crate::util::disk;
use crate::util::text::shell_word;

/// Grade a class, or one student's work
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cardring grade class.zip -a n-player --out marks
  cardring grade --single .")]
pub struct Grade {
    /// A folder or archive with an entry for each student, or a platform's bulk download
    path: PathBuf,
    /// The folder for the marks. With --single it may be left out, and is then a temporary one
    #[arg(long, value_name = "DIR", required_unless_present = "single")]
    out: Option<PathBuf>,
    /// PATH is one student's work: print their feedback, and exit 1 if it has errors or its mark
    /// is provisional
    #[arg(long)]
    single: bool,
    /// How many seeded schedules (orders of its threads) each program is run under. With 0 it
    /// runs only on real threads [default: as the assignment says]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(Schedules::MAX)))]
    schedules: Option<u32>,
    /// How many students to grade at once [default: one more than there are cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Grade only part K of N of the class; `report` merges the parts
    #[arg(long, value_name = "K/N", conflicts_with = "single")]
    shard: Option<Shard>,
    /// Run all work again, even if neither it nor the assignment has changed
    #[arg(long)]
    fresh: bool,
    /// Run no more copies of one student's program at once than fit in this much memory
    #[arg(long, value_name = "MB")]
    memory: Option<u32>,
    /// Run a class's programs even if this machine cannot keep them from the other work, the
    /// assignment and the marks
    #[arg(long)]
    accept_unconfined: bool,
    /// The assignment: `classic`, `n-player`, `wing`, `buffer`, `bank`, or a folder made by `init`
    /// [default: the one that --out was graded with, or else `classic`]
    #[arg(short, long, value_name = "NAME|DIR")]
    assignment: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Grade {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        self.grade(out).inspect_err(|_| self.outputs.give_up())
    }

    fn grade(&self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let mut assignment = self.open_assignment()?;
        assignment.schedules.count = self.schedules.unwrap_or(assignment.schedules.count);
        let dir = match &self.out {
            Some(dir) => dir.clone(),
            None => tempfile::Builder::new()
                .prefix("cardring-marks-")
                .tempdir()
                .context("no temporary folder can be made")?
                .keep(),
        };
        ensure!(
            !disk::same(&dir, &self.path),
            "{}: is the work itself; give --out a folder of its own",
            dir.display()
        );
        let skip = [dir.as_path(), assignment.folder.path()];
        let mut entries = Entries::load(&dir, &assignment.rubric)?;
        let choose = |student: &Identity| {
            let extension = entries.extension(&student.id);
            assignment.deadline.as_ref()?.choose(&student.attempts, extension)
        };
        let class = if self.single {
            Class::single(&self.path, &skip)?
        } else {
            open_class(&self.path, &skip, &choose)?
        };
        let options = Options {
            shard: self.shard.unwrap_or(Shard::WHOLE),
            jobs: self.jobs.unwrap_or(Options::default().jobs),
            fresh: self.fresh,
            single: self.single,
            memory: self.memory.map(|mb| u64::from(mb) << 20),
        };
        self.outputs.check(&dir, options.shard.students(&class).count())?;
        refuse_crowded_decks(&assignment)?;
        if !self.single {
            self.refuse_unconfined(&assignment, &class)?;
            warn_of_doubtful_settings(&assignment, &class);
        }
        entries.assign(&Vec::from_iter(class.students.iter().map(|it| it.identity.clone())))?;
        let store = Store::create(&dir, self.fresh)?;
        sandbox::keep_private(&[&self.path, &dir]);
        if !assignment.folder.is_built_in() {
            sandbox::keep_private(&[assignment.folder.path()]);
        }
        if let Ok(before) = store.header() {
            ensure!(
                !self.single || !before.is_a_class(),
                "{}: holds a class's results, which --single would replace; give --out another \
                 folder",
                dir.display()
            );
            // Marks that were entered since the last command were given to the old work, so tie
            // them to it before it is replaced.
            entries.attach(&store, &before, &BTreeMap::new())?;
            entries.memo.follow(&store.covers(&before), &class);
            store.save_memo(&entries.memo)?;
        }
        let shows_names =
            !self.single && !self.outputs.is_anonymous() && !entries.memo.is_anonymous;
        let early = shows_names.then_some((dir.as_path(), &entries));
        progress::grade(&assignment, &class, options, &store, early)?;
        self.outputs.write(&dir, &store, &store.header()?, self.single, out)
    }

    fn open_assignment(&self) -> anyhow::Result<Assignment> {
        let graded = self.out.as_ref().and_then(|dir| Store::open(dir).ok());
        match (&self.assignment, graded) {
            (Some(named), _) => Ok(Assignment::open(named)?),
            (None, None) => Ok(Assignment::open("classic")?),
            (None, Some(store)) => (store.header().and_then(|it| Assignment::open(it.assignment)))
                .context("the assignment that --out was graded with cannot be opened; give -a"),
        }
    }

    /// Work that is only output files needs no confinement.
    fn refuse_unconfined(&self, assignment: &Assignment, class: &Class) -> anyhow::Result<()> {
        let here = Protections::here();
        ensure!(
            here.guard_the_course()
                || self.accept_unconfined
                || !class.students.iter().any(|student| may_run(assignment, class, student)),
            "this machine cannot keep a student's program from the class, the assignment and the \
             marks:\n  {}\nGrade on Linux 5.13 or later, or add --accept-unconfined",
            here.missing().join("\n  ")
        );
        Ok(())
    }
}

/// Every program would be stopped on a deck that needs more threads than a run may have.
fn refuse_crowded_decks(assignment: &Assignment) -> anyhow::Result<()> {
    /// Room for a JVM's own threads, and for a program's helpers.
    const SPARE_THREADS: u64 = 56;
    let most = Limits::default().threads - SPARE_THREADS;
    for Fixture { name, deck, .. } in assignment.fixtures() {
        ensure!(
            deck.players() as u64 <= most,
            "{}: is for {} players, and a program may have threads for at most {most}",
            assignment.folder.path().join(Fixture::file(name)).display(),
            deck.players()
        );
    }
    Ok(())
}

/// Warns of settings in the assignment that may make the marks wrong.
fn warn_of_doubtful_settings(assignment: &Assignment, class: &Class) {
    if let Ok(ring) = assignment.ring() {
        for fixture in ring.fixtures.iter().filter(|fixture| !ring.always_ends(&fixture.deck)) {
            let folder = assignment.folder.path();
            let [file, folder] = [&folder.join(Fixture::file(&fixture.name)), folder]
                .map(|path| shell_word(&path.to_string_lossy()));
            warn(format!(
                "a game on deck `{}` is not proved to end, so even a correct program may play \
                 for ever; see `cardring deck inspect {file} -a {folder}`",
                fixture.name
            ));
        }
    }
    let is_absent = |id: &&String| class.students.iter().all(|it| it.identity.id != **id);
    for id in assignment.launch.students.keys().filter(is_absent) {
        warn(format!("the assignment has launch settings for `{id}`, who is not in the class"));
    }
}
