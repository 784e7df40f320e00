//! Brightspace: its download and its gradebook.
//!
//! An entry is a folder `user-assignment - Name - Mar 3, 2026 1159 PM`, or that joined to each
//! file's name by ` - `. Every upload has its own time, and adds to those before it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::civil::DateTime;

use super::claim::{Claim, Role, is_number};
use super::dates::named_date;
use super::roster::{Layout, Person, login_system};
use crate::submission::{Identity, Ids, Owner, System, Time, name_of};
use crate::util::sheet::{Row, Sheet};
use crate::util::text::InputError;

/// The page that lists a download.
pub const INDEX: &str = "index.html";

/// A time such as `Mar 3, 2026 908 PM` or `3 March 2026 21_08`, whose colon is lost.
fn time(text: &str) -> Option<DateTime> {
    let text = text.replace([',', '_', ':'], " ");
    let words: Vec<&str> = text.split_whitespace().collect();
    let (day, clock) = words.split_at_checked(3)?;
    let day = named_date(&day.join(" "))?;
    let clock = clock.concat();
    let (format, width) = if is_number(&clock) { ("%H%M", 4) } else { ("%I%M%p", 6) };
    Some(day.to_datetime(jiff::civil::Time::strptime(format, format!("{clock:0>width$}")).ok()?))
}

fn claim(entry: &Path) -> Option<Claim> {
    let whole = name_of(entry);
    let fields: Vec<&str> = whole.split("- ").collect();
    let (user, _) =
        fields[0].trim().split_once('-').filter(|it| is_number(it.0) && is_number(it.1))?;
    // The month is in the site's language. Where we cannot read it, the year still marks the field.
    let has_year = |field: &&str| {
        let mut words = field.split_whitespace();
        words.clone().count() > 3 && words.any(|word| word.len() == 4 && is_number(word))
    };
    let at = 2 + fields.get(2..)?.iter().position(has_year)?;
    let owner = Owner::PersonOrGroup(Ids::from([(System::Brightspace, user.to_owned())]));
    let identity = Identity {
        attempt: Some(fields[at].trim().to_owned()),
        submitted: time(fields[at]).map(Time::Local),
        ..Identity::enrolled(user, Some(fields[1..at].join("- ").trim()), owner)
    };
    Some(Claim { role: Role::Upload, ..Claim::new(identity, entry, &fields[at + 1..].join("- ")) })
}

pub fn claims(entries: &[PathBuf]) -> Vec<Claim> {
    let mut claims: Vec<Claim> = entries.iter().filter_map(|entry| claim(entry)).collect();
    // A group's uploads bear the names of whichever members made them.
    let mut first: BTreeMap<String, Claim> = BTreeMap::new();
    for claim in &mut claims {
        let first = first.entry(claim.identity.id.clone()).or_insert_with(|| claim.clone());
        claim.identity.name.clone_from(&first.identity.name);
        let times = [first, &*claim].map(|it| (it.identity.submitted, it.identity.attempt.clone()));
        if times[0] != times[1] && times.iter().any(|(time, _)| time.is_none()) {
            claim.role = Role::Rival(first.part.path.clone());
        }
    }
    claims
}

/// `Ring game` for the heading `Ring game Points Grade <Numeric MaxPoints:20>`.
fn item_title(heading: &str) -> Option<&str> {
    Some(heading[..find(heading, " points grade")?].trim())
}

/// Where `words` begin in a heading, whatever its capitals.
fn find(heading: &str, words: &str) -> Option<usize> {
    heading.to_ascii_lowercase().find(words)
}

pub fn is_gradebook(rows: &[Row]) -> bool {
    rows[0].find("End-of-Line Indicator").is_some()
}

pub fn layout(sheet: &Sheet, wanted: Option<&str>) -> Result<Layout, InputError> {
    let header = sheet.header();
    let marks = sheet.choose_column(item_title, wanted)?;
    let maximum = find(header.get(marks), "maxpoints:").map_or("", |at| &header.get(marks)[at..]);
    let maximum = maximum.split([':', ' ', '>']).nth(1).unwrap_or_default();
    // Each category of groups is a column between the people's details and the grades.
    let details = ["OrgDefinedId", "Username", "Last Name", "First Name", "Email", "Sections"];
    let first_group = details.iter().filter_map(|it| header.find(it)).max().map_or(0, |at| at + 1);
    let groups =
        first_group..header.cells.iter().position(|it| find(it, " grade").is_some()).unwrap_or(0);
    let end = header.find("End-of-Line Indicator");
    let is_imported = |&at: &usize| {
        at < groups.end
            || at == marks
            || Some(at) == end
            || at < first_group && find(header.get(at), " grade").is_none()
    };
    let imported = (0..header.cells.len()).filter(is_imported).collect();
    let person = |(row, cells): (usize, &Row)| {
        // The `#` before an id keeps spreadsheets from taking it for a number.
        let cell = |heading: &str| {
            Some(cells.get(header.find(heading)?).trim_start_matches('#'))
                .filter(|it| !it.is_empty())
        };
        let ids = [
            cell("OrgDefinedId").map(|id| (System::StudentNumber, id)),
            cell("Username").map(|id| (login_system(id), id)),
            cell("Email").map(|id| (System::Email, id)),
        ];
        let name: Vec<&str> = ["First Name", "Last Name"].into_iter().filter_map(cell).collect();
        Some(Person {
            row,
            name: name.join(" "),
            alias: None,
            submitted: Vec::new(),
            id: cell("OrgDefinedId").or(cell("Username"))?.to_owned(),
            ids: ids.into_iter().flatten().map(|(system, id)| (system, id.to_owned())).collect(),
            groups: groups.clone().map(|at| cells.get(at).to_owned()).collect(),
        })
    };
    // A row of totals has no mark for the end of its line.
    let rows = sheet.body().filter(|(_, row)| end.is_some_and(|end| !row.get(end).is_empty()));
    let people = rows.filter_map(person).collect();
    Ok(Layout { people, marks, maximum: (maximum.to_owned(), 0), comments: None, imported })
}
