//! Working folders for confined programs, and safe ways to look at what they leave there.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::{Mutex, PoisonError};

use walkdir::WalkDir;

use super::reaper;

/// A fresh, empty folder, removed when dropped, and also if cardring is killed.
#[derive(Debug)]
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    /// Makes a folder under the system's temporary folder. Its path is absolute and has no links.
    pub fn new() -> io::Result<Self> {
        Self::inside(&root()?)
    }

    /// Makes a folder inside another scratch folder.
    pub fn inside(parent: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("w").rand_bytes(12).tempdir_in(parent)?;
        fs::set_permissions(folder.path(), Permissions::from_mode(0o755))?;
        Ok(Self(folder))
    }

    /// Where the folder is.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Lets any program that is granted this folder read and execute what is in it, whichever user
    /// made the files. A confined build cannot set their modes itself.
    pub fn publish(&self) -> io::Result<()> {
        let entries = WalkDir::new(self.path()).into_iter().flatten();
        entries
            .filter(|entry| !entry.path_is_symlink())
            .try_for_each(|entry| fs::set_permissions(entry.path(), Permissions::from_mode(0o755)))
    }
}

/// The one folder that holds every other, made on first use.
fn root() -> io::Result<PathBuf> {
    static ROOT: Mutex<Option<(PathBuf, Child)>> = Mutex::new(None);

    let mut root = ROOT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((path, _janitor)) = &*root {
        return Ok(path.clone());
    }
    let path = tempfile::Builder::new().prefix("cardring-").tempdir()?.keep().canonicalize()?;
    // Under root, programs run as other users, who must pass through but not look around.
    let mode = if rustix::process::geteuid().is_root() { 0o711 } else { 0o700 };
    fs::set_permissions(&path, Permissions::from_mode(mode))?;
    *root = Some((path.clone(), reaper::remove_at_exit(&path)?));
    Ok(path)
}

/// The size of everything under `folder`. Each entry counts for a block besides its contents, so
/// that a flood of empty files is seen too.
pub fn bytes_under(folder: &Path) -> u64 {
    const BLOCK: u64 = 4096;
    WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.metadata().ok())
        .map(|entry| BLOCK + if entry.is_file() { entry.len() } else { 0 })
        .sum()
}
