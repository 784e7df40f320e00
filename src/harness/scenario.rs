//! A few calls on one object, and the threads that make them.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use crate::schedule::Operation;
use crate::util::text;

/// The orders of more calls than this are too many to try.
const MAX_CONCURRENT: usize = 8;
/// In a serial run a call has this long to return, or to settle into waiting.
const SECONDS_A_TURN: usize = 20;

/// Calls as Java writes them, such as `put(1) take()`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Calls(pub Vec<String>);

impl FromStr for Calls {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        static CALL: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"([^\s(),]+)\s*\(([^()]*)\)").expect("it is a pattern"));
        if CALL.split(text).any(|between| !between.trim_matches([' ', ',', '\t', '\n']).is_empty())
        {
            return Err(format!(
                "`{}` is not a call, such as `put(1)`",
                text::clip(text.trim(), 60)
            ));
        }
        let call = |it: regex_lite::Captures<'_>| {
            format!("{}({})", &it[1], it[2].split(',').map(str::trim).join(", "))
        };
        Ok(Self(CALL.captures_iter(text).map(call).collect()))
    }
}

/// It is written as in `new(2) put(1); take() | put(2) take(); size()`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scenario {
    /// The call that makes the object, such as `new(2)`, if it is given.
    pub new: Option<String>,
    /// The main thread's first calls, then each other thread's, and then the main thread's last.
    pub parts: Vec<Vec<String>>,
}

impl Scenario {
    /// Each call with its part. A call's number is its place here.
    pub fn calls(&self) -> impl Iterator<Item = (usize, &String)> {
        self.parts
            .iter()
            .enumerate()
            .flat_map(|(part, calls)| calls.iter().map(move |it| (part, it)))
    }

    pub(super) fn numbers(&self) -> Vec<usize> {
        Vec::from_iter(0..self.calls().count())
    }

    pub fn call(&self, number: usize) -> &str {
        self.calls().nth(number).map_or("", |(_, call)| call)
    }

    pub fn threads(&self) -> usize {
        self.parts.len() - 2
    }

    /// The harness's arguments for the calls of these numbers, in the order of their numbers.
    /// If `is_serial`, each is due when those before it here have had their turns.
    pub(super) fn arguments(&self, class: &str, order: &[usize], is_serial: bool) -> Vec<String> {
        let call = |(number, (part, call)): (usize, (usize, &String))| {
            let turn = 1 + order.iter().position(|&it| it == number)?;
            let takes_turns = is_serial && (1..=self.threads()).contains(&part);
            Some(format!("{part} {} {call}", if takes_turns { turn * SECONDS_A_TURN } else { 0 }))
        };
        let (threads, new) = (self.threads().to_string(), self.new.as_deref().unwrap_or("new()"));
        let head = ["calls", class, &threads, new].map(str::to_owned);
        head.into_iter().chain(self.calls().enumerate().filter_map(call)).collect()
    }

    /// Each scenario that has one call fewer, or one call made before the threads start.
    pub(super) fn simpler(&self) -> impl Iterator<Item = Self> {
        let places = self.parts.iter().enumerate().rev();
        let places =
            places.flat_map(|(part, calls)| (0..calls.len()).rev().map(move |at| (part, at)));
        let hoists = (1..=self.threads()).filter(|&part| self.parts[part].len() > 1);
        let edits = places.map(|it| (it, false)).chain(hoists.map(|part| ((part, 0), true)));
        edits.map(|((part, at), is_hoisted)| {
            let mut parts = self.parts.clone();
            let call = parts[part].remove(at);
            parts[0].extend(is_hoisted.then_some(call));
            if parts[part].is_empty() && (1..=self.threads()).contains(&part) {
                parts.remove(part);
            }
            if parts.len() < 4 {
                parts = vec![parts.concat(), Vec::new()];
            }
            Self { new: self.new.clone(), parts }
        })
    }

    /// A column for each thread and a row for each moment. A call that others overlap has two rows.
    pub(super) fn table(&self, class: &str, operations: &[Operation]) -> String {
        let mut moments = Vec::new();
        for it in operations {
            let (call, result) = (self.call(it.call), it.result().unwrap_or("never returns"));
            let others = operations.iter().filter(|other| other.thread != it.thread);
            let mut times = others.flat_map(|other| [other.start, other.ended()]);
            if it.end.is_some() && times.any(|time| it.start < time && time < it.ended()) {
                moments.push((it.start, it.thread, format!("{call} begins")));
                moments.push((it.ended(), it.thread, format!("{call} {result}")));
            } else {
                moments.push((it.start, it.thread, format!("{call} {result}")));
            }
        }
        moments.sort_by_key(|&(time, ..)| time);
        let new =
            self.new.as_deref().unwrap_or("new()").replacen("new", &format!("new {class}"), 1);
        moments.insert(0, (0, 0, new));
        let titles = ('A'..).take(self.threads()).map(|name| format!("thread {name}"));
        let titles = Vec::from_iter(["main thread".to_owned()].into_iter().chain(titles));
        let row = |cell: &dyn Fn(usize) -> String| {
            let mut padded = titles.iter().enumerate().map(|(column, title)| {
                let cells = moments.iter().filter(|it| it.1 == column).map(|it| &it.2);
                let width = cells.chain([title]).map(|it| it.chars().count()).max().unwrap_or(0);
                format!("{:width$}", cell(column))
            });
            padded.join(" | ").trim_end().to_owned()
        };
        let rows = moments.iter().map(|(_, thread, text)| {
            row(&|column| if column == *thread { text.clone() } else { String::new() })
        });
        [row(&|column| titles[column].clone())].into_iter().chain(rows).join("\n")
    }
}

impl FromStr for Scenario {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = vec![Vec::new()];
        for section in text.split(';') {
            let threads = section.split('|').map(|it| Ok(it.parse::<Calls>()?.0));
            let mut threads = threads.collect::<Result<Vec<_>, String>>()?;
            match (threads.len(), parts.len()) {
                (1, last) => parts[last - 1].append(&mut threads[0]),
                (_, 1) => parts.extend(threads.into_iter().chain([Vec::new()])),
                _ => return Err("only one part of a scenario may have threads".to_owned()),
            }
        }
        parts.resize(parts.len().max(2), Vec::new());
        let threads = &parts[1..parts.len() - 1];
        if threads.iter().any(Vec::is_empty) || threads.concat().len() > MAX_CONCURRENT {
            return Err(format!(
                "each thread needs a call, and they may have {MAX_CONCURRENT} in all"
            ));
        }
        let is_made = parts[0].first().is_some_and(|it| it.starts_with("new("));
        Ok(Self { new: is_made.then(|| parts[0].remove(0)), parts })
    }
}

impl Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.new.iter().chain(&self.parts[0]).join(" ");
        let threads = self.parts[1..=self.threads()].iter().map(|it| it.join(" ")).join(" | ");
        let sections = [first, threads, self.parts[self.threads() + 1].join(" ")];
        f.write_str(&sections.iter().filter(|it| !it.is_empty()).join("; "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scenario_reads_back_as_it_is_shown_and_so_does_each_simpler_one() {
        let scenario: Scenario = "new(2,1), put (1) ;take()|put(2) take();size()".parse().unwrap();
        assert_eq!(scenario.to_string(), "new(2, 1) put(1); take() | put(2) take(); size()");
        assert_eq!(scenario.simpler().count(), 6);
        for simpler in scenario.simpler() {
            assert_eq!(simpler.to_string().parse(), Ok(simpler));
        }
        for wrong in ["put", "a() | ", "a() | b(); c() | d()", "a(b())"] {
            assert!(wrong.parse::<Scenario>().is_err(), "{wrong}");
        }
    }
}
