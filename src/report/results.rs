//! `results.json`, written a student at a time.

use std::cell::RefCell;
use std::path::Path;

use serde::ser::{Error as _, SerializeSeq};
use serde::{Serialize, Serializer};

use super::group::{self, FindingGroup};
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
    protections: Protections,
    students: &'a S,
    entries: &'a [Entry],
}

#[derive(Serialize)]
struct Student<'a> {
    #[serde(flatten)]
    marked: &'a Marked,
    /// One finding for each mistake, hidden decks included.
    summary: Vec<FindingGroup<'a>>,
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
            marked.result.runs.iter_mut().for_each(|run| run.picture = None);
            let summary = group::of(&marked.result, &Default::default());
            list.serialize_element(&Student { marked: &marked, summary })?;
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
