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
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::{io, process};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::usage::HAS_PROC;
use super::{Command, Scratch, reaper, scratch};

const SHARED_MEMORY: &str = "/dev/shm";

/// Whether any program has had to keep root's user.
static KEPT_ROOT: AtomicBool = AtomicBool::new(false);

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
    /// It runs as a user of its own, because cardring runs as root.
    pub own_user: bool,
}

impl Protections {
    /// Finds out, the first time that it is asked, by trying each protection. `own_user` stops
    /// being true once a program has had to do without.
    pub fn here() -> Self {
        static HERE: LazyLock<Protections> = LazyLock::new(|| {
            let (files, signals) = kernel::probe_file_rules();
            Protections {
                files,
                signals,
                network: kernel::probe_call_filter(),
                threads: *HAS_PROC,
                own_user: *HAS_SPARE_USERS,
            }
        });
        Self { own_user: HERE.own_user && !KEPT_ROOT.load(Ordering::Relaxed), ..*HERE }
    }

    /// Whether a program is kept from the class, the assignment and the marks. Without seccomp it
    /// could empty a file, or ask a service on this machine to read one.
    pub fn guard_the_course(self) -> bool {
        self.files && self.network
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

/// What confinement on this machine denies to a correct program, run by a shell or not: the words
/// by which source asks for it, and why it fails.
pub fn hindrances(is_shell: bool) -> Vec<(&'static [&'static str], &'static str)> {
    let memory: (&[&str], _) = (
        &["sem_open", "shm_open", "multiprocessing"],
        "this machine cannot give a program a /dev/shm, which named semaphores and shared memory \
         need",
    );
    let renames: (&[&str], _) = (
        &["rename(", "renameTo(", "os.replace(", "ATOMIC_MOVE"],
        "before Linux 5.19, a confined program cannot move a file to another folder",
    );
    let lacks_memory = is_shell && Protections::here().files && !*HAS_PRIVATE_MEMORY;
    let all = [(lacks_memory, memory), (kernel::forbids_renames(), renames)];
    all.into_iter().filter_map(|(holds, hindrance)| holds.then_some(hindrance)).collect()
}

/// The confinement of one program.
#[derive(Debug)]
pub struct Confinement {
    /// The user and group that it runs as, if they are not ours.
    user: Option<SpareUser>,
    /// The folder that it sees as `/dev/shm`.
    _memory: Option<Scratch>,
    pub writable: Vec<PathBuf>,
}

impl Confinement {
    /// Arranges for `process` to enter the confinement that `command` describes as it starts.
    pub fn impose(command: &Command, process: &mut process::Command) -> io::Result<Self> {
        let Command { readable, limits, .. } = command;
        let mut writable = command.writable.clone();
        let needs_ours = readable.iter().chain(&writable).any(|it| it.starts_with(SHARED_MEMORY));
        let gets_memory = command.is_shell && !needs_ours && *HAS_PRIVATE_MEMORY;
        let memory = gets_memory.then(Scratch::new).transpose()?;
        if let Some(memory) = &memory {
            enter::mount_before_exec(process, memory.path(), SHARED_MEMORY)?;
            writable.push(memory.path().to_owned());
        }
        let mut user = None;
        if *HAS_SPARE_USERS {
            readable.iter().try_for_each(|path| scratch::share(path))?;
            // A tool under root's private home is out of another user's reach. The program then
            // keeps our user, without any of root's capabilities, and the other protections hold.
            let mut above = writable.iter().filter_map(|path| path.parent());
            let reachable = readable.iter().all(|path| is_public(path, 0o004))
                && above.all(|folder| is_public(folder, 0o001));
            user = reachable.then(SpareUser::take).transpose()?;
            KEPT_ROOT.fetch_or(!reachable, Ordering::Relaxed);
        }
        let sandbox = kernel::Sandbox::new(readable, &writable, Protections::here())?;
        enter::before_exec(process, sandbox, user.as_ref().map(|user| user.id), *limits);
        let confinement = Self { user, _memory: memory, writable };
        confinement.writable.iter().try_for_each(|folder| confinement.hand_over(folder))?;
        Ok(confinement)
    }

    /// Makes everything under `path` the program's own, following no link.
    pub fn hand_over(&self, path: &Path) -> io::Result<()> {
        if !*HAS_SPARE_USERS {
            return Ok(());
        }
        let owner = Some(self.user.as_ref().map_or(0, |user| user.id));
        let mut entries = WalkDir::new(path).into_iter().flatten();
        entries.try_for_each(|entry| scratch::unless_gone(lchown(entry.path(), owner, owner)))
    }
}

/// Whether any user can get to `path`, and has the permission `bit` on it.
fn is_public(path: &Path, bit: u32) -> bool {
    let allows =
        |path: &Path, bit| path.metadata().map_or(true, |it| it.permissions().mode() & bit != 0);
    !path.exists() || allows(path, bit) && path.ancestors().skip(1).all(|up| allows(up, 0o001))
}

/// A user from the range that systemd sets aside for transient ones. Until this is dropped, no
/// other program gets that user, from this cardring or from another.
#[derive(Debug)]
struct SpareUser {
    id: u32,
    _lease: kernel::Lease,
}

impl SpareUser {
    const FIRST: u32 = 61_184;
    const COUNT: u32 = 4_096;

    /// They are taken in turn, since a killed program's threads count against its user for a moment.
    fn take() -> io::Result<Self> {
        static TAKEN: AtomicU32 = AtomicU32::new(0);
        let start = process::id().wrapping_mul(1_021);
        for _ in 0..Self::COUNT {
            let turn = start.wrapping_add(TAKEN.fetch_add(1, Ordering::Relaxed));
            let id = Self::FIRST + turn % Self::COUNT;
            match kernel::lease(&format!("cardring-user-{id}")) {
                Err(error) if error.kind() == io::ErrorKind::AddrInUse => {}
                lease => return Ok(Self { id, _lease: lease? }),
            }
        }
        Err(io::Error::other("every spare user is running a program"))
    }
}

/// Root in a container may have no other user to become.
static HAS_SPARE_USERS: LazyLock<bool> = LazyLock::new(|| {
    let user = rustix::process::geteuid().is_root().then(SpareUser::take);
    matches!(user, Some(Ok(user)) if succeeds(idle_shell().uid(user.id).gid(user.id)))
});

/// It takes a mount namespace, which Docker denies, and Ubuntu denies to all but root.
static HAS_PRIVATE_MEMORY: LazyLock<bool> = LazyLock::new(|| {
    let mut shell = idle_shell();
    Scratch::new().is_ok_and(|folder| {
        !folder.path().starts_with(SHARED_MEMORY)
            && enter::mount_before_exec(&mut shell, folder.path(), SHARED_MEMORY).is_ok()
            && succeeds(&mut shell)
    })
});

fn idle_shell() -> process::Command {
    let mut shell = process::Command::new("/bin/sh");
    shell.args(["-c", ":"]).current_dir("/");
    shell
}

fn succeeds(process: &mut process::Command) -> bool {
    reaper::spawn(process).and_then(|mut child| child.wait()).is_ok_and(|status| status.success())
}

#[cfg(all(test, target_os = "linux"))]
#[test]
fn a_user_is_not_given_out_while_a_program_has_it() {
    let held = SpareUser::take().unwrap();
    assert!((0..2 * SpareUser::COUNT).all(|_| SpareUser::take().unwrap().id != held.id));
}
