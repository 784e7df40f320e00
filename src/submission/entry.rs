//! The account of a download: what became of each thing in it.

use serde::{Deserialize, Serialize};

/// A file or folder at the top of a download.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    #[serde(flatten)]
    pub fate: Fate,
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
