//! What marking needs of an assignment.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::deadline::Deadline;
use super::rubric::Rubric;

/// The part of an assignment that can change without anything being run again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scheme {
    pub title: String,
    pub rubric: Rubric,
    /// The decks whose games are left out of students' feedback.
    pub hidden: BTreeSet<String>,
    pub deadline: Option<Deadline>,
}
