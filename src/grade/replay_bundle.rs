//! What an output folder keeps of a student, for `replay`. It holds only their own work.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::run::DataFile;
use crate::util::disk::{files_under, put};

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

    /// Keeps the Java of `work`, and its `data`. Its other files are kept empty, since their places
    /// alone tell which folders the program expects.
    pub fn save(&self, work: &Path, data: &[DataFile]) -> io::Result<()> {
        for file in files_under(work) {
            let suffix = file.extension().unwrap_or_default().to_ascii_lowercase();
            let is_java = ["java", "class", "jar", "mf"].iter().any(|it| suffix == *it);
            let path = file.strip_prefix(work).map_err(io::Error::other)?;
            let is_read = is_java || data.iter().any(|data| data.path == path);
            put(&self.work().join(path), if is_read { fs::read(&file)? } else { Vec::new() })?;
        }
        Ok(())
    }
}
