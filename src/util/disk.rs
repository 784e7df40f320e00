//! Listing, copying and writing files.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::util::text::InputError;

/// A file that is replaced whole or not at all: it takes its name only when it is committed.
pub struct AtomicFile {
    path: PathBuf,
    draft: PathBuf,
    writer: BufWriter<File>,
}

impl AtomicFile {
    /// Makes the folders above it too.
    pub fn create(path: &Path) -> Result<Self, InputError> {
        // The name is fixed, so a draft that a kill leaves behind is gone after the next write.
        let draft = path.with_added_extension("part");
        let file = fs::create_dir_all(path.parent().unwrap_or(Path::new("")))
            .and_then(|()| File::create(&draft));
        let writer = BufWriter::new(file.map_err(|error| unwritable(path, &error))?);
        Ok(Self { path: path.to_owned(), draft, writer })
    }

    pub fn put(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), InputError> {
        self.writer.write_all(bytes.as_ref()).map_err(|error| unwritable(&self.path, &error))
    }

    pub fn put_json(&mut self, value: &impl serde::Serialize) -> Result<(), InputError> {
        let written = serde_json::to_writer(&mut self.writer, value);
        written.map_err(|error| unwritable(&self.path, &error))
    }

    pub fn commit(mut self) -> Result<(), InputError> {
        let renamed = self.writer.flush().and_then(|()| fs::rename(&self.draft, &self.path));
        renamed.map_err(|error| unwritable(&self.path, &error))
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.draft);
    }
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), InputError> {
    let mut file = AtomicFile::create(path)?;
    file.put(bytes)?;
    file.commit()
}

/// Writes a file for a person to edit, unless there is one by then.
pub fn offer(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), InputError> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    let written = match folder.and_then(|()| File::create_new(path)) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        file => file.and_then(|mut file| {
            file.write_all(bytes.as_ref()).inspect_err(|_| drop(fs::remove_file(path)))
        }),
    };
    written.map_err(|error| unwritable(path, &error))
}

pub fn unreadable(path: &Path, error: &dyn Display) -> InputError {
    InputError::of(path.display(), format!("cannot be read: {error}"))
}

pub fn unwritable(path: &Path, error: &dyn Display) -> InputError {
    InputError::of(path.display(), format!("cannot be written: {error}"))
}

/// Whether two paths lead to one thing that exists.
pub fn same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// The regular files under `folder`, in order of name. Links are never followed, so a program
/// cannot point a reader at something that it may not read itself.
pub fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
}

/// Whether the name ends in any of these, whatever its capitals.
pub fn has_suffix(path: &Path, suffixes: &[&str]) -> bool {
    path.extension().is_some_and(|own| suffixes.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// The way to `path` from a `folder` that holds it.
pub fn within<'a>(folder: &Path, path: &'a Path) -> &'a Path {
    path.strip_prefix(folder).unwrap_or(path)
}

pub fn name_within(folder: &Path, path: &Path) -> String {
    within(folder, path).to_string_lossy().into_owned()
}

/// Writes a file, first making the folders that lead to it.
pub fn put(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, bytes)
}

/// Copies the `wanted` regular files under `from` to the same places under `to`, and lists the
/// copies.
pub fn copy_tree(
    from: &Path,
    to: &Path,
    wanted: impl Fn(&Path) -> bool,
) -> io::Result<Vec<PathBuf>> {
    let copy = |file: PathBuf| {
        let copy = to.join(within(from, &file));
        copy.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::copy(&file, &copy)?;
        Ok(copy)
    };
    files_under(from).filter(|file| wanted(file)).map(copy).collect()
}
