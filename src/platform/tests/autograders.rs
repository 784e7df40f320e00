//! What the autograders' outputs tell a student.

use crate::assignment::{Assignment, Points};
use crate::finding::{
    Check, Ending, Evidence, Finding, Outcomes, Run, Severity, Step, StudentResult,
};
use crate::marks::{Marked, Shown};
use crate::platform::{gradescope, prairielearn};
use crate::report::{Feedback, Junit};

#[test]
fn each_output_has_the_steps_of_a_race_once_whatever_the_race_costs() {
    let mut scheme = Assignment::open("n-player").unwrap().scheme();
    let free = scheme.rubric.lines.iter_mut().find_map(|it| it.points.get_mut(&Check::DataRace));
    *free.unwrap() = Points::ZERO;
    let evidence = [Evidence::Transcript, Evidence::KnownDeck, Evidence::Runs, Evidence::Schedules];
    // The rubric gives the first 8 points and the second none, and does not name the third.
    for check in [Check::OneWinner, Check::DataRace, Check::BusyWait] {
        for severity in [Severity::Error, Severity::Warning] {
            let step = Step {
                thread: "player 1".into(),
                what: "player 1 wrote `winner`".into(),
                place: Some("Table.java:28".into()),
                source: Some("winner = id;".into()),
                conflicts: true,
            };
            let race = Finding { steps: vec![step], ..Finding::new(check, severity, "a race") };
            let outcomes = Outcomes::new([race]).passing(Check::made_from(&evidence));
            let run = Run::new("tie", Some(Ending::Finished), outcomes);
            let result =
                StudentResult { evidence: evidence.into(), runs: vec![run], ..Default::default() };
            let marked = Shown::new(&Marked::alone(result, &scheme).unwrap(), &scheme);
            let (feedback, mut junit) = (Feedback::new(&marked, &scheme), Junit::new("title"));
            junit.add(&feedback);
            for output in [
                feedback.text(),
                junit.xml().unwrap(),
                gradescope::results(&feedback, Some(Points::HUNDRED)).to_string(),
                gradescope::results(&feedback, None).to_string(),
                prairielearn::results(&feedback, Some(Points::HUNDRED)).to_string(),
            ] {
                let told = output.matches("wrote `winner` at Table.java:28  | winner = id;");
                assert_eq!(told.count(), 1, "{severity} of {check}: {output}");
            }
        }
    }
}
