//! Examines Java that has no main class: by its JUnit tests, or by calls on one of its classes.
//!
//! Both `grade` and `explore` come here, so a student sees in one what the other would charge for.
//! The harness that starts such work is in `jvm`.

mod bench;
mod junit;
mod linearizable;
mod overlap;
mod scenario;
mod subject;

pub use self::bench::{Bench, OwnTests};
pub use self::junit::Test;
pub use self::scenario::{Calls, Scenario};
pub use self::subject::Subject;
use crate::finding::{Check, Finding, Outcomes, Severity};
use crate::run::{Execution, Judge, Prober};

/// What sets the harness's lines apart from the program's.
const MARK: &str = "cardring: ";

/// How an assignment treats the faults that any threaded program can have.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// The checks whose every finding is an error, though it would otherwise be a warning.
    pub charges: Vec<Check>,
    /// Whether a data race fails the test that shows it, as it has no price of its own.
    pub fails_on_races: bool,
    /// Whether a class's wrong result is told by itself even if a race causes it, as nothing is charged.
    pub tells_all: bool,
}

impl Terms {
    pub fn severity(&self, check: Check) -> Severity {
        if self.charges.contains(&check) { Severity::Error } else { Severity::Warning }
    }

    /// The outcomes of a run that tests `check`, in which these things were `found`.
    fn outcomes(
        &self,
        (judge, execution): (&dyn Judge, &Execution),
        check: Check,
        mut found: Vec<Finding>,
        fault: Option<Finding>,
    ) -> Outcomes {
        let mut outcomes = execution.outcomes(judge, found.clone(), fault.clone());
        let race = outcomes.errors().find(|it| it.check == Check::DataRace).map(Finding::cause);
        if let Some(race) = race.filter(|_| self.fails_on_races && !outcomes.fails(check)) {
            found.push(Finding::error(check, format!("`{check}` fails")).following(race));
            outcomes = execution.outcomes(judge, found, fault);
        }
        // A test may well wait for something that is meant not to happen.
        let is_well = !outcomes.has_errors() && !execution.ending().is_a_hang();
        retold(&outcomes, |it| Some(it).filter(|it| it.check != Check::Finishes || !is_well))
    }
}

/// The same outcomes, with their findings told in another way, or left out.
fn retold(outcomes: &Outcomes, tell: impl FnMut(Finding) -> Option<Finding>) -> Outcomes {
    let told = Outcomes::new(outcomes.findings().iter().cloned().filter_map(tell));
    outcomes.all().iter().fold(told, |told, (check, outcome)| told.with([*check], outcome))
}

/// The name that one of the harness's classes has in this program.
fn full_name(prober: &Prober<'_>, class: &str) -> String {
    prober.native.program.java().map_or_else(|| class.to_owned(), |it| it.full_name(class))
}
