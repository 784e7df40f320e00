//! One student's files, copied to a scratch folder with every archive among them opened.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::archive::{self, Kind, Place};
use super::{name_of, suffix_of};
use crate::disk::files_under;
use crate::sandbox::Scratch;
use crate::text;

/// The most that one student's work may unpack to.
pub const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 20_000;
/// Archives inside archives are opened to this depth.
const MAX_DEPTH: usize = 5;

/// How the names of jars begin that are well-known libraries and tools, not anybody's work.
const LIBRARIES: &[&str] = &[
    "apiguardian",
    "assertj",
    "byte-buddy",
    "commons-",
    "gradle-wrapper",
    "guava",
    "hamcrest",
    "junit",
    "maven-wrapper",
    "mockito",
    "objenesis",
    "opentest4j",
    "org.",
    "testng",
];

/// Why there is no work to grade.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// What was handed in is at fault, as the text explains.
    #[error("{0}")]
    Student(String),
    /// We are.
    #[error("cannot unpack the work: {0}")]
    Io(#[from] io::Error),
}

impl Refusal {
    pub(super) fn outside(entry: &str) -> String {
        format!(
            "the archive's entry `{}` points outside its folder, so the work was not unpacked",
            text::clip(entry, 120)
        )
    }

    pub(super) fn too_large() -> String {
        format!(
            "the work unpacks to more than the limit of {} MiB or {MAX_FILES} files",
            MAX_BYTES >> 20
        )
    }
}

/// A student's unpacked work, removed when dropped.
///
/// An archive has become a folder: `a.zip` is `a/`, and `cards.jar` is `cards.jar/`. A jar that is
/// a library stays a file. There are no links, and no hidden files.
#[derive(Debug)]
pub struct Work {
    folder: Scratch,
    /// For the student: whatever could not be opened.
    pub notes: Vec<String>,
    bytes: u64,
    files: usize,
}

impl Work {
    /// Where the files are.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Copies in each file, under the name given with it, and opens the archives.
    pub(super) fn gather(
        files: impl Iterator<Item = io::Result<(PathBuf, PathBuf)>>,
    ) -> Result<Self, Refusal> {
        let mut work = Self { folder: Scratch::new()?, notes: Vec::new(), bytes: 0, files: 0 };
        for file in files {
            let (original, name) = file?;
            work.add(&work.path().join(name), &mut File::open(original)?)?;
        }
        let root = work.path().to_owned();
        work.open_archives(&root, 0)?;
        if files_under(&root).next().is_none() {
            let why = Some(work.notes.join("\n")).filter(|notes| !notes.is_empty());
            return Err(Refusal::Student(
                why.unwrap_or_else(|| "no files were handed in".to_owned()),
            ));
        }
        Ok(work)
    }

    fn add(&mut self, path: &Path, contents: &mut dyn Read) -> Result<(), Refusal> {
        self.bytes += archive::write_at_most(path, contents, MAX_BYTES - self.bytes)?;
        self.files += 1;
        if self.bytes > MAX_BYTES || self.files > MAX_FILES {
            return Err(Refusal::Student(Refusal::too_large()));
        }
        Ok(())
    }

    fn open_archives(&mut self, folder: &Path, depth: usize) -> Result<(), Refusal> {
        let files: Vec<PathBuf> = files_under(folder).collect();
        let is_alone = depth == 0 && files.len() == 1;
        for file in files {
            let name =
                file.strip_prefix(self.path()).unwrap_or(&file).to_string_lossy().into_owned();
            let Some(kind) = Kind::of(&file).filter(|_| is_alone || !is_library(&name)) else {
                continue;
            };
            if depth == MAX_DEPTH {
                self.notes.push(format!(
                    "{name} was not opened: it lies inside {MAX_DEPTH} other archives"
                ));
                fs::remove_file(&file)?;
                continue;
            }
            let aside = Scratch::new()?;
            let archive = aside.path().join(name_of(&file));
            fs::rename(&file, &archive)?;
            let plain = file.with_file_name(archive::without_suffix(&name_of(&file)));
            let folder = match suffix_of(&name).as_str() {
                "jar" => file,
                // The student's archive only wraps the work.
                _ if is_alone => folder.to_owned(),
                _ if plain.exists() => file,
                _ => plain,
            };
            match self.extract(&archive, kind, &folder) {
                Err(Refusal::Io(error)) if !is_ours(&error) => {
                    self.notes.push(format!("{name} could not be opened: {error}"));
                }
                result => result?,
            }
            self.open_archives(&folder, depth + 1)?;
        }
        Ok(())
    }

    fn extract(&mut self, archive: &Path, kind: Kind, folder: &Path) -> Result<(), Refusal> {
        archive::each_file(archive, kind, |name, contents| match Place::of(name) {
            Place::Inside(path) => self.add(&folder.join(path), contents),
            Place::Litter => Ok(()),
            Place::Outside(_) => Err(Refusal::Student(Refusal::outside(name))),
        })
    }
}

/// Whether an error is this machine's, and not the fault of a damaged archive or of its names.
pub fn is_ours(error: &io::Error) -> bool {
    use ErrorKind::{AlreadyExists, InvalidFilename, IsADirectory, NotADirectory};
    error.raw_os_error().is_some()
        && ![AlreadyExists, InvalidFilename, IsADirectory, NotADirectory].contains(&error.kind())
}

fn is_library(path: &str) -> bool {
    let path = path.to_lowercase();
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
    suffix_of(name) == "jar"
        && (folders.split('/').any(|folder| ["lib", "libs"].contains(&folder))
            && !folders.ends_with("build/libs")
            || LIBRARIES.iter().any(|library| name.starts_with(library)))
}
