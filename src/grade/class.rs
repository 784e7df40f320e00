//! The loop over a class: many students at once, each stored as soon as it is done.

use std::fmt::{self, Display};
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use serde::{Deserialize, Serialize};

use super::store::{Header, Record, Store};
use super::student::Grader;
use super::{Outcome, Status};
use crate::assignment::{Assignment, Fingerprint};
use crate::jvm::Jdk;
use crate::submission::{Class, Student};
use crate::text::InputError;

/// Part `K` of `N` of a class: every `N`th student, in order of id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub part: usize,
    pub of: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { part: 1, of: 1 };

    pub fn students(self, class: &Class) -> impl Iterator<Item = &Student> {
        class.students().iter().skip(self.part - 1).step_by(self.of)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(part, of)| part.parse().ok().zip(of.parse().ok()));
        let shard = numbers.map(|(part, of)| Self { part, of });
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.part))
            .ok_or("expected K/N, with K from 1 to N, as 2/3")
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.of)
    }
}

/// How to go through a class. None of it changes any student's marks.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub shard: Shard,
    pub jobs: NonZeroUsize,
    /// Whether to run even the work that has a stored result.
    pub fresh: bool,
}

/// Grades each student whose work or assignment has changed since `store` last saw them.
/// `done` is told, for each student, whether their stored result was kept.
pub fn grade_class(
    assignment: &Assignment,
    class: &Class,
    store: &Store,
    plan: Plan,
    done: impl Fn(bool) + Sync,
) -> Result<(), InputError> {
    let students: Vec<&Student> = plan.shard.students(class).collect();
    let fingerprint = assignment.fingerprint()?;
    let ids = students.iter().map(|student| student.identity.id.clone()).collect();
    store.save_header(&Header::new(assignment, fingerprint.of_class(), plan.shard, ids))?;

    let jdk = Jdk::find().map_or(0, |jdk| jdk.version());
    let setting = format!("{} {jdk} {}", env!("CARGO_PKG_VERSION"), assignment.schedules.count);
    let job = Job {
        class,
        store,
        grader: Grader::new(assignment),
        fingerprint,
        setting,
        fresh: plan.fresh,
    };
    let next = AtomicUsize::new(0);
    let work = || -> Result<(), InputError> {
        while let Some(student) = students.get(next.fetch_add(1, Ordering::Relaxed)) {
            // If results cannot be stored, there is no use in any worker going on.
            let kept = job
                .grade(student)
                .inspect_err(|_| next.store(students.len(), Ordering::Relaxed))?;
            done(kept);
        }
        Ok(())
    };
    thread::scope(|scope| {
        let workers: Vec<_> =
            (0..plan.jobs.get().min(students.len())).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| {
            worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
        })
    })
}

struct Job<'a> {
    class: &'a Class,
    store: &'a Store,
    grader: Grader<'a>,
    fingerprint: Fingerprint,
    /// What runs depend on besides the work and the assignment.
    setting: String,
    fresh: bool,
}

impl Job<'_> {
    /// Whether the stored result was kept.
    fn grade(&self, student: &Student) -> Result<bool, InputError> {
        let work = self.class.fingerprint(student).ok();
        let key = work.map(|work| {
            self.fingerprint.of_student(&student.identity.id, &[&work, self.setting.as_bytes()])
        });
        let identity = student.identity.clone();
        let still_holds = |record: &Record| {
            !self.fresh
                && key.is_some()
                && record.key == key
                && record.outcome.status != Status::GraderError
        };
        if let Some(record) = self.store.record(&student.identity.id).ok().filter(still_holds) {
            if record.student != identity {
                self.store.save_record(&Record::new(identity, key, record.outcome))?;
            }
            return Ok(true);
        }
        // The old result goes first, so that no kill can leave it beside what the new one keeps.
        let keep = self.store.kept(&student.identity.id);
        self.store.forget(&student.identity.id);
        let _ = fs::remove_dir_all(&keep);
        let graded =
            panic::catch_unwind(AssertUnwindSafe(|| self.grader.grade(self.class, student, &keep)));
        let mut outcome = graded.unwrap_or_else(|_| {
            Outcome::failed(Status::GraderError, "cardring failed on this work; please report that")
        });
        outcome.trim();
        self.store.save_record(&Record::new(identity, key, outcome))?;
        Ok(false)
    }
}
