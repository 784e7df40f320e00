//! Moodle: its download, its grading worksheet, and its upload of feedback files.
//!
//! An entry is a folder `Name_number_assignsubmission_file`, or that joined to each file's name.
//! The name and number are a participant's or a group's. The default group has no number.

use std::path::{Path, PathBuf};

use super::claim::{Claim, is_number};
use super::dates;
use super::roster::{Layout, Person};
use crate::submission::{Identity, Ids, Owner, ReturnAddress, System, name_of};
use crate::util::sheet::{self, Row, Sheet};
use crate::util::text::InputError;

fn claim(entry: &Path) -> Option<Claim> {
    let whole = name_of(entry);
    let (who, rest) = whole.split_once("_assignsubmission_")?;
    let identity = match who.rsplit_once('_').filter(|(_, number)| is_number(number)) {
        Some((name, number)) => {
            let owner = Owner::PersonOrGroup(Ids::from([(System::Moodle, number.to_owned())]));
            let return_address = Some(ReturnAddress::Moodle(who.to_owned()));
            Identity { return_address, ..Identity::enrolled(number, Some(name), owner) }
        }
        None => {
            Identity { name: Some(who.to_owned()), owner: Owner::Group, ..Identity::labelled(who) }
        }
    };
    let file = rest.split_once('_').map_or(rest, |(_plugin, file)| file);
    Some(Claim::new(identity, entry, file))
}

pub fn claims(entries: &[PathBuf]) -> Vec<Claim> {
    entries.iter().filter_map(|entry| claim(entry)).collect()
}

/// Versions before 4.1 need the last `_`, and later ones allow it.
pub fn feedback_name(prefix: &str) -> String {
    format!("{prefix}_assignsubmission_file_/feedback.html")
}

/// The word and the number in `Participant 12`, in any language.
fn participant(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_a_word = word.starts_with(char::is_alphabetic) && !word.contains(char::is_numeric);
    (is_a_word && word.len() < cell.len()).then(|| (word.trim_end(), &cell[word.len()..]))
}

pub fn is_gradebook(rows: &[Row]) -> bool {
    let identifier = rows[0].find("Identifier").unwrap_or(0);
    let is_participant = |row: &Row| participant(row.get(identifier)).is_some();
    rows[0].cells.iter().filter(|cell| !cell.trim().is_empty()).count() > 2
        && !is_participant(&rows[0])
        && rows.get(1).is_some_and(is_participant)
}

/// The headings are in the site's language, so columns are also told by their order and by what
/// they hold: identifier, name and ids, status and group, grade, maximum, times, comments.
pub fn layout(sheet: &Sheet, wanted: Option<&str>) -> Result<Layout, InputError> {
    let header = sheet.header();
    let width = header.cells.len();
    let identifier = header.find("Identifier").unwrap_or(0);
    let body: Vec<(usize, &Row)> =
        sheet.body().filter(|(_, row)| participant(row.get(identifier)).is_some()).collect();
    let column = |column: usize| body.iter().map(move |(_, row)| row.get(column));
    let (first_row, first) = body[0];
    let is_one_number =
        |at: usize| sheet::is_number(first.get(at)) && column(at).all(|it| it == first.get(at));
    let maximum =
        header.find("Maximum Grade").or_else(|| (2..width).rfind(|&at| is_one_number(at)));
    let maximum = maximum.ok_or_else(|| {
        sheet.error(0, "no column gives the maximum grade, so this is not marked in points")
    })?;
    let marks = match wanted {
        Some(_) => sheet.choose_column(|heading| Some(heading.trim()), wanted)?,
        None => header.find("Grade").unwrap_or(maximum - 1),
    };
    // Times are never empty: a dash stands for none.
    let last =
        Some(width - 1).filter(|&last| last > maximum + 1 && column(last).any(str::is_empty));
    let is_english = header.find("Identifier").is_some() && header.find("Grade").is_some();
    let named = |heading: &str| header.find(heading);
    let comments = if is_english { named("Feedback comments") } else { last };
    let groups: Vec<usize> =
        if is_english { named("Group").into_iter().collect() } else { (2..marks).collect() };

    let times = dates::read_column(column(named("Last modified (submission)").unwrap_or(width)));
    let person = |(&(row, cells), submitted): (&(usize, &Row), _)| {
        let (word, number) = participant(cells.get(identifier))?;
        let email = named("Email address").or((1..marks).find(|&at| cells.get(at).contains('@')));
        let ids = [
            Some((System::Moodle, number)),
            email.map(|at| (System::Email, cells.get(at))),
            named("ID number").map(|at| (System::StudentNumber, cells.get(at))),
            named("Username").map(|at| (System::Login, cells.get(at))),
        ];
        let ids = ids.into_iter().flatten().filter(|(_, id)| !id.is_empty());
        let name = match named("First name").zip(named("Last name").or(named("Surname"))) {
            _ if named("Status") == Some(1) => cells.get(0).to_owned(),
            Some((first, last)) => format!("{} {}", cells.get(first), cells.get(last)),
            None => cells.get(named("Full name").unwrap_or(1)).to_owned(),
        };
        Some(Person {
            row,
            name,
            alias: Some(word.to_owned()),
            submitted,
            id: number.to_owned(),
            ids: ids.map(|(system, id)| (system, id.to_owned())).collect(),
            groups: groups.iter().map(|&at| cells.get(at).to_owned()).collect(),
        })
    };
    let people = body.iter().zip(times).filter_map(person).collect();
    let maximum = (first.get(maximum).to_owned(), first_row);
    Ok(Layout { people, marks, maximum, comments, imported: (0..width).collect() })
}
