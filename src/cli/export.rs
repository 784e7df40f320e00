//! `cardring export`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, anyhow, ensure};

use super::outputs::{entries, warn};
use super::{AssignmentArg, Exit, gradebook};
use crate::grade::Store;
use crate::platform::gradescope::autograder;
use crate::platform::{Gradebook, Recipient, zip};
use crate::report::{self, Row};
use crate::util::disk;
use crate::util::text::{count, printable, shell_word};

/// Pack students' feedback or their source, or an autograder, for another system
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:
  cardring export feedback marks --for moodle --out feedback.zip
  cardring export gradescope -a coursework --out autograder.zip")]
pub enum Export {
    /// Pack the students' pages, named for the platform's re-upload
    #[command(after_help = "Example:
  cardring export feedback marks --for moodle --out feedback.zip")]
    Feedback(Feedback),
    /// Copy the assignment with nothing hidden and no answers, for students to check their work with
    #[command(after_help = "Example:
  cardring export student -a coursework --out for-students")]
    Student {
        /// The folder to make, which must be new or empty
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        #[command(flatten)]
        assignment: AssignmentArg,
    },
    /// Write a folder of each student's own source, for JPlag or MOSS
    #[command(after_help = "Example:
  cardring export sources marks --out sources")]
    Sources(super::sources::Sources),
    /// Pack the assignment and cardring itself as a Gradescope autograder. The zip holds any
    /// hidden decks, so it is for staff only
    #[command(after_help = "Example:
  cardring export gradescope -a coursework --out autograder.zip")]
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

#[derive(clap::Args)]
pub struct Feedback {
    /// A folder that `grade` wrote from that platform's download
    dir: PathBuf,
    /// The platform
    #[arg(long = "for", value_name = "PLATFORM")]
    platform: Recipient,
    /// The zip to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Also pack the pages whose marks are provisional
    #[arg(long)]
    accept_provisional: bool,
    /// Your Moodle takes feedback files for groups, so pack a group's page even if a participant
    /// has the same number
    #[arg(long)]
    groups: bool,
}

impl Export {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        match self {
            Self::Feedback(feedback) => feedback.pack(out),
            Self::Student { out: dir, assignment } => {
                super::init::for_students(&assignment, &dir, out)
            }
            Self::Sources(sources) => sources.write(out),
            Self::Gradescope { out: zip, binary, assignment } => {
                gradescope(&assignment, binary, &zip, out)
            }
        }?;
        Ok(Exit::Clean)
    }
}

impl Feedback {
    /// Packs the pages as they are in the folder, once it is sure that they are up to date. The
    /// gradebook beside them then has the same marks.
    fn pack(&self, out: &mut impl Write) -> anyhow::Result<()> {
        let Self { dir, out: to, .. } = self;
        Store::open_whole(dir)?;
        let store = Store::create(dir, false)?;
        let mut header = store.header()?;
        super::report::update(&mut header, None)?;
        let (header, entries) = entries(dir, &store, &header, &BTreeMap::new())?;
        ensure!(
            !entries.memo.is_anonymous,
            "the marking is still anonymous; run `cardring report {} --reveal` first",
            shell_word(&dir.to_string_lossy())
        );
        let worksheet = gradebook::remembered(&store)?.map(|(book, _)| book);
        let (mut pages, mut left_out) = (Vec::new(), Vec::new());
        for page in report::pages(&store, &header, &entries, self.accept_provisional)? {
            let (row, page) = page?;
            let written = fs::read(dir.join("feedback").join(format!("{}.html", row.stem)));
            ensure!(
                written.is_ok_and(|written| written == page.as_bytes()),
                "the page of {} is out of date; run `cardring report {}` first",
                row.student.title(),
                shell_word(&dir.to_string_lossy())
            );
            match self.name_of(&row, worksheet.as_ref()) {
                Ok(name) => pages.push((name, 0o644, page)),
                Err(why) => {
                    left_out.push(format!("the page of {} is left out: {why}", row.student.title()))
                }
            }
        }
        let why = left_out.first().map_or("has no students", String::as_str);
        ensure!(!pages.is_empty(), "{}: {why}", dir.display());
        left_out.into_iter().for_each(warn);
        disk::write(to, zip(&pages)?)?;
        let menu = match self.platform {
            Recipient::Canvas => "Re-Upload Submissions",
            Recipient::Moodle => "Upload multiple feedback files in a zip",
        };
        let pages = count(pages.len(), "page");
        Ok(writeln!(out, "Wrote {}, with {pages}. Upload it under {menu}.", to.display())?)
    }

    /// What a student's page is called in the zip, or why it must not go out.
    fn name_of(&self, row: &Row, worksheet: Option<&Gradebook>) -> Result<String, String> {
        let name = self.platform.page_name(&row.student)?;
        let worksheet = worksheet.filter(|_| self.platform == Recipient::Moodle && !self.groups);
        match worksheet.and_then(|it| it.outsider_with_number_of(&row.student)) {
            _ if row.percent.is_none() && row.provisional.is_none() => {
                Err("the work could not be graded".into())
            }
            _ if row.percent.is_none() => {
                Err("the mark is provisional; settle it, or add --accept-provisional".into())
            }
            Some(outsider) => Err(format!(
                "Moodle 4.1.2 would give it to {outsider}; if yours takes feedback files for \
                 groups, add --groups"
            )),
            None => Ok(name),
        }
    }
}

fn gradescope(
    assignment: &AssignmentArg,
    binary: Option<PathBuf>,
    to: &Path,
    out: &mut impl Write,
) -> anyhow::Result<()> {
    let assignment = assignment.open()?;
    let path = binary.map_or_else(env::current_exe, Ok)?;
    let binary = fs::read(&path).with_context(|| format!("{}: cannot be read", path.display()))?;
    autograder::check_binary(&binary).map_err(|cause| {
        anyhow!(
            "{}: {cause}. Build cardring on Ubuntu 22.04, or for x86_64-unknown-linux-musl, and \
             name it with --binary.",
            path.display()
        )
    })?;
    disk::write(to, autograder::pack(&binary, &assignment.portable_files()?)?)?;
    let next = "Upload it under Configure Autograder, and set the autograder's points to 100. \
                It holds the whole assignment, so do not give it to students.";
    let title = assignment.scheme().title;
    Ok(writeln!(out, "Wrote {}, for \"{}\". {next}", to.display(), printable(&title))?)
}
