//! What `grade`, `report` and `demo` share: writing the output folder, and the further formats.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde_json::Value;

use super::Exit;
use crate::disk;
use crate::grade::{Header, Store};
use crate::marks::Overrides;
use crate::platform::{Gradebook, Mark, results as platform};
use crate::report::{self, Feedback, Junit, Row};
use crate::result::Status;
use crate::text::{count, printable, printable_lines};

/// The formats that are written only when asked for.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Further formats")]
pub struct Outputs {
    /// Fill in this Canvas or Moodle export, as gradebook.csv in the output folder
    #[arg(long, value_name = "CSV")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column for the marks, if it has several
    #[arg(long, value_name = "HEADING", requires = "gradebook")]
    column: Option<String>,
    /// Take provisional marks as they stand: fill in their cells with the points earned so far
    #[arg(long)]
    accept_provisional: bool,
    /// Write JUnit XML here
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one student's results here, for Gradescope
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// Write one student's results here, for PrairieLearn
    #[arg(long, value_name = "FILE")]
    prairielearn: Option<PathBuf>,
    /// End the output with one student's scores, for Autolab
    #[arg(long)]
    autolab: bool,
}

pub fn warn(warning: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "warning: {}", printable_lines(&warning.to_string()));
}

/// All that is told of a class of one.
struct Alone {
    text: String,
    passes: bool,
    gradescope: Value,
    prairielearn: Value,
    autolab: Option<Value>,
}

impl Alone {
    fn new(feedback: &Feedback<'_>) -> Self {
        Self {
            text: feedback.text(),
            passes: feedback.marked.passes(),
            gradescope: platform::gradescope(feedback),
            prairielearn: platform::prairielearn(feedback),
            autolab: platform::autolab(feedback),
        }
    }
}

impl Outputs {
    /// Fails now on what would fail after the class is graded.
    pub(super) fn check(&self, students: usize) -> anyhow::Result<Option<Gradebook>> {
        let for_one = self.gradescope.is_some() || self.prairielearn.is_some() || self.autolab;
        ensure!(
            !for_one || students == 1,
            "Gradescope, PrairieLearn and Autolab take one student's results: grade with --single"
        );
        Ok(self
            .gradebook
            .as_ref()
            .map(|path| Gradebook::load(path, self.column.as_deref()))
            .transpose()?)
    }

    /// Marks the stored class, writes every format, and prints the table or, for `single` work, its
    /// feedback.
    pub(super) fn write(
        &self,
        dir: &Path,
        store: &Store,
        header: &Header,
        single: bool,
        out: &mut impl Write,
    ) -> anyhow::Result<Exit> {
        let gradebook = self.check(header.students.len())?;
        let overrides = Overrides::load(dir, &header.scheme.rubric)?;
        overrides.strangers(&header.students).into_iter().for_each(warn);
        let mut junit = self.junit.as_ref().map(|path| (path, Junit::new(&header.scheme.title)));
        let mut alone = None;
        let rows =
            report::write(dir, store, header, &overrides, self.accept_provisional, |feedback| {
                junit.iter_mut().for_each(|(_, junit)| junit.add(feedback));
                alone = (header.students.len() == 1).then(|| Alone::new(feedback));
            })?;
        if rows.iter().any(|row| row.ran) {
            header.protections.missing().into_iter().for_each(warn);
        }
        if let Some((path, junit)) = junit {
            disk::write(path, junit.xml()?)?;
        }
        if let Some(alone) = &alone {
            for (path, results) in
                [(&self.gradescope, &alone.gradescope), (&self.prairielearn, &alone.prairielearn)]
            {
                path.as_ref().map(|path| disk::write(path, results.to_string())).transpose()?;
            }
        }

        let page = match (&alone, &rows[..]) {
            (Some(alone), [row]) if single => {
                write!(out, "{}", alone.text).map(|()| format!("feedback/{}.html", row.stem))
            }
            _ => write!(out, "{}", report::table(&rows)).map(|()| "index.html".to_owned()),
        }?;
        writeln!(out, "\nThe report is {}", printable(&dir.join(page).to_string_lossy()))?;
        if let Some(gradebook) = gradebook {
            fill(&gradebook, &rows, &dir.join("gradebook.csv"), out)?;
        }
        if let Some(scores) =
            alone.as_ref().and_then(|alone| alone.autolab.as_ref()).filter(|_| self.autolab)
        {
            writeln!(out, "{scores}")?;
        }
        let ungraded = rows.iter().filter(|row| row.status == Status::GraderError).count();
        ensure!(ungraded == 0 || !single, "this work could not be graded");
        ensure!(
            ungraded == 0 || ungraded < rows.len(),
            "no work could be graded: {}",
            rows.first().and_then(|row| row.review.first()).map_or("", String::as_str)
        );
        if ungraded > 0 {
            warn(format!(
                "{} could not be graded; the report says why, and the same command tries again",
                count(ungraded, "student")
            ));
        }
        Ok(Exit::passing(!single || alone.is_some_and(|alone| alone.passes)))
    }
}

fn fill(
    gradebook: &Gradebook,
    rows: &[Row],
    path: &Path,
    out: &mut impl Write,
) -> anyhow::Result<()> {
    let marks = rows.iter().map(|row| Mark {
        student: &row.student,
        score: row.percent.map(|_| (row.score, row.max_score)).ok_or("there is no mark yet"),
        comment: "see your feedback page",
    });
    let filled =
        gradebook.fill(&Vec::from_iter(marks)).context("the gradebook cannot be written")?;
    disk::write(path, &filled.csv)?;
    writeln!(
        out,
        "The gradebook is {}, with {} filled in",
        path.display(),
        count(filled.filled, "mark")
    )?;
    for (people, heading) in [
        (filled.unmatched, "Graded, but not matched to one row of the gradebook"),
        (filled.left, "Left as they were"),
        (filled.without_work, "In the gradebook, but not in the class"),
    ] {
        if !people.is_empty() {
            writeln!(out, "{heading}:")?;
            people.iter().try_for_each(|person| writeln!(out, "  {}", printable(person)))?;
        }
    }
    Ok(())
}
