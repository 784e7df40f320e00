//! One student's work, from its files to an [`Outcome`].

use std::path::Path;

use super::{Outcome, Status, habits};
use crate::assignment::{Assignment, Game};
use crate::games::ring::submitted_output;
use crate::games::wing::checks as wing;
use crate::run::Runner;
use crate::run::scheduled::{Kept, Scheduler};
use crate::submission::{Class, Refusal, Student};

/// Grades the students of one class. Many threads may share it, a student to each.
pub struct Grader<'a> {
    assignment: &'a Assignment,
    runner: Runner<'a>,
    scheduler: Scheduler<'a>,
}

impl<'a> Grader<'a> {
    pub fn new(assignment: &'a Assignment) -> Self {
        Self { assignment, runner: Runner::new(assignment), scheduler: Scheduler::new(assignment) }
    }

    /// Whatever a later command needs of this work goes under `keep`, which does not exist yet.
    pub fn grade(&self, class: &Class, student: &Student, keep: &Path) -> Outcome {
        let work = match class.unpack(student) {
            Ok(work) => work,
            Err(Refusal::Student(why) | Refusal::Unreadable(why)) => {
                return Outcome::failed(Status::NoWork, why);
            }
            Err(ours) => return Outcome::failed(Status::GraderError, ours),
        };
        let mut outcome = self.run(&student.identity.id, work.path(), keep);
        habits::excuse(&mut outcome.runs);
        outcome.notes.splice(..0, work.unread.iter().cloned());
        outcome.review.extend(work.unread.iter().chain(&student.doubts).cloned());
        outcome
    }

    fn run(&self, id: &str, work: &Path, keep: &Path) -> Outcome {
        let program = match self.runner.build(id, work) {
            Ok(program) => program,
            Err(outcome) => return outcome,
        };
        match (&self.assignment.game, program) {
            (Game::Ring(ring), Some(mut program)) => {
                let outcome = self.scheduler.play(&self.runner, ring, id, &mut program);
                let is_replayable = outcome.runs.iter().any(|run| run.replay.is_some());
                match is_replayable.then(|| Kept(keep.to_owned()).save(self.assignment, work)) {
                    Some(Err(error)) => Outcome::failed(
                        Status::GraderError,
                        format!("cannot keep the work for replays: {}", error.kind()),
                    ),
                    _ => outcome,
                }
            }
            (Game::Wing(game), Some(program)) => wing::examine(game, &program),
            (Game::Wing(_), None) => Outcome::failed(Status::NoWork, "there is no program to run"),
            (Game::Ring(ring), None) => {
                submitted_output::grade(ring, &self.assignment.rubric, work).unwrap_or_else(
                    |error| {
                        Outcome::failed(
                            Status::GraderError,
                            format!("cannot read the work: {}", error.kind()),
                        )
                    },
                )
            }
        }
    }
}
