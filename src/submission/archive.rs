//! Opening zip and tar archives that cannot be trusted.
//!
//! The kind is told from the first bytes, since suffixes are often wrong. Only regular files are
//! written, never links, and each is counted as it is written and not by its declared size.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

use super::{is_litter, name_of, suffix_of};

/// Formats that are zips inside, but are not a way of handing in files.
const DOCUMENTS: &[&str] =
    &["docx", "xlsx", "pptx", "odt", "ods", "odp", "pages", "numbers", "key", "epub", "vsdx"];

/// A kind of archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Zip,
    Tar,
    Gzip,
    /// One that we know by sight but cannot open.
    Other(&'static str),
}

impl Kind {
    pub fn of(path: &Path) -> Option<Self> {
        if !path.is_file() || DOCUMENTS.contains(&suffix_of(&name_of(path)).as_str()) {
            return None;
        }
        Self::of_bytes(File::open(path).ok()?)
    }

    fn of_bytes(source: impl Read) -> Option<Self> {
        let mut head = Vec::new();
        source.take(262).read_to_end(&mut head).ok()?;
        Some(match head[..] {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            [0x1f, 0x8b, ..] => Self::Gzip,
            [b'R', b'a', b'r', b'!', ..] => Self::Other("RAR"),
            [b'7', b'z', 0xbc, 0xaf, ..] => Self::Other("7z"),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Self::Other("xz"),
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => Self::Other("bzip2"),
            _ if head.get(257..) == Some(b"ustar") => Self::Tar,
            _ => return None,
        })
    }
}

/// `name` without `.zip`, `.tar.gz` and the like, in any case.
pub fn without_suffix(mut name: &str) -> &str {
    while let Some((stem, suffix)) = name.rsplit_once('.')
        && !stem.is_empty()
        && ["zip", "jar", "tar", "gz", "tgz", "rar", "7z", "xz", "bz2"]
            .contains(&&*suffix.to_ascii_lowercase())
    {
        name = stem;
    }
    name
}

/// Calls `visit` with the name and contents of each regular file in an archive. Names are as the
/// archive has them, but for `\` made `/`: see [`Place::of`].
pub fn each_file<E: From<io::Error>>(
    path: &Path,
    kind: Kind,
    mut visit: impl FnMut(&str, &mut dyn Read) -> Result<(), E>,
) -> Result<(), E> {
    let mut visit = |name: &str, contents: &mut dyn Read| {
        let name = name.replace('\\', "/");
        if name.ends_with('/') { Ok(()) } else { visit(&name, contents) }
    };
    let mut file = BufReader::new(File::open(path)?);
    let tar: Box<dyn Read> = match kind {
        Kind::Zip => {
            let mut zip = zip::ZipArchive::new(file).map_err(io::Error::other)?;
            for index in 0..zip.len() {
                let mut entry = zip.by_index(index).map_err(io::Error::other)?;
                if !entry.is_symlink() {
                    // macOS writes UTF-8 without saying so.
                    let name = match str::from_utf8(entry.name_raw()) {
                        Ok(name) => name.to_owned(),
                        Err(_) => entry.name().map_err(io::Error::other)?.into_owned(),
                    };
                    visit(&name, &mut entry)?;
                }
            }
            return Ok(());
        }
        Kind::Tar => Box::new(file),
        Kind::Gzip => {
            let inner = Kind::of_bytes(MultiGzDecoder::new(&mut file));
            file.rewind()?;
            if inner != Some(Kind::Tar) {
                let name = path.file_stem().unwrap_or_default().to_string_lossy();
                return visit(&name, &mut MultiGzDecoder::new(file));
            }
            Box::new(MultiGzDecoder::new(file))
        }
        Kind::Other(kind) => {
            return Err(io::Error::other(format!(
                "it is a {kind} archive, and only zip, jar and tar.gz are read"
            ))
            .into());
        }
    };
    for entry in tar::Archive::new(tar).entries()? {
        let mut entry = entry?;
        if entry.header().entry_type().is_file() {
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            visit(&name, &mut entry)?;
        }
    }
    Ok(())
}

/// Where an archive's entry asks to be put.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Inside(PathBuf),
    Litter,
    /// It is absolute, or climbs. The path is as much of it as comes before the climb.
    Outside(PathBuf),
}

impl Place {
    pub fn of(name: &str) -> Self {
        let parts = || name.split('/').filter(|part| !["", "."].contains(part));
        let inside: PathBuf = parts().take_while(|&part| part != "..").collect();
        if name.starts_with('/') {
            Self::Outside(PathBuf::new())
        } else if parts().any(|part| part == "..") {
            Self::Outside(inside)
        } else if parts().any(is_litter) || parts().next().is_none() {
            Self::Litter
        } else {
            Self::Inside(inside)
        }
    }
}

/// Writes at most `most` bytes and one more to a new file, and says how many it wrote.
pub fn write_at_most(path: &Path, contents: &mut dyn Read, most: u64) -> io::Result<u64> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    io::copy(&mut contents.take(most + 1), &mut File::create(path)?)
}
