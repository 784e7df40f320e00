//! The native run that checks the scheduler's work.

use std::{io, panic, thread};

use crate::finding::{Check, Run};
use crate::run::{Case, Execution, Judge, Native, Patience};

/// Does `work`. If `is_wanted` and memory allows, the first case is run natively meanwhile, since
/// it may spend seconds asleep.
pub fn beside<T>(
    native: Native<'_>,
    cases: &[Case],
    is_wanted: bool,
    work: impl FnOnce() -> T,
) -> (T, Option<io::Result<Execution>>) {
    thread::scope(|scope| {
        let first = cases.first().filter(|_| is_wanted && native.has_room_for_two());
        let run = first.map(|case| scope.spawn(move || native.run(&case.input, Patience::Brief)));
        (work(), run.map(|it| it.join().unwrap_or_else(|it| panic::resume_unwind(it))))
    })
}

/// The native run that could dispute the `scheduled` ones, if any could.
///
/// That is of the first case, which [`beside`] may have `made` already. But once a race is proved,
/// real threads may do anything, and can show only that a case which always hangs need not.
pub fn run(
    native: Native<'_>,
    (cases, judge): (&[Case], &dyn Judge),
    made: Option<io::Result<Execution>>,
    scheduled: &[Run],
) -> io::Result<Option<Run>> {
    let is_sound = !scheduled.iter().any(Run::shows_a_race);
    let case = if is_sound { cases.first() } else { always_hanging(cases, scheduled) };
    let check = |case: &Case| {
        let made = made.filter(|_| is_sound);
        let execution = made.unwrap_or_else(|| native.run(&case.input, Patience::Brief))?;
        native.cross_check((case, execution), judge, is_sound)
    };
    case.map(check).transpose()
}

/// The first case that hangs, if the program fails to finish only by hanging on cases that no
/// schedule finishes.
fn always_hanging<'c>(cases: &'c [Case], scheduled: &[Run]) -> Option<&'c Case> {
    let finishes = |case: &str| {
        scheduled.iter().any(|run| run.name == case && run.outcomes.passes(Check::Finishes))
    };
    let failing = || scheduled.iter().filter(|run| run.fails_to_finish());
    let is_in_doubt = failing().all(|run| run.hangs() && !finishes(&run.name));
    // Real threads would play another game, on a shuffled deck.
    let mut cases = cases.iter().filter(|it| is_in_doubt && it.input.unshuffled.is_none());
    cases.find(|case| failing().any(|run| run.name == case.name))
}
