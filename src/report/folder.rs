//! The output folder: every file that people read, written from the stored results.
//!
//! Students are taken one at a time, and only a short row of each is kept.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::feedback::Feedback;
use super::html::Pages;
use super::summary::{self, Row};
use super::{results, style};
use crate::grade::{Header, Store};
use crate::marks::{Entries, Marked, Shown};
use crate::util::disk;
use crate::util::text::InputError;

/// Marks the class in `store` and writes it to `out`. `visit` sees each student's feedback.
pub fn write(
    out: &Path,
    store: &Store,
    header: &Header,
    entries: &Entries,
    accepts_provisional: bool,
    mut visit: impl FnMut(&Feedback<'_>),
) -> Result<Vec<Row>, InputError> {
    let failed = |error: &dyn std::fmt::Display| disk::unwritable(out, error);
    let (scheme, pages) = (&header.scheme, Pages::new().map_err(|error| failed(&error))?);
    let mut rows: Vec<Row> = Vec::new();
    let mark = |id: &String| {
        let marked = Marked::new(store.record(id)?, scheme, entries)?;
        let shown = Shown::new(&marked, scheme);
        let feedback = Feedback::new(&shown, scheme);
        let row = Row::new(&marked, &feedback, accepts_provisional);
        let file = |suffix: &str| out.join("feedback").join(format!("{}.{suffix}", row.stem));
        disk::write(&file("txt"), style::plain(&feedback.text()))?;
        disk::write(&file("html"), pages.student(&feedback).map_err(|error| failed(&error))?)?;
        visit(&feedback);
        rows.push(row);
        Ok(marked)
    };
    let results =
        results::write(&out.join("results.json"), header, header.students.iter().map(mark))?;
    remove_old_pages(out, store, &rows)?;
    disk::write(
        &out.join("grades.csv"),
        summary::csv(&rows, scheme).map_err(|error| failed(&error))?,
    )?;
    disk::write(
        &out.join("index.html"),
        pages.class(header, &rows).map_err(|error| failed(&error))?,
    )?;
    results.commit()?;
    Ok(rows)
}

/// Each student's row and page, as [`write()`] would make them now.
pub fn pages(
    store: &Store,
    header: &Header,
    entries: &Entries,
    accepts_provisional: bool,
) -> anyhow::Result<impl Iterator<Item = anyhow::Result<(Row, String)>>> {
    let pages = Pages::new()?;
    Ok(header.students.iter().map(move |id| {
        let marked = Marked::new(store.record(id)?, &header.scheme, entries)?;
        let shown = Shown::new(&marked, &header.scheme);
        let feedback = Feedback::new(&shown, &header.scheme);
        Ok((Row::new(&marked, &feedback, accepts_provisional), pages.student(&feedback)?))
    }))
}

/// Removes the pages of students who have left the class, so that nobody hands them out. Only
/// files that we wrote are removed.
fn remove_old_pages(out: &Path, store: &Store, rows: &[Row]) -> Result<(), InputError> {
    let present: BTreeSet<&String> = rows.iter().map(|row| &row.stem).collect();
    for stem in store.stems().filter(|stem| !present.contains(stem)) {
        let pages = ["txt", "html"].map(|it| out.join("feedback").join(format!("{stem}.{it}")));
        for page in pages.iter().filter(|page| page.exists()) {
            fs::remove_file(page).map_err(|error| disk::unwritable(page, &error))?;
        }
    }
    Ok(())
}
