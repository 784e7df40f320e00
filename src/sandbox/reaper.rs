//! Cleaning up after cardring's own death.
//!
//! No handler runs on `SIGKILL`, but the kernel always closes a dead process's pipes. So a shell
//! waits on a pipe that only cardring holds, and acts when it closes. Unlike a parent-death signal
//! this reaches grandchildren, is not tied to the spawning thread, and works on macOS.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use rustix::process::{Pid, Signal, kill_process_group};

/// Starts processes one at a time. Until it executes, a new process holds every file that we have
/// open, and while it holds one that another thread has just written, that file cannot be executed.
pub fn spawn(process: &mut Command) -> io::Result<Child> {
    static STARTING: Mutex<()> = Mutex::new(());
    let _turn = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
    process.spawn()
}

/// A shell that runs `script` once its standard input closes. It has a process group of its own,
/// so that Ctrl-C does not reach it.
fn upon_our_death(script: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-c", &format!("read _; {script}"), "sh"])
        .env_clear()
        .env("PATH", "/usr/bin:/bin")
        .current_dir("/")
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    shell
}

/// A process group that is killed when this value is dropped or cardring dies.
#[derive(Debug)]
pub struct Group {
    /// Not reaped before the drop, so the group's number cannot pass to a stranger.
    leader: Child,
}

impl Group {
    pub fn new() -> io::Result<Self> {
        let leader = spawn(&mut upon_our_death("kill -s KILL 0"))?;
        Ok(Self { leader })
    }

    pub fn id(&self) -> Pid {
        Pid::from_child(&self.leader)
    }

    pub fn kill(&self) {
        // It fails only if nobody is left to kill.
        let _ = kill_process_group(self.id(), Signal::KILL);
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        let _ = self.leader.wait();
    }
}

/// Removes `folder` when cardring ends, provided that the result is kept until then. The second
/// try is for files that a dying program was still writing, or had locked.
pub fn remove_at_exit(folder: &Path) -> io::Result<Child> {
    let script = r#"rm -rf -- "$1" || { sleep 1; chmod -R u+rwx "$1"; rm -rf -- "$1"; }"#;
    spawn(upon_our_death(script).arg(folder))
}
