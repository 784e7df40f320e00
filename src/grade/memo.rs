//! What the store was told about students' work from outside, and which version of it was meant.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::submission::Time;

/// Something that was said of the work with the digest `work`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dated<T> {
    pub value: T,
    pub work: String,
}

/// Each map is by student id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Memo {
    /// A digest of the marks that a person entered.
    pub entered: BTreeMap<String, Dated<String>>,
    /// When the work came, by a gradebook.
    pub submitted: BTreeMap<String, Dated<Time>>,
}
