//! `cardring demo`.

use std::io::Write;
use std::path::PathBuf;

use super::outputs::Outputs;
use super::{Exit, progress};
use crate::assignment::Assignment;
use crate::finding::Check;
use crate::games::ring::generator;
use crate::grade::{Options, Store};
use crate::jvm::Jdk;
use crate::platform::open_class;
use crate::report;
use crate::util::disk;

/// Grade a sample class, with right and wrong work. It needs nothing installed, but
/// with a JDK it also finds a race in a Java program
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cardring demo --out sample")]
pub struct Demo {
    /// The folder for the marks, and for the sample class itself
    #[arg(long, value_name = "DIR", default_value = "cardring-demo")]
    out: PathBuf,
}

impl Demo {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let assignment = Assignment::open("n-player")?;
        // A folder that is not ours is refused before the sample class is written to it.
        let store = Store::create(&self.out, true)?;
        let work = self.out.join("sample-class");
        for (name, text) in generator::class(assignment.ring()?) {
            disk::write(&work.join(name), text)?;
        }
        if Jdk::find().is_ok() {
            disk::write(
                &work.join("misses-a-wake-up/CardGame.java"),
                include_str!("CardGame.java"),
            )?;
        }
        let options = Options { fresh: true, ..Options::default() };
        let class = open_class(&work, &[], &|_| None)?;
        progress::grade(&assignment, &class, options, &store, None)?;
        let header = store.header()?;

        writeln!(out, "Graded the work in {}. One of the findings:\n", work.display())?;
        let records =
            header.students.iter().map(|id| store.record(id)).collect::<Result<Vec<_>, _>>()?;
        let runs = records.iter().flat_map(|record| &record.result.runs);
        let findings = || runs.clone().flat_map(|run| run.outcomes.findings());
        let race = findings().find(|finding| !finding.steps.is_empty());
        if let Some(finding) = race.or_else(|| findings().find(|it| it.check == Check::FinalPile)) {
            writeln!(out, "{}\n", report::finding(finding))?;
        }
        Outputs::default().write(&self.out, &store, &header, false, out)
    }
}
