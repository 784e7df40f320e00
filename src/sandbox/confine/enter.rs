//! The steps that a new process takes between `fork` and `exec`: all of the crate's `unsafe`.
//!
//! The forked copy of a threaded program may not allocate or take a lock, since another thread may
//! have held it at the fork. So everything is built beforehand, and only system calls are made here.

#![expect(unsafe_code, reason = "`pre_exec` and Landlock's last call have no safe form")]

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::fs::Mode;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit, umask};

use super::kernel::Sandbox;

/// Has `process` confine itself before it runs its program, or fail to start.
pub fn before_exec(process: &mut Command, sandbox: Sandbox, file_size: u64, threads: Option<u64>) {
    let enter = move || {
        umask(Mode::WGRP | Mode::WOTH);
        lower(Resource::Core, 0)?;
        lower(Resource::Fsize, file_size)?;
        if let Some(threads) = threads {
            lower(Resource::Nproc, threads)?;
        }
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
