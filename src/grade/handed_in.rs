//! What the store keeps of a student's work for people to read: their source and their documents.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use crate::jvm::Source;
use crate::submission::{is_for_reading, is_source, name_of, suffix_of};
use crate::util::disk::{copy_tree, files_under, name_within};
use crate::util::text;

/// A larger file is data, and not something that a student wrote.
const MAX_SOURCE_BYTES: u64 = 1 << 20;

pub struct HandedIn(PathBuf);

impl HandedIn {
    /// `kept` is the student's folder in the store.
    pub fn within(kept: &Path) -> Self {
        Self(kept.join("handed-in"))
    }

    /// A file's name with its package, if it declares one.
    pub fn full_name(file: &Path, source: &[u8]) -> String {
        Source::new(String::new(), source, false).qualify(&name_of(file))
    }

    /// Copies from `work` all but the files whose place a `supplied` one takes.
    pub fn save(&self, work: &Path, supplied: &BTreeSet<String>) -> io::Result<()> {
        let is_supplied = |file: &Path| {
            let source = || text::read(file, MAX_SOURCE_BYTES).unwrap_or_default();
            !supplied.is_empty() && supplied.contains(&Self::full_name(file, source().as_bytes()))
        };
        let is_wanted = |file: &Path| {
            let name = name_of(file);
            // A program's output and input are text files too, but have numbers in their names.
            let is_prose = suffix_of(&name) == "txt" && !name.contains(char::is_numeric);
            is_source(&name) && !is_supplied(file) || is_for_reading(&name) || is_prose
        };
        copy_tree(work, &self.0, is_wanted).map(drop)
    }

    /// Each file, and its path within the work.
    fn files(&self) -> impl Iterator<Item = (String, PathBuf)> {
        files_under(&self.0).map(|file| (name_within(&self.0, &file), file))
    }

    /// The path and the text of each source file.
    pub fn sources(&self) -> impl Iterator<Item = (String, String)> {
        let sources = self.files().filter(|(name, _)| is_source(name));
        sources.filter_map(|(name, file)| Some((name, text::read(&file, MAX_SOURCE_BYTES).ok()?)))
    }

    pub fn documents(&self) -> impl Iterator<Item = (String, PathBuf)> {
        self.files().filter(|(name, _)| !is_source(name))
    }
}
