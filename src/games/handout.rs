//! Keeping the files that students are given, such as the handout, in step with the rules.

use crate::util::folder::Folder;

/// The page for students.
pub const HANDOUT: &str = "handout.md";
/// The lines between which the handout states the rules. The rest is the instructor's own.
pub const MARKERS: [&str; 2] = ["<!-- rules: written by cardring -->", "<!-- end of rules -->"];

/// A file of the assignment's that no longer follows from its rules.
#[derive(Debug, PartialEq, Eq)]
pub struct StaleFile {
    pub name: String,
    pub old: String,
    pub new: String,
}

impl StaleFile {
    /// The file called `name`, if it has text between `markers` and that is not `wanted`.
    pub fn between(folder: &Folder, name: &str, markers: [&str; 2], wanted: &str) -> Option<Self> {
        let old = folder.text(name).ok()?;
        let (before, rest) = old.split_once(markers[0])?;
        let (found, after) = rest.split_once(markers[1])?;
        let new = [before, markers[0], wanted, markers[1], after].concat();
        // An editor may have changed its line ends, or wrapped its lines.
        let differs = found.split_whitespace().ne(wanted.split_whitespace());
        differs.then(|| Self { name: name.to_owned(), old: old.clone(), new })
    }

    /// The handout, if it has a section of rules and that is not `rules`.
    pub fn handout(folder: &Folder, rules: &str) -> Option<Self> {
        Self::between(folder, HANDOUT, MARKERS, &format!("\n\n{}\n\n", rules.trim_end()))
    }
}
