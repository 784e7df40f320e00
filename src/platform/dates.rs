//! The times in a gradebook, as a platform writes them or a spreadsheet saves them again.

use itertools::Itertools;
use jiff::civil::{self, Date, DateTime};
use jiff::{SignedDuration, Timestamp};

use crate::submission::Time;
use crate::util::sheet::number_with;

/// Each cell's possible times: none if it cannot be read, and two if it is like `2/3/26` and no
/// other cell shows whether days or months come first.
pub fn read_column<'a>(cells: impl Iterator<Item = &'a str>) -> Vec<Vec<Time>> {
    let all: Vec<[Option<Time>; 2]> =
        cells.map(|it| [true, false].map(|order| time(it, order))).collect();
    let is_ruled_out =
        |order: usize| all.iter().any(|it| it[order].is_none() && it[1 - order].is_some());
    let ruled_out = [0, 1].map(is_ruled_out);
    let possible = |readings: &[Option<Time>; 2]| {
        let orders = (0..2).filter(|&order| !ruled_out[order] || ruled_out[1 - order]);
        orders.filter_map(|order| readings[order]).dedup().collect()
    };
    all.iter().map(possible).collect()
}

fn time(cell: &str, day_first: bool) -> Option<Time> {
    // A cell that has lost its format holds a spreadsheet's count of days.
    if let Some(days) = number_with('.', &cell.replace(',', ".")).filter(|days| days.abs() < 1e6) {
        let since = SignedDuration::from_mins((days * 24.0 * 60.0).round() as i64);
        let time = civil::date(1899, 12, 30).at(0, 0, 0, 0).saturating_add(since);
        return (2000..2100).contains(&time.year()).then_some(Time::Local(time));
    }
    let words = Vec::from_iter(
        cell.split(|c: char| c.is_whitespace() || c == ',').filter(|it| !it.is_empty()),
    );
    let (day, clock) = words.split_at(words.iter().position(|word| word.contains(':'))?);
    if let Ok(time) = cell.parse::<Timestamp>() {
        return Some(Time::Exact(time));
    } else if let Ok(time) = cell.parse::<DateTime>() {
        return Some(Time::Local(time));
    }
    let mut clocks = ["%I:%M%p", "%H:%M", "%I:%M:%S%p", "%H:%M:%S"].into_iter();
    let clock = clocks.find_map(|format| civil::Time::strptime(format, clock.concat()).ok())?;
    Some(Time::Local(date(day, day_first)?.to_datetime(clock)))
}

fn date(words: &[&str], day_first: bool) -> Option<Date> {
    match words {
        [_weekday, rest @ ..] if rest.len() == 3 => named_date(&rest.join(" ")),
        [word] => {
            let numbers: Vec<i16> =
                word.split(['/', '.', '-']).map(|it| it.parse().ok()).collect::<Option<_>>()?;
            let (year, month, day) = match numbers[..] {
                [year, month, day] if year >= 1000 => (year, month, day),
                [day, month, year] if day_first || word.contains('.') => (year, month, day),
                [month, day, year] => (year, month, day),
                _ => return None,
            };
            let year = if year < 100 { 2000 + year } else { year };
            Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
        }
        _ => named_date(&words.join(" ")),
    }
}

/// `2 March 2026` or `Mar 2 2026`.
pub fn named_date(text: &str) -> Option<Date> {
    let mut formats = ["%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y"].into_iter();
    formats.find_map(|format| Date::strptime(format, text).ok()).filter(|date| date.year() >= 1000)
}
