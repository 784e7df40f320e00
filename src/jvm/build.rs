//! From a folder of someone's Java to classes that run.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::classes::{ClassFile, declared_mains};
use super::compiler::Diagnostic;
use super::jdk::joined;
use super::rejection::{Rejection, may_be_newer_java, missing_library};
use super::sources::{Source, has_suffix, main_class_rank, nearness};
use super::working_copy::{WorkingCopy, repairs};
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
    /// Empty if the work came as classes.
    pub sources: Sources,
    /// The program's string literals, which tell what files and folders it expects.
    pub literals: Vec<String>,
    /// Whether it calls `System.console()`, which needs a terminal.
    pub uses_console: bool,
    /// For the student: what was built, and each repair that it took.
    pub notes: Vec<String>,
    pub(super) folder: Scratch,
    _build_root: Arc<Scratch>,
}

impl Build {
    /// Whether there is any Java under `work`, as source or as classes.
    pub fn is_possible(work: &Path) -> bool {
        files_under(work).any(|path| has_suffix(&path, "java") || has_suffix(&path, "class"))
    }

    /// The program, confined to `folder` and awaiting its arguments. `options` are the JVM's. The
    /// folder is on the class path, for programs that load their input as a resource.
    pub fn command(&self, folder: &Path, limits: Limits, options: &[String]) -> Command {
        let java = self.class_path.iter().fold(self.jdk.java(folder, limits), Command::read);
        let class_path = format!("{}:.", joined(&self.class_path));
        // The JVM's default compiler is the one that makes a loop on a plain field endless.
        let java = java.args(["-XX:TieredStopAtLevel=4", "-XX:CICompilerCount=2"]);
        java.args(options).args(["-cp", &class_path, &self.main_class])
    }
}

impl Compiler {
    /// Builds the work's source or, if no source has a main class, takes its classes. What this JDK
    /// refuses is put to the newest on the machine, which has the last word.
    pub fn build(&self, request: Request<'_>) -> Result<Build, BuildError> {
        let refusal = match self.build_here(request) {
            Err(refusal @ (BuildError::Rejected(_) | BuildError::NeedsNewerJdk(..))) => refusal,
            other => return other,
        };
        let mut build = self.newer().ok_or(refusal)?.build_here(request)?;
        let (usual, newer) = (self.jdk.version(), build.jdk.version());
        build.notes.push(format!("JDK {usual} does not accept this work, so JDK {newer} was used"));
        Ok(build)
    }

    fn build_here(&self, request: Request<'_>) -> Result<Build, BuildError> {
        let mut all = Source::all_under(request.work, false)?;
        if let Some(supplied) = request.supplied {
            all.extend(Source::all_under(supplied, true)?);
        }
        let candidates = candidates(&all, request);
        let Some((main_class, main)) = candidates.first() else {
            return self.adopt_classes(request);
        };
        let copies = candidates.iter().filter(|(class, _)| class == main_class).take(MAX_COPIES);
        let mut attempts = copies
            .map(|(_, copy)| self.compile(request, main_class, Sources::reached_from(copy, &all)));
        match attempts.next() {
            Some(Err(error @ BuildError::Rejected(_))) => {
                let mut build = attempts.flatten().next().ok_or(error)?;
                build
                    .notes
                    .push(format!("{} does not compile, so another copy was used", main.name));
                Ok(build)
            }
            first => first.expect("the first candidate is a copy of itself"),
        }
    }

    /// A build with an empty folder for its classes, and the instructor's jars.
    fn begin(&self, request: Request<'_>, main_class: &str) -> io::Result<Build> {
        let folder = Scratch::inside(self.build_root.path())?;
        let classes = folder.path().join("classes");
        fs::create_dir(&classes)?;
        let mut build = Build {
            jdk: self.jdk.clone(),
            class_path: vec![classes],
            main_class: main_class.to_owned(),
            sources: Sources::default(),
            literals: Vec::new(),
            uses_console: false,
            notes: Vec::new(),
            folder,
            _build_root: Arc::clone(&self.build_root),
        };
        for jar in request.supplied.into_iter().flat_map(jars_under) {
            build.add_jar(&jar)?;
        }
        Ok(build)
    }

    fn compile(
        &self,
        request: Request<'_>,
        main_class: &str,
        sources: Sources,
    ) -> Result<Build, BuildError> {
        let mut build = self.begin(request, main_class)?;
        build.literals = sources.0.iter().flat_map(|it| it.outline.literals.clone()).collect();
        build.uses_console = sources.mention("console");
        build
            .notes
            .push(format!("the program is the class {main_class}, in {}", sources.0[0].name));
        build.notes.extend(repairs(&sources));
        build.sources = sources;

        let mut errors = build.working_copy().javac(self, &[])?;
        let missing =
            |errors: &[Diagnostic]| errors.iter().any(|it| it.code.ends_with("doesnt.exist"));
        if missing(&errors) {
            for jar in jars_under(request.work) {
                if provides_an_import(&jar, &build.sources) {
                    build.add_jar(&jar)?;
                }
            }
            errors = build.working_copy().javac(self, &[])?;
        }
        // Editors add imports of what is on the student's machine, and leave them when unused.
        let imports: Vec<Diagnostic> =
            errors.iter().filter(|it| build.working_copy().is_on_an_import(it)).cloned().collect();
        if !imports.is_empty() && build.working_copy().javac(self, &imports)?.is_empty() {
            let places = imports.iter().map(|import| build.working_copy().place_of(import));
            let places = text::list(places.collect::<BTreeSet<_>>());
            build
                .notes
                .push(format!("an unused import of something missing was left out: {places}"));
            errors.clear();
        }
        if !errors.is_empty() {
            return Err(build.refusal(&errors));
        }
        build.folder.publish()?;
        Ok(build)
    }

    fn adopt_classes(&self, request: Request<'_>) -> Result<Build, BuildError> {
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
        if main.release > self.jdk.version() {
            let why = format!("{} was compiled for Java {}", main.file, main.release);
            return Err(BuildError::NeedsNewerJdk(self.jdk.version(), why));
        }
        let mut build = self.begin(request, &main.name)?;
        build
            .notes
            .push(format!("no source has a main class, so {} was run as it came", main.file));
        // Of two copies of a class, the one nearer to the main class is written last.
        classes.sort_by_key(|class| nearness(&class.file, &main.file));
        let package = |class: &ClassFile| class.name.split_once('.').map(|(top, _)| top.to_owned());
        for class in &classes {
            put(
                &build.class_path[0].join(class.proper_path()),
                fs::read(request.work.join(&class.file))?,
            )?;
            if package(class) == package(&main) {
                build.literals.extend(class.literals.iter().cloned());
                build.uses_console |= class.mentions("java/io/Console");
            }
        }
        for jar in jars_under(request.work) {
            build.add_jar(&jar)?;
        }
        build.folder.publish()?;
        Ok(build)
    }
}

impl Build {
    fn working_copy(&self) -> WorkingCopy<'_> {
        let (sources, class_path) = (&self.sources, &self.class_path);
        WorkingCopy { folder: self.folder.path(), sources, class_path }
    }

    /// Whose fault these errors are.
    fn refusal(&self, errors: &[Diagnostic]) -> BuildError {
        let copy = self.working_copy();
        let rejection = |error| Rejection { error, line: copy.line_of(error).unwrap_or_default() };
        let rejections: Vec<Rejection<'_>> = errors.iter().map(rejection).collect();
        let version = self.jdk.version();
        if self.sources.mention("lombok") {
            BuildError::NeedsLombok
        } else if let Some(library) = missing_library(&rejections, &self.sources) {
            BuildError::NeedsLibrary(library)
        } else if may_be_newer_java(&rejections, &self.sources, version) {
            BuildError::NeedsNewerJdk(version, copy.explain(errors))
        } else {
            BuildError::Rejected(copy.explain(errors))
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

fn jars_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files_under(folder).filter(|path| has_suffix(path, "jar"))
}

/// Whether `jar` has classes in a package that the sources name.
fn provides_an_import(jar: &Path, sources: &Sources) -> bool {
    let Ok(Ok(jar)) = File::open(jar).map(zip::ZipArchive::new) else {
        return false;
    };
    let is_named = |entry: &str| {
        let package = entry.strip_suffix(".class").and_then(|class| class.rsplit_once('/'));
        package.is_some_and(|(package, _)| package.split('/').all(|part| sources.mention(part)))
    };
    jar.file_names().flatten().any(|entry| is_named(&entry))
}
