//! The stored results under `store/` in an output folder: all that `report` needs to mark a class
//! again. Each file carries a version, and is replaced whole or not at all.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::handed_in::HandedIn;
use super::memo::Memo;
use super::shard::Shard;
use super::{Options, migrate, out_folder};
use crate::assignment::{Assignment, Scheme};
use crate::finding::StudentResult;
use crate::jvm::Jdk;
use crate::sandbox::Protections;
use crate::submission::{Class, Entry, Fate, Identity};
use crate::util::disk::{self, AtomicFile};
use crate::util::text::{self, InputError};

const FORMAT: u32 = 3;
const HEADER: &str = "class.json";
const MEMO: &str = "memo.json";

/// What is stored about a class as a whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    format: u32,
    /// What `-a` took, so that `report` sees later changes to the rubric.
    pub assignment: String,
    /// The rubric and deadline as they last were, for when the assignment cannot be opened.
    pub scheme: Scheme,
    /// A digest of everything in the assignment that the runs depend on.
    pub fingerprint: String,
    pub schedules: u32,
    pub shard: Shard,
    pub protections: Protections,
    /// Their ids, in order.
    pub students: Vec<String>,
    /// What became of each entry of the download, in any shard.
    #[serde(default)]
    pub entries: Vec<Entry>,
    /// Whether this is one student's work and not a class. Format 1 does not say.
    pub single: Option<bool>,
    /// The version of the JDK, if there was one.
    pub jdk: Option<u32>,
    /// When the download was saved, if it is an archive. No work in it came later.
    pub downloaded: Option<Timestamp>,
    /// Whether the command that was writing the results has yet to finish.
    #[serde(default)]
    pub unfinished: bool,
    /// Whether the assignment's rules or decks are no longer those that the work was run on.
    #[serde(skip)]
    pub is_outdated: bool,
}

impl Header {
    /// For a grading that is about to begin.
    pub fn new(
        assignment: &Assignment,
        fingerprint: String,
        class: &Class,
        options: Options,
    ) -> Self {
        Self {
            format: FORMAT,
            assignment: assignment.folder.locator(),
            scheme: assignment.scheme(),
            fingerprint,
            schedules: assignment.schedules.count,
            shard: options.shard,
            protections: Protections::here(),
            students: options.shard.students(class).map(|it| it.identity.id.clone()).collect(),
            entries: class.entries.clone(),
            single: Some(options.single),
            jdk: Jdk::find().ok().map(|jdk| jdk.version()),
            downloaded: class.downloaded(),
            unfinished: true,
            is_outdated: false,
        }
    }

    pub fn is_a_class(&self) -> bool {
        self.single.map_or(self.students.len() > 1, |single| !single)
    }

    /// By student id, an entry of theirs in the download. The members of a group have the same.
    pub fn entry_of_each(&self) -> BTreeMap<&String, &String> {
        let graded = self.entries.iter().filter_map(|entry| match &entry.fate {
            Fate::Graded { student } => Some((student, &entry.name)),
            _ => None,
        });
        graded.collect()
    }
}

/// What is stored about one student.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record<R = StudentResult> {
    format: u32,
    pub student: Identity,
    /// A digest of all that the result depends on.
    pub key: Option<String>,
    /// A digest of the files that were handed in.
    pub work: Option<String>,
    /// Why those may not be the files that the student meant.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
    #[serde(rename = "outcome")]
    pub result: R,
}

impl Record {
    pub fn new(student: Identity, key: Option<String>, result: StudentResult) -> Self {
        Self { format: FORMAT, student, key, work: None, doubts: Vec::new(), result }
    }
}

/// The part of a [`Record`] that says whose work it is, and which version.
#[derive(Deserialize)]
pub struct Cover {
    pub student: Identity,
    pub work: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredMemo {
    format: u32,
    memo: Memo,
}

/// A name for a student's files. It is the id itself, if that is safe in any path and link.
pub fn file_stem(id: &str) -> String {
    let safe = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if id.len() <= 64 && id.starts_with(|c: char| c.is_ascii_alphanumeric()) && id.chars().all(safe)
    {
        return id.to_owned();
    }
    let readable: String =
        id.chars().take(40).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    format!("{readable}.{}", &text::digest(id)[..8])
}

/// An output folder's stored results.
#[derive(Debug)]
pub struct Store {
    root: PathBuf,
    _lock: Option<File>,
}

impl Store {
    /// Opens `out` for writing, making it if need be, and keeps other writers out meanwhile.
    /// If all its results are to be made `fresh`, it does not matter that they are damaged.
    pub fn create(out: &Path, fresh: bool) -> Result<Self, InputError> {
        let root = out.join("store");
        out_folder::check_is_ours(out)?;
        let lock = fs::create_dir_all(&root)
            .and_then(|()| File::create(root.join("lock")))
            .map_err(|error| disk::unwritable(out, &error))?;
        // Some network file systems have no locks, which is no reason not to grade.
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(InputError::of(
                out.display(),
                "another cardring is writing here; give each shard its own folder",
            ));
        }
        let store = Self { root, _lock: Some(lock) };
        let header = store.root.join(HEADER);
        if header.exists() {
            if fresh { read(&header).map(drop) } else { store.header().map(drop) }?;
        }
        Ok(store)
    }

    /// Opens what `grade` left in `out`, to read.
    pub fn open(out: &Path) -> Result<Self, InputError> {
        let root = out.join("store");
        if !root.join(HEADER).is_file() {
            return Err(InputError::of(
                out.display(),
                "holds no stored results; name a folder that `grade --out` wrote",
            ));
        }
        Ok(Self { root, _lock: None })
    }

    /// Opens results that marks may be given from: not a mixture of two gradings.
    pub fn open_whole(out: &Path) -> Result<Self, InputError> {
        let store = Self::open(out)?;
        let cause = "the last grading here did not finish; run that command again to carry on";
        if store.header()?.unfinished {
            Err(InputError::of(out.display(), cause))
        } else {
            Ok(store)
        }
    }

    pub fn header(&self) -> Result<Header, InputError> {
        load(&self.root.join(HEADER))
    }

    pub fn save_header(&self, header: &Header) -> Result<(), InputError> {
        save(&self.root.join(HEADER), header)
    }

    pub fn memo(&self) -> Result<Memo, InputError> {
        let path = self.root.join(MEMO);
        let stored: Option<StoredMemo> = path.exists().then(|| load(&path)).transpose()?;
        Ok(stored.map(|stored| stored.memo).unwrap_or_default())
    }

    pub fn save_memo(&self, memo: &Memo) -> Result<(), InputError> {
        save(&self.root.join(MEMO), &StoredMemo { format: FORMAT, memo: memo.clone() })
    }

    /// The [`file_stem`] of everyone who was ever graded here, in the class now or not.
    pub fn stems(&self) -> impl Iterator<Item = String> {
        let records = disk::files_under(&self.root.join("students"));
        records
            .filter_map(|path| Some(path.file_name()?.to_str()?.strip_suffix(".json")?.to_owned()))
    }

    /// Where the export that was last given as a gradebook is kept.
    pub fn gradebook(&self) -> PathBuf {
        self.root.join("export.csv")
    }

    fn record_path(&self, id: &str) -> PathBuf {
        self.root.join("students").join(file_stem(id) + ".json")
    }

    pub fn record(&self, id: &str) -> Result<Record, InputError> {
        let path = self.record_path(id);
        match path.exists().then(|| load_record(&path)).transpose()? {
            Some(record) if record.student.id == id => Ok(record),
            _ => Err(InputError::of(
                path.display(),
                format!("`{id}` is not graded yet; run the same `grade` command again to carry on"),
            )),
        }
    }

    /// A student who is not graded yet has only an id.
    pub fn covers(&self, header: &Header) -> Vec<Cover> {
        let blank = |id| Cover { student: Identity::labelled(id), work: None };
        let cover = |id| load(&self.record_path(id)).unwrap_or_else(|_| blank(id));
        header.students.iter().map(|id| cover(id)).collect()
    }

    pub fn class(&self, header: &Header) -> Vec<Identity> {
        self.covers(header).into_iter().map(|cover| cover.student).collect()
    }

    pub fn save_record(&self, record: &Record) -> Result<(), InputError> {
        save(&self.record_path(&record.student.id), record)
    }

    pub fn forget(&self, id: &str) {
        let _ = fs::remove_file(self.record_path(id));
    }

    /// The folder for what later commands need of one student's work.
    pub fn kept(&self, id: &str) -> PathBuf {
        self.root.join("kept").join(file_stem(id))
    }

    pub fn handed_in(&self, id: &str) -> HandedIn {
        HandedIn::within(&self.kept(id))
    }

    /// The copy of the assignment that `replay` uses, unless that is built in. It has the hidden
    /// cases, and so is kept apart from any student's folder.
    pub fn assignment(&self) -> PathBuf {
        self.root.join("assignment")
    }

    pub fn keep_assignment(&self, assignment: &Assignment) -> Result<(), InputError> {
        let copy = self.assignment();
        let files = assignment.files().map_err(|error| disk::unwritable(&copy, &error))?;
        let _ = fs::remove_dir_all(&copy);
        let mut files = files.into_iter().filter(|_| !assignment.folder.is_built_in());
        files.try_for_each(|(name, bytes)| disk::write(&copy.join(name), bytes))
    }

    /// Takes in every shard of one class.
    pub fn merge(&self, folders: &[PathBuf]) -> Result<(), InputError> {
        let shards = folders.iter().map(|folder| {
            let store = Self::open_whole(folder)?;
            Ok((folder, store.header()?, store))
        });
        let shards: Vec<(&PathBuf, Header, Self)> = shards.collect::<Result<_, InputError>>()?;
        let Some((first_folder, first, _)) = shards.first() else {
            return Ok(());
        };
        let jdk = shards.iter().find_map(|(folder, header, _)| Some((folder, header.jdk?)));
        let (mut parts, mut ids) = (BTreeSet::new(), BTreeSet::new());
        for (folder, header, _) in &shards {
            let refuse = |cause: String| Err(InputError::of(folder.display(), cause));
            if (&header.fingerprint, header.schedules, header.shard.of)
                != (&first.fingerprint, first.schedules, first.shard.of)
            {
                return refuse(format!(
                    "was not graded with the same assignment, options and number of shards as {}",
                    first_folder.display()
                ));
            } else if let Some((own, (other, theirs))) = header.jdk.zip(jdk)
                && own != theirs
            {
                return refuse(format!(
                    "was graded with JDK {own}, and {} with JDK {theirs}; grade one of them again",
                    other.display()
                ));
            } else if !parts.insert(header.shard.part) {
                return refuse(format!("is shard {} again", header.shard));
            } else if let Some(id) = header.students.iter().find(|&id| !ids.insert(id.clone())) {
                return refuse(format!(
                    "has `{id}`, as another shard does: the class changed between them"
                ));
            }
        }
        let missing: Vec<usize> =
            (1..=first.shard.of).filter(|part| !parts.contains(part)).take(1000).collect();
        if !missing.is_empty() {
            let cause = format!(
                "is one of {} shards, and these are not given: {}",
                first.shard.of,
                text::list(missing)
            );
            return Err(InputError::of(first_folder.display(), cause));
        }
        // The class is only as well protected as its least protected shard.
        let all = shards.iter().map(|(_, header, _)| header.protections);
        let protections = all.max_by_key(|held| held.missing().len()).unwrap_or(first.protections);
        let students = ids.into_iter().collect();
        let merged = Header { shard: Shard::WHOLE, students, protections, ..first.clone() };
        self.save_header(&Header { unfinished: true, ..merged.clone() })?;
        let mut memo = self.memo()?;
        for (_, header, store) in
            shards.iter().filter(|(_, _, store)| !disk::same(&store.root, &self.root))
        {
            memo.take_in(store.memo()?);
            disk::copy_tree(&store.assignment(), &self.assignment(), |_| true)
                .map_err(|error| disk::unwritable(&self.assignment(), &error))?;
            for id in &header.students {
                self.save_record(&store.record(id)?)?;
                let _ = fs::remove_dir_all(self.kept(id));
                disk::copy_tree(&store.kept(id), &self.kept(id), |_| true)
                    .map_err(|error| disk::unwritable(&self.kept(id), &error))?;
            }
        }
        self.save_memo(&memo)?;
        self.save_header(&merged)
    }
}

fn save(path: &Path, value: &impl Serialize) -> Result<(), InputError> {
    let mut file = AtomicFile::create(path)?;
    file.put_json(value)?;
    file.commit()
}

fn load<T: DeserializeOwned>(path: &Path) -> Result<T, InputError> {
    serde_json::from_slice(&read(path)?.0).map_err(|error| damaged(path, &error))
}

fn load_record(path: &Path) -> Result<Record, InputError> {
    let migrated = |Record { format, student, key, work, doubts, result }| {
        Ok(Record { work, doubts, ..Record::new(student, key, migrate::result(result, format)?) })
    };
    let record = match read(path)? {
        (bytes, Some(FORMAT)) => serde_json::from_slice(&bytes),
        (bytes, _) => serde_json::from_slice(&bytes).and_then(migrated),
    };
    record.map_err(|error| damaged(path, &error))
}

/// The file, and its format unless it is damaged. If this fails the file may be sound, and so must
/// not be replaced.
fn read(path: &Path) -> Result<(Vec<u8>, Option<u32>), InputError> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let bytes = fs::read(path).map_err(|error| disk::unreadable(path, &error))?;
    match serde_json::from_slice(&bytes).map(|it: Version| it.format).ok() {
        Some(it) if it > FORMAT => Err(InputError::of(
            path.display(),
            format!("has format {it}, which needs a newer cardring"),
        )),
        format => Ok((bytes, format)),
    }
}

fn damaged(path: &Path, error: &serde_json::Error) -> InputError {
    let cause = format!("is damaged ({error}); `cardring grade --fresh` makes it anew");
    InputError::at(path.display(), error.line().max(1), cause)
}
