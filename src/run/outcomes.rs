//! What an execution shows whatever its game: how it ended, and how its threads shared their data.

use super::case::Judge;
use super::execution::{Execution, Stop};
use super::threading::DataRace;
use crate::finding::{Cause, Check, Doubt, Ending, Finding, Outcome, Outcomes, Severity};
use crate::schedule::Harm;

const MAY_BE_SLOW: &str = "the program was still going when its time ran out, and may only be slow";
const NEEDS_A_TIME_OUT: &str =
    "this is not charged, as a thread was held up until a time limit of the program's had run out";

impl Execution {
    /// The outcomes of a run in which `judge` has `found` these things, and has made this of the
    /// ending's [`fault`](Self::fault). It is left to the judge to pass its own checks.
    pub fn outcomes(
        &self,
        judge: &dyn Judge,
        mut found: Vec<Finding>,
        fault: Option<Finding>,
    ) -> Outcomes {
        let Some(threading) = &self.threading else { return self.with_ending(found, fault) };
        let races = threading.races(judge.check_of_ties().is_none());
        let mut fault = fault.or_else(|| threading.hidden_hang.clone());
        found.extend(self.unseen_death().filter(|_| self.ending() == Ending::Finished));
        for error in found.iter_mut().chain(&mut fault).filter(|it| it.is_error()) {
            if threading.analysis.outlasted_limit {
                *error = error.clone().into_warning().note(NEEDS_A_TIME_OUT);
            } else if matches!(error.follows, None | Some(Cause::CutShort))
                && let Some(cause) = self.race_behind(error, &races, judge)
            {
                error.follows = Some(cause);
            }
        }
        found.extend(races.iter().map(|race| Finding {
            severity: match race.finding.is_error() {
                true => Severity::Error,
                false => judge.severity(Check::DataRace),
            },
            follows: judge.cause_of_race(threading, &race.race),
            ..race.finding.clone()
        }));
        let severity = judge.severity(Check::BusyWait);
        found.extend(threading.busy_waits.iter().map(|it| Finding { severity, ..it.clone() }));

        let outcomes = self.with_ending(found, fault);
        let checks = [Check::DataRace, Check::BusyWait];
        match self.kept_threads_idle(&outcomes) {
            Some(blocked) => outcomes.with(checks, &blocked),
            None if threading.threads() > 1 => outcomes.passing(checks),
            None => outcomes,
        }
    }

    /// The race that `error` follows from. A tie that is not `reported` as one goes by its own check.
    fn race_behind(
        &self,
        error: &Finding,
        reported: &[&DataRace],
        judge: &dyn Judge,
    ) -> Option<Cause> {
        let threading = self.threading.as_ref()?;
        let crash = self.crashes.first().filter(|_| error.check == Check::Finishes);
        let is_behind = |it: &&DataRace| {
            it.race.has_struck && judge.can_spoil(&it.race, error.check)
                || crash.is_some_and(|crash| threading.dies_of(crash, &it.race))
        };
        let DataRace { finding, race } = threading.races(true).into_iter().find(is_behind)?;
        let is_charged = |it: &&DataRace| it.finding.is_like(finding);
        match race.harm == Harm::StaleTest && !reported.iter().any(is_charged) {
            true => judge.check_of_ties().filter(|&it| it != error.check).map(Cause::breach_of),
            false => Some(finding.cause()),
        }
    }

    /// The outcome of a check on threads, if a fault kept them from getting to work.
    pub fn kept_threads_idle(&self, outcomes: &Outcomes) -> Option<Outcome> {
        let threading = self.threading.as_ref()?;
        if threading.threads() == 1 {
            let first = outcomes.errors().min_by_key(|error| error.check != Check::Threads)?;
            return Some(Outcome::blocked(first.check, "no thread was started"));
        }
        let blocked = Outcome::blocked(Check::Finishes, "no two threads got as far as their work");
        let has_raced = !threading.races.is_empty();
        (outcomes.fails(Check::Finishes) && threading.workers() < 2 && !has_raced)
            .then_some(blocked)
    }

    /// The outcomes of what was `found`, and of the ending's `fault`.
    ///
    /// This alone decides what running out of time means. The program was still getting on, so it
    /// is not accused. But that is also how some hangs look, so no other run can clear it, unless
    /// an earlier fault in this one accounts for it.
    pub fn with_ending(&self, mut found: Vec<Finding>, fault: Option<Finding>) -> Outcomes {
        let is_slow = self.stop == Stop::OutOfTime && self.crashes.is_empty();
        match fault {
            Some(fault) if is_slow && fault.is_error() && fault.follows.is_none() => {
                let check = fault.check;
                found
                    .push(fault.into_warning().note("this is not charged, as it may only be slow"));
                Outcomes::new(found).with([check], &Outcome::unknown(Doubt::Grave, MAY_BE_SLOW))
            }
            fault => Outcomes::new(fault.into_iter().chain(found)),
        }
    }
}
