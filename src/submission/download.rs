//! A folder or archive of many students' entries, and the files in each entry.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::archive::{self, Kind, Member, Place, is_ours};
use super::entry::{Entry, Fate};
use super::names::{is_for_reading, is_litter, is_result, name_of, suffix_of};
use super::work::{MAX_BYTES, MAX_READ, Refusal, Work};
use crate::sandbox::Scratch;
use crate::util::disk::{files_under, within};

/// The most that the archive of a whole class may unpack to, before students' own are opened.
const MAX_CLASS_BYTES: u64 = 32 << 30;

/// An entry, as a file or folder of a student's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub path: PathBuf,
    /// What the student called it. It is empty for a folder that only wraps the work.
    pub name: String,
}

impl Part {
    pub fn new(path: &Path, name: &str) -> Self {
        // Once a platform's prefix is cut off, anything or nothing may be left.
        let name = match name.trim_start_matches(['.', '_']) {
            _ if path.is_dir() => "",
            "" => "file",
            name => name,
        };
        Self { path: path.to_owned(), name: name.to_owned() }
    }
}

/// How the contents of two entries from one student compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// The same files.
    Copies,
    /// Some file is in both, with different contents.
    Versions,
    /// Neither contradicts the other, so they can be taken together.
    Parts,
}

/// What is wrong with a member of the class's own archive.
#[derive(Clone, Debug)]
enum Flaw {
    /// The work that holds it is refused.
    Refused(String),
    /// The rest of the work can be graded without it.
    Unreadable(String),
}

/// The files that an instructor gave us as a class.
#[derive(Debug, Default)]
pub struct Download {
    root: PathBuf,
    /// Folders that are not work although they lie among it, such as the one for the results.
    skipped: Vec<PathBuf>,
    /// Where the class's archive was unpacked.
    unpacked: Option<Scratch>,
    /// The litter and links in that archive, which were not unpacked.
    omitted: BTreeSet<PathBuf>,
    flaws: Vec<(PathBuf, Flaw)>,
    /// When that archive was last written.
    pub(super) saved: Option<jiff::Timestamp>,
}

impl Download {
    /// Opens a folder, or unpacks an archive. Nothing under `skip` is taken for work.
    pub fn open(path: &Path, skip: &[&Path]) -> io::Result<Self> {
        let mut download = Self { root: path.canonicalize()?, ..Self::skipping(skip) };
        match Kind::of(&download.root) {
            Some(kind) => download.unpack_class(kind)?,
            None if download.root.is_dir() => {}
            None => return Err(io::Error::other("it is neither a folder nor an archive")),
        }
        Ok(download)
    }

    pub(super) fn skipping(skip: &[&Path]) -> Self {
        // The folder for the results may not have been made yet.
        let whole = |path: &&Path| {
            let path = std::path::absolute(path).ok()?;
            path.canonicalize()
                .ok()
                .or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
        };
        Self { skipped: skip.iter().filter_map(whole).collect(), ..Self::default() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn is_archive(&self) -> bool {
        self.unpacked.is_some()
    }

    /// What lies in `folder`, in order: the entries that may be work, and those that cannot be.
    pub fn list(&self, folder: &Path) -> io::Result<(Vec<PathBuf>, Vec<Entry>)> {
        let mut paths: BTreeSet<PathBuf> =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
        paths.extend(self.omitted.iter().filter(|path| path.parent() == Some(folder)).cloned());
        let (mut work, mut others) = (Vec::new(), Vec::new());
        for path in paths {
            let name = name_of(&path);
            let fate = if self.skipped.contains(&path) {
                // It may not be there on the first run, and the account must not depend on that.
                continue;
            } else if is_litter(&name) {
                Fate::Incidental { why: "it is hidden, or a tool left it".into() }
            } else if is_result(&path) || holds_only_results(&path) {
                Fate::LeftOut { why: "it holds cardring's own results".into() }
            } else if !path.is_file() && !path.is_dir() {
                Fate::LeftOut { why: "it is a link that leads to no file or folder here".into() }
            } else {
                work.push(path);
                continue;
            };
            others.push(Entry { name, fate });
        }
        Ok((work, others))
    }

    /// What is wrong with a member of the class's archive that lies in none of `entries`.
    pub fn stray_flaw(&self, entries: &[PathBuf]) -> Option<&str> {
        let is_stray = |path: &Path| !entries.iter().any(|entry| path.starts_with(entry));
        let (_, Flaw::Refused(why) | Flaw::Unreadable(why)) =
            self.flaws.iter().find(|(path, _)| is_stray(path))?;
        Some(why)
    }

    fn flaws_in(&self, parts: &[Part]) -> impl Iterator<Item = &Flaw> {
        let is_within = |path: &Path| parts.iter().any(|part| path.starts_with(&part.path));
        self.flaws.iter().filter(move |(path, _)| is_within(path)).map(|(_, flaw)| flaw)
    }

    pub(super) fn fingerprint(&self, parts: &[Part]) -> io::Result<[u8; 32]> {
        let mut digest = Sha256::new();
        for Flaw::Refused(why) | Flaw::Unreadable(why) in self.flaws_in(parts) {
            digest.update(why);
        }
        for file in self.files(parts) {
            let (original, name) = file?;
            digest.update([name.as_os_str().as_encoded_bytes(), b"\0"].concat());
            digest_file(&mut digest, &original)?;
        }
        Ok(digest.finalize().into())
    }

    pub(super) fn unpack(&self, parts: &[Part]) -> Result<Work, Refusal> {
        let unread = self.flaws_in(parts).map(|flaw| match flaw {
            Flaw::Refused(why) => Err(Refusal::Rejected(why.clone())),
            Flaw::Unreadable(why) => Ok(why.clone()),
        });
        Work::gather(self.files(parts), unread.collect::<Result<_, _>>()?)
    }

    /// Compares two entries by the files that they unpack to. One that cannot be unpacked
    /// contradicts nothing, and is left for grading to explain.
    pub fn compare(&self, one: &Part, other: &Part) -> Likeness {
        let [Some(one), Some(other)] = [one, other].map(|part| self.contents(part)) else {
            return Likeness::Parts;
        };
        if one == other {
            Likeness::Copies
        } else if one.iter().any(|(key, digests)| other.get(key).is_some_and(|it| it != digests)) {
            Likeness::Versions
        } else {
            Likeness::Parts
        }
    }

    /// Whether a part is only a report, a picture or the like, and so is neither a program nor
    /// its output.
    pub fn is_only_for_reading(&self, part: &Part) -> bool {
        let work = self.unpack(std::slice::from_ref(part));
        work.is_ok_and(|work| {
            work.unread.is_empty()
                && files_under(work.path()).all(|it| is_for_reading(&name_of(&it)))
        })
    }

    /// The digests of a part's files. An output file is known by its whole path, since every deck's
    /// folder has the same names in it, and any other by its name, wherever it has been moved.
    fn contents(&self, part: &Part) -> Option<BTreeMap<PathBuf, Vec<[u8; 32]>>> {
        let work = self.unpack(std::slice::from_ref(part)).ok()?;
        let mut contents: BTreeMap<PathBuf, Vec<[u8; 32]>> = BTreeMap::new();
        for file in files_under(work.path()) {
            let name = name_of(&file);
            let key = match suffix_of(&name).as_str() {
                "txt" => within(work.path(), &file).to_owned(),
                _ => name.into(),
            };
            let mut digest = Sha256::new();
            digest_file(&mut digest, &file).ok()?;
            contents.entry(key).or_default().push(digest.finalize().into());
        }
        Some(contents)
    }

    /// Each regular file of the parts, and its name within the work. Only a link that stands for
    /// a whole part is followed, since that one is the instructor's.
    fn files(&self, parts: &[Part]) -> impl Iterator<Item = io::Result<(PathBuf, PathBuf)>> {
        let may_be_work = move |path: &Path| {
            !is_litter(&name_of(path))
                && !is_result(path)
                && !self.skipped.iter().any(|skipped| skipped == path)
        };
        parts.iter().flat_map(move |part| {
            let walk = WalkDir::new(&part.path).sort_by_file_name().into_iter();
            let walk = walk.filter_entry(move |it| it.depth() == 0 || may_be_work(it.path()));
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

    /// Unpacks the class's own archive. A bad member is recorded as a flaw of the entry that
    /// holds it.
    fn unpack_class(&mut self, kind: Kind) -> io::Result<()> {
        let root = self.unpacked.insert(Scratch::new()?).path().to_owned();
        let archive = std::mem::replace(&mut self.root, root);
        self.saved = archive.metadata()?.modified().ok().and_then(|time| time.try_into().ok());
        let mut total = 0;
        archive::each_member(&archive, kind, |name, member| {
            total += self.unpack_member(name, member)?;
            if total > MAX_CLASS_BYTES {
                let limit = MAX_CLASS_BYTES >> 30;
                return Err(io::Error::other(format!("it unpacks to more than {limit} GiB")));
            }
            Ok(())
        })
    }

    /// Says how many bytes it took.
    fn unpack_member(&mut self, name: &str, member: Member<'_>) -> io::Result<u64> {
        let place = Place::of(name);
        let (Place::Inside(path) | Place::Litter(path) | Place::Outside(path)) = &place;
        let path = self.root.join(path);
        let (size, written) = match (place, member) {
            (Place::Outside(_), _) => {
                self.flaws.push((path.clone(), Flaw::Refused(Refusal::outside(name))));
                (0, fs::create_dir_all(&path))
            }
            (Place::Litter(_), _) | (_, Member::Special) => {
                self.omitted.insert(path.clone());
                (0, path.parent().map_or(Ok(()), fs::create_dir_all))
            }
            (_, Member::Folder) => (0, fs::create_dir_all(&path)),
            (_, Member::File(contents)) => archive::write_at_most(&path, contents, MAX_READ),
            // An empty file stands in for it, so that its owner is in the class.
            (_, Member::Unreadable(error)) => {
                (0, archive::write_at_most(&path, &mut io::empty(), 0).1.and(Err(error)))
            }
        };
        match written {
            Err(error) if is_ours(&error) => return Err(error),
            Err(error) => {
                let why = format!("{} could not be unpacked: {error}", name_of(&path));
                self.flaws.push((path, Flaw::Unreadable(why)));
            }
            Ok(()) if size > MAX_READ => {
                File::create(&path)?;
                let why = Work::left_out(&name_of(&path));
                self.flaws.push((path, Flaw::Unreadable(why)));
            }
            Ok(()) => {}
        }
        Ok(size)
    }
}

fn holds_only_results(folder: &Path) -> bool {
    let is_ours =
        |entry: fs::DirEntry| is_result(&entry.path()) || is_litter(&name_of(&entry.path()));
    is_result(&folder.join("store"))
        && fs::read_dir(folder).is_ok_and(|entries| entries.flatten().all(is_ours))
}

fn digest_file(digest: &mut Sha256, path: &Path) -> io::Result<()> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    digest.update(size.to_le_bytes());
    // A larger file is left out whatever is in it, unless it is an archive.
    let counts = size <= MAX_BYTES || archive::is_archive(path);
    let mut contents = BufReader::with_capacity(1 << 16, file);
    while counts && !contents.fill_buf()?.is_empty() {
        digest.update(contents.buffer());
        contents.consume(contents.buffer().len());
    }
    Ok(())
}
