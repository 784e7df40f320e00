//! Grading a class while someone watches: the progress line, and the feedback that is ready so far.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::assignment::Assignment;
use crate::grade::{Options, Store, file_stem, grade_class};
use crate::marks::{Entries, Marked, Shown};
use crate::report::{Feedback, style};
use crate::submission::Class;
use crate::util::disk;
use crate::util::text::{count, printable};

/// In the output folder, until the whole class has been graded.
const SO_FAR: &str = "so-far";

/// Grades a class into `store`. With `early`, each student's feedback is put in that output folder
/// as soon as it is ready.
pub fn grade(
    assignment: &Assignment,
    class: &Class,
    options: Options,
    store: &Store,
    early: Option<(&Path, &Entries)>,
) -> anyhow::Result<()> {
    let style = ProgressStyle::with_template("{spinner} grading {wide_bar} {pos}/{len}{msg}")?;
    let students = options.shard.students(class).count() as u32;
    let bar = ProgressBar::new(students.into()).with_style(style);
    bar.enable_steady_tick(Duration::from_millis(200));
    let (scheme, early) = (assignment.scheme(), early.map(|it| (it.0.join(SO_FAR), it.1)));
    let place = early.as_ref().map(|it| printable(&it.0.to_string_lossy()).to_string());
    let place = place.map(|it| format!("; read them in {it}")).unwrap_or_default();
    let (kept, run) = (AtomicU32::new(0), AtomicU32::new(0));
    let graded = grade_class(assignment, class, store, options, |id, was_kept| {
        (if was_kept { &kept } else { &run }).fetch_add(1, Ordering::Relaxed);
        let [kept, run] = [&kept, &run].map(|it| it.load(Ordering::Relaxed));
        let workers = options.jobs.get() as u32;
        if let Some(left) = time_left(bar.elapsed(), run, students - kept - run, workers) {
            bar.set_message(format!(", {} to go{place}", HumanDuration(left)));
        }
        bar.inc(1);
        let Some((folder, entries)) = early.as_ref().filter(|_| !was_kept) else { return Ok(()) };
        let marked = Marked::new(store.record(id)?, &scheme, entries)?;
        let text = Feedback::new(&Shown::new(&marked, &scheme), &scheme).text();
        disk::write(&folder.join(format!("{}.txt", file_stem(id))), style::plain(&text))
    });
    bar.finish_and_clear();
    graded?;
    early.inspect(|(folder, _)| drop(fs::remove_dir_all(folder)));
    if let kept @ 1.. = kept.into_inner() {
        let kept = count(kept as usize, "student");
        let _ = writeln!(
            io::stderr(),
            "kept the stored results of {kept}, as nothing has changed for them"
        );
    }
    Ok(())
}

/// How long the students that are `left` will take, by those that were `run`. A result that was
/// kept took no time, so it says nothing. Each other worker is about half way through a student.
fn time_left(elapsed: Duration, run: u32, left: u32, workers: u32) -> Option<Duration> {
    let under_way = f64::from(left.min(workers - 1)) / 2.0;
    (run > 0).then(|| elapsed.mul_f64((f64::from(left) - under_way) / (f64::from(run) + under_way)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_goes_by_the_students_that_were_run() {
        let left = |run, left, workers| time_left(Duration::from_secs(60), run, left, workers);
        assert_eq!(left(0, 30, 1), None);
        assert_eq!(left(10, 30, 1), Some(Duration::from_secs(180)));
        assert_eq!(left(9, 31, 3), Some(Duration::from_secs(180)));
        assert_eq!(left(40, 0, 3), Some(Duration::ZERO));
    }
}
