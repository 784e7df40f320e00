//! The few native runs that check the scheduler's work.

use std::{io, panic, thread};

use crate::finding::{Check, Ending, Finding, Run};
use crate::run::{Case, CrossCheck, Judge, Native};

/// Does `work`. If `is_wanted` and memory allows, the first case is run natively meanwhile, since
/// it may spend seconds asleep.
pub fn beside<'c, T>(
    native: Native<'_>,
    cases: &'c [Case],
    is_wanted: bool,
    work: impl FnOnce() -> T,
) -> (T, Option<io::Result<CrossCheck<'c>>>) {
    thread::scope(|scope| {
        let first = cases.first().filter(|_| is_wanted && native.has_room_for_two());
        let check = first.map(|case| scope.spawn(move || native.cross_check(case)));
        (work(), check.map(|it| it.join().unwrap_or_else(|it| panic::resume_unwind(it))))
    })
}

/// Adds a native run of the first case to the scheduled `runs`. `made` is what [`beside`] gave.
///
/// Where no schedule of a case ends, the scheduler itself may be at fault. So such cases are run
/// too, until the program is known to have a fault of its own in how it ends.
pub fn finish(
    native: Native<'_>,
    cases: &[Case],
    made: Option<io::Result<CrossCheck<'_>>>,
    judge: &dyn Judge,
    runs: &mut Vec<Run>,
) -> io::Result<()> {
    let Some((first, rest)) = cases.split_first() else {
        return Ok(());
    };
    runs.push(made.unwrap_or_else(|| native.cross_check(first))?.judged_by(judge)?);
    for case in rest {
        let is_charged = |case: &Case| runs_of(&case.name, runs).any(fails_to_end);
        let is_own_fault = |case: &Case| is_charged(case) && !is_suspect(&case.name, runs);
        if is_charged(case) && !cases.iter().any(is_own_fault) {
            runs.push(native.cross_check(case)?.judged_by(judge)?);
        }
    }
    Ok(())
}

fn runs_of<'a>(case: &str, runs: &'a [Run]) -> impl Iterator<Item = &'a Run> {
    runs.iter().filter(move |run| run.deck == case)
}

/// Whether no schedule of the case ends, and no native run has failed to finish as well.
fn is_suspect(case: &str, runs: &[Run]) -> bool {
    runs_of(case, runs).all(|run| match run.schedule {
        Some(_) => !matches!(run.ending, Some(Ending::Finished | Ending::Crashed)),
        None => run.ending == Some(Ending::Finished),
    })
}

/// Whether the run's ending costs marks, and is no mere result of another fault.
fn fails_to_end(run: &Run) -> bool {
    let has_a_cause = |it: &Finding| run.verdict.errors().any(|cause| cause.accounts_for(it));
    let is_charged = |it: &Finding| it.check == Check::Finishes && !has_a_cause(it);
    run.counts && run.doubt.is_none() && run.verdict.errors().any(is_charged)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finding::Verdict;

    fn run(schedule: Option<u64>, ending: Ending) -> Run {
        let mut verdict = Verdict::default();
        let fault = Finding::error(Check::Finishes, "it hangs");
        verdict.record(Check::Finishes, (ending != Ending::Finished).then_some(fault));
        Run { schedule, counts: schedule.is_some(), ..Run::new("deck", Some(ending), verdict) }
    }

    #[test]
    fn a_hang_is_suspect_until_some_other_run_bears_it_out() {
        let hangs = || run(Some(1), Ending::Stuck);
        assert!(fails_to_end(&hangs()));
        assert!(is_suspect("deck", &[hangs()]));
        assert!(is_suspect("deck", &[hangs(), run(None, Ending::Finished)]));
        assert!(!is_suspect("deck", &[hangs(), run(None, Ending::Stuck)]));
        assert!(!is_suspect("deck", &[hangs(), run(Some(2), Ending::Finished)]));
    }
}
