//! The other names that a student has had in an output folder, so that what was entered under one
//! of them stays theirs.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, RandomState};

use super::memo::{Alias, Memo};
use super::store::Cover;
use crate::submission::{Class, Identity, Owner, ReturnAddress, Student, System};
use crate::util::text::hex;

impl Memo {
    /// The id of the student who has, or once had, this one.
    pub fn owner_of<'a>(&'a self, id: &'a str) -> &'a str {
        let mut all = self.aliases.iter();
        all.find(|(_, aliases)| aliases.iter().any(|it| it.id == id)).map_or(id, |(id, _)| id)
    }

    pub fn aliases_of(&self, id: &str) -> &[Alias] {
        self.aliases.get(id).map_or(&[], Vec::as_slice)
    }

    /// What to call a student, for as long as marking is anonymous.
    pub fn pseudonym(&self, id: &str) -> Option<&str> {
        let alias = self.aliases_of(id).iter().find(|it| it.is_ours && self.is_anonymous)?;
        Some(&alias.id)
    }

    /// Gives a pseudonym to each student who has none. Nothing about the student goes into it.
    pub fn invent_pseudonyms(&mut self, students: &[String]) {
        let taken = self.aliases.values().flatten().map(|it| &it.id).chain(students);
        let (mut taken, random) = (BTreeSet::from_iter(taken.cloned()), RandomState::new());
        let mut fresh = (0u64..)
            .map(|count| format!("anon-{:05x}", random.hash_one(count) >> 44))
            .filter(|id| taken.insert(id.clone()));
        for student in students {
            let aliases = self.aliases.entry(student.clone()).or_default();
            if !aliases.iter().any(|it| it.is_ours) {
                aliases.extend(fresh.next().map(|id| Alias { id, name: None, is_ours: true }));
            }
        }
    }

    /// Follows each student of an earlier download into `class`, if the platform has revealed or
    /// hidden their name since.
    pub fn follow(&mut self, before: &[Cover], class: &Class) {
        let has_work_of = |new: &Student, old: &Cover| {
            class.fingerprint(new).is_ok_and(|work| Some(hex(&work)) == old.work)
        };
        for old in before {
            let was = &old.student;
            let is_the_same = |new: &&Student| match new.identity.id == was.id {
                // Moodle keeps a participant's number.
                true => new.identity.name != was.name && has_work_of(new, old),
                // Canvas keeps the number of each upload.
                false => {
                    is_anonymous(was) != is_anonymous(&new.identity)
                        && upload(was).is_some_and(|it| upload(&new.identity) == Some(it))
                }
            };
            if let [new] = Vec::from_iter(class.students.iter().filter(is_the_same))[..] {
                self.rename(was, &new.identity.id);
            }
        }
    }

    fn rename(&mut self, was: &Identity, id: &str) {
        fn carry<T>(map: &mut BTreeMap<String, T>, from: &str, to: &str) {
            map.remove(from).map(|value| map.insert(to.to_owned(), value));
        }
        carry(&mut self.entered, &was.id, id);
        carry(&mut self.submitted, &was.id, id);
        carry(&mut self.disputed, &was.id, id);
        carry(&mut self.aliases, &was.id, id);
        let alias = Alias { id: was.id.clone(), name: was.name.clone(), is_ours: false };
        self.aliases.entry(id.to_owned()).or_default().push(alias);
    }
}

fn is_anonymous(student: &Identity) -> bool {
    matches!(&student.owner, Owner::Person(ids) if ids.contains_key(&System::CanvasAnonymous))
}

fn upload(student: &Identity) -> Option<&str> {
    match student.return_address.as_ref()? {
        ReturnAddress::Canvas(prefix) => prefix.rsplit('_').next(),
        ReturnAddress::Moodle(_) => None,
    }
}
