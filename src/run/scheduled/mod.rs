//! The back end that runs a program under the scheduler, so that its marks are not luck.
//!
//! `campaign` picks the runs, within a `budget`, and `search` makes those of the systematic
//! search. `stage` makes run after run in one process, `account` turns each history into an
//! execution, and `runner` has it judged, within an `allowance` of steps. `races` tells its data races on the source.
//! `counterexample` finds the few delays that a fault needs, and `illustration` adds those to the
//! findings of a race.

mod account;
mod allowance;
mod budget;
mod campaign;
mod counterexample;
mod illustration;
mod races;
mod runner;
mod search;
mod stage;

use std::io;

pub use counterexample::Replay;
pub use search::Order;
pub use stage::Stage;

use self::campaign::Campaign;
use self::runner::Runner;
use super::case::{Case, Judge};
use crate::finding::Run;
use crate::schedule::{Coverage, Error, Schedule, Schedules};
use crate::util::text;

/// Schedules the programs of one class. Many threads may share it.
#[derive(Debug)]
pub struct Scheduler<'a> {
    settings: &'a Schedules,
    is_exploring: bool,
}

/// A program's scheduled runs.
#[derive(Debug, Default)]
pub struct Scheduled {
    pub runs: Vec<Run>,
    /// For each case that was searched.
    pub coverage: Vec<Coverage>,
    /// Two that end differently, or none.
    pub orders: Vec<Order>,
    /// Why some or all of them could not be made, as a clause that begins with "it".
    pub unsupported: Option<String>,
}

impl<'a> Scheduler<'a> {
    pub fn new(settings: &'a Schedules) -> Self {
        Self { settings, is_exploring: false }
    }

    /// For a caller that gives no marks. The search stops soon after its first error, and looks for
    /// orders that end differently. Findings are left without steps, for the caller to replay.
    pub fn exploring(self) -> Self {
        Self { is_exploring: true, ..self }
    }

    /// Searches each case and, unless that tries every order, runs it under aimed and seeded schedules.
    /// This goes on as far as the program stays within reach, and within its budget.
    pub fn examine(
        &self,
        stage: &Stage<'_>,
        cases: &[Case],
        judge: &dyn Judge,
    ) -> io::Result<Scheduled> {
        self.open(stage, cases, judge)?.finish()
    }

    /// The same, but it pauses once each case has been run.
    pub fn open<'s, 'c>(
        &'s self,
        stage: &'s Stage<'_>,
        cases: &'c [Case],
        judge: &'s dyn Judge,
    ) -> io::Result<Campaign<'s, 'c>> {
        Campaign::open(self, Runner::new(stage, self.settings, judge), cases)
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
    /// What the search proved, for the student.
    pub fn proof(&self, cases: usize, noun: &str) -> Option<String> {
        let proved = Vec::from_iter(self.coverage.iter().filter(|it| it.complete));
        let orders = text::count(proved.iter().map(|it| it.executions).sum(), "order");
        let cases = format!("{} of {}", proved.len(), text::count(cases, noun));
        (!proved.is_empty())
            .then(|| format!("every order of the threads was tried on {cases}: {orders} in all"))
    }
}
