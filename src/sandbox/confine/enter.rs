//! The steps that a new process takes between `fork` and `exec`: all of the crate's `unsafe`.
//!
//! The forked copy of a threaded program may not allocate or take a lock, since another thread may
//! have held it at the fork. So everything is built beforehand, and only system calls are made here.

#![expect(unsafe_code, reason = "`pre_exec` and the calls made in it have no safe form")]

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::fs::Mode;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit, umask};

use super::kernel::Sandbox;
use crate::sandbox::Limits;

/// Has `process` see `folder` at `place`, in a mount namespace of its own, or fail to start.
#[cfg(target_os = "linux")]
pub fn mount_before_exec(process: &mut Command, folder: &Path, place: &str) -> io::Result<()> {
    use rustix::fs::{OFlags, open};
    use rustix::process::{getegid, geteuid};
    use std::{ffi::CString, ptr::null};

    let (folder, place) =
        (CString::new(folder.as_os_str().as_encoded_bytes())?, CString::new(place)?);
    // Anybody but root needs a user namespace too, in which they stay who they are.
    let maps = (!geteuid().is_root()).then(|| {
        let itself = |id: u32| format!("{id} {id} 1");
        [
            (c"/proc/self/setgroups", "deny".to_owned()),
            (c"/proc/self/uid_map", itself(geteuid().as_raw())),
            (c"/proc/self/gid_map", itself(getegid().as_raw())),
        ]
    });
    let mount = move || {
        let user = if maps.is_some() { libc::CLONE_NEWUSER } else { 0 };
        // SAFETY: the call touches no memory, and the forked process has only one thread.
        check(unsafe { libc::unshare(libc::CLONE_NEWNS | user) })?;
        for (file, text) in maps.iter().flatten() {
            rustix::io::write(open(*file, OFlags::WRONLY, Mode::empty())?, text.as_bytes())?;
        }
        // The first keeps the second from spreading to the rest of the machine.
        let private = (c"none", c"/", libc::MS_REC | libc::MS_PRIVATE);
        [private, (&folder, &place, libc::MS_BIND)].into_iter().try_for_each(|(from, to, flags)| {
            // SAFETY: both paths are C strings that outlive the call, and the rest may be null.
            check(unsafe { libc::mount(from.as_ptr(), to.as_ptr(), null(), flags, null()) })
        })
    };
    // SAFETY: as in `before_exec`.
    unsafe { process.pre_exec(mount) };
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn mount_before_exec(_: &mut Command, _: &Path, _: &str) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

fn check(status: libc::c_int) -> io::Result<()> {
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Has `process` confine itself before it runs its program, or fail to start.
pub fn before_exec(process: &mut Command, sandbox: Sandbox, user: Option<u32>, limits: Limits) {
    let enter = move || {
        // `Command::uid` would act before the mount, which takes root's powers.
        if let Some(user) = user {
            // SAFETY: an empty list of groups is not read, and the other calls touch no memory.
            unsafe {
                check(libc::setgroups(0, std::ptr::null()))?;
                check(libc::setgid(user))?;
                check(libc::setuid(user))?;
            }
            // The kernel counts threads for each user, so its cap suits only a user of the
            // program's own. It is a backstop, set higher so that our own check can name the cause.
            lower(Resource::Nproc, limits.threads.saturating_mul(2))?;
        }
        umask(Mode::WGRP | Mode::WOTH);
        lower(Resource::Core, 0)?;
        lower(Resource::Fsize, limits.disk)?;
        restrict(&sandbox)
    };
    // SAFETY: `enter` makes only system calls, on values built before the fork. It neither
    // allocates nor locks, and its errors are bare error numbers.
    unsafe { process.pre_exec(enter) };
}

fn lower(resource: Resource, most: u64) -> io::Result<()> {
    let most = Some(getrlimit(resource).maximum.map_or(most, |hard| hard.min(most)));
    Ok(setrlimit(resource, Rlimit { current: most, maximum: most })?)
}

#[cfg(not(target_os = "linux"))]
fn restrict(_: &Sandbox) -> io::Result<()> {
    Ok(())
}

#[cfg(target_os = "linux")]
fn restrict(sandbox: &Sandbox) -> io::Result<()> {
    use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};
    use std::os::fd::AsRawFd;

    set_no_new_privs(true)?;
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    if let Some(rules) = &sandbox.file_rules {
        // SAFETY: the call takes a descriptor, which `sandbox` keeps open, and touches no memory.
        if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) } != 0 {
            return Err(io::Error::last_os_error());
        }
    }
    for filter in sandbox.call_filters {
        seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
    }
    Ok(())
}
