//! Grading a Java program on seeded schedules, so that its marks are not luck.
//!
//! | File | Job |
//! |---|---|
//! | `schedule` | what a schedule's number means |
//! | `table` | one program in one JVM, playing and judging game after game |
//! | `findings` | hangs, crashes, races and shared threads, on the student's source |
//! | `replay` | one game again, and the few switches that its faults need |
//! | `kept` | what a replay needs from the output folder |

mod findings;
mod kept;
mod replay;
mod table;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io;
use std::sync::OnceLock;

pub use kept::Kept;
pub use replay::{Counterexample, Replay};
pub use table::DeckSchedule;

use self::table::{Judged, Table};
use super::{Program, Purpose, Runner};
use crate::assignment::{Assignment, Folder};
use crate::finding::{Check, Severity};
use crate::games::ring::{Fixture, Ring};
use crate::grade::{Outcome, Run, Status};
use crate::jvm::{Error, Runtime, Schedulable};
use crate::schedule::Schedules;
use crate::schedule::{Delay, Ending};
use crate::text;

/// A game that has to be stopped costs as much as a hundred others. Once a program has had this
/// many, each deck is left at its next.
const MAX_STOPPED: usize = 3;

/// Plays the programs of one class under the scheduler. Many threads may share it.
#[derive(Debug)]
pub struct Scheduler<'a> {
    assignment: &'a Assignment,
    /// Compiled for the first program that needs it.
    runtime: OnceLock<Result<Runtime, String>>,
}

impl<'a> Scheduler<'a> {
    pub fn new(assignment: &'a Assignment) -> Self {
        Self { assignment, runtime: OnceLock::new() }
    }

    /// All the runs of the student `id`'s program: scheduled ones for marks with native ones as a
    /// cross-check or, where it cannot be scheduled, native ones for marks.
    pub fn play(
        &self,
        runner: &Runner<'_>,
        ring: &Ring,
        id: &str,
        program: &mut Program,
    ) -> Outcome {
        let settings = &self.assignment.schedules;
        if settings.count == 0 || program.java().is_none() {
            return noting_luck(runner.play(ring, program, Purpose::Marks), None);
        }
        let purpose = if settings.charge_native { Purpose::Marks } else { Purpose::CrossCheck };
        let mut outcome = runner.play(ring, program, purpose);
        if outcome.status != Status::Graded {
            return outcome;
        }
        let unsupported =
            match program.has_played.then(|| self.play_decks(runner, ring, id, program)) {
                Some(Ok(runs)) => {
                    let is_a_game =
                        |run: &&mut Run| ring.fixtures.iter().any(|it| it.name == run.deck);
                    for native in outcome.runs.iter_mut().filter(is_a_game) {
                        native.counts &= settings.charge_native;
                    }
                    outcome.runs.splice(..0, runs);
                    return outcome;
                }
                Some(Err(Error::Io(error))) => return Outcome::failed(Status::GraderError, error),
                Some(Err(unsupported)) => Some(unsupported),
                None => None,
            };
        if purpose == Purpose::CrossCheck {
            outcome = runner.play(ring, program, Purpose::Marks);
        }
        noting_luck(outcome, unsupported)
    }

    fn play_decks(
        &self,
        runner: &Runner<'_>,
        ring: &Ring,
        id: &str,
        program: &Program,
    ) -> Result<Vec<Run>, Error> {
        let schedulable = self.prepare(runner, program)?;
        let mut table = Table::new(ring, program, &schedulable)?;
        let (settings, mut games) = (&self.assignment.schedules, Vec::new());
        let mut stopped = 0;
        for fixture in &ring.fixtures {
            let mut before = None;
            for number in 1..=u64::from(settings.count) {
                let Judged { mut run, outcome, .. } = table.play_schedule(
                    DeckSchedule { fixture, number },
                    settings,
                    before.as_ref(),
                )?;
                let was_stopped =
                    matches!(outcome.ending, Ending::Endless | Ending::Livelock | Ending::Overrun);
                stopped += usize::from(was_stopped);
                if !run.verdict.findings.is_empty() {
                    run.replay = Some(self.replay_command(id, fixture, number));
                }
                let spurious = outcome.script().iter().any(Delay::is_spurious_wake_up);
                games.push((run, Harshness { spurious, stalled: outcome.stalled }));
                before = Some(outcome);
                if was_stopped && stopped >= MAX_STOPPED {
                    break;
                }
            }
        }
        Ok(owning_up(games, settings))
    }

    fn prepare<'p>(
        &'p self,
        runner: &Runner<'_>,
        program: &'p Program,
    ) -> Result<Schedulable<'p>, Error> {
        let build = program.java().ok_or_else(|| io::Error::other("only Java can be scheduled"))?;
        let runtime = self.runtime.get_or_init(|| {
            Runtime::compile(runner.compiler()?).map_err(|error| error.to_string())
        });
        runtime.as_ref().map_err(|error| io::Error::other(error.clone()))?.prepare(build)
    }

    /// It is typed in the output folder, or in the student's own. The path of an instructor's
    /// assignment cannot be in it, so the output folder keeps a copy.
    fn replay_command(&self, id: &str, fixture: &Fixture, number: u64) -> String {
        let assignment = match &self.assignment.folder {
            Folder::BuiltIn(folder) => format!(" -a {}", folder.path().display()),
            Folder::OnDisk(_) => String::new(),
        };
        let (id, deck) = (text::shell_word(id), text::shell_word(&fixture.name));
        format!("cardring replay{assignment} --student={id} --deck={deck} --schedule={number}")
    }
}

/// Says that marks came from native runs, and why.
fn noting_luck(mut outcome: Outcome, why: Option<Error>) -> Outcome {
    if outcome.status == Status::Graded {
        let luck =
            "its marks come from native runs, in which a race may show one time and not the next";
        outcome.notes.push(match why {
            Some(why) => format!("{why}; so {luck}"),
            None => format!("the program was not scheduled, so {luck}"),
        });
    }
    outcome
}

/// The legal but unusual things that happened in a run.
#[derive(Clone, Copy, Debug)]
struct Harshness {
    spurious: bool,
    stalled: bool,
}

/// Adds a note to each finding that only harsh schedules showed.
fn owning_up(games: Vec<(Run, Harshness)>, settings: &Schedules) -> Vec<Run> {
    let mut always: BTreeMap<(Check, Severity), Harshness> = BTreeMap::new();
    for (run, harshness) in &games {
        for finding in &run.verdict.findings {
            let all = always.entry((finding.check, finding.severity)).or_insert(*harshness);
            all.spurious &= harshness.spurious;
            all.stalled &= harshness.stalled;
        }
    }
    let mut runs: Vec<Run> = games.into_iter().map(|(run, _)| run).collect();
    for finding in runs.iter_mut().flat_map(|run| &mut run.verdict.findings) {
        let Harshness { spurious, stalled } = always[&(finding.check, finding.severity)];
        if spurious {
            finding.notes.push("this showed only where `wait` or `await` returned with no notification; that is rare, but Java allows it".to_owned());
        } else if stalled {
            finding.notes.push(format!("this showed only where a thread was held up while others slept, for at most {} ms, as a busy machine may do", settings.stall_ms));
        }
    }
    runs
}
