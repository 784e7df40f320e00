//! The people of a gradebook, and which of them a piece of work belongs to.
//!
//! A mark in the wrong row is far worse than an empty cell, so every doubt is an answer of
//! "nobody".

use std::collections::BTreeSet;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::claim::is_number;
use crate::submission::{Identity, Ids, Owner, System, Time, name_words as words};
use crate::util::sheet::id_key;

/// One student's row.
#[derive(Clone, Debug, Default)]
pub struct Person {
    /// The index of the row in the sheet.
    pub row: usize,
    pub name: String,
    /// What a download calls them under blind marking.
    pub alias: Option<String>,
    /// The gradebook's own id for them, to show.
    pub id: String,
    pub ids: Ids,
    /// The cells that may name a group of theirs.
    pub groups: Vec<String>,
    /// When they handed their work in, where the gradebook says. A date such as `2/3/26` may leave
    /// two readings.
    pub submitted: Vec<Time>,
}

impl Person {
    pub fn title(&self) -> String {
        format!("{} ({})", self.name, self.id)
    }
}

/// Where a gradebook keeps what.
#[derive(Debug)]
pub struct Layout {
    pub people: Vec<Person>,
    /// The column for the marks.
    pub marks: usize,
    /// What those are out of, as it is written, and the index of the row where it is.
    pub maximum: (String, usize),
    /// The column for comments.
    pub comments: Option<usize>,
    /// The columns to import, in order. Any other could undo a change made since the export.
    pub imported: Vec<usize>,
}

/// A login's system. Some institutions log in by email address.
pub fn login_system(login: &str) -> System {
    if login.contains('@') { System::Email } else { System::Login }
}

/// A name's words, sorted, so that `Lovelace, Ada` is `Ada Lovelace`.
fn name_key(name: &str) -> Vec<String> {
    words(name).into_iter().sorted().collect()
}

/// Whether one name may be the other with words left out. That never picks a person; it only
/// confirms the one whom an id has picked.
fn names_agree(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|name| BTreeSet::from_iter(words(name)));
    !one.is_empty() && !other.is_empty() && (one.is_subset(&other) || other.is_subset(&one))
}

/// A group's name as it comes out in a file's name, where Moodle spoils some punctuation.
fn group_key(name: &str) -> String {
    let name = name.replace("amp;", "").replace('_', " ");
    let kept: String = name.nfc().filter(|&c| !"&<>\"`|':\\/".contains(c)).collect();
    kept.split_whitespace().join(" ")
}

/// The rows that are a student's, or why none can be said to be.
pub type Match<'a> = Result<Vec<&'a Person>, String>;

/// What is known of somebody, in the forms that are compared.
struct Keys {
    ids: Ids,
    /// An email address as far as its `@`.
    mailbox: Option<String>,
    name: Vec<String>,
    groups: Vec<String>,
}

impl Keys {
    fn new(ids: &Ids, name: &str, groups: &[String]) -> Self {
        Self {
            ids: ids.iter().map(|(&system, id)| (system, id_key(id))).collect(),
            mailbox: ids.get(&System::Email).and_then(|it| Some(id_key(it.split_once('@')?.0))),
            name: name_key(name),
            groups: groups.iter().map(|group| group_key(group)).collect(),
        }
    }

    /// In how many systems the two have the same id.
    fn ids_shared(&self, other: &Self) -> usize {
        self.ids.iter().filter(|&(system, id)| other.ids.get(system) == Some(id)).count()
    }

    fn has_name(&self, name: &[String]) -> bool {
        !name.is_empty() && self.name == name
    }

    fn logs_in_with_mailbox_of(&self, other: &Self) -> bool {
        other.mailbox.is_some() && self.ids.get(&System::Login) == other.mailbox.as_ref()
    }
}

pub struct Roster<'a>(Vec<(&'a Person, Keys)>);

impl<'a> Roster<'a> {
    pub fn new(people: &'a [Person]) -> Self {
        Self(people.iter().map(|it| (it, Keys::new(&it.ids, &it.name, &it.groups))).collect())
    }

    pub fn find(&self, student: &Identity) -> Match<'a> {
        let name = student.name.as_deref().unwrap_or_default();
        let found = match &student.owner {
            Owner::Person(ids) if ids.contains_key(&System::CanvasAnonymous) => {
                Err("the download is anonymous; download it again once grades are posted".into())
            }
            Owner::Person(ids) => self.person(ids, name),
            Owner::Group => self.group(name),
            Owner::PersonOrGroup(ids) => self.person_or_group(ids, name),
            Owner::EitherCanvasUser(users) => self.either_user(users, name),
            Owner::Label => self.labelled(student),
        }?;
        if found.is_empty() { Err("no row has their id".to_owned()) } else { Ok(found) }
    }

    fn all(&self, fits: impl Fn(&Keys) -> bool) -> Vec<&'a Person> {
        self.0.iter().filter(|(_, keys)| fits(keys)).map(|&(person, _)| person).collect()
    }

    fn person(&self, ids: &Ids, name: &str) -> Match<'a> {
        let wanted = Keys::new(ids, name, &[]);
        let found = one(self.all(|keys| keys.ids_shared(&wanted) > 0))?;
        let Some(person) = found.first() else {
            return self.by_mailbox(&wanted);
        };
        // Canvas puts a group's name beside a user's id, and nobody types that id. A Moodle number
        // may be a group's, or from another assignment; the others may have been typed wrong.
        let is_confirmed = ids.contains_key(&System::Canvas)
            || name.is_empty()
            || person.name.is_empty()
            || answers_to(person, name)
            || !self.all(|keys| keys.ids_shared(&wanted) > 1).is_empty();
        if is_confirmed {
            Ok(found)
        } else {
            Err(format!("in the gradebook, their id belongs to {}", person.name))
        }
    }

    /// A login and an email address are of two systems, so `ab1` is taken for `ab1@example.org`
    /// only where the whole name is the same too.
    fn by_mailbox(&self, wanted: &Keys) -> Match<'a> {
        one(self.all(|keys| {
            keys.has_name(&wanted.name)
                && (keys.logs_in_with_mailbox_of(wanted) || wanted.logs_in_with_mailbox_of(keys))
        }))
    }

    fn group(&self, name: &str) -> Match<'a> {
        let key = group_key(name);
        let members = self.all(|keys| !key.is_empty() && keys.groups.contains(&key));
        let groups = members.iter().flat_map(|person| &person.groups);
        if !groups.filter(|group| group_key(group) == key).all_equal() {
            return Err("several groups have that name".to_owned());
        }
        Ok(members)
    }

    fn person_or_group(&self, ids: &Ids, name: &str) -> Match<'a> {
        let (person, group) = if ids.contains_key(&System::Brightspace) {
            // No gradebook has this id. The name may follow a group's, or a login.
            let (first, last) = name.split_once(" - ").unwrap_or((name, name));
            (self.named(last), self.group(first)?)
        } else {
            (self.person(ids, name), self.group(name)?)
        };
        let is_member = |person: &&Person| group.iter().any(|member| member.row == person.row);
        match person {
            person if group.is_empty() => person,
            Ok(person) if !person.iter().all(is_member) => {
                Err("the name matches both a person and a group that they are not in".to_owned())
            }
            _ => Ok(group),
        }
    }

    fn named(&self, name: &str) -> Match<'a> {
        let wanted = name_key(name);
        match one(self.all(|keys| keys.has_name(&wanted)))? {
            found if found.is_empty() => Err("no row has their whole name".to_owned()),
            _ if wanted.len() < 2 && name.is_ascii() => {
                Err("one word of a name is not enough".into())
            }
            found => Ok(found),
        }
    }

    fn either_user(&self, users: &[String; 2], name: &str) -> Match<'a> {
        let [first, second] = users
            .each_ref()
            .map(|id| id_key(id))
            .map(|id| self.all(|keys| keys.ids.get(&System::Canvas) == Some(&id)));
        if first.iter().any(|person| is_run_together(person, name)) {
            one(first)
        } else {
            one([first, second].concat())
        }
    }

    fn labelled(&self, student: &Identity) -> Match<'a> {
        let label = student.platform_id.as_ref().unwrap_or(&student.id);
        let (id, name, word) = (id_key(label), name_key(label), words(label).concat());
        // `ann@example.org` does not show that the folder `ann` is this Ann's and no other's.
        let is_a_name = !self.all(|keys| keys.name.contains(&word)).is_empty();
        let found = self.all(|keys| {
            keys.ids.values().any(|theirs| *theirs == id)
                || !is_a_name && keys.mailbox.as_ref() == Some(&id)
                || name.len() > 1 && keys.has_name(&name)
        });
        let group = if is_number(label) { Vec::new() } else { self.group(label)? };
        match (one(found)?, &student.name) {
            // Results that were stored without an owner have an id of an unknown system.
            (found, Some(name)) if found.iter().any(|it| !answers_to(it, name)) => self.group(name),
            (found, _) if !found.is_empty() && !group.is_empty() => {
                Err("the name matches both a person and a group".to_owned())
            }
            (found, _) if !found.is_empty() => Ok(found),
            _ if !group.is_empty() => Ok(group),
            _ if is_a_name => Err("this is only part of a name".to_owned()),
            _ => Err("no row has that id or name".to_owned()),
        }
    }
}

/// Canvas runs a student's name together, surname first.
fn is_run_together(person: &Person, name: &str) -> bool {
    words(name).concat() == words(&person.name).concat()
}

fn answers_to(person: &Person, name: &str) -> bool {
    names_agree(name, &person.name)
        || is_run_together(person, name)
        || person.alias.as_ref().is_some_and(|alias| group_key(alias) == group_key(name))
}

/// At most one person.
fn one(found: Vec<&Person>) -> Match<'_> {
    if found.len() <= 1 {
        return Ok(found);
    }
    let people = found.iter().map(|person| person.title());
    Err(format!("the rows of {} all match", crate::util::text::list(people)))
}
