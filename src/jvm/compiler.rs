//! One confined JVM that compiles for the whole class.
//!
//! A cold javac takes many times as long as a warm one, so every build goes to the same server,
//! one at a time. The server holds a project's files only while it compiles them, and a project is
//! blamed for a server's end only if no other has used that server.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;
use std::{fs, io};

use itertools::Itertools;

use super::Jdk;
use crate::sandbox::{Child, Limits, Scratch};
use crate::util::text;

pub(super) const SERVER: &str = include_str!("Compiler.java");

/// The compiler that a class shares.
#[derive(Debug)]
pub struct Compiler {
    pub(super) jdk: Jdk,
    server: Mutex<Option<Server>>,
    /// The compiler of the machine's newest JDK, once some work has needed it.
    newer: OnceLock<Option<Box<Self>>>,
}

#[derive(Debug)]
struct Server {
    jvm: Child,
    /// The only folder that it can write. It is empty between projects.
    desk: Scratch,
    _source: Scratch,
}

/// One of javac's errors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// javac's key for the message, such as `compiler.err.cant.resolve`.
    pub code: String,
    /// Within the folder that was compiled.
    pub file: PathBuf,
    /// From 1, or 0 if it has none.
    pub line: usize,
    /// It may span lines.
    pub message: String,
}

impl Compiler {
    /// A compiler whose JVM starts with the first build.
    pub fn new(jdk: Jdk) -> Self {
        Self { jdk, server: Mutex::new(None), newer: OnceLock::new() }
    }

    /// The same compiler, which never turns to another JDK.
    #[cfg(test)]
    pub(super) fn alone(self) -> Self {
        Self { newer: OnceLock::from(None), ..self }
    }

    #[cfg(test)]
    pub(super) fn kill_server(&self) {
        self.server.lock().unwrap().as_mut().unwrap().jvm.stop().unwrap();
    }

    pub(super) fn newer(&self) -> Option<&Self> {
        self.newer.get_or_init(|| self.jdk.newer().map(Self::new).map(Box::new)).as_deref()
    }

    /// Runs javac in `folder`, a scratch folder from which every path counts. No errors is success.
    pub(super) fn javac(
        &self,
        folder: &Path,
        options: &[String],
        files: &[String],
    ) -> io::Result<Vec<Diagnostic>> {
        fs::write(folder.join("options"), options.join("\n"))?;
        fs::write(folder.join("files"), files.join("\n"))?;
        let mut slot = self.server.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(Ok(errors)) = slot.as_mut().map(|used| used.compile(folder)) {
            return Ok(errors);
        }
        *slot = None;
        let mut fresh = Server::start(&self.jdk)?;
        let errors = fresh.compile(folder)?;
        *slot = Some(fresh);
        Ok(errors)
    }
}

impl Server {
    fn start(jdk: &Jdk) -> io::Result<Self> {
        let (desk, source) = (Scratch::new()?, Scratch::new()?);
        let file = source.path().join("Compiler.java");
        fs::write(&file, SERVER)?;
        let limits = Limits {
            cpu: Duration::from_secs(60),
            wall: Duration::from_secs(600),
            disk: 8 << 30,
            ..Limits::default()
        };
        let jvm = (jdk.java(desk.path(), limits).read(source.path()))
            .args(["-Xss16m", "-Xms96m", "-Xmn64m"])
            // It runs only the JDK's code and ours, which need no verifying.
            .args(["-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UnlockDiagnosticVMOptions"])
            .arg("-XX:-BytecodeVerificationRemote")
            .arg(file)
            .spawn()?;
        Ok(Self { jvm, desk, _source: source })
    }

    fn compile(&mut self, folder: &Path) -> io::Result<Vec<Diagnostic>> {
        move_all(folder, self.desk.path())?;
        let errors = self.ask();
        move_all(self.desk.path(), folder)?;
        errors
    }

    fn ask(&mut self) -> io::Result<Vec<Diagnostic>> {
        self.jvm.renew();
        self.jvm.hand_over(self.desk.path())?;
        self.jvm.send("\n");
        let mut errors = Vec::new();
        loop {
            match self.jvm.read_line()? {
                Ok(line) if line == "done" => return Ok(errors),
                Ok(line) => errors.extend(Diagnostic::parse(&line)),
                Err(end) => {
                    let said = String::from_utf8_lossy(self.jvm.stderr());
                    let said = text::clip(said.lines().next().unwrap_or_default(), 200);
                    return Err(io::Error::other(format!("the Java compiler {end}\n{said}")));
                }
            }
        }
    }
}

fn move_all(from: &Path, to: &Path) -> io::Result<()> {
    let entries = fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()?;
    entries.iter().try_for_each(|entry| fs::rename(entry.path(), to.join(entry.file_name())))
}

impl Diagnostic {
    fn parse(line: &str) -> Option<Self> {
        let (code, file, line, message) = line.splitn(4, '\t').collect_tuple()?;
        let (line, message) = (line.parse().ok()?, message.replace('\t', "\n"));
        Some(Self { code: code.to_owned(), file: file.into(), line, message })
    }
}
