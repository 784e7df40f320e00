//! Confinement on Linux: Landlock for files and signals, seccomp for what Landlock leaves open.
//!
//! Neither needs root or user namespaces, which Ubuntu and Docker both restrict.

use std::os::fd::OwnedFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io, thread};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, RulesetStatus, Scope, path_beneath_rules,
};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use super::Protections;
use crate::sandbox::grants::{SYSTEM, public_parts};

/// The newest Landlock whose rights we ask for. An older kernel enforces those that it knows.
const LANDLOCK: ABI = ABI::V6;

const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/// How the entries of `/etc` that runtimes need begin. The rest of it may hold secrets.
const SETTINGS: &[&str] = &[
    "alternatives",
    "crypto-policies",
    "group",
    "java",
    "ld.so.",
    "locale",
    "localtime",
    "mono",
    "nsswitch.conf",
    "os-release",
    "passwd",
    "perl",
    "python",
    "timezone",
];

/// Calls that fail: the network, leaving the process group, and state that outlives a process.
const REFUSED: &[libc::c_long] = &[
    libc::SYS_socket,
    libc::SYS_io_uring_setup,
    libc::SYS_setsid,
    libc::SYS_setpgid,
    libc::SYS_unshare,
    libc::SYS_ptrace,
    libc::SYS_truncate,
    libc::SYS_shmget,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_mq_open,
    libc::SYS_add_key,
    libc::SYS_keyctl,
];

/// Calls that change a file's metadata, which Landlock does not govern. They report success and do
/// nothing, because linkers and copy routines give up if they fail.
const IGNORED: &[libc::c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    // `fchmodat2`, `setxattrat` and `removexattrat`: one number on every architecture.
    452,
    463,
    466,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

/// Empty on an architecture that we cannot write filters for.
static CALL_FILTERS: LazyLock<Vec<BpfProgram>> = LazyLock::new(|| {
    let filter = |calls: &[libc::c_long], errno: i32| {
        let rules = calls.iter().map(|&call| (call as _, Vec::new())).collect();
        let arch = std::env::consts::ARCH.try_into().ok()?;
        let answer = SeccompAction::Errno(errno.unsigned_abs());
        SeccompFilter::new(rules, SeccompAction::Allow, answer, arch).ok()?.try_into().ok()
    };
    let filters = [filter(REFUSED, libc::EPERM), filter(IGNORED, 0)];
    filters.into_iter().collect::<Option<_>>().unwrap_or_default()
});

/// The rules for one program, ready to be applied without allocating.
pub struct Sandbox {
    pub file_rules: Option<OwnedFd>,
    pub call_filters: &'static [BpfProgram],
}

impl Sandbox {
    pub fn new(
        readable: &[PathBuf],
        writable: &[PathBuf],
        protections: Protections,
    ) -> io::Result<Self> {
        let file_rules = if protections.files { file_rules(readable, writable) } else { Ok(None) };
        Ok(Self {
            file_rules: file_rules.map_err(io::Error::other)?,
            call_filters: if protections.network { &CALL_FILTERS } else { &[] },
        })
    }
}

fn file_rules(readable: &[PathBuf], writable: &[PathBuf]) -> Result<Option<OwnedFd>, RulesetError> {
    static SETTINGS_HERE: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let entries = fs::read_dir("/etc").into_iter().flatten().flatten();
        entries
            .filter(|entry| {
                SETTINGS.iter().any(|it| entry.file_name().to_string_lossy().starts_with(it))
            })
            .map(|entry| entry.path())
            .collect()
    });
    let (read, all) = (AccessFs::from_read(LANDLOCK), AccessFs::from_all(LANDLOCK));
    let readable = SETTINGS_HERE.iter().chain(readable).map(PathBuf::as_path);
    let readable = SYSTEM.iter().map(Path::new).chain(readable).flat_map(public_parts);
    let rules = Ruleset::default()
        .handle_access(all)?
        .scope(Scope::from_all(LANDLOCK))?
        .create()?
        .add_rules(path_beneath_rules(readable, read))?
        .add_rules(path_beneath_rules(DEVICES, all))?
        .add_rules(path_beneath_rules(writable, all))?;
    Ok(rules.into())
}

/// Whether Landlock confines files, and whether it confines signals.
pub fn probe_file_rules() -> (bool, bool) {
    let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let enforced = |rules: Result<Ruleset, RulesetError>| {
        on_a_spare_thread(move || {
            let status = rules.and_then(|rules| rules.create()?.restrict_self());
            status.is_ok_and(|status| status.ruleset == RulesetStatus::FullyEnforced)
        })
    };
    (
        enforced(strict().handle_access(AccessFs::from_all(ABI::V1))),
        enforced(strict().scope(Scope::Signal)),
    )
}

/// The first Landlock refuses every move from one folder to another, whatever is granted.
pub fn forbids_renames() -> bool {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    Protections::here().files && strict.handle_access(AccessFs::Refer).is_err()
}

pub type Lease = UnixDatagram;

/// Takes a name that nobody else can have until the lease is dropped or cardring dies. Nothing is
/// ever sent to it, and it leaves no file.
pub fn lease(name: &str) -> io::Result<Lease> {
    UnixDatagram::bind_addr(&SocketAddr::from_abstract_name(name)?)
}

/// Whether seccomp takes our filters.
pub fn probe_call_filter() -> bool {
    on_a_spare_thread(|| {
        !CALL_FILTERS.is_empty()
            && CALL_FILTERS.iter().all(|it| seccompiler::apply_filter(it).is_ok())
    })
}

/// Landlock and seccomp bind only the thread that applies them, and cannot be lifted.
fn on_a_spare_thread(probe: impl FnOnce() -> bool + Send + 'static) -> bool {
    thread::Builder::new().spawn(probe).is_ok_and(|probe| probe.join().unwrap_or(false))
}
