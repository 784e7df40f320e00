//! From a folder of someone's Java to classes that run.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::classes::{ClassFile, classes_in, declared_mains, jars_under};
use super::compiler::Diagnostic;
use super::jdk::joined;
use super::rejection::{Rejection, may_be_newer_java, missing_library};
use super::sources::{Source, has_suffix, main_class_rank, nearness};
use super::supplied::Supplied;
use super::working_copy::repairs;
use super::{Compiler, Jdk, Sources};
use crate::sandbox::{Command, Limits, Scratch};
use crate::util::disk::{files_under, put};
use crate::util::text;

/// Keeps the search for the program short in a submission with very many mains.
const MAX_CANDIDATES: usize = 32;
/// How many copies of the main class are tried before the work is said not to build.
const MAX_COPIES: usize = 3;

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
}

impl Request<'_> {
    fn allows(&self, class: &str) -> bool {
        self.main.is_none_or(|main| class == main || class.ends_with(&format!(".{main}")))
    }
}

/// Why there is nothing to run.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// The work is at fault, as the text explains.
    #[error("{0}")]
    Rejected(String),
    /// The work may well be right, but this JDK cannot tell.
    #[error("this work may need a newer JDK than {0}; install one, and grade again\n{1}")]
    NeedsNewerJdk(u32, String),
    /// A preview feature changes from one release to the next, so the work may be right on another.
    #[error(
        "this work uses a preview feature of Java, and JDK {0} does not accept it; set JAVA_HOME to \
         the release that it was written for, and grade again\n{1}"
    )]
    NeedsPreview(u32, String),
    /// The work may well be right, but it takes a build tool to fetch or run a library.
    #[error(
        "this work needs the library `{0}`, which did not come with it; put its jar in the \
         assignment's `supplied` folder, or build and mark the work by hand"
    )]
    NeedsLibrary(String),
    /// Lombok writes code while javac runs, and we let no code of a student's run there.
    #[error("this work needs Lombok, which cardring does not run; build and mark it by hand")]
    NeedsLombok,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A Java program that is ready to run. Its files last as long as this value.
#[derive(Debug)]
pub struct Build {
    pub jdk: Jdk,
    /// A folder of the program's own classes, then any jars.
    pub class_path: Vec<PathBuf>,
    /// The full name of the main class.
    pub main_class: String,
    /// The full names of the other classes with a `main`, the likeliest first.
    #[allow(dead_code)]
    pub other_mains: Vec<String>,
    /// Empty if the work came as classes.
    pub sources: Sources,
    /// The program's string literals, which tell what files and folders it expects.
    pub literals: Vec<String>,
    /// Whether it calls `System.console()`, which needs a terminal.
    pub uses_console: bool,
    /// For the student: what was built, and each repair that it took.
    pub notes: Vec<String>,
    pub(super) folder: Scratch,
    pub(super) uses_preview: bool,
}

impl Build {
    /// Whether there is any Java under `work`, as source or as classes.
    pub fn is_possible(work: &Path) -> bool {
        files_under(work).any(|path| has_suffix(&path, "java") || has_suffix(&path, "class"))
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
    pub fn build(&self, request: Request<'_>) -> Result<Build, BuildError> {
        let own = &Source::all_under(request.work, false)?;
        let supplied = &request.supplied.map(Supplied::under).transpose()?.unwrap_or_default();
        let usual = Attempt { compiler: self, request, own, supplied, uses_preview: false };
        let is_settled = |it: &Result<Build, _>| matches!(it, Ok(_) | Err(BuildError::Io(_)));
        let mut outcome = usual.build();
        let mut previews = Vec::new();
        if matches!(outcome, Err(BuildError::NeedsPreview(..))) {
            previews.push(usual);
        }
        if let Some(compiler) = (!is_settled(&outcome)).then(|| self.newer()).flatten() {
            outcome = Attempt { compiler, ..usual }.build();
            if matches!(outcome, Err(BuildError::NeedsPreview(..))) {
                previews.insert(0, Attempt { compiler, ..usual });
            }
        }
        if !is_settled(&outcome) {
            let mut tries =
                previews.into_iter().map(|it| Attempt { uses_preview: true, ..it }.build());
            outcome = tries.find(is_settled).unwrap_or(outcome);
        }
        let mut build = outcome?;
        let (usual, used) = (self.jdk.version(), build.jdk.version());
        if used != usual {
            build
                .notes
                .push(format!("JDK {usual} does not accept this work, so JDK {used} was used"));
        }
        if build.uses_preview {
            build
                .notes
                .push("the work uses a preview feature, so it needs `--enable-preview`".into());
        }
        build.folder.publish()?;
        Ok(build)
    }
}

/// One way to try to build some work.
#[derive(Clone, Copy)]
struct Attempt<'a> {
    compiler: &'a Compiler,
    request: Request<'a>,
    own: &'a [Source],
    supplied: &'a Supplied,
    uses_preview: bool,
}

impl Attempt<'_> {
    fn build(self) -> Result<Build, BuildError> {
        let all = self.supplied.over(self.own);
        let candidates = candidates(&all, self.request);
        let Some((main_class, main)) = candidates.first() else {
            return self.adopt_classes();
        };
        let compile = |main| self.compile(main_class, Sources::reached_from(main, &all));
        let mut build = match compile(main) {
            Err(BuildError::Io(ours)) => return Err(ours.into()),
            Err(refusal) if main.supplied => {
                return self.follow_packages(main_class, main, refusal);
            }
            Err(refusal) => {
                let copies = candidates[1..].iter().filter(|(class, _)| class == main_class);
                let mut builds = copies.take(MAX_COPIES - 1).flat_map(|(_, copy)| compile(copy));
                let is_at_fault = matches!(refusal, BuildError::Rejected(_));
                let mut build = is_at_fault.then(|| builds.next()).flatten().ok_or(refusal)?;
                let note = format!("{} does not compile, so another copy was used", main.name);
                build.notes.push(note);
                build
            }
            Ok(build) => build,
        };
        build.note_mains(candidates.iter().map(|(class, _)| class));
        Ok(build)
    }

    /// Builds with the instructor's `driver` in the package that the student's classes are in.
    fn follow_packages(
        self,
        class: &str,
        driver: &Source,
        refusal: BuildError,
    ) -> Result<Build, BuildError> {
        let (supplied, packages) = self.supplied.following(driver, self.own).ok_or(refusal)?;
        let all = supplied.over(self.own);
        let moved = all.iter().find(|it| it.supplied && it.name == driver.name).unwrap_or(driver);
        let class = moved.qualify(class.rsplit('.').next().unwrap_or(class));
        let mut build = self.compile(&class, Sources::reached_from(moved, &all))?;
        let named = |it: &str| {
            if it.is_empty() { "no package".into() } else { format!("the package `{it}`") }
        };
        build.notes.push(format!(
            "the work is in {}, and {} is in {}, so that was moved to join it",
            text::list(packages.into_iter().map(named)),
            driver.name,
            named(&driver.outline.package),
        ));
        Ok(build)
    }

    /// A build with an empty folder for its classes, and the instructor's jars.
    fn begin(self, main_class: &str) -> io::Result<Build> {
        let folder = Scratch::new()?;
        let classes = folder.path().join("classes");
        fs::create_dir(&classes)?;
        let mut build = Build {
            jdk: self.compiler.jdk.clone(),
            class_path: vec![classes],
            main_class: main_class.to_owned(),
            other_mains: Vec::new(),
            sources: Sources::default(),
            literals: Vec::new(),
            uses_console: false,
            notes: Vec::new(),
            folder,
            uses_preview: self.uses_preview,
        };
        self.supplied.jars.iter().try_for_each(|jar| build.add_jar(jar))?;
        Ok(build)
    }

    fn compile(self, main_class: &str, sources: Sources) -> Result<Build, BuildError> {
        let Self { compiler, request, .. } = self;
        let mut build = self.begin(main_class)?;
        build
            .notes
            .push(format!("the program is the class {main_class}, in {}", sources.0[0].name));
        build.notes.extend(repairs(&sources));
        build.sources = sources;

        let mut errors = build.javac(compiler, &[])?;
        let missing =
            |errors: &[Diagnostic]| errors.iter().any(|it| it.code.ends_with("doesnt.exist"));
        if missing(&errors) {
            for jar in jars_under(request.work) {
                if provides_an_import(&jar, &build.sources) {
                    build.add_jar(&jar)?;
                }
            }
            errors = build.javac(compiler, &[])?;
        }
        // Editors add imports of what is on the student's machine, and leave them when unused.
        let imports: Vec<Diagnostic> =
            errors.iter().filter(|it| build.is_on_an_import(it)).cloned().collect();
        if !imports.is_empty() && build.javac(compiler, &imports)?.is_empty() {
            let own =
                imports.iter().filter(|it| build.source_of(it).is_some_and(|it| !it.supplied));
            let places: BTreeSet<String> = own.map(|import| build.place_of(import)).collect();
            if !places.is_empty() {
                let note = "an unused import of something missing was left out";
                build.notes.push(format!("{note}: {}", text::list(places)));
            }
            errors.clear();
        }
        if !errors.is_empty() {
            return Err(build.refusal(&errors));
        }
        ClassFile::all_under(&build.class_path[0])?.iter().for_each(|class| build.learn(class));
        Ok(build)
    }

    fn adopt_classes(self) -> Result<Build, BuildError> {
        let Self { compiler, request, supplied, .. } = self;
        let mut classes = ClassFile::all_under(request.work)?;
        let declared = declared_mains(request.work);
        let main = classes
            .iter()
            .rev()
            .filter(|class| class.has_main && request.allows(&class.name))
            .max_by_key(|class| {
                let is_declared = declared.contains(&class.name) && !class.name.contains("Test");
                (
                    is_declared,
                    main_class_rank(
                        &class.name,
                        &class.file,
                        request.usual_main,
                        class.mentions("start"),
                    ),
                )
            });
        let main = main.cloned().ok_or_else(|| {
            let class = request
                .main
                .map_or("no class".to_owned(), |main| format!("no class called {main}"));
            BuildError::Rejected(format!(
                "{class} has a method `public static void main(String[] args)`"
            ))
        })?;
        let (version, why) =
            (compiler.jdk.version(), format!("{} was compiled for Java", main.file));
        let preview = classes.iter().find(|class| class.is_preview).map(|class| class.release);
        if main.release > version {
            return Err(BuildError::NeedsNewerJdk(version, format!("{why} {}", main.release)));
        } else if let Some(release) = preview.filter(|&it| it != version) {
            return Err(BuildError::NeedsPreview(version, format!("{why} {release}")));
        }
        let mut build = Build { uses_preview: preview.is_some(), ..self.begin(&main.name)? };
        build.note_mains(classes.iter().filter(|it| it.has_main).map(|it| &it.name));
        build
            .notes
            .push(format!("no source has a main class, so {} was run as it came", main.file));
        // Of two copies of a class, the one nearer to the main class is written last.
        classes.sort_by_key(|class| nearness(&class.file, &main.file));
        let package = |class: &ClassFile| class.name.split_once('.').map(|(top, _)| top.to_owned());
        for class in classes.iter().filter(|class| !supplied.has(&class.name)) {
            put(
                &build.class_path[0].join(class.proper_path()),
                fs::read(request.work.join(&class.file))?,
            )?;
            if package(class) == package(&main) {
                build.learn(class);
            }
        }
        for jar in jars_under(request.work) {
            build.add_jar(&jar)?;
        }
        if classes.iter().any(|class| supplied.source_of(&class.name).is_some()) {
            build.sources = Sources(supplied.sources.clone());
            let errors = build.javac(compiler, &[])?;
            if !errors.is_empty() {
                return Err(build.refusal(&errors));
            }
            build.sources = Sources::default();
        }
        Ok(build)
    }
}

impl Build {
    fn learn(&mut self, class: &ClassFile) {
        self.literals.extend(class.literals.iter().cloned());
        self.uses_console |= class.mentions("()Ljava/io/Console;");
    }

    fn note_mains<'a>(&mut self, mains: impl Iterator<Item = &'a String>) {
        let mut seen = BTreeSet::from([&self.main_class]);
        self.other_mains = mains.filter(|it| seen.insert(it)).cloned().collect();
    }

    /// Whose fault these errors are.
    fn refusal(&self, errors: &[Diagnostic]) -> BuildError {
        let rejection = |error| Rejection { error, line: self.line_of(error).unwrap_or_default() };
        let rejections: Vec<Rejection<'_>> = errors.iter().map(rejection).collect();
        let version = self.jdk.version();
        if self.sources.mention("lombok") {
            BuildError::NeedsLombok
        } else if let Some(library) = missing_library(&rejections, &self.sources) {
            BuildError::NeedsLibrary(library)
        } else if rejections.iter().any(Rejection::is_of_a_preview) {
            BuildError::NeedsPreview(version, self.explain(errors))
        } else if may_be_newer_java(&rejections, &self.sources, version) {
            BuildError::NeedsNewerJdk(version, self.explain(errors))
        } else {
            BuildError::Rejected(self.explain(errors))
        }
    }

    fn add_jar(&mut self, jar: &Path) -> io::Result<()> {
        let copy = self.folder.path().join(format!("{}.jar", self.class_path.len()));
        fs::copy(jar, &copy)?;
        self.class_path.push(copy);
        Ok(())
    }
}

/// Each main class that the request allows, with its file, the likeliest first.
fn candidates<'a>(all: &'a [Source], request: Request<'_>) -> Vec<(String, &'a Source)> {
    let mains = all.iter().flat_map(|source| {
        source.outline.mains.iter().map(move |main| (source.qualify(main), source))
    });
    let mut mains: Vec<_> = mains.filter(|(class, _)| request.allows(class)).collect();
    if request.main.is_some() && mains.iter().any(|(_, source)| source.supplied) {
        mains.retain(|(_, source)| source.supplied);
    }
    let rank = |(class, source): &(String, &Source), starts_threads| {
        let is_usual = class.ends_with(request.usual_main);
        let is_test = source.outline.words.contains("junit") && !is_usual;
        Reverse((
            source.supplied && is_usual,
            !is_test,
            main_class_rank(class, &source.name, request.usual_main, starts_threads),
        ))
    };
    mains.sort_by_cached_key(|main| rank(main, false));
    mains.truncate(MAX_CANDIDATES);
    mains.sort_by_cached_key(|main| {
        let reached = Sources::reached_from(main.1, all);
        rank(main, ["Thread", "Runnable", "Executors"].iter().any(|word| reached.mention(word)))
    });
    mains
}

/// Whether `jar` has classes in a package that the sources name.
fn provides_an_import(jar: &Path, sources: &Sources) -> bool {
    let is_named = |class: &String| {
        let package = class.rsplit_once('.');
        package.is_some_and(|(package, _)| package.split('.').all(|part| sources.mention(part)))
    };
    classes_in(jar).iter().any(is_named)
}
