//! The output folder: every file that people read, written from the stored results.
//!
//! Students are taken one at a time, and only a short row of each is kept.

use std::path::Path;

use serde::Serialize;

use super::feedback::Feedback;
use super::group::{self, FindingGroup};
use super::html::Pages;
use super::style;
use super::summary::{self, Row};
use crate::disk::{self, AtomicFile};
use crate::grade::{Header, Store};
use crate::marks::{Marked, Overrides};
use crate::text::InputError;

/// One student in `results.json`.
#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    marked: &'a Marked,
    /// One finding for each mistake, hidden decks included.
    summary: Vec<FindingGroup<'a>>,
}

/// Marks the class in `store` and writes it to `out`. `visit` sees each student's feedback.
pub fn write(
    out: &Path,
    store: &Store,
    header: &Header,
    overrides: &Overrides,
    accepts_provisional: bool,
    mut visit: impl FnMut(&Feedback<'_>),
) -> Result<Vec<Row>, InputError> {
    let failed = |error: &dyn std::fmt::Display| disk::unwritable(out, error);
    let (scheme, pages) = (&header.scheme, Pages::new().map_err(|error| failed(&error))?);
    let mut results = AtomicFile::create(&out.join("results.json"))?;
    let (title, protections) =
        (serde_json::json!(scheme.title), serde_json::json!(header.protections));
    results.put(format!(
        r#"{{"schema":1,"assignment":{title},"protections":{protections},"students":["#
    ))?;
    let mut rows: Vec<Row> = Vec::new();
    for id in &header.students {
        let mut marked = Marked::new(store.record(id)?, &scheme.rubric, overrides)?;
        let (row, feedback) =
            (Row::new(&marked, accepts_provisional), Feedback::new(&marked, scheme));
        let file = |suffix: &str| out.join("feedback").join(format!("{}.{suffix}", row.stem));
        disk::write(&file("txt"), style::plain(&feedback.text()))?;
        disk::write(&file("html"), pages.student(&feedback).map_err(|error| failed(&error))?)?;
        visit(&feedback);

        marked.result.runs.iter_mut().for_each(|run| run.picture = None);
        let entry =
            Entry { marked: &marked, summary: group::of(&marked.result, &Default::default()) };
        results.put(if rows.is_empty() { "\n" } else { ",\n" })?;
        results.put(serde_json::to_vec(&entry).map_err(|error| failed(&error))?)?;
        rows.push(row);
    }
    results.put("\n]}\n")?;
    disk::write(
        &out.join("grades.csv"),
        summary::csv(&rows, scheme).map_err(|error| failed(&error))?,
    )?;
    disk::write(
        &out.join("index.html"),
        pages.class(header, &rows).map_err(|error| failed(&error))?,
    )?;
    Overrides::offer(out)?;
    results.commit()?;
    Ok(rows)
}
