//! What to run, and what it may touch and spend.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::grants::installation_of;

/// What a program and all its children may spend together before they are killed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// Processor time, which does not depend on the machine's load.
    pub cpu: Duration,
    /// Time on the clock: the backstop for a program that only waits.
    pub wall: Duration,
    /// Resident memory, in bytes.
    pub memory: u64,
    /// Threads, over all its processes.
    pub threads: u64,
    /// Bytes on standard output and standard error.
    pub output: u64,
    /// Bytes in the folders that it may write.
    pub disk: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            cpu: Duration::from_secs(30),
            wall: Duration::from_secs(120),
            memory: 1 << 30,
            threads: 256,
            output: 16 << 20,
            disk: 256 << 20,
        }
    }
}

/// A program to run confined. It sees the system's own files, its working folder, and whatever
/// else is granted here; its environment is empty but for a few harmless variables.
///
/// Folders made by [`Scratch`](super::Scratch) suit it best: under root, they let the program run
/// as another user.
#[derive(Debug, Clone)]
pub struct Command {
    pub(super) program: PathBuf,
    pub(super) args: Vec<OsString>,
    pub(super) env: Vec<(OsString, OsString)>,
    pub(super) folder: PathBuf,
    pub(super) readable: Vec<PathBuf>,
    pub(super) writable: Vec<PathBuf>,
    pub(super) limits: Limits,
    pub(super) terminal: bool,
    pub(super) is_shell: bool,
}

impl Command {
    /// Runs `program` in `folder`, which it may read and write. Both paths are absolute.
    pub fn new(program: impl Into<PathBuf>, folder: &Path) -> Self {
        let program = program.into();
        let path = env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
        Self {
            readable: vec![program.clone()],
            program,
            args: Vec::new(),
            env: Vec::new(),
            folder: folder.to_owned(),
            writable: vec![folder.to_owned()],
            limits: Limits::default(),
            terminal: false,
            is_shell: false,
        }
        .env("PATH", path)
        .env("HOME", folder)
        .env("TMPDIR", folder)
        .env("LC_ALL", UTF8_LOCALE)
        .env("TERM", "dumb")
    }

    /// Runs a line of `sh` in `folder`; further arguments reach it as `"$@"`. The installation of
    /// each tool that the line names is made readable, wherever on the `PATH` it lies. Where the
    /// system allows, it gets a `/dev/shm` of its own, which C and Python need for semaphores.
    pub fn shell(line: &str, folder: &Path) -> Self {
        let tools = line
            .split(|c: char| c.is_whitespace() || ";&|()".contains(c))
            .filter_map(find_on_path)
            .flat_map(|tool| [tool.canonicalize().ok(), Some(tool)])
            .flatten();
        let shell =
            Self { is_shell: true, ..Self::new("/bin/sh", folder) }.args(["-c", line, "sh"]);
        tools.flat_map(|tool| installation_of(&tool)).fold(shell, Self::read)
    }

    pub fn arg(mut self, arg: impl AsRef<OsStr>) -> Self {
        self.args.push(arg.as_ref().to_owned());
        self
    }

    pub fn args(self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        args.into_iter().fold(self, Self::arg)
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.env.push((name.into(), value.as_ref().to_owned()));
        self
    }

    /// Lets the program read and execute a file, or everything under a folder.
    pub fn read(mut self, path: impl Into<PathBuf>) -> Self {
        self.readable.push(path.into());
        self
    }

    /// Lets the program read and write under one more folder.
    pub fn write(mut self, folder: impl Into<PathBuf>) -> Self {
        self.writable.push(folder.into());
        self
    }

    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Puts standard input and output on a terminal in place of pipes. It does not echo.
    pub fn terminal(mut self, terminal: bool) -> Self {
        self.terminal = terminal;
        self
    }
}

const UTF8_LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };

/// The executable file that a shell would find for a bare `name`.
pub fn find_on_path(name: &str) -> Option<PathBuf> {
    if name.is_empty() || name.contains('/') {
        return None;
    }
    env::split_paths(&env::var_os("PATH")?)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .find(|path| {
            path.metadata()
                .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
        })
}
