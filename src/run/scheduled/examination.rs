//! Which runs one program gets, and in what order.

use std::io;

use super::budget::{Budget, MAX_COSTLY_RUNS};
use super::illustration::Candidates;
use super::runner::{OnCase, Runner, Tried};
use super::search::{Orders, next_run};
use super::{Scheduled, Scheduler};
use crate::finding::{Check, Doubt, Ending, Outcome, Run};
use crate::run::case::Case;
use crate::schedule::{Coverage, Error, History, Plan, Schedule, Search, Target};

pub struct Examination<'a, 'c> {
    scheduler: &'a Scheduler<'a>,
    runner: Runner<'a>,
    budget: Budget,
    races: Candidates<'c>,
    scheduled: Scheduled,
    /// How many cases have left the scheduler's reach.
    lost: usize,
}

/// One case's runs.
struct Trial<'c> {
    case: &'c Case,
    /// Each with its number of delays.
    runs: Vec<(Run, usize)>,
    /// What the search showed, if it tried every order.
    proof: Option<Coverage>,
    /// The seeded schedule that is to come, and the events of those before it.
    next: Option<(Schedule, Plan)>,
    spent: usize,
}

impl<'a, 'c> Examination<'a, 'c> {
    pub fn new(scheduler: &'a Scheduler<'a>, runner: Runner<'a>) -> Self {
        let (races, scheduled, lost) = Default::default();
        Self { scheduler, runner, budget: Budget::new(scheduler.settings), races, scheduled, lost }
    }

    /// Each case gets one seeded schedule, whatever that costs. Each further one goes to the case
    /// that has cost least so far, so it is only a program's longest games that may get fewer.
    pub fn run(mut self, cases: &'c [Case]) -> io::Result<Scheduled> {
        let mut trials = Vec::new();
        for case in cases {
            let mut trial = Trial { case, runs: Vec::new(), proof: None, next: None, spent: 0 };
            self.attempt(|it| it.search(&mut trial))?;
            trial.next = self.after(&trial, Schedule(0), None);
            self.attempt(|it| it.sample(&mut trial))?;
            trials.push(trial);
        }
        while !self.budget.is_spent()
            && self.lost < MAX_COSTLY_RUNS
            && let Some(trial) =
                trials.iter_mut().filter(|it| it.next.is_some()).min_by_key(|it| it.spent)
        {
            self.attempt(|it| it.sample(trial))?;
        }
        self.conclude(trials)
    }

    /// Keeps the first reason that the program was unsupported. Our own failure is passed on.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Error>) -> io::Result<()> {
        match (self.lost < MAX_COSTLY_RUNS).then(|| work(self)) {
            Some(Err(Error::Io(ours))) => return Err(ours),
            Some(Err(Error::Unsupported(why))) => {
                self.scheduled.unsupported.get_or_insert_with(|| why.to_string());
                self.lost += 1;
            }
            None | Some(Ok(())) => {}
        }
        Ok(())
    }

    fn search(&mut self, trial: &mut Trial<'c>) -> Result<(), Error> {
        let Scheduler { settings, is_exploring } = *self.scheduler;
        let output = self.runner.judge.searches(trial.case);
        let Some(output) = output.filter(|_| self.budget.allows_a_search()) else { return Ok(()) };
        let mut search = Search::new(output, Budget::of_a_search(output, settings.count));
        let mut orders = Orders::default();
        while let Some(tried) = next_run(&mut self.runner, trial.case, &mut search)? {
            if is_exploring && tried.run.outcomes.has_errors() {
                search.limit(Budget::of_a_search(output, 1));
            } else if is_exploring {
                orders.offer(&self.runner, &tried);
            }
            if self.keep(trial, tried).is_none() {
                break;
            }
        }
        self.scheduled.orders = orders.found;
        self.scheduled.coverage.push(search.coverage());
        trial.proof = Some(search.coverage()).filter(|it| it.complete);
        Ok(())
    }

    /// Runs the case's next seeded schedule, if it has one.
    fn sample(&mut self, trial: &mut Trial<'c>) -> Result<(), Error> {
        let Some((schedule, plan)) = trial.next.take() else { return Ok(()) };
        let tried = OnCase { runner: &mut self.runner, case: trial.case, schedule }.run(&plan)?;
        trial.spent += tried.history.events.len();
        self.budget.spend(&tried);
        // With one thread there is only one order.
        let history = self.keep(trial, tried).filter(|it| it.threads.len() > 1);
        trial.next = history.and_then(|it| self.after(trial, schedule, Some(&it)));
        Ok(())
    }

    /// The seeded schedule to follow this one. After a proof, all that is left to try is waits that
    /// end unasked.
    fn after(
        &self,
        trial: &Trial<'_>,
        Schedule(last): Schedule,
        history: Option<&History>,
    ) -> Option<(Schedule, Plan)> {
        let settings = self.scheduler.settings;
        let next = (last + 1..=settings.count.into()).map(Schedule).find(|it| {
            let wakes = it.wakes_spuriously(settings) && it.base_schedule().is_none();
            trial.proof.is_none_or(|proof| proof.has_waits && wakes)
        })?;
        Some((next, self.runner.plan(trial.case, next, history)))
    }

    /// Keeps the run, and gives its history unless the case is to have no more runs.
    fn keep(&mut self, trial: &mut Trial<'c>, tried: Tried) -> Option<History> {
        let stop = tried.execution.stop;
        // Shrinking a costly run would mean making it dozens of times.
        if !stop.is_costly() {
            self.races.offer(trial.case, &tried);
        }
        trial.runs.push((tried.run, tried.history.delays.len()));
        let is_meant_to_go_on = trial.case.input.length.sample_steps.is_some();
        (is_meant_to_go_on || self.budget.allows_another(stop)).then_some(tried.history)
    }

    fn conclude(mut self, trials: Vec<Trial<'c>>) -> io::Result<Scheduled> {
        let is_exploring = self.scheduler.is_exploring;
        let overran = |(run, _): &(Run, usize)| {
            let ending = run.outcomes.of(Check::Finishes);
            run.ending == Some(Ending::Endless)
                && matches!(ending, Some(Outcome::Unknown { doubt: Doubt::Grave, .. }))
        };
        if 2 * trials.iter().filter(|it| it.runs.iter().all(overran)).count() > trials.len() {
            self.scheduled.unsupported.get_or_insert_with(|| "it takes too many steps".to_owned());
        }
        for Trial { mut runs, .. } in trials {
            // Reports quote the first run to show a fault. That is the simplest or, where the
            // findings get steps of their own, a seeded one, which is the quicker to replay.
            runs.sort_by_key(|(run, delays)| (is_exploring.then_some(*delays), run.schedule()));
            self.scheduled.runs.extend(runs.into_iter().map(|(run, _)| run));
        }
        if !is_exploring {
            let races = std::mem::take(&mut self.races);
            self.lost = 0;
            self.attempt(|it| races.illustrate(&mut it.runner, &mut it.scheduled.runs))?;
        }
        Ok(self.scheduled)
    }
}
