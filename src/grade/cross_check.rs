//! The few native runs that check the scheduler's work.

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

/// Native runs to set beside the `scheduled` ones: of the first case, which [`beside`] may have
/// `made` already, and of the first on which the program hangs and no schedule finishes.
pub fn runs(
    native: Native<'_>,
    (cases, judge): (&[Case], &dyn Judge),
    mut made: Option<io::Result<Execution>>,
    scheduled: &[Run],
) -> io::Result<Vec<Run>> {
    let always_hangs = |case: &Case| {
        let runs = || scheduled.iter().filter(|run| run.name == case.name);
        // Real threads would play another game, on a shuffled deck.
        case.input.unshuffled.is_none()
            && runs().any(Run::hangs)
            && !runs().any(|run| run.outcomes.passes(Check::Finishes))
    };
    let hanging = cases.iter().position(always_hangs).filter(|&at| at > 0);
    let could_dispute = !scheduled.iter().any(Run::shows_a_race);
    let check = |case: &Case| {
        let execution = made.take().unwrap_or_else(|| native.run(&case.input, Patience::Brief))?;
        native.cross_check((case, execution), judge, could_dispute)
    };
    cases.first().into_iter().chain(hanging.map(|at| &cases[at])).map(check).collect()
}
