//! Eagle's Wing as a [`Game`]. It has no threads, so it has no cases to schedule.

use std::io;
use std::path::Path;

use super::config::Wing;
use super::{checks, snapshots};
use crate::check::{Check, Evidence};
use crate::games::{Examination, FixtureRun, Game, Render, Work};
use crate::result::{Status, StudentResult};
use crate::run::Native;

impl Game for Wing {
    fn checks(&self) -> Vec<Check> {
        Check::made_from(&[Evidence::WingResults, Evidence::ExactResults])
    }

    fn evidence(&self, _: Work<'_>) -> Vec<Evidence> {
        let exact = self.exact.then_some(Evidence::ExactResults);
        [Evidence::WingResults].into_iter().chain(exact).collect()
    }

    fn judge_files(&self, _: &Path) -> io::Result<StudentResult> {
        Ok(StudentResult::failed(Status::NoWork, "there is no program to run"))
    }

    fn begin<'a>(&'a self, native: Native<'a>) -> io::Result<Box<dyn Examination + 'a>> {
        Ok(Box::new(WingExamination { wing: self, native }))
    }

    fn snapshots(&self, _: Render) -> FixtureRun {
        snapshots::play_all(self)
    }
}

struct WingExamination<'a> {
    wing: &'a Wing,
    native: Native<'a>,
}

impl Examination for WingExamination<'_> {
    fn conclude(&self, _: &Path, result: &mut StudentResult) -> io::Result<()> {
        result.runs.extend(checks::examine(self.wing, |arguments| {
            let words: Vec<&str> = arguments.split_whitespace().collect();
            Ok(checks::Trial::new(arguments, self.native.run_unattended(&words)?))
        })?);
        Ok(())
    }
}
