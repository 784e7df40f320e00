//! `[deadline]`: when work is due, which attempt counts, and what lateness costs.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::rubric::Points;
use crate::submission::Time;
use crate::util::text::InputError;
use crate::util::toml_file::TomlFile;

pub const DAY: SignedDuration = SignedDuration::from_hours(24);

/// How often the penalty is charged. A day or an hour counts as soon as it has begun.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Period {
    #[default]
    Day,
    Hour,
    Submission,
}

/// Which of a student's attempts is graded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum AttemptPolicy {
    #[default]
    Last,
    /// If none is on time, the last.
    LastOnTime,
    First,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deadline {
    due: Timestamp,
    /// The name of the zone of the course's clocks.
    zone: String,
    grace_minutes: u16,
    /// In percent of the maximum mark.
    pub penalty: Points,
    pub per: Period,
    pub max_penalty: Points,
    attempt: AttemptPolicy,
}

impl Deadline {
    /// A zone's name is checked when the assignment is read, against the database in the binary.
    fn zone(&self) -> TimeZone {
        TimeZone::get(&self.zone).unwrap_or(TimeZone::UTC)
    }

    /// A time on the course's clocks. Of an hour that comes twice, it is the earlier.
    pub fn on_clock(&self, time: Time) -> ZonedDateTime {
        match time {
            Time::Exact(time) => time.to_zoned_datetime(self.zone()),
            Time::Local(time) => time
                .to_zoned_datetime(self.zone())
                .unwrap_or(self.due.to_zoned_datetime(self.zone())),
        }
    }

    /// When work is due from somebody with an extension. An extension of whole days ends at the
    /// same time of day, even if the clocks change in between.
    pub fn due(&self, extension: SignedDuration) -> ZonedDateTime {
        let due = self.on_clock(Time::Exact(self.due)).datetime();
        self.on_clock(Time::Local(due.saturating_add(extension)))
    }

    /// How long after it was due the work came, unless that is within the grace. A late day is a
    /// day on the course's clocks, even if they change during it.
    pub fn delay(&self, time: Time, extension: SignedDuration) -> Option<SignedDuration> {
        let (came, due) = (self.on_clock(time), self.due(extension));
        let elapsed = came.duration_since(&due);
        let on_clocks = came.datetime().duration_since(due.datetime());
        // Work that is due at 23:59 is on time until that minute is over.
        let is_late = elapsed.as_mins() > i64::from(self.grace_minutes);
        is_late.then_some(if self.per == Period::Day { on_clocks } else { elapsed })
    }

    /// The attempt that counts, of those at these times, earliest first.
    pub fn choose(&self, attempts: &[Time], extension: SignedDuration) -> Option<Time> {
        let on_time = attempts.iter().rfind(|&&time| self.delay(time, extension).is_none());
        match self.attempt {
            AttemptPolicy::Last => attempts.last(),
            AttemptPolicy::LastOnTime => on_time.or(attempts.last()),
            AttemptPolicy::First => attempts.first(),
        }
        .copied()
    }

    /// What a delay costs, in percent of the maximum mark.
    pub fn cost(&self, delay: SignedDuration) -> Points {
        let minutes = delay.as_mins().unsigned_abs().max(1);
        let periods = match self.per {
            Period::Day => minutes.div_ceil(24 * 60),
            Period::Hour => minutes.div_ceil(60),
            Period::Submission => 1,
        };
        self.penalty.share(periods, 1).min(self.max_penalty)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DeadlineTable {
    /// TOML's own date and time, or the same in quotes.
    due: Spanned<toml::Value>,
    zone: Spanned<String>,
    #[serde(default)]
    grace_minutes: u16,
    penalty: Option<Spanned<Points>>,
    #[serde(default)]
    per: Period,
    max_penalty: Option<Spanned<Points>>,
    #[serde(default)]
    attempt: AttemptPolicy,
}

pub(super) fn deadline(source: &TomlFile, table: DeadlineTable) -> Result<Deadline, InputError> {
    let DeadlineTable { due, zone, grace_minutes, penalty, per, max_penalty, attempt } = table;
    let clocks = TimeZone::get(zone.get_ref()).map_err(|_| {
        source.error(zone.span(), "this is not a time zone; write one like `Europe/London`")
    })?;
    let text = source.text[due.span()].trim_matches(['"', '\'']);
    // A date alone would mean its first minute, and an offset could contradict the zone.
    let time = text.parse::<DateTime>().ok();
    let time = time.filter(|_| text.contains(':') && text.parse::<Timestamp>().is_err());
    let time = time.ok_or_else(|| {
        source.error(due.span(), "write a date and a time with no offset: \"2026-03-02 17:00\"")
    })?;
    let time = clocks.to_ambiguous_timestamp(time).unambiguous().map_err(|_| {
        source.error(due.span(), "the clocks change then, so this time comes twice or not at all")
    })?;
    let percent = |percent: Option<Spanned<Points>>, default: Points| match percent {
        Some(percent) if *percent.get_ref() > Points::HUNDRED => {
            Err(source.error(percent.span(), "this is a percentage of the maximum mark, up to 100"))
        }
        percent => Ok(percent.map_or(default, Spanned::into_inner)),
    };
    Ok(Deadline {
        due: time,
        zone: zone.into_inner(),
        grace_minutes,
        penalty: percent(penalty, Points::ZERO)?,
        per,
        max_penalty: percent(max_penalty, Points::HUNDRED)?,
        attempt,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const NONE: SignedDuration = SignedDuration::ZERO;

    fn read(due: &str, more: &str) -> Result<Deadline, InputError> {
        let text = format!("zone = 'Europe/London'\ndue = {due}\n{more}");
        let source = TomlFile { name: "a.toml".into(), text };
        deadline(&source, source.parse()?)
    }

    fn at(time: &str) -> Time {
        serde_json::from_value(time.into()).unwrap()
    }

    #[test]
    fn lateness_is_reckoned_on_the_courses_clocks() {
        let deadline = read("2026-06-01 23:59:00", "penalty = 10\nmax_penalty = 25").unwrap();
        let cost = |time| deadline.delay(at(time), NONE).map(|it| deadline.cost(it).to_f64());
        assert_eq!(cost("2026-06-01T23:59:59"), None);
        assert_eq!(cost("2026-06-01T22:59:59Z"), None);
        assert_eq!(cost("2026-06-01T23:00:00Z"), Some(10.0));
        assert_eq!(cost("2026-06-02T23:59:30"), Some(10.0));
        assert_eq!(cost("2026-06-03T00:00:00"), Some(20.0));
        assert_eq!(cost("2026-07-01T00:00:00"), Some(25.0));
    }

    #[test]
    fn an_extension_keeps_the_hour_when_the_clocks_change() {
        let deadline = read("'2026-03-28 12:00'", "grace_minutes = 5").unwrap();
        assert_eq!(deadline.delay(at("2026-03-30T12:05:00"), DAY * 2), None);
        assert!(deadline.delay(at("2026-03-30T12:06:00"), DAY * 2).is_some());
    }

    #[test]
    fn a_late_day_is_a_day_on_the_clocks_and_a_late_hour_is_an_hour() {
        let cost = |due, per: &str, time| {
            let deadline = read(due, &format!("penalty = 1\nper = '{per}'")).unwrap();
            deadline.cost(deadline.delay(at(time), NONE).unwrap()).to_f64()
        };
        assert_eq!(cost("'2026-10-24 20:00'", "day", "2026-10-25T19:30"), 1.0);
        assert_eq!(cost("'2026-10-24 20:00'", "hour", "2026-10-25T19:30"), 25.0);
        assert_eq!(cost("'2026-03-28 20:00'", "day", "2026-03-29T20:30"), 2.0);
    }

    #[test]
    fn the_policy_picks_the_attempt() {
        let attempts = ["2026-03-01T09:00", "2026-03-02T09:00", "2026-03-04T09:00"].map(at);
        let choose = |policy: &str, extension| {
            let deadline = read("'2026-03-02 12:00'", &format!("attempt = '{policy}'")).unwrap();
            attempts.iter().position(|&it| Some(it) == deadline.choose(&attempts, extension))
        };
        let chosen =
            [("first", NONE), ("last-on-time", NONE), ("last-on-time", DAY * 2), ("last", NONE)];
        assert_eq!(
            chosen.map(|(policy, extension)| choose(policy, extension)),
            [0, 1, 2, 2].map(Some)
        );
    }

    #[test]
    fn a_time_that_could_mean_two_things_is_refused_at_its_line() {
        for due in
            ["2026-03-02", "'02/03/2026 12:00'", "2026-03-02T12:00:00Z", "'2026-10-25 01:30'"]
        {
            assert_eq!(read(due, "").unwrap_err().line, Some(2), "{due}");
        }
    }
}
