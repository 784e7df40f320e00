//! The sheets in which people enter marks, comments and extensions: `manual.csv`, and one in
//! `markers/` for each marker of a team.
//!
//! They live in the output folder. Once one is there, nothing but a person changes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::SignedDuration;
use serde::Serialize;

use super::addressee::{Unapplied, addressee, could_be, owners};
use super::annotation;
use super::team::{self, ManualEntry, Opinion};
use crate::assignment::{DAY, Points, Rubric};
use crate::grade::Memo;
use crate::submission::{Identity, MANUAL_MARKS, MARKERS, name_of, name_words, suffix_of};
use crate::util::disk;
use crate::util::sheet::{self, OPEN_QUOTE, Row, Sheet, cell};
use crate::util::text::{self, InputError};

/// The columns on either side of those for the rubric's manual lines.
const BEFORE: [&str; 2] = ["id", "name"];
const AFTER: [&str; 7] =
    ["adjustment", "comment", "extension_days", "days_late", "settled", "note", ON_SOURCE];
pub const ON_SOURCE: &str = "source_comments";

/// The heading for comments on a line of the rubric.
pub fn on_line(line: &str) -> String {
    format!("comment on {line}")
}

/// The cells of a row that are not empty, by heading.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Entered {
    pub numbers: BTreeMap<String, f64>,
    pub texts: BTreeMap<String, String>,
}

impl Entered {
    pub fn is_blank(&self) -> bool {
        self.numbers.is_empty() && self.texts.is_empty()
    }
}

/// A row of a sheet. It may be nobody's, as a row of totals is.
#[derive(Debug)]
struct Typed {
    /// As it stands in the file, where a spreadsheet may have changed it.
    id: String,
    name: String,
    line: usize,
    entered: Result<Entered, InputError>,
    /// What stands in the place of an id, on each line within its cells that could be a row.
    ids_within: Vec<String>,
}

#[derive(Debug)]
struct Marksheet {
    file: String,
    /// `None` for `manual.csv`.
    marker: Option<String>,
    /// The manual lines that it has a column for.
    lines: Vec<String>,
    rows: Vec<Typed>,
}

#[derive(Debug, Default)]
pub struct Manual {
    rubric: Rubric,
    sheets: Vec<Marksheet>,
    /// The files and the columns that are not ours, and have something in them.
    unread: Vec<InputError>,
    /// By student id.
    assigned: BTreeMap<String, ManualEntry>,
}

impl Manual {
    /// The files in `out` that may be markers' sheets. An open spreadsheet leaves others.
    pub fn markers_files(out: &Path) -> impl Iterator<Item = PathBuf> {
        disk::files_under(&out.join(MARKERS)).filter(|it| !name_of(it).starts_with(['.', '~']))
    }

    /// Reads the sheets in `out`, if there are any.
    pub fn load(out: &Path, rubric: &Rubric) -> Result<Self, InputError> {
        let own = out.join(MANUAL_MARKS);
        let is_taken = |name: &str| BEFORE.iter().chain(&AFTER).any(|it| key(it) == key(name));
        if let Some((name, _)) = rubric.manual_lines().find(|(name, _)| is_taken(name)) {
            let cause = format!("has a column `{name}` of its own; rename the rubric's line");
            return Err(InputError::of(own.display(), cause));
        }
        let mut manual = Self { rubric: rubric.clone(), ..Self::default() };
        if own.exists() {
            manual.read(&own, None)?;
        }
        for path in Self::markers_files(out) {
            // `ann (2).csv` is Ann's too.
            let name = name_of(&path);
            let marker = name.split(['.', '(']).next().unwrap_or_default().trim().to_owned();
            match suffix_of(&name).as_str() {
                "csv" => manual.read(&path, Some(marker))?,
                _ => manual
                    .unread
                    .push(InputError::of(path.display(), "is not read; save it as CSV")),
            }
        }
        Ok(manual)
    }

    fn read(&mut self, path: &Path, marker: Option<String>) -> Result<(), InputError> {
        let (rubric, file) = (&self.rubric, path.display().to_string());
        let has_ids = |rows: &[Row]| column(&rows[0], "id").is_some();
        let sheet = Sheet::load(path, has_ids, "no row has the heading `id`")?;
        let comments = rubric.lines.iter().map(|line| on_line(&line.name));
        let ours = headings(rubric).map(str::to_owned).chain(comments);
        let columns =
            ours.filter_map(|it| column(sheet.header(), &it).map(|at| (it, at))).collect();
        let unread = other_headings(&sheet, &columns, rubric)?.into_iter();
        self.unread.extend(
            unread.map(|it| InputError::of(&file, format!("the column `{it}` is not read"))),
        );
        let typed = |(index, row): (usize, &Row)| {
            let cells = Cells { sheet: &sheet, columns: &columns, index };
            let [id, name] = BEFORE.map(|it| cells.get(it).unwrap_or_default().to_owned());
            let within = sheet.rows_within(row).into_iter();
            let ids_within = within.filter_map(|it| it.into_iter().nth(columns["id"])).collect();
            Typed { id, name, line: row.line, entered: cells.entered(rubric), ids_within }
        };
        let mut rows = Vec::from_iter(sheet.body().map(typed));
        // In a marker's sheet, even a blank row says whose marks are awaited.
        rows.retain(|row| marker.is_some() || !row.is_blank() || !row.ids_within.is_empty());
        let lines = rubric.manual_lines().map(|(name, _)| name.to_owned());
        let lines = lines.filter(|line| columns.contains_key(line)).collect();
        self.sheets.push(Marksheet { file, marker, lines, rows });
        Ok(())
    }

    /// Leaves a sheet with a row to fill in for each student, unless there is a file already.
    pub fn offer<'a>(
        path: &Path,
        rubric: &Rubric,
        students: impl Iterator<Item = &'a Identity>,
    ) -> Result<(), InputError> {
        let comments = rubric.manual_lines().map(|(name, _)| cell(&on_line(name)));
        let headings: Vec<String> = headings(rubric).map(cell).chain(comments).collect();
        let row = |student: &Identity| {
            let mut row =
                vec![cell(&student.id), cell(student.name.as_deref().unwrap_or_default())];
            row.resize(headings.len(), String::new());
            row
        };
        let rows = [headings.clone()].into_iter().chain(students.map(row));
        disk::offer(path, sheet::to_csv(rows, b',', true))
    }

    pub fn is_empty(&self) -> bool {
        self.sheets.iter().all(|sheet| sheet.rows.is_empty())
    }

    /// Gives each row to the student whom it is surely for, and tells of all that is not applied.
    pub fn assign(&mut self, class: (&[Identity], &Memo)) -> Result<Vec<Unapplied>, InputError> {
        let unread = self.unread.iter().cloned();
        let mut unapplied =
            Vec::from_iter(unread.map(|why| Unapplied { why, students: Vec::new() }));
        let mut theirs: BTreeMap<&String, (Vec<&Entered>, Vec<Opinion>)> = BTreeMap::new();
        for Marksheet { file, marker, lines, rows } in &self.sheets {
            let mut seen = BTreeMap::new();
            for row @ Typed { id, name, line, .. } in rows {
                let error = |cause: String| InputError::at(file, *line, cause);
                if row.ids_within.iter().any(|id| !owners(id, class).is_empty()) {
                    return Err(error(OPEN_QUOTE.to_owned()));
                }
                let student = match addressee(id, name, class) {
                    Ok(student) => &student.id,
                    Err((why, students)) => {
                        let why = error(why);
                        unapplied.extend((!row.is_blank()).then_some(Unapplied { why, students }));
                        continue;
                    }
                };
                // An extension may stand under a student's own id, and marks under their pseudonym.
                if !row.is_blank()
                    && let Some(earlier) = seen.insert((student, could_be(id, student)), line)
                {
                    return Err(error(format!("line {earlier} has entries for `{id}` too")));
                }
                let entered = row.entered.as_ref().map_err(InputError::clone)?;
                let (own, opinions) = theirs.entry(student).or_default();
                let awaited = lines.iter().filter(|&line| !entered.numbers.contains_key(line));
                match marker.clone() {
                    Some(marker) => opinions.push(Opinion {
                        marker,
                        entered: entered.clone(),
                        awaited: awaited.cloned().collect(),
                    }),
                    None => own.push(entered),
                }
            }
        }
        let merged = theirs
            .into_iter()
            .map(|(id, (own, opinions))| (id.clone(), team::merge(&self.rubric, &own, opinions)));
        self.assigned = merged.collect();
        Ok(unapplied)
    }

    pub fn of(&self, id: &str) -> Option<&ManualEntry> {
        self.assigned.get(id)
    }

    /// The extension of the student with these `ids`, for choosing an attempt before
    /// [`assign`](Self::assign) has run. Marking checks that choice again.
    pub fn extension(&self, ids: &[&str]) -> SignedDuration {
        let given = |fits: fn(&str, &str) -> bool| {
            let rows = self.sheets.iter().flat_map(|sheet| &sheet.rows);
            let mut rows = rows.filter(|row| ids.iter().any(|id| fits(&row.id, id)));
            rows.find_map(|row| row.entered.as_ref().ok()?.numbers.get("extension_days"))
        };
        DAY.mul_f64(*given(|typed, id| typed == id).or(given(could_be)).unwrap_or(&0.0))
    }
}

impl Typed {
    fn is_blank(&self) -> bool {
        self.entered.as_ref().is_ok_and(Entered::is_blank)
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
fn other_headings(
    sheet: &Sheet,
    columns: &BTreeMap<String, usize>,
    rubric: &Rubric,
) -> Result<Vec<String>, InputError> {
    let header = sheet.header();
    let known: Vec<usize> = columns.values().copied().collect();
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
        let mut weighty = headings(rubric).filter(|it| !["name", "note", ON_SOURCE].contains(it));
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
    columns: &'a BTreeMap<String, usize>,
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

    fn entered(&self, rubric: &Rubric) -> Result<Entered, InputError> {
        let most = rubric.lines.iter().map(|line| line.total()).sum::<Points>().to_f64();
        let range = |heading: &str| match heading {
            "adjustment" => Some(-most..=most),
            "extension_days" | "days_late" => Some(0.0..=1000.0),
            _ => rubric.manual_lines().find(|it| it.0 == heading).map(|it| 0.0..=it.1.to_f64()),
        };
        let mut entered = Entered::default();
        for heading in self.columns.keys().filter(|it| !BEFORE.contains(&it.as_str())) {
            let Some(cell) = self.get(heading) else { continue };
            if let Some(range) = range(heading) {
                let expected = format!("a number from {} to {}", range.start(), range.end());
                let number = self.sheet.number(cell, &range);
                entered
                    .numbers
                    .insert(heading.clone(), number.ok_or_else(|| self.error(heading, &expected))?);
                continue;
            }
            match (heading.as_str(), cell.to_lowercase().as_str()) {
                ("settled", "no" | "n" | "false" | "0") => continue,
                ("settled", "yes" | "y" | "true" | "x" | "1") => {}
                ("settled", _) => return Err(self.error(heading, "`yes`, `no` or empty")),
                (ON_SOURCE, _) if annotation::parse(cell).is_none() => {
                    return Err(self.error(heading, "like `Player.java:41: take the lock first`"));
                }
                _ => {}
            }
            entered.texts.insert(heading.clone(), cell.to_owned());
        }
        let adjusts = entered.numbers.get("adjustment").is_some_and(|&points| points != 0.0);
        if adjusts && !entered.texts.contains_key("comment") {
            let cause = "an adjustment needs a comment, which tells the student why";
            return Err(self.sheet.error(self.index, cause));
        }
        Ok(entered)
    }
}
