//! Eagle's Wing as a [`Game`]. It has no threads, so it has no cases to schedule.

use std::io;
use std::path::Path;

use super::config::Wing;
use super::engine::Redeals;
use super::library::Library;
use super::{checks, snapshots};
use crate::finding::{Check, Evidence, StudentResult};
use crate::games::{Examination, FixtureRun, Game, StaleFile, Work};
use crate::run::{Native, Prober};
use crate::util::folder::Folder;
use crate::util::text::count;

impl Game for Wing {
    fn checks(&self) -> Vec<Check> {
        Check::made_from(&[Evidence::WingResults, Evidence::ExactResults])
    }

    fn evidence(&self, _: Work<'_>) -> Vec<Evidence> {
        let exact = self.exact.then_some(Evidence::ExactResults);
        [Evidence::WingResults].into_iter().chain(exact).collect()
    }

    fn begin<'a>(&'a self, prober: Prober<'a>) -> io::Result<Box<dyn Examination + 'a>> {
        Ok(Box::new(WingExamination { wing: self, native: prober.native }))
    }

    fn stale_files(&self, folder: &Folder) -> Vec<StaleFile> {
        let rules = match self.redeals {
            Redeals::AtMost(limit) => {
                format!("The waste may be turned over {}.", count(limit.into(), "time"))
            }
            Redeals::Unlimited => "The waste may be turned over any number of times.".to_owned(),
        };
        let library = self.library.as_ref().and_then(|it| it.stale(folder, self.redeals));
        StaleFile::handout(folder, &rules).into_iter().chain(library).collect()
    }

    fn snapshots(&self) -> FixtureRun {
        snapshots::play_all(self)
    }
}

struct WingExamination<'a> {
    wing: &'a Wing,
    native: Native<'a>,
}

impl Examination for WingExamination<'_> {
    fn conclude(&self, _: &Path, result: &mut StudentResult) -> io::Result<()> {
        let mut wing = self.wing.clone();
        match wing.library.take() {
            Some(library) if Library::is_used_by(self.native.program) => {
                (wing.exact, wing.redeals) = (true, library.redeals);
                result.evidence.insert(Evidence::ExactResults);
            }
            unused if !wing.exact => {
                let note = "the program does not use the library `playerAPI`, so whether it plays \
                            each game correctly could not be checked";
                result.notes.extend(unused.is_some().then(|| note.to_owned()));
                wing.library = unused;
            }
            _ => {}
        }
        result.runs.extend(checks::examine(&wing, |arguments| {
            let words: Vec<&str> = arguments.split_whitespace().collect();
            Ok(checks::Invocation::new(arguments, self.native.run_unattended(&words)?))
        })?);
        Ok(())
    }
}
