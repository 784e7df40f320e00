//! From a folder of someone's Java to classes that run.

use std::iter;
use std::path::{Path, PathBuf};

use super::attempt::Attempt;
use super::classes::jars_under;
use super::jdk::joined;
use super::sources::{Source, is_called, simple};
use super::supplied::Supplied;
use super::{Compiler, Harness, Jdk, Sources};
use crate::sandbox::{Command, Limits, Scratch};
use crate::submission::Refusal;
use crate::util::disk::{files_under, has_suffix};

/// What to build.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// The student's unpacked work, which is only read.
    pub work: &'a Path,
    /// A folder of the instructor's jars and sources. Their classes win over the student's.
    pub supplied: Option<&'a Path>,
    /// The name that the main class usually has.
    pub usual_main: &'a str,
    /// The main class, with or without its package, if it is not to be guessed.
    pub main: Option<&'a str>,
    /// What is to be started in place of a main class.
    pub harness: Option<&'a Harness>,
}

/// A Java program that is ready to run. Its files last as long as this value.
#[derive(Debug)]
pub struct Build {
    pub jdk: Jdk,
    /// A folder of the program's own classes, then any jars.
    pub class_path: Vec<PathBuf>,
    /// The full name of the main class.
    pub main_class: String,
    /// The full names of the classes that a harness is to reach.
    pub(super) roots: Vec<String>,
    /// The full names of the other classes with a `main`, the likeliest first.
    pub other_mains: Vec<String>,
    /// Empty if the work came as classes.
    pub sources: Sources,
    /// The program's string literals, which tell what files and folders it expects.
    pub literals: Vec<String>,
    /// Whether it calls `System.console()`, which needs a terminal.
    pub uses_console: bool,
    /// For the student: what was built, and each repair that it took.
    pub notes: Vec<String>,
    /// How many entries of the class path, at its end, are jars that came with the work.
    pub(super) own_jars: usize,
    pub(super) folder: Scratch,
    pub(super) uses_preview: bool,
}

impl Build {
    /// Whether there is any Java under `work`, as source or as classes.
    pub fn is_possible(work: &Path) -> bool {
        files_under(work).any(|path| has_suffix(&path, &["java", "class"]))
    }

    /// The full name that one of the harness's classes has here, where it may have been moved.
    pub fn full_name(&self, class: &str) -> String {
        let (outer, nested) = class.split_at(class.find('$').unwrap_or(class.len()));
        let names = [outer, simple(outer)];
        let root = names.iter().find_map(|name| self.roots.iter().find(|it| is_called(it, name)));
        format!("{}{nested}", root.map_or(outer, String::as_str))
    }

    /// A JVM that can load the program's classes, confined to `folder`.
    pub(super) fn java(&self, folder: &Path, limits: Limits) -> Command {
        self.jdk.java(folder, limits).args(self.uses_preview.then_some("--enable-preview"))
    }

    /// The program, confined to `folder` and awaiting its arguments. `options` are the JVM's. The
    /// folder is on the class path, for programs that load their input as a resource.
    pub fn command(&self, folder: &Path, limits: Limits, options: &[String]) -> Command {
        let java = self.class_path.iter().fold(self.java(folder, limits), Command::read);
        let class_path = format!("{}:.", joined(&self.class_path));
        // The JVM's default compiler is the one that makes a loop on a plain field endless.
        let java = java.args(["-XX:TieredStopAtLevel=4", "-XX:CICompilerCount=2"]);
        java.args(options).args(["-cp", &class_path, &self.main_class])
    }
}

impl Compiler {
    /// Builds the work's source or, if no source has a main class, takes its classes. What this JDK
    /// refuses is put to the newest on the machine, which has the last word. Preview features are
    /// enabled only for work that builds in no other way.
    pub fn build(&self, request: Request<'_>) -> Result<Build, Refusal> {
        let own = &Source::all_under(request.work, false)?;
        let mut supplied = request.supplied.map(Supplied::under).transpose()?.unwrap_or_default();
        if let Some(harness) = request.harness {
            // An instructor's tests are never run by a student's JUnit.
            let near = jars_under(request.work).filter(|_| request.supplied.is_none());
            supplied.add_jars(harness.jars(|it| supplied.has(it), &Vec::from_iter(near))?);
        }
        let supplied = &supplied;
        let attempt = |compiler, uses_preview| {
            let mut build = Attempt { compiler, request, own, supplied, uses_preview }.build()?;
            let (usual, used) = (self.jdk.version(), build.jdk.version());
            let newer = format!("JDK {usual} does not accept this work, so JDK {used} was used");
            let preview = "the work uses a preview feature, so it needs `--enable-preview`";
            build.notes.extend((used != usual).then_some(newer));
            build.notes.extend(build.uses_preview.then(|| preview.to_owned()));
            build.folder.publish()?;
            Ok(build)
        };
        let mut refusals = Vec::new();
        for compiler in iter::once(self).chain(iter::once_with(|| self.newer()).flatten()) {
            match attempt(compiler, false) {
                settled @ (Ok(_) | Err(Refusal::Ours(_))) => return settled,
                Err(refusal) => refusals.insert(0, (compiler, refusal)),
            }
        }
        let previews = refusals.iter().filter(|it| matches!(it.1, Refusal::OutOfReach(_)));
        let built = previews.flat_map(|&(compiler, _)| attempt(compiler, true)).next();
        built.ok_or_else(|| refusals.remove(0).1)
    }
}
