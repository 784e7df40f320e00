//! Compiling the Java half, and making a program ready for it.

use std::collections::btree_map::{BTreeMap, Entry};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use include_dir::{Dir, include_dir};

use super::instrument::{self, Classes, Rewritten, Shelf};
use crate::jvm::{Build, Compiler, Jdk};
use crate::sandbox::{End, Limits, Scratch};
use crate::schedule::{Action, Error, Place, Sites, Unsupported, op_names};
use crate::util::cache;
use crate::util::disk::{files_under, name_within};

static SOURCES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/jvm/runtime");

/// No compiler makes a class file this large.
const MAX_CLASS_BYTES: u64 = 4 << 20;

/// The compiled runtime. One serves a whole class.
#[derive(Debug)]
pub struct Runtime {
    folder: Scratch,
    pub(super) models: Classes,
    /// The copies of each release's classes, made for the first program that needs them.
    borrowed: Mutex<BTreeMap<(u32, Shelf), Classes>>,
}

/// A program whose classes have been rewritten.
#[derive(Debug)]
pub struct Schedulable<'a> {
    pub(super) build: &'a Build,
    pub sites: Arc<Sites>,
    pub(super) runtime: &'a Runtime,
    /// Whether it has copies of the JDK's classes among its own.
    pub(super) borrows: bool,
    /// Whether each run needs newly loaded classes and new threads.
    pub(super) keeps_state: bool,
    folder: Scratch,
}

impl Runtime {
    pub fn compile(compiler: &Compiler) -> io::Result<Self> {
        let (folder, name) = (Scratch::new()?, format!("java-{}", compiler.jdk.version()));
        cache::fill(&name, folder.path(), || compile_into(folder.path(), compiler, &[]))?;
        let mut models = Classes::new();
        read_classes(folder.path(), &mut models)?;
        models.retain(|name, _| name.starts_with(instrument::MODELS));
        Ok(Self { folder, models, borrowed: Mutex::default() })
    }

    pub fn prepare<'a>(&'a self, build: &'a Build) -> Result<Schedulable<'a>, Error> {
        let mut classes = Classes::new();
        for entry in &build.class_path {
            read_classes(entry, &mut classes)?;
        }
        let roots = Vec::from_iter(build.roots.iter().chain([&build.main_class]));
        let rewritten = instrument::rewrite(&classes, &roots, &self.models);
        let Rewritten { mut classes, mut sites, fields, shelves, keeps_state } =
            rewritten.map_err(Unsupported::because)?;
        set_in_source(&mut sites, build);
        for &shelf in &shelves {
            let mut borrowed = self.borrowed.lock().unwrap_or_else(PoisonError::into_inner);
            classes.extend(match borrowed.entry((build.jdk.version(), shelf)) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(new) => new.insert(self.borrow(&build.jdk, shelf)?).clone(),
            });
        }
        // No class can have these names.
        let tables = [flags(&sites), fields.into(), instrument::TEST_LIBRARIES.into()];
        classes
            .extend(["/sites", "/fields", "/libraries"].map(str::to_owned).into_iter().zip(tables));
        let (sites, borrows) = (Arc::new(sites), !shelves.is_empty());
        let folder = Scratch::new()?;
        let program = Schedulable { build, sites, runtime: self, borrows, keeps_state, folder };
        fs::write(program.bundle(), bundle(&classes))?;
        Ok(program)
    }

    fn borrow(&self, jdk: &Jdk, shelf: Shelf) -> io::Result<Classes> {
        let folder = Scratch::new()?;
        let lender = (jdk.java(folder.path(), Limits::default()).read(self.class_path()))
            .arg("-cp")
            .arg(self.class_path())
            .arg("cardring.host.Lender")
            .args(shelf.classes())
            .run()?;
        if lender.end != End::Exited(0) {
            let end = lender.end;
            return Err(io::Error::other(format!("the JVM that copies the JDK's classes {end}")));
        }
        let mut originals = Classes::new();
        read_classes(folder.path(), &mut originals)?;
        instrument::borrow(shelf, originals, &self.models).map_err(|error| {
            io::Error::other(format!("the scheduler cannot use this JDK: {error}"))
        })
    }

    pub(super) fn class_path(&self) -> &Path {
        self.folder.path()
    }
}

pub(super) fn compile_into(folder: &Path, compiler: &Compiler, options: &[&str]) -> io::Result<()> {
    SOURCES.extract(folder)?;
    let ops = format!("package cardring.engine; enum Op {{ DECLARE, {} }}", op_names().join(", "));
    fs::write(folder.join("engine/Op.java"), ops)?;
    let files = Vec::from_iter(files_under(folder).map(|it| name_within(folder, &it)));
    // Concatenation by `invokedynamic` would cost each JVM more than several runs do.
    let fixed = ["-proc:none", "-XDstringConcat=inline", "-d", "."];
    let options: Vec<String> = fixed.iter().chain(options).map(|&it| it.to_owned()).collect();
    match compiler.javac(folder, &options, &files)?.first() {
        Some(error) => Err(io::Error::other(format!(
            "this JDK cannot compile the scheduler: {}:{}: {}",
            error.file.file_name().unwrap_or_default().display(),
            error.line,
            error.message
        ))),
        None => Ok(()),
    }
}

impl Schedulable<'_> {
    /// The file that holds the rewritten classes.
    pub(super) fn bundle(&self) -> PathBuf {
        self.folder.path().join("classes")
    }
}

/// Notes whose source each site is in. Class files put a synchronized method's lock on its first
/// statement, so this also moves each lock up to the nearest line that says `synchronized`.
fn set_in_source(sites: &mut Sites, build: &Build) {
    const REACH: u32 = 12;
    let is_synchronized = |place: &Place| {
        let label = |file: &String| build.sources.label(&place.class, file, place.line, "");
        place.file.as_ref().and_then(label).is_some_and(|it| it.text.contains("synchronized"))
    };
    for number in 1..sites.count() {
        let site = &mut sites[number];
        site.is_supplied = build.sources.is_supplied(&site.place);
        if site.action == instrument::LOCK {
            let lines = (site.place.line.saturating_sub(REACH)..=site.place.line).rev();
            let mut above = lines.map(|line| Place { line, ..site.place.clone() });
            if let Some(found) = above.find(is_synchronized) {
                site.place = found;
            }
        }
    }
}

/// A byte for each site, as the runtime's `Layout` reads them.
fn flags(sites: &Sites) -> Vec<u8> {
    let flags = (0..sites.count()).map(|number| &sites[number]).map(|site| {
        let is_endless = site.action == Action::Loop { is_endless: true };
        u8::from(site.steers) | u8::from(site.is_supplied) << 1 | u8::from(is_endless) << 2
    });
    flags.collect()
}

/// In the form that the runtime's `ProgramLoader` reads.
fn bundle(classes: &Classes) -> Vec<u8> {
    let length = |n: usize| (n as u32).to_be_bytes();
    let mut bytes = length(classes.len()).to_vec();
    for part in classes.iter().flat_map(|(name, class)| [name.as_bytes(), class]) {
        bytes.extend(length(part.len()));
        bytes.extend(part);
    }
    bytes
}

/// Adds the classes of a folder or a jar. As on a class path, the first of a name wins.
pub(super) fn read_classes(entry: &Path, classes: &mut Classes) -> io::Result<()> {
    let mut add = |name: &str, file: &mut dyn Read| {
        if let Some(name) = name.strip_suffix(".class").filter(|it| !classes.contains_key(*it)) {
            let mut bytes = Vec::new();
            file.take(MAX_CLASS_BYTES).read_to_end(&mut bytes)?;
            classes.insert(name.to_owned(), bytes);
        }
        io::Result::Ok(())
    };
    if entry.is_dir() {
        for path in files_under(entry) {
            add(&name_within(entry, &path), &mut File::open(&path)?)?;
        }
    } else {
        let mut jar = zip::ZipArchive::new(File::open(entry)?)?;
        for index in 0..jar.len() {
            let mut file = jar.by_index(index)?;
            let name = String::from_utf8_lossy(file.name_raw()).into_owned();
            if !instrument::is_reserved(&name) {
                add(&name, &mut file)?;
            }
        }
    }
    Ok(())
}
