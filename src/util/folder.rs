//! Where an assignment's files are: on disk, or in the binary.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use include_dir::{Dir, include_dir};
use walkdir::WalkDir;

use crate::util::text::{self, InputError};

/// The file that describes an assignment.
pub const MANIFEST: &str = "assignment.toml";

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures");

const MAX_TEXT_BYTES: u64 = 1 << 20;

/// An assignment's folder.
#[derive(Clone, Debug)]
pub enum Folder {
    BuiltIn(&'static Dir<'static>),
    OnDisk(PathBuf),
}

impl Folder {
    /// The folders of the built-in assignments.
    pub fn built_in() -> impl Iterator<Item = &'static Dir<'static>> {
        BUILT_IN.dirs().filter(|dir| dir.contains(dir.path().join(MANIFEST)))
    }

    /// A built-in name wins over a folder of that name, which `./name` reaches.
    pub fn find(wanted: &Path) -> Result<Self, InputError> {
        if let Some(dir) = Self::built_in().find(|dir| dir.path().as_os_str() == wanted.as_os_str())
        {
            return Ok(Self::BuiltIn(dir));
        }
        let folder =
            if wanted.ends_with(MANIFEST) { wanted.with_file_name(".") } else { wanted.into() };
        if folder.join(MANIFEST).is_file() {
            return Ok(Self::OnDisk(folder));
        }
        let names = text::quoted(Self::built_in().map(|dir| dir.path().display()));
        let cause = format!(
            "is neither a folder with an {MANIFEST} nor built in; the built-in assignments are \
             {names}"
        );
        Err(InputError::of(wanted.display(), cause))
    }

    /// What `-a` takes to open it.
    pub fn path(&self) -> &Path {
        match self {
            Self::BuiltIn(dir) => dir.path(),
            Self::OnDisk(path) => path,
        }
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self, Self::BuiltIn(_))
    }

    /// The name to use in commands that students will read: the path as it was typed if that is
    /// relative, and otherwise only the folder's own name.
    pub fn shareable_name(&self) -> String {
        let Self::OnDisk(path) = self else {
            return self.path().display().to_string();
        };
        let whole = path.canonicalize().unwrap_or_else(|_| path.clone());
        let typed: PathBuf = path.components().filter(|it| *it != Component::CurDir).collect();
        let is_a_name = typed.is_relative() && typed.file_name().is_some();
        let name = if is_a_name { &typed } else { whole.file_name().map_or(&*whole, Path::new) };
        let is_taken = Self::built_in().any(|dir| dir.path() == name);
        format!("{}{}", if is_taken { "./" } else { "" }, name.display())
    }

    /// The assignment's folder that [`shareable_name`](Self::shareable_name) called `name`, if it
    /// is in `start` or any folder above it.
    pub fn near(start: &Path, name: &Path) -> Option<PathBuf> {
        let (start, last) = (start.canonicalize().ok()?, Path::new(name.file_name()?));
        let mut places =
            start.ancestors().flat_map(|folder| [folder.join(name), folder.join(last)]);
        places.find(|place| place.join(MANIFEST).is_file())
    }

    /// A name or path that opens it from any working directory.
    pub fn locator(&self) -> String {
        let absolute = if let Self::OnDisk(path) = self { path.canonicalize().ok() } else { None };
        absolute.as_deref().unwrap_or(self.path()).to_string_lossy().into_owned()
    }

    /// Reads a text file by its path within the folder.
    pub fn text(&self, file: &str) -> Result<String, InputError> {
        let path = self.path().join(file);
        match self {
            Self::OnDisk(_) => text::read(&path, MAX_TEXT_BYTES),
            Self::BuiltIn(dir) => dir
                .get_file(&path)
                .map(|file| text::decode(file.contents()).into_owned())
                .ok_or_else(|| InputError::of(path.display(), "is not built in")),
        }
    }

    /// Every file but the hidden ones, by its path within the folder, in order.
    pub fn files(&self) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
        self.files_under(Path::new(""))
    }

    /// Those of its [`files`](Self::files) that are `part`, or are under it.
    pub fn files_under(&self, part: &Path) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
        let within = |path: &Path| super::disk::within(self.path(), path).to_owned();
        let mut files = Vec::new();
        match self {
            Self::BuiltIn(dir) => {
                let mut dirs = vec![*dir];
                while let Some(dir) = dirs.pop() {
                    files.extend(dir.files().map(|f| (within(f.path()), f.contents().to_vec())));
                    dirs.extend(dir.dirs());
                }
                files.retain(|(path, _)| path.starts_with(part));
            }
            Self::OnDisk(root) => {
                let shown = |entry: &walkdir::DirEntry| {
                    entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
                };
                let top = root.join(part);
                let entries = WalkDir::new(&top).follow_links(true).into_iter().filter_entry(shown);
                for entry in entries.filter(|_| top.exists()) {
                    let entry = entry?;
                    if entry.file_type().is_file() {
                        files.push((within(entry.path()), fs::read(entry.path())?));
                    }
                }
            }
        }
        files.sort();
        Ok(files)
    }
}

/// A relative path that does not climb out of its folder, without any `./`.
pub fn inside(path: &str) -> Option<PathBuf> {
    let parts = Path::new(path).components().filter(|part| *part != Component::CurDir);
    parts.map(|part| matches!(part, Component::Normal(_)).then_some(part)).collect()
}
