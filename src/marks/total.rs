//! From the marks for the rubric's lines to the whole mark, and how much of it is still undecided.

use super::entries::Entries;
use super::lateness::{self, Lateness, Timing};
use super::line::LineMark;
use super::standing::Standing;
use super::team::ManualEntry;
use crate::assignment::{Deadline, Points};
use crate::finding::Status;
use crate::grade::Record;
use crate::util::text;

pub struct Total {
    pub score: Points,
    pub undecided: Points,
    pub timing: Timing,
    /// Whether every lost point is undecided.
    pub doubts_losses: bool,
    /// Whether some points hang on when the work came.
    pub is_undated: bool,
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
    // What we cannot grade may be a link, a text entry or another language, and a person can tell.
    let doubts_losses = !review.is_empty() || record.result.status == Status::NoWork;
    let is_open = |standing: Standing| match standing {
        Standing::Overridden => false,
        standing => standing == Standing::Undecided || doubts_losses,
    };
    let open = lines.iter().flat_map(|line| &line.checks).filter(|mark| is_open(mark.result));
    let mut undecided: Points = open.map(|mark| mark.max_score.less(mark.score)).sum();

    let (student, time) = (&record.student, entries.time_of(record));
    let timing = deadline
        .map_or(Timing::Unknown, |it| lateness::timing(it, (student, time), entry, max_score));
    let (penalty, mut at_risk) = match (&timing, deadline) {
        (Timing::Late(Lateness { penalty, at_risk, .. }), _) => (*penalty, *at_risk),
        (Timing::Unknown, Some(deadline)) if entries.is_of_a_class => {
            (Points::ZERO, lateness::worst(deadline, max_score))
        }
        _ => Default::default(),
    };
    let score = adjusted.less(penalty);
    at_risk = at_risk.min(score);
    if let Some((deadline, other)) = deadline.zip(entries.disputed_time(record)) {
        if time.is_none_or(|time| deadline.on_clock(time) < deadline.on_clock(other)) {
            review.push(Entries::HANDED_IN_AGAIN.into());
        } else if entry.delay.is_none() {
            // Either time may be the one that is not this work's.
            at_risk = penalty.min(adjusted);
        }
    }
    let is_undated = at_risk > Points::ZERO && !entry.judgement.settled;
    if is_undated {
        undecided = undecided + at_risk;
        review
            .push("it is not known how late the work was: enter `days_late` in manual.csv".into());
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
    if !entry.disputed.is_empty() {
        let is_a_line = |heading: &String| lines.iter().any(|line| line.name == *heading);
        undecided = if entry.disputed.iter().all(is_a_line) { undecided } else { max_score };
        let columns = text::quoted(&entry.disputed);
        review.push(format!("the markers disagree on {columns}: settle it in manual.csv"));
    }
    let unmarked = lines.iter().filter(|line| line.awaits_a_person()).map(|line| line.max_score);
    let doubts_losses = doubts_losses && undecided > Points::ZERO;
    let undecided = (undecided + unmarked.sum()).min(max_score);
    Total { score, undecided, timing, doubts_losses, is_undated, review }
}
