//! Canvas: its download, its gradebook, and its re-upload of feedback.
//!
//! A download is flat. Each file is `name[_LATE]_user_attachment_file`, or under anonymous grading
//! `[LATE_]anon_id_attachment_file`. For a group, the name is the group's and the user is one
//! member.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use itertools::Itertools;

use super::claim::{Claim, Role, is_number};
use super::roster::{Layout, Person, login_system};
use crate::submission::{
    Download, Identity, Ids, Likeness, Owner, ReturnAddress, System, is_archive, name_of, suffix_of,
};
use crate::util::sheet::{self, Sheet};
use crate::util::text::InputError;

/// One way to read a file's name.
#[derive(Clone, Debug)]
struct Reading {
    /// `None` under anonymous grading.
    name: Option<String>,
    late: bool,
    user: String,
    /// A text entry or a link has none.
    attachment: Option<u64>,
    /// All that comes before the student's own name for the file.
    prefix: String,
    file: String,
}

/// The reading in which `words[at]` is the user.
fn reading(words: &[&str], at: usize, is_anonymous: bool) -> Option<Reading> {
    let (attachment, file) = match words.get(at + 1..)? {
        [entry @ ("text.html" | "link.html")] => (None, (*entry).to_owned()),
        [number, file @ ..] if is_number(number) && !file.is_empty() => {
            (Some(number.parse().ok()?), file.join("_"))
        }
        _ => return None,
    };
    let name: Vec<&str> = words[..at].iter().copied().filter(|&word| word != "LATE").collect();
    (is_anonymous || is_number(words[at])).then(|| Reading {
        name: (!is_anonymous).then(|| name.join("_")),
        late: name.len() < at,
        user: words[at].to_owned(),
        attachment,
        prefix: words[..=at + 1].join("_"),
        file,
    })
}

/// A group's name may end in a number and a file's may begin with one, so there may be two.
fn readings(name: &str, is_anonymous: bool) -> Vec<Reading> {
    let words: Vec<&str> = name.split('_').collect();
    if is_anonymous {
        let at = 1 + usize::from(words[0] == "LATE");
        let is_anon = words.get(at - 1) == Some(&"anon");
        return reading(&words, at, true).filter(|_| is_anon).into_iter().collect();
    }
    let Some((at, first)) = (1..words.len()).find_map(|at| Some((at, reading(&words, at, false)?)))
    else {
        return Vec::new();
    };
    let second = reading(&words, at + 1, false).filter(|_| !first.late);
    [first].into_iter().chain(second).collect()
}

fn all_readings(entries: &[PathBuf]) -> Vec<(&PathBuf, Vec<Reading>)> {
    let read = |is_anonymous: bool| -> Vec<_> {
        let files = entries.iter().filter(|entry| entry.is_file());
        let read = files.map(|entry| (entry, readings(&name_of(entry), is_anonymous)));
        read.filter(|(_, readings)| !readings.is_empty()).collect()
    };
    // Somebody may be called Anon, but an anonymous download has nobody else.
    let (anonymous, named) = (read(true), read(false));
    let is_anonymous = named.iter().all(|(entry, _)| anonymous.iter().any(|(it, _)| it == entry));
    if is_anonymous { anonymous } else { named }
}

/// How many of the entries have Canvas's names. It is 0 if two people would share one upload, as
/// with `ann_2026_03_work.zip` and `bob_2026_03_work.zip`, whose numbers are only dates.
pub fn count(entries: &[PathBuf]) -> usize {
    let all = all_readings(entries);
    let mut owners = BTreeMap::new();
    let is_consistent = all.iter().map(|(_, readings)| &readings[0]).all(|it| {
        *owners.entry((&it.user, it.attachment)).or_insert(&it.name) == &it.name
            || it.attachment.is_none()
    });
    if is_consistent { all.len() } else { 0 }
}

/// Which of two readings the rest of the download bears out, if either.
fn settle<'a>([first, second]: [&'a Reading; 2], others: &[&[Reading]]) -> Option<&'a Reading> {
    // Two files of one student's have the same user, and different attachments.
    let sibling = others.iter().find(|it| it[0].name == first.name && it[0].user == first.user);
    if let Some(sibling) = sibling {
        return Some(if sibling[0].attachment == first.attachment { second } else { first });
    }
    // Attachments are numbered as they are uploaded, so those of one assignment lie close together.
    let distance = |reading: &Reading| {
        let sure = others.iter().filter(|it| it.len() == 1).filter_map(|it| it[0].attachment);
        sure.map(|sure| sure.abs_diff(reading.attachment.unwrap_or(0))).min()
    };
    match distance(first).zip(distance(second)) {
        Some((near, far)) if near < far / 10 => return Some(first),
        Some((far, near)) if near < far / 10 => return Some(second),
        _ => {}
    }
    // Where `team_7` and `team_8` are all that there is to go by, they are not two people called
    // Team.
    let is_numbered = second.attachment > first.attachment
        && !others.is_empty()
        && others.iter().all(|it| it[0].name == first.name);
    (is_numbered || second.attachment.is_none()).then_some(second)
}

pub fn claims(download: &Download, entries: &[PathBuf]) -> Vec<Claim> {
    let all = all_readings(entries);
    let mut students: BTreeMap<_, Vec<(Option<u64>, Claim)>> = BTreeMap::new();
    for (entry, readings) in &all {
        let (reading, owner) = match &readings[..] {
            [first, second] => {
                let others =
                    all.iter().filter(|it| it.0 != *entry).map(|it| &it.1[..]).collect_vec();
                let either = Owner::EitherCanvasUser([first.user.clone(), second.user.clone()]);
                settle([first, second], &others).map_or((first, Some(either)), |it| (it, None))
            }
            _ => (&readings[0], None),
        };
        let system = if reading.name.is_some() { System::Canvas } else { System::CanvasAnonymous };
        let owner = owner.unwrap_or(Owner::Person(Ids::from([(system, reading.user.clone())])));
        let identity = Identity {
            late: Some(reading.late),
            return_address: reading
                .attachment
                .map(|_| ReturnAddress::Canvas(reading.prefix.clone())),
            ..Identity::enrolled(&reading.user, reading.name.as_deref(), owner)
        };
        let claim = (reading.attachment, Claim::new(identity, entry, &reading.file));
        students.entry((&reading.user, &reading.name)).or_default().push(claim);
    }
    let in_order_of_upload = |uploads: Vec<(Option<u64>, Claim)>| {
        let mut claims = uploads.into_iter().sorted_by_key(|it| it.0).map(|it| it.1).collect_vec();
        replace_resent(download, &mut claims);
        claims
    };
    students.into_values().flat_map(in_order_of_upload).collect()
}

/// The name without the `-1` that Canvas adds when it is sent again: before the last suffix in old
/// versions, and before them all in new ones.
fn original_name(name: &str) -> Option<String> {
    name.rmatch_indices('.').find_map(|(dot, _)| {
        let (stem, count) = name[..dot].rsplit_once('-')?;
        (is_number(count) && count.len() <= 2).then(|| format!("{stem}{}", &name[dot..]))
    })
}

/// Among one student's files, in order of upload, marks those that were sent again, and gives the
/// later ones their names back. `a-1.zip` and `a-2.zip` may as well be two parts of the work.
fn replace_resent(download: &Download, claims: &mut [Claim]) {
    let family_of =
        |claim: &Claim| original_name(&claim.part.name).unwrap_or(claim.part.name.clone());
    for (original, family) in (0..claims.len()).into_group_map_by(|&at| family_of(&claims[at])) {
        let latest = family[family.len() - 1];
        let names: BTreeSet<&String> = family.iter().map(|&at| &claims[at].part.name).collect();
        // No Java class has a hyphen in its name.
        let is_resent =
            names.contains(&original) || names.len() == 1 || suffix_of(&original) == "java";
        let why = format!("it was sent again, as {}", claims[latest].part.name);
        let mut kept = 1;
        for &at in &family[..family.len() - 1] {
            let (earlier, later) = (&claims[at].part, &claims[latest].part);
            if is_resent
                || is_archive(&earlier.path) && download.compare(earlier, later) != Likeness::Parts
            {
                claims[at].role = Role::Replaced(why.clone());
            } else {
                kept += 1;
            }
        }
        // The number in `deck-1.txt` is the student's own; a second number is not.
        let is_numbered_output = family.len() == 1
            && suffix_of(&original) == "txt"
            && !original.contains(|c: char| c.is_ascii_digit());
        if kept == 1 && !is_numbered_output {
            claims[latest].part.name = original;
        }
    }
}

/// Canvas takes the first two numbers between underscores for the user and the attachment, so a
/// number in a group's name must not stand alone.
pub fn feedback_name(prefix: &str) -> String {
    let words: Vec<&str> = prefix.split('_').collect();
    let (name, numbers) = words.split_at(words.len().saturating_sub(2));
    let name =
        name.iter().map(|word| format!("{}{word}_", if is_number(word) { "no" } else { "" }));
    format!("{}{}_feedback.html", String::from_iter(name), numbers.join("_"))
}

pub fn is_gradebook(rows: &[sheet::Row]) -> bool {
    let header = &rows[0];
    let is_assignment = |heading: &String| assignment_title(heading).is_some();
    header.find("ID").is_some_and(|id| id > 0)
        && (header.find("Section").is_some() || header.cells.iter().any(is_assignment))
}

/// `Ring game` for the heading `Ring game (55)`.
fn assignment_title(heading: &str) -> Option<&str> {
    let (title, id) = heading.trim().strip_suffix(')')?.rsplit_once('(')?;
    is_number(id).then(|| title.trim_end())
}

pub fn layout(sheet: &Sheet, wanted: Option<&str>) -> Result<Layout, InputError> {
    let header = sheet.header();
    let marks = sheet.choose_column(assignment_title, wanted)?;
    let id = header.find("ID").unwrap_or(1);
    let names = ["Student", "LastName", "FirstName"].iter().filter_map(|it| header.find(it));
    let names = Some(Vec::from_iter(names)).filter(|it| !it.is_empty()).unwrap_or(vec![0]);
    let person = |(row, cells): (usize, &sheet::Row)| {
        let cell =
            |heading: &str| Some(cells.get(header.find(heading)?)).filter(|it| !it.is_empty());
        let ids = [
            cell("ID").map(|id| (System::Canvas, id)),
            cell("SIS User ID").map(|id| (System::StudentNumber, id)),
            cell("SIS Login ID").map(|id| (login_system(id), id)),
            cell("Integration ID").map(|id| (System::Integration, id)),
        ];
        let number = sheet::whole_number(cell("ID")?)?;
        Some(Person {
            row,
            name: names.iter().map(|&at| cells.get(at)).join(" "),
            id: number,
            ids: ids.into_iter().flatten().map(|(system, id)| (system, id.to_owned())).collect(),
            ..Person::default()
        })
    };
    let is_points_possible = |(_, row): &(usize, &sheet::Row)| {
        row.get(id).is_empty() && sheet::is_number(row.get(marks))
    };
    let (row, possible) = sheet.body().find(is_points_possible).ok_or_else(|| {
        sheet.error(
            0,
            format!("no `Points Possible` row has a number under `{}`", header.get(marks)),
        )
    })?;
    // Canvas imports every other assignment, note and override that it is given.
    let details = ["SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section"];
    let details = details.iter().filter_map(|heading| header.find(heading));
    Ok(Layout {
        imported: names.iter().copied().chain([id]).chain(details).chain([marks]).collect(),
        people: sheet.body().filter_map(person).collect(),
        marks,
        maximum: (possible.get(marks).to_owned(), row),
        comments: None,
    })
}
