//! All that people have entered in an output folder, and which version of the work they had seen.

use std::collections::BTreeMap;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::manual::{Judgement, Manual};
use super::overrides::Overrides;
use crate::assignment::Rubric;
use crate::grade::{Dated, Memo, Record, Store};
use crate::submission::Time;
use crate::util::text::{self, InputError};

pub struct Entries {
    pub overrides: Overrides,
    pub manual: Manual,
    memo: Memo,
}

impl Entries {
    pub fn load(out: &Path, rubric: &Rubric) -> Result<Self, InputError> {
        let (overrides, manual) = (Overrides::load(out, rubric)?, Manual::load(out, rubric)?);
        Ok(Self { overrides, manual, memo: Memo::default() })
    }

    pub fn is_empty(&self) -> bool {
        self.overrides.is_empty() && self.manual.is_empty()
    }

    /// Ties each new entry, and each of a gradebook's `times`, to the work that is in the store
    /// now. It gives a complaint for each entry about somebody who is not among `ids`.
    pub fn attach(
        &mut self,
        store: &Store,
        ids: &[String],
        times: &BTreeMap<String, Time>,
    ) -> Result<Vec<InputError>, InputError> {
        let strangers = [self.overrides.strangers(ids), self.manual.assign(ids)?].concat();
        let before = store.memo()?;
        self.memo = before.clone();
        for id in ids {
            let work = || store.record(id).ok()?.work;
            let entered = self.digest(id);
            if self.memo.entered.get(id).map(|it| &it.value) != entered.as_ref() {
                match entered.and_then(|value| Some(Dated { value, work: work()? })) {
                    Some(entered) => self.memo.entered.insert(id.clone(), entered),
                    None => self.memo.entered.remove(id),
                };
            }
            let time = times.get(id).and_then(|&value| Some(Dated { value, work: work()? }));
            self.memo.submitted.extend(time.map(|time| (id.clone(), time)));
        }
        if self.memo != before {
            store.save_memo(&self.memo)?;
        }
        Ok(strangers)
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

    /// When the work came, by the download or else by a gradebook.
    pub fn time_of(&self, record: &Record) -> Option<Time> {
        let told = self.memo.submitted.get(&record.student.id);
        let told = told.filter(|told| Some(&told.work) == record.work.as_ref());
        record.student.submitted.or(told.map(|told| told.value))
    }
}
