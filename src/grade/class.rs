//! The loop over a class: many students at once, each stored as soon as it is done.

use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use super::screening;
use super::shard::Shard;
use super::store::{Header, Record, Store};
use super::student::Grader;
use crate::assignment::{Assignment, Fingerprint};
use crate::finding::Status;
use crate::jvm::Jdk;
use crate::sandbox::{Protections, find_on_path};
use crate::submission::{Class, Student};
use crate::util::text::{InputError, hex};

/// How to go through a class. None of it changes any student's marks.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub shard: Shard,
    pub jobs: NonZeroUsize,
    /// Whether to run even the work that has a stored result.
    pub fresh: bool,
    /// Whether the class is just one student's work.
    pub single: bool,
    /// The bytes that one student's runs may have between them.
    pub memory: Option<u64>,
}

impl Default for Options {
    fn default() -> Self {
        // Workers spend much of their time waiting on students' sleeps, so one more keeps the cores busy.
        let jobs = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN).saturating_add(1);
        Self { shard: Shard::WHOLE, jobs, fresh: false, single: false, memory: None }
    }
}

/// Grades each student whose work or assignment has changed since `store` last saw them.
/// `done` is told each student's id, and whether their stored result was kept.
pub fn grade_class(
    assignment: &Assignment,
    class: &Class,
    store: &Store,
    options: Options,
    done: impl Fn(&str, bool) -> Result<(), InputError> + Sync,
) -> Result<(), InputError> {
    let students: Vec<&Student> = options.shard.students(class).collect();
    let fingerprint = assignment.fingerprint()?;
    let mut header = Header::new(assignment, fingerprint.of_class(), class, options);
    let newer_jdk = Jdk::find().ok().and_then(|jdk| Some(jdk.newer()?.version()));
    let before = store.header().ok();
    store.save_header(&header)?;
    store.keep_assignment(assignment)?;

    let (jdk, is_confined) = (header.jdk, header.protections.guard_the_course());
    // A C compiler's real name has its release, as in `gcc-12`.
    let cc = find_on_path("cc").and_then(|it| it.canonicalize().ok());
    let setting = format!("{} {jdk:?} {newer_jdk:?} {cc:?} {is_confined}", env!("CARDRING_BUILD"));
    let job = Job {
        assignment,
        class,
        store,
        grader: Grader::new(assignment).within(options.memory),
        fingerprint,
        setting,
        fresh: options.fresh,
    };
    let next = AtomicUsize::new(0);
    let work = || -> Result<(), InputError> {
        while let Some(student) = students.get(next.fetch_add(1, Ordering::Relaxed)) {
            // If results cannot be stored, there is no use in any worker going on.
            job.grade(student)
                .and_then(|kept| done(&student.identity.id, kept))
                .inspect_err(|_| next.store(students.len(), Ordering::Relaxed))?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        let workers: Vec<_> =
            (0..options.jobs.get().min(students.len())).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| {
            worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
        })
    })?;
    // Results that were kept were made under the protections of their own day.
    let earlier = before.filter(|_| !options.fresh).map(|before| before.protections);
    header.protections = Protections::here();
    header.protections.own_user &= earlier.is_none_or(|earlier| earlier.own_user);
    header.unfinished = false;
    store.save_header(&header)
}

struct Job<'a> {
    assignment: &'a Assignment,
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
        let id = &student.identity.id;
        let work = self.class.fingerprint(student).ok();
        let hindrances = screening::doubts(self.assignment, self.class, student);
        let setting = self.setting.clone() + &hindrances.concat();
        let key = work.map(|work| self.fingerprint.of_student(id, &[&work, setting.as_bytes()]));
        let doubts = [student.doubts.clone(), hindrances].concat();
        let record_of = |result| {
            let mut record = Record::new(student.identity.clone(), key.clone(), result);
            (record.work, record.doubts) = (work.map(|work| hex(&work)), doubts.clone());
            record
        };
        let still_holds = |record: &Record| {
            !self.fresh
                && key.is_some()
                && record.key == key
                && record.result.status != Status::GraderError
        };
        if let Some(record) = self.store.record(id).ok().filter(still_holds) {
            if (&record.student, &record.doubts) != (&student.identity, &doubts) {
                self.store.save_record(&record_of(record.result))?;
            }
            return Ok(true);
        }
        // The old result goes first, so that no kill can leave it beside what the new one keeps.
        let keep = self.store.kept(id);
        self.store.forget(id);
        let _ = fs::remove_dir_all(&keep);
        let graded =
            panic::catch_unwind(AssertUnwindSafe(|| self.grader.grade(self.class, student, &keep)));
        let mut result = graded.unwrap_or_else(|_| {
            self.grader.failed(
                id,
                Status::GraderError,
                "cardring failed on this work; please report that",
            )
        });
        result.trim();
        self.store.save_record(&record_of(result))?;
        Ok(false)
    }
}
