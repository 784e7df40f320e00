//! Confining a program, and an account of which protections this system can give.

mod enter;
#[cfg(target_os = "linux")]
#[path = "linux.rs"]
mod kernel;
#[cfg(not(target_os = "linux"))]
#[path = "elsewhere.rs"]
mod kernel;

use std::os::unix::fs::{PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{io, process};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::usage::HAS_PROC;
use super::{Command, scratch};

/// Which protections hold on this system.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protections {
    /// A program reads and writes only what it was granted (Landlock).
    pub files: bool,
    /// It opens no socket, cannot leave its process group, and changes no file's mode or owner
    /// (seccomp).
    pub network: bool,
    /// It cannot signal other processes (Landlock from Linux 6.12).
    pub signals: bool,
    /// Its threads can be counted, and so capped (`/proc`).
    pub threads: bool,
    /// It can run as a user of its own, because cardring runs as root.
    pub own_user: bool,
}

impl Protections {
    /// Finds out, the first time that it is asked, by trying each protection.
    pub fn here() -> Self {
        static HERE: LazyLock<Protections> = LazyLock::new(|| {
            let (files, signals) = kernel::probe_file_rules();
            Protections {
                files,
                signals,
                network: kernel::probe_call_filter(),
                threads: *HAS_PROC,
                own_user: rustix::process::geteuid().is_root() && can_become(spare_user()),
            }
        });
        *HERE
    }

    /// A sentence for each promise that cannot be kept.
    pub fn missing(self) -> Vec<&'static str> {
        let files = if self.own_user {
            "programs can read and write whatever any user can: this system has no Landlock"
        } else {
            "programs can read and write all your files, the class and its results included: this system has no Landlock"
        };
        let promises = [
            (self.files, files),
            (
                self.network,
                "programs can use the network, and can start processes that outlive them: this system has no seccomp",
            ),
            (
                self.signals || self.own_user,
                "programs can signal your other processes: that takes Landlock from Linux 6.12 to prevent",
            ),
            (
                self.threads,
                "a program's processes are capped but not its threads, and hangs are told more slowly: this system has no /proc",
            ),
        ];
        promises.into_iter().filter(|(kept, _)| !kept).map(|(_, lack)| lack).collect()
    }
}

/// The confinement of one program.
#[derive(Debug)]
pub struct Confinement {
    /// The user and group that it runs as, if they are not ours.
    user: Option<u32>,
}

impl Confinement {
    /// Arranges for `process` to enter the confinement that `command` describes as it starts.
    pub fn impose(command: &Command, process: &mut process::Command) -> io::Result<Self> {
        let protections = Protections::here();
        if protections.own_user {
            command.readable.iter().try_for_each(|path| scratch::share(path))?;
        }
        // A tool under root's private home is out of another user's reach. The program then keeps
        // our user, without any of root's capabilities, and the other protections hold.
        let reachable = command.readable.iter().all(|path| is_public(path, 0o004))
            && command
                .writable
                .iter()
                .filter_map(|path| path.parent())
                .all(|up| is_public(up, 0o001));
        let user = (protections.own_user && reachable).then(spare_user);
        let confinement = Self { user };
        for folder in &command.writable {
            confinement.hand_over(folder)?;
        }
        if let Some(user) = user {
            process.uid(user).gid(user);
        }
        let sandbox = kernel::Sandbox::new(command, protections)?;
        // The kernel counts threads for each user, so its cap suits only a user of the program's
        // own. It is a backstop, set higher so that our own check can name the cause.
        let threads = user.map(|_| command.limits.threads.saturating_mul(2));
        enter::before_exec(process, sandbox, command.limits.disk, threads);
        Ok(confinement)
    }

    /// Makes everything under `path` the program's own, following no link.
    pub fn hand_over(&self, path: &Path) -> io::Result<()> {
        if !Protections::here().own_user {
            return Ok(());
        }
        let owner = Some(self.user.unwrap_or(0));
        WalkDir::new(path).into_iter().flatten().try_for_each(|entry| {
            match lchown(entry.path(), owner, owner) {
                // Another thread may be clearing its own part of a shared folder.
                Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
                result => result,
            }
        })
    }
}

/// Whether any user can get to `path`, and has the permission `bit` on it.
fn is_public(path: &Path, bit: u32) -> bool {
    let allows =
        |path: &Path, bit| path.metadata().map_or(true, |it| it.permissions().mode() & bit != 0);
    allows(path, bit) && path.ancestors().skip(1).all(|folder| allows(folder, 0o001))
}

/// The next user from the range that systemd sets aside for transient ones. Programs that run at
/// the same time get different users.
fn spare_user() -> u32 {
    const FIRST: u32 = 61_184;
    const COUNT: u32 = 4_096;
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let start = process::id().wrapping_mul(1_021);
    FIRST + start.wrapping_add(TAKEN.fetch_add(1, Ordering::Relaxed)) % COUNT
}

/// Root in a container may have no other user to become.
fn can_become(user: u32) -> bool {
    let mut shell = process::Command::new("/bin/sh");
    shell.args(["-c", ":"]).current_dir("/").uid(user).gid(user);
    shell.status().is_ok_and(|status| status.success())
}
