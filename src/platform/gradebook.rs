//! An instructor's own Canvas or Moodle export, filled in. Every other cell stays as it was.

use std::path::Path;

use crate::assignment::Points;
use crate::report::{Row, cell};
use crate::text::{self, InputError};

/// A gradebook as exported, and where in it the marks go.
pub struct Gradebook {
    file: String,
    delimiter: u8,
    /// The header first.
    rows: Vec<Vec<String>>,
    /// The column for the mark, and what that is out of.
    column: usize,
    top: Points,
    decimal_comma: bool,
    /// For each student in it: the row, the platform's id, and any other ids.
    people: Vec<Person>,
}

struct Person {
    row: usize,
    name: String,
    platform_id: String,
    other_ids: Vec<String>,
}

/// A filled gradebook, and who is missing from either side.
pub struct Filled {
    pub csv: Vec<u8>,
    pub filled: usize,
    /// Students whom the gradebook does not have, or has twice.
    pub unmatched: Vec<String>,
    /// Students whose work we failed to grade. Their cells are left alone.
    pub ungraded: Vec<String>,
    /// People in the gradebook with no work in the class.
    pub without_work: Vec<String>,
}

fn points(cell: &str) -> Option<Points> {
    cell.trim().replace(',', ".").parse::<f64>().ok()?.try_into().ok()
}

/// A name's words in order, so that `Lovelace, Ada` is `Ada Lovelace`.
fn name_key(name: &str) -> Vec<String> {
    let mut words: Vec<String> = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect();
    words.sort();
    words
}

impl Gradebook {
    /// `wanted` names the column for the marks, by all or the start of its heading.
    pub fn load(path: &Path, wanted: Option<&str>) -> Result<Self, InputError> {
        let (file, text) = (path.display().to_string(), text::read(path, 64 << 20)?);
        let first_line = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let delimiter = [b'\t', b';', b',']
            .into_iter()
            .max_by_key(|&delimiter| first_line.matches(char::from(delimiter)).count())
            .unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let rows = reader
            .records()
            .map(|row| Ok(row?.iter().map(str::to_owned).collect()))
            .collect::<csv::Result<Vec<Vec<String>>>>();
        let mut rows = rows.map_err(|error| {
            InputError::at(&file, error.position().map_or(1, |at| at.line() as usize), error)
        })?;
        rows.retain(|row| row.iter().any(|cell| !cell.trim().is_empty()));
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));

        let mut book = Self {
            file,
            delimiter,
            rows,
            column: 0,
            top: Points::ZERO,
            decimal_comma: false,
            people: Vec::new(),
        };
        let top = if book.find("ID").is_some_and(|column| column > 0) {
            book.canvas(wanted)?
        } else {
            book.moodle(wanted)?
        };
        book.decimal_comma = top.contains(',');
        let no_top = || {
            book.error(format!(
                "`{}` is out of `{top}`, which is no number of points",
                book.rows[0][book.column]
            ))
        };
        book.top = points(&top).filter(|&top| top > Points::ZERO).ok_or_else(no_top)?;
        Ok(book)
    }

    fn error(&self, cause: impl std::fmt::Display) -> InputError {
        InputError::at(&self.file, 1, cause)
    }

    fn find(&self, heading: &str) -> Option<usize> {
        self.rows.first()?.iter().position(|cell| cell.trim().eq_ignore_ascii_case(heading))
    }

    /// The one column of `choices` that is `wanted`, or the only one.
    fn choose(&self, choices: &[usize], wanted: Option<&str>) -> Result<usize, InputError> {
        let heading = |column: usize| self.rows[0][column].trim();
        let title = |column: usize| {
            heading(column).rsplit_once(" (").map_or(heading(column), |(title, _)| title)
        };
        let by = |fits: &dyn Fn(usize, &str) -> bool| -> Vec<usize> {
            choices
                .iter()
                .copied()
                .filter(|&column| wanted.is_none_or(|wanted| fits(column, wanted)))
                .collect()
        };
        let exact = by(&|column, wanted| {
            [heading(column), title(column)].iter().any(|name| name.eq_ignore_ascii_case(wanted))
        });
        let begun = by(&|column, wanted| {
            heading(column).to_lowercase().starts_with(&wanted.to_lowercase())
        });
        match (&exact[..], &begun[..]) {
            (&[column], _) | ([], &[column]) => Ok(column),
            _ if choices.is_empty() => Err(self.error("no column here can take the marks")),
            _ => Err(self.error(format!(
                "name one column with --column: there is {}",
                text::list(choices.iter().map(|&column| format!("`{}`", heading(column))))
            ))),
        }
    }

    /// Finds the people and the column, and gives the cell that says what the column is out of.
    fn canvas(&mut self, wanted: Option<&str>) -> Result<String, InputError> {
        let is_assignment = |heading: &str| {
            heading
                .trim()
                .strip_suffix(')')
                .and_then(|rest| rest.rsplit_once('('))
                .is_some_and(|(_, id)| id.parse::<u64>().is_ok())
        };
        let choices: Vec<usize> = (0..self.rows[0].len())
            .filter(|&column| is_assignment(&self.rows[0][column]))
            .collect();
        self.column = self.choose(&choices, wanted)?;
        let id = self.find("ID").unwrap_or(1);
        let others: Vec<usize> = ["SIS User ID", "SIS Login ID", "Integration ID"]
            .iter()
            .filter_map(|heading| self.find(heading))
            .collect();
        let people =
            self.rows.iter().enumerate().skip(1).filter(|(_, cells)| !cells[id].trim().is_empty());
        let person = |(row, cells): (usize, &Vec<String>)| Person {
            row,
            name: cells[..id].join(" "),
            platform_id: cells[id].trim().to_owned(),
            other_ids: others.iter().map(|&column| cells[column].trim().to_owned()).collect(),
        };
        self.people = people.map(person).collect();
        let possible = self
            .rows
            .iter()
            .skip(1)
            .find(|cells| cells[id].trim().is_empty() && points(&cells[self.column]).is_some());
        possible.map(|cells| cells[self.column].clone()).ok_or_else(|| {
            self.error(format!(
                "no `Points Possible` row has a number under `{}`",
                self.rows[0][self.column]
            ))
        })
    }

    /// Moodle's headings are in the site's language, so its columns are told by what they hold.
    fn moodle(&mut self, wanted: Option<&str>) -> Result<String, InputError> {
        let participant = |cell: &str| {
            let digits: String = cell.chars().filter(char::is_ascii_digit).collect();
            (cell.trim().starts_with(char::is_alphabetic)
                && cell.trim().ends_with(&digits)
                && !digits.is_empty())
            .then_some(digits)
        };
        let body = self.rows.get(1..).unwrap_or_default();
        let ids: Option<Vec<String>> = body.iter().map(|cells| participant(&cells[0])).collect();
        let ids = ids.filter(|ids| !ids.is_empty() && self.rows[0].len() > 2);
        let ids = ids.ok_or_else(|| self.error("this is neither Canvas's gradebook, with an `ID` column, nor Moodle's grading worksheet, with `Participant 123` in its first"))?;
        let same_number = |column: usize| {
            points(&body[0][column]).is_some()
                && body.iter().all(|cells| cells[column] == body[0][column])
        };
        let maximum = self
            .find("Maximum Grade")
            .or_else(|| (2..self.rows[0].len()).rev().find(|&column| same_number(column)));
        let maximum = maximum.ok_or_else(|| {
            self.error(
                "no column gives the maximum grade, so this assignment is not marked in points",
            )
        })?;
        self.column = match wanted {
            Some(_) => self.choose(&Vec::from_iter(0..self.rows[0].len()), wanted)?,
            None => self.find("Grade").unwrap_or(maximum - 1),
        };
        let person = |((row, cells), platform_id): ((usize, &Vec<String>), String)| {
            let before_marks = cells[1..self.column.max(1)].iter().map(|cell| cell.trim());
            let other_ids = before_marks
                .flat_map(|cell| [cell, cell.split('@').next().unwrap_or(cell)])
                .map(str::to_owned)
                .collect();
            Person { row: row + 1, name: cells[1].clone(), platform_id, other_ids }
        };
        self.people = body.iter().enumerate().zip(ids).map(person).collect();
        Ok(body[0][maximum].clone())
    }

    /// The one person who is this student: by the platform's id, else by another id, else by name.
    fn person(&self, row: &Row) -> Option<&Person> {
        let only = |fits: &dyn Fn(&Person) -> bool| {
            let mut found = self.people.iter().filter(|person| fits(person));
            found.next().filter(|_| found.next().is_none())
        };
        let (id, name) =
            (&row.student.id, name_key(row.student.name.as_ref().unwrap_or(&row.student.id)));
        only(&|person| row.student.platform_id.as_ref().unwrap_or(id) == &person.platform_id)
            .or_else(|| {
                only(&|person| person.other_ids.iter().any(|other| other.eq_ignore_ascii_case(id)))
            })
            // An id that is given and matches nobody is not overruled by a namesake.
            .or_else(|| {
                only(&|person| {
                    row.student.platform_id.is_none()
                        && !name.is_empty()
                        && name_key(&person.name) == name
                })
            })
    }

    pub fn fill(&self, class: &[Row]) -> csv::Result<Filled> {
        let mut rows = self.rows.clone();
        let mut filled = Filled {
            csv: Vec::new(),
            filled: 0,
            unmatched: Vec::new(),
            ungraded: Vec::new(),
            without_work: Vec::new(),
        };
        let matches: Vec<Option<usize>> =
            class.iter().map(|row| self.person(row).map(|person| person.row)).collect();
        for (row, &at) in class.iter().zip(&matches) {
            let alone = at.filter(|_| matches.iter().filter(|&&other| other == at).count() == 1);
            match (alone, row.percent) {
                (None, _) => filled.unmatched.push(row.student.id.clone()),
                (Some(_), None) => filled.ungraded.push(row.student.id.clone()),
                (Some(at), Some(_)) => {
                    let mark = row.score.rescale(row.max_score, self.top).to_string();
                    rows[at][self.column] =
                        if self.decimal_comma { mark.replace('.', ",") } else { mark };
                    filled.filled += 1;
                }
            }
        }
        let absent = self.people.iter().filter(|person| !matches.contains(&Some(person.row)));
        filled.without_work =
            absent.map(|person| format!("{} ({})", person.name, person.platform_id)).collect();
        // Students choose their own names, and the instructor may open this in a spreadsheet.
        for person in &self.people {
            rows[person.row]
                .iter_mut()
                .filter(|text| **text == person.name && text.len() > 1)
                .for_each(|text| *text = cell(text));
        }
        // Both platforms export with a byte-order mark, by which Excel knows UTF-8.
        let mut csv =
            csv::WriterBuilder::new().delimiter(self.delimiter).from_writer(Vec::from("\u{feff}"));
        rows.iter().try_for_each(|row| csv.write_record(row))?;
        filled.csv = csv.into_inner().map_err(|error| error.into_error())?;
        Ok(filled)
    }
}
