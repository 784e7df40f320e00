//! The output folder: every file that people read, written from the stored results.
//!
//! Students are taken one at a time, and only a short row of each is kept.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::feedback::Feedback;
use super::html::Pages;
use super::results::Results;
use super::style;
use super::summary::{self, Row};
use crate::grade::{Header, Store, file_stem};
use crate::marks::{Entries, Marked, Shown};
use crate::submission::{HANDED_IN, suffix_of};
use crate::util::disk;
use crate::util::text::{self, InputError};

/// Marks the class in `store` and writes it to `out`. `visit` sees each student's feedback.
pub fn write(
    out: &Path,
    store: &Store,
    header: &Header,
    entries: &Entries,
    accepts_provisional: bool,
    mut visit: impl FnMut(&Feedback<'_>),
) -> anyhow::Result<Vec<Row>> {
    let (scheme, pages) = (&header.scheme, Pages::new()?);
    let (mut rows, mut results) = (Vec::new(), Results::create(out, header)?);
    for id in &header.students {
        let record = store.record(id)?;
        let disguise = entries.disguise(&record.student);
        let marked = Marked::new(record, scheme, entries)?;
        let shown = Shown::new(&marked, scheme);
        let feedback = Feedback::new(&shown, scheme);
        let row = Row::new(&marked, &feedback, accepts_provisional);
        let file = |suffix: &str| out.join("feedback").join(format!("{}.{suffix}", row.stem));
        disk::write(&file("txt"), style::plain(&feedback.text()))?;
        disk::write(&file("html"), pages.student(&feedback)?)?;
        let (folder, work) = (out.join(HANDED_IN), store.handed_in(id));
        let blot = |text: String| disguise.as_ref().map(|it| it.text(&text)).unwrap_or(text);
        let documents = put_documents(&folder, &row.stem, work.documents(), blot)?;
        let sources = work.sources().map(|(name, text)| (blot(name), blot(text)));
        let page = pages.work(&feedback, &row, &documents, sources)?;
        disk::write(&folder.join(format!("{}.html", row.stem)), page)?;
        visit(&feedback);
        rows.push(row);
        results.add(marked)?;
    }
    remove_old_pages(out, store, entries, &rows)?;
    disk::write(&out.join("grades.csv"), summary::csv(&rows, scheme))?;
    disk::write(&out.join("index.html"), pages.class(header, &rows, entries.strays())?)?;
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

/// Puts a student's documents where their page can link to them, since markers may have the pages
/// without the store. It gives the name and the link of each.
fn put_documents(
    folder: &Path,
    stem: &str,
    documents: impl Iterator<Item = (String, PathBuf)>,
    blot: impl Fn(String) -> String,
) -> Result<Vec<(String, String)>, InputError> {
    let own = folder.join(format!("{stem}.files"));
    let _ = fs::remove_dir_all(&own);
    let put = |(nth, (name, file)): (usize, (String, PathBuf))| {
        // A browser would run the scripts in a student's web page, and would only save Markdown.
        let is_text = ["txt", "html", "md"].contains(&&*suffix_of(&name));
        let link =
            format!("{stem}.files/{nth}.{}", if is_text { "txt".into() } else { suffix_of(&name) });
        let copy = folder.join(&link);
        let copied = match is_text {
            true => fs::read(file).and_then(|it| {
                disk::put(&copy, format!("\u{feff}{}", blot(text::decode(&it).into())))
            }),
            false => fs::create_dir_all(&own).and_then(|()| fs::copy(file, &copy)).map(drop),
        };
        copied.map(|()| (blot(name), link)).map_err(|error| disk::unwritable(&copy, &error))
    };
    (1..).zip(documents).map(put).collect()
}

/// Removes the pages of students who have left the class or are now called otherwise, so that
/// nobody hands them out. Only files that we wrote are removed.
fn remove_old_pages(
    out: &Path,
    store: &Store,
    entries: &Entries,
    rows: &[Row],
) -> Result<(), InputError> {
    let present: BTreeSet<&String> = rows.iter().map(|row| &row.stem).collect();
    let aliases = entries.memo.aliases.values().flatten().map(|alias| file_stem(&alias.id));
    for stem in store.stems().chain(aliases).filter(|stem| !present.contains(stem)) {
        let pages = [("feedback", "txt"), ("feedback", "html"), (HANDED_IN, "html")];
        let pages = pages.map(|(folder, suffix)| out.join(folder).join(format!("{stem}.{suffix}")));
        for page in pages.iter().filter(|page| page.exists()) {
            fs::remove_file(page).map_err(|error| disk::unwritable(page, &error))?;
        }
        let _ = fs::remove_dir_all(out.join(HANDED_IN).join(format!("{stem}.files")));
    }
    Ok(())
}
