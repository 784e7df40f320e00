//! Replays against the runs that they repeat.

use super::student::Grader;
use crate::assignment::Assignment;
use crate::finding::Run;
use crate::sandbox::Scratch;
use crate::schedule::Schedule;
use crate::submission::Class;

#[path = "../../tests/gallery/mod.rs"]
mod gallery;

/// All that a run shows, but for the proofs, which only some runs keep in full.
fn facts(run: &Run) -> impl PartialEq + std::fmt::Debug {
    let findings = run.outcomes.findings().iter();
    let findings = findings.map(|it| (&it.message, &it.file, it.line, it.cause(), &it.follows));
    (run.ending, run.outcomes.all(), &run.rare, &run.picture, Vec::from_iter(findings))
}

#[test]
#[ignore = "it starts a JVM for each of 100 replays"]
fn a_hundred_failing_schedules_replay_just_as_they_were_graded() {
    const EACH: usize = 14;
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
            let result = grader.grade(&class, &class.students[0], &folder.path().join("kept"));
            let shows_it = |run: &Run| {
                run.outcomes.findings().iter().any(|it| it.check.name() == races[name].check)
            };
            let failing = result.runs.into_iter().filter(|run| run.counts() && shows_it(run));
            for run in failing.take(EACH) {
                let schedule = (run.name.as_str(), Schedule(run.schedule().unwrap()));
                let again = grader.replay(name, &work, schedule, false).unwrap().run;
                assert_eq!(facts(&again), facts(&run));
                replayed += 1;
            }
        }
    }
    assert!(replayed >= 100, "only {replayed} were replayed");
}
