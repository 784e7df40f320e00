//! What became of each entry of a download.

use serde::{Deserialize, Serialize};

/// A file or folder at the top of a download.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    #[serde(flatten)]
    pub fate: Fate,
}

impl Entry {
    /// Why it was not graded, if a person should be told.
    pub fn why_not_graded(&self) -> Option<&str> {
        match &self.fate {
            Fate::Replaced { why, .. } | Fate::LeftOut { why } => Some(why),
            Fate::Graded { .. } | Fate::Incidental { .. } => None,
        }
    }
}

/// What became of an entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "fate", rename_all = "kebab-case")]
pub enum Fate {
    /// It is the work, or a part of the work, of the student with this id.
    Graded { student: String },
    /// Another entry of this student's counts in its place.
    Replaced { student: String, why: String },
    /// It is nobody's work.
    LeftOut { why: String },
    /// A platform or a tool put it there, and no person need be told.
    Incidental { why: String },
}
