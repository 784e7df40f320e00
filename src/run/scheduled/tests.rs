//! Replays against the games that they repeat.

use std::fs;

use super::*;
use crate::disk::files_under;
use crate::sandbox::Scratch;

#[path = "../../../tests/gallery/mod.rs"]
mod gallery;

#[test]
#[ignore = "it starts a JVM for each of 100 replays"]
fn a_hundred_failing_schedules_replay_byte_for_byte() {
    const EACH: usize = 10;
    if crate::jvm::Jdk::for_a_test().is_none() {
        return;
    }
    let (races, mut replayed) = (gallery::races(), 0);
    for edition in gallery::EDITIONS {
        let assignment = Assignment::open(edition).unwrap();
        let (runner, scheduler) = (Runner::new(&assignment), Scheduler::new(&assignment));
        let (ring, class) = (assignment.ring().unwrap(), Scratch::new().unwrap());
        for name in [
            "check-then-set",
            "lost-wake-up",
            "pile-written-early",
            "unlocked-list",
            "unlocked-counter",
        ] {
            let work = gallery::write(class.path(), edition, name).unwrap();
            let program = runner.build(name, &work).unwrap().unwrap();
            let schedulable = scheduler.prepare(&runner, &program).unwrap();
            let mut table = Table::new(ring, &program, &schedulable).unwrap();
            let schedules = ring
                .fixtures
                .iter()
                .flat_map(|fixture| (1..=60).map(move |number| DeckSchedule { fixture, number }));
            let mut before = None;
            let failing = schedules.filter_map(|schedule| {
                let Judged { run, outcome, folder } =
                    table.play_schedule(schedule, &assignment.schedules, before.as_ref()).unwrap();
                before = Some(outcome);
                let file = |path: std::path::PathBuf| {
                    (path.strip_prefix(&folder).unwrap().to_owned(), fs::read(&path).unwrap())
                };
                let files: Vec<_> = files_under(&folder).map(file).collect();
                run.verdict
                    .findings
                    .iter()
                    .any(|it| it.check.name() == races[name].check)
                    .then_some((schedule, run, files))
            });
            for (schedule, run, files) in failing.take(EACH) {
                let again = scheduler.replay(&runner, ring, &program, schedule, false).unwrap();
                assert_eq!((again.run, again.files), (run, files));
                replayed += 1;
            }
        }
    }
    assert_eq!(replayed, 100);
}

#[test]
fn a_finding_that_only_harsh_schedules_show_says_so() {
    let game = |check, spurious| {
        let mut run = Run::new("tie", None, crate::Verdict::default());
        run.verdict.record(check, [crate::Finding::error(check, "it fails")]);
        (run, Harshness { spurious, stalled: false })
    };
    let games =
        vec![game(Check::Finishes, true), game(Check::Hand, true), game(Check::Hand, false)];
    let runs = owning_up(games, &Schedules::default());
    let notes: Vec<usize> = runs.iter().map(|run| run.verdict.findings[0].notes.len()).collect();
    assert_eq!(notes, [1, 0, 0]);
}
