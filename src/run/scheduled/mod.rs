//! The back end that runs a program under the scheduler, so that its marks are not luck.
//!
//! `stage` makes run after run in one process, `account` turns each history into an execution, and
//! `runner` has it judged. `search` makes the runs of the systematic search. `races` tells data races
//! on the source. `counterexample` finds the few delays that a fault needs, and `illustration` adds
//! those to the findings of a race.

mod account;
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

use self::illustration::Candidates;
use self::runner::{Runner, Tried};
use self::search::{Orders, budget, next_run};
use super::case::{Case, Judge};
use super::execution::Stop;
use crate::finding::{Check, Doubt, Outcome, Run};
use crate::schedule::{Coverage, Error, History, Schedule, Schedules, Search};
use crate::util::text;

/// A run that has to be stopped costs as much as a hundred others. Once a program has had this many,
/// each later case ends at its first such run. A run that takes its JVM with it costs as much, and
/// after this many of those no more cases are tried.
const MAX_COSTLY_RUNS: usize = 3;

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

    /// Searches each case and, unless that tries every order, runs it under each seeded schedule.
    /// This goes on as far as the program stays within reach.
    pub fn examine(
        &self,
        stage: &Stage<'_>,
        cases: &[Case],
        judge: &dyn Judge,
    ) -> io::Result<Scheduled> {
        let mut tally = Tally::default();
        let mut runner = Runner::new(stage, self.settings, judge);
        let (mut lost, mut too_long) = (0, 0);
        for case in cases {
            let first = tally.scheduled.runs.len();
            let searched = self.search(&mut runner, case, &mut tally);
            let proof = searched.as_ref().ok().copied().flatten().filter(|it| it.complete);
            let sampled = self.sample(&mut runner, case, proof, &mut tally);
            // Reports quote the first run to show a fault. That is the simplest or, where the
            // findings get steps of their own, a seeded one, which is the quicker to replay.
            let mut runs = std::mem::take(&mut tally.runs);
            runs.sort_by_key(|(run, delays)| {
                (self.is_exploring.then_some(*delays), run.schedule())
            });
            let scheduled = &mut tally.scheduled;
            scheduled.runs.extend(runs.into_iter().map(|(run, _)| run));
            match sampled.and(searched) {
                Ok(coverage) => scheduled.coverage.extend(coverage),
                Err(error) => {
                    scheduled.note(error)?;
                    lost += 1;
                }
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
        let Tally { mut scheduled, races, .. } = tally;
        if !self.is_exploring
            && let Err(error) = races.illustrate(&mut runner, &mut scheduled.runs)
        {
            scheduled.note(error)?;
        }
        if 2 * too_long > cases.len() {
            scheduled.unsupported.get_or_insert_with(|| "it takes too many steps".to_owned());
        }
        Ok(scheduled)
    }

    fn search<'c>(
        &self,
        runner: &mut Runner<'_>,
        case: &'c Case,
        tally: &mut Tally<'c>,
    ) -> Result<Option<Coverage>, Error> {
        let output = runner.judge.searches(case).filter(|_| tally.stopped < MAX_COSTLY_RUNS);
        let Some(output) = output else { return Ok(None) };
        let mut search = Search::new(output, budget(output, self.settings.count));
        let mut orders = Orders::default();
        while let Some(tried) = next_run(runner, case, &mut search)? {
            if self.is_exploring && tried.run.outcomes.has_errors() {
                search.limit(budget(output, 1));
            } else if self.is_exploring {
                orders.offer(runner, &tried);
            }
            if tally.add(case, tried).is_none() {
                break;
            }
        }
        tally.scheduled.orders = orders.found;
        Ok(Some(search.coverage()))
    }

    /// After a proof, all that is left to try is waits that end unasked.
    fn sample<'c>(
        &self,
        runner: &mut Runner<'_>,
        case: &'c Case,
        proof: Option<Coverage>,
        tally: &mut Tally<'c>,
    ) -> Result<(), Error> {
        let adds = |it: &Schedule| {
            let wakes = it.wakes_spuriously(self.settings) && it.base_schedule().is_none();
            proof.is_none_or(|proof| proof.has_waits && wakes)
        };
        let mut before = None;
        for schedule in (1..=u64::from(self.settings.count)).map(Schedule).filter(adds) {
            before = tally.add(case, runner.run_schedule(case, schedule, before.as_ref())?);
            if before.is_none() {
                break;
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

/// One program's runs so far.
#[derive(Default)]
struct Tally<'c> {
    scheduled: Scheduled,
    /// Those of the present case, each with its number of delays.
    runs: Vec<(Run, usize)>,
    races: Candidates<'c>,
    /// How many runs had to be stopped.
    stopped: usize,
}

impl<'c> Tally<'c> {
    /// Keeps the run, and gives its history unless the case is to have no more runs.
    fn add(&mut self, case: &'c Case, tried: Tried) -> Option<History> {
        let stop = tried.execution.stop;
        let was_stopped = matches!(stop, Stop::PlaysOn | Stop::Spins | Stop::OutOfTime);
        // Shrinking such a run would mean making it dozens of times.
        if !was_stopped {
            self.races.offer(case, &tried);
        }
        self.runs.push((tried.run, tried.history.delays.len()));
        let is_costly = was_stopped && case.input.length.sample_steps.is_none();
        self.stopped += usize::from(is_costly);
        (!is_costly || self.stopped < MAX_COSTLY_RUNS).then_some(tried.history)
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

    /// Keeps the first reason that the program was unsupported. Our own failure is passed on.
    fn note(&mut self, error: Error) -> io::Result<()> {
        match error {
            Error::Io(error) => return Err(error),
            Error::Unsupported(why) => self.unsupported.get_or_insert_with(|| why.to_string()),
        };
        Ok(())
    }
}
