//! What `grade`, `report` and `demo` share: writing the output folder, and the formats
//! that options ask for.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::team::Team;
use super::{Exit, gradebook};
use crate::assignment::Points;
use crate::finding::Status;
use crate::grade::{Filling, Header, Shard, Store};
use crate::marks::Entries;
use crate::platform::{Gradebook, autolab, gradescope, prairielearn};
use crate::report::{self, Feedback, Junit, Marks, Row};
use crate::sandbox::Protections;
use crate::submission::{FILLED_GRADEBOOK, MANUAL_MARKS, MARKERS, MOVED, Time};
use crate::util::disk;
use crate::util::text::{self, InputError, count, printable, printable_lines};

/// The formats that are written only when asked for.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Gradebooks and other formats")]
pub struct Outputs {
    /// Fill in this Canvas, Moodle or Brightspace export, as gradebook.csv in the output folder
    #[arg(long, value_name = "CSV")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column for the marks, if it has several
    #[arg(long, value_name = "HEADING", requires = "gradebook")]
    column: Option<String>,
    /// Treat provisional marks as final, and give out the points earned so far
    #[arg(long)]
    accept_provisional: bool,
    /// Write JUnit XML here
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one student's results here, for Gradescope
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// Write one student's results here, for PrairieLearn
    #[arg(long, value_name = "FILE")]
    prairielearn: Option<PathBuf>,
    /// End the output with one student's scores, for Autolab
    #[arg(long)]
    autolab: bool,
    #[command(flatten)]
    team: Team,
}

pub fn warn(warning: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "warning: {}", printable_lines(&warning.to_string()));
}

/// For a command that runs one person's work, and so goes on.
pub fn warn_if_unconfined() {
    let here = Protections::here();
    here.missing().into_iter().filter(|_| !here.guard_the_course()).for_each(warn);
}

impl Outputs {
    pub(super) fn is_anonymous(&self) -> bool {
        self.team.anonymous
    }

    /// Leaves PrairieLearn something to read when the command has failed.
    pub(super) fn give_up(&self) {
        let why = "cardring could not grade this work. That is not the student's fault. Please \
                   tell the course staff.";
        if let Some(path) = &self.prairielearn {
            disk::write(path, prairielearn::not_gradable(why).to_string()).unwrap_or_else(warn);
        }
    }

    /// Checks the options and reads the gradebook, so that a mistake in them shows before any
    /// time is spent on grading.
    pub(super) fn check(&self, dir: &Path, students: usize) -> anyhow::Result<Option<Gradebook>> {
        self.team.check()?;
        let for_one = self.gradescope.is_some() || self.prairielearn.is_some() || self.autolab;
        ensure!(
            !for_one || students == 1,
            "Gradescope, PrairieLearn and Autolab take one student's results: grade with --single"
        );
        let Some(path) = &self.gradebook else {
            return Ok(None);
        };
        ensure!(
            !disk::same(path, &dir.join(FILLED_GRADEBOOK)),
            "{}: is where the filled gradebook goes; keep your export under another name",
            path.display()
        );
        Ok(Some(Gradebook::load(path, self.column.as_deref())?))
    }

    /// Marks the stored class, writes every format, and prints the table or, for `single` work, its
    /// feedback.
    pub(super) fn write(
        &self,
        dir: &Path,
        store: &Store,
        header: &Header,
        single: bool,
        out: &mut impl Write,
    ) -> anyhow::Result<Exit> {
        let given = self.check(dir, header.students.len())?;
        let times =
            given.as_ref().map(|it| gradebook::times(it, store, header)).unwrap_or_default();
        let before = header.is_a_class().then(|| Marks::read(dir)).flatten();
        let dealt = self.team.prepare(dir, store, header)?;
        let (rows, junit, only, not_graded) = loop {
            let as_read = Entries::files(dir);
            let (header, entries) = entries(dir, store, header, &times)?;
            let mut junit = self.junit.as_ref().map(|it| (it, Junit::new(&header.scheme.title)));
            let (accepts, mut only) = (self.accept_provisional, None);
            let rows = report::write(dir, store, &header, &entries, accepts, |it| {
                junit.iter_mut().for_each(|(_, junit)| junit.add(it));
                only = (header.students.len() == 1)
                    .then(|| (it.text(), it.marked.passes(), self.write_for_one(it)));
            })?;
            // If a marker has saved meanwhile, all this is already out of date.
            if Entries::files(dir) == as_read {
                Entries::offer(dir, &header, rows.iter().map(|row| &row.student))?;
                // An entry for a student who is not in this shard may belong to another shard.
                entries.complaints().filter(|_| header.shard == Shard::WHOLE).for_each(warn);
                break (rows, junit, only, header.entries);
            }
        };
        if let Some((path, junit)) = junit {
            disk::write(path, junit.xml()?)?;
        }
        let page = match (&only, &rows[..]) {
            // Autolab shows the student what is printed here.
            (Some((text, ..)), [row]) if single || self.autolab => {
                write!(out, "{text}").map(|()| format!("feedback/{}.html", row.stem))
            }
            _ => write!(out, "{}", report::table(&rows, &not_graded)).map(|()| "index.html".into()),
        }?;
        writeln!(out, "\nThe report is {}", printable(&dir.join(page).to_string_lossy()))?;
        gradebook::write_list("Dealt to the markers", &dealt, out)?;
        let moves = before.map(|before| before.record_moves(dir, &store.memo()?)).transpose()?;
        let heading = format!("Marks that moved, also listed in {}", dir.join(MOVED).display());
        gradebook::write_list(&heading, &moves.unwrap_or_default(), out)?;
        self.fill_gradebook(given, &rows, dir, store, out)?;
        let is_old = |row: &&Row| row.review.iter().any(|why| why == Entries::HANDED_IN_AGAIN);
        let again = Vec::from_iter(
            rows.iter().filter(is_old).map(|row| row.student.title() + " has handed in again"),
        );
        gradebook::write_list("The worksheet is newer than the download", &again, out)?;
        warn_of_gaps(dir, header, &rows);
        let ungraded = rows.iter().filter(|row| row.status == Status::GraderError).count();
        ensure!(ungraded == 0 || !single, "this work could not be graded");
        ensure!(
            ungraded == 0 || ungraded < rows.len(),
            "no work could be graded: {}",
            rows.first().and_then(|row| row.review.first()).map_or("", String::as_str)
        );
        if ungraded > 0 {
            warn(format!(
                "{} could not be graded; the report says why, and the same command tries again",
                count(ungraded, "student")
            ));
        }
        let Some((_, passes, last_lines)) = only else { return Ok(Exit::passing(!single)) };
        // Autolab reads the last line of both streams together.
        last_lines?.iter().try_for_each(|lines| writeln!(out, "{lines}"))?;
        Ok(Exit::passing(!single || passes))
    }

    /// Writes the formats that take one student's results, and gives any last lines for Autolab.
    fn write_for_one(&self, feedback: &Feedback<'_>) -> Result<Option<String>, InputError> {
        let is_final = self.accept_provisional || !feedback.marked.provisional;
        let percent = feedback.marked.out_of(Points::HUNDRED).filter(|_| is_final);
        if let Some(path) = &self.gradescope {
            disk::write(path, gradescope::results(feedback, percent).to_string())?;
        }
        if let Some(path) = &self.prairielearn {
            disk::write(path, prairielearn::results(feedback, percent).to_string())?;
        }
        Ok(percent.filter(|_| self.autolab).map(|it| autolab::last_lines(feedback, it)))
    }

    /// Without a new export the last one is filled in again, so that no old mark is left to import.
    fn fill_gradebook(
        &self,
        given: Option<Gradebook>,
        rows: &[Row],
        dir: &Path,
        store: &Store,
        out: &mut impl Write,
    ) -> anyhow::Result<()> {
        if let Some(path) = &self.gradebook {
            disk::write(&store.gradebook(), fs::read(path)?)?;
        }
        let book = match given {
            Some(given) => Some((given, self.column.clone())),
            None => gradebook::remembered(store)?,
        };
        let mut memo = store.memo()?;
        gradebook::set_aside(dir, store, book.is_some() && !memo.is_anonymous)?;
        match book {
            Some((_, column)) if memo.is_anonymous => {
                memo.gradebook = Some(Filling { column, digest: String::new() });
                store.save_memo(&memo)?;
                Ok(writeln!(out, "The gradebook will be filled in when you add --reveal")?)
            }
            Some(book) => gradebook::fill(book, rows, dir, store, out),
            None => Ok(()),
        }
    }
}

/// What people have entered in `dir`, and the header to mark by.
pub(super) fn entries(
    dir: &Path,
    store: &Store,
    header: &Header,
    times: &BTreeMap<String, Time>,
) -> anyhow::Result<(Header, Entries)> {
    let mut entries = Entries::load(dir, &header.scheme.rubric)?;
    entries.attach(store, header, times)?;
    let mut header = header.clone();
    if entries.memo.is_anonymous {
        super::team::disguise(&mut header, store, &entries);
    }
    // A student's own check and an autograder cannot wait for a person's marks.
    if !header.is_a_class() && entries.manual.is_empty() {
        header.scheme.rubric.lines.retain(|line| line.manual.is_none());
    }
    Ok((header, entries))
}

/// What the marks lack, and how to supply it.
fn warn_of_gaps(dir: &Path, header: &Header, rows: &[Row]) {
    if rows.iter().any(|row| row.ran) {
        header.protections.missing().into_iter().for_each(warn);
    }
    let manual = dir.join(MANUAL_MARKS).display().to_string();
    let who = |is_so: fn(&Row) -> bool| {
        let names = text::list(rows.iter().filter(|row| is_so(row)).map(|row| row.student.title()));
        Some(names).filter(|names| !names.is_empty())
    };
    if let Some(who) = who(|row| row.is_stale) {
        warn(format!(
            "the work of {who} has changed since marks were entered for it, so the mark is \
             provisional. Review the new work, then change them or write a `note` in {manual}"
        ));
    }
    if let Some(who) = who(|row| row.awaits_a_person && row.markers.is_empty()) {
        warn(format!("{manual} lacks marks for {who}"));
    }
    if let Some(who) = who(|row| row.awaits_a_person && !row.markers.is_empty()) {
        warn(format!("the sheets in {} lack marks for {who}", dir.join(MARKERS).display()));
    }
    if let Some(who) = who(|row| !row.disputed.is_empty()) {
        warn(format!("the markers disagree on {who}; the report shows their marks side by side"));
    }
    if let Some(who) = who(|row| row.is_undated) {
        warn(format!(
            "it is not known when {who} handed in, so the mark is provisional. Give Moodle's \
             latest worksheet to --gradebook, or enter `days_late` in {manual}"
        ));
    }
}
