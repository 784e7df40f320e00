//! All that people have entered in an output folder, and which version of the work they had seen.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::addressee::Unapplied;
use super::manual::{Judgement, Manual};
use super::overrides::Overrides;
use crate::assignment::Rubric;
use crate::grade::{Cover, Dated, Header, Memo, Record, Store};
use crate::submission::{Identity, MANUAL_MARKS, OVERRIDES, Time, name_of};
use crate::util::text::{self, InputError};

pub struct Entries {
    pub overrides: Overrides,
    pub manual: Manual,
    /// Whether lateness is ours to charge. For one student's work it is the platform's.
    pub(super) is_of_a_class: bool,
    is_outdated: bool,
    unapplied: Vec<Unapplied>,
    memo: Memo,
}

impl Entries {
    /// The reason for reviewing work that a gradebook shows to be out of date.
    pub const HANDED_IN_AGAIN: &str = "by the worksheet, they have handed in again since this \
        download: download the work again, and grade it";

    pub fn load(out: &Path, rubric: &Rubric) -> Result<Self, InputError> {
        let (overrides, manual) = (Overrides::load(out, rubric)?, Manual::load(out, rubric)?);
        let (unapplied, memo) = Default::default();
        Ok(Self { overrides, manual, is_of_a_class: false, is_outdated: false, unapplied, memo })
    }

    /// The files as they now stand, to tell whether one is saved meanwhile.
    pub fn bytes(out: &Path) -> [Option<Vec<u8>>; 2] {
        [MANUAL_MARKS, OVERRIDES].map(|name| fs::read(out.join(name)).ok())
    }

    /// Leaves the files to fill in, where there are none.
    pub fn offer<'a>(
        out: &Path,
        header: &Header,
        students: impl Iterator<Item = &'a Identity>,
    ) -> Result<(), InputError> {
        Overrides::offer(out)?;
        if header.is_a_class() {
            Manual::offer(out, &header.scheme.rubric, students)
        } else {
            Ok(())
        }
    }

    /// Gives each entry to its student. It fails if one of theirs cannot be read.
    pub fn assign(&mut self, class: &[Identity]) -> Result<(), InputError> {
        self.unapplied = self.overrides.assign(class)?;
        self.unapplied.extend(self.manual.assign(class)?);
        Ok(())
    }

    /// A complaint for all that is entered and not applied.
    pub fn complaints(&self) -> impl Iterator<Item = &InputError> {
        self.unapplied.iter().map(|it| &it.why)
    }

    /// Ties each new entry, and each of a gradebook's `times`, to the work that is in the store
    /// now.
    pub fn attach(
        &mut self,
        store: &Store,
        header: &Header,
        times: &BTreeMap<String, Time>,
    ) -> Result<(), InputError> {
        let before = store.memo()?;
        (self.memo, self.is_of_a_class) = (before.clone(), header.is_a_class());
        self.is_outdated = header.is_outdated;
        let covers = header.students.iter().map(|id| store.cover(id));
        let (class, works): (Vec<_>, Vec<_>) =
            covers.map(|Cover { student, work }| (student, work)).unzip();
        self.assign(&class)?;
        for (Identity { id, .. }, work) in class.iter().zip(works) {
            let Some(work) = work else { continue };
            let entered = self.digest(id);
            if self.memo.entered.get(id).map(|it| &it.value) != entered.as_ref() {
                match entered {
                    Some(value) => {
                        self.memo.entered.insert(id.clone(), Dated { value, work: work.clone() })
                    }
                    None => self.memo.entered.remove(id),
                };
            }
            if let Some(&value) = times.get(id) {
                self.take_time(header, id, Dated { value, work });
            }
        }
        if self.memo == before { Ok(()) } else { store.save_memo(&self.memo) }
    }

    /// A gradebook gives the time of the latest work, which need not be the work in the download.
    fn take_time(&mut self, header: &Header, id: &str, told: Dated<Time>) {
        let Some(deadline) = &header.scheme.deadline else { return };
        let minute = |time: Time| deadline.on_clock(time).timestamp().as_second() / 60;
        let is_late = deadline.delay(told.value, Default::default()).is_some();
        let is_after = |saved| is_late && minute(told.value) > minute(Time::Exact(saved));
        let times = match self.memo.submitted.get(id) {
            Some(known) if known.work == told.work => {
                if minute(known.value) == minute(told.value) {
                    return;
                }
                &mut self.memo.disputed
            }
            // The work has changed and its time has not, so the gradebook is older than the work.
            Some(known) if minute(told.value) <= minute(known.value) => return,
            _ if header.downloaded.is_some_and(is_after) => &mut self.memo.disputed,
            _ => &mut self.memo.submitted,
        };
        times.insert(id.to_owned(), told);
    }

    /// Whether one of these files has entries for a student, where that of `other` has none.
    pub fn has_more_than(&self, other: &Self, id: &str) -> bool {
        let has = |it: &Self| [it.manual.of(id).is_some(), !it.overrides.all_of(id).is_empty()];
        has(self).into_iter().zip(has(other)).any(|(ours, theirs)| ours && !theirs)
    }

    /// A digest of what was entered about a student's work, if anything was.
    fn digest(&self, id: &str) -> Option<String> {
        let judgement = self.manual.of(id).map(|entry| &entry.judgement);
        let entered =
            (judgement.filter(|&it| *it != Judgement::default()), self.overrides.all_of(id));
        let json = serde_json::to_vec(&entered).ok()?;
        (entered.0.is_some() || !entered.1.is_empty()).then(|| text::hex(&Sha256::digest(json)))
    }

    /// Whether the work has changed since a person entered marks for it.
    pub fn are_stale(&self, record: &Record) -> bool {
        let entered = self.memo.entered.get(&record.student.id);
        entered.zip(record.work.as_ref()).is_some_and(|(entered, work)| entered.work != *work)
    }

    /// Why a student's entries or results may not be the ones meant. No part of their mark is then
    /// final.
    pub fn doubts(&self, record: &Record) -> Vec<String> {
        let is_theirs = |it: &&Unapplied| it.students.contains(&record.student.id);
        let astray = self.unapplied.iter().filter(is_theirs).map(|Unapplied { why, .. }| {
            let file = name_of(Path::new(&why.file));
            InputError { file, ..why.clone() }.to_string().replace('\n', " ")
        });
        let changes = [
            (self.are_stale(record), "the work has changed since marks were entered for it"),
            (self.is_outdated, "the assignment has changed since this was run: run `grade` again"),
        ];
        astray.chain(changes.into_iter().filter(|it| it.0).map(|it| it.1.to_owned())).collect()
    }

    /// When the work came, by the download or else by a gradebook.
    pub fn time_of(&self, record: &Record) -> Option<Time> {
        record.student.submitted.or(about(record, &self.memo.submitted))
    }

    /// Another time that a gradebook has given for the work.
    pub fn disputed_time(&self, record: &Record) -> Option<Time> {
        about(record, &self.memo.disputed)
    }
}

fn about(record: &Record, times: &BTreeMap<String, Dated<Time>>) -> Option<Time> {
    let told = times.get(&record.student.id)?;
    (Some(&told.work) == record.work.as_ref()).then_some(told.value)
}
