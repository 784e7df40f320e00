//! Giving a program's races their steps, so that the feedback shows how each comes about.

use super::counterexample::{Search, counterexample};
use super::runner::Runner;
use crate::finding::{Cause, Check, Finding, Run};
use crate::run::case::Case;
use crate::schedule::{Delay, Error, Schedule};

/// Each race takes some dozens of runs to shrink, so only the first few are.
const MAX_RACES: usize = 2;
const MAX_TRIALS: usize = 40;
/// More steps than this explain nothing at a glance.
const MAX_STEPS: usize = 12;

/// The simplest run so far to show each mistake.
#[derive(Default)]
pub struct Candidates<'a>(Vec<Candidate<'a>>);

struct Candidate<'a> {
    case: &'a Case,
    /// Which of the program's runs it is.
    run: usize,
    finding: Finding,
    delays: Vec<Delay>,
}

impl<'a> Candidates<'a> {
    /// Considers the findings of the program's run number `index`, which these delays gave.
    pub fn offer(&mut self, case: &'a Case, index: usize, run: &Run, delays: &[Delay]) {
        // A data race already shows its two accesses, and what follows from it is only listed.
        let wants_steps = |it: &&Finding| {
            it.check.row().racy
                && it.check != Check::DataRace
                && !matches!(it.follows, Some(Cause::Race(_)))
        };
        for finding in
            run.outcomes.findings().iter().filter(wants_steps).filter(|_| !case.is_hidden)
        {
            let known = self.0.iter().position(|it| it.finding.is_like(finding));
            let new = || Candidate {
                case,
                run: index,
                finding: finding.clone(),
                delays: delays.to_vec(),
            };
            match known {
                Some(known) if delays.len() < self.0[known].delays.len() => self.0[known] = new(),
                Some(_) => {}
                None => self.0.push(new()),
            }
        }
    }

    /// Adds steps to the findings in `runs` that other schedules of the same case do not show.
    pub fn illustrate(mut self, runner: &mut Runner<'_>, runs: &mut [Run]) -> Result<(), Error> {
        self.0.retain(|it| {
            let shows =
                |run: &Run| run.outcomes.findings().iter().any(|found| found.is_like(&it.finding));
            !it.delays.is_empty() && runs.iter().any(|run| run.name == it.case.name && !shows(run))
        });
        self.0.sort_by_key(|it| (!it.finding.is_error(), it.finding.check.row().rank));
        for Candidate { case, run, finding, delays } in self.0.into_iter().take(MAX_RACES) {
            let run = &mut runs[run];
            let schedule = Schedule(run.schedule().unwrap_or(1));
            // The steps stand under this finding, so they must be of the same players.
            let is_alike = |it: &Finding| it.is_like(&finding) && it.message == finding.message;
            let search = Search { case, schedule, delays, max_trials: MAX_TRIALS };
            let steps = counterexample(runner, search, is_alike)?.map(|it| it.steps);
            run.outcomes
                .illustrate(&finding, steps.filter(|it| it.len() <= MAX_STEPS).unwrap_or_default());
        }
        Ok(())
    }
}
