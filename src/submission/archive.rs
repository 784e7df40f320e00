//! Opening archives that cannot be trusted.
//!
//! The kind is told from the first bytes, since suffixes are often wrong. Only regular files are
//! written, never links, and each is counted as it is written and not by its declared size.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};

use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;
use lzma_rust2::XzReader;
use sevenz_rust2::{ArchiveReader, Password};
use zip::result::ZipError;

use super::names::{self, is_litter};
use crate::util::disk::has_suffix;

/// Formats that are zips inside, but are not a way of handing in files.
const DOCUMENTS: &[&str] =
    &["docx", "xlsx", "pptx", "odt", "ods", "odp", "pages", "numbers", "key", "epub", "vsdx"];

/// The most memory that an xz or 7z archive may ask for. Their strongest presets need 65 and 256
/// MiB.
const MAX_DICTIONARY_KIB: u32 = 272 << 10;

const PASSWORD: &str = "it is locked with a password";

/// A kind of archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Zip,
    SevenZip,
    Tar,
    /// Each of these three is a tar archive, or one file, compressed as a whole.
    Gzip,
    Bzip2,
    Xz,
    /// One that we know by sight but cannot open.
    Other(&'static str),
}

impl Kind {
    fn decode<'a>(self, source: impl Read + 'a) -> Box<dyn Read + 'a> {
        match self {
            Self::Gzip => Box::new(MultiGzDecoder::new(source)),
            Self::Bzip2 => Box::new(MultiBzDecoder::new(source)),
            Self::Xz => Box::new(XzReader::new_mem_limit(source, true, MAX_DICTIONARY_KIB)),
            _ => Box::new(source),
        }
    }

    pub fn of(path: &Path) -> Option<Self> {
        if !path.is_file() || has_suffix(path, DOCUMENTS) {
            return None;
        }
        Self::of_bytes(File::open(path).ok()?)
    }

    fn of_bytes(source: impl Read) -> Option<Self> {
        let mut head = Vec::new();
        source.take(262).read_to_end(&mut head).ok()?;
        Some(match head[..] {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            [b'P', b'K', 7, 8, ..] => Self::Other("split zip"),
            [b'7', b'z', 0xbc, 0xaf, ..] => Self::SevenZip,
            [0x1f, 0x8b, ..] => Self::Gzip,
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Self::Xz,
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => Self::Bzip2,
            [b'R', b'a', b'r', b'!', ..] => Self::Other("RAR"),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Self::Other("Zstandard"),
            _ if head.get(257..) == Some(b"ustar") => Self::Tar,
            _ => return None,
        })
    }
}

pub fn is_archive(path: &Path) -> bool {
    Kind::of(path).is_some()
}

/// What an archive holds under one name.
pub enum Member<'a> {
    File(&'a mut dyn Read),
    Folder,
    /// A link, a device or the like.
    Special,
    /// A file that cannot be read, though those after it may be.
    Unreadable(io::Error),
}

type Visit<'a, E> = &'a mut dyn FnMut(&str, Member<'_>) -> Result<(), E>;

/// Calls `visit` with each member of an archive. Names are as the archive has them, but for `\`
/// made `/`: see [`Place::of`].
pub fn each_member<E: From<io::Error>>(
    path: &Path,
    kind: Kind,
    mut visit: impl FnMut(&str, Member<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let visit: Visit<'_, E> = &mut |name, member| {
        let name = name.replace('\\', "/");
        visit(&name, if name.ends_with('/') { Member::Folder } else { member })
    };
    let mut file = BufReader::new(File::open(path)?);
    match kind {
        Kind::Zip => read_zip(file, visit),
        Kind::SevenZip => read_7z(file, visit),
        Kind::Tar => read_tar(file, visit),
        Kind::Gzip | Kind::Bzip2 | Kind::Xz => {
            let inner = Kind::of_bytes(kind.decode(&mut file));
            file.rewind()?;
            if inner == Some(Kind::Tar) {
                return read_tar(kind.decode(file), visit);
            }
            let name = names::decode(path.file_stem().unwrap_or_default().as_encoded_bytes());
            visit(&name, Member::File(&mut kind.decode(file)))
        }
        Kind::Other(kind) => {
            let cause = format!("it is a {kind} archive, and only zip, jar, 7z and tar are read");
            Err(io::Error::other(cause).into())
        }
    }
}

fn read_zip<E: From<io::Error>>(file: impl Read + Seek, visit: Visit<'_, E>) -> Result<(), E> {
    let plainly = |error| match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => io::Error::other(PASSWORD),
        ZipError::InvalidArchive(_) => io::Error::other("it is damaged or cut short"),
        ZipError::Io(error) => error,
        error => io::Error::other(error),
    };
    let mut zip = zip::ZipArchive::new(file).map_err(plainly)?;
    for index in 0..zip.len() {
        let raw = zip.by_index_raw(index).map_err(plainly)?;
        // macOS writes UTF-8 without saying so.
        let name = match str::from_utf8(raw.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => raw.name().map_err(io::Error::other)?.into_owned(),
        };
        let (is_link, is_locked) = (raw.is_symlink(), raw.encrypted());
        drop(raw);
        match zip.by_index(index) {
            _ if is_link => visit(&name, Member::Special),
            _ if is_locked => visit(&name, Member::Unreadable(io::Error::other(PASSWORD))),
            Ok(mut contents) => visit(&name, Member::File(&mut contents)),
            Err(error) => visit(&name, Member::Unreadable(plainly(error))),
        }?;
    }
    Ok(())
}

fn read_7z<E: From<io::Error>>(file: impl Read + Seek, visit: Visit<'_, E>) -> Result<(), E> {
    use sevenz_rust2::Error;
    let plainly = |error| match error {
        Error::PasswordRequired => io::Error::other(PASSWORD),
        Error::UnsupportedCompressionMethod(method) if method.contains("AES") => {
            io::Error::other(PASSWORD)
        }
        error => io::Error::other(error.to_string()),
    };
    let limit = MAX_DICTIONARY_KIB as usize;
    let mut archive =
        ArchiveReader::new_with_memory_limit(file, Password::empty(), limit).map_err(plainly)?;
    archive.set_thread_count(1);
    let mut visited = Ok(());
    let read = archive.for_each_entries(|entry, contents| {
        // The upper half of the attributes is a Unix mode, where there is one.
        let member = match entry.windows_attributes >> 16 & 0o170_000 {
            _ if entry.is_directory => Member::Folder,
            0o120_000 => Member::Special,
            _ => Member::File(contents),
        };
        visited = visit(&entry.name, member);
        if visited.is_ok() { Ok(true) } else { Err(Error::Other("stopped".into())) }
    });
    visited?;
    Ok(read.map_err(plainly)?)
}

fn read_tar<E: From<io::Error>>(source: impl Read, visit: Visit<'_, E>) -> Result<(), E> {
    for entry in tar::Archive::new(source).entries()? {
        let mut entry = entry?;
        let name = names::decode(&entry.path_bytes()).into_owned();
        match entry.header().entry_type() {
            kind if kind.is_file() => visit(&name, Member::File(&mut entry)),
            kind if kind.is_dir() => visit(&name, Member::Folder),
            kind if kind.is_pax_global_extensions() => Ok(()),
            _ => visit(&name, Member::Special),
        }?;
    }
    Ok(())
}

/// Where an archive's member asks to be put.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Inside(PathBuf),
    /// The path ends at the first name that is litter.
    Litter(PathBuf),
    /// It is absolute, or climbs. The path is as much of it as comes before the climb.
    Outside(PathBuf),
}

impl Place {
    pub fn of(name: &str) -> Self {
        let parts: Vec<&str> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
        if name.starts_with('/') && !parts.is_empty() {
            Self::Outside(PathBuf::new())
        } else if let Some(climb) = parts.iter().position(|&part| part == "..") {
            Self::Outside(parts[..climb].iter().collect())
        } else if let Some(litter) = parts.iter().position(|part| is_litter(part)) {
            Self::Litter(parts[..=litter].iter().collect())
        } else {
            Self::Inside(parts.iter().collect())
        }
    }
}

/// Writes at most `most` bytes and one more to a new file, and says how many it wrote. A file that
/// could be read only in part is left empty, and counts for what was read.
pub fn write_at_most(path: &Path, contents: &mut dyn Read, most: u64) -> (u64, io::Result<()>) {
    let mut contents = contents.take(most + 1);
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| {
        let mut file = File::create(path)?;
        io::copy(&mut contents, &mut file)
            .map(drop)
            .or_else(|error| file.set_len(0).and(Err(error)))
    });
    (most + 1 - contents.limit(), written)
}

/// Whether an error is this machine's, and not the fault of a damaged archive or of its names.
pub fn is_ours(error: &io::Error) -> bool {
    use ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory};
    let faults_of_an_archive =
        [AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory];
    error.raw_os_error().is_some() && !faults_of_an_archive.contains(&error.kind())
}
