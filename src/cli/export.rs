//! `cardring export`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, anyhow, bail};

use super::outputs::warn;
use super::{AssignmentArg, Exit};
use crate::grade::{Store, file_stem};
use crate::platform::gradescope::autograder;
use crate::platform::{Recipient, Zip};
use crate::util::disk;
use crate::util::text::count;

/// Pack students' feedback, or an autograder, for a platform
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:
  cardring export feedback marks --for moodle --out feedback.zip
  cardring export gradescope -a coursework --out autograder.zip")]
pub enum Export {
    /// Pack the students' pages, named for the platform's re-upload
    #[command(after_help = "Example:
  cardring export feedback marks --for moodle --out feedback.zip")]
    Feedback {
        /// A folder that `grade` wrote from that platform's download
        dir: PathBuf,
        /// The platform
        #[arg(long = "for", value_name = "PLATFORM")]
        platform: Recipient,
        /// The zip to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Pack the assignment and cardring itself as a Gradescope autograder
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

impl Export {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        match self {
            Self::Feedback { dir, platform, out: zip } => feedback(&dir, platform, &zip, out),
            Self::Gradescope { out: zip, binary, assignment } => {
                gradescope(&assignment, binary, &zip, out)
            }
        }?;
        Ok(Exit::Clean)
    }
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("{}: cannot be read", path.display()))
}

fn feedback(
    dir: &Path,
    platform: Recipient,
    to: &Path,
    out: &mut impl Write,
) -> anyhow::Result<()> {
    let store = Store::open(dir)?;
    let (mut zip, mut pages, mut left_out) = (Zip::new(), 0, Vec::new());
    for id in &store.header()?.students {
        let student = store.record(id)?.student;
        match platform.page_name(&student) {
            Ok(name) => {
                let page = dir.join("feedback").join(file_stem(id) + ".html");
                zip.add(&name, 0o644, &read(&page)?)?;
                pages += 1;
            }
            Err(why) => {
                left_out.push(format!("the page of {} is left out: {why}", student.title()))
            }
        }
    }
    if pages == 0 {
        bail!("{}: {}", dir.display(), left_out.first().map_or("has no students", String::as_str));
    }
    left_out.into_iter().for_each(warn);
    disk::write(to, zip.finish()?)?;
    let menu = match platform {
        Recipient::Canvas => "Re-Upload Submissions",
        Recipient::Moodle => "Upload multiple feedback files in a zip",
    };
    let pages = count(pages, "page");
    Ok(writeln!(out, "Wrote {}, with {pages}. Upload it under {menu}.", to.display())?)
}

fn gradescope(
    assignment: &AssignmentArg,
    binary: Option<PathBuf>,
    to: &Path,
    out: &mut impl Write,
) -> anyhow::Result<()> {
    let assignment = assignment.open()?;
    let path = binary.map_or_else(env::current_exe, Ok)?;
    let binary = read(&path)?;
    autograder::check_binary(&binary).map_err(|cause| {
        anyhow!(
            "{}: {cause}. Build cardring on Ubuntu 22.04, or for x86_64-unknown-linux-musl, and \
             name it with --binary.",
            path.display()
        )
    })?;
    disk::write(to, autograder::pack(&binary, &assignment.files()?)?)?;
    let next = "Upload it under Configure Autograder, and set the autograder's points to 100.";
    Ok(writeln!(out, "Wrote {}. {next}", to.display())?)
}
