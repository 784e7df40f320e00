//! One confined JVM that compiles for the whole class.
//!
//! A cold javac takes many times as long as a warm one, so every build goes to the same server,
//! one at a time. If a project brings the server down, the next build starts another.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;
use std::{fs, io};

use super::Jdk;
use crate::sandbox::{Child, Limits, Scratch};
use crate::util::text;

const SERVER: &str = include_str!("Compiler.java");

/// The compiler that a class shares.
#[derive(Debug)]
pub struct Compiler {
    pub(super) jdk: Jdk,
    /// The only folder that the server can touch. Each build has a folder inside it.
    pub(super) build_root: Arc<Scratch>,
    server: Mutex<Option<Child>>,
    /// The compiler of the machine's newest JDK, once some work has needed it.
    newer: OnceLock<Option<Box<Self>>>,
}

/// One of javac's errors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// javac's key for the message, such as `compiler.err.cant.resolve`.
    pub code: String,
    pub file: PathBuf,
    /// From 1, or 0 if it has none.
    pub line: usize,
    /// It may span lines.
    pub message: String,
}

impl Compiler {
    /// A compiler whose JVM starts with the first build.
    pub fn new(jdk: Jdk) -> io::Result<Self> {
        let build_root = Scratch::new()?;
        fs::write(build_root.path().join("Compiler.java"), SERVER)?;
        let (build_root, server) = (Arc::new(build_root), Mutex::new(None));
        Ok(Self { jdk, build_root, server, newer: OnceLock::new() })
    }

    /// The same compiler, which never turns to another JDK.
    #[cfg(test)]
    pub(super) fn alone(self) -> Self {
        Self { newer: OnceLock::from(None), ..self }
    }

    pub(super) fn newer(&self) -> Option<&Self> {
        let start = |jdk| Self {
            jdk,
            build_root: Arc::clone(&self.build_root),
            server: Mutex::new(None),
            newer: OnceLock::from(None),
        };
        self.newer.get_or_init(|| self.jdk.newer().map(start).map(Box::new)).as_deref()
    }

    /// Runs javac on `files`, which lie in `folder`, within the build root. No errors is success.
    pub(super) fn javac(
        &self,
        folder: &Path,
        options: &[String],
        files: &[String],
    ) -> io::Result<Vec<Diagnostic>> {
        fs::write(folder.join("options"), options.join("\n"))?;
        fs::write(folder.join("files"), files.join("\n"))?;
        let mut slot = self.server.lock().unwrap_or_else(PoisonError::into_inner);
        // Out of its slot, a server that fails is dropped and not used again.
        let mut server = slot.take().map_or_else(|| self.start(), Ok)?;
        server.renew();
        server.hand_over(folder)?;
        server.send(format!("{}\n", folder.display()));
        let mut errors = Vec::new();
        loop {
            match server.read_line()? {
                Ok(line) if line == "done" => break,
                Ok(line) => errors.extend(Diagnostic::parse(&line)),
                Err(end) => {
                    let said = text::decode(server.stderr());
                    let said = text::clip(said.lines().next().unwrap_or_default(), 200);
                    return Err(io::Error::other(format!("the Java compiler {end}\n{said}")));
                }
            }
        }
        *slot = Some(server);
        Ok(errors)
    }

    fn start(&self) -> io::Result<Child> {
        let limits = Limits {
            cpu: Duration::from_secs(60),
            wall: Duration::from_secs(600),
            disk: 8 << 30,
            ..Limits::default()
        };
        self.jdk
            .java(self.build_root.path(), limits)
            .args(["-Xss16m", "-Xms96m", "-Xmn64m", "-XX:CompileThresholdScaling=0.3"])
            // It runs only the JDK's code and ours, which need no verifying.
            .args(["-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UnlockDiagnosticVMOptions"])
            .arg("-XX:-BytecodeVerificationRemote")
            .arg("Compiler.java")
            .spawn()
    }
}

impl Diagnostic {
    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.splitn(4, '\t');
        Some(Self {
            code: fields.next()?.to_owned(),
            file: fields.next()?.into(),
            line: fields.next()?.parse().ok()?,
            message: fields.next()?.replace('\t', "\n"),
        })
    }
}
