//! Replays against the runs that they repeat.

use super::student::Grader;
use crate::assignment::Assignment;
use crate::finding::Run;
use crate::sandbox::Scratch;
use crate::schedule::Schedule;
use crate::submission::Class;

#[path = "../../tests/gallery/mod.rs"]
mod gallery;

#[test]
#[ignore = "it starts a JVM for each of 100 replays"]
fn a_hundred_failing_schedules_replay_just_as_they_were_graded() {
    const EACH: usize = 10;
    if crate::jvm::Jdk::for_a_test().is_none() {
        return;
    }
    let names = [
        "check-then-set",
        "lost-wake-up",
        "pile-written-early",
        "unlocked-list",
        "unlocked-counter",
    ];
    let (races, mut replayed) = (gallery::races(), 0);
    for edition in gallery::EDITIONS {
        let mut assignment = Assignment::open(edition).unwrap();
        assignment.schedules.count = 36;
        let (grader, folder) = (Grader::new(&assignment), Scratch::new().unwrap());
        for name in names {
            let work = gallery::write(folder.path(), edition, name).unwrap();
            let class = Class::single(&work, &[]).unwrap();
            let result = grader.grade(&class, &class.students()[0], &folder.path().join("kept"));
            let shows_it = |run: &Run| {
                run.verdict.findings.iter().any(|it| it.check.name() == races[name].check)
            };
            let failing = result.runs.into_iter().filter(|run| run.counts && shows_it(run));
            for mut run in failing.take(EACH) {
                run.verdict.findings.iter_mut().for_each(|finding| finding.steps.clear());
                let schedule = (run.deck.as_str(), Schedule(run.schedule.unwrap()));
                let again = grader.replay(name, &work, schedule, false).unwrap();
                assert_eq!(again.run, Run { replay: None, ..run });
                replayed += 1;
            }
        }
    }
    assert_eq!(replayed, 100);
}
