//! What a finding leads back to. Findings with one cause are one mistake, in whatever runs they show.

use serde::{Deserialize, Serialize};

use super::Check;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// A data race on this variable.
    Race(String),
    /// Results are written, or the program exits, while threads are still at work.
    Unjoined,
    /// The record stops before the work does, and the run does not show why.
    CutShort,
    /// The statement at this place throws, or fails its assertion.
    Statement(String),
    /// A breach of this check's rule. The text tells one kind of breach from another.
    Breach(Check, String),
}

impl Cause {
    /// Any breach of a check that has only one kind.
    pub fn breach_of(check: Check) -> Self {
        Self::Breach(check, String::new())
    }

    /// The check that names it best, if its own finding is not needed to tell that.
    pub fn check(&self) -> Option<Check> {
        match self {
            Self::Race(_) => Some(Check::DataRace),
            Self::Unjoined => Some(Check::FinalPile),
            Self::CutShort => Some(Check::Files),
            Self::Statement(_) => None,
            Self::Breach(check, _) => Some(*check),
        }
    }
}
