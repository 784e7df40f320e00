//! Finding students' work and unpacking it. The originals are only ever read.
//!
//! A [`Class`] is a list of students and of where their files are, which costs little to hold.
//! One student's [`Work`] is copied out when it is wanted, with every archive in it opened.

mod archive;
mod class;
mod platform;
mod work;

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub use class::Class;
pub use work::{Refusal, Work};

/// One student of a class.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Student {
    /// Unique in the class: the platform's id or, in a plain folder, the entry's name without an
    /// archive suffix. Like the name it is anybody's text, and is not fit for use as a path.
    pub id: String,
    /// The name, where a platform gives one.
    pub name: Option<String>,
    /// The id by which the platform's gradebook knows the student.
    pub platform_id: Option<String>,
    /// Whether the work was late, where the download says.
    pub late: Option<bool>,
    /// When the attempt that counts was made, where the download says.
    pub attempt: Option<String>,
    parts: Vec<Part>,
}

/// A file or folder of a student's.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Part {
    path: PathBuf,
    /// What the student called it. It is empty for a folder that only wraps the work.
    name: String,
}

impl Part {
    fn new(path: &Path, name: &str) -> Self {
        let name = if path.is_dir() { "" } else { name };
        Self { path: path.to_owned(), name: name.to_owned() }
    }
}

/// Whether a file or folder of this name was left by a tool, and is nobody's work.
fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || ["__MACOSX", "__pycache__", "node_modules", "Thumbs.db", "desktop.ini"].contains(&name)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The name's last suffix, in lower case.
fn suffix_of(name: &str) -> String {
    name.rsplit_once('.').map_or(String::new(), |(_, suffix)| suffix.to_ascii_lowercase())
}
