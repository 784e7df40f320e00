//! The back end that runs a program under seeded schedules, so that its marks are not luck.
//!
//! `stage` makes run after run in one process, `account` turns each history into an execution, and
//! `runner` has it judged. `races` tells its data races on the source. `counterexample` finds the
//! few delays that a fault needs, and `illustration` adds those to the findings of a race.

mod account;
mod counterexample;
mod illustration;
mod races;
mod runner;
mod stage;

use std::io;

pub use counterexample::Replay;
pub use stage::Stage;

use self::illustration::Candidates;
use self::runner::{Runner, Tried};
use super::case::{Case, Judge};
use super::execution::Stop;
use crate::finding::{Check, Doubt, Outcome, Run};
use crate::schedule::{Error, Schedule, Schedules};

/// A run that has to be stopped costs as much as a hundred others. Once a program has had this many,
/// each later case ends at its first such run. A run that takes its JVM with it costs as much, and
/// after this many of those no more cases are tried.
const MAX_COSTLY_RUNS: usize = 3;

/// Schedules the programs of one class. Many threads may share it.
#[derive(Debug)]
pub struct Scheduler<'a> {
    settings: &'a Schedules,
    adds_steps: bool,
}

/// A program's scheduled runs.
#[derive(Debug, Default)]
pub struct Scheduled {
    pub runs: Vec<Run>,
    /// Why some or all of them could not be made, as a clause that begins with "it".
    pub unsupported: Option<String>,
}

impl<'a> Scheduler<'a> {
    pub fn new(settings: &'a Schedules) -> Self {
        Self { settings, adds_steps: true }
    }

    /// Leaves findings without their steps, for a caller that replays them itself.
    pub fn without_steps(self) -> Self {
        Self { adds_steps: false, ..self }
    }

    /// Runs each case under each schedule, as far as the program stays within reach.
    pub fn examine(
        &self,
        stage: &Stage<'_>,
        cases: &[Case],
        judge: &dyn Judge,
    ) -> io::Result<Scheduled> {
        let mut scheduled = Scheduled::default();
        let mut runner = Runner::new(stage, self.settings, judge);
        let (mut stopped, mut lost, mut too_long) = (0, 0, 0);
        let mut races = Candidates::default();
        for case in cases {
            let first = scheduled.runs.len();
            if let Err(error) =
                self.examine_case(&mut runner, case, &mut stopped, &mut scheduled, &mut races)
            {
                scheduled.note(error)?;
                lost += 1;
            }
            let overran = |run: &Run| {
                let ending = run.outcomes.of(Check::Finishes);
                matches!(ending, Some(Outcome::Unknown { doubt: Doubt::Grave, .. }))
            };
            too_long += usize::from(scheduled.runs[first..].iter().all(overran));
            if lost >= MAX_COSTLY_RUNS {
                break;
            }
        }
        if self.adds_steps
            && let Err(error) = races.illustrate(&mut runner, &mut scheduled.runs)
        {
            scheduled.note(error)?;
        }
        if 2 * too_long > cases.len() {
            scheduled.unsupported.get_or_insert_with(|| "it takes too many steps".to_owned());
        }
        Ok(scheduled)
    }

    fn examine_case<'c>(
        &self,
        runner: &mut Runner<'_>,
        case: &'c Case,
        stopped: &mut usize,
        scheduled: &mut Scheduled,
        races: &mut Candidates<'c>,
    ) -> Result<(), Error> {
        let mut before = None;
        for schedule in (1..=u64::from(self.settings.count)).map(Schedule) {
            let Tried { run, history, execution } =
                runner.run_schedule(case, schedule, before.as_ref())?;
            let was_stopped =
                matches!(execution.stop, Stop::PlaysOn | Stop::Spins | Stop::OutOfTime);
            // Shrinking such a run would mean making it dozens of times.
            if !was_stopped {
                races.offer(case, scheduled.runs.len(), &run, &history.script());
            }
            scheduled.runs.push(run);
            before = Some(history);
            if was_stopped && case.input.length.sample_steps.is_none() {
                *stopped += 1;
                if *stopped >= MAX_COSTLY_RUNS {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Runs one schedule again. Its faults are explained only if `explains`.
    pub fn replay(
        &self,
        stage: &Stage<'_>,
        (case, schedule): (&Case, Schedule),
        judge: &dyn Judge,
        explains: bool,
    ) -> Result<Replay, Error> {
        let mut runner = Runner::new(stage, self.settings, judge);
        counterexample::replay(&mut runner, case, schedule, explains)
    }
}

impl Scheduled {
    /// Keeps the first reason that the program was unsupported. Our own failure is passed on.
    fn note(&mut self, error: Error) -> io::Result<()> {
        match error {
            Error::Io(error) => return Err(error),
            Error::Unsupported(why) => self.unsupported.get_or_insert_with(|| why.to_string()),
        };
        Ok(())
    }
}
