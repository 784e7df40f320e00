//! The results of playing an assignment's reference solution, as text to store and compare.

use std::collections::BTreeMap;

/// The text of each snapshot, by name.
pub type Snapshots = BTreeMap<String, String>;

/// The results of playing all of an assignment's games.
#[derive(Default)]
pub struct FixtureRun {
    pub snapshots: Snapshots,
    /// What is wrong whatever the snapshots say, so that no update can mend it.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
    /// What was played, in a few words.
    pub summary: String,
}

impl FixtureRun {
    pub fn record(&mut self, name: String, text: &str) {
        self.snapshots.insert(name, normal(text));
    }
}

/// `text` without white space at the ends of lines, which editors and insta both drop.
pub fn normal(text: &str) -> String {
    text.trim().lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}
