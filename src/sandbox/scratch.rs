//! Working folders for confined programs, and whether this machine can hold them.

use std::fmt::Display;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::{Mutex, PoisonError};
use std::{env, io};

use rustix::fs::statvfs;
use walkdir::WalkDir;

use super::reaper;

/// A fresh, empty folder, removed when dropped, and also if cardring is killed.
#[derive(Debug)]
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    /// Makes a folder under the system's temporary folder. Its path is absolute and has no links.
    pub fn new() -> io::Result<Self> {
        check_room()?;
        Self::inside(&root()?)
    }

    /// A folder whose files are made and removed again and again. That is far cheaper in memory, so
    /// it is put there if there is plenty of room, unless `TMPDIR` names another place.
    pub fn for_churn() -> io::Result<Self> {
        const MEMORY: &str = "/dev/shm";
        const PLENTY: u64 = 4 << 30;

        let has_room =
            statvfs(MEMORY).is_ok_and(|it| it.f_bavail.saturating_mul(it.f_frsize) > PLENTY);
        let root =
            (has_room && env::var_os("TMPDIR").is_none()).then(|| root_in(&IN_MEMORY, MEMORY));
        root.and_then(Result::ok).map_or_else(Self::new, |root| Self::inside(&root))
    }

    /// Makes a folder inside another scratch folder.
    pub fn inside(parent: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("w").rand_bytes(12).tempdir_in(parent)?;
        fs::set_permissions(folder.path(), Permissions::from_mode(0o755))?;
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Lets any program that is granted this folder read and execute what is in it, whichever user
    /// made the files. A confined build cannot set their modes itself.
    pub fn publish(&self) -> io::Result<()> {
        open_up(self.path(), 0o755)
    }
}

/// If `path` is in a scratch folder, lets a program that runs as another user read it, whatever
/// umask it was written under.
pub(super) fn share(path: &Path) -> io::Result<()> {
    let root = root()?;
    if !path.starts_with(&root) {
        return Ok(());
    }
    let mut above = path.ancestors().skip(1).take_while(|folder| *folder != root);
    above.try_for_each(|folder| add_mode(folder, 0o755))?;
    open_up(path, 0o644)
}

/// Adds `mode` to every file under `path`, and lets anyone into every folder. It follows no link.
fn open_up(path: &Path, mode: u32) -> io::Result<()> {
    let entries = WalkDir::new(path).into_iter().flatten().filter(|it| !it.path_is_symlink());
    let mode_of = |entry: &walkdir::DirEntry| if entry.file_type().is_dir() { 0o755 } else { mode };
    entries.into_iter().try_for_each(|entry| add_mode(entry.path(), mode_of(&entry)))
}

fn add_mode(path: &Path, mode: u32) -> io::Result<()> {
    match path.symlink_metadata().map(|it| it.permissions().mode()) {
        Ok(old) if old & mode != mode => {
            unless_gone(fs::set_permissions(path, Permissions::from_mode(old | mode)))
        }
        _ => Ok(()),
    }
}

/// Excuses a change to a file that was removed after a walk had listed it.
pub(super) fn unless_gone(result: io::Result<()>) -> io::Result<()> {
    use io::ErrorKind::{NotADirectory, NotFound};
    result
        .or_else(|it| if matches!(it.kind(), NotFound | NotADirectory) { Ok(()) } else { Err(it) })
}

/// Fails if the scratch folders' disk is all but full, since a program's writes may then have failed
/// through no fault of its own.
pub fn check_room() -> io::Result<()> {
    check_room_in(&root()?)?;
    let in_memory = IN_MEMORY.lock().unwrap_or_else(PoisonError::into_inner);
    in_memory.as_ref().map_or(Ok(()), |(root, _)| check_room_in(root))
}

fn check_room_in(root: &Path) -> io::Result<()> {
    const SPARE_BYTES: u64 = 4 << 20;
    const SPARE_FILES: u64 = 64;
    let disk = statvfs(root)?;
    // A file system that does not count its blocks, or its files, says that it has none.
    let is_full = disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < SPARE_BYTES
        || disk.f_files > 0 && disk.f_favail < SPARE_FILES;
    refuse_if(is_full, "is full")
}

/// Fails if no file in a scratch folder can be executed.
pub fn check_executable() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    let is_noexec = statvfs(root()?)?.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC);
    #[cfg(not(target_os = "linux"))]
    let is_noexec = false;
    refuse_if(is_noexec, "is mounted `noexec`")
}

/// Fails if a scratch folder cannot be named in a list of paths, such as Java's class path.
pub fn check_listable() -> io::Result<()> {
    let has_separator = root()?.to_str().is_none_or(|path| path.contains([':', '\n']));
    refuse_if(has_separator, "has a `:` or another character in its path that Java cannot take")
}

fn refuse_if(is_so: bool, trouble: impl Display) -> io::Result<()> {
    if is_so { Err(unusable(trouble)) } else { Ok(()) }
}

fn unusable(trouble: impl Display) -> io::Error {
    io::Error::other(format!("this machine's temporary folder {trouble}; name another in TMPDIR"))
}

/// A folder that holds others, and the process that removes it in the end.
type Root = Mutex<Option<(PathBuf, Child)>>;

static ON_DISK: Root = Mutex::new(None);
static IN_MEMORY: Root = Mutex::new(None);

fn root() -> io::Result<PathBuf> {
    root_in(&ON_DISK, env::temp_dir())
}

/// Makes the root on first use.
fn root_in(root: &Root, parent: impl AsRef<Path>) -> io::Result<PathBuf> {
    let mut root = root.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((path, _janitor)) = &*root {
        return Ok(path.clone());
    }
    let made = tempfile::Builder::new().prefix("cardring-").tempdir_in(parent);
    let made = made.map_err(|error| unusable(format!("cannot be written ({})", error.kind())))?;
    let path = made.keep().canonicalize()?;
    // Under root, programs run as other users, who must pass through but not look around.
    let mode = if rustix::process::geteuid().is_root() { 0o711 } else { 0o700 };
    fs::set_permissions(&path, Permissions::from_mode(mode))?;
    *root = Some((path.clone(), reaper::remove_at_exit(&path)?));
    Ok(path)
}

/// The size of everything under `folder`. Each entry counts for a block besides its contents, so
/// that a flood of empty files is seen too.
pub(super) fn bytes_under(folder: &Path) -> u64 {
    const BLOCK: u64 = 4096;
    WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.metadata().ok())
        .map(|entry| BLOCK + if entry.is_file() { entry.len() } else { 0 })
        .sum()
}
