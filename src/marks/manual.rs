//! `manual.csv`: a row for each student, for the marks, comments and extensions that a person
//! gives.
//!
//! It lives in the output folder. Once anything is entered, nothing but a person changes it.

use std::path::Path;

use jiff::SignedDuration;

use crate::assignment::{DAY, Points, Rubric};
use crate::submission;
use crate::submission::Identity;
use crate::util::disk;
use crate::util::sheet::{self, Row, Sheet, cell};
use crate::util::text::{self, InputError};

/// The columns on either side of those for the rubric's manual lines.
const BEFORE: [&str; 2] = ["id", "name"];
const AFTER: [&str; 6] =
    ["adjustment", "comment", "extension_days", "days_late", "settled", "note"];

/// What a person has entered for one student.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ManualEntry {
    pub judgement: Judgement,
    pub extension: SignedDuration,
    /// How long after the class's deadline the work came, in place of what the download says.
    pub delay: Option<SignedDuration>,
}

/// The part of an entry that was made by looking at the work.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Judgement {
    /// The score for each manual line that has one, by the line's name.
    lines: Vec<(String, Points)>,
    /// Points to add, or to take off.
    pub adjustment: Option<f64>,
    /// For the student.
    pub comment: Option<String>,
    /// Whether a provisional mark is to stand as it is.
    pub settled: bool,
    /// For the staff.
    note: String,
}

impl Judgement {
    pub fn score(&self, line: &str) -> Option<Points> {
        self.lines.iter().find(|(name, _)| name == line).map(|&(_, score)| score)
    }
}

#[derive(Debug)]
struct Typed {
    /// As it stands in the file, where a spreadsheet may have changed it.
    id: String,
    line: usize,
    entry: ManualEntry,
}

/// The rows that have something entered.
#[derive(Debug, Default)]
pub struct Manual {
    file: String,
    rows: Vec<Typed>,
}

impl Manual {
    /// Reads the file in `out`, if there is one.
    pub fn load(out: &Path, rubric: &Rubric) -> Result<Self, InputError> {
        let path = out.join(submission::MANUAL_MARKS);
        let mut manual = Self { file: path.display().to_string(), rows: Vec::new() };
        let is_taken =
            |name: &str| BEFORE.iter().chain(&AFTER).any(|it| it.eq_ignore_ascii_case(name));
        if let Some((name, _)) = rubric.manual_lines().find(|(name, _)| is_taken(name)) {
            let cause = format!("has a column `{name}` of its own; rename the rubric's line");
            return Err(InputError::of(&manual.file, cause));
        } else if !path.exists() {
            return Ok(manual);
        }
        let has_ids = |rows: &[Row]| rows[0].find("id").is_some();
        let sheet = Sheet::load(&path, has_ids, "no row has the heading `id`")?;
        check_headings(&sheet, rubric)?;
        for (index, row) in sheet.body() {
            let cells = Cells { sheet: &sheet, index };
            let (id, entry) = (cells.get("id").unwrap_or_default(), cells.entry(rubric)?);
            if entry == ManualEntry::default() {
                continue;
            } else if let Some(earlier) = manual.rows.iter().find(|it| it.id == id) {
                let cause = format!("line {} has entries for `{id}` too", earlier.line);
                return Err(sheet.error(index, cause));
            }
            manual.rows.push(Typed { id: id.to_owned(), line: row.line, entry });
        }
        Ok(manual)
    }

    /// Leaves a row to fill in for each student, unless something is entered already.
    pub fn offer<'a>(
        &self,
        out: &Path,
        rubric: &Rubric,
        students: impl Iterator<Item = &'a Identity>,
    ) -> Result<(), InputError> {
        if !self.is_empty() {
            return Ok(());
        }
        let headings: Vec<String> = headings(rubric).map(cell).collect();
        let row = |student: &Identity| {
            let mut row =
                vec![cell(&student.id), cell(student.name.as_deref().unwrap_or_default())];
            row.resize(headings.len(), String::new());
            row
        };
        let path = out.join(submission::MANUAL_MARKS);
        let csv =
            sheet::to_csv([headings.clone()].into_iter().chain(students.map(row)), b',', true);
        disk::write(&path, csv.map_err(|error| disk::unwritable(&path, &error))?)
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Gives each row the id that it has in the class, where a spreadsheet has changed it, and
    /// complains of each row that is nobody's.
    pub fn assign(&mut self, ids: &[String]) -> Result<Vec<InputError>, InputError> {
        let mut strangers = Vec::new();
        for at in 0..self.rows.len() {
            let Typed { id: typed, line, .. } = &self.rows[at];
            let error = |cause: String| InputError::at(&self.file, *line, cause);
            match Vec::from_iter(ids.iter().filter(|id| could_be(typed, id)))[..] {
                _ if ids.contains(typed) => {}
                [id] if self.rows.iter().all(|row| row.id != *id) => self.rows[at].id = id.clone(),
                [] => strangers
                    .push(error(format!("the class has no `{typed}`, so this is not applied"))),
                ref ids => return Err(error(format!("`{typed}` could be {}", text::list(ids)))),
            }
        }
        Ok(strangers)
    }

    pub fn of(&self, id: &str) -> Option<&ManualEntry> {
        self.rows.iter().find(|row| row.id == id).map(|row| &row.entry)
    }

    /// A student's extension, for choosing an attempt before [`assign`](Self::assign) has run.
    /// Marking checks that choice again.
    pub fn extension(&self, id: &str) -> SignedDuration {
        let changed = || self.rows.iter().find(|row| could_be(&row.id, id)).map(|row| &row.entry);
        self.of(id).or_else(changed).map_or(SignedDuration::ZERO, |entry| entry.extension)
    }
}

fn could_be(typed: &str, id: &str) -> bool {
    typed == cell(id).trim() || sheet::id_key(typed) == sheet::id_key(id)
}

fn headings(rubric: &Rubric) -> impl Iterator<Item = &str> {
    BEFORE.into_iter().chain(rubric.manual_lines().map(|(name, _)| name)).chain(AFTER)
}

/// Marks under a heading that we do not know, or that comes twice, would be lost without a word.
fn check_headings(sheet: &Sheet, rubric: &Rubric) -> Result<(), InputError> {
    let header = sheet.header();
    let known: Vec<usize> = headings(rubric).filter_map(|it| header.find(&cell(it))).collect();
    let is_lost =
        |at: &usize| !known.contains(at) && sheet.body().any(|(_, row)| !row.get(*at).is_empty());
    (0..header.cells.len()).find(is_lost).map_or(Ok(()), |at| {
        let known = Vec::from_iter(headings(rubric)).join(", ");
        let cause = format!(
            "`{}` is not a heading of this file, or appears twice; the headings are {known}",
            header.get(at)
        );
        Err(sheet.error(0, cause))
    })
}

/// One row, by heading.
struct Cells<'a> {
    sheet: &'a Sheet,
    index: usize,
}

impl Cells<'_> {
    fn get(&self, heading: &str) -> Option<&str> {
        let column = self.sheet.header().find(&cell(heading))?;
        Some(self.sheet.rows[self.index].get(column)).filter(|cell| !cell.is_empty())
    }

    fn error(&self, heading: &str, expected: &str) -> InputError {
        let cell = text::clip(self.get(heading).unwrap_or_default(), 40);
        self.sheet.error(self.index, format!("`{heading}` is `{cell}`, and must be {expected}"))
    }

    fn number(&self, heading: &str, from: f64, to: f64) -> Result<Option<f64>, InputError> {
        let read = |cell| {
            let number = sheet::number(cell).filter(|number| (from..=to).contains(number));
            number.ok_or_else(|| self.error(heading, &format!("a number from {from} to {to}")))
        };
        self.get(heading).map(read).transpose()
    }

    fn entry(&self, rubric: &Rubric) -> Result<ManualEntry, InputError> {
        let mut lines = Vec::new();
        for (name, max) in rubric.manual_lines() {
            let score = self.number(name, 0.0, max.to_f64())?.and_then(|it| it.try_into().ok());
            lines.extend(score.map(|score| (name.to_owned(), score)));
        }
        let most = rubric.lines.iter().map(|line| line.total()).sum::<Points>().to_f64();
        let adjustment = self.number("adjustment", -most, most)?.filter(|&points| points != 0.0);
        let comment = self.get("comment").map(str::to_owned);
        if adjustment.is_some() && comment.is_none() {
            let cause = "an adjustment needs a comment, which tells the student why";
            return Err(self.sheet.error(self.index, cause));
        }
        let settled = match self.get("settled").map(str::to_lowercase).as_deref() {
            Some("yes" | "y" | "true" | "x" | "1") => true,
            Some("no" | "n" | "false" | "0") | None => false,
            Some(_) => return Err(self.error("settled", "`yes`, `no` or empty")),
        };
        let note = self.get("note").unwrap_or_default().to_owned();
        let days = |heading| self.number(heading, 0.0, 1000.0).map(|it| Some(DAY.mul_f64(it?)));
        Ok(ManualEntry {
            judgement: Judgement { lines, adjustment, comment, settled, note },
            extension: days("extension_days")?.unwrap_or_default(),
            delay: days("days_late")?,
        })
    }
}
