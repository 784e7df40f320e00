//! `results.json`, written a student at a time.

use std::cell::RefCell;
use std::path::Path;

use serde::ser::{Error as _, SerializeSeq};
use serde::{Serialize, Serializer};

use super::mistake::{self, Told};
use crate::finding::{Ending, Run, Verdict};
use crate::grade::Header;
use crate::marks::Marked;
use crate::sandbox::Protections;
use crate::submission::Entry;
use crate::util::disk::{self, AtomicFile};
use crate::util::text::InputError;

#[derive(Serialize)]
struct Results<'a, S> {
    schema: u32,
    assignment: &'a str,
    fingerprint: &'a str,
    protections: Protections,
    students: &'a S,
    entries: &'a [Entry],
}

#[derive(Serialize)]
struct Student<'a> {
    #[serde(flatten)]
    marked: &'a Marked,
    runs: Vec<RunJson<'a>>,
    /// One finding for each mistake, hidden decks included.
    summary: Vec<Told<'a>>,
}

/// A run, as scripts are given it.
#[derive(Serialize)]
pub struct RunJson<'a> {
    deck: &'a str,
    schedule: Option<u64>,
    ending: Option<Ending>,
    #[serde(flatten)]
    verdict: Verdict,
    counts: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    replay: Option<&'a str>,
}

impl<'a> From<&'a Run> for RunJson<'a> {
    fn from(run: &'a Run) -> Self {
        Self {
            deck: &run.name,
            schedule: run.schedule(),
            ending: run.ending,
            verdict: run.verdict(),
            counts: run.counts(),
            replay: run.replay.as_deref(),
        }
    }
}

/// Students who are marked only as they are written.
struct Stream<I> {
    students: RefCell<I>,
    /// Why the stream broke off. serde's own error could keep only the text.
    failure: RefCell<Option<InputError>>,
}

impl<I: Iterator<Item = Result<Marked, InputError>>> Serialize for Stream<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for marked in &mut *self.students.borrow_mut() {
            let mut marked = marked
                .map_err(|error| S::Error::custom(self.failure.borrow_mut().insert(error)))?;
            let runs = std::mem::take(&mut marked.result.runs);
            let summary = mistake::all(&marked, &runs);
            let runs = runs.iter().map(RunJson::from).collect();
            list.serialize_element(&Student { marked: &marked, runs, summary })?;
        }
        list.end()
    }
}

/// The file is left for the caller to commit.
pub fn write(
    path: &Path,
    header: &Header,
    students: impl Iterator<Item = Result<Marked, InputError>>,
) -> Result<AtomicFile, InputError> {
    let stream = Stream { students: RefCell::new(students), failure: RefCell::default() };
    let results = Results {
        schema: 1,
        assignment: &header.scheme.title,
        fingerprint: &header.fingerprint,
        protections: header.protections,
        students: &stream,
        entries: &header.entries,
    };
    let mut file = AtomicFile::create(path)?;
    serde_json::to_writer(&mut file, &results)
        .map_err(|error| stream.failure.take().unwrap_or_else(|| disk::unwritable(path, &error)))?;
    file.put("\n")?;
    Ok(file)
}
