//! What in an assignment can change the outcome of a run, so that stored runs can be kept when only
//! the marking changes.

use sha2::{Digest, Sha256};
use toml::{Table, Value};

use super::manifest::Assignment;
use super::scheme::Scheme;
use crate::util::folder::MANIFEST;
use crate::util::text::{InputError, hex};

/// A digest of the rules, wording, decks and launch, without the title, rubric or comments.
pub struct Fingerprint {
    shared: Sha256,
    /// Each student's own launch, which changes only that student's runs.
    students: Option<Value>,
    /// Settings that affect which runs are made, but that `report` can also apply to stored runs.
    steering: String,
}

impl Assignment {
    pub(crate) fn fingerprint(&self) -> Result<Fingerprint, InputError> {
        let unreadable =
            |error: &dyn std::fmt::Display| InputError::of(self.folder.path().display(), error);
        let mut table: Table =
            self.folder.text(MANIFEST)?.parse().map_err(|error| unreadable(&error))?;
        table.retain(|key, _| {
            !["title", "rubric", "marking", "deck", "deadline", "answer"].contains(&key)
        });
        let students = table.get_mut("launch").and_then(|it| it.as_table_mut()?.remove("student"));
        let mut shared = Sha256::new_with_prefix(table.to_string());
        // Pricing this check is what asks for it.
        shared.update([u8::from(self.rubric.prices(crate::finding::Check::RiggedDeck))]);
        for fixture in self.fixtures() {
            shared.update(format!("{}\n{}", fixture.name, fixture.deck));
        }
        let supplied = self.launch.supplied.as_ref().map(|it| self.folder.files_under(it));
        let supplied = supplied.transpose().map_err(|it| unreadable(&it))?.unwrap_or_default();
        let named = self.exercise().into_iter().flat_map(|exercise| exercise.files());
        for (path, bytes) in supplied.iter().map(|it| (&*it.0, &*it.1)).chain(named) {
            shared.update(format!("{} {}", path.display(), bytes.len()));
            shared.update(bytes);
        }
        shared.update(self.exercise().map_or(String::new(), |it| format!("{:?}", it.terms)));
        let Scheme { hidden, rubric, .. } = self.scheme();
        let steering = format!("{hidden:?} {} {}", rubric.per_deck, self.schedules.count);
        Ok(Fingerprint { shared, students, steering })
    }
}

impl Fingerprint {
    /// The same for every student.
    pub fn of_class(&self) -> String {
        hex(&self.shared.clone().finalize())
    }

    /// For one student, and whatever else their runs depend on.
    pub fn of_student(&self, id: &str, more: &[&[u8]]) -> String {
        let own = self.students.as_ref().and_then(|it| it.get(id));
        let own = own.map(Value::to_string).unwrap_or_default() + &self.steering;
        let digest = more.iter().fold(self.shared.clone().chain_update(own), Digest::chain_update);
        hex(&digest.finalize())
    }
}
