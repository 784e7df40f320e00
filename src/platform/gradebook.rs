//! An instructor's own export from Canvas, Moodle or Brightspace, filled in.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use itertools::Itertools;

use super::roster::{Layout, Match, Person, Roster};
use super::{brightspace, canvas, moodle};
use crate::assignment::Points;
use crate::submission::{Identity, System, Time};
use crate::util::sheet::{self, Row, Sheet, cell};
use crate::util::text::InputError;

/// Where our part of a comment starts, so that filling a worksheet again replaces only that.
const COMMENT_START: &str = "Marked with cardring: ";

const ANY: RangeInclusive<f64> = -1e6..=1e6;

/// What goes into one student's row, or into the rows of a group's members.
pub struct Mark<'a> {
    pub student: &'a Identity,
    /// The score and its maximum, or why there is no mark to give yet.
    pub score: Result<(Points, Points), &'a str>,
    pub comment: &'a str,
}

/// A gradebook as exported, and where in it the marks go.
pub struct Gradebook {
    sheet: Sheet,
    layout: Layout,
    /// What the column is out of.
    top: Points,
}

/// A filled gradebook. Every student and every row is filled in, or is in one of its lists.
#[derive(Debug, Default)]
pub struct Filled {
    pub csv: Vec<u8>,
    /// How many cells got a mark.
    pub filled: usize,
    /// People whose cells held another mark, each with both marks.
    pub changed: Vec<String>,
    /// Students who cannot be matched to a row beyond doubt, each with the reason.
    pub unmatched: Vec<String>,
    /// People whose cells were left alone, each with the reason.
    pub left: Vec<String>,
    /// People in the gradebook with no work in the class.
    pub without_work: Vec<String>,
}

type ReadLayout = fn(&Sheet, Option<&str>) -> Result<Layout, InputError>;

fn platform_of(rows: &[Row]) -> Option<ReadLayout> {
    if brightspace::is_gradebook(rows) {
        Some(brightspace::layout)
    } else if canvas::is_gradebook(rows) {
        Some(canvas::layout)
    } else {
        moodle::is_gradebook(rows).then_some(moodle::layout)
    }
}

impl Gradebook {
    /// `wanted` names the column for the marks, by all or the start of its heading.
    pub fn load(path: &Path, wanted: Option<&str>) -> Result<Self, InputError> {
        const UNKNOWN: &str = "this is neither Canvas's gradebook, with an `ID` column, nor \
            Moodle's grading worksheet, with `Participant 123` in its first, nor Brightspace's \
            export, with `End-of-Line Indicator` in its last";
        let sheet = Sheet::load(path, |rows| platform_of(rows).is_some(), UNKNOWN)?;
        let read = platform_of(&sheet.rows).ok_or_else(|| sheet.error(0, UNKNOWN))?;
        let layout = read(&sheet, wanted)?;
        let (maximum, row) = &layout.maximum;
        let top = sheet.number(maximum, &ANY).and_then(|top| Points::try_from(top).ok());
        let top = top.filter(|&top| top > Points::ZERO).ok_or_else(|| {
            let column = sheet.header().get(layout.marks);
            sheet.error(
                *row,
                format!(
                    "`{column}` is out of `{maximum}`, which is not plainly one number of points"
                ),
            )
        })?;
        Ok(Self { sheet, layout, top })
    }

    /// Each student's rows. A row that two students would fill is neither's.
    fn matches<'a>(&self, students: impl Iterator<Item = &'a Identity>) -> Vec<Match<'_>> {
        let roster = Roster::new(&self.layout.people);
        let mut matches = students.map(|student| roster.find(student)).collect_vec();
        let claims = matches.iter().flatten().flatten().counts_by(|person| person.row);
        for found in &mut matches {
            if let Some(person) = found.iter().flatten().find(|it| claims[&it.row] > 1) {
                *found = Err(format!("other work also matches the row of {}", person.title()));
            }
        }
        matches
    }

    /// When each student may have handed in, by their id, where the gradebook says. Moodle's
    /// download does not.
    pub fn times(&self, students: &[Identity]) -> BTreeMap<String, Vec<Time>> {
        let time = |(student, found): (&Identity, Match<'_>)| {
            Some((student.id.clone(), found.ok()?.iter().map(|it| it.submitted.clone()).max()?))
        };
        students.iter().zip(self.matches(students.iter())).filter_map(time).collect()
    }

    /// Somebody who is not an author of this work, and has its Moodle number. The number is then a
    /// group's.
    pub fn outsider_with_number_of(&self, student: &Identity) -> Option<String> {
        let authors = Roster::new(&self.layout.people).find(student).unwrap_or_default();
        let has_number = |it: &&Person| it.ids.get(&System::Moodle) == student.platform_id.as_ref();
        let holder = self.layout.people.iter().find(has_number)?;
        authors.iter().all(|author| author.row != holder.row).then(|| holder.title())
    }

    pub fn fill(&self, class: &[Mark<'_>]) -> Filled {
        let (mut sheet, mut filled) = (self.sheet.clone(), Filled::default());
        let matches = self.matches(class.iter().map(|mark| mark.student));
        for (mark, found) in class.iter().zip(&matches) {
            filled
                .unmatched
                .extend(found.as_ref().err().map(|why| format!("{}: {why}", mark.student.title())));
            for person in found.iter().flatten() {
                let entered = self.enter(mark, &mut sheet.rows[person.row]);
                let told = |what| format!("{}: {what}", person.title());
                filled.filled += usize::from(entered.is_ok());
                match entered {
                    Ok(change) => filled.changed.extend(change.map(told)),
                    Err(why) => filled.left.push(told(why)),
                }
            }
        }
        for person in &self.layout.people {
            if matches.iter().flatten().flatten().all(|found| found.row != person.row) {
                filled.without_work.push(person.title());
            }
            tidy(person, &mut sheet.rows[person.row]);
        }
        // Canvas imports the maximum too, and would take `1,500` for one and a half.
        let (maximum, row) = &self.layout.maximum;
        let cell = &mut sheet.rows[*row].cells[self.layout.marks];
        let is_plain = maximum.replace(',', ".").parse() == Ok(self.top.to_f64());
        if !is_plain && self.layout.people.iter().all(|person| person.row != *row) && *row > 0 {
            *cell = self.spell(self.top);
        }
        sheet.keep_columns(&self.layout.imported);
        Filled { csv: sheet.to_csv(), ..filled }
    }

    /// Points with the decimal sign that the maximum has.
    fn spell(&self, points: Points) -> String {
        let has_point = sheet::number_with('.', &self.layout.maximum.0) == Some(self.top.to_f64());
        points.to_string().replace('.', if has_point { "." } else { "," })
    }

    /// Puts a mark in a row and says what that changed, or says why it cannot.
    fn enter(&self, mark: &Mark<'_>, row: &mut Row) -> Result<Option<String>, String> {
        // `EX` and the like are a person's decisions.
        let old = row.get(self.layout.marks);
        if old.contains(char::is_alphabetic) && !sheet::is_number(old) {
            return Err(format!("the cell says {old}"));
        }
        let still =
            if old.is_empty() { String::new() } else { format!(", and the cell still says {old}") };
        let (score, max) = mark.score.map_err(|why| format!("{why}{still}"))?;
        let new = score.rescale(max, self.top);
        let is_same = old.is_empty() || self.sheet.number(old, &ANY) == Some(new.to_f64());
        let change = (!is_same).then(|| format!("from {old} to {}", self.spell(new)));
        row.cells[self.layout.marks] = self.spell(new);
        if let Some(column) = self.layout.comments {
            // Moodle takes a comment for HTML.
            let ours = mark.comment.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            let ours = ours.replace('\n', "<br>");
            let theirs = row.get(column).split(COMMENT_START).next().unwrap_or_default();
            row.cells[column] =
                format!("{} {COMMENT_START}{ours}", theirs.trim()).trim().to_owned();
        }
        Ok(change)
    }
}

/// Restores ids that a spreadsheet has reformatted, and escapes names that a spreadsheet would
/// take for formulas.
fn tidy(person: &Person, row: &mut Row) {
    for text in &mut row.cells {
        let plain = text.trim();
        let is_id = person.ids.values().any(|id| id == plain);
        let is_name =
            plain.len() > 1 && person.name.contains(plain) || person.groups.contains(text);
        match sheet::whole_number(text) {
            Some(digits) if is_id => *text = digits,
            _ if is_name && plain != "-" => *text = cell(text),
            _ => {}
        }
    }
}
