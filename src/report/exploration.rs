//! What `explore` found, for the terminal.

use std::fmt::{self, Display};

use super::style::{BOLD, GREEN, RED, YELLOW};
use super::{diagnostic, replay};
use crate::explore::{Answer, Discovery, Exploration};
use crate::util::text::{count, printable};

/// The whole of `cardring explore`'s output, in colour.
pub fn exploration(exploration: &Exploration) -> impl Display {
    let Exploration { verdict, schedules, findings, undecided, notes } = exploration;
    let schedules = count(*schedules, "schedule");
    fmt::from_fn(move |f| {
        for Discovery { finding, seen_in, counterexample, replay, .. } in findings {
            let seen = format!("seen in {seen_in} of {schedules}; to see it again: {replay}");
            writeln!(f, "{}", diagnostic::finding(&finding.clone().note(seen)))?;
            counterexample.iter().try_for_each(|it| replay::counterexample(f, it))?;
            writeln!(f)?;
        }
        for (kind, lines) in [("note", notes), ("undecided", undecided)] {
            lines
                .iter()
                .try_for_each(|line| writeln!(f, "{BOLD}{kind}{BOLD:#}: {}", printable(line)))?;
        }
        let (style, word) = match verdict {
            Answer::Pass => (GREEN.bold(), "pass"),
            Answer::Fail => (RED.bold(), "fail"),
            Answer::Undecided => (YELLOW.bold(), "undecided"),
        };
        let errors = findings.iter().filter(|found| found.finding.is_error()).count();
        let warnings = count(findings.len() - errors, "warning");
        writeln!(
            f,
            "{style}{word}{style:#}: {} and {warnings} in {schedules}",
            count(errors, "error")
        )
    })
}
