//! Giving a program's races their steps, so that the feedback shows how each comes about.

use super::counterexample::{Failure, counterexample};
use super::runner::{Runner, Tried};
use crate::finding::{Check, Finding, Run};
use crate::run::case::Case;
use crate::schedule::Error;

/// Each race takes some dozens of runs to shrink, so only the first few are.
const MAX_RACES: usize = 2;
const MAX_TRIALS: usize = 40;
/// More steps than this explain nothing at a glance.
const MAX_STEPS: usize = 12;

/// For each mistake, the run so far that is the easiest to shrink.
#[derive(Default)]
pub struct Candidates<'a>(Vec<Candidate<'a>>);

struct Candidate<'a> {
    failure: Failure<'a>,
    finding: Finding,
}

impl<'a> Candidates<'a> {
    pub fn offer(&mut self, case: &'a Case, tried: &Tried) {
        // A data race already shows its two accesses, and what follows from it is only listed.
        let findings = tried.run.outcomes.findings();
        let shown = findings.iter().filter(|it| it.check == Check::DataRace && it.is_error());
        let shown = Vec::from_iter(shown.map(|it| Some(it.cause())));
        let wants_steps = |it: &&Finding| {
            it.check.row().racy && it.check != Check::DataRace && !shown.contains(&it.follows)
        };
        for finding in findings.iter().filter(wants_steps).filter(|_| !case.is_hidden) {
            let known = self.0.iter().position(|it| it.finding.is_like(finding));
            let new = Candidate { failure: Failure::of(case, tried), finding: finding.clone() };
            match known {
                Some(known) if new.failure.effort() < self.0[known].failure.effort() => {
                    self.0[known] = new;
                }
                Some(_) => {}
                None => self.0.push(new),
            }
        }
    }

    /// Adds steps to the findings in `runs` that other schedules of the same case do not show.
    pub fn illustrate(mut self, runner: &mut Runner<'_>, runs: &mut [Run]) -> Result<(), Error> {
        self.0.retain(|it| {
            let shows =
                |run: &Run| run.outcomes.findings().iter().any(|found| found.is_like(&it.finding));
            let Failure { case, delays, .. } = &it.failure;
            !delays.is_empty() && runs.iter().any(|run| run.name == case.name && !shows(run))
        });
        self.0.sort_by_key(|it| (!it.finding.is_error(), it.finding.check.row().rank));
        for Candidate { failure, finding } in self.0.into_iter().take(MAX_RACES) {
            let origin = (&failure.case.name, Some(failure.schedule.0));
            let Some(run) = runs.iter_mut().find(|it| (&it.name, it.schedule()) == origin) else {
                continue;
            };
            // The steps stand under this finding, so they must be of the same players.
            let is_alike = |it: &Finding| it.is_like(&finding) && it.message == finding.message;
            let steps = counterexample(runner, failure, MAX_TRIALS, is_alike)?.map(|it| it.steps);
            run.outcomes
                .illustrate(&finding, steps.filter(|it| it.len() <= MAX_STEPS).unwrap_or_default());
        }
        Ok(())
    }
}
