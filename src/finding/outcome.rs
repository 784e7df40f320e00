//! What one run shows about each check. A judge states these facts, and `marks` folds them.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::{Check, Finding, Severity, Step};

/// What one run shows about one check. A run that could not have exposed a check gives it none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Pass,
    /// The run has an error of this check.
    Fail,
    /// The fault in another check came first, and kept this one from being made.
    Blocked {
        by: Check,
        why: String,
    },
    /// We could not tell.
    Unknown {
        doubt: Doubt,
        why: String,
    },
}

/// How much it matters that a run could not decide a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Doubt {
    /// The run says nothing either way, so another run may pass the check.
    Slight,
    /// It looks like a failure, or could hide one that no other run would show.
    Grave,
}

impl Outcome {
    pub fn blocked(by: Check, why: impl Display) -> Self {
        Self::Blocked { by, why: why.to_string() }
    }

    pub fn unknown(doubt: Doubt, why: impl Display) -> Self {
        Self::Unknown { doubt, why: why.to_string() }
    }
}

/// The outcomes of one run, and the findings that bear them out.
///
/// An error fails its check. Otherwise the first thing that is stated of a check stands, so a judge
/// says what it could not check and then passes the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcomes {
    /// Errors first, and the likeliest cause first.
    findings: Vec<Finding>,
    /// In the order in which they were stated.
    checks: Vec<(Check, Outcome)>,
}

impl Outcomes {
    pub fn new(findings: impl IntoIterator<Item = Finding>) -> Self {
        let mut findings = Vec::from_iter(findings);
        let causes = Vec::from_iter(findings.iter().map(Finding::cause));
        findings.sort_by_key(|it| {
            let is_a_result = it.follows.as_ref().is_some_and(|cause| causes.contains(cause));
            (!it.is_error(), is_a_result, it.check.row().rank)
        });
        let failed = Vec::from_iter(findings.iter().filter(|it| it.is_error()).map(|it| it.check));
        Self { findings, checks: Vec::new() }.with(failed, &Outcome::Fail)
    }

    /// The outcomes of a run that made only `check`.
    pub fn of_one(check: Check, found: Option<Finding>) -> Self {
        Self::new(found).passing([check])
    }

    /// States `outcome` of each of `checks` that has none yet.
    pub fn with(mut self, checks: impl IntoIterator<Item = Check>, outcome: &Outcome) -> Self {
        for check in checks {
            if self.of(check).is_none() {
                self.checks.push((check, outcome.clone()));
            }
        }
        self
    }

    pub fn passing(self, checks: impl IntoIterator<Item = Check>) -> Self {
        self.with(checks, &Outcome::Pass)
    }

    pub fn of(&self, check: Check) -> Option<&Outcome> {
        self.checks.iter().find(|(it, _)| *it == check).map(|(_, outcome)| outcome)
    }

    pub fn all(&self) -> &[(Check, Outcome)] {
        &self.checks
    }

    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_error())
    }

    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    pub fn fails(&self, check: Check) -> bool {
        self.of(check) == Some(&Outcome::Fail)
    }

    pub fn passes(&self, check: Check) -> bool {
        self.of(check) == Some(&Outcome::Pass)
    }

    /// Adds to the proof of `finding` the steps that lead to it.
    pub fn illustrate(&mut self, finding: &Finding, steps: Vec<Step>) {
        if let Some(found) = self.findings.iter_mut().find(|it| *it == finding) {
            let conflicting = (1..).zip(&steps).filter(|(_, step)| step.conflicts);
            if let ([(one, _), (other, _)], None) = (&Vec::from_iter(conflicting)[..], &found.help)
            {
                let help =
                    "get in each other's way; can one lock keep the two threads apart there?";
                found.help = Some(format!("steps {one} and {other} {help}"));
            }
            found.steps = steps;
        }
    }

    /// Drops the proof of each warning that `is_repeated`, to save room.
    pub(super) fn abridge(&mut self, mut is_repeated: impl FnMut(&Finding) -> bool) {
        for it in self.findings.iter_mut().filter(|it| it.severity == Severity::Warning) {
            if is_repeated(it) && it.steps.is_empty() {
                (it.labels, it.notes, it.help, it.expected) = Default::default();
            }
        }
    }
}
