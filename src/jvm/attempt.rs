//! One attempt to build some work, with one JDK.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use super::classes::{ClassFile, classes_in, declared_mains, jars_under};
use super::compiler::Diagnostic;
use super::harness::{self, Harness};
use super::rejection::{needs_newer_jdk, needs_preview};
use super::sources::{Source, is_called, main_class_rank, nearness, simple};
use super::supplied::Supplied;
use super::working_copy::repairs;
use super::{Build, Compiler, Request, Sources};
use crate::sandbox::Scratch;
use crate::submission::Refusal;
use crate::util::disk::put;
use crate::util::text;

/// Keeps the search for the program short in a submission with very many mains.
const MAX_CANDIDATES: usize = 32;
/// How many copies of the main class are tried before the work is said not to build.
const MAX_COPIES: usize = 3;

#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub compiler: &'a Compiler,
    pub request: Request<'a>,
    pub own: &'a [Source],
    pub supplied: &'a Supplied,
    pub uses_preview: bool,
}

impl Attempt<'_> {
    pub fn build(self) -> Result<Build, Refusal> {
        if let Some(harness) = self.request.harness {
            return self.start_with(harness, self.supplied).or_else(|refusal| {
                let roots =
                    harness.classes.iter().filter_map(|it| root(&self.supplied.sources, it));
                self.follow_packages(roots, refusal, |moved| self.start_with(harness, moved))
            });
        }
        let all = self.supplied.over(self.own);
        let candidates = candidates(&all, self.request);
        let Some((main_class, main)) = candidates.first() else {
            return self.adopt_classes();
        };
        let compile = |main| self.start_at(main_class, main, &all);
        let mut build = match compile(main) {
            Err(ours @ Refusal::Ours(_)) => return Err(ours),
            Err(refusal) if main.supplied => {
                return self.follow_packages([*main].into_iter(), refusal, |supplied| {
                    let moved = supplied.sources.iter().find(|it| it.name == main.name);
                    let moved = moved.unwrap_or(main);
                    let class = moved.qualify(simple(main_class));
                    self.start_at(&class, moved, &supplied.over(self.own))
                });
            }
            Err(refusal) => {
                let copies = candidates[1..].iter().filter(|(class, _)| class == main_class);
                let mut builds = copies.take(MAX_COPIES - 1).flat_map(|(_, copy)| compile(copy));
                let is_at_fault = matches!(refusal, Refusal::Rejected(_));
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

    fn start_at(self, class: &str, main: &Source, all: &[Source]) -> Result<Build, Refusal> {
        let mut build = self.compile(class, Sources::reached_from(&[main], all))?;
        build.notes.insert(0, format!("the program is the class {class}, in {}", main.name));
        Ok(build)
    }

    fn start_with(self, harness: &Harness, supplied: &Supplied) -> Result<Build, Refusal> {
        let all = supplied.over(self.own);
        let (mut roots, mut names) = (Vec::new(), Vec::new());
        for class in &harness.classes {
            let found =
                [class, simple(class)].into_iter().find_map(|it| Some((root(&all, it)?, it)));
            let missing = || Refusal::Rejected(format!("no source has a class called {class}"));
            let (source, name) = found.ok_or_else(missing)?;
            roots.push(source);
            names.extend(source.declaring(name));
        }
        let mut sources = Sources::reached_from(&roots, &all);
        // A test's own sleeps and races are no fault of the code that it tests.
        for source in &mut sources.0 {
            source.is_hidden =
                harness.hidden.iter().any(|it| source.declaring(simple(it)).is_some());
            source.supplied |=
                source.outline.words.contains("junit") && self.request.supplied.is_none();
        }
        sources.0.extend(harness.sources());
        let build = self.compile(harness::MAIN, sources)?;
        Harness::register(&build.class_path[0])?;
        Ok(Build { roots: names, ..build })
    }

    /// Builds `again`, with the first of the instructor's `drivers` that needs it in the package that
    /// the student's classes are in.
    fn follow_packages<'s>(
        self,
        mut drivers: impl Iterator<Item = &'s Source>,
        refusal: Refusal,
        again: impl Fn(&Supplied) -> Result<Build, Refusal>,
    ) -> Result<Build, Refusal> {
        let moved = drivers.find_map(|it| Some((it, self.supplied.following(it, self.own)?)));
        let (driver, (supplied, packages)) = moved.ok_or(refusal)?;
        let mut build = again(&supplied)?;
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
            roots: Vec::new(),
            other_mains: Vec::new(),
            sources: Sources::default(),
            literals: Vec::new(),
            uses_console: false,
            notes: Vec::new(),
            own_jars: 0,
            folder,
            uses_preview: self.uses_preview,
        };
        self.supplied.jars.iter().try_for_each(|jar| build.add_jar(jar))?;
        Ok(build)
    }

    fn compile(self, main_class: &str, sources: Sources) -> Result<Build, Refusal> {
        let Self { compiler, request, .. } = self;
        let mut build = self.begin(main_class)?;
        build.notes.extend(repairs(&sources));
        build.sources = sources;

        let mut errors = build.javac(compiler, &[])?;
        let missing =
            |errors: &[Diagnostic]| errors.iter().any(|it| it.code.ends_with("doesnt.exist"));
        if missing(&errors) {
            for jar in jars_under(request.work) {
                if provides_an_import(&jar, &build.sources) {
                    build.add_jar(&jar)?;
                    build.own_jars += 1;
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

    fn adopt_classes(self) -> Result<Build, Refusal> {
        let Self { compiler, request, supplied, .. } = self;
        let mut classes = ClassFile::all_under(request.work)?;
        let declared = declared_mains(request.work);
        let rank = |it: &&ClassFile| {
            let is_declared = declared.contains(&it.name) && !it.name.contains("Test");
            let starts_threads = it.mentions("start");
            (is_declared, main_class_rank(&it.name, &it.file, request.usual_main, starts_threads))
        };
        let mains = classes.iter().rev().filter(|it| it.has_main && request.allows(&it.name));
        let main = mains.max_by_key(rank).cloned().ok_or_else(|| {
            let called = request.main.map(|main| format!(" called {main}")).unwrap_or_default();
            let method = "public static void main(String[] args)";
            Refusal::Rejected(format!("no class{called} has a method `{method}`"))
        })?;
        let (version, why) =
            (compiler.jdk.version(), format!("{} was compiled for Java", main.file));
        let preview = classes.iter().find(|class| class.is_preview).map(|class| class.release);
        if main.release > version {
            return Err(needs_newer_jdk(version, &format!("{why} {}", main.release)));
        } else if let Some(release) = preview.filter(|&it| it != version) {
            return Err(needs_preview(version, &format!("{why} {release}")));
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
            build.own_jars += 1;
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
        let reached = Sources::reached_from(&[main.1], all);
        rank(main, ["Thread", "Runnable", "Executors"].iter().any(|word| reached.mention(word)))
    });
    mains
}

/// The likeliest of the files that declare `class`.
fn root<'a>(all: &'a [Source], class: &str) -> Option<&'a Source> {
    let declaring = all.iter().rev().filter(|it| it.declaring(class).is_some());
    declaring.max_by_key(|it| (it.supplied, main_class_rank(class, &it.name, class, false)))
}

/// Whether `jar` has classes in a package that the sources name.
fn provides_an_import(jar: &Path, sources: &Sources) -> bool {
    let is_named = |class: &String| {
        let package = class.rsplit_once('.');
        package.is_some_and(|(package, _)| package.split('.').all(|part| sources.mention(part)))
    };
    classes_in(jar).iter().any(is_named)
}

impl Request<'_> {
    fn allows(&self, class: &str) -> bool {
        self.main.is_none_or(|main| is_called(class, main))
    }
}
