//! What an output folder keeps of a student, for `replay`. It holds only their own work.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::c;
use crate::run::{Program, is_document};
use crate::util::disk::{files_under, has_suffix, put, within};

/// One student's folder in the store.
#[derive(Clone, Debug)]
pub struct ReplayBundle(pub PathBuf);

impl ReplayBundle {
    pub fn work(&self) -> PathBuf {
        self.0.join("work")
    }

    /// Where formats 1 and 2 kept the assignment.
    pub fn old_assignment(&self) -> PathBuf {
        self.0.join("assignment")
    }

    /// Keeps what `program` is built from, and its data. Its other files are kept empty, since their places
    /// alone tell which folders the program expects.
    pub fn save(&self, work: &Path, program: &Program) -> io::Result<()> {
        for file in files_under(work) {
            let (is_java, path) =
                (has_suffix(&file, &["java", "class", "jar", "mf"]), within(work, &file));
            let is_c = program.c().is_some() && !is_document(&file) && !c::is_binary(&file);
            let is_read =
                is_java || is_c || program.data_files.iter().any(|data| data.path == path);
            // An empty object file would be taken for one that is up to date.
            if is_read || !c::is_binary(&file) {
                put(&self.work().join(path), if is_read { fs::read(&file)? } else { Vec::new() })?;
            }
        }
        Ok(())
    }
}
