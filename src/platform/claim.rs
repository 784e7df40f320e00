//! A claim is what the name of an entry in a download says: whose it is, and what it is.

use std::path::{Path, PathBuf};

use crate::submission::{Identity, Part};

/// Says that an entry belongs to a student. The time in `identity`, if any, is this entry's.
#[derive(Clone, Debug)]
pub struct Claim {
    pub identity: Identity,
    pub part: Part,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is part of the attempt that was made at its time.
    Work,
    /// It is part of that attempt and of later ones too, until one brings a new version of it.
    Upload,
    /// The platform's record of an attempt.
    Receipt,
    /// Another entry counts in its place, for this reason.
    Replaced(String),
    /// This entry differs from another, which is graded, and we cannot tell which was meant.
    Rival(PathBuf),
}

impl Claim {
    /// That `entry` is work, in a file that the student called `name` or in a folder.
    pub fn new(identity: Identity, entry: &Path, name: &str) -> Self {
        Self { identity, part: Part::new(entry, name), role: Role::Work }
    }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
