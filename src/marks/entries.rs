//! All that people have entered in an output folder, and which version of the work they had seen.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use jiff::SignedDuration;

use super::addressee::{Unapplied, title};
use super::disguise::Disguise;
use super::manual::{Manual, ON_SOURCE};
use super::overrides::Overrides;
use super::team::Judgement;
use super::{annotation, twins};
use crate::assignment::Rubric;
use crate::finding::Label;
use crate::grade::{Cover, Dated, Header, Memo, Record, Store};
use crate::submission::{Identity, MANUAL_MARKS, OVERRIDES, Time};
use crate::util::text::{self, InputError};

#[derive(Default)]
pub struct Entries {
    pub overrides: Overrides,
    pub manual: Manual,
    /// Whether lateness is ours to charge. For one student's work it is the platform's.
    pub(super) is_of_a_class: bool,
    is_outdated: bool,
    unapplied: Vec<Unapplied>,
    pub memo: Memo,
    /// By student id, the comments on lines of their source.
    pub(super) annotations: BTreeMap<String, Vec<Label>>,
    /// By student id, who else has the same work.
    pub(super) twins: BTreeMap<String, String>,
}

impl Entries {
    /// The reason for reviewing work that a gradebook shows to be out of date.
    pub const HANDED_IN_AGAIN: &str = "by the worksheet, they have handed in again since this \
        download: download the work again, and grade it";

    pub fn load(out: &Path, rubric: &Rubric) -> Result<Self, InputError> {
        let (overrides, manual) = (Overrides::load(out, rubric)?, Manual::load(out, rubric)?);
        let memo = Store::open(out).and_then(|store| store.memo()).unwrap_or_default();
        Ok(Self { overrides, manual, memo, ..Self::default() })
    }

    /// The files as they now stand, by their paths within `out`.
    pub fn files(out: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = [MANUAL_MARKS, OVERRIDES].map(|name| out.join(name));
        let read =
            |path: PathBuf| Some((path.strip_prefix(out).ok()?.into(), fs::read(&path).ok()?));
        paths.into_iter().chain(Manual::markers_files(out)).filter_map(read).collect()
    }

    /// Leaves the files to fill in, where there are none.
    pub fn offer<'a>(
        out: &Path,
        header: &Header,
        students: impl Iterator<Item = &'a Identity>,
    ) -> Result<(), InputError> {
        Overrides::offer(out)?;
        if header.is_a_class() {
            Manual::offer(&out.join(MANUAL_MARKS), &header.scheme.rubric, students)
        } else {
            Ok(())
        }
    }

    /// How a student is shown, for as long as marking is anonymous.
    pub fn disguise(&self, student: &Identity) -> Option<Disguise> {
        Some(Disguise::new(student, self.memo.pseudonym(&student.id)?))
    }

    pub fn extension(&self, id: &str) -> SignedDuration {
        let aliases = self.memo.aliases_of(id).iter().map(|it| it.id.as_str());
        self.manual.extension(&Vec::from_iter(aliases.chain([id])))
    }

    /// Gives each entry to its student. It fails if one of theirs cannot be read.
    pub fn assign(&mut self, class: &[Identity]) -> Result<(), InputError> {
        self.unapplied = self.overrides.assign((class, &self.memo))?;
        self.unapplied.extend(self.manual.assign((class, &self.memo))?);
        Ok(())
    }

    /// A complaint for all that is entered and not applied.
    pub fn complaints(&self) -> impl Iterator<Item = &InputError> {
        self.unapplied.iter().map(|it| &it.why)
    }

    /// The complaints that hold up no student's mark, and so would be on nobody's page.
    pub fn strays(&self) -> impl Iterator<Item = String> {
        self.unapplied.iter().filter(|it| it.students.is_empty()).map(Unapplied::reason)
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
        let covers = store.covers(header);
        let class = Vec::from_iter(covers.iter().map(|it| it.student.clone()));
        self.assign(&class)?;
        let titles = BTreeMap::from_iter(class.iter().map(|it| (&it.id, title(it, &self.memo))));
        let twins = twins::find(store, header, &covers).into_iter().filter(|it| !it.1.is_empty());
        self.twins =
            twins.map(|(id, all)| (id, text::list(all.iter().map(|it| &titles[it])))).collect();
        for Cover { student: Identity { id, .. }, work } in &covers {
            self.annotate(store, id, &titles[id]);
            let Some(work) = work.clone() else { continue };
            match self.digest(id) {
                Some(value) if self.memo.entered.get(id).is_some_and(|it| it.value == value) => {
                    None
                }
                Some(value) => {
                    self.memo.entered.insert(id.clone(), Dated { value, work: work.clone() })
                }
                None => self.memo.entered.remove(id),
            };
            if let Some(&value) = times.get(id) {
                self.take_time(header, id, Dated { value, work });
            }
        }
        if self.memo == before { Ok(()) } else { store.save_memo(&self.memo) }
    }

    /// Finds the line of each comment on a student's source.
    fn annotate(&mut self, store: &Store, id: &str, title: &str) {
        let cell = self.manual.of(id).and_then(|it| it.judgement.on_source.as_deref());
        let Some(comments) = cell.and_then(annotation::parse) else { return };
        let (sources, mut placed) = (Vec::from_iter(store.handed_in(id).sources()), Vec::new());
        for comment in comments {
            match annotation::place(comment, &sources) {
                Ok(comment) => placed.push(comment),
                Err(why) => self.unapplied.push(Unapplied {
                    why: InputError::of(format!("`{ON_SOURCE}` for {title}"), why),
                    students: vec![id.to_owned()],
                }),
            }
        }
        self.annotations.insert(id.to_owned(), placed);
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
        let has = |it: &Self| {
            let is_timed =
                it.manual.of(id).is_some_and(|it| it.delay.is_some() || !it.extension.is_zero());
            [it.judgement(id).is_some(), is_timed, !it.overrides.all_of(id).is_empty()]
        };
        has(self).into_iter().zip(has(other)).any(|(ours, theirs)| ours && !theirs)
    }

    fn judgement(&self, id: &str) -> Option<&Judgement> {
        self.manual.of(id).map(|entry| &entry.judgement).filter(|&it| *it != Judgement::default())
    }

    /// A digest of what was entered about a student's work, if anything was.
    fn digest(&self, id: &str) -> Option<String> {
        let entered = (self.judgement(id), self.overrides.all_of(id));
        let mut json = serde_json::to_vec(&entered).ok()?;
        let opinions = self.manual.of(id).into_iter().flat_map(|it| &it.opinions);
        let begun = Vec::from_iter(opinions.map(|it| &it.entered).filter(|it| !it.is_blank()));
        begun.iter().try_for_each(|it| serde_json::to_writer(&mut json, it)).ok()?;
        let is_blank = entered.0.is_none() && entered.1.is_empty() && begun.is_empty();
        (!is_blank).then(|| text::digest(json))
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
        let astray = self.unapplied.iter().filter(is_theirs).map(Unapplied::reason);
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
