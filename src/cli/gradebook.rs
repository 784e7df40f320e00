//! `--gradebook`: fills in a gradebook, and lists the students whose cells were not filled.

use std::io::Write;
use std::path::Path;

use anyhow::Context;

use crate::platform::{Gradebook, Mark};
use crate::report::Row;
use crate::util::disk;
use crate::util::text::{count, printable};

pub fn fill(
    gradebook: &Gradebook,
    rows: &[Row],
    path: &Path,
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
    let filled =
        gradebook.fill(&Vec::from_iter(marks)).context("the gradebook cannot be written")?;
    disk::write(path, &filled.csv)?;
    let marks = count(filled.filled, "mark");
    writeln!(out, "The gradebook is {}, with {marks} filled in", path.display())?;
    for (people, heading) in [
        (filled.unmatched, "Graded, but not matched to one row of the gradebook"),
        (filled.left, "Not filled in"),
        (filled.without_work, "In the gradebook, but matched to no work in the class"),
    ] {
        if !people.is_empty() {
            writeln!(out, "{heading}:")?;
            people.iter().try_for_each(|person| writeln!(out, "  {}", printable(person)))?;
        }
    }
    Ok(())
}
