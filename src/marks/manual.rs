//! `manual.csv`: a row for each student, for the marks, comments and extensions that a person
//! gives.
//!
//! It lives in the output folder. Once it is there, nothing but a person changes it.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::SignedDuration;

use super::addressee::{Unapplied, addressee, could_be};
use crate::assignment::{DAY, Points, Rubric};
use crate::submission::{self, Identity, name_words};
use crate::util::disk;
use crate::util::sheet::{self, OPEN_QUOTE, Row, Sheet, cell};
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

/// A row that has something entered. It may be nobody's, as a row of totals is.
#[derive(Debug)]
struct Typed {
    /// As it stands in the file, where a spreadsheet may have changed it.
    id: String,
    name: String,
    line: usize,
    entry: Result<ManualEntry, InputError>,
    /// What stands in the place of an id, on each line within its cells that could be a row.
    ids_within: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Manual {
    file: String,
    rows: Vec<Typed>,
    /// The headings that are not ours, and have something under them.
    unread: Vec<String>,
    /// By student id.
    assigned: BTreeMap<String, ManualEntry>,
}

impl Manual {
    /// Reads the file in `out`, if there is one.
    pub fn load(out: &Path, rubric: &Rubric) -> Result<Self, InputError> {
        let path = out.join(submission::MANUAL_MARKS);
        let mut manual = Self { file: path.display().to_string(), ..Self::default() };
        let is_taken = |name: &str| BEFORE.iter().chain(&AFTER).any(|it| key(it) == key(name));
        if let Some((name, _)) = rubric.manual_lines().find(|(name, _)| is_taken(name)) {
            let cause = format!("has a column `{name}` of its own; rename the rubric's line");
            return Err(InputError::of(&manual.file, cause));
        } else if !path.exists() {
            return Ok(manual);
        }
        let has_ids = |rows: &[Row]| column(&rows[0], "id").is_some();
        let sheet = Sheet::load(&path, has_ids, "no row has the heading `id`")?;
        manual.unread = other_headings(&sheet, rubric)?;
        let columns = headings(rubric).filter_map(|it| Some((it, column(sheet.header(), it)?)));
        let columns: BTreeMap<&str, usize> = columns.collect();
        for (index, row) in sheet.body() {
            let cells = Cells { sheet: &sheet, columns: &columns, index };
            let [id, name] = BEFORE.map(|it| cells.get(it).unwrap_or_default().to_owned());
            let within = sheet.rows_within(row).into_iter();
            let ids_within =
                Vec::from_iter(within.filter_map(|it| it.into_iter().nth(columns["id"])));
            let entry = cells.entry(rubric);
            if entry != Ok(ManualEntry::default()) || !ids_within.is_empty() {
                manual.rows.push(Typed { id, name, line: row.line, entry, ids_within });
            }
        }
        Ok(manual)
    }

    /// Leaves a row to fill in for each student, unless there is a file already.
    pub fn offer<'a>(
        out: &Path,
        rubric: &Rubric,
        students: impl Iterator<Item = &'a Identity>,
    ) -> Result<(), InputError> {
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
        disk::offer(&path, csv.map_err(|error| disk::unwritable(&path, &error))?)
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Gives each row to the student whom it is surely for, and tells of all that is not applied.
    pub fn assign(&mut self, class: &[Identity]) -> Result<Vec<Unapplied>, InputError> {
        let (mut unapplied, mut lines) = (Vec::new(), BTreeMap::new());
        self.assigned.clear();
        for Typed { id, name, line, entry, ids_within } in &self.rows {
            let error = |cause: String| InputError::at(&self.file, *line, cause);
            if ids_within.iter().any(|id| class.iter().any(|it| could_be(id, &it.id))) {
                return Err(error(OPEN_QUOTE.to_owned()));
            }
            match addressee(id, name, class) {
                Ok(student) => {
                    if let Some(earlier) = lines.insert(&student.id, line) {
                        return Err(error(format!("line {earlier} has entries for `{id}` too")));
                    }
                    self.assigned.insert(student.id.clone(), entry.clone()?);
                }
                Err((why, students)) => unapplied.push(Unapplied { why: error(why), students }),
            }
        }
        let unread =
            self.unread.iter().map(|heading| format!("the column `{heading}` is not read"));
        let unread = unread.map(|cause| InputError::of(&self.file, cause));
        unapplied.extend(unread.map(|why| Unapplied { why, students: Vec::new() }));
        Ok(unapplied)
    }

    pub fn of(&self, id: &str) -> Option<&ManualEntry> {
        self.assigned.get(id)
    }

    /// A student's extension, for choosing an attempt before [`assign`](Self::assign) has run.
    /// Marking checks that choice again.
    pub fn extension(&self, id: &str) -> SignedDuration {
        let exact = self.rows.iter().find(|row| row.id == id);
        let row = exact.or_else(|| self.rows.iter().find(|row| could_be(&row.id, id)));
        row.and_then(|row| row.entry.as_ref().ok()).map_or(SignedDuration::ZERO, |it| it.extension)
    }
}

fn headings(rubric: &Rubric) -> impl Iterator<Item = &str> {
    BEFORE.into_iter().chain(rubric.manual_lines().map(|(name, _)| name)).chain(AFTER)
}

/// A heading in the form that is compared: `Days late` is `days_late`.
fn key(heading: &str) -> String {
    name_words(heading).concat()
}

fn column(header: &Row, heading: &str) -> Option<usize> {
    let loosely = || header.cells.iter().position(|it| key(it) == key(heading));
    header.find(&cell(heading)).or_else(loosely)
}

/// The headings of a marker's own columns. One that repeats a heading of ours, or misspells one,
/// is refused, since its marks would be lost.
fn other_headings(sheet: &Sheet, rubric: &Rubric) -> Result<Vec<String>, InputError> {
    let header = sheet.header();
    let known: Vec<usize> = headings(rubric).filter_map(|it| column(header, it)).collect();
    let is_used = |at: &usize| sheet.body().any(|(_, row)| !row.get(*at).is_empty());
    let others = (0..header.cells.len()).filter(|at| !known.contains(at)).filter(is_used);
    let check = |other: &str| {
        let is_meant = |ours: &&str| {
            let (one, two) = (key(ours), key(other));
            let is_near =
                similar::TextDiff::from_chars(&one, &two).ratio() >= 0.7 || two.starts_with(&one);
            one == two || is_near && column(header, ours).is_none()
        };
        // Nothing that counts is lost with a name or a note.
        let mut weighty = headings(rubric).filter(|it| !["name", "note"].contains(it));
        weighty.find(is_meant).map_or(Ok(other.to_owned()), |ours| {
            let cause = "is not a heading of this file, or appears twice; only one column, called";
            Err(sheet.error(0, format!("`{other}` {cause} `{ours}`, would be read")))
        })
    };
    others.map(|at| check(header.get(at))).collect()
}

/// One row, by heading.
struct Cells<'a> {
    sheet: &'a Sheet,
    columns: &'a BTreeMap<&'a str, usize>,
    index: usize,
}

impl Cells<'_> {
    fn get(&self, heading: &str) -> Option<&str> {
        let column = *self.columns.get(heading)?;
        Some(self.sheet.rows[self.index].get(column)).filter(|cell| !cell.is_empty())
    }

    fn error(&self, heading: &str, expected: &str) -> InputError {
        let cell = text::clip(self.get(heading).unwrap_or_default(), 40);
        self.sheet.error(self.index, format!("`{heading}` is `{cell}`, and must be {expected}"))
    }

    fn number(&self, heading: &str, from: f64, to: f64) -> Result<Option<f64>, InputError> {
        let read = |cell| {
            let number = self.sheet.number(cell, &(from..=to));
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
