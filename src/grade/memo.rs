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
    /// Another time that a gradebook has given for the same work.
    #[serde(default)]
    pub disputed: BTreeMap<String, Dated<Time>>,
    /// The gradebook that was last filled in.
    pub gradebook: Option<Filling>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub aliases: BTreeMap<String, Vec<Alias>>,
    /// Whether the reports show pseudonyms.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_anonymous: bool,
}

/// Another id and name by which a student is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alias {
    pub id: String,
    pub name: Option<String>,
    /// Whether it is a pseudonym of our making, and not what an earlier download said.
    pub is_ours: bool,
}

/// How a gradebook was filled in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filling {
    pub column: Option<String>,
    /// Of the file as we wrote it, to tell whether a person has changed it.
    pub digest: String,
}

impl Memo {
    /// Adds what a shard was told. Marks that were entered here stay tied to the work that they
    /// were given to.
    pub fn take_in(&mut self, mut shard: Self) {
        shard.entered.append(&mut self.entered);
        self.entered = shard.entered;
        self.submitted.extend(shard.submitted);
        self.disputed.extend(shard.disputed);
        // Names that were revealed here stay so.
        self.is_anonymous |= shard.is_anonymous && self.aliases.is_empty();
        for (id, aliases) in shard.aliases {
            let known = self.aliases.entry(id).or_default();
            known.extend(Vec::from_iter(aliases.into_iter().filter(|it| !known.contains(it))));
        }
    }
}
