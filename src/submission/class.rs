//! The list of a class: who is in it, and where their files are.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::archive::{self, Kind, Place};
use super::work::{MAX_BYTES, is_ours};
use super::{Part, Refusal, Student, Work, is_litter, name_of, platform, suffix_of};
use crate::sandbox::Scratch;
use crate::text::InputError;

/// The most that the archive of a whole class may unpack to, before students' own are opened.
const MAX_CLASS_BYTES: u64 = 32 << 30;

/// What lies at the top of one project, and not at the top of a class.
const PROJECT_SIGNS: &[&str] = &["src", "pom.xml", "build.gradle", "META-INF"];

/// The students of a class, in order of id.
#[derive(Debug, Default)]
pub struct Class {
    students: Vec<Student>,
    /// Folders that are not work although they lie among it, such as the one for the results.
    skipped: Vec<PathBuf>,
    /// Entries of the class's archive that were not unpacked, and why.
    refused: Vec<(PathBuf, String)>,
    /// Where the class's archive was unpacked.
    unpacked: Option<Scratch>,
}

impl Class {
    /// Lists a folder or archive that has an entry for each student, or is a platform's bulk
    /// download. Nothing under `skip` is taken for work.
    pub fn open(path: &Path, skip: &[&Path]) -> Result<Self, InputError> {
        let error = |cause: &dyn std::fmt::Display| InputError::of(path.display(), cause);
        let mut class = Self::skipping(skip);
        let entries = class.top_entries(path).map_err(|cause| error(&cause))?;
        if is_one_project(&entries) {
            return Err(error(
                &"looks like one student's work and not a class; to grade it, add `--single`",
            ));
        }
        class.students = platform::students(&entries);
        if class.students.is_empty() {
            return Err(error(
                &"has no folder or archive for any student; for one student's work, add `--single`",
            ));
        }
        let is_owned = |path: &Path| class.students.iter().any(|student| student.owns(path));
        match class.refused.iter().find(|(path, _)| !is_owned(path)) {
            Some((_, why)) => Err(error(why)),
            None => Ok(class),
        }
    }

    /// A class of one, whose work is the folder or file at `path`.
    pub fn single(path: &Path, skip: &[&Path]) -> Result<Self, InputError> {
        let whole = path
            .canonicalize()
            .map_err(|error| InputError::of(path.display(), format!("cannot be read: {error}")))?;
        let name = name_of(&whole);
        let id = if whole.is_dir() { &name } else { archive::without_suffix(&name) };
        let student = Student {
            id: id.to_owned(),
            parts: vec![Part::new(&whole, &name)],
            ..Student::default()
        };
        Ok(Self { students: vec![student], ..Self::skipping(skip) })
    }

    fn skipping(skip: &[&Path]) -> Self {
        // The folder for the results may not have been made yet.
        let whole = |path: &&Path| {
            let path = std::path::absolute(path).ok()?;
            path.canonicalize()
                .ok()
                .or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
        };
        Self { skipped: skip.iter().filter_map(whole).collect(), ..Self::default() }
    }

    pub fn students(&self) -> &[Student] {
        &self.students
    }

    /// A digest of the names and contents of a student's files, wherever the class lies.
    pub fn fingerprint(&self, student: &Student) -> io::Result<[u8; 32]> {
        let mut digest = Sha256::new();
        digest.update(self.refusal(student).unwrap_or_default());
        for file in self.files(student) {
            let (original, name) = file?;
            let file = File::open(original)?;
            let size = file.metadata()?.len();
            digest
                .update([name.as_os_str().as_encoded_bytes(), b"\0", &size.to_le_bytes()].concat());
            // Work with a larger file is refused whatever is in it.
            let mut contents = BufReader::with_capacity(1 << 16, file);
            while size <= MAX_BYTES && !contents.fill_buf()?.is_empty() {
                digest.update(contents.buffer());
                contents.consume(contents.buffer().len());
            }
        }
        Ok(digest.finalize().into())
    }

    /// Copies out a student's work, and opens the archives in it.
    pub fn unpack(&self, student: &Student) -> Result<Work, Refusal> {
        match self.refusal(student) {
            Some(why) => Err(Refusal::Student(why.to_owned())),
            None => Work::gather(self.files(student)),
        }
    }

    fn refusal(&self, student: &Student) -> Option<&str> {
        self.refused.iter().find(|(path, _)| student.owns(path)).map(|(_, why)| why.as_str())
    }

    /// Each regular file of a student's, and its name within the work. Only a link that stands for
    /// a whole part is followed, since that one is the instructor's.
    fn files(&self, student: &Student) -> impl Iterator<Item = io::Result<(PathBuf, PathBuf)>> {
        student.parts.iter().flat_map(move |part| {
            let walk = WalkDir::new(&part.path).sort_by_file_name().into_iter();
            let walk = walk
                .filter_entry(move |entry| entry.depth() == 0 || self.may_be_work(entry.path()));
            walk.filter_map(move |entry| match entry {
                Err(error) => Some(Err(error.into())),
                Ok(entry) if entry.depth() == 0 => {
                    part.path.is_file().then(|| Ok((part.path.clone(), PathBuf::from(&part.name))))
                }
                Ok(entry) => entry
                    .file_type()
                    .is_file()
                    .then(|| Ok((entry.path().to_owned(), entry.relative_path().to_owned()))),
            })
        })
    }

    fn may_be_work(&self, path: &Path) -> bool {
        let holds_results = || path.join("store/class.json").is_file();
        !is_litter(&name_of(path)) && !self.skipped.iter().any(|it| it == path) && !holds_results()
    }

    /// The entries of the class, inside whatever wraps them.
    fn top_entries(&mut self, path: &Path) -> io::Result<Vec<PathBuf>> {
        let unreadable = |error: io::Error| io::Error::other(format!("cannot be read: {error}"));
        let whole = path.canonicalize().map_err(unreadable)?;
        let folder = match Kind::of(&whole) {
            Some(kind) => self.unpack_class(&whole, kind).map_err(unreadable)?,
            None if whole.is_dir() => whole.clone(),
            None => {
                return Err(io::Error::other("is neither a folder nor a zip or tar archive"));
            }
        };
        let mut entries = self.entries(&folder).map_err(unreadable)?;
        while let [only] = &entries[..]
            && only.is_dir()
            && !only.is_symlink()
        {
            let inner = self.entries(only).map_err(unreadable)?;
            // In an archive, a lone folder is most often the one that was packed, not a lone student.
            let is_wrapper = self.unpacked.is_some()
                && !platform::is_download(&entries)
                && !is_one_project(&inner)
                && (name_of(only) == archive::without_suffix(&name_of(&whole))
                    || inner.iter().filter(|it| it.is_dir() || Kind::of(it).is_some()).count() > 1);
            if !is_wrapper && !platform::is_download(&inner) {
                break;
            }
            entries = inner;
        }
        Ok(entries)
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut entries =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        entries.retain(|entry| self.may_be_work(entry));
        entries.sort();
        Ok(entries)
    }

    /// Unpacks the class's own archive. A bad entry is set down against whoever's it proves to be.
    fn unpack_class(&mut self, archive: &Path, kind: Kind) -> io::Result<PathBuf> {
        let root = self.unpacked.insert(Scratch::new()?).path().to_owned();
        let mut total = 0;
        archive::each_file(archive, kind, |name, contents| {
            match Place::of(name) {
                Place::Litter => {}
                Place::Outside(before) => {
                    fs::create_dir_all(root.join(&before))?;
                    self.refused.push((root.join(before), Refusal::outside(name)));
                }
                Place::Inside(path) => {
                    let path = root.join(path);
                    match archive::write_at_most(&path, contents, MAX_BYTES) {
                        Ok(size) if size <= MAX_BYTES => total += size,
                        Ok(size) => {
                            total += size;
                            File::create(&path)?;
                            self.refused.push((path, Refusal::too_large()));
                        }
                        Err(error) if is_ours(&error) => return Err(error),
                        Err(error) => self
                            .refused
                            .push((path, format!("`{name}` could not be unpacked: {error}"))),
                    }
                }
            }
            if total > MAX_CLASS_BYTES {
                return Err(io::Error::other(format!(
                    "it unpacks to more than {} GiB",
                    MAX_CLASS_BYTES >> 30
                )));
            }
            Ok(())
        })?;
        Ok(root)
    }
}

impl Student {
    fn owns(&self, path: &Path) -> bool {
        self.parts.iter().any(|part| path.starts_with(&part.path))
    }
}

fn is_one_project(entries: &[PathBuf]) -> bool {
    let is_a_java_class = |name: &str| {
        ["java", "class"].contains(&suffix_of(name).as_str())
            && name.starts_with(char::is_uppercase)
    };
    !platform::is_download(entries)
        && entries
            .iter()
            .map(|entry| name_of(entry))
            .any(|name| PROJECT_SIGNS.contains(&name.as_str()) || is_a_java_class(&name))
}
