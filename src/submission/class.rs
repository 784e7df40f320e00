//! The list of a class: who is in it, where their files are, and what became of every entry.

use std::io;
use std::path::Path;

use super::download::{Download, Part};
use super::entry::Entry;
use super::names::{name_of, without_archive_suffix};
use super::work::{Refusal, Work};
use crate::submission::Identity;
use crate::util::disk::unreadable;
use crate::util::text::InputError;

/// One student, or one group, and the files of the attempt that counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Student {
    pub identity: Identity,
    pub parts: Vec<Part>,
    /// Why these may not be the files that the student meant us to grade.
    pub doubts: Vec<String>,
}

/// A class, and the download that holds its work.
#[derive(Debug)]
pub struct Class {
    download: Download,
    /// In order of id.
    pub students: Vec<Student>,
    /// Every entry of the download, in order of name. A group's is there once for each member.
    pub entries: Vec<Entry>,
}

impl Class {
    pub fn new(download: Download, mut students: Vec<Student>, mut entries: Vec<Entry>) -> Self {
        students.sort_by(|one, other| one.identity.id.cmp(&other.identity.id));
        entries.sort_by(|one, other| one.name.cmp(&other.name));
        Self { download, students, entries }
    }

    /// A class of one, whose work is the folder or file at `path`. Nothing under `skip` is work.
    pub fn single(path: &Path, skip: &[&Path]) -> Result<Self, InputError> {
        let whole = path.canonicalize().map_err(|error| unreadable(path, &error))?;
        let name = name_of(&whole);
        let id = if whole.is_dir() { &name } else { without_archive_suffix(&name) };
        let parts = vec![Part::new(&whole, &name)];
        let student = Student { identity: Identity::labelled(id), parts, doubts: Vec::new() };
        Ok(Self::new(Download::skipping(skip), vec![student], Vec::new()))
    }

    /// When the download was saved, if it is an archive.
    pub fn downloaded(&self) -> Option<jiff::Timestamp> {
        self.download.saved
    }

    /// A digest of the names and contents of a student's files, wherever the class lies.
    pub fn fingerprint(&self, student: &Student) -> io::Result<[u8; 32]> {
        self.download.fingerprint(&student.parts)
    }

    /// Copies out a student's work, and opens the archives in it.
    pub fn unpack(&self, student: &Student) -> Result<Work, Refusal> {
        self.download.unpack(&student.parts)
    }
}
