//! From a student's work to a program that can be started, whatever its language.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use super::Runner;
use super::expectations::Expectations;
use super::stage::Approach;
use crate::assignment::Launch;
use crate::disk::copy_tree;
use crate::disk::{files_under, put};
use crate::grade::{Outcome, Status};
use crate::jvm::{self, BuildError, Compiler, Jdk, Request};
use crate::sandbox::{Command, End, Limits, Scratch};
use crate::text;

/// Files that are no part of a program: old output, decks and reports.
const PAPERS: &[&str] = &["txt", "log", "md", "pdf", "doc", "docx", "odt", "rtf"];

/// A student's program, built. Its files last as long as this value.
#[derive(Debug)]
pub struct Program {
    kind: Kind,
    /// The assignment's `[launch]`, as it stands for this student.
    pub launch: Launch,
    /// For the student: what was built, and each allowance that it took.
    pub notes: Vec<String>,
    /// Whether its native runs have shown that it plays the deck that it is given.
    pub has_played: bool,
    pub(super) expects: Expectations,
    /// How it takes its deck, as far as its native runs have shown.
    pub(super) approach: Approach,
}

#[derive(Debug)]
enum Kind {
    Java(jvm::Build),
    /// The assignment's `run` line, and the work after its `build` line.
    Shell {
        line: String,
        built: Scratch,
    },
}

impl Program {
    /// The build, if the program is Java.
    pub fn java(&self) -> Option<&jvm::Build> {
        match &self.kind {
            Kind::Java(build) => Some(build),
            Kind::Shell { .. } => None,
        }
    }

    /// The assignment's limits on one run.
    pub fn limits(&self) -> Limits {
        Limits {
            cpu: self.launch.cpu(),
            // Waiting for a processor is not the program's fault, so this is only a backstop.
            wall: 2 * self.launch.wall() + 20 * self.launch.cpu(),
            memory: self.launch.memory(),
            ..Limits::default()
        }
    }

    /// The program, confined to the fresh `folder` and awaiting its arguments.
    pub fn command(&self, folder: &Path) -> io::Result<Command> {
        self.install(folder)?;
        Ok(self.command_with(folder, self.limits(), &[]))
    }

    /// Copies into `folder` the files that a `run` line expects beside it, and lists them.
    pub(super) fn install(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        match &self.kind {
            Kind::Java(_) => Ok(Vec::new()),
            Kind::Shell { built, .. } => copy_tree(built.path(), folder, |path| !is_paper(path)),
        }
    }

    /// Like [`command`](Self::command), for a folder in which the program is already installed.
    pub(super) fn command_with(
        &self,
        folder: &Path,
        limits: Limits,
        jvm_options: &[String],
    ) -> Command {
        let command = match &self.kind {
            Kind::Java(build) => build.command(folder, limits, jvm_options),
            Kind::Shell { line, .. } => {
                Command::shell(&format!("{} \"$@\"", line.trim_end()), folder).limits(limits)
            }
        };
        self.launch.readable().iter().fold(command, Command::read)
    }
}

impl Runner<'_> {
    /// Builds the program in a student's unpacked `work`.
    ///
    /// `None` means that the work holds no program, and so may be handed-in output. The error is
    /// the student's whole outcome: `no-build` or `grader-error`.
    pub fn build(&self, id: &str, work: &Path) -> Result<Option<Program>, Outcome> {
        let launch = self.assignment.launch.of(id);
        let (kind, mut notes, expects) = match &launch.run {
            Some(line) if files_under(work).any(|path| !is_paper(&path)) => {
                let built = self.build_by_command(&launch, work)?;
                (Kind::Shell { line: line.clone(), built }, Vec::new(), Expectations::of(&[], work))
            }
            None if jvm::Build::is_possible(work) => {
                let build = self.build_java(&launch, work)?;
                let (notes, expects) =
                    (build.notes.clone(), Expectations::of(&build.literals, work));
                (Kind::Java(build), notes, expects)
            }
            _ => return Ok(None),
        };
        if self.assignment.launch.overridden().any(|other| other == id) {
            notes.push("the instructor set how this program is launched".to_owned());
        }
        // Most languages hold back a prompt that is not bound for a terminal.
        let needs_terminal = match &kind {
            Kind::Java(build) => build.uses_console,
            Kind::Shell { .. } => true,
        };
        let approach = Approach::plain(launch.terminal.unwrap_or(needs_terminal));
        Ok(Some(Program { kind, launch, notes, has_played: false, expects, approach }))
    }

    /// The compiler that the class shares, or why this machine has none.
    pub fn compiler(&self) -> Result<&Compiler, &str> {
        let start = || {
            let jdk = Jdk::find().map_err(|error| error.to_string())?;
            Compiler::new(jdk).map_err(|error| format!("cannot set up the Java compiler: {error}"))
        };
        self.compiler.get_or_init(start).as_ref().map_err(String::as_str)
    }

    fn supplied(&self) -> Result<Option<&Path>, Outcome> {
        let write = |name: &str| -> io::Result<Scratch> {
            let folder = Scratch::new()?;
            for (path, bytes) in self.assignment.folder.files()? {
                if let Ok(within) = path.strip_prefix(name) {
                    put(&folder.path().join(within), bytes)?;
                }
            }
            Ok(folder)
        };
        let name = self.assignment.launch.supplied.as_ref();
        let supplied = self.supplied.get_or_init(|| {
            name.map(|name| write(name.get_ref())).transpose().map_err(|error| error.to_string())
        });
        Ok(supplied.as_ref().map_err(ours)?.as_ref().map(Scratch::path))
    }

    fn build_java(&self, launch: &Launch, work: &Path) -> Result<jvm::Build, Outcome> {
        let request = Request {
            work,
            supplied: self.supplied()?,
            usual_main: self.assignment.launch.main.as_deref().unwrap_or("CardGame"),
            main: launch.main.as_deref(),
        };
        self.compiler().map_err(ours)?.build(request).map_err(|error| match error {
            BuildError::Rejected(why) => Outcome::failed(Status::NoBuild, why),
            error => ours(error),
        })
    }

    fn build_by_command(&self, launch: &Launch, work: &Path) -> Result<Scratch, Outcome> {
        let built = Scratch::new().map_err(ours)?;
        for folder in [unwrapped(work, launch).as_path()].into_iter().chain(self.supplied()?) {
            copy_tree(folder, built.path(), |_| true).map_err(ours)?;
        }
        built.publish().map_err(ours)?;
        if let Some(line) = &launch.build {
            let limits = Limits {
                cpu: Duration::from_secs(120),
                wall: Duration::from_secs(1200),
                disk: 1 << 30,
                ..Limits::default()
            };
            let command = Command::shell(line.get_ref(), built.path()).limits(limits);
            let ran = launch.readable().iter().fold(command, Command::read).run().map_err(ours)?;
            if ran.end != End::Exited(0) {
                let said =
                    text::decode(if ran.stderr.is_empty() { &ran.stdout } else { &ran.stderr });
                let said = said.replace(&format!("{}/", built.path().display()), "");
                let said: Vec<_> =
                    said.lines().take(20).map(|line| text::clip(line, 200)).collect();
                let why = format!("`{}` {}\n{}", line.get_ref(), ran.end, said.join("\n"));
                let status = if lacks_its_tool(line.get_ref(), ran.end) {
                    Status::GraderError
                } else {
                    Status::NoBuild
                };
                return Err(Outcome::failed(status, why.trim_end()));
            }
            built.publish().map_err(ours)?;
        }
        Ok(built)
    }
}

/// Whether a shell line failed because this machine cannot start the tool that it names. A path,
/// such as `./game`, is the student's to provide.
pub fn lacks_its_tool(line: &str, end: End) -> bool {
    matches!(end, End::Exited(126 | 127))
        && line.split_whitespace().next().is_some_and(|tool| !tool.contains('/'))
}

/// The outcome when we are the ones who failed.
pub(super) fn ours(error: impl std::fmt::Display) -> Outcome {
    Outcome::failed(Status::GraderError, error)
}

fn is_paper(path: &Path) -> bool {
    path.extension()
        .is_some_and(|suffix| PAPERS.iter().any(|paper| suffix.eq_ignore_ascii_case(paper)))
}

/// The top of the project, inside any folders that only wrap it and that no command names.
fn unwrapped(work: &Path, launch: &Launch) -> PathBuf {
    let lines = launch.run.iter().chain(launch.build.as_ref().map(|line| line.get_ref()));
    let words: Vec<&str> = lines.flat_map(|line| line.split([' ', '/', ';', '&'])).collect();
    let mut top = work.to_owned();
    loop {
        let entries = fs::read_dir(&top).into_iter().flatten().flatten().map(|entry| entry.path());
        match &entries.filter(|entry| entry.is_dir() || !is_paper(entry)).collect::<Vec<_>>()[..] {
            [only]
                if only.is_dir()
                    && !words.iter().any(|word| !word.is_empty() && only.ends_with(word)) =>
            {
                top.clone_from(only)
            }
            _ => return top,
        }
    }
}
