//! `--gradebook`: fills in a gradebook, and lists each cell that was changed or was not filled.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use jiff::SignedDuration;

use super::outputs::warn;
use crate::grade::{Filling, Header, Store};
use crate::platform::{Gradebook, Mark};
use crate::report::Row;
use crate::submission::{FILLED_GRADEBOOK, Time};
use crate::util::disk;
use crate::util::text::{count, digest, list, printable};

/// The export that was last given for this folder, and the column that was named with it.
pub fn remembered(store: &Store) -> anyhow::Result<Option<(Gradebook, Option<String>)>> {
    let Some(Filling { column, .. }) = store.memo()?.gradebook else {
        return Ok(None);
    };
    Ok(Gradebook::load(&store.gradebook(), column.as_deref()).ok().map(|book| (book, column)))
}

/// When each student handed in, by their id, where the gradebook leaves no doubt that matters.
pub fn times(gradebook: &Gradebook, store: &Store, header: &Header) -> BTreeMap<String, Time> {
    let Some(deadline) = &header.scheme.deadline else {
        return BTreeMap::new();
    };
    let students = store.class(header);
    let is_on_time = |&time: &Time| deadline.delay(time, SignedDuration::ZERO).is_none();
    let (sure, unsure): (Vec<_>, Vec<_>) = (gradebook.times(&students).into_iter())
        .partition(|(_, times)| times.len() < 2 || times.iter().all(is_on_time));
    if !unsure.is_empty() {
        warn(format!(
            "in the gradebook, the dates of {} could have the day or the month first; download it \
             again, and do not save it from a spreadsheet",
            list(unsure.iter().map(|(id, _)| id))
        ));
    }
    sure.into_iter().filter_map(|(id, times)| Some((id, times.into_iter().max()?))).collect()
}

/// Renames a filled gradebook that is about to go out of date, unless it is just as we wrote it.
pub fn set_aside(dir: &Path, store: &Store, is_replaced: bool) -> anyhow::Result<()> {
    let path = dir.join(FILLED_GRADEBOOK);
    let Ok(bytes) = fs::read(&path) else {
        return Ok(());
    };
    let is_ours = store.memo()?.gradebook.is_some_and(|it| it.digest == digest(bytes));
    let mut names = (1..).map(|number| dir.join(format!("gradebook.old-{number}.csv")));
    if let Some(aside) = names.find(|name| !name.exists()).filter(|_| !is_ours || !is_replaced) {
        fs::rename(&path, &aside).map_err(|error| disk::unwritable(&aside, &error))?;
        let (path, aside) = (path.display(), aside.display());
        warn(format!("{path} had been edited or was out of date, and is now {aside}"));
    }
    Ok(())
}

pub fn fill(
    (gradebook, column): (Gradebook, Option<String>),
    rows: &[Row],
    dir: &Path,
    store: &Store,
    out: &mut impl Write,
) -> anyhow::Result<()> {
    let marks = rows.iter().map(|row| Mark {
        student: &row.student,
        score: match (row.percent, row.provisional) {
            (Some(_), _) => Ok((row.score, row.max_score)),
            (None, Some(_)) => Err("the mark is provisional"),
            (None, None) => Err("the work could not be graded"),
        },
        comment: &row.comment,
    });
    let filled = gradebook.fill(&Vec::from_iter(marks));
    let (path, mut memo) = (dir.join(FILLED_GRADEBOOK), store.memo()?);
    disk::write(&path, &filled.csv)?;
    memo.gradebook = Some(Filling { column, digest: digest(&filled.csv) });
    store.save_memo(&memo)?;
    let marks = count(filled.filled, "mark");
    writeln!(out, "The gradebook is {}, with {marks} filled in", path.display())?;
    let lists = [
        (filled.changed, "Changed from the mark that the gradebook had"),
        (filled.unmatched, "Graded, but not matched to one row of the gradebook"),
        (filled.left, "Not filled in"),
        (filled.without_work, "In the gradebook, but matched to no work in the class"),
    ];
    lists.into_iter().try_for_each(|(people, heading)| write_list(heading, &people, out))
}

pub fn write_list(heading: &str, people: &[String], out: &mut impl Write) -> anyhow::Result<()> {
    if !people.is_empty() {
        writeln!(out, "{heading}:")?;
        people.iter().try_for_each(|person| writeln!(out, "  {}", printable(person)))?;
    }
    Ok(())
}
