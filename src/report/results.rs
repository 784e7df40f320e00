//! `results.json`, written a student at a time.

use std::path::Path;

use serde::Serialize;
use serde_json::json;

use super::mistake::{self, Told};
use crate::finding::{Ending, Run, Verdict};
use crate::grade::Header;
use crate::marks::Marked;
use crate::util::disk::AtomicFile;
use crate::util::text::InputError;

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

/// The file, as far as the students that have been added.
pub struct Results {
    file: AtomicFile,
    is_empty: bool,
}

impl Results {
    pub fn create(out: &Path, header: &Header) -> Result<Self, InputError> {
        let Header { scheme, fingerprint, protections, entries, .. } = header;
        let class = json!({
            "schema": 1, "assignment": scheme.title, "fingerprint": fingerprint,
            "protections": protections, "entries": entries,
        });
        let mut file = AtomicFile::create(&out.join("results.json"))?;
        file.put(class.to_string().strip_suffix('}').unwrap_or_default())?;
        file.put(r#","students":["#)?;
        Ok(Self { file, is_empty: true })
    }

    pub fn add(&mut self, mut marked: Marked) -> Result<(), InputError> {
        let runs = std::mem::take(&mut marked.result.runs);
        let summary = mistake::all(&marked, &runs);
        let runs = runs.iter().map(RunJson::from).collect();
        self.file.put(if std::mem::take(&mut self.is_empty) { "" } else { "," })?;
        self.file.put_json(&Student { marked: &marked, runs, summary })
    }

    pub fn commit(mut self) -> Result<(), InputError> {
        self.file.put("]}\n")?;
        self.file.commit()
    }
}
