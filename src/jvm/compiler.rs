//! One confined JVM that compiles for the whole class.
//!
//! A cold javac takes many times as long as a warm one, so every build goes to the same server,
//! one at a time. If a project brings the server down, the next build starts another.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{fs, io};

use super::Jdk;
use crate::sandbox::{Child, Limits, Scratch};
use crate::text;

const SERVER: &str = include_str!("Compiler.java");

/// The compiler that a class shares.
#[derive(Debug)]
pub struct Compiler {
    pub(super) jdk: Jdk,
    /// The only folder that the server can touch. Each build has a folder inside it.
    pub(super) build_root: Arc<Scratch>,
    server: Mutex<Option<Child>>,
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
        Ok(Self { jdk, build_root: Arc::new(build_root), server: Mutex::new(None) })
    }

    /// Runs javac on `files`, which lie in `folder`, a folder of the build_root. No errors is success.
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
            .args(["-Xss16m", "-Xms32m", "Compiler.java"])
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

    /// Whether this is how a JDK of `version` rejects Java that a later one accepts. `line` is the
    /// source line at fault.
    pub fn needs_newer_than(&self, version: u32, line: &str) -> bool {
        /// The release that added some syntax, and what a line that uses it holds. An older javac
        /// sees only a syntax error.
        const SYNTAX: &[(u32, &[&str])] = &[
            (14, &["case ", "->"]),
            (15, &[r#"""""#]),
            (16, &["record ", "("]),
            (16, &[" instanceof "]),
            (17, &["sealed "]),
            (25, &["import module "]),
        ];
        /// The release that added something, and words that javac uses when it is missing.
        const ADDED: &[(u32, &[&str], &str)] = &[
            (15, &["method formatted("], "java.lang.String"),
            (16, &["method toList("], "java.util.stream.Stream"),
            (17, &["nextInt(int,int)"], ""),
            (
                19,
                &["method threadId(", "sleep(java.time.Duration)", "join(java.time.Duration)"],
                "",
            ),
            (19, &["ExecutorService cannot be converted to java.lang.AutoCloseable"], ""),
            (
                21,
                &[
                    "method getFirst(",
                    "method getLast(",
                    "method removeFirst(",
                    "method removeLast(",
                ],
                "List",
            ),
            (21, &["method addFirst(", "method addLast(", "method reversed("], "List"),
            (
                21,
                &["VirtualThread", "method ofVirtual(", "method ofPlatform(", "method clamp("],
                "java.",
            ),
        ];
        let is_syntax = ["err.expected", "err.illegal.start", "err.unclosed"]
            .iter()
            .any(|code| self.code.contains(code));
        let says = |words: &str| self.message.contains(words);
        ["feature.not.supported.in.source", "preview.feature.disabled", "is.preview"]
            .iter()
            .any(|code| self.code.contains(code))
            || says("class file has wrong version")
            || is_syntax
                && SYNTAX.iter().any(|&(release, signs)| {
                    release > version && signs.iter().all(|sign| line.contains(sign))
                })
            || ADDED.iter().any(|&(release, names, place)| {
                release > version && says(place) && names.iter().any(|name| says(name))
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_syntax_error_is_the_jdks_only_if_the_syntax_is_newer() {
        let error = Diagnostic::parse(
            "compiler.err.expected3\tCard.java\t1\tclass, interface, or enum expected",
        )
        .unwrap();
        assert!(error.needs_newer_than(11, "public record Card(int value) {}"));
        assert!(!error.needs_newer_than(17, "public record Card(int value) {}"));
        assert!(!error.needs_newer_than(11, "public clas Card {"));
    }
}
