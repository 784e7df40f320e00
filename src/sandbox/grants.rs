//! What a program may read: the system, its tools, and never the course.

use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};
use std::{env, fs};

/// What every program may read. `/usr/src`, `/opt` and the like are left out, since people keep
/// their own files there.
pub(super) const SYSTEM: &[&str] = &[
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/include",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/usr/local/include",
    "/nix/store",
    "/proc",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
    "/sys/kernel/mm",
];

static PRIVATE: RwLock<Vec<PathBuf>> = RwLock::new(Vec::new());

/// From now on, no program gets to read these files and folders by being granted one that holds
/// them. It may still be granted something inside them.
pub fn keep_private(paths: &[&Path]) {
    let whole = paths.iter().filter_map(|path| path.canonicalize().ok());
    PRIVATE.write().unwrap_or_else(PoisonError::into_inner).extend(whole);
}

fn holds_private(path: &Path) -> bool {
    let private = PRIVATE.read().unwrap_or_else(PoisonError::into_inner);
    path.canonicalize().is_ok_and(|path| private.iter().any(|it| it.starts_with(&path)))
}

/// `path` or, if it holds something private, everything else in it.
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub(super) fn public_parts(path: &Path) -> Vec<PathBuf> {
    if !holds_private(path) {
        return vec![path.to_owned()];
    }
    let private = PRIVATE.read().unwrap_or_else(PoisonError::into_inner).clone();
    let whole = path.canonicalize().ok().filter(|whole| !private.contains(whole));
    let entries = whole.into_iter().flat_map(fs::read_dir).flatten().flatten();
    // A link needs no grant of its own, and may lead to something private.
    let entries = entries.map(|entry| entry.path()).filter(|entry| !entry.is_symlink());
    entries.flat_map(|entry| public_parts(&entry)).collect()
}

/// What a tool in `PREFIX/bin` needs. That is all of `PREFIX` if it is an installation and nothing
/// more. If it is a home's folder or a course's, it is only the tool and the libraries there.
pub(super) fn installation_of(tool: &Path) -> Vec<PathBuf> {
    let is_shim = tool.parent().is_some_and(|folder| folder.ends_with("shims"));
    let prefix = tool.parent().filter(|it| is_shim || it.ends_with("bin")).and_then(Path::parent);
    let Some(prefix) = prefix.filter(|_| !SYSTEM.iter().any(|it| tool.starts_with(it))) else {
        return vec![tool.to_owned()];
    };
    let libraries = ["lib", "lib64", "libexec"].map(|name| prefix.join(name));
    let in_use = [env::home_dir(), env::current_dir().ok(), Some(env::temp_dir())];
    let is_installation = (is_shim || libraries.iter().any(|folder| folder.is_dir()))
        && !holds_private(prefix)
        && !in_use.iter().flatten().any(|folder| folder.starts_with(prefix));
    if is_installation {
        vec![prefix.to_owned()]
    } else {
        libraries.into_iter().chain([tool.to_owned()]).collect()
    }
}
