//! A scratch folder in which to run `cardring`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// What one command did.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().expect("it was killed by a signal"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that `words` are on standard output or standard error.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let said = self.stdout.contains(words) || self.stderr.contains(words);
        assert!(said, "{words:?} is not in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// An empty folder, which is the current one for every command.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: impl AsRef<Path>) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Copies every file under the folder `from`, which may be anywhere, to under `to`.
    pub fn copy(&self, from: impl AsRef<Path>, to: impl AsRef<Path>) {
        let from = self.path(from);
        for entry in walkdir::WalkDir::new(&from).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                let within = entry.path().strip_prefix(&from).unwrap();
                self.write(to.as_ref().join(within), fs::read(entry.path()).unwrap());
            }
        }
    }

    /// Replaces the first `old` in a file, which must hold one.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{old:?} is not in {name}");
        self.write(name, text.replacen(old, new, 1));
    }

    /// `cardring` with these arguments, parted by spaces, not yet started.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cardring"));
        command.args(arguments.split_whitespace()).current_dir(self.path(""));
        command.env("NO_COLOR", "1").env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs the demo into `marks`, on a machine with nothing installed.
    pub fn demo_without_java(&self) -> Ran {
        Ran::of(self.command("demo --out marks").env("PATH", "").env_remove("JAVA_HOME")).exits(0)
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }
}

/// Says that a test skips, and why.
pub fn skip<T>(why: &str) -> Option<T> {
    // Written past the harness, which would swallow a passing test's `eprintln!`.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    io::stderr().write_all(format!("skipped {test}: {why}\n").as_bytes()).unwrap();
    None
}

/// Whether `program` is installed. Without it a test says that it skips, and in CI it fails.
pub fn has_program(program: &str) -> bool {
    let found =
        Command::new(program).arg("--version").output().is_ok_and(|ran| ran.status.success());
    assert!(found || std::env::var_os("CI").is_none(), "CI needs {program}");
    found || skip::<()>(&format!("it needs {program}")).is_some()
}

/// Whether there is a JDK, in `JAVA_HOME` or on the path.
pub fn has_jdk() -> bool {
    let home = std::env::var_os("JAVA_HOME");
    home.is_some_and(|home| Path::new(&home).join("bin/javac").exists()) || has_program("javac")
}
