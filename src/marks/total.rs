//! From the marks for the rubric's lines to the whole mark, and how much of it is still undecided.

use super::entries::Entries;
use super::lateness::{self, Lateness, Timing};
use super::line::LineMark;
use super::manual::ManualEntry;
use super::standing::Standing;
use crate::assignment::{Deadline, Points};
use crate::grade::Record;

pub struct Total {
    pub score: Points,
    pub undecided: Points,
    pub timing: Timing,
    /// Why a person should look, besides what the runs showed.
    pub review: Vec<String>,
}

/// The lines, then a person's adjustment, then the late penalty. It stays from 0 to the maximum.
pub fn total(
    record: &Record,
    lines: &[LineMark],
    deadline: Option<&Deadline>,
    entries: &Entries,
    entry: &ManualEntry,
) -> Total {
    let max_score: Points = lines.iter().map(|line| line.max_score).sum();
    let earned: Points = lines.iter().map(|line| line.score).sum();
    let adjusted = earned.adjusted(entry.judgement.adjustment.unwrap_or(0.0)).min(max_score);

    // If a file was not read, or the wrong version may have been graded, that could explain any
    // lost point. So all lost points are undecided.
    let mut review: Vec<String> = [&record.result.unread[..], &record.doubts].concat();
    let is_open = |standing: Standing| match standing {
        Standing::Overridden => false,
        standing => standing == Standing::Undecided || !review.is_empty(),
    };
    let open = lines.iter().flat_map(|line| &line.checks).filter(|mark| is_open(mark.result));
    let mut undecided: Points = open.map(|mark| mark.max_score.less(mark.score)).sum();

    let (student, time) = (&record.student, entries.time_of(record));
    let timing = deadline
        .map_or(Timing::Unknown, |it| lateness::timing(it, (student, time), entry, max_score));
    let mut score = adjusted;
    if let Timing::Late(Lateness { penalty, at_risk, .. }) = timing {
        score = adjusted.less(penalty);
        if at_risk.min(score) > Points::ZERO {
            undecided = undecided + at_risk.min(score);
            review.push(
                "it is not known how late the work was: enter `days_late` in manual.csv".into(),
            );
        }
    }
    let due_to_count = deadline.map_or(student.attempts.last().copied(), |deadline| {
        deadline.choose(&student.attempts, entry.extension)
    });
    if due_to_count.is_some_and(|time| Some(time) != student.submitted) {
        undecided = max_score;
        review.push("a different attempt now counts: run `grade` again".into());
    } else if entry.judgement.settled {
        (undecided, review) = (Points::ZERO, Vec::new());
    }
    let unmarked = lines.iter().filter(|line| line.awaits_a_person()).map(|line| line.max_score);
    Total { score, undecided: (undecided + unmarked.sum()).min(max_score), timing, review }
}
