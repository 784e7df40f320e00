//! From a student's work to a [`Program`].

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use once_cell::sync::OnceCell;

use super::data_files::DataFile;
use super::program::{Language, Program, is_document};
use super::settings::Launch;
use super::shell;
use crate::c;
use crate::jvm::{self, Compiler, Jdk, Request};
use crate::sandbox::{self, Command, End, Limits, Scratch};
use crate::schedule::{Error, Unsupported};
use crate::submission::Refusal;
use crate::util::disk::{copy_tree, files_under, put, within};
use crate::util::folder::Folder;
use crate::util::text;

/// Builds the programs of one class. Many threads may share it, a student to each.
#[derive(Debug)]
pub struct Builder<'a> {
    folder: &'a Folder,
    launch: &'a Launch,
    /// Started for the first Java program, so that other classes need no JDK.
    compiler: OnceCell<Compiler>,
    /// Each is compiled for the first program of its language that is scheduled.
    runtime: OnceCell<jvm::Runtime>,
    c_runtime: OnceCell<c::Runtime>,
    /// The instructor's files for every build, if there are any.
    supplied: OnceCell<Option<Scratch>>,
}

impl<'a> Builder<'a> {
    /// A builder for the assignment in `folder`, whose `[launch]` this is.
    pub fn new(folder: &'a Folder, launch: &'a Launch) -> Self {
        let (compiler, runtime, c_runtime, supplied) = Default::default();
        Self { folder, launch, compiler, runtime, c_runtime, supplied }
    }

    /// Builds a student's unpacked `work`. `None` means that it holds no program.
    pub fn build(&self, id: &str, work: &Path) -> Result<Option<Program>, Refusal> {
        let launch = self.launch.of(id);
        let (language, mut notes) = match &launch.run {
            Some(line) if files_under(work).any(|path| !is_document(&path)) => {
                let build =
                    |top: &PathBuf| self.build_at(launch, top, launch.build.as_deref(), Some(line));
                let tops = tops(work, launch);
                (first_built(tops.iter().rev().map(build), "from a folder further up")?, Vec::new())
            }
            None if jvm::Build::is_possible(work) => {
                let build = self.build_java(launch, work)?;
                let mut notes = build.notes.clone();
                if launch.terminal.unwrap_or(build.uses_console) {
                    let note = "the program was given a terminal, without which \
                            `System.console()` is null";
                    notes.push(note.to_owned());
                }
                (Language::Java(build), notes)
            }
            None if c::has_sources(work) => (self.build_c(launch, work)?, Vec::new()),
            _ => return Ok(None),
        };
        if launch.student.is_some() {
            notes.push("the instructor set how this program is launched".to_owned());
        }
        let mut data_files = match &language {
            Language::Java(build) => DataFile::all_in(work, &build.literals),
            Language::Shell { built, .. } => DataFile::all_in(built.path(), &quoted_in(work)),
        };
        if self.launch.harness.as_ref().is_some_and(|it| !it.runners.is_empty()) {
            data_files.extend(DataFile::beside_tests(self.supplied()?.unwrap_or(work)));
        }
        let folder = |file: PathBuf| Some(file.parent()?.strip_prefix(work).ok()?.to_owned());
        let folders = files_under(work).filter_map(folder).collect();
        Ok(Some(Program { language, launch: launch.clone(), notes, folders, data_files }))
    }

    pub(super) fn runtime(&self) -> io::Result<&jvm::Runtime> {
        self.runtime.get_or_try_init(|| jvm::Runtime::compile(self.compiler()?))
    }

    pub(super) fn prepare_c<'p>(
        &'p self,
        project: &'p c::Project,
        launch: &Launch,
    ) -> Result<c::Schedulable<'p>, Error> {
        if !cfg!(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu")) {
            return Err(Unsupported::because(
                "it is C or C++, and this machine is not Linux on x86-64",
            ));
        }
        let runtime = self.c_runtime.get_or_try_init(c::Runtime::compile)?;
        runtime.prepare(project, |line, folder| build_command(line, folder, launch))
    }

    /// The compiler that the class shares.
    fn compiler(&self) -> io::Result<&Compiler> {
        self.compiler.get_or_try_init(|| {
            sandbox::check_listable()?;
            Ok(Compiler::new(Jdk::find().map_err(io::Error::other)?))
        })
    }

    fn supplied(&self) -> io::Result<Option<&Path>> {
        let write = |part: PathBuf| -> io::Result<Scratch> {
            let folder = Scratch::new()?;
            for (path, bytes) in self.folder.files_under(&part)? {
                put(&folder.path().join(within(&part, &path)), bytes)?;
            }
            Ok(folder)
        };
        let supplied = self
            .supplied
            .get_or_try_init(|| self.launch.supplied.clone().map(write).transpose())?;
        Ok(supplied.as_ref().map(Scratch::path))
    }

    fn build_java(&self, launch: &Launch, work: &Path) -> Result<jvm::Build, Refusal> {
        let request = Request {
            work,
            supplied: self.supplied()?,
            usual_main: self.launch.usual_main.as_deref().unwrap_or("Main"),
            main: launch.main.as_deref(),
            harness: self.launch.harness.as_ref(),
        };
        let compiler = self.compiler()?;
        let built = compiler.build(request).or_else(|error| match error {
            // The work may have classes of its own with the same names.
            Refusal::Rejected(_) if launch.supplied_is_optional => {
                compiler.build(Request { supplied: None, ..request }).or(Err(error))
            }
            error => Err(error),
        });
        sandbox::check_room()?;
        built
    }

    /// Builds C or C++ for which the assignment has no commands.
    fn build_c(&self, launch: &Launch, work: &Path) -> Result<Language, Refusal> {
        let top = tops(work, launch).pop().unwrap_or_default();
        let lines = c::commands(self.gather(&top, false)?.path(), main_of(launch));
        let builds = lines.iter().map(|line| self.build_at(launch, &top, Some(line), None));
        first_built(builds, "without the Makefile")
    }

    /// A copy of the work and the supplied files.
    fn gather(&self, top: &Path, with_binaries: bool) -> io::Result<Scratch> {
        let all = Scratch::new()?;
        copy_tree(top, all.path(), |it| with_binaries || !c::is_binary(it))?;
        self.supplied()?.map(|it| copy_tree(it, all.path(), |_| true)).transpose()?;
        all.publish()?;
        Ok(all)
    }

    /// With no `run` line, the program is the executable that the build makes.
    fn build_at(
        &self,
        launch: &Launch,
        top: &Path,
        build: Option<&str>,
        run: Option<&String>,
    ) -> Result<Language, Refusal> {
        let built = self.gather(top, run.is_some())?;
        build.map(|line| run_build(line, &built, launch)).transpose()?;
        let run = run.cloned().or_else(|| c::executable(built.path(), main_of(launch)));
        let run =
            run.ok_or_else(|| Refusal::Rejected("the build makes no executable".to_owned()))?;
        let (line, given) = (shell::taking_arguments(&run)?, (top, self.supplied()?));
        let project = build.map(|build| c::Project::new(given, built.path(), (build, &line)));
        Ok(Language::Shell { project: project.transpose()?.flatten(), line, built })
    }
}

fn main_of(launch: &Launch) -> &str {
    launch.main.as_deref().or(launch.usual_main.as_deref()).unwrap_or("main")
}

/// The first of these builds that is not rejected. `next` says how each differs from the last.
fn first_built(
    builds: impl Iterator<Item = Result<Language, Refusal>>,
    next: &str,
) -> Result<Language, Refusal> {
    let mut complaints = Vec::new();
    for build in builds {
        match build {
            Err(Refusal::Rejected(why)) if !complaints.contains(&why) => complaints.push(why),
            Err(Refusal::Rejected(_)) => {}
            settled => return settled,
        }
    }
    Err(Refusal::Rejected(complaints.join(&format!("\nand {next}, "))))
}

fn build_command(line: &str, folder: &Path, launch: &Launch) -> Command {
    let limits = Limits {
        cpu: Duration::from_secs(120),
        wall: Duration::from_secs(1200),
        disk: 1 << 30,
        ..Limits::default()
    };
    launch.readable.iter().fold(Command::shell(line, folder).limits(limits), Command::read)
}

fn run_build(line: &str, built: &Scratch, launch: &Launch) -> Result<(), Refusal> {
    let ran = build_command(line, built.path(), launch).run()?;
    if ran.end == End::Exited(0) {
        return Ok(built.publish()?);
    }
    // A build tool hides the status of what it runs, which may be a file that it has just made.
    sandbox::check_executable()?;
    shell::rule_out_machine(line, ran.end)?;
    let said =
        String::from_utf8_lossy(if ran.stderr.is_empty() { &ran.stdout } else { &ran.stderr });
    let said = said.replace(&format!("{}/", built.path().display()), "");
    let said: Vec<_> = said.lines().take(20).map(|line| text::clip(line, 200)).collect();
    let why = format!("`{line}` {}\n{}", ran.end, said.join("\n"));
    Err(Refusal::Rejected(why.trim_end().to_owned()))
}

/// The texts between quotes in the sources of a program in any language.
fn quoted_in(work: &Path) -> Vec<String> {
    let sources = files_under(work).filter(|path| !is_document(path));
    let quoted = |source: String| -> Vec<String> {
        let pieces = source.split(['"', '\'']).filter(|piece| is_document(Path::new(piece)));
        pieces.map(str::to_owned).collect()
    };
    sources.filter_map(|path| text::read(&path, 1 << 20).ok()).flat_map(quoted).collect()
}

/// The folders that may be the top of the project, outermost first. A folder that holds one other
/// and nothing else only wraps it, unless a command names that one. If it holds documents too, it
/// may be either, since `CMakeLists.txt` looks like one.
fn tops(work: &Path, launch: &Launch) -> Vec<PathBuf> {
    let lines = launch.run.iter().chain(&launch.build);
    let words: Vec<&str> = lines.flat_map(|line| line.split([' ', '/', ';', '&'])).collect();
    let is_named = |folder: &Path| words.iter().any(|it| !it.is_empty() && folder.ends_with(it));
    let (mut tops, mut top) = (Vec::new(), work.to_owned());
    loop {
        let entries = fs::read_dir(&top).into_iter().flatten().flatten().map(|entry| entry.path());
        let (documents, rest): (Vec<_>, Vec<_>) =
            entries.partition(|entry| !entry.is_dir() && is_document(entry));
        match &rest[..] {
            [only] if only.is_dir() && !is_named(only) => {
                let outer = std::mem::replace(&mut top, only.clone());
                tops.extend((!documents.is_empty()).then_some(outer));
            }
            _ => return [tops, vec![top]].concat(),
        }
    }
}
