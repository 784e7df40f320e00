//! How many steps a run gets before it is stopped.
//!
//! A run that does not end costs as much as hundreds that do, and a program that has one usually
//! has many. So each run is first given a few times the steps that its program has needed so far. If
//! it uses those up it is made again in full, unless an earlier run that was has gone as badly.

use super::runner::Tried;
use crate::finding::Run;
use crate::run::execution::Stop;

/// What a program gets at least. Few games take a tenth of it.
const LEAST_STEPS: u64 = 100_000;
/// A history has about two events for each step, so this is about four times what a run took.
const STEPS_AN_EVENT: u64 = 2;

#[derive(Debug)]
pub struct Allowance {
    steps: u64,
    /// The worst that a short run has shown and its full one has borne out.
    proved: Option<Overrun>,
}

/// What it means for the student that a run was stopped, the worst last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Overrun {
    /// Another fault accounts for it, or it is excused.
    Explained,
    /// The program may only be slow.
    Doubtful,
    Hang,
}

impl Overrun {
    fn of(run: &Run) -> Self {
        match (run.hangs(), run.may_be_slow()) {
            (true, _) => Self::Hang,
            (_, true) => Self::Doubtful,
            _ => Self::Explained,
        }
    }
}

impl Allowance {
    pub fn new() -> Self {
        Self { steps: LEAST_STEPS, proved: None }
    }

    /// Makes a run, once or twice, with at most so many steps or else with all that there are.
    pub fn run<E>(
        &mut self,
        mut make: impl FnMut(Option<u64>) -> Result<Tried, E>,
    ) -> Result<Tried, E> {
        let mut tried = make(Some(self.steps))?;
        let is_spent = matches!(tried.execution.stop, Stop::Spins | Stop::OutOfTime);
        let short = is_spent.then(|| Overrun::of(&tried.run));
        if short > self.proved {
            drop(tried);
            tried = make(None)?;
            match tried.execution.stop.is_costly() {
                true => self.proved = self.proved.max(short.min(Some(Overrun::of(&tried.run)))),
                // Steps that use nothing shared leave no events.
                false => self.steps *= 2,
            }
        }
        if !tried.execution.stop.is_costly() {
            self.steps = self.steps.max(STEPS_AN_EVENT * tried.history.events.len() as u64);
        }
        Ok(tried)
    }
}
