//! One run's outcomes, in the form that the library and the JSON give them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Check, Finding, Outcome, Outcomes};

/// Checks that could not be made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blocked {
    /// The checks, which this game neither passes nor fails.
    pub checks: BTreeSet<Check>,
    /// What stood in the way.
    pub why: String,
}

/// All that was found in one game or run.
///
/// A check that is in neither `checked` nor `blocked` was not exercised by this game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The number of the one player who rightly claimed the win.
    pub winner: Option<usize>,
    /// Root cause first.
    pub findings: Vec<Finding>,
    /// The checks that were made, whether they passed or not.
    pub checked: BTreeSet<Check>,
    /// The checks that could not be made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocked: Vec<Blocked>,
}

impl Verdict {
    pub(crate) fn new(outcomes: &Outcomes, winner: Option<usize>) -> Self {
        let mut verdict =
            Self { winner, findings: outcomes.findings().to_vec(), ..Self::default() };
        for alike in outcomes.all().chunk_by(|one, next| one.1 == next.1) {
            let checks = alike.iter().map(|&(check, _)| check);
            match &alike[0].1 {
                Outcome::Pass | Outcome::Fail => verdict.checked.extend(checks),
                Outcome::Blocked { why, .. } | Outcome::Unknown { why, .. } => {
                    verdict.blocked.push(Blocked { checks: checks.collect(), why: why.clone() });
                }
            }
        }
        verdict
    }

    /// Whether no finding is an error.
    pub fn passes(&self) -> bool {
        !self.findings.iter().any(Finding::is_error)
    }
}
