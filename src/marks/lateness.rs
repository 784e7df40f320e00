//! Whether work was late, what that costs, and how the student is told.

use jiff::{SignedDuration, ZonedDateTime};
use serde::Serialize;

use super::team::ManualEntry;
use crate::assignment::{Deadline, Period, Points};
use crate::submission::{Identity, Time};
use crate::util::text::{self, count};

/// What the deadline means for one piece of work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Timing {
    OnTime,
    Late(Lateness),
    /// Nothing says when it came. It is not charged yet.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Lateness {
    /// The points that come off.
    pub penalty: Points,
    /// For the student, as a sentence.
    pub reason: String,
    /// What more may come off, where we know only that the work was late.
    #[serde(skip)]
    pub at_risk: Points,
}

/// `time` is when the work came, if that is known. The penalty is a share of `max_score`.
pub fn timing(
    deadline: &Deadline,
    (student, time): (&Identity, Option<Time>),
    entry: &ManualEntry,
    max_score: Points,
) -> Timing {
    let entered = entry.delay.map(|delay| Time::Exact(deadline.due(delay).timestamp()));
    let (delay, when) = match (entered.or(time), student.late) {
        (Some(time), _) => match deadline.delay(time, entry.extension) {
            None => return Timing::OnTime,
            Some(delay) if entered.is_some() => (Some(delay), format!("{} late", spell(delay))),
            Some(delay) => {
                let came = clock(&deadline.on_clock(time));
                (Some(delay), format!("{} late, on {came}", spell(delay)))
            }
        },
        (None, Some(false)) => return Timing::OnTime,
        (None, Some(true)) if !entry.extension.is_positive() => {
            (None, "late, but the download does not say how late".to_owned())
        }
        // The platform knows nothing of an extension that is entered here.
        (None, _) => return Timing::Unknown,
    };
    let penalty = deadline.cost(delay.unwrap_or_default()).rescale(Points::HUNDRED, max_score);
    let at_risk = delay.map_or(worst(deadline, max_score).less(penalty), |_| Points::ZERO);

    let due = clock(&deadline.due(entry.extension));
    let extended = if entry.extension.is_positive() { ", with the extension" } else { "" };
    let rate = match deadline.per {
        Period::Day => " for each day or part of a day",
        Period::Hour => " for each hour or part of an hour",
        Period::Submission => "",
    };
    let mut reason = format!("the work was due on {due}{extended}. It was handed in {when}");
    if deadline.penalty > Points::ZERO {
        reason += &format!(". Late work loses {}% of the maximum mark{rate}", deadline.penalty);
        if deadline.max_penalty < Points::HUNDRED {
            reason += &format!(", up to {}%", deadline.max_penalty);
        }
    }
    Timing::Late(Lateness { penalty, reason, at_risk })
}

/// The most that lateness can cost.
pub fn worst(deadline: &Deadline, max_score: Points) -> Points {
    deadline.cost(SignedDuration::from_hours(1 << 20)).rescale(Points::HUNDRED, max_score)
}

fn clock(time: &ZonedDateTime) -> String {
    time.strftime("%-d %B %Y at %H:%M %Z").to_string()
}

/// "2 days and 3 hours".
fn spell(delay: SignedDuration) -> String {
    let minutes = delay.as_mins().unsigned_abs() as usize;
    let parts =
        [(minutes / (24 * 60), "day"), (minutes / 60 % 24, "hour"), (minutes % 60, "minute")];
    text::list(parts.into_iter().filter(|&(n, _)| n > 0).map(|(n, unit)| count(n, unit)))
}
