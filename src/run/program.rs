//! A student's program, built and ready to be started, whatever its language.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use super::data_files::DataFile;
use super::execution::{Execution, Frame};
use super::settings::Launch;
use super::shell;
use crate::sandbox::{Command, Limits, Scratch};
use crate::schedule::Place;
use crate::util::disk::{copy_tree, has_suffix};
use crate::{c, jvm};

/// Its files last as long as this value.
#[derive(Debug)]
pub struct Program {
    pub(super) language: Language,
    /// The assignment's `[launch]`, as it stands for this student.
    pub launch: Launch,
    /// For the student: what was built, and each repair that it took.
    pub notes: Vec<String>,
    /// The folders of the work that hold files.
    pub folders: BTreeSet<PathBuf>,
    pub data_files: Vec<DataFile>,
}

#[derive(Debug)]
pub(super) enum Language {
    Java(jvm::Build),
    /// The assignment's `run` line, and the work after its `build` line.
    Shell {
        line: String,
        built: Scratch,
        /// If it is C or C++ that can be built again for the scheduler.
        project: Option<c::Project>,
    },
}

impl Program {
    /// The build, if the program is Java.
    pub fn java(&self) -> Option<&jvm::Build> {
        match &self.language {
            Language::Java(build) => Some(build),
            Language::Shell { .. } => None,
        }
    }

    /// Each use that the student's built code makes of a library, unless that cannot be told.
    pub fn uses(&self) -> io::Result<Option<Vec<(String, Frame)>>> {
        let uses = self.java().map(|it| it.uses(false)).transpose()?;
        let framed = |(name, place)| (name, self.frame(&place));
        let uses = uses.or_else(|| self.c()?.uses.get().cloned());
        Ok(uses.map(|all| all.into_iter().map(framed).collect()))
    }

    pub fn c(&self) -> Option<&c::Project> {
        match &self.language {
            Language::Java(_) => None,
            Language::Shell { project, .. } => project.as_ref(),
        }
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.java().is_some_and(|it| it.sources.mention(word))
            || self.c().is_some_and(|it| it.mentions(word))
    }

    /// Whether it is in a language that we can schedule.
    pub fn has_a_runtime(&self) -> bool {
        self.java().is_some() || self.c().is_some()
    }

    /// The file that the assignment's `run` line names and the work lacks, if a run failed for
    /// that.
    pub fn missing_file(&self, execution: &Execution) -> Option<&str> {
        match &self.language {
            Language::Java(_) => None,
            Language::Shell { line, built, .. } => {
                shell::missing_file(line, &execution.stderr, built.path())
            }
        }
    }

    /// Most languages hold back a prompt that is not bound for a terminal.
    pub(super) fn needs_terminal(&self) -> bool {
        self.launch.terminal.unwrap_or(self.java().is_none_or(|build| build.uses_console))
    }

    /// The assignment's limits on one run.
    pub(super) fn limits(&self) -> Limits {
        Limits {
            cpu: self.launch.cpu,
            // Waiting for a processor is not the program's fault, so this is only a backstop.
            wall: 2 * self.launch.wall + 20 * self.launch.cpu,
            memory: self.launch.memory,
            ..Limits::default()
        }
    }

    /// Copies into `folder` the files that a `run` line expects beside it, and lists them. A run that
    /// `is_scheduled` has its code elsewhere, and many such runs are made.
    pub(super) fn install(&self, folder: &Path, is_scheduled: bool) -> io::Result<Vec<PathBuf>> {
        match (&self.language, self.c()) {
            (Language::Java(_), _) => Ok(Vec::new()),
            (_, Some(project)) if is_scheduled => {
                copy_tree(project.data(), folder, |it| !is_document(it))
            }
            (Language::Shell { built, .. }, _) => {
                copy_tree(built.path(), folder, |it| !is_document(it))
            }
        }
    }

    /// The program, confined to the `folder` in which it is installed, and awaiting its arguments.
    pub(super) fn command(&self, folder: &Path, limits: Limits, jvm_options: &[String]) -> Command {
        let command = match &self.language {
            Language::Java(build) => build.command(folder, limits, jvm_options),
            Language::Shell { line, .. } => Command::shell(line, folder).limits(limits),
        };
        self.launch.readable.iter().fold(command, Command::read)
    }

    pub(super) fn frame(&self, place: &Place) -> Frame {
        if let Some(project) = self.c() {
            let (label, is_supplied) = (project.label(place), project.is_supplied(place));
            return Frame { place: place.to_string(), label, is_supplied };
        }
        let source = self.java().zip(place.file.as_ref());
        let label =
            source.and_then(|(it, file)| it.sources.label(&place.class, file, place.line, ""));
        let is_supplied = self.java().is_some_and(|it| it.sources.is_supplied(place));
        Frame { place: place.to_string(), label, is_supplied }
    }
}

/// Whether it is old output, an input or a report, which are no part of a program.
pub fn is_document(path: &Path) -> bool {
    has_suffix(path, &["txt", "log", "md", "pdf", "doc", "docx", "odt", "rtf"])
}
