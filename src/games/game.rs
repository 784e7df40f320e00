//! What grading needs of any game.

use std::io;
use std::path::Path;

use super::handout::StaleFile;
use super::snapshots::FixtureRun;
use crate::finding::{Check, Evidence, Status, StudentResult};
use crate::run::{Case, Judge, Launch, Prober};
use crate::util::folder::Folder;

/// A kind of work, which with the assignment decides the checks that apply.
#[derive(Clone, Copy, Debug)]
pub enum Work<'a> {
    /// The output of a program that the student ran.
    Files,
    Program {
        launch: &'a Launch,
        /// Whether the assignment schedules programs in its language.
        is_scheduled: bool,
    },
}

/// What students are asked to program, as one assignment sets it.
pub trait Game: Sync {
    /// The checks that a rubric may price.
    fn checks(&self) -> Vec<Check>;

    /// What one of its inputs is called, which is also the flag by which `replay` takes it.
    fn case_noun(&self) -> &'static str {
        "case"
    }

    /// What work of this kind can show.
    fn evidence(&self, work: Work<'_>) -> Vec<Evidence>;

    /// Judges work that holds no program. The result lists any evidence beyond its kind's.
    fn judge_files(&self, _work: &Path) -> io::Result<StudentResult> {
        Ok(StudentResult::failed(Status::NoWork, "there is no program to run"))
    }

    /// Finds out how a program is to be run.
    fn begin<'a>(&'a self, prober: Prober<'a>) -> io::Result<Box<dyn Examination + 'a>>;

    /// The files for students in the assignment's `folder` that no longer follow from its rules.
    fn stale_files(&self, _folder: &Folder) -> Vec<StaleFile> {
        Vec::new()
    }

    /// Plays the game's own reference, to compare with the snapshots.
    fn snapshots(&self) -> FixtureRun;
}

/// One game's examination of one program.
pub trait Examination {
    /// The inputs on which every back end runs the program, and their judge. There are none if the
    /// game has none, or if the program could not be started.
    fn cases(&self) -> Option<(Vec<Case>, &dyn Judge)> {
        None
    }

    /// The case of this name, if it is one that the game itself has run as it concludes.
    fn case(&self, _name: &str) -> Option<Case> {
        None
    }

    /// Adds to the runs of the cases whatever else the game tries, or looks for in the `work`.
    fn conclude(&self, work: &Path, result: &mut StudentResult) -> io::Result<()>;
}
