//! Results stored in format 1, brought up to date as they are read.
//!
//! That format held verdicts that were already excused. It did not say which checks apply, nor why
//! a run does not count, but both can be told from what it does say.

use crate::finding::{Check, Doubt, Ending, Evidence, Gap, Run, Status, StudentResult};

pub fn migrate(result: &mut StudentResult) {
    let was_scheduled = result.runs.iter().any(|run| run.schedule.is_some());
    for run in result.runs.iter_mut().filter(|run| !run.counts) {
        let was_stopped = run.ending.is_some_and(Ending::is_a_hang);
        run.doubt = match run.verdict.fails(Check::Finishes) {
            true => was_stopped.then_some(Doubt::Unconfirmed),
            false => was_stopped.then_some(Doubt::OutOfTime),
        };
        run.counts = !was_scheduled;
        if run.doubt.is_some() && !run.verdict.fails(Check::Finishes) {
            run.verdict.checked.remove(&Check::Finishes);
        }
    }
    let verdicts = result.runs.iter().map(|run| &run.verdict);
    let named =
        verdicts.flat_map(|it| it.blocked.iter().flat_map(|it| &it.checks).chain(&it.checked));
    result.evidence = named.map(|check| check.row().needs).collect();
    let ran_a_game = |run: &Run| run.ending.is_some();
    if result.evidence.contains(&Evidence::Transcript) && result.runs.iter().any(ran_a_game) {
        result.evidence.insert(Evidence::Runs);
    }
    if result.status != Status::Graded {
        result.evidence = Check::all().map(|check| check.row().needs).collect();
        result.evidence.remove(&Evidence::RiggedDeck);
    }
    let unsupported = result.notes.iter().find_map(|note| {
        note.strip_prefix("the program cannot be scheduled, because ")?.split("; so ").next()
    });
    if let Some(why) = unsupported {
        result.gap = Some(Gap::Unscheduled(why.to_owned()));
        result.evidence.insert(Evidence::Schedules);
    }
}
