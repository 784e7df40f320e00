//! One student's files, copied to a scratch folder with every archive among them opened.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::archive::{self, Kind, Member, Place, is_ours};
use super::names::{RESULT_FILES, name_of, suffix_of, without_archive_suffix};
use crate::sandbox::Scratch;
use crate::util::disk::{files_under, name_within, within};
use crate::util::text;

/// The most of one student's work that is unpacked. A file that does not fit is left out.
pub const MAX_BYTES: u64 = 256 << 20;
/// The most of it that is read, with what is left out.
pub const MAX_READ: u64 = 4 * MAX_BYTES;
const MAX_FILES: usize = 20_000;
/// Archives inside archives are opened to this depth.
const MAX_DEPTH: usize = 5;

/// A jar whose name begins with one of these is a well-known library or tool, and not the work.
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

/// Why work cannot be unpacked, or cannot be built.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// The work is at fault, as the text explains.
    #[error("{0}")]
    Rejected(String),
    /// The work may well be right, but it takes something that we lack.
    #[error("{0}")]
    OutOfReach(String),
    /// We, or this machine, are at fault.
    #[error(transparent)]
    Ours(#[from] io::Error),
}

impl Refusal {
    pub(super) fn outside(entry: &str) -> String {
        format!(
            "the archive's entry `{}` points outside its folder, so the work was not unpacked",
            text::clip(entry, 120)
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
    /// Whatever could not be opened, and why.
    pub unread: Vec<String>,
    bytes: u64,
    bytes_read: u64,
    files: usize,
}

impl Work {
    /// Where the files are.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Copies in each file, under the name given with it, and opens the archives. `unread` says
    /// what is already known to be missing.
    pub(super) fn gather(
        files: impl Iterator<Item = io::Result<(PathBuf, PathBuf)>>,
        unread: Vec<String>,
    ) -> Result<Self, Refusal> {
        let mut work = Self { folder: Scratch::new()?, unread, bytes: 0, bytes_read: 0, files: 0 };
        for file in files {
            let (original, name) = file?;
            let (path, shown) = (work.path().join(&name), name.to_string_lossy());
            if let Err(full) = work.check_room() {
                work.unread.push(format!("{shown} and what follows it were left out: {full}"));
                break;
            } else if original.metadata()?.len() <= MAX_BYTES - work.bytes {
                work.add(&path, &mut File::open(original)?)?;
            } else if let Some(kind) = Kind::of(&original) {
                work.extract(&shown, &original, kind, &path.with_extension(""))?;
            } else {
                work.unread.push(Self::left_out(&shown));
            }
        }
        let root = work.path().to_owned();
        let opened = work.open_archives(&root, 0)?;
        join_parts(&opened)?;
        remove_results(&root)?;
        let has_contents = |file: PathBuf| file.metadata().is_ok_and(|facts| facts.len() > 0);
        if !work.unread.is_empty() && !files_under(&root).any(has_contents) {
            Err(Refusal::OutOfReach(work.unread.join("\n")))
        } else if files_under(&root).next().is_none() {
            Err(Refusal::Rejected("no files were handed in".to_owned()))
        } else {
            Ok(work)
        }
    }

    pub(super) fn left_out(name: &str) -> String {
        let (name, limit) = (text::clip(name, 120), MAX_BYTES >> 20);
        format!("{name} was left out, as the work is more than the limit of {limit} MiB with it")
    }

    fn check_room(&self) -> io::Result<()> {
        if self.bytes_read <= MAX_READ && self.files < MAX_FILES {
            return Ok(());
        }
        let limit = format!("{} MiB or {MAX_FILES} files", MAX_READ >> 20);
        Err(io::Error::other(format!("the work is more than the limit of {limit}")))
    }

    fn add(&mut self, path: &Path, contents: &mut dyn Read) -> Result<(), Refusal> {
        let room = MAX_BYTES - self.bytes;
        let (size, written) = archive::write_at_most(path, contents, room);
        (self.bytes_read, self.files) = (self.bytes_read + size, self.files + 1);
        written?;
        if size <= room {
            self.bytes += size;
            return Ok(());
        }
        fs::remove_file(path)?;
        self.unread.push(Self::left_out(&name_within(self.path(), path)));
        // In most kinds of archive, the next member is reached only by reading to the end of this.
        let rest = &mut contents.take((MAX_READ + 1).saturating_sub(self.bytes_read));
        self.bytes_read += io::copy(rest, &mut io::sink())?;
        Ok(())
    }

    /// Opens the archives under `folder` and those in them, and gives the folders of the former.
    fn open_archives(&mut self, folder: &Path, depth: usize) -> Result<Vec<PathBuf>, Refusal> {
        let files: Vec<PathBuf> = files_under(folder).collect();
        let is_alone = depth == 0 && files.len() == 1;
        let mut opened = Vec::new();
        for file in files {
            let name = name_within(self.path(), &file);
            let Some(kind) = Kind::of(&file).filter(|_| is_alone || !is_library(&name)) else {
                continue;
            };
            if depth == MAX_DEPTH {
                let why = format!("it lies inside {MAX_DEPTH} other archives");
                self.unread.push(format!("{name} was not opened: {why}"));
                fs::remove_file(&file)?;
                continue;
            }
            let aside = Scratch::new()?;
            let archive = aside.path().join(name_of(&file));
            fs::rename(&file, &archive)?;
            let plain = file.with_file_name(without_archive_suffix(&name_of(&file)));
            let folder = match suffix_of(&name).as_str() {
                "jar" => file,
                // The student's archive only wraps the work.
                _ if is_alone => folder.to_owned(),
                _ if plain.exists() => file,
                _ => plain,
            };
            // The archive gives up its room to what is in it.
            self.bytes = self.bytes.saturating_sub(archive.metadata()?.len());
            self.extract(&name, &archive, kind, &folder)?;
            self.open_archives(&folder, depth + 1)?;
            opened.push(folder);
        }
        Ok(opened)
    }

    /// Takes all that can be read of an archive, and records the rest as unread.
    fn extract(&mut self, name: &str, from: &Path, kind: Kind, to: &Path) -> Result<(), Refusal> {
        let mut lost: BTreeMap<String, Vec<String>> = BTreeMap::new();
        let read = archive::each_member(from, kind, |member_name, member| {
            self.check_room()?;
            let added = match (Place::of(member_name), member) {
                (Place::Outside(_), _) => Err(Refusal::Rejected(Refusal::outside(member_name))),
                (Place::Litter(_), _) | (_, Member::Folder | Member::Special) => Ok(()),
                (Place::Inside(path), Member::File(contents)) => self.add(&to.join(path), contents),
                (_, Member::Unreadable(error)) => Err(error.into()),
            };
            if let Some(cause) = damage(added)? {
                lost.entry(cause).or_default().push(text::clip(member_name, 120).into_owned());
            }
            Ok(())
        });
        for (cause, members) in lost {
            let members = text::list(members);
            self.unread.push(format!("{members} could not be unpacked from {name}: {cause}"));
        }
        self.unread.extend(damage(read)?.map(|why| format!("{name} could not be opened: {why}")));
        Ok(())
    }
}

/// Turns an error that a damaged archive caused into its text, and passes any other error on.
fn damage(result: Result<(), Refusal>) -> Result<Option<String>, Refusal> {
    match result {
        Err(Refusal::Ours(error)) if !is_ours(&error) => Ok(Some(error.to_string())),
        result => result.map(|()| None),
    }
}

/// Makes one folder of archives such as `part-1.zip` and `part-2.zip`: those whose names differ
/// only in their digits, and which have no path in common.
fn join_parts(folders: &[PathBuf]) -> io::Result<()> {
    let mut series: BTreeMap<PathBuf, Vec<&PathBuf>> = BTreeMap::new();
    for folder in folders {
        let stem = name_of(folder).replace(|c: char| c.is_ascii_digit(), "#");
        series.entry(folder.with_file_name(stem)).or_default().push(folder);
    }
    for parts in series.values().filter(|parts| parts.len() > 1) {
        let moved = |part: &Path, file: PathBuf| (parts[0].join(within(part, &file)), file);
        let moves = parts.iter().flat_map(|part| files_under(part).map(|file| moved(part, file)));
        let moves = Vec::from_iter(moves);
        let taken: BTreeSet<&Path> = moves.iter().map(|(to, _)| to.as_path()).collect();
        let is_under_a_file = |to: &&Path| to.ancestors().skip(1).any(|up| taken.contains(up));
        if taken.len() == moves.len() && !taken.iter().any(is_under_a_file) {
            for (to, from) in &moves {
                to.parent().map_or(Ok(()), fs::create_dir_all)?;
                fs::rename(from, to)?;
            }
        }
    }
    Ok(())
}

/// Removes the results of a student's own `cardring grade`, which hold a copy of older work.
fn remove_results(root: &Path) -> io::Result<()> {
    let headers: Vec<PathBuf> =
        files_under(root).filter(|file| file.ends_with("store/class.json")).collect();
    for folder in headers.iter().filter_map(|header| header.ancestors().nth(2)) {
        for result in RESULT_FILES.iter().map(|name| folder.join(name)) {
            if result.is_dir() {
                fs::remove_dir_all(result)?;
            } else if result.exists() {
                fs::remove_file(result)?;
            }
        }
    }
    Ok(())
}

fn is_library(path: &str) -> bool {
    let path = path.to_lowercase();
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
    suffix_of(name) == "jar"
        && (folders.split('/').any(|folder| ["lib", "libs"].contains(&folder))
            && !folders.ends_with("build/libs")
            || LIBRARIES.iter().any(|library| name.starts_with(library)))
}
